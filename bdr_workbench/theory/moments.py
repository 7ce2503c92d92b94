"""Means and scatter of one class, or of several classes that share a covariance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.covariance import Covariance

_BLOCK_CELLS = 2**15
_MOST_EM_STEPS = 2000
_EM_WORK = 2e10  # multiplications after which EM stops, with a note
_EM_TOLERANCE = 1e-11
_EM_RIDGE = 1e-12  # lets EM pass through singular estimates; far below the singularity threshold


@dataclass(frozen=True, eq=False)
class Centred:
    """One class's points less their mean, feature by feature on what was observed."""

    offsets: Floats  # feature × point, with NaN
    mean: Floats  # 0 for a feature that was never observed
    observed: Integers
    squares: Floats
    scatter: Floats | None = None  # offsets × offsetsᵀ, where the offsets were not kept

    @classmethod
    def summed(cls, points: Floats, members: Integers) -> "Centred | None":
        """The scatter of some rows of `points`, in one pass and with no copy; None with gaps."""
        size = points.shape[1]
        step = min(max(2048, _BLOCK_CELLS // size), len(members))
        # The first block's mean is near enough to the true one that no digits cancel.
        first = points[members[0]]
        origin = first + np.ones(step) @ (_rows(points, members[:step]) - first) / step
        origins, ones = np.tile(origin, (step, 1)), np.ones(step)
        total, scatter = np.zeros(size), np.zeros((size, size))
        for start in range(0, len(members), step):
            block = _rows(points, members[start : start + step])
            block -= origins[: len(block)]
            total += ones[: len(block)] @ block
            if np.isnan(total).any():
                return None
            scatter += block.T @ block
        shift = total / len(members)
        scatter -= np.outer(shift, shift) * len(members)
        observed = np.full(size, len(members))
        return cls(np.empty((size, 0)), origin + shift, observed, np.diagonal(scatter), scatter)

    @classmethod
    def of(cls, points: Floats) -> "Centred":
        """Takes over `points` (feature × point)."""
        # Starting from an observed value makes a constant feature's variance exactly zero.
        origin = np.where(np.isnan(points[:, 0]), 0.0, points[:, 0])
        points -= origin[:, None]
        mean = points.sum(axis=1) / points.shape[1]
        if not np.isnan(mean).any():
            points -= mean[:, None]
            observed = np.full(len(points), points.shape[1])
            return cls(points, origin + mean, observed, np.einsum("fp,fp->f", points, points))
        largest = np.nan_to_num(np.fmax.reduce(points, axis=1))
        shift = np.where(np.isnan(points[:, 0]), largest, 0.0)
        points -= shift[:, None]
        origin += shift
        observed = (~np.isnan(points)).sum(axis=1)
        mean = np.nansum(points, axis=1) / np.maximum(observed, 1)
        points -= mean[:, None]
        return cls(points, origin + mean, observed, np.nansum(np.square(points), axis=1))


def overall_moments(classes: Sequence[Centred]) -> tuple[Floats, Floats]:
    """Each feature's mean and variance over all classes."""
    observed = np.array([group.observed for group in classes])
    means = np.array([group.mean for group in classes])
    total = np.maximum(observed.sum(axis=0), 1)
    origin = means[observed.argmax(axis=0), np.arange(means.shape[1])]
    shift = (observed * (means - origin)).sum(axis=0) / total
    between = (observed * np.square(means - origin - shift)).sum(axis=0)
    return origin + shift, (sum(group.squares for group in classes) + between) / total


@dataclass(frozen=True, eq=False)
class Joint:
    shifts: Floats  # class × feature: what correlations add to the observed means
    covariance: Floats  # maximum likelihood
    rows: int  # with anything observed
    converged: bool = True


def joint_moments(classes: Sequence[Centred]) -> Joint:
    """The maximum-likelihood means and common covariance, by EM when values are missing."""
    size = len(classes[0].mean)
    shifts, covariance = np.zeros((len(classes), size)), np.zeros((size, size))
    if all((group.observed >= group.offsets.shape[1]).all() for group in classes):
        rows = sum(int(group.observed[0]) for group in classes)
        for group in classes:
            covariance += (
                group.offsets @ group.offsets.T if group.scatter is None else group.scatter
            )
        return Joint(shifts, covariance / rows, rows)

    squares = np.sum([group.squares for group in classes], axis=0)
    observed = np.sum([group.observed for group in classes], axis=0)
    rows = sum(int((~np.isnan(group.offsets)).any(axis=0).sum()) for group in classes)
    varying = np.flatnonzero(squares)
    if not len(varying):
        return Joint(shifts, covariance, rows)
    scales = np.sqrt(squares[varying] / observed[varying])
    standard = _expectation_maximisation([g.offsets[varying] / scales[:, None] for g in classes])
    shifts[:, varying] = standard.shifts * scales
    covariance[np.ix_(varying, varying)] = standard.covariance * np.outer(scales, scales)
    return Joint(shifts, covariance, rows, standard.converged)


def _expectation_maximisation(classes: Sequence[Floats]) -> Joint:
    """EM on standardised offsets. Complete points enter once, through their sums."""
    size = len(classes[0])
    sums, products = np.zeros((len(classes), size)), np.zeros((size, size))
    counts, incomplete = np.zeros(len(classes)), []
    for index, offsets in enumerate(classes):
        gaps = np.isnan(offsets).sum(axis=0)
        whole = offsets[:, gaps == 0]
        sums[index], counts[index] = whole.sum(axis=1), (gaps < size).sum()
        products += whole @ whole.T
        incomplete.append(offsets[:, (gaps > 0) & (gaps < size)])
    partial = np.hstack(incomplete)
    owners = np.repeat(np.arange(len(classes)), [offsets.shape[1] for offsets in incomplete])

    covariance: Floats = np.eye(size)
    means: Floats = np.zeros_like(sums)
    rows = int(counts.sum())
    work = (size + len(owners)) * size**2 + np.sum(np.isnan(partial).sum(axis=0) ** 3.0)
    for _ in range(int(np.clip(_EM_WORK / work, 25, _MOST_EM_STEPS))):
        current = Covariance(covariance + _EM_RIDGE * np.eye(size))
        filled, _, spread = current.complete(partial - means[owners].T)
        filled += means[owners].T
        totals = sums + np.array([np.bincount(owners, row, len(classes)) for row in filled]).T
        new_means = totals / np.maximum(counts, 1)[:, None]
        scatter = products + filled @ filled.T + spread - totals.T @ new_means
        updated = _nearest_covariance(scatter / rows)
        change = max(np.abs(updated - covariance).max(), np.abs(new_means - means).max())
        means, covariance = new_means, updated
        if change < _EM_TOLERANCE:
            return Joint(means, covariance, rows)
    return Joint(means, covariance, rows, converged=False)


def _nearest_covariance(matrix: Floats) -> Floats:
    """Undo the rounding that makes a singular estimate slightly indefinite."""
    matrix = (matrix + matrix.T) / 2
    try:
        np.linalg.cholesky(matrix)
    except np.linalg.LinAlgError:
        eigenvalues, vectors = np.linalg.eigh(matrix)
        return np.asarray((vectors * np.maximum(eigenvalues, 0)) @ vectors.T)
    return matrix


def _rows(points: Floats, chosen: Integers) -> Floats:
    """`take` is quickest, but only along the order in which the array is laid out."""
    return (
        points.take(chosen, axis=0)
        if points.flags.c_contiguous
        else points.T.take(chosen, axis=1).T
    )
