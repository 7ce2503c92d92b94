"""The project's rule applied to rows that it was not fitted to."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Column, NewRows, Table, read_new_rows
from bdr_workbench.datasets.build import encode
from bdr_workbench.datasets.recoding import recode
from bdr_workbench.datasets.table import text_column
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.phrases import counted, quoted
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.rule import conditional_risk, decide, posterior

_BLOCK = 2**14


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table  # the decision, each posterior and each risk, then the file's own columns
    notes: tuple[str, ...]


def predict(
    analysis: Analysis, paths: Sequence[Path], progress: Progress = unwatched
) -> Predictions:
    """A row for each row of the files, in their order."""
    new = _read(analysis, paths, lambda fraction, text: progress(fraction / 2, text))
    values, notes = (_histories if analysis.data.order else _features)(analysis, new)
    logs: Floats = np.empty((len(analysis.classes), len(values)))
    for start in range(0, len(values), _BLOCK):
        progress((1 + start / len(values)) / 2, "Deciding")
        block = slice(start, start + _BLOCK)
        logs[:, block] = analysis.fitted.density.log_density(values[block])
    groups, group_notes = _groups(analysis, new)
    if groups is not None:
        logs = sum_by_group(logs, groups, int(groups.max()) + 1)[:, groups]

    belief, loss = posterior(logs, analysis.priors), analysis.loss
    decisions, risks = decide(belief, loss.values), conditional_risk(belief, loss.values)
    if belief.unexplained:
        count = counted(belief.unexplained, "row")
        notes.append(f"No class can produce {count}, so the priors decide there.")
    if analysis.data.order:
        forecast = quoted(loss.actions[decisions[-1]])
        notes.append(f"For the state after the last row, the decision is {forecast}.")
    rows = len(new.table)
    results = [
        text_column("decision", decisions[:rows], loss.actions),
        *_figures("posterior", analysis.classes, belief.probabilities[:, :rows]),
        *_figures("risk", loss.actions, risks[:, :rows]),
    ]
    every = [*results, *new.table.columns]
    names = unique_names(column.name for column in every)
    columns = tuple(column.renamed(name) for column, name in zip(every, names, strict=True))
    return Predictions(Table(new.table.name, columns), (*new.notes, *notes, *group_notes))


def _figures(kind: str, names: Sequence[str], figures: Floats) -> list[Column]:
    return [Column(f"{kind}({name})", own) for name, own in zip(names, figures, strict=True)]


def _read(analysis: Analysis, paths: Sequence[Path], progress: Progress) -> NewRows:
    project, dataset = analysis.project, analysis.dataset
    if project.problem and project.problem.kind == "posterior":
        raise InputError(
            "This problem states its posteriors and has no features, so there is nothing to look "
            "for in new rows. Open data, or type densities."
        )
    wanted = [dataset.label] if analysis.data.order else dataset.feature_names
    wanted += [] if project.structure.group is None else [project.structure.group]
    source = project.source
    return read_new_rows(paths, wanted, source.table, dataset.label, source.layout, progress)


def _features(analysis: Analysis, new: NewRows) -> tuple[Floats, list[str]]:
    features, notes = analysis.dataset.features, []
    known = {column.name: column for column in analysis.project.source.table.columns}
    values = np.empty((len(new.table), len(features)), order="F")
    for index, feature in enumerate(features):
        values[:, index], said = recode(new.found[feature.name], feature, known.get(feature.name))
        notes += said
    gaps = np.isnan(values)
    if empty := int(gaps.all(axis=1).sum()):
        notes.append(f"No feature has a value in {counted(empty, 'row')}.")
    if partial := int(gaps.any(axis=1).sum()) - empty:
        notes.append(f"In {counted(partial, 'row')}, missing features were integrated out.")
    return values, notes


def _histories(analysis: Analysis, new: NewRows) -> tuple[Floats, list[str]]:
    """The states before each row, and then those before the row that would come next."""
    features, column = analysis.dataset.features, new.found[analysis.dataset.label]
    if not analysis.project.problem:  # the states as files spell them, whatever the classes' names
        features = tuple(encode(analysis.data.table.column(f.name), True)[0] for f in features)
    values = np.full((len(column) + 1, len(features)), np.nan, order="F")
    notes: list[str] = []
    is_broken = np.zeros(len(values), dtype=bool)
    for lag in range(1, len(features) + 1):
        states, said = recode(column, features[-lag], None)
        notes = notes or said
        values[lag:, -lag] = states[: max(0, len(values) - lag)]
        is_broken |= np.isnan(values[:, -lag])
        values[is_broken, -lag] = np.nan
    short = counted(int(is_broken[:-1].sum()), "row")
    notes.append(
        f"Each row's state is predicted from the {counted(len(features), 'state')} before it. "
        f"For {short} at the start or after a gap, fewer are known."
    )
    return values, notes


def _groups(analysis: Analysis, new: NewRows) -> tuple[Integers | None, list[str]]:
    """For each row, the decision that it shares; None when each row gets its own."""
    structure, rows = analysis.project.structure, len(new.table)
    if structure.group is not None:
        column = new.found[structure.group]
        _, groups = np.unique(column.values, return_inverse=True, equal_nan=False)
        count = counted(int(groups.max()) + 1, "group")
        return groups, [f"Rows with the same {quoted(column.name)} share a decision: {count}."]
    if (size := structure.observations) == 1:
        return None, []
    notes = [f"Each run of {size:,} rows, in the file's order, shares a decision."]
    notes += [f"The last run has only {counted(rows % size, 'row')}."] if rows % size else []
    return np.arange(rows) // size, notes
