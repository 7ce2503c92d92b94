"""Gaussian log densities with each row left out in turn.

Leaving out a row at offset δ from the mean of its n rows moves that offset to δ n / (n − 1), and
takes δ δᵀ n / (n − 1) from the scatter. What remains of the scatter along δ is called `kept`.
"""

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.theory.covariance import LARGEST_CONDITION, Covariance
from bdr_workbench.theory.density import Sample, select_columns
from bdr_workbench.theory.families.gaussian import Shape, estimate_gaussians
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.rule import LOG_ZERO
from bdr_workbench.theory.settings import Settings

_LEAST_KEPT = 1e-4  # below it the subtraction has lost too many digits
_BLOCK_CELLS = 2**15


def held_out_gaussians(
    shape: Shape, sample: Sample, settings: Settings
) -> tuple[Floats, Booleans] | None:
    """Log densities, and the rows that they may be wrong for. None if a covariance is shrunk."""
    if shape.estimated and settings.shrinkage:
        return None
    density, rescued = estimate_gaussians(shape, sample, settings)
    if rescued:
        return None
    logs = density.log_density(sample.points)
    if not density.informative.any():
        return logs, np.zeros(len(sample.labels), dtype=bool)
    downdate = _shared if shape.shared else _separate
    return logs, downdate(shape, density, sample, settings.unbiased, logs)


def _separate(
    shape: Shape, density: Gaussians, sample: Sample, unbiased: bool, logs: Floats
) -> Booleans:
    """Corrects `logs` in place, in each row's own class, and returns the doubtful rows."""
    used, doubtful = np.flatnonzero(density.informative), np.zeros(len(sample.labels), dtype=bool)
    for index, (n, covariance) in enumerate(zip(sample.counts, density.covariances, strict=True)):
        rows, freedom = np.flatnonzero(sample.labels == index), n - unbiased
        stretch, growth = n / (n - 1), freedom / max(freedom - 1, 1)
        normaliser, least = covariance.log_normaliser, _least_kept(covariance)
        step = max(1, _BLOCK_CELLS // (1 if shape.correlated else len(used)))
        for block in np.split(rows, range(step, len(rows), step)):
            if shape.correlated:
                squares = -2 * logs[index].take(block)[None] - normaliser
            else:  # each feature is a Gaussian of its own
                offsets = sample.points.take(block, axis=0) - density.means[index]
                squares = np.square(covariance.whiten(select_columns(offsets, used).T))
            kept = 1 - stretch / freedom * squares
            terms = (np.log(kept) + stretch**2 / growth * squares / kept).sum(axis=0)
            logs[index][block] = -0.5 * (terms + (normaliser + len(used) * np.log(growth)))
            if not kept.min() > least:
                doubtful[block] = ~(kept.min(axis=0) > least)
    return doubtful


def _shared(
    shape: Shape, density: Gaussians, sample: Sample, unbiased: bool, logs: Floats
) -> Booleans:
    """The same for one covariance, which changes the density of every class."""
    doubtful = np.empty(len(sample.labels), dtype=bool)
    covariance, size = density.covariances[0], density.informative.sum()
    freedom = len(sample.labels) - unbiased * len(sample.classes)
    growth = freedom / max(freedom - 1, 1) if shape.estimated else 1.0
    stretches = sample.counts / np.maximum(sample.counts - 1, 1)
    normaliser, least = covariance.log_normaliser, _least_kept(covariance)
    apart = -2 * density.log_density(density.means) - normaliser
    step = max(256, _BLOCK_CELLS // len(logs))
    for start in range(0, len(doubtful), step):
        block = slice(start, start + step)
        labels, squares = sample.labels[block], -2 * logs[:, block] - normaliser
        own = labels, np.arange(len(labels))
        stretch, near = stretches[labels], squares[own]
        weight = stretch / freedom if shape.estimated else 0.0
        if shape.correlated:
            kept = 1 - weight * near
            # Sherman and Morrison's formula; the law of cosines gives (x − μ_j)ᵀ Σ⁻¹ δ.
            squares += np.square(squares + near - apart.take(labels, axis=1)) * (weight / kept / 4)
            scale, log_volume = growth, size * np.log(growth) + np.log(kept)
        else:
            kept = 1 - weight * near / size
            scale, log_volume = growth * kept, size * np.log(growth * kept)
        squares[own] *= stretch**2
        squares *= -0.5 / scale
        squares -= 0.5 * (normaliser + log_volume)
        doubtful[block] = ~(kept > least) | (logs[:, block].min(axis=0) <= LOG_ZERO)
        np.maximum(squares, LOG_ZERO, out=logs[:, block])
    return doubtful


def _least_kept(covariance: Covariance) -> float:
    """While more than this is kept, the covariance cannot have become singular."""
    if covariance.independent:
        return _LEAST_KEPT
    eigenvalues = np.linalg.eigvalsh(covariance.correlations())
    # The smallest eigenvalue falls, and the largest rises, by no more than the share kept.
    return float(
        max(_LEAST_KEPT, np.sqrt(1.01 * eigenvalues[-1] / eigenvalues[0] / LARGEST_CONDITION))
    )
