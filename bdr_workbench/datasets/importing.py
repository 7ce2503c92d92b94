"""From files to a table with a role for each column."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from bdr_workbench.datasets.assembly import assemble
from bdr_workbench.datasets.build import build_dataset
from bdr_workbench.datasets.column_block import gathered
from bdr_workbench.datasets.dataset import Dataset
from bdr_workbench.datasets.files import read_files
from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.label_guess import looks_like_classes, name_score, ranked_labels
from bdr_workbench.datasets.layout import Choice, Findings, Layout, Preview
from bdr_workbench.datasets.readers import read_source
from bdr_workbench.datasets.roles import Key, Roles, choose_roles
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.text import Source
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted
from bdr_workbench.progress import Progress

File: TypeAlias = str | PathLike[str]
Files: TypeAlias = File | Iterable[File]

_GUESS = Layout()


@dataclass(frozen=True, eq=False)
class Imported:
    table: Table
    roles: Roles
    layout: Layout  # with the guesses filled in
    assumptions: tuple[str, ...] = ()  # short phrases, to be joined into one line
    doubts: tuple[str, ...] = ()  # sentences; with any, the user should look at the preview
    choices: tuple[Choice, ...] = ()
    previews: tuple[Preview, ...] = ()

    @property
    def notes(self) -> tuple[str, ...]:
        """The assumptions as one sentence, then the doubts."""
        assumed = [f"Assumed: {'; '.join(self.assumptions)}."] if self.assumptions else []
        return (*assumed, *self.doubts)


class ImportFailed(InputError):
    """An import that stopped part way, with what the user needs to correct its guesses."""

    def __init__(self, message: str, findings: Findings, table: Table | None) -> None:
        super().__init__(message)
        self.layout = findings.layout
        self.choices = findings.choices
        self.previews = tuple(findings.previews)
        self.table = table  # None unless only the roles failed


def _paths(files: Files) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]


def _explain_label(table: Table, roles: Roles, excluded: Iterable[str], found: Findings) -> None:
    label, *rivals = ranked_labels(table, set(excluded))
    if not label.is_label:
        found.assumptions.append(f"label {quoted(roles.label)}")
    if rivals:
        found.doubts.append(
            f"{quoted(label.name)} was taken as the label, but {listed(r.name for r in rivals)} "
            "could be it too. Choose the label, or open its file too, if that is wrong."
        )
    elif not (label.is_label or looks_like_classes(label) or name_score(label.name)):
        found.doubts.append(
            f"No column looks much like a label, and {quoted(label.name)} comes closest. Choose "
            "the label, or open the file of labels together with this one."
        )


def _explain_gaps(label: Column, table: Table, found: Findings) -> None:
    gaps = np.isnan(label.values if table.is_test is None else label.values[~table.is_test])
    if 0.5 * len(gaps) < gaps.sum() < len(gaps):
        found.doubts.append(
            f"Most rows have no value in {quoted(label.name)}. If a label is meant for the rows "
            "under it too, write it in each of them."
        )


def _explain_features(table: Table, roles: Roles, found: Findings) -> None:
    used = {roles.label, *roles.features}
    reasons: dict[str, list[str]] = {}
    for column in table.columns:
        if column.name not in used:
            reasons.setdefault(reason_to_set_aside(table, column), []).append(column.name)
    found.assumptions += [f"{listed(names)} set aside ({why})" for why, names in reasons.items()]


def _import(
    make_table: Callable[[], Table],
    findings: Findings,
    label: Key | None = None,
    features: Iterable[Key] | None = None,
    numeric: Iterable[Key] = (),
    categorical: Iterable[Key] = (),
    needs_test_columns: bool = False,
) -> Imported:
    table = None
    try:
        table = make_table()
        roles = choose_roles(
            table, label=label, features=features, numeric=numeric, categorical=categorical
        )
        used = [table.column(name) for name in (*roles.features, roles.label)]
        if gap := next((c.test_gap for c in used if c.test_gap and needs_test_columns), ""):
            raise InputError(gap)
    except InputError as error:
        raise ImportFailed(str(error), findings, table) from error
    if label is None:
        _explain_label(table, roles, () if features is None else roles.features, findings)
    _explain_gaps(used[-1], table, findings)
    if features is None:
        _explain_features(table, roles, findings)
    findings.doubts += [c.stray for c in used if c.stray and c.name not in roles.categorical]
    findings.progress(1.0, f"Opened {table.name}")
    return Imported(
        gathered(table, roles),
        roles,
        findings.layout,
        tuple(dict.fromkeys(findings.assumptions)),
        tuple(dict.fromkeys(findings.doubts)),
        findings.choices,
        tuple(findings.previews),
    )


def import_files(
    paths: Files,
    layout: Layout = _GUESS,
    *,
    test_paths: Files = (),
    label: Key | None = None,
    features: Iterable[Key] | None = None,
    numeric: Iterable[Key] = (),
    categorical: Iterable[Key] = (),
    progress: Progress | None = None,
) -> Imported:
    """Read files as one table, guessing whatever the layout and the roles leave open.

    Raises ImportFailed. `progress` may raise Cancelled to stop the work.
    """
    findings = Findings(layout) if progress is None else Findings(layout, progress)
    files, test_files = _paths(paths), _paths(test_paths)

    def make_table() -> Table:
        if not files:
            raise InputError("There is no file to open. Choose one or more data files.")
        variables, extra = read_files(files, test_files, findings)
        return assemble(", ".join(file.name for file in files), variables, extra, findings)

    return _import(make_table, findings, label, features, numeric, categorical, bool(test_files))


def import_text(text: str, layout: Layout = _GUESS, *, name: str = "Pasted table") -> Imported:
    """Read text, such as a table from the clipboard, as if it were a file."""
    findings = Findings(layout)

    def make_table() -> Table:
        variables = read_source(Source(name, Path(name), text), findings)
        named = [
            replace(v, name=v.name or name, path=Path(name), is_whole_file=not v.name)
            for v in variables
        ]
        return assemble(name, named, (), findings)

    return _import(make_table, findings)


def load_dataset(
    *paths: Files,
    label: Key | None = None,
    features: Iterable[Key] | None = None,
    numeric: Iterable[Key] = (),
    categorical: Iterable[Key] = (),
    test: Files = (),
    **layout: Any,
) -> Dataset:
    """The labelled rows in one or more files. Further keywords are the fields of Layout."""
    imported = import_files(
        [path for group in paths for path in _paths(group)],
        Layout(**layout),
        test_paths=test,
        label=label,
        features=features,
        numeric=numeric,
        categorical=categorical,
    )
    dataset = build_dataset(imported.table, imported.roles)
    return replace(dataset, notes=imported.notes + dataset.notes)
