"""Nearest neighbours: with k_j of the k nearest rows in class j, p(x|j) ∝ k_j / n_j."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.errors import InputError
from bdr_workbench.theory.density import Density, Family, ParameterTable, Sample, select_columns
from bdr_workbench.theory.estimation import (
    by_observed_features,
    complete_rows,
    incomplete_objection,
)
from bdr_workbench.theory.families.gaussian import SHARED, fit_gaussians, memory_objection
from bdr_workbench.theory.neighbour_grid import tally, votes_on_grid
from bdr_workbench.theory.neighbours import Search
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.rule import log_of_estimate
from bdr_workbench.theory.settings import Settings

_CANDIDATES = (1, 3, 5, 7, 9, 11, 15, 21, 31, 45)
_MOST_HELD_OUT = 2000
_FARTHEST = 1e140  # its square, summed over the features, does not overflow
_BLOCK_CELLS = 2**22
_POWERS = {"manhattan": 1, "chebyshev": np.inf}


@dataclass(frozen=True, eq=False)
class Neighbours(Density):
    training: Sample  # the complete rows
    row_numbers: Integers  # their indices among all training rows
    k: int
    metric: str
    spread: Gaussians | None  # its covariance measures distance, for the unit-free metrics
    notes: tuple[str, ...] = ()

    @property
    def normalised(self) -> bool:
        return False

    @property
    def slow(self) -> bool:
        return True

    @property
    def stepped(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        return by_observed_features(
            points,
            len(self.training.classes),
            lambda columns, values: self.marginal(columns)._complete(values),
        )

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        (search, labels), class_count = self._electorate, len(self.training.classes)
        return self._logs(votes_on_grid(search, labels, class_count, self.k, self._placed, xs, ys))

    def marginal(self, columns: Sequence[int]) -> "Neighbours":
        training = self.training.columns(columns)
        if training is self.training:
            return self
        spread = self.spread.marginal(columns) if self.spread else None
        return replace(self, training=training, spread=spread, notes=())

    def parameters(self, class_index: int) -> list[ParameterTable]:
        values = np.array([[self.k], [self.training.counts[class_index]]], dtype=float)
        tables = [ParameterTable("Neighbours", ["k", "rows in the class"], ["number"], values)]
        if self.spread and self.metric == "mahalanobis":
            tables.append(replace(self.spread.parameters(0)[1], title="Pooled covariance Σ"))
        return tables

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        """There is no density to draw from, so the class's own rows are drawn again."""
        return generator.choice(self.training.of_class(class_index).T, count)

    def neighbours(self, point: Floats) -> Integers:
        observed = np.flatnonzero(~np.isnan(point))
        if not len(observed):
            return observed
        nearest = self.marginal(observed.tolist()).nearest(
            select_columns(point[None], observed), self.k
        )
        return np.asarray(self.row_numbers[nearest[0]])

    def flattened(self, origin: Floats, basis: Floats) -> "tuple[Neighbours, Floats] | None":
        """For a slice: each row as its place on the slice and its height, and the basis there.

        Distances are the same, in far fewer dimensions. None for a metric that has no heights.
        """
        if self.metric in ("cosine", *_POWERS):
            return None
        corners = self._placed(np.vstack([origin, origin + basis]).T)
        directions, steps = np.linalg.qr(corners[:, 1:] - corners[:, :1])
        offsets = self._search.rows - corners[:, 0]
        places = offsets @ directions
        points = np.column_stack([places, np.linalg.norm(offsets - places @ directions.T, axis=1)])
        size = points.shape[1]
        training = replace(
            self.training, points=points, features=[""] * size, categories=[None] * size
        )
        flat = replace(self, training=training, metric="euclidean", spread=None)
        return flat, np.pad(steps.T, [(0, 0), (0, 1)])

    def nearest(self, points: Floats, count: int) -> Integers:
        return self._search.nearest(self._placed(points.T).T, count)

    def voters_for(self, rows: Integers, count: int) -> Integers:
        """The labels of the nearest other rows of some training rows, row × count."""
        nearest = self.nearest(self.training.points[rows], count + 1)
        others = np.argsort(nearest == rows[:, None], axis=1, kind="stable")[:, :count]
        return self.training.labels[np.take_along_axis(nearest, others, axis=1)].astype(np.intp)

    def held_out(self) -> Floats:
        """Each training row's log densities when it is left out."""
        labels, counts = self.training.labels, self.training.counts
        rows, k = np.arange(len(labels)), min(self.k, len(labels) - 1)
        blocks = np.array_split(rows, 1 + len(rows) * k // _BLOCK_CELLS)
        votes = np.hstack([tally(self.voters_for(block, k), len(counts)) for block in blocks])
        sizes = counts[:, None] - (np.arange(len(counts))[:, None] == labels)
        return log_of_estimate(votes / np.maximum(sizes, 1))

    def _complete(self, points: Floats) -> Floats:
        step = max(1, _BLOCK_CELLS // self.k)
        labels, class_count = self.training.labels.astype(np.intp), len(self.training.classes)
        votes = [
            tally(labels[self.nearest(points[start : start + step], self.k)], class_count)
            for start in range(0, len(points), step)
        ]
        return self._logs(np.hstack(votes))

    def _logs(self, votes: Integers) -> Floats:
        table = log_of_estimate(np.arange(self.k + 1) / self.training.counts[:, None])
        result = np.empty(votes.shape)
        for logs, own, out in zip(table, votes, result, strict=True):
            logs.take(own, out=out, mode="clip")
        return result

    def _placed(self, points: Floats) -> Floats:
        """Points (feature × point) in the space where the metric is a Minkowski distance."""
        if not (points.min() > -_FARTHEST and points.max() < _FARTHEST):
            points = points.clip(-_FARTHEST, _FARTHEST)
        if self.metric == "cosine":
            lengths = np.sqrt(np.einsum("fp,fp->p", points, points))
            # The origin has no direction; on an axis of its own it is at right angles to all.
            return np.vstack([points / np.where(lengths > 0, lengths, 1.0), lengths == 0])
        # Measuring from a training row keeps whole numbers whole, and so their ties exact.
        offsets = points - self.training.points[0, :, None]
        if self.spread is None:
            return np.asarray(offsets)
        if not self.spread.informative.any():
            return np.zeros((1, points.shape[1]))
        whitened = self.spread.covariances[0].whiten(offsets[self.spread.informative])
        return whitened.clip(-_FARTHEST, _FARTHEST)

    @cached_property
    def _electorate(self) -> tuple[Search, Integers]:
        """The rows that can ever vote, with their labels: of identical rows, the first k."""
        rows, k = self._search.rows, self.k
        order = np.lexsort(rows.T)
        surplus = order[k:][(rows[order[k:]] == rows[order[:-k]]).all(axis=1)]
        kept = np.delete(np.arange(len(rows)), surplus)
        return Search(rows[kept], self._search.power), self.training.labels[kept].astype(np.intp)

    @cached_property
    def _search(self) -> Search:
        return Search(self._placed(self.training.points.T).T, _POWERS.get(self.metric, 2))


def fit_neighbours(sample: Sample, settings: Settings) -> Neighbours:
    training, notes = complete_rows(sample)
    spread = _spread(sample, settings.metric)
    notes += spread.notes if spread else []
    rows = len(training.labels)
    density = Neighbours(training, np.flatnonzero(sample.complete), 1, settings.metric, spread)
    k = min(settings.k, rows) if settings.k else _cross_validated(density)
    if settings.k is None:
        notes.append(f"Leave-one-out cross-validation chose k = {k}.")
    elif k < settings.k:
        notes.append(f"There are only {rows:,} rows, so k = {k}.")
    if k == 1:
        notes.append(
            "With k = 1 the closest row's class has all the probability, so priors and finite "
            "losses cannot move the boundary, and a training row is its own neighbour."
        )
    return replace(density, k=k, notes=tuple(notes))


def _spread(sample: Sample, metric: str) -> Gaussians | None:
    if metric == "mahalanobis":
        if objection := memory_objection(SHARED, sample):
            raise InputError(f"The Mahalanobis metric cannot be used here. {objection}")
        return fit_gaussians(SHARED, sample, Settings())
    if metric == "standardized":
        everyone = replace(sample, labels=np.zeros_like(sample.labels), classes=["all"])
        return fit_gaussians(replace(SHARED, correlated=False), everyone, Settings())
    return None


def _cross_validated(density: Neighbours) -> int:
    """The k with the fewest errors on rows left out one at a time; the largest, of equals."""
    training = density.training
    rows, class_count = len(training.labels), len(training.classes)
    candidates = [k for k in _CANDIDATES if k == 1 or k <= rows / class_count]
    held = np.random.default_rng(0).permutation(rows)[:_MOST_HELD_OUT]
    if len(candidates) == 1:
        return 1
    voters = density.voters_for(held, min(candidates[-1], rows - 1))

    def errors(k: int) -> int:
        return int(
            (tally(voters[:, :k], class_count).argmax(axis=0) != training.labels[held]).sum()
        )

    return min(reversed(candidates), key=errors)


NEAREST_NEIGHBOR = Family(
    "nearest-neighbor",
    "Nearest neighbours (k-NN)",
    "The closest training rows vote. It assumes no shape, and gives no normalised density.",
    ("k", "metric"),
    fit_neighbours,
    lambda sample: incomplete_objection(sample.numeric),
    slow=True,
)
