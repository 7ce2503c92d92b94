"""A Python script that rebuilds a rule and its main figure through the public names."""

import math
import os
from collections.abc import Mapping
from dataclasses import asdict, replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from bdr_workbench.datasets import Dataset
from bdr_workbench.errors import InputError
from bdr_workbench.export.files import file_format, save_project, write_file
from bdr_workbench.export.wording import chosen_settings, loss_words, model_words, priors_words
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.figure_style import FigureStyle
from bdr_workbench.model.loss_text import default_action_names, is_number
from bdr_workbench.model.project import Project, Structure
from bdr_workbench.model.view import Gaze, View
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.scenes.views import main_view

_LINE = 88
_UNDRAWN = (
    "axes",
    "window",
    "all_features",
    "tab",
    "notes_open",
)  # parts of a gaze that add no mark
_TEMPLATE = '''\
"""A Bayes decision rule and its figure, as they were in BDR Workbench."""

{infinity}from pathlib import Path

from bdr_workbench import {names}

HERE = Path(__file__).parent

{data}

{comments}
{rule}
{use}
{figure}
'''
_USE = """
decisions = rule.predict(data.X)
print(f"{{(decisions == data.y).sum()}} of {{len(decisions)}} training {rows} get their own class")
"""


class _Code(str):
    """Text that is written as it is, where other text is written as a literal."""

    def __repr__(self) -> str:
        return str(self)


def save_script(analysis: Analysis, path: Path, progress: Progress = unwatched) -> tuple[str, ...]:
    """What the data files and the script cannot hold goes into a new project beside it."""
    file_format(path, "A script", ["py"])
    if _is_rebuilt_from_files(analysis):
        write_file(path, _script(analysis, path, None).encode(), progress=progress)
        return ()
    names = (f"{path.stem}{f'-{n}' * (n > 1)}.bdr" for n in count(1))
    companion = next(each for each in map(path.with_name, names) if not os.path.lexists(each))
    save_project(analysis.project, companion, progress)
    try:
        write_file(path, _script(analysis, path, companion).encode(), progress=progress)
    except BaseException:
        companion.unlink()
        raise
    return (f"Keep it together with {companion.name}, which holds the data.",)


def _script(analysis: Analysis, path: Path, companion: Path | None) -> str:
    if companion:
        names, owner = ["load_project"], "project"
        data = f"project = load_project({_place(companion, path)})\ndata = project.data"
    else:
        names, owner = ["load_dataset", "make_project"], "make_project(data, rule)"
        data = _loading(analysis.project, path)
    rule = "rule = project.rule"
    if _is_refitted(analysis):
        names.append("BayesClassifier")
        rule = _call("rule = BayesClassifier", [], _rule_options(analysis))
        rule += "\nrule.fit(data.X, data.y)"
    words = {
        "Model": model_words(analysis),
        "Priors": priors_words(analysis),
        "Loss": loss_words(analysis.loss),
        "Actions": ", ".join(analysis.loss.actions),
    }
    target = _place(path.with_name(f"{path.stem}-figure.pdf"), path)
    options = {"view": main_view(analysis)} if companion else _figure_options(analysis)
    rows = "rows" if analysis.cases.group_of is None else "rows, decided singly,"
    return _TEMPLATE.format(
        infinity="from math import inf\n" * (math.inf in analysis.loss.values),
        names=", ".join(sorted(names)),
        data=data,
        # repr spells out a line break in a name, which would otherwise end the comment.
        comments="\n".join(f"# {key}: {repr(text)[1:-1]}" for key, text in words.items()),
        rule=rule,
        use=_USE.format(rows=rows) * bool(len(analysis.dataset.training)),
        figure=_call(f"{owner}.save_figure", [target], options),
    )


def _is_refitted(analysis: Analysis) -> bool:
    """Whether fitting the estimator to `data.X` and `data.y` gives exactly this rule."""
    dataset, loss = analysis.dataset, analysis.loss
    one_of_each = replace(dataset.training, labels=np.arange(len(analysis.classes)))
    classes = replace(dataset, training=one_of_each).y
    extras = default_action_names(loss.classes, len(loss.extra_actions))
    return (
        analysis.fitted.is_estimated
        and analysis.project.structure == Structure()
        and bool(analysis.data.sample.counts.all() and (classes[:-1] < classes[1:]).all())
        and list(loss.extra_actions) == extras
        and _categories_show(dataset)
    )


def _categories_show(dataset: Dataset) -> bool:
    """Whether the estimator would find the same categories in the training rows."""
    for feature, values in zip(dataset.features, dataset.training.values.T, strict=True):
        if (names := feature.categories) is not None:
            is_text = any(name[:1].isalpha() and not is_number(name) for name in names)
            found = np.unique(values[~np.isnan(values)])
            if not is_text or len(found) < len(names) or list(names) != sorted(names):
                return False
    return True


def _is_rebuilt_from_files(analysis: Analysis) -> bool:
    """Whether the script's own options say all that shapes the rule and the figure."""
    project, view = analysis.project, analysis.project.view
    told = ("settings", "priors", "loss", "figure_style", "notes", "validation")
    plain = Project(project.source, project.roles, **{key: getattr(project, key) for key in told})
    return (
        bool(project.source.files)
        and _is_refitted(analysis)
        and replace(view.gaze, **{key: getattr(Gaze(), key) for key in _UNDRAWN}) == Gaze()
        and replace(project, view=View()) == plain
        and replace(view, axes=(), show=View().show, section=None, gaze=Gaze()) == View()
        and _is_as_read(project)
    )


def _is_as_read(project: Project) -> bool:
    """Whether the files still hold the rows that the project has."""
    source, roles = project.source, project.roles
    assert source.origin is not None
    try:
        again = source.origin.read(label=roles.label, features=roles.features).table
    except InputError:
        return False
    pairs = ((source.table.column(n), again.column(n)) for n in (roles.label, *roles.features))
    return all(
        a.levels == b.levels and np.array_equal(a.values, b.values, equal_nan=True)
        for a, b in pairs
    )


def _loading(project: Project, script: Path) -> str:
    origin, roles, table = project.source.origin, project.roles, project.source.table
    assert origin is not None
    as_text = {c.name for c in table.columns if c.is_nominal or c.texts is not None}
    options = {
        "label": roles.label,
        "features": list(roles.features),
        "numeric": [n for n in roles.features if n in as_text and n not in roles.categorical],
        "categorical": [n for n in roles.features if n in roles.categorical],
        "test": [_place(path, script) for path in origin.test_paths],
        **asdict(origin.overrides),
    }
    given = {name: value for name, value in options.items() if value not in (None, [])}
    return _call("data = load_dataset", [_place(path, script) for path in origin.paths], given)


def _rule_options(analysis: Analysis) -> dict[str, Any]:
    mode, loss = analysis.project.priors.mode, analysis.loss.values
    cells = [[int(c) if c.is_integer() and abs(c) < 1e15 else c for c in r] for r in loss.tolist()]
    return {
        "model": analysis.fitted.family.name,
        **chosen_settings(analysis),
        "priors": analysis.priors.tolist() if mode == "custom" else mode,
        "loss": cells,
    }


def _figure_options(analysis: Analysis) -> dict[str, Any]:
    name, style, window = (
        main_view(analysis),
        analysis.project.figure_style,
        analysis.view.gaze.window,
    )
    usual = asdict(FigureStyle(titles=style.titles))
    options = {
        "view": name,
        "axes": list(analysis.view.axes),
        "limits": window and [tuple(map(float, each)) for each in (window.x, window.y)],
        "title": style.title(name) or None,
        **{key: value for key, value in asdict(style).items() if value != usual[key]},
    }
    return {key: value for key, value in options.items() if value is not None}


def _place(path: Path, script: Path) -> _Code:
    """Relative to the script, so that a folder can move and tells nothing about this computer."""
    try:
        path = Path(os.path.relpath(path.resolve(), script.resolve().parent))
    except ValueError:  # on another drive
        path = path.resolve()
    return _Code(f"HERE / {path.as_posix()!r}")


def _call(head: str, arguments: list[_Code], options: Mapping[str, Any]) -> str:
    parts = [*arguments, *(f"{name}={_literal(value)}" for name, value in options.items())]
    line = f"{head}({', '.join(parts)})"
    return (
        line
        if len(line) <= _LINE
        else "\n    ".join([f"{head}(", *(f"{p}," for p in parts)]) + "\n)"
    )


def _literal(value: object) -> str:
    """A long list is filled into lines, each item whole."""
    if not isinstance(value, list) or len(repr(value)) <= _LINE - 16:
        return repr(value)
    lines = [""]
    for item in value:
        if lines[-1] and (isinstance(item, list) or len(lines[-1] + repr(item)) > _LINE - 10):
            lines.append("")
        lines[-1] += f"{item!r}, "
    return "\n        ".join(["[", *map(str.rstrip, lines)]) + "\n    ]"
