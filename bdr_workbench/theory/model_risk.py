"""The Bayes risk if the model were true: exact where that is possible, and simulated elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.cells import factors, outcomes
from bdr_workbench.theory.density import Density
from bdr_workbench.theory.families.kernel import Kernels
from bdr_workbench.theory.families.mixture import Mixtures
from bdr_workbench.theory.log_ratio import LogRatio, least_place
from bdr_workbench.theory.loss import zero_one
from bdr_workbench.theory.masses import interval_masses, landmarks, masses_between
from bdr_workbench.theory.normal import Gaussians
from bdr_workbench.theory.quasi_random import REPLICATES, log_densities_of_draws
from bdr_workbench.theory.rates import Rates
from bdr_workbench.theory.rule import TIE, decide_many, is_zero, log_of, split_loss
from bdr_workbench.theory.thresholds import decision_intervals

__all__ = ["ModelRisk", "RiskModel", "Separation", "gaussian_separation", "interval_masses"]

_WANTED_ERROR = 4e-4  # the standard error under 0/1 loss at which a simulation stops growing
_FIRST_POINTS = 2**13
_MOST_SIMULATED_CELLS = 2**24  # class × point
_MOST_DRAWN_VALUES = 2**28  # point × draw × feature
_EDGES_AT_A_TIME = 128


@dataclass(frozen=True, eq=False)
class ModelRisk:
    value: float
    standard_error: float  # 0 when exact
    confusion: Floats  # true class × action: P(action | class)
    method: str


class RiskModel:
    """Keeps the slow work that no prior or loss changes. `draws` observations share a decision."""

    def __init__(
        self, density: Density, feature_count: int, class_count: int, draws: int = 1
    ) -> None:
        self._density, self._draws = density, draws
        self._feature_count, self._class_count = feature_count, class_count

    def risk(self, priors: Floats, loss: Floats) -> ModelRisk | None:
        """None for a density that is not normalised."""
        return self._method(priors, loss) if self._density.normalised else None

    @cached_property
    def _method(self) -> Callable[[Floats, Floats], ModelRisk]:
        parts, draws = list(factors(self._density)), self._draws
        if draws > 1 and all(means := [part.of_mean(draws) for part in parts]):
            parts, draws = list(filter(None, means)), 1
        if len(parts) == 1:
            ratio = LogRatio.of(parts[0], draws)
            if ratio and ratio.deviation > TIE / 10:
                return partial(_by_ratio, ratio)
            if ratio:  # the classes are the same
                parts = []
            elif draws == 1 and _is_line(parts[0]):
                places = landmarks(parts[0])
                return partial(_on_line, parts[0], places, parts[0].log_density(places[:, None]))
        logs = outcomes(parts, self._class_count, draws)
        if logs is None:
            return _Simulation(parts, self._feature_count, self._class_count, draws).risk
        masses = np.exp(logs)
        return partial(_over_outcomes, logs, masses / masses.sum(axis=1, keepdims=True))


def _is_line(density: Density) -> bool:
    if isinstance(density, Mixtures):
        density = density.components[0]
    return isinstance(density, Gaussians | Kernels | Rates) and len(density.features) == 1


def _over_outcomes(logs: Floats, masses: Floats, priors: Floats, loss: Floats) -> ModelRisk:
    confusion = _by_action(masses, decide_many(logs, priors, loss)[0], loss.shape[1])
    return _exact(confusion, priors, loss, "exact sum over all outcomes", logs)


def _on_line(
    density: Density, places: Floats, logs: Floats, priors: Floats, loss: Floats
) -> ModelRisk:
    def decide_at(values: Floats) -> Integers:
        return decide_many(density.log_density(density.snapped(values[:, None])), priors, loss)[0]

    decisions = decide_many(logs, priors, loss)[0]
    changes = np.flatnonzero(np.diff(decisions))
    edges, actions = [], [decisions[:1]]
    for start, end in pairwise([0, *changes[_EDGES_AT_A_TIME::_EDGES_AT_A_TIME], len(places)]):
        stretch = slice(start, end + 1)
        found, taken = decision_intervals(decide_at, places[stretch], decisions[stretch], rounds=4)
        edges.append(found[1:-1])
        actions.append(taken[1:])
    masses = interval_masses(density, len(priors), np.concatenate(edges))
    confusion = _by_action(masses, np.concatenate(actions), loss.shape[1])
    return _exact(confusion, priors, loss, "exact integral between the thresholds")


def _by_ratio(ratio: LogRatio, priors: Floats, loss: Floats) -> ModelRisk:
    # The decision can change only where two actions' risks cross, or their chances of ruin do.
    finite = split_loss(loss)[0]
    rises = finite[:, :, None] - finite[:, None, :]
    crossing = (rises[0] > 0) & (rises[1] < 0)
    odds = np.append(np.log(rises[0, crossing]) - np.log(-rises[1, crossing]), 0.0)
    edges = np.unique(odds) + (np.log(priors[0]) - np.log(priors[1]) if priors.all() else 0.0)
    middles = np.concatenate([edges[:1] - 1, (edges[1:] + edges[:-1]) / 2, edges[-1:] + 1])
    actions = decide_many(np.array([np.zeros(len(middles)), middles]), priors, loss)[0]
    changes = np.diff(actions) != 0
    tails = [[ratio.tails(edge), ratio.swapped.tails(-edge)[::-1]] for edge in edges[changes]]
    masses = masses_between(*np.reshape(tails, (-1, 2, 2)).T)
    confusion = _by_action(masses, actions[np.append(True, changes)], loss.shape[1])
    return _exact(confusion, priors, loss, "exact law of the likelihood ratio")


class _Simulation:
    """Equally many points from each class. Each counts for every class, by its share of density."""

    def __init__(
        self, parts: Sequence[Density], feature_count: int, class_count: int, draws: int
    ) -> None:
        self._draw = partial(log_densities_of_draws, parts, feature_count, class_count, draws)
        self._first = 2 ** max(2, int(np.ceil(np.log2(_FIRST_POINTS / REPLICATES / class_count))))
        self._most = min(
            _MOST_SIMULATED_CELLS / class_count, _MOST_DRAWN_VALUES / draws / feature_count
        )
        self._batches: dict[int, tuple[Floats, Floats]] = {}  # each doubles the points
        self._enough = (b"", 0)  # the last priors, and how many batches they need

    def risk(self, priors: Floats, loss: Floats) -> ModelRisk:
        """The priors alone settle the number of points, so a change of loss never draws more."""
        key, count = self._enough
        if key != priors.tobytes():
            count, tallies = 0, np.zeros((len(priors), REPLICATES, len(priors)))
            while True:
                tallies += self._tallies(count, priors, zero_one(priors))
                count += 1
                error = _standard_error(tallies, priors, zero_one(priors))
                if error < _WANTED_ERROR or 2 * tallies.sum() > self._most:
                    break
            self._enough = priors.tobytes(), count
        tallies = np.sum([self._tallies(index, priors, loss) for index in range(count)], axis=0)
        confusion = tallies.sum(axis=1) / tallies.sum(axis=(1, 2))[:, None]
        if any(_is_ruinous(self._batches[index][0], priors, loss) for index in range(count)):
            return ModelRisk(np.inf, 0.0, confusion, "every action risks an infinite loss")
        finite = split_loss(loss)[0]
        return ModelRisk(
            float(priors @ (confusion * finite).sum(axis=1)),
            _standard_error(tallies, priors, finite),
            confusion,
            f"quasi-Monte Carlo on {tallies.sum():,.0f} points",
        )

    def _tallies(self, index: int, priors: Floats, loss: Floats) -> Floats:
        """Class × replicate × action, for one batch."""
        if index not in self._batches:
            end = self._first * 2**index
            logs = self._draw(range(end // 2 if index else 0, end)).reshape(len(priors), -1)
            shares = np.exp(logs - logs.max(axis=0))
            self._batches[index] = logs, shares / shares.sum(axis=0)
        logs, shares = self._batches[index]
        decisions = decide_many(logs, priors, loss)[0].reshape(REPLICATES, -1)
        slots = decisions + loss.shape[1] * np.arange(REPLICATES)[:, None]
        tallies = _by_action(shares, slots.ravel(), REPLICATES * loss.shape[1])
        return tallies.reshape(len(priors), REPLICATES, -1)


def _standard_error(tallies: Floats, priors: Floats, loss: Floats) -> float:
    """The replicates' spread, and the most that one more point could add: never a false 0."""
    scale = np.abs(loss).max() or 1.0
    costs = priors[:, None] * (loss / scale)
    values = np.einsum("jra,ja->r", tallies / tallies.sum(axis=2, keepdims=True), costs)
    unseen = np.ptp(costs, axis=1).max() * len(priors) / tallies.sum()
    return float(scale * np.hypot(values.std(ddof=1) / np.sqrt(REPLICATES), unseen))


def _by_action(masses: Floats, actions: Integers, count: int) -> Floats:
    slots = actions.astype(np.intp, copy=False)
    return np.array([np.bincount(slots, own, count) for own in masses])


def _exact(
    confusion: Floats, priors: Floats, loss: Floats, method: str, logs: Floats | None = None
) -> ModelRisk:
    """Without `logs`, no observation rules a class out."""
    ruinous = _is_ruinous(np.zeros((len(priors), 1)) if logs is None else logs, priors, loss)
    value = np.inf if ruinous else priors @ (confusion * split_loss(loss)[0]).sum(axis=1)
    return ModelRisk(float(value), 0.0, confusion, method)


def _is_ruinous(logs: Floats, priors: Floats, loss: Floats) -> bool:
    """Whether some possible observation leaves no action safe from an infinite loss."""
    infinite = np.isinf(loss[priors > 0])
    if not infinite.any(axis=0).all():
        return False
    logs = logs[priors > 0]
    cornered = (infinite.T.astype(float) @ (logs > -np.inf)).all(axis=0)
    return bool((cornered & ~is_zero(logs).all(axis=0)).any())


@dataclass(frozen=True)
class Separation:
    d_prime: float  # the Mahalanobis distance between the means, under the mean covariance
    bhattacharyya: float  # an upper bound on the Bayes error
    chernoff: float  # the tightest bound of that kind


def gaussian_separation(density: Density, priors: Floats) -> Separation | None:
    """None unless there are two Gaussian classes."""
    ratio = LogRatio.of(density) if isinstance(density, Gaussians) else None
    if ratio is None:
        return None
    d_prime = float(np.sqrt((2 * ratio.shifts / (1 + ratio.variances)).sum()))
    if not priors.all():
        return Separation(d_prime, 0.0, 0.0)

    def log_bound(powers: Floats) -> Floats:
        return np.asarray(
            ratio.cumulant(powers) + np.array([1 - powers, powers]).T @ log_of(priors)
        )

    bounds = np.exp(log_bound(np.array([0.5, least_place(log_bound, 0.0, 1.0, rounds=7)])))
    return Separation(d_prime, *bounds.tolist())
