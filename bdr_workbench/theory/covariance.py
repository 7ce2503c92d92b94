"""A covariance, factored once, and what a Gaussian needs from it."""

from collections.abc import Iterator

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.blas import ONE_THREAD

LARGEST_CONDITION = 1e10
_PANEL = 128  # rows of a triangular product taken at a time; the zeros beside them are skipped
_THINNEST_PANEL = 12


class Covariance:
    """Σ = S R S, with S the standard deviations and R the correlations, so units never matter."""

    def __init__(self, values: Floats) -> None:
        """`values` is a matrix, or the vector of variances of independent features."""
        self.values = values
        self.independent = values.ndim == 1
        self.variances = values if self.independent else np.diagonal(values)
        self.deviations = np.sqrt(self.variances)

    def matrix(self) -> Floats:
        return np.diag(self.values) if self.independent else self.values

    def of(self, features: Integers) -> "Covariance":
        if len(features) == len(self.values) and (features[1:] > features[:-1]).all():
            return self
        return Covariance(self.values[features if self.independent else np.ix_(features, features)])

    def shrunk(self, amount: float, variances: Floats) -> "Covariance":
        target = variances if self.independent else np.diag(variances)
        return Covariance((1 - amount) * self.values + amount * target)

    def is_singular(self) -> bool:
        if not self.variances.all():
            return True
        if self.independent or not len(self.values):
            return False
        try:
            factor = self.whitener * self.deviations
        except np.linalg.LinAlgError:
            return True
        # trace(R) × trace(R⁻¹) bounds the condition number, which spares most eigenvalue problems.
        if len(self.values) * np.vdot(factor, factor) <= LARGEST_CONDITION:
            return False
        eigenvalues = np.linalg.eigvalsh(self.correlations())
        return bool(eigenvalues[-1] > LARGEST_CONDITION * eigenvalues[0])

    @cached_property
    def whitener(self) -> Floats:
        """The lower triangular W with W Σ Wᵀ = I."""
        if self.independent:
            return np.diag(1 / self.deviations)
        return _invert_triangle(np.linalg.cholesky(self.correlations())) / self.deviations

    @cached_property
    def log_normaliser(self) -> float:
        """log((2π)^d |Σ|)"""
        roots = self.deviations if self.independent else 1 / np.diagonal(self.whitener)
        return float(2 * np.log(roots).sum() + len(roots) * np.log(2 * np.pi))

    def whiten(self, offsets: Floats) -> Floats:
        """W times offsets, which are feature × point."""
        if self.independent:
            return offsets / self.deviations[:, None]
        whitened, thin = np.empty(offsets.shape), ONE_THREAD // max(offsets.size, 1)
        panel = min(thin, _PANEL) if thin >= _THINNEST_PANEL else _PANEL
        for start in range(0, len(offsets), panel):
            end = start + panel
            np.matmul(self.whitener[start:end, :end], offsets[:end], out=whitened[start:end])
        return whitened

    def colour(self, noise: Floats) -> Floats:
        """The inverse of `whiten`."""
        correlated = noise if self.independent else np.linalg.cholesky(self.correlations()) @ noise
        return np.asarray(correlated * self.deviations[:, None])

    def complete(self, offsets: Floats) -> tuple[Floats, Floats, Floats]:
        """Condition on what is observed, for offsets from the mean with NaN (feature × point).

        Returns the offsets with conditional means in the gaps, whose Mahalanobis distances are the
        marginal ones; each point's marginal log normaliser; and the sum over the points of the
        gaps' conditional covariances.
        """
        missing = np.isnan(offsets)
        filled = np.where(missing, 0.0, offsets)
        normalisers = self.log_normaliser - np.log(2 * np.pi * self.variances) @ missing
        if self.independent:
            return filled, normalisers, self.variances * missing.sum(axis=1)

        # With P = R⁻¹, the gaps m have covariance P_mm⁻¹ and |R_oo| = |R| |P_mm|.
        size = len(offsets)
        pull = self._precision @ (filled / self.deviations[:, None])
        spread = np.zeros(size * size)
        for points, gaps in _by_number_of_gaps(missing):
            cells = gaps[:, :, None] * size + gaps[:, None, :]
            blocks = self._precision.take(cells)
            conditional = np.linalg.inv(blocks)
            means = -np.einsum("pij,pj->pi", conditional, pull[gaps, points[:, None]])
            filled[gaps, points[:, None]] = means * self.deviations[gaps]
            normalisers[points] += np.linalg.slogdet(blocks)[1]
            spread += np.bincount(cells.ravel(), conditional.ravel(), size * size)
        scales = np.outer(self.deviations, self.deviations)
        return filled, normalisers, spread.reshape(size, size) * scales

    @cached_property
    def _precision(self) -> Floats:
        factor = self.whitener * self.deviations
        return factor.T @ factor

    def correlations(self) -> Floats:
        return self.values / self.deviations / self.deviations[:, None]


def _invert_triangle(lower: Floats) -> Floats:
    """By halves, which keeps the work in NumPy's own BLAS and its thread pool."""
    if len(lower) <= _PANEL:
        return np.linalg.inv(lower.T).T  # an upper triangle is never pivoted, so zeros stay zeros
    half = len(lower) // 2
    top, bottom = _invert_triangle(lower[:half, :half]), _invert_triangle(lower[half:, half:])
    corner = -bottom @ lower[half:, :half] @ top
    return np.block([[top, np.zeros(corner.T.shape)], [corner, bottom]])


def _by_number_of_gaps(missing: Booleans) -> Iterator[tuple[Integers, Integers]]:
    """Batches of points with equally many gaps, and those gaps (point × gap)."""
    counts = missing.sum(axis=0)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        batch = max(1, 2**21 // count**2)
        for start in range(0, len(alike), batch):
            points = alike[start : start + batch]
            yield points, np.nonzero(missing[:, points].T)[1].reshape(-1, count)
