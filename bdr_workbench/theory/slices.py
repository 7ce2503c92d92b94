"""A density of many features along a line or on a plane through their space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.progress import checkpoint
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Density, ParameterTable
from bdr_workbench.theory.families.nearest_neighbor import Neighbours
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import Product
from bdr_workbench.theory.rule import floored, is_zero

_BLOCK_CELLS = 2**18
_MOST_UNFLATTENED = 8  # features; with so few, rows often tie exactly, and flattening would round


def sliced(density: Density, origin: Floats, basis: Floats) -> Density:
    """The density at origin + point @ basis. Features that the origin lacks are left out."""
    if np.isnan(origin).any():
        known = np.flatnonzero(~np.isnan(origin))
        return sliced(density.marginal(known.tolist()), origin[known], basis[:, known])
    if isinstance(density, Gaussians):
        return _gaussian_slice(density, origin, basis)
    if isinstance(density, Product):
        parts = [(density.first, density.in_first), (density.second, ~density.in_first)]
        moves = [basis[:, own].any(axis=1) for _, own in parts]
        for (moving, own), (still, others), idle in zip(
            parts, parts[::-1], moves[::-1], strict=True
        ):
            if not idle.any():
                weights = still.log_density(origin[None, others])[:, 0]
                return _Weighted(sliced(moving, origin[own], basis[:, own]), weights)
        if not (moves[0] & moves[1]).any():
            first, second = (
                sliced(part, origin[own], basis[np.ix_(axes, own)])
                for (part, own), axes in zip(parts, moves, strict=True)
            )
            return Product(first, second, np.asarray(moves[0]))
    if (
        flat := len(origin) > _MOST_UNFLATTENED
        and isinstance(density, Neighbours)
        and density.flattened(origin, basis)
    ):
        return _Lifted(flat[0], np.zeros(flat[1].shape[1]), flat[1])
    return _Lifted(density, origin, basis)


def _gaussian_slice(density: Gaussians, origin: Floats, basis: Floats) -> Density:
    """Each class is a Gaussian on the slice too, but with a weight of its own."""
    used, count = density.informative, len(density.means)
    informative = np.asarray(basis[:, used].any(axis=1))
    means, covariances, weights = np.zeros((count, len(basis))), [], np.empty(count)
    for index, mean in enumerate(density.means):
        whole = density.covariances[index % len(density.covariances)]
        directions = whole.whiten(basis[np.ix_(informative, used)].T)
        offset = whole.whiten((mean - origin)[used, None])[:, 0]
        part = Covariance(np.linalg.inv(directions.T @ directions))
        means[index, informative] = centre = part.values @ (directions.T @ offset)
        distance = np.square(offset - directions @ centre).sum()
        weights[index] = (part.log_normaliser - whole.log_normaliser - distance) / 2
        covariances.append(part)
    return _Weighted(Gaussians(means, tuple(covariances), informative, [""] * len(basis)), weights)


class _Slice(Density):
    """It gives the posteriors of the whole density, but is no distribution to draw from."""

    @property
    def normalised(self) -> bool:
        return False

    def marginal(self, columns: Sequence[int]) -> Density:
        assert list(columns) == [0], "a slice has no marginals, except that a line is its own"
        return self

    def parameters(self, class_index: int) -> list[ParameterTable]:
        return []

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        raise TypeError("A slice cannot be sampled.")


@dataclass(frozen=True, eq=False)
class _Weighted(_Slice):
    inner: Density
    log_weights: Floats  # per class

    @property
    def slow(self) -> bool:
        return self.inner.slow

    @property
    def stepped(self) -> bool:
        return self.inner.stepped

    def log_density(self, points: Floats) -> Floats:
        return floored(self.inner.log_density(points) + self.log_weights[:, None])

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        return self.inner.log_density_on_grid(xs, ys) + self.log_weights[:, None, None]

    def bounds_on_tiles(
        self, xs: Floats, ys: Floats, half_width: float, half_height: float
    ) -> tuple[Floats, Floats] | None:
        bounds = self.inner.bounds_on_tiles(xs, ys, half_width, half_height)
        if bounds is None or is_zero(self.log_weights).any():
            return None
        weights = self.log_weights[:, None, None]
        rounding = 1e-14 * np.abs(weights)
        return bounds[0] + (weights - rounding), bounds[1] + (weights + rounding)

    def levels(self, feature_index: int) -> Floats | None:
        return self.inner.levels(feature_index)

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return self.inner.nearest_level(feature_index, values)

    def ellipsoid(self, class_index: int) -> tuple[Floats, Floats] | None:
        return self.inner.ellipsoid(class_index)


@dataclass(frozen=True, eq=False)
class _Lifted(_Slice):
    """For any family: every point is put in its place among all the features."""

    whole: Density
    origin: Floats
    basis: Floats

    @property
    def slow(self) -> bool:
        return self.whole.slow or any(self.levels(axis) is None for axis in range(len(self.basis)))

    @property
    def stepped(self) -> bool:
        return self.whole.stepped

    def log_density(self, points: Floats) -> Floats:
        blocks, step = [], max(256, _BLOCK_CELLS // max(len(self.origin), 16))
        for block in np.split(points, range(step, len(points), step)):
            checkpoint.get()()
            lifted = self.origin + block @ self.basis
            for column in self._discrete:
                lifted[:, column] = self.whole.nearest_level(column, lifted[:, column])
            blocks.append(self.whole.log_density(lifted))
        return np.hstack(blocks)

    def levels(self, feature_index: int) -> Floats | None:
        columns = self._moved(feature_index)
        return self.whole.levels(int(columns[0])) if len(columns) == 1 else None

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        columns = self._moved(feature_index)
        return self.whole.nearest_level(int(columns[0]), values) if len(columns) == 1 else values

    def _moved(self, axis: int) -> Integers:
        return np.flatnonzero(self.basis[axis])

    @cached_property
    def _discrete(self) -> list[int]:
        moved = np.flatnonzero(self.basis.any(axis=0)).tolist()
        return [column for column in moved if self.whole.levels(column) is not None]
