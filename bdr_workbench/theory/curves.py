"""How a rule does at every threshold: the ROC and what follows from it, rejection, calibration."""

import math
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.rule import Posterior, log_of, posterior

CERTAIN = 1e30  # the log odds of a posterior of exactly 1
_SAME = 1e-10  # scores this close tie, so that rounding never ranks rows
_LARGEST_LOG_COST = 600.0
_CALIBRATION_BINS = 10


def log_odds(belief: Posterior, positive: int) -> Floats:
    """For one class against the rest; it ranks rows even where the posterior rounds to 0 or 1."""
    rest = np.logaddexp.reduce(np.delete(belief.log, positive, axis=0), axis=0)
    return np.asarray((belief.log[positive] - rest).clip(-CERTAIN, CERTAIN))


def miss_scores(belief: Posterior, loss: Floats, positive: int) -> Floats:
    """−log of the least cost of a miss at which the rule decides for a class; the loss is finite.

    With two actions that is the log odds, less the log cost of a false alarm.
    """
    count = len(loss)
    rest, odds = np.flatnonzero(np.arange(count) != positive), log_odds(belief, positive)
    others = posterior(belief.log[rest], np.ones(len(rest))).probabilities
    savings = ((loss[rest, positive, None] - loss[np.ix_(rest, rest)]).T @ others).max(axis=0)
    scores = odds - log_of(savings.clip(0))
    if loss.shape[1] > count:
        # What an extra action risks does not change with the cost of a miss.
        leads = (loss[:, positive, None] - loss[:, count:]).T @ belief.probabilities
        scores[leads.max(axis=0) > 0] = -CERTAIN
    return np.asarray(scores.clip(-CERTAIN, CERTAIN))


@dataclass(frozen=True, eq=False)
class Roc:
    """Point i calls the rows with the i highest distinct scores positive."""

    points: Floats  # point × (false, true positive rate), from (0, 0) to (1, 1)
    scores: Floats  # distinct and falling; one fewer than the points

    @classmethod
    def of(cls, scores: Floats, is_positive: Booleans) -> "Roc":
        order = np.argsort(-scores)
        ranked = scores[order]
        ends = np.append(np.flatnonzero(ranked[:-1] - ranked[1:] > _SAME), len(ranked) - 1)
        hits = np.cumsum(is_positive[order])[ends]
        counts = np.vstack([[0, 0], np.column_stack([ends + 1 - hits, hits])])
        return cls(counts / counts[-1], ranked[ends])

    @cached_property
    def area(self) -> float:
        across, up = self.points.T
        return float(np.diff(across) @ (up[1:] + up[:-1]) / 2)

    @cached_property
    def hull(self) -> Integers:
        """The points of the upper convex hull: those that are best for some costs."""
        kept = np.arange(len(self.points))
        while True:
            steps = np.diff(self.points[kept], axis=0)
            ahead, behind = steps[:-1, 0] * steps[1:, 1], steps[:-1, 1] * steps[1:, 0]
            corner = ahead < behind * (1 - 1e-9)
            if corner.all():
                return kept
            kept = kept[np.concatenate([[True], corner, [True]])]

    def point_at(self, threshold: float) -> int:
        """The point that calls scores above a threshold positive."""
        return int(np.searchsorted(-self.scores, -threshold))

    def thresholds_of(self, point: int) -> tuple[float, float]:
        """The range of thresholds that give a point."""
        low = self.scores[point] if point < len(self.scores) else -math.inf
        return float(low), float(self.scores[point - 1] if point else math.inf)

    @property
    def reachable(self) -> range:
        """The points that some finite loss gives."""
        return range(self.point_at(_LARGEST_LOG_COST), self.point_at(-_LARGEST_LOG_COST) + 1)

    def nearest(self, place: tuple[float, float]) -> int:
        first, stop = self.reachable.start, self.reachable.stop
        return first + int(np.square(self.points[first:stop] - place).sum(axis=1).argmin())

    def miss_cost_for(self, point: int) -> float:
        """A round cost that gives a reachable point, where the scores are `miss_scores`."""
        low, high = np.clip(self.thresholds_of(point), -_LARGEST_LOG_COST, _LARGEST_LOG_COST)
        inset = min((high - low) / 2, 1.0)
        exact = math.exp(-np.clip(0.0, low + inset, high - inset))
        costs = (float(f"{exact:.{digits}g}") for digits in range(1, 16))
        return next((cost for cost in costs if low + _SAME < -math.log(cost) < high - _SAME), exact)

    @cached_property
    def cost_curve(self) -> Floats:
        """Drummond and Holte's: the least normalised cost against the probability cost."""
        across, up = self.points[self.hull].T
        turns = np.diff(across) / (np.diff(across) + np.diff(up))
        costs = turns * (1 - up[1:]) + (1 - turns) * across[1:]
        return np.vstack([[0, 0], np.column_stack([turns, costs]), [1, 0]])


@dataclass(frozen=True)
class Stakes:
    """A loss as one class against the rest sees it. With two actions nothing is lost."""

    miss: float  # what each mistake costs beyond the right answer
    false_alarm: float
    positive_share: float
    floor: float  # the risk with no mistakes

    @classmethod
    def of(cls, loss: Floats, weights: Floats, positive: int) -> "Stakes | None":
        """The other classes' losses are averaged. None unless both mistakes cost something."""
        count = len(loss)
        right, known = np.diag(loss), weights[:count]
        rest = (np.arange(count) != positive) & (known > 0)
        if not (rest.any() and known[positive] and np.isfinite(right).all()):
            return None
        mix = known[rest] / known[rest].sum()
        miss = float(mix @ (loss[positive, :count][rest] - right[positive]))
        false_alarm = float(mix @ (loss[rest, positive] - right[rest]))
        if min(miss, false_alarm) <= 0:
            return None
        return cls(miss, false_alarm, float(known[positive]), float(known @ right))

    @property
    def are_finite(self) -> bool:
        return math.isfinite(self.miss) and math.isfinite(self.false_alarm)

    @property
    def threshold(self) -> float:
        """The log odds above which the Bayes rule decides for the class."""
        return 0.0 if self.miss == self.false_alarm else _log_ratio(self.false_alarm, self.miss)

    @property
    def probability_cost(self) -> float:
        """The misses' share of all that is at stake; lines of equal cost have slope 1/it − 1."""
        odds = _log_ratio(self.positive_share, 1 - self.positive_share) - self.threshold
        return float(logistic(np.array(odds)))

    def risks(self, points: Floats) -> Floats:
        """At points of the ROC, for finite losses."""
        misses = self.positive_share * self.miss * (1 - points[:, 1])
        alarms = (1 - self.positive_share) * self.false_alarm * points[:, 0]
        return np.asarray(self.floor + misses + alarms)


def logistic(values: Floats) -> Floats:
    return np.asarray(np.exp(-np.logaddexp(0, -values)))


def _log_ratio(top: float, bottom: float) -> float:
    return math.log(top) - math.log(bottom) if bottom else math.inf


def reject_curve(doubt: Floats, wrong: Booleans) -> Floats:
    """Point × (share rejected, error rate of the rest), as the most doubtful rows go first."""
    order = np.argsort(doubt)
    ranked = doubt[order]
    apart = ranked[1:] - _SAME * np.abs(ranked[1:]).clip(max=1e300) > ranked[:-1]
    kept = np.append(np.flatnonzero(apart), len(ranked) - 1) + 1
    return np.column_stack([1 - kept / len(ranked), np.cumsum(wrong[order])[kept - 1] / kept])[::-1]


def reliability(chances: Floats, is_positive: Booleans, weights: Floats) -> Floats:
    """Bin × (mean posterior, observed share, rows), for the equal bins that hold any rows."""
    bins = np.searchsorted(np.linspace(0, 1, _CALIBRATION_BINS + 1)[1:-1], chances)
    mass, said, seen, rows = (
        np.bincount(bins, each, _CALIBRATION_BINS)
        for each in (weights, weights * chances, weights * is_positive, weights > 0)
    )
    used = mass > 0
    return np.column_stack([said[used] / mass[used], seen[used] / mass[used], rows[used]])
