"""Held-out decisions by seeded, stratified folds."""

from dataclasses import replace

import numpy as np

from bdr_workbench.errors import InputError
from bdr_workbench.model.analysis import Analysis, Verdicts
from bdr_workbench.theory.mixed import fit_density
from bdr_workbench.theory.rule import decide_many


def cross_validate(analysis: Analysis, fold_count: int) -> Verdicts:
    """Judge each row by densities and sample priors that were fitted without it.

    The analysis must be one of the training rows.
    """
    sample = analysis.data.sample
    if not 2 <= fold_count <= len(sample.labels):
        raise InputError(f"The number of folds must be from 2 to {len(sample.labels):,}, the rows.")
    # Dealing shuffled rows class by class stratifies, however small a class is.
    shuffled = np.random.default_rng(0).permutation(len(sample.labels))
    dealt = shuffled[np.argsort(sample.labels[shuffled], kind="stable")]
    decisions, unexplained = np.empty(len(dealt), dtype=np.int16), 0
    notes: list[str] = []
    for fold in range(fold_count):
        held = dealt[fold::fold_count]
        kept = np.delete(np.arange(len(dealt)), held)
        present, labels = np.unique(sample.labels[kept], return_inverse=True)
        classes = [sample.classes[index] for index in present]
        rest = replace(sample, points=sample.points[kept], labels=labels, classes=classes)
        density = fit_density(rest, analysis.project.settings)
        log_density = np.full((len(sample.classes), len(held)), -np.inf)
        log_density[present] = density.log_density(sample.points[held])
        counts = np.bincount(sample.labels[kept], minlength=len(sample.classes))
        priors = analysis.project.priors.values(sample.classes, counts)
        decisions[held], missed = decide_many(log_density, priors, analysis.loss.values)
        unexplained += missed
        notes += density.notes
    verdicts = analysis.scored(decisions, unexplained)
    return replace(verdicts, notes=(*dict.fromkeys(notes), *verdicts.notes))
