"""The whole analysis as one HTML page that needs no other file. The template escapes all text."""

import base64
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from importlib import resources
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import tostring

import numpy as np

from bdr_workbench.errors import InputError
from bdr_workbench.export import wording
from bdr_workbench.export.figures import BOTH, Plate
from bdr_workbench.export.files import file_format, write_file
from bdr_workbench.export.parameters import class_tables, printed_parts, rule_tables
from bdr_workbench.formulas.card import Formula, Table, Text
from bdr_workbench.formulas.copying import latex_of
from bdr_workbench.formulas.sheet import Sheet
from bdr_workbench.model.analysis import Analysis, Results
from bdr_workbench.model.figure_style import FigureStyle
from bdr_workbench.model.live_text import filled_in
from bdr_workbench.model.numbers import short_number
from bdr_workbench.model.performance import performance_of
from bdr_workbench.model.scoreboard import model_section, scoreboard
from bdr_workbench.phrases import markdown_text
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.scenes.views import VIEWS, main_view

_RULE_VIEWS = ("belief", "chain", "templates")
_VALIDATION_VIEWS = ("roc", "cost-curve", "calibration")
_MOST_FEATURES = 60  # that are listed one by one
_FORMULA_SIZE = 16  # pixels to the em


@dataclass(frozen=True)
class _Picture:
    source: str  # a data address
    text: str  # for a reader who cannot see it
    drop: float = 0  # pixels of a formula below its baseline


def save_report(analysis: Analysis, path: Path, progress: Progress = unwatched) -> None:
    import jinja2

    file_format(path, "A report", ["html", "htm"])
    environment = jinja2.Environment(
        autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "number": short_number,
        "count": "{:,}".format,
        "typeset": _typeset,
        "parts": printed_parts,
    }
    environment.tests |= {
        "formula": lambda block: isinstance(block, Formula),
        "words": lambda block: isinstance(block, Text),
        "short": lambda block: isinstance(block, Table) and len(block.rows) <= 40,
    }
    template = (resources.files("bdr_workbench.resources") / "report.html").read_text("utf-8")
    page = environment.from_string(template).render(_contents(analysis, progress))
    write_file(path, page.encode(errors="replace"), progress=progress)


def _contents(analysis: Analysis, progress: Progress) -> dict[str, Any]:
    results, dataset = analysis.results(), analysis.dataset
    whole = replace(analysis.project.view.gaze, all_features=True)
    test_labels = dataset.test.labels if dataset.test else np.arange(0)
    validation = _validation(analysis, lambda done, text: progress(0.5 * done, text))
    # The main plot is the first figure, whichever view it shows.
    rule_views = (BOTH, *(name for name in _RULE_VIEWS if name != main_view(analysis)))
    names = (*rule_views, *_VALIDATION_VIEWS)
    figures = dict(_figures(analysis, names, lambda done, text: progress(0.5 + done / 2, text)))
    return {
        "analysis": analysis,
        "dataset": dataset,
        "today": date.today().isoformat(),
        "notes": _notes(results),
        "model": wording.model_words(analysis),
        "priors": wording.priors_words(analysis),
        "loss": wording.loss_words(analysis.loss),
        "test_counts": np.bincount(test_labels, minlength=len(analysis.classes)).tolist(),
        "features": list(_features(analysis)),
        "rule_tables": rule_tables(analysis),
        "class_tables": class_tables(analysis),
        "cards": Sheet().cards(analysis.following(analysis.project.looking(whole)), results)[::-1],
        "rule_figures": [figures[name] for name in rule_views if name in figures],
        "validation_figures": [figures[name] for name in _VALIDATION_VIEWS if name in figures],
        **validation,
    }


def _validation(analysis: Analysis, progress: Progress) -> dict[str, Any]:
    try:
        performance = performance_of(analysis, progress)
    except InputError as error:
        return {"performance": None, "objection": str(error), "sections": [model_section(analysis)]}
    sections = [*scoreboard(performance), model_section(analysis)]
    return {"performance": performance, "sections": sections}


def _features(analysis: Analysis) -> Iterator[dict[str, Any]]:
    dataset = analysis.dataset
    for feature, values in zip(
        dataset.features[:_MOST_FEATURES], dataset.training.values.T, strict=False
    ):
        present = values[~np.isnan(values)]
        span = ""
        if feature.categories is not None:
            span = ", ".join(feature.categories[:8]) + ", …" * (len(feature.categories) > 8)
        elif len(present):
            mean = (present / len(present)).sum()
            span = "{} to {}, mean {}".format(
                *(short_number(each, 4) for each in (present.min(), present.max(), mean))
            )
        missing = len(values) - len(present)
        yield {"name": feature.name, "kind": feature.kind, "missing": missing, "span": span}


def _figures(
    analysis: Analysis, names: tuple[str, ...], progress: Progress
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those that apply. Their captions go into the page, as text that can be searched."""
    usual = FigureStyle(dpi=200, caption=False)
    if analysis.project.figure_style.look == "grey":
        usual = replace(usual, look="grey")
    for number, name in enumerate(names):
        progress(number / len(names), "Drawing the report's figures")
        if name != BOTH and (name not in VIEWS or VIEWS[name].objection(analysis)):
            continue
        style = replace(usual, height=15 if name == BOTH else 9.5)
        plate = Plate.of(analysis, name)
        page = plate.page(style)
        try:
            drawing = page.render(plate.figures, "svg")
        except InputError:  # such as a fold that cannot be fitted, which the validation tells of
            continue
        title = VIEWS[main_view(analysis) if name == BOTH else name].title
        yield (
            name,
            {"picture": _Picture(_address(drawing), title), "caption": page.scenes[0].caption},
        )


def _typeset(formula: Formula) -> Iterator[_Picture | None]:
    """Piece by piece, so that a long line can wrap. None is a space."""
    import ziamath

    for piece in formula:
        if (latex := latex_of(Formula(piece))) == r"\quad":
            yield None
            continue
        drawing = ziamath.Latex(latex, size=_FORMULA_SIZE).svgxml()
        _, top, _, height = map(float, drawing.attrib["viewBox"].split())
        yield _Picture(_address(tostring(drawing)), latex, round(top + height, 2))


def _notes(results: Results) -> str:
    """Markdown as safe HTML: with no tags of its own, and no image to fetch."""
    from markdown_it import MarkdownIt

    text = filled_in(results.analysis.project.notes, results, markdown_text)
    return str(MarkdownIt("js-default").disable("image").render(text))


def _address(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
