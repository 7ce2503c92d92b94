"""Which features tell the classes apart best.

A score is the mean probability that a simple model gives the true class: Gaussians for numbers and
tables for categories, at equal priors. It depends on the data alone, so the ranking stays put when
the model or the loss changes.
"""

from itertools import combinations

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.density import Sample

_MOST_ROWS = 1200
_WORK = 2_000_000  # class × row × pair evaluations
_VARIANCE_FLOOR = 1e-3  # of the overall variance; keeps a constant feature from looking perfect


class Separability:
    def __init__(self, sample: Sample) -> None:
        rows = balanced_rows(sample.labels, _MOST_ROWS)
        _, self._labels = np.unique(sample.labels[rows], return_inverse=True)
        self._sample, self._raw = sample, sample.points[rows].T
        self._points = standardised(self._raw)[0]
        members = self._labels == np.arange(self._labels.max() + 1)[:, None]
        self._weights = members / members.sum(axis=1, keepdims=True)  # class × row
        self._means = self._weights @ self._points.T
        self._most_paired = max(3, int(np.sqrt(2 * _WORK / members.size)))

    def score(self, *features: int) -> float:
        """Of one feature or of two."""
        if len(features) == 2 and self._sample.is_numeric[list(features)].all():
            logs = self._pair_logs(*features)
        else:
            logs = np.sum([self._logs(feature) for feature in features], axis=0)
        weights = np.exp(logs - logs.max(axis=0))
        return float(np.mean(weights[self._labels, np.arange(logs.shape[1])] / weights.sum(axis=0)))

    def pairs(self, candidates: Integers) -> dict[tuple[int, int], float]:
        """Of very many candidates, only those whose class means differ most are paired."""
        shortlist = np.argsort(-self._means[:, candidates].var(axis=0), kind="stable")
        chosen = np.sort(candidates[shortlist[: self._most_paired]]).tolist()
        return {pair: self.score(*pair) for pair in combinations(chosen, 2)}

    def _logs(self, feature: int) -> Floats:
        if (categories := self._sample.categories[feature]) is not None:
            codes = np.nan_to_num(self._raw[feature], nan=len(categories)).astype(np.intp)
            shares = np.array([np.bincount(codes, own) for own in self._weights])
            # One more row for each class keeps a category that is seen once from looking decisive.
            return np.asarray(np.log(shares + self._weights.max())[:, codes])
        squares = np.square(self._offsets(feature))
        variances = self._average(squares) + _VARIANCE_FLOOR
        return np.asarray(-0.5 * (squares / variances + np.log(variances)))

    def _pair_logs(self, first: int, second: int) -> Floats:
        dx, dy = self._offsets(first), self._offsets(second)
        xx, yy = self._average(dx**2) + _VARIANCE_FLOOR, self._average(dy**2) + _VARIANCE_FLOOR
        xy = self._average(dx * dy)
        determinant = xx * yy - xy**2
        distances = (yy * dx**2 - 2 * xy * dx * dy + xx * dy**2) / determinant
        return np.asarray(-0.5 * (distances + np.log(determinant)))

    def _offsets(self, feature: int) -> Floats:
        return np.asarray(self._points[feature] - self._means[:, [feature]])

    def _average(self, values: Floats) -> Floats:
        """Each class's own line of values, averaged over its own rows."""
        return np.asarray(np.einsum("cr,cr->c", values, self._weights)[:, None])


def best_pair(sample: Sample) -> tuple[int, ...]:
    """Numeric features come first; a single feature gives a tuple of one."""
    numeric = np.flatnonzero(sample.is_numeric)
    candidates = numeric if len(numeric) >= 2 else np.arange(len(sample.features))
    if len(candidates) <= 2:
        return tuple(candidates.tolist())
    scores = Separability(sample).pairs(candidates)
    return max(scores, key=scores.__getitem__)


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


def standardised(points: Floats) -> tuple[Floats, Floats, Floats]:
    """Feature × point, with a missing value at the feature's mean; then the means and scales."""
    observed = np.maximum((~np.isnan(points)).sum(axis=1, keepdims=True), 1)
    highest = np.nan_to_num(np.fmax.reduce(points, axis=1, keepdims=True))
    points = points - highest
    means = np.nansum(points, axis=1, keepdims=True) / observed
    points = np.nan_to_num(points - means)
    deviations = points.std(axis=1)
    scales = np.where(deviations > 0, deviations, 1.0)
    return points / scales[:, None], (highest + means)[:, 0], scales
