"""Densities of separate groups of features, multiplied together."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.density import Density, ParameterTable, Sample, independent_grid
from bdr_workbench.theory.estimation import constant_notes
from bdr_workbench.theory.settings import Settings


@dataclass(frozen=True, eq=False)
class Product(Density):
    """Two groups of features that are independent within each class. Neither is empty."""

    first: Density
    second: Density
    in_first: Booleans
    notes: tuple[str, ...] = ()

    @property
    def normalised(self) -> bool:
        return self.first.normalised and self.second.normalised

    @property
    def slow(self) -> bool:
        return self.first.slow or self.second.slow

    @property
    def stepped(self) -> bool:
        return self.first.stepped and self.second.stepped

    def log_density(self, points: Floats) -> Floats:
        result = self.first.log_density(points[:, self.in_first])
        result += self.second.log_density(points[:, ~self.in_first])
        return result

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return independent_grid(self, xs, ys)

    def marginal(self, columns: Sequence[int]) -> Density:
        chosen = np.asarray(columns, dtype=np.intp)
        in_first, positions = self.in_first[chosen], self._positions[chosen]
        return product(
            lambda: self.first.marginal(positions[in_first].tolist()),
            lambda: self.second.marginal(positions[~in_first].tolist()),
            in_first,
        )

    def parameters(self, class_index: int) -> list[ParameterTable]:
        return self.first.parameters(class_index) + self.second.parameters(class_index)

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        points = np.empty((count, len(self.in_first)))
        points[:, self.in_first] = self.first.sample(class_index, count, generator)
        points[:, ~self.in_first] = self.second.sample(class_index, count, generator)
        return points

    def levels(self, feature_index: int) -> Floats | None:
        return self._owner(feature_index).levels(self._positions[feature_index])

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return self._owner(feature_index).nearest_level(self._positions[feature_index], values)

    def neighbours(self, point: Floats) -> Integers:
        return self.first.neighbours(point[self.in_first])

    def of_mean(self, n: int) -> Density | None:
        first, second = self.first.of_mean(n), self.second.of_mean(n)
        return replace(self, first=first, second=second) if first and second else None

    def _owner(self, feature_index: int) -> Density:
        return self.first if self.in_first[feature_index] else self.second

    @cached_property
    def _positions(self) -> Integers:
        """Each feature's index within its group."""
        return np.where(self.in_first, np.cumsum(self.in_first), np.cumsum(~self.in_first)) - 1


def product(
    make_first: Callable[[], Density], make_second: Callable[[], Density], in_first: Booleans
) -> Density:
    """A Product, or its one factor when the other has no features."""
    if in_first.all():
        return make_first()
    if not in_first.any():
        return make_second()
    first, second = make_first(), make_second()
    return Product(first, second, in_first, first.notes + second.notes)


@dataclass(frozen=True, eq=False)
class Constant(Density):
    """Features that never varied, and so say nothing whatever value they take."""

    values: Floats  # NaN for one that was never observed
    class_count: int
    notes: tuple[str, ...] = ()

    @property
    def stepped(self) -> bool:
        return True

    def log_density(self, points: Floats) -> Floats:
        return np.zeros((self.class_count, len(points)))

    def marginal(self, columns: Sequence[int]) -> "Constant":
        return Constant(self.values[list(columns)], self.class_count)

    def parameters(self, class_index: int) -> list[ParameterTable]:
        return []

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        return np.tile(self.values, (count, 1))

    def levels(self, feature_index: int) -> Floats:
        return self.values[[feature_index]]

    def of_mean(self, n: int) -> "Constant":
        return self


def fit_varying(
    fit: Callable[[Sample, Settings], Density], sample: Sample, settings: Settings
) -> Density:
    """Fit the features that vary, and leave the others out."""
    varying = sample.highest > sample.lowest
    values = np.where(np.isinf(sample.lowest), np.nan, sample.lowest)[~varying]
    return product(
        lambda: fit(sample.columns(np.flatnonzero(varying).tolist()), settings),
        lambda: Constant(values, len(sample.classes), tuple(constant_notes(sample, varying))),
        varying,
    )
