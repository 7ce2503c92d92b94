"""Which two features tell the classes apart best."""

from itertools import combinations

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.density import Sample

_MOST_ROWS = 1200
_WORK = 2_000_000  # class × row × pair evaluations
_VARIANCE_FLOOR = 1e-3  # of the overall variance; keeps a constant feature from looking perfect


def best_pair(sample: Sample) -> tuple[int, ...]:
    """The pair on which Gaussian classes give the true class the most probability.

    It depends on the data alone, so the plane stays put when the model or the loss changes.
    Numeric features come first; a single feature gives a tuple of one.
    """
    numeric = [index for index, names in enumerate(sample.categories) if names is None]
    candidates = np.array(numeric if len(numeric) >= 2 else range(len(sample.features)))
    if len(candidates) <= 2:
        return tuple(candidates.tolist())
    rows = balanced_rows(sample.labels, _MOST_ROWS)
    labels = sample.labels[rows]
    points = _standardised(sample.points[np.ix_(rows, candidates)].T)
    classes = [points[:, labels == index] for index in range(len(sample.classes))]
    means = np.array([members.mean(axis=1) for members in classes])

    shortlist = np.argsort(-means.var(axis=0), kind="stable")
    most = max(3, int(np.sqrt(2 * _WORK / (len(classes) * len(rows)))))
    shortlist = np.sort(shortlist[:most])
    covariances = np.array([np.cov(members[shortlist], bias=True) for members in classes])
    covariances += _VARIANCE_FLOOR * np.eye(len(shortlist))
    offsets = points[shortlist] - means[:, shortlist, None]

    def belief_in_truth(pair: tuple[int, int]) -> float:
        a, b = pair
        xx, xy, yy = (covariances[:, i, j, None] for i, j in [(a, a), (a, b), (b, b)])
        dx, dy, determinant = offsets[:, a], offsets[:, b], xx * yy - xy**2
        distances = (yy * dx**2 - 2 * xy * dx * dy + xx * dy**2) / determinant
        logs = -0.5 * (distances + np.log(determinant))
        weights = np.exp(logs - logs.max(axis=0))
        return float(np.mean(weights[labels, np.arange(len(labels))] / weights.sum(axis=0)))

    best = max(combinations(range(len(shortlist)), 2), key=belief_in_truth)
    return tuple(candidates[shortlist[list(best)]].tolist())


def balanced_rows(labels: Integers, most: int) -> Integers:
    """At most about `most` rows, seeded, in which even a rare class keeps some."""
    if len(labels) <= most:
        return np.arange(len(labels))
    counts = np.bincount(labels)
    floor = max(2, most // (10 * len(counts)))
    quotas = np.minimum(counts, np.maximum(counts * most // len(labels), floor))
    generator = np.random.default_rng(0)
    chosen = [
        np.flatnonzero(labels == index)[generator.choice(count, quota, replace=False)]
        for index, (count, quota) in enumerate(zip(counts, quotas, strict=True))
    ]
    return np.sort(np.concatenate(chosen))


def _standardised(points: Floats) -> Floats:
    """Feature × point, with a missing value at the feature's mean."""
    observed = np.maximum((~np.isnan(points)).sum(axis=1, keepdims=True), 1)
    points = points - np.nan_to_num(np.fmax.reduce(points, axis=1, keepdims=True))
    points = np.nan_to_num(points - np.nansum(points, axis=1, keepdims=True) / observed)
    deviations = points.std(axis=1, keepdims=True)
    return np.asarray(points / np.where(deviations > 0, deviations, 1.0))
