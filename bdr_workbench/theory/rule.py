"""The Bayes decision rule: posteriors, conditional risks and the least-risk action.

There are two zeros. A log density of −∞ rules a class out. LOG_ZERO, or anything finite below it,
is a count that happens to be zero or a distance that overflowed: its probability is 0 too, but an
infinite loss still counts.
"""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.blas import ONE_THREAD

TIE = 1e-12  # risks within this relative distance are equal, so rounding never decides
LOG_ZERO = -1e37  # finite in single precision too
_UNDERFLOW = 1e-280  # below this, a sum of posteriors may have lost terms
_BLOCK_CELLS = 2**15  # keeps a block and its temporaries in the processor's cache


@dataclass(frozen=True, eq=False)
class Posterior:
    """P(j|x), class × point."""

    probabilities: Floats
    unexplained: int  # points at which every density is zero, so that the priors stand in
    _log_odds: Floats  # against the most probable class

    @cached_property
    def log(self) -> Floats:
        """Finite even where the probability underflows; −∞ for either kind of zero."""
        logs = self._log_odds + np.log(self.probabilities.max(axis=0))
        return np.where(is_zero(logs), -np.inf, logs)

    @cached_property
    def possible(self) -> Booleans:
        """Class × point; false only where a class is truly impossible."""
        return self._log_odds > -np.inf

    def at(self, points: Integers) -> "Posterior":
        return Posterior(self.probabilities[:, points], 0, self._log_odds[:, points])


def log_of(values: Floats) -> Floats:
    """The logarithm, where log 0 = −∞ is an answer and not a warning."""
    with np.errstate(divide="ignore"):
        return np.log(values)


def is_zero(log_density: Floats) -> Booleans:
    """Where a density is zero, of either kind."""
    return log_density <= LOG_ZERO / 2


def log_of_estimate(values: Floats) -> Floats:
    """The logarithm of estimated probabilities, whose zeros rule nothing out."""
    return np.maximum(log_of(values), LOG_ZERO)


def floored(log_density: Floats) -> Floats:
    """Every zero that rules nothing out as LOG_ZERO itself, however many were added up."""
    return np.where(is_zero(log_density) & (log_density > -np.inf), LOG_ZERO, log_density)


def posterior(log_density: Floats, priors: Floats) -> Posterior:
    """Bayes' theorem in logs, in the precision of `log_density` (class × point)."""
    log_priors = log_of(priors).astype(log_density.dtype)[:, None]
    log_odds = log_density + log_priors
    largest = log_odds.max(axis=0)
    unexplained = np.flatnonzero(is_zero(largest))
    if len(unexplained):
        # A class that is ruled out stays so, unless all are.
        ruled_out = (log_odds[:, unexplained] == -np.inf) & (largest[unexplained] > -np.inf)
        log_odds[:, unexplained] = np.where(ruled_out, -np.inf, log_priors)
        largest[unexplained] = log_odds[:, unexplained].max(axis=0)
    log_odds -= largest
    probabilities = np.exp(log_odds)
    probabilities /= probabilities.sum(axis=0)
    return Posterior(probabilities, len(unexplained), log_odds)


def conditional_risk(belief: Posterior, loss: Floats) -> Floats:
    """R(a|x), action × point. An infinite loss counts unless its class is truly impossible."""
    finite, infinite = split_loss(loss)
    risks: Floats = finite.T @ belief.probabilities
    if infinite.any():
        risks[_exposed(belief, infinite)] = np.inf
    return risks


def decide(belief: Posterior, loss: Floats) -> Integers:
    """The index of the least-risk action at each point; ties go to the first.

    Where every action risks an infinite loss, the least probability of one decides, and then the
    finite part: the limit of one large loss.
    """
    finite, infinite = split_loss(loss)
    finite = finite / (np.abs(finite).max() or 1.0)
    risks = finite.T @ belief.probabilities
    lowered = (finite - TIE * np.abs(finite)).T @ belief.probabilities
    if infinite.any():
        exposed = _needlessly_exposed(belief, infinite)
        np.copyto(risks, np.inf, where=exposed)
        np.copyto(lowered, np.inf, where=exposed)
    least = risks.min(axis=0)
    decisions = _first(lowered <= least)

    # Two actions that both cost nothing for the likely class are told apart by the unlikely ones.
    faint = np.flatnonzero(np.abs(least) < _UNDERFLOW)
    faint = faint[(np.abs(risks[:, faint]) < 2 * _UNDERFLOW).sum(axis=0) > 1]
    if len(faint):
        regrets = log_weighted_sums(regret(split_loss(loss)[0]), belief.at(faint).log)
        regrets[np.isinf(risks[:, faint])] = np.inf
        decisions[faint] = _first(regrets <= regrets.min(axis=0) + TIE)
    return decisions


def decide_many(log_density: Floats, priors: Floats, loss: Floats) -> tuple[Integers, int]:
    """The decisions for any number of points, and at how many the priors had to stand in."""
    decisions, unexplained = np.empty(log_density.shape[1], dtype=np.int16), 0
    block = max(256, min(_BLOCK_CELLS // loss.shape[1], ONE_THREAD // loss.size))
    for start in range(0, len(decisions), block):
        belief = posterior(log_density[:, start : start + block].astype(float, copy=False), priors)
        decisions[start : start + block] = decide(belief, loss)
        unexplained += belief.unexplained
    return decisions, unexplained


def split_loss(loss: Floats) -> tuple[Floats, Booleans]:
    """The finite part of a loss, and where it is infinite."""
    infinite = np.isinf(loss)
    return np.where(infinite, 0.0, loss), infinite


def regret(loss: Floats) -> Floats:
    """A finite loss less each class's best case: never negative, and the same rule."""
    return np.asarray(loss - loss.min(axis=1, keepdims=True))


def deciding_loss(loss: Floats, priors: Floats) -> tuple[Floats, Integers]:
    """The actions in the running, and the finite loss that ranks them before any tie-break.

    It holds wherever the observation rules no class out.
    """
    finite, infinite = split_loss(loss)
    infinite &= priors[:, None] > 0
    safe = np.flatnonzero(~infinite.any(axis=0))
    if len(safe):
        return finite[:, safe], safe
    return infinite.astype(float), np.arange(loss.shape[1])


def log_weighted_sums(weights: Floats, log_terms: Floats) -> Floats:
    """log(weightsᵀ exp(log_terms)) with no underflow, for weights ≥ 0 and log_terms ≤ 0."""
    scale = weights.max() or 1.0
    sums = (weights / scale).T @ np.exp(log_terms, dtype=np.float64)
    logs = log_of(sums) + np.log(scale)
    for column in np.flatnonzero((sums < _UNDERFLOW).any(axis=1) & weights.any(axis=0)):
        faint = np.flatnonzero(sums[column] < _UNDERFLOW)
        terms = log_terms[:, faint] + log_of(weights[:, column])[:, None]
        logs[column, faint] = np.logaddexp.reduce(terms, axis=0)
    return np.asarray(logs)


def _exposed(belief: Posterior, infinite: Booleans) -> Booleans:
    """Action × point: whether an infinite loss can happen."""
    return infinite.T.astype(np.float32) @ belief.possible.astype(np.float32) > 0


def _needlessly_exposed(belief: Posterior, infinite: Booleans) -> Booleans:
    """Actions that are likelier to meet an infinite loss than some other action is."""
    exposed = _exposed(belief, infinite)
    cornered = np.flatnonzero(exposed.all(axis=0))
    if len(cornered):
        exposure = log_weighted_sums(infinite.astype(float), belief.at(cornered).log)
        exposed[:, cornered] = exposure > exposure.min(axis=0) + TIE
    return exposed


def _first(flags: Booleans) -> Integers:
    """The first true row of each column; several times faster than argmax over a short axis."""
    searching = ~flags[0]
    first: Integers = searching.astype(np.int16)
    for row in flags[1:-1]:
        searching &= ~row
        first += searching
    return first
