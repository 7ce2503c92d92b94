"""Held-out decisions by seeded, stratified folds."""

from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis, Verdicts
from bdr_workbench.theory.groups import sum_by_group
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import LOG_ZERO, decide_many


def cross_validate(analysis: Analysis, fold_count: int) -> Verdicts:
    """Judge each training case by densities and sample priors that were fitted without it."""
    sample, cases = analysis.data.sample, analysis.cases
    if analysis.project.problem:
        raise InputError(
            "Typed parameters are not estimated, so they have no folds. Use --training."
        )
    if not 2 <= fold_count <= len(cases.rows):
        raise InputError(f"The number of folds must be from 2 to {len(cases.rows):,}, the rows.")
    case_of = np.arange(len(sample.labels)) if cases.group_of is None else cases.group_of
    decisions, unexplained = np.empty(len(cases.rows), dtype=np.int16), 0
    notes: list[str] = []
    for held in _folds(cases.rows.labels, fold_count, in_time=bool(analysis.data.order)):
        is_held = np.isin(case_of, held)
        present, labels = np.unique(sample.labels[~is_held], return_inverse=True)
        classes = [sample.classes[index] for index in present]
        rest = replace(sample, points=sample.points[~is_held], labels=labels, classes=classes)
        density = fit_density(rest, analysis.fitted.settings)
        log_density = np.full((len(sample.classes), len(held)), LOG_ZERO)
        log_density[present] = sum_by_group(
            density.log_density(sample.points[is_held]),
            np.searchsorted(held, case_of[is_held]),
            len(held),
        )
        counts = np.bincount(np.delete(cases.rows.labels, held), minlength=len(sample.classes))
        priors = analysis.project.priors.values(sample.classes, counts)
        decisions[held], missed = decide_many(log_density, priors, analysis.loss.values)
        unexplained += missed
        notes += density.notes
    verdicts = analysis.scored(decisions, unexplained)
    return replace(verdicts, notes=(*dict.fromkeys(notes), *verdicts.notes))


def _folds(labels: Integers, count: int, in_time: bool) -> list[Integers]:
    if in_time:
        return list(np.array_split(np.arange(len(labels)), count))
    # Dealing shuffled cases class by class stratifies, however small a class is.
    shuffled = np.random.default_rng(0).permutation(len(labels))
    dealt = shuffled[np.argsort(labels[shuffled], kind="stable")]
    return [np.sort(dealt[fold::count]) for fold in range(count)]
