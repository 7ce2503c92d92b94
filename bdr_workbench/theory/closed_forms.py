"""The textbook's formulas for the rule, for showing beside the numbers that the rule gives."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.covariance import Covariance
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.rule import TIE, Posterior, conditional_risk, decide, log_of, posterior

MOST_ENUMERATED = 100_000
_UNCOVERED = 1e-5  # the probability that the listed counts may miss


def squared_distances(points: Floats, means: Floats, covariances: Floats) -> Floats:
    """d_j²(x), class × point, on the features that a point shows.

    `covariances` is class × feature × feature. A feature with no variance is left out.
    """
    result = np.empty((len(means), len(points)))
    for mean, matrix, out in zip(means, covariances, result, strict=True):
        covariance, used = _factored(matrix)
        filled = covariance.complete((points - mean).T[used])[0]
        out[:] = np.square(covariance.whiten(filled)).sum(axis=0)
    return result


def alphas(covariances: Floats, priors: Floats) -> Floats:
    """α_j = log((2π)^d |Σ_j|) − 2 log π_j"""
    normalisers = np.array([_factored(matrix)[0].log_normaliser for matrix in covariances])
    return np.asarray(normalisers - 2 * log_of(priors))


def sigmoid(distances: Floats, alphas: Floats) -> Floats:
    """P(0|x) = 1 / (1 + exp(½ (d_0² − d_1² + α_0 − α_1))), for each point."""
    exponent = 0.5 * (distances[0] - distances[1] + alphas[0] - alphas[1])
    return np.asarray(np.exp(-np.logaddexp(0, exponent)))


def log_ratio_threshold(priors: Floats, loss: Floats) -> float | None:
    """Decide 1 where log(p(x|1) / p(x|0)) exceeds this; it is ±∞ when one action always wins.

    None unless there are two classes, two actions, and each error costs more than the right answer.
    """
    if loss.shape != (2, 2) or not (loss[0, 1] > loss[0, 0] and loss[1, 0] > loss[1, 1]):
        return None
    if not priors.all():
        return math.inf if priors[0] else -math.inf
    regrets = np.array([loss[0, 1] - loss[0, 0], loss[1, 0] - loss[1, 1]])
    logs = np.log(priors) + (0.0 if np.isinf(regrets).all() else np.log(regrets))
    return float(logs[0] - logs[1])


def hyperplane(
    means: Floats, covariance: Floats, priors: Floats, loss: Floats
) -> tuple[Floats, Floats] | None:
    """w and x₀ of wᵀ(x − x₀) = 0, with class 0 on the positive side; None with no boundary."""
    threshold = log_ratio_threshold(priors, loss)
    if threshold is None or math.isinf(threshold):
        return None
    factored, used = _factored(covariance)
    w = np.zeros(len(covariance))
    w[used] = factored.whitener.T @ factored.whitener @ (means[0] - means[1])[used]
    if not w.any():
        return None
    c = w @ (means[0] + means[1]) / 2 - threshold
    return w, c * w / (w @ w)


@dataclass(frozen=True, eq=False)
class GapThreshold:
    """The rule on the mean of n exponential gaps. Each field has the shape of λ_1."""

    mean: Floats  # T; NaN for equal rates
    zero_above: Booleans  # class 0 is decided at means of T or more; otherwise at T or less
    always: Integers  # the one decision where no mean can change it, otherwise −1


def exponential_threshold(
    rate_0: float, rate_1: ArrayLike, n: int, priors: Floats, loss: Floats
) -> GapThreshold | None:
    """T = (log(λ_1/λ_0) − log(ratio threshold) / n) / (λ_1 − λ_0); None with no such threshold."""
    threshold = log_ratio_threshold(priors, loss)
    if threshold is None:
        return None
    rates = np.asarray(rate_1, dtype=float)
    rise = np.where(rates == rate_0, np.nan, rates - rate_0)
    mean = np.asarray((np.log(rates / rate_0) - threshold / n) / rise)
    zero_above = np.asarray(rates >= rate_0)
    always = np.select(
        [rates == rate_0, zero_above & (mean <= 0), mean < 0, mean == np.inf],
        [int(threshold < -TIE), 0, 1, zero_above.astype(int)],
        -1,
    )
    return GapThreshold(mean, zero_above, always)


@dataclass(frozen=True, eq=False)
class Cells:
    """The rule at every value of a discrete observation."""

    points: Floats  # cell × feature; the last feature changes fastest
    log_density: Floats
    evidence: Floats  # P(x)
    belief: Posterior
    decisions: Integers
    correct: float  # Σ_x P(x) P(a*(x) | x); an extra action is never correct
    risk: float

    @cached_property
    def correct_at_random(self) -> float:
        """P(correct) for a decision that is drawn from the posterior."""
        return float(self.evidence @ np.square(self.belief.probabilities).sum(axis=0))


def enumerate_cells(
    density: Density, feature_count: int, priors: Floats, loss: Floats
) -> Cells | None:
    """None for a continuous density, and for one with more than MOST_ENUMERATED cells."""
    points = np.empty((1, 0))
    for index in range(feature_count):
        levels = density.levels(index)
        if levels is None or len(points) * len(levels) > MOST_ENUMERATED:
            return None
        levels = levels if len(levels) else np.array([np.nan])  # a feature that was never observed
        points = np.column_stack([points.repeat(len(levels), axis=0), np.tile(levels, len(points))])
    logs = density.log_density(points)
    joint = priors[:, None] * np.exp(logs)
    evidence = joint.sum(axis=0)
    if abs(evidence.sum() - 1) > _UNCOVERED:
        return None
    belief = posterior(logs, priors)
    decisions, cells = decide(belief, loss), np.arange(len(points))
    correct = joint[decisions == np.arange(len(priors))[:, None]].sum()
    risks = conditional_risk(belief, loss)[decisions, cells]
    occurs = evidence > 0
    return Cells(
        points,
        logs,
        evidence,
        belief,
        decisions,
        float(correct),
        float(evidence[occurs] @ risks[occurs]),
    )


def _factored(matrix: Floats) -> tuple[Covariance, Integers]:
    used = np.flatnonzero(np.diagonal(matrix))
    return Covariance(matrix).of(used), used
