"""Seeded quasi-random draws from each class, as their log densities under all classes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.families.exponential import Exponentials
from bdr_workbench.theory.families.joint_table import JointTable
from bdr_workbench.theory.families.kernel import Kernels
from bdr_workbench.theory.families.mixture import Mixtures
from bdr_workbench.theory.families.poisson import Poissons
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.rule import floored
from bdr_workbench.theory.tables import IndependentTables

REPLICATES = 16  # independent copies of the point set, whose spread gives the standard error
_BITS = 30
_MOST_EVEN_AXES = 64  # further axes gain nothing from evenness, and are plainly random
_BLOCK_CELLS = 2**20

Uniforms = Callable[[int], Floats]  # the next so many axes, axis × point


def log_densities_of_draws(
    parts: Sequence[Density], feature_count: int, class_count: int, draws: int, span: range
) -> Floats:
    """Class × replicate × draw, for these places in every class's and replicate's sequence."""
    from scipy.stats.qmc import Sobol

    axes = min(draws * (feature_count + 1), _MOST_EVEN_AXES)
    sequence = Sobol(axes, bits=_BITS, seed=0).random(span.stop)[span.start :]
    digits = (sequence.T * 2**_BITS).astype(np.int32)
    shifts = np.random.default_rng(0).integers(
        2**_BITS, size=(class_count, axes, REPLICATES, 1), dtype=np.int32
    )
    generator = np.random.default_rng([1, span.start])
    logs = np.zeros((class_count, REPLICATES, class_count, len(span)))
    step = max(1, _BLOCK_CELLS // (REPLICATES * feature_count))
    for index in range(class_count):
        for start in range(0, len(span), step):
            shifted = digits[:, None, start : start + step] ^ shifts[index]
            uniforms = _stream(shifted.reshape(axes, -1), generator)
            for part in list(parts) * draws:
                found = part.log_density(_drawn(part, index, uniforms, generator))
                logs[:, :, index, start : start + step] += found.reshape(
                    class_count, REPLICATES, -1
                )
    return floored(logs).reshape(class_count, REPLICATES, -1)


def _stream(digits: Integers, generator: np.random.Generator) -> Uniforms:
    def take(count: int) -> Floats:
        nonlocal digits
        even, digits = digits[:count], digits[count:]
        rest = generator.integers(2**_BITS, size=(count - len(even), even.shape[1]), dtype=np.int32)
        return np.asarray((np.vstack([even, rest]) + 0.5) / 2**_BITS)

    return take


def _drawn(
    density: Density, index: int, uniforms: Uniforms, generator: np.random.Generator
) -> Floats:
    """One class's points (point × feature), by inverting distribution functions where known."""
    from scipy.special import gammaincinv, ndtri

    match density:
        case Gaussians():
            return _coloured(density, index, ndtri(uniforms(len(density.features))))
        case Mixtures():
            chosen, components = (
                _picked(density.weights[index], uniforms(1)[0]),
                density.components[index],
            )
            points = ndtri(uniforms(len(components.features))).T
            for each in range(len(components.means)):
                points[chosen == each] = _coloured(components, each, points[chosen == each].T)
            return np.asarray(points)
        case Kernels():
            centres = density.centres[index]
            in_order = np.argsort(centres[0])  # so that close uniforms give close points
            chosen = in_order[_picked(np.ones(len(in_order)), uniforms(1)[0])]
            offsets = centres[:, chosen] + ndtri(uniforms(len(centres)))
            return np.asarray(density.means[index] + density.bandwidths[index] * offsets.T)
        case Exponentials():
            n, shares = density.draws, uniforms(len(density.features)).T
            totals = -np.log(shares) if n == 1 else gammaincinv(n, shares)
            return np.asarray(totals / (n * density.rates[index]))
        case JointTable():
            table = density.probabilities[index]
            codes = np.unravel_index(_picked(table.ravel(), uniforms(1)[0]), table.shape)
            return np.column_stack(list(map(np.take, density.coding.levels, codes)))
        case Poissons():
            own = replace(density, rates=density.rates[[index]])
            return _one_by_one(own, 0, uniforms(len(density.features)))
        case IndependentTables():
            return _one_by_one(density, index, uniforms(len(density.coding.levels)))
    return density.sample(index, uniforms(0).shape[1], generator)


def _coloured(density: Gaussians, index: int, noise: Floats) -> Floats:
    covariance = density.covariances[index % len(density.covariances)]
    points = np.tile(density.means[index], (noise.shape[1], 1))
    points[:, density.informative] += covariance.colour(noise[density.informative]).T
    return points


def _one_by_one(density: Poissons | IndependentTables, index: int, shares: Floats) -> Floats:
    for feature, own in enumerate(shares):
        levels = density.levels(feature)
        logs = density.marginal([feature]).log_density(levels[:, None])[index]
        own[:] = levels[_picked(np.exp(logs), own)]
    return shares.T


def _picked(weights: Floats, shares: Floats) -> Integers:
    totals = np.cumsum(weights)
    return np.asarray(np.searchsorted(totals, shares * totals[-1]))
