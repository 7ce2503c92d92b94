"""Gaussian class densities with given parameters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.blas import ONE_THREAD
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Density, ParameterTable, select_columns
from bdr_workbench.theory.rule import LOG_ZERO

_BLOCK_CELLS = 2**15  # keeps a block of points and its temporaries in the processor's cache
_LARGEST_SHOWN_DIAGONAL = 100
_MOST_STACKED_FEATURES = 24
_FARTHEST = 1e150  # standard deviations whose square does not overflow


@dataclass(frozen=True, eq=False)
class Gaussians(Density):
    means: Floats  # class × feature
    covariances: tuple[Covariance, ...]  # of the informative features; one per class, or just one
    informative: Booleans  # false for a feature that is left out
    features: Sequence[str]
    notes: tuple[str, ...] = ()

    def log_density(self, points: Floats) -> Floats:
        points = select_columns(points, np.flatnonzero(self.informative))
        result = np.empty((len(self.means), len(points)))
        block = max(512, _BLOCK_CELLS // max(points.shape[1], 1))
        if self._stacked is not None:
            block = max(128, min(block // 2, ONE_THREAD // self._stacked.size))
        # A point so far out that its distance overflows has density zero.
        with np.errstate(over="ignore", invalid="ignore"):
            for start in range(0, len(points), block):
                self._distances(points[start : start + block].T, result[:, start : start + block])
            result += self._normalisers[:, None]
            unresolved = np.flatnonzero(np.isnan(result.sum(axis=0)))
            for start in range(0, len(unresolved), block):
                chosen = unresolved[start : start + block]
                result[:, chosen] = self._marginal_terms(points[chosen].T)
        result *= -0.5
        return np.maximum(result, LOG_ZERO, out=result)

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        # d² = (w₁₁ dx)² + (w₂₁ dx + w₂₂ dy)² is a product of three row terms by three column terms.
        whiteners = self._plane_whiteners
        dx, dy = xs - self.means[:, :1], ys - self.means[:, 1:]
        with np.errstate(over="ignore"):
            first, across = whiteners[:, 0, :1] * dx, whiteners[:, 1, :1] * dx
            up = whiteners[:, 1, 1:] * dy
        if max(np.abs(terms).max() for terms in (first, across, up)) > _FARTHEST:
            return super().log_density_on_grid(xs, ys)
        constant = first**2 + across**2 + self._normalisers[:, None]
        row_terms = np.stack([np.ones_like(up), up, up**2], axis=2)
        column_terms = np.stack([constant, 2 * across, np.ones_like(dx)], axis=1)
        return np.asarray((-0.5 * row_terms) @ column_terms)

    def bounds_on_tiles(
        self, xs: Floats, ys: Floats, half_width: float, half_height: float
    ) -> tuple[Floats, Floats] | None:
        # Less the likeliest class at a tile's middle, a log density is its value there, a slope
        # and a curvature.
        values = self.log_density_on_grid(xs, ys)
        if values.min() < -1e12:
            return None
        halves = np.array([half_width, half_height])
        whiteners = self._plane_whiteners
        precisions = (whiteners * halves).swapaxes(1, 2) @ whiteners
        dx, dy = xs - self.means[:, :1], ys - self.means[:, 1:]
        largest = values.max(axis=0)
        likeliest = np.zeros(largest.shape, dtype=np.intp)
        for index in range(1, len(values)):
            likeliest[values[index] == largest] = index
        cells = likeliest * largest.size + np.arange(largest.size).reshape(largest.shape)
        curvatures = precisions * halves
        bends = np.abs(curvatures[:, None] - curvatures).sum(axis=(2, 3)) / 2
        reach = bends.take(likeliest, axis=1) + self._rounding(dx, dy)[:, None, None]
        for row in precisions.swapaxes(0, 1):
            slopes = (row[:, :1] * dx)[:, None, :] + (row[:, 1:] * dy)[:, :, None]
            slopes -= slopes.take(cells)
            reach += np.abs(slopes, out=slopes)
        return values - reach, values + reach

    def _rounding(self, dx: Floats, dy: Floats) -> Floats:
        """Per class, more than the rounding error of a log density at these offsets."""
        farthest = np.column_stack([np.abs(dx).max(axis=1), np.abs(dy).max(axis=1)])
        terms = np.abs(self._plane_whiteners) @ farthest[:, :, None]
        return np.asarray(1e-14 * np.square(terms).sum(axis=(1, 2)) + 1e-11)

    def marginal(self, columns: Sequence[int]) -> "Gaussians":
        chosen = np.asarray(columns, dtype=np.intp)
        informative = self.informative[chosen]
        positions = (np.cumsum(self.informative) - 1)[chosen[informative]]
        return Gaussians(
            self.means[:, chosen],
            tuple(covariance.of(positions) for covariance in self.covariances),
            informative,
            [self.features[index] for index in columns],
        )

    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        points = np.tile(self.means[class_index], (count, 1))
        noise = generator.standard_normal((self.informative.sum(), count))
        points[:, self.informative] += self._covariance(class_index).colour(noise).T
        return points

    def of_mean(self, n: int) -> "Gaussians | None":
        first = self.covariances[0].values
        # Where covariances differ, the draws' scatter is evidence too, and their mean loses it.
        if n > 1 and not all(np.array_equal(first, each.values) for each in self.covariances):
            return None
        return replace(self, covariances=tuple(Covariance(c.values / n) for c in self.covariances))

    def ellipsoid(self, class_index: int) -> tuple[Floats, Floats]:
        return self.means[class_index], self._padded(self._covariance(class_index).matrix())

    def parameters(self, class_index: int) -> list[ParameterTable]:
        names, covariance = self.features, self._covariance(class_index)
        variances = np.zeros(len(names))
        variances[self.informative] = covariance.variances
        summary = np.column_stack([self.means[class_index], np.sqrt(variances)])
        tables = [ParameterTable("Mean μ", names, ["mean μ", "std. dev. σ"], summary)]
        if covariance.independent and len(names) > _LARGEST_SHOWN_DIAGONAL:
            return [*tables, ParameterTable("Variance σ²", names, ["σ²"], variances[:, None])]
        return [
            *tables,
            ParameterTable("Covariance Σ", names, names, self.ellipsoid(class_index)[1]),
        ]

    def _covariance(self, class_index: int) -> Covariance:
        return self.covariances[class_index % len(self.covariances)]

    def _distances(self, points: Floats, out: Floats) -> None:
        """Squared Mahalanobis distances of points (feature × point) from each mean."""
        means = self._informative_means
        if self._stacked is not None:
            lifted = np.empty((len(points) + 1, points.shape[1]))
            lifted[:-1], lifted[-1] = points, 1.0
            lifted[:-1] -= means[0][:, None]
            every = (self._stacked @ lifted).reshape(len(means), *points.shape)
            np.einsum("cfp,cfp->cp", every, every, out=out)
            return
        points = np.ascontiguousarray(points)
        shared = self.covariances[0] if len(self.covariances) == 1 else None
        if shared:
            common: Floats = shared.whiten(points - means[0][:, None])
        whitened: Floats
        for index, mean in enumerate(means):
            if shared:
                whitened = common - self._whitened_means[:, [index]]
            else:
                whitened = self.covariances[index].whiten(points - mean[:, None])
            np.einsum("fp,fp->p", whitened, whitened, out=out[index])

    def _marginal_terms(self, points: Floats) -> Floats:
        """−2 log p(x|j) for points with missing features (feature × point)."""
        terms = np.empty((len(self.means), points.shape[1]))
        for index, mean in enumerate(self._informative_means):
            covariance = self._covariance(index)
            filled, normalisers, _ = covariance.complete(points - mean[:, None])
            terms[index] = np.square(covariance.whiten(filled)).sum(axis=0) + normalisers
        terms[np.isnan(terms)] = np.inf
        terms[:, np.isnan(points).all(axis=0)] = 0.0  # exactly, so that rounding breaks no tie
        return terms

    def _padded(self, matrix: Floats) -> Floats:
        """A matrix over the informative features, with zeros for the others."""
        padded = np.zeros((len(self.features),) * 2)
        padded[np.ix_(self.informative, self.informative)] = matrix
        return padded

    @cached_property
    def _informative_means(self) -> Floats:
        return self.means[:, self.informative]

    @cached_property
    def _stacked(self) -> Floats | None:
        """Every class's [W, −W (μ − μ₀)], so that one product whitens for all, where that pays."""
        means = self._informative_means
        if not 0 < means.shape[1] <= _MOST_STACKED_FEATURES:
            return None
        whiteners = np.array([self._covariance(j).whitener for j in range(len(means))])
        offsets = (means - means[0])[:, :, None]
        # Far from μ₀, in its own deviations, a class would lose digits to the subtraction.
        if not (np.abs(whiteners) @ np.abs(offsets) < 1e3).all():
            return None
        return np.concatenate([whiteners, -whiteners @ offsets], axis=2).reshape(means.size, -1)

    @cached_property
    def _whitened_means(self) -> Floats:
        means = self._informative_means
        return self.covariances[0].whiten((means - means[0]).T)

    @cached_property
    def _normalisers(self) -> Floats:
        return np.array([self._covariance(j).log_normaliser for j in range(len(self.means))])

    @cached_property
    def _plane_whiteners(self) -> Floats:
        return np.array(
            [self._padded(self._covariance(j).whitener) for j in range(len(self.means))]
        )
