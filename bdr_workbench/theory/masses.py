"""How much of each class lies between thresholds on one feature, and where the classes lie."""

from collections.abc import Iterator

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.theory.coding import Tabulated
from bdr_workbench.theory.density import Density, simulated
from bdr_workbench.theory.families.exponential import Exponentials
from bdr_workbench.theory.families.histogram import Histogram
from bdr_workbench.theory.families.kernel import Kernels
from bdr_workbench.theory.families.mixture import Mixtures
from bdr_workbench.theory.families.poisson import Poissons
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.partial import Partial
from bdr_workbench.theory.product import Constant

_BLOCK_CELLS = 2**16
_REACH = 39  # standard deviations; the mass beyond underflows
_STEPS = 64  # per standard deviation; a region thinner than a step hardly changes the risk
_MOST_LANDMARKS = 2**16  # per class, unless that leaves under four to a kernel's width
_KERNEL_WORK = 1e8  # landmarks × kernels, likewise


def interval_masses(density: Density, class_count: int, edges: Floats) -> Floats:
    """Class × interval, between sorted edges and out to ∓∞. A value on an edge counts above it."""
    from scipy import special

    edges = np.asarray(edges, dtype=float)
    match density:
        case Partial():
            masses = np.zeros((class_count, len(edges) + 1))
            masses[density.present] = interval_masses(density.inner, density.present.sum(), edges)
            return masses
        case Constant():
            return _of_levels(density.values, np.ones((class_count, 1)), edges)
        case Gaussians() if not density.informative.any():
            return _of_levels(density.means[0], np.ones((class_count, 1)), edges)
        case Tabulated() if not len(density.levels(0)):
            return _of_levels(np.zeros(1), np.ones((class_count, 1)), edges)
        case Tabulated():
            return _of_levels(density.levels(0), density.probabilities, edges)
        case Histogram():
            assert isinstance(density.table, Tabulated)
            return density.table.probabilities @ masses_between(*density.bins.shares_around(edges))
        case Exponentials():
            with np.errstate(over="ignore"):
                n, reduced = density.draws, density.draws * density.rates * np.maximum(edges, 0)
            return masses_between(special.gammainc(n, reduced), special.gammaincc(n, reduced))
        case Poissons():
            # P(count ≥ k) is a Gamma integral. A mean on an edge may have been rounded.
            first, rates = (
                np.ceil(edges * density.draws * (1 - 1e-14)),
                density.draws * density.rates,
            )
            below = np.where(first > 0, special.gammaincc(np.maximum(first, 1), rates), 0.0)
            above = np.where(first > 0, special.gammainc(np.maximum(first, 1), rates), 1.0)
            return masses_between(below, above)
        case Gaussians() | Mixtures() | Kernels():
            return np.array([_of_normals(*normals, edges) for normals in _normals(density)])
    return _summed(density, class_count, edges)


def _summed(density: Density, class_count: int, edges: Floats) -> Floats:
    """For a family with no known integral: the midpoint rule, as fine as its draws are dense."""
    places, widths = density.levels(0), np.ones(1)
    if places is None:
        draws = simulated(density, class_count, _MOST_LANDMARKS)
        knots = np.union1d(draws, edges.clip(draws.min(), draws.max()))
        places, widths = (knots[1:] + knots[:-1]) / 2, np.diff(knots)
    masses = np.exp(density.log_density(places[:, None])) * widths
    return _of_levels(places, masses / masses.sum(axis=1, keepdims=True), edges)


def landmarks(density: Density) -> Floats:
    """Sorted places that cover every class so closely that no region of any weight lies between."""
    from scipy import special

    if isinstance(density, Exponentials):
        n = density.draws
        ends = np.log([max(special.gammaincinv(n, 1e-300), 1e-16), special.gammainccinv(n, 1e-300)])
        logs = ends - np.log(n * density.rates)
        return np.asarray(np.exp(_lattice(logs[:, 0], logs[:, 1], 1 / (_STEPS * np.sqrt(n)))))
    if isinstance(density, Poissons):
        roots = np.sqrt(density.draws * density.rates[:, 0])  # a count's root has deviation ½
        places = _lattice(np.maximum(roots - _REACH, 0), roots + _REACH / 2, 0.5 / _STEPS)
        return np.asarray(np.unique(np.rint(places**2)) / density.draws)
    classes, lattices = list(_normals(density)), []
    most = min(_MOST_LANDMARKS, _KERNEL_WORK / sum(len(weights) for weights, _, _ in classes))
    for _, means, deviations in classes:
        for deviation in np.unique(deviations):
            own, reach = np.sort(means[deviations == deviation]), _REACH * deviation
            length = np.minimum(np.diff(own), 2 * reach).sum() + 2 * reach
            step = np.clip(length / most, deviation / _STEPS, deviation / 4)
            lattices.append(_lattice(own - reach, own + reach, step))
    return np.unique(np.concatenate(lattices))


def _lattice(lows: Floats, highs: Floats, step: float) -> Floats:
    """Multiples of a power of two, so that classes share them, over ranges in the same order."""
    step, lows, highs = 2 ** np.floor(np.log2(step)), np.sort(lows), np.sort(highs)
    apart = lows[1:] > highs[:-1] + 2 * step
    runs = zip(lows[np.append(True, apart)], highs[np.append(apart, True)], strict=True)
    return np.concatenate(
        [step * (low // step + np.arange((high - low) / step + 1)) for low, high in runs]
    )


def _normals(density: Density) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each class as a sum of normal densities: their weights, means and deviations."""
    match density:
        case Gaussians():
            deviations = np.resize(
                [each.deviations[0] for each in density.covariances], density.means.shape
            )
            for mean, deviation in zip(density.means, deviations, strict=True):
                yield np.ones(1), mean, deviation
        case Mixtures():
            for weights, components in zip(density.weights, density.components, strict=True):
                _, means, deviations = np.hstack(list(_normals(components)))
                yield weights, means, deviations
        case Kernels():
            for mean, h, (centres,) in zip(
                density.means, density.bandwidths, density.centres, strict=True
            ):
                count = len(centres)
                yield np.full(count, 1 / count), mean + h * centres, h.repeat(count)
        case _:
            raise TypeError(f"{type(density).__name__} is not a normalised density of one feature")


def _of_normals(weights: Floats, means: Floats, deviations: Floats, edges: Floats) -> Floats:
    from scipy.special import ndtr

    masses, step = np.zeros(len(edges) + 1), max(1, _BLOCK_CELLS // (len(edges) + 1))
    for start in range(0, len(weights), step):
        block = slice(start, start + step)
        with np.errstate(over="ignore"):
            z = (edges - means[block, None]) / deviations[block, None]
        tails = ndtr(-np.abs(z))
        below, above = np.where(z < 0, tails, 1 - tails), np.where(z < 0, 1 - tails, tails)
        masses += weights[block] @ masses_between(below, above)
    return masses


def _of_levels(levels: Floats, probabilities: Floats, edges: Floats) -> Floats:
    intervals = np.searchsorted(edges, levels, side="right")
    return np.array([np.bincount(intervals, own, len(edges) + 1) for own in probabilities])


def masses_between(below: Floats, above: Floats) -> Floats:
    """Masses between edges from the masses on each side of them; the smaller side keeps digits."""
    zeros = np.zeros((len(below), 1))
    below, above = np.hstack([zeros, below, zeros + 1]), np.hstack([zeros + 1, above, zeros])
    return np.where(below[:, 1:] < above[:, :-1], np.diff(below), -np.diff(above)).clip(min=0.0)
