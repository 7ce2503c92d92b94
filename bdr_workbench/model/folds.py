"""Which rows a rule is fitted to, and which it is then judged on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from bdr_workbench.arrays import Booleans, Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.project import Project, Split
from bdr_workbench.model.validation import Method
from bdr_workbench.phrases import quoted

_REFITTING = ("hold-out", "folds", "leave-one-out")


@dataclass(frozen=True)
class Plan:
    """A project's validation, settled for its data."""

    method: Method
    folds: int = 1
    held_share: float = 0.0
    seed: int = 0
    fold_by: str | None = None

    @property
    def refits(self) -> bool:
        return self.method in _REFITTING

    @property
    def split(self) -> Split:
        return "test" if self.method == "test" else "training"

    @property
    def title(self) -> str:
        if self.method == "folds":
            return f"{self.folds:,} folds"
        return f"{100 * self.held_share:g}% hold-out" if self.method == "hold-out" else self.method


@dataclass(frozen=True, eq=False)
class Fold:
    fitted_rows: Booleans  # over the training rows
    judged_cases: Integers


def method_objection(analysis: Analysis, method: Method) -> str | None:
    if method == "test" and not analysis.dataset.test:
        return "The data has no test rows."
    if method in _REFITTING and not analysis.fitted.is_estimated:
        return "Parameters that were typed or set by hand are not estimated, so they have no folds."
    if method in _REFITTING and unit_count(analysis) < 2:
        return "There are too few rows or groups to hold any out."
    return None


def methods_for(analysis: Analysis) -> list[Method]:
    return [each for each in get_args(Method) if not method_objection(analysis, each)]


def plan_of(analysis: Analysis, method: Method | None = None) -> Plan:
    """The chosen method where it applies; else the test rows, folds or the training rows."""
    chosen = analysis.project.validation
    wishes: tuple[Method | None, ...] = (method or chosen.method, "test", "folds", "training")
    method = next(each for each in wishes if each and not method_objection(analysis, each))
    if method not in _REFITTING:
        return Plan(method)
    plan, units = Plan(method, fold_by=_fold_by(analysis)), unit_count(analysis)
    if method == "hold-out":
        return replace(plan, held_share=chosen.held_share, seed=chosen.seed)
    if method == "folds":
        return replace(plan, folds=min(max(chosen.folds, 2), units), seed=chosen.seed)
    return replace(plan, folds=units)


def with_fold_by(project: Project, column: str | None) -> Project:
    """The column stops being a feature: a held-out row's value in it is always a new one."""
    if column == project.roles.label:
        raise InputError("The label cannot keep rows together in folds. Choose another column.")
    if features := tuple(name for name in project.roles.features if name != column):
        project = project.with_roles(replace(project.roles, features=features))
    return replace(project, validation=replace(project.validation, fold_by=column))


def unit_count(analysis: Analysis) -> int:
    """How many sets of rows can be held out separately."""
    if _fold_by(analysis) is None:
        return len(analysis.data.cases["training"].rows)
    return len(_units_of(analysis)[2])


def folds_of(analysis: Analysis, plan: Plan) -> Iterator[Fold]:
    data = analysis.data
    cases = data.cases["training"]
    of_row, of_case, labels = _units_of(analysis)
    if cases.group_of is not None and plan.fold_by:
        grouped = cases.group_of >= 0
        if (of_row[grouped] != of_case[cases.group_of[grouped]]).any():
            raise InputError(
                f"Rows that get one decision together differ in {quoted(plan.fold_by)}, so its "
                "values cannot each stay in one fold. Keep rows together by another column."
            )
    # The last place is for rows that belong to no unit; they are never held out.
    fold_of = np.append(_dealt(labels, plan, in_time=bool(data.order)), -1)
    row_folds, case_folds, times = fold_of[of_row], fold_of[of_case], cases.members.table_rows
    for fold in range(plan.folds):
        spent = row_folds == fold
        if data.order:
            # The rows just after a held-out one have its state among their features.
            spent = np.isin(times, times[spent, None] + np.arange(data.order + 1))
        yield Fold(~spent, np.flatnonzero(case_folds == fold))


def stratified_order(labels: Integers, seed: int) -> Integers:
    """A shuffle, class by class. Even picks from it are stratified, however small a class is."""
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    return np.asarray(shuffled[np.argsort(labels[shuffled], kind="stable")])


def even_picks(count: int, wanted: int) -> Integers:
    return np.asarray((2 * np.arange(wanted) + 1) * count // (2 * wanted))


def _dealt(labels: Integers, plan: Plan, in_time: bool) -> Integers:
    """Each unit's fold, or −1."""
    count, places = len(labels), np.arange(len(labels))
    held = min(max(round(plan.held_share * count), 1), count - 1)
    if in_time and plan.method == "hold-out":
        return np.where(places < count - held, -1, 0)
    if in_time or plan.method == "leave-one-out":
        return np.asarray(places * plan.folds // count)
    order, folds = stratified_order(labels, plan.seed), np.full(count, -1)
    if plan.method == "hold-out":
        folds[order[even_picks(count, held)]] = 0
    else:
        folds[order] = places % plan.folds
    return folds


def _fold_by(analysis: Analysis) -> str | None:
    project = analysis.project
    name = project.validation.fold_by
    known = name and any(column.name == name for column in project.source.table.columns)
    return name if known else None


def _units_of(analysis: Analysis) -> tuple[Integers, Integers, Integers]:
    """Each training row's unit or −1, each case's unit, and each unit's first label."""
    cases, name = analysis.data.cases["training"], _fold_by(analysis)
    if name is None:
        each = np.arange(len(cases.rows))
        return each if cases.group_of is None else cases.group_of, each, cases.rows.labels

    def by_column() -> tuple[Integers, Integers, Integers]:
        values = analysis.project.source.table.column(name).values
        # A row with no value stands alone, or with the others of its decision.
        keys, table_rows = values[cases.members.table_rows], cases.members.table_rows
        _, firsts, units = np.unique(keys, return_index=True, return_inverse=True, equal_nan=False)
        leaders = firsts[units]
        case_leaders = np.searchsorted(table_rows, cases.rows.table_rows)
        if cases.group_of is not None:
            loose = np.isnan(keys) & (cases.group_of >= 0)
            leaders[loose] = leaders[case_leaders[cases.group_of[loose]]]
        judged = np.unique(leaders[case_leaders])
        number = np.full(len(keys), -1)
        number[judged] = np.arange(len(judged))
        return number[leaders], number[leaders[case_leaders]], cases.members.labels[judged]

    return analysis.data.memo.get("units", name, by_column, most=2)
