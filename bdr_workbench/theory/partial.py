"""Densities for a sample in which some classes have no rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.theory.density import Density, ParameterTable
from bdr_workbench.theory.rule import LOG_ZERO


@dataclass(frozen=True, eq=False)
class Partial(Density):
    """An absent class has a density of zero, of the kind that rules nothing out."""

    inner: Density  # of the classes that are present
    present: Booleans
    notes: tuple[str, ...] = ()

    @property
    def normalised(self) -> bool:
        return False

    @property
    def slow(self) -> bool:
        return self.inner.slow

    @property
    def stepped(self) -> bool:
        return self.inner.stepped

    def log_density(self, points: Floats) -> Floats:
        return self._padded(self.inner.log_density(points))

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self._padded(self.inner.log_density_on_grid(xs, ys))

    def marginal(self, columns: Sequence[int]) -> Density:
        return replace(self, inner=self.inner.marginal(columns))

    def parameters(self, class_index: int) -> list[ParameterTable]:
        return self.inner.parameters(self._place(class_index)) if self.present[class_index] else []

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        if self.present[class_index]:
            return self.inner.sample(self._place(class_index), count, generator)
        return np.full_like(self.inner.sample(0, count, generator), np.nan)

    def levels(self, feature_index: int) -> Floats | None:
        return self.inner.levels(feature_index)

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return self.inner.nearest_level(feature_index, values)

    def neighbours(self, point: Floats) -> Integers:
        return self.inner.neighbours(point)

    def ellipsoid(self, class_index: int) -> tuple[Floats, Floats] | None:
        return self.inner.ellipsoid(self._place(class_index)) if self.present[class_index] else None

    def _place(self, class_index: int) -> int:
        return int(self.present[:class_index].sum())

    def _padded(self, logs: Floats) -> Floats:
        padded = np.full((len(self.present), *logs.shape[1:]), LOG_ZERO)
        padded[self.present] = logs
        return padded
