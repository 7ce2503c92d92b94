"""Log densities of judged rows, each from a fit that never saw it. No loss changes them."""

import time
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import Memo
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.folds import Fold, Plan, folds_of
from bdr_workbench.model.priors import PriorMode
from bdr_workbench.phrases import listed
from bdr_workbench.progress import Progress, unwatched
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.leave_one_out import held_out_log_density
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import is_zero, log_of

_SLOW_BLOCK = 2000  # rows judged between two chances to cancel
_TIMED_FOLDS = 4


class TooSlow(InputError):
    """Refits that would take longer than the caller cares to wait."""


@dataclass(frozen=True, eq=False)
class Trial:
    cases: Integers  # which of the split's cases were judged
    log_density: Floats  # class × judged case
    counts: Integers | None = None  # class × fit: the cases that each refit had
    fit_of: Integers | None = None  # per judged case
    notes: tuple[str, ...] = ()
    seconds: float = 0.0  # for all refits at the median pace, which leaves out a first import
    memo: Memo = field(default_factory=Memo, init=False)

    def evidence(self, mode: PriorMode, priors: Floats) -> tuple[Floats, int]:
        """Log densities that, under the whole sample's priors, give each refit's own posteriors.

        Also at how many cases a refit's priors had to stand in.
        """
        if self.counts is None or self.fit_of is None or mode == "custom":
            return self.log_density, 0
        counts, fit_of = self.counts, self.fit_of

        def shifted() -> tuple[Floats, int]:
            weights = counts if mode == "sample" else counts > 0
            shifts = log_of(weights / np.where(priors > 0, priors, 1.0)[:, None])
            logs = (shifts - shifts.max(axis=0)).take(fit_of, axis=1)
            lost = np.flatnonzero(is_zero(self.log_density.max(axis=0)))
            ruled_out = self.log_density[:, lost] == -np.inf
            fallback = np.where(ruled_out & ~ruled_out.all(axis=0), -np.inf, logs[:, lost])
            logs += self.log_density
            logs[:, lost] = fallback
            return logs, len(lost)

        return self.memo.get("evidence", mode, shifted)

    def part(self, chosen: Booleans) -> "Trial":
        fit_of = None if self.fit_of is None else self.fit_of[chosen]
        return Trial(self.cases[chosen], self.log_density[:, chosen], self.counts, fit_of)


def has_trial(analysis: Analysis, plan: Plan) -> bool:
    return analysis.fitted.memo.has("trial", plan)


def trial_of(
    analysis: Analysis, plan: Plan, progress: Progress = unwatched, patience: float = np.inf
) -> Trial:
    """`patience` is how many seconds the refits of leave-one-out may be expected to take."""

    def make() -> Trial:
        if not plan.refits:
            log_density = analysis.fitted.log_density(plan.split)
            return Trial(np.arange(log_density.shape[1]), log_density)
        if plan.method != "leave-one-out":
            return refitted(analysis, folds_of(analysis, plan), plan.folds, progress)
        return _in_closed_form(analysis, plan) or refitted(
            analysis, folds_of(analysis, plan), plan.folds, progress, patience
        )

    return analysis.fitted.memo.get("trial", plan, make, most=4)


def refitted(
    analysis: Analysis,
    folds: Iterable[Fold],
    count: int,
    progress: Progress = unwatched,
    patience: float = np.inf,
) -> Trial:
    """Estimate everything again for each fold, automatic settings too, and judge its cases."""
    sample, cases = analysis.data.sample, analysis.data.cases["training"]
    judged, logs, counts, times = [], [], [], [time.perf_counter()]
    for done, fold in enumerate(folds):
        progress(done / count, "Validating")
        if not fold.fitted_rows.any():
            raise InputError("A fold leaves no rows to fit to. Hold fewer rows out.")
        try:
            density = fit_density(
                sample.rows(np.flatnonzero(fold.fitted_rows)), analysis.fitted.settings
            )
        except InputError as error:
            raise InputError(f"With some rows held out, the model fails. {error}") from None

        def report(share: float, text: str, done: int = done) -> None:
            progress((done + share) / count, text)

        if cases.group_of is None:
            logs.append(_in_blocks(density, sample.points[fold.judged_cases], report))
        else:
            place = np.full(len(cases.rows) + 1, -1)
            place[fold.judged_cases] = np.arange(len(fold.judged_cases))
            slots = place[cases.group_of]
            members = _in_blocks(density, sample.points[slots >= 0], report)
            logs.append(sum_by_group(members, slots[slots >= 0], len(fold.judged_cases)))
        judged.append(fold.judged_cases)
        counts.append(_case_counts(analysis, fold))
        times.append(time.perf_counter())
        if done == _TIMED_FOLDS and (seconds := np.diff(times).min() * count) > patience:
            wait = f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:,.0f} minutes"
            raise TooSlow(f"Leave-one-out needs {count:,} refits here, which take about {wait}.")
    fit_of = np.repeat(np.arange(len(judged)), list(map(len, judged)))
    trial = _noted(analysis, np.concatenate(judged), np.hstack(logs), np.array(counts).T, fit_of)
    return replace(trial, seconds=float(np.median(np.diff(times))) * count)


def _in_closed_form(analysis: Analysis, plan: Plan) -> Trial | None:
    data = analysis.data
    if data.order or plan.fold_by or data.cases["training"].group_of is not None:
        return None
    logs, labels = held_out_log_density(data.sample, analysis.fitted.settings), data.sample.labels
    if logs is None:
        return None
    counts = (data.sample.counts[:, None] - np.eye(len(logs), dtype=int)).clip(0)
    return _noted(analysis, np.arange(len(labels)), logs, counts, labels)


def _in_blocks(density: Density, points: Floats, progress: Progress) -> Floats:
    step, blocks = _SLOW_BLOCK if density.slow else len(points), []
    for start in range(0, len(points), step):
        progress(start / len(points), "Validating")
        blocks.append(density.log_density(points[start : start + step]))
    return np.hstack(blocks)


def _case_counts(analysis: Analysis, fold: Fold) -> Integers:
    """What “sample” priors count: rows, or groups where a column names them."""
    cases = analysis.data.cases["training"]
    labels = cases.members.labels[fold.fitted_rows]
    if cases.group_of is not None and analysis.project.structure.group is not None:
        labels = cases.rows.labels[np.unique(cases.group_of[fold.fitted_rows])]
    return np.bincount(labels, minlength=len(analysis.classes))


def _noted(
    analysis: Analysis, cases: Integers, logs: Floats, counts: Integers, fit_of: Integers
) -> Trial:
    labels, names = analysis.data.cases["training"].rows.labels, np.array(analysis.classes)
    has_rows, notes = np.bincount(labels, minlength=len(names)) > 0, []
    if (lacking := has_rows & (counts == 0).any(axis=1)).any():
        notes.append(
            f"Too few rows of {listed(names[lacking].tolist())}: a fit that had none of them "
            "could not decide for that class."
        )
    if len(cases) < len(labels):
        unjudged = has_rows & (np.bincount(labels[cases], minlength=len(names)) == 0)
        if unjudged.any():
            notes.append(f"No row of {listed(names[unjudged].tolist())} was held out and judged.")
    return Trial(cases, logs, counts, fit_of, tuple(notes))
