"""A density as independent factors, and every outcome of the discrete ones."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.theory.closed_forms import MOST_ENUMERATED
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.families.histogram import Histogram
from bdr_workbench.theory.families.joint_table import JointTable
from bdr_workbench.theory.families.poisson import Poissons
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.product import Constant, Product
from bdr_workbench.theory.rule import floored
from bdr_workbench.theory.tables import IndependentTables

_ROOT_REACH = 5  # a count's root has deviation ½, so the counts beyond hold under 1e-20


def factors(density: Density) -> Iterator[Density]:
    """Independent parts that give the same posteriors, less the features that say nothing."""
    match density:
        case Product():
            yield from factors(density.first)
            yield from factors(density.second)
        case Histogram():
            yield from factors(density.table)
        case Gaussians():
            if density.informative.any():
                yield density.marginal(np.flatnonzero(density.informative).tolist())
        case IndependentTables():
            if (varying := density.coding.sizes > 1).any():
                yield density.marginal(np.flatnonzero(varying).tolist())
        case Constant():
            pass
        case _:
            yield density


def outcomes(parts: Sequence[Density], class_count: int, draws: int) -> Floats | None:
    """Log probabilities, class × outcome; None if they are continuous or too many to list."""
    logs: Floats = np.zeros((class_count, 1))
    for part in parts:
        for table in _tables(part):
            repeated = None if table is None else _repeated(table, draws)
            if repeated is None or logs.shape[1] * repeated.shape[1] > MOST_ENUMERATED:
                return None
            logs = (logs[:, :, None] + repeated[:, None, :]).reshape(class_count, -1)
    return floored(logs)


def _tables(density: Density) -> Iterator[Floats | None]:
    """The log probabilities of each independent group of features."""
    match density:
        case JointTable():
            yield density.logarithm(density.probabilities.reshape(len(density.probabilities), -1))
        case IndependentTables():
            logs = density.logarithm(density.probabilities)
            yield from np.split(logs, density.coding.starts[1:-1], axis=1)
        case Poissons():
            for index, roots in enumerate(np.sqrt(density.draws * density.rates.T)):
                low, high = (
                    max(roots.min() - 2 * _ROOT_REACH, 0) ** 2,
                    (roots.max() + _ROOT_REACH) ** 2,
                )
                if high - low > MOST_ENUMERATED:
                    yield None
                else:
                    means = np.arange(np.floor(low), high) / density.draws
                    yield density.marginal([index]).log_density(means[:, None])
        case _:
            yield None


def _repeated(logs: Floats, draws: int) -> Floats | None:
    """The multinomial law of how often each value turns up in several draws."""
    if draws == 1:
        return logs
    size = logs.shape[1]
    if math.comb(size + draws - 1, draws) > MOST_ENUMERATED:
        return None
    log_factorials = np.array([math.lgamma(count + 1) for count in range(draws + 1)])
    totals, left = np.full((len(logs), 1), log_factorials[-1]), np.array([draws])
    finished = []
    for index, column in enumerate(logs.T):
        counts = left
        if index < size - 1:
            parents, counts = np.nonzero(np.arange(draws + 1) <= left[:, None])
            totals, left = totals[:, parents], left[parents]
        totals = (
            totals + np.where(counts > 0, column[:, None], 0.0) * counts - log_factorials[counts]
        )
        left = left - counts
        finished.append(totals[:, left == 0])
        totals, left = totals[:, left > 0], left[left > 0]
    return np.hstack(finished)
