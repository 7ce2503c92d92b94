"""How a rule did on labelled rows."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.theory.rule import Posterior

_Z = 1.959963984540054  # a two-sided 95% of the standard normal


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Integers  # true class × action; classes that training lacks come last
    errors: int  # decisions for a wrong class; an extra action is not one
    risk: float  # the mean loss
    risk_at_priors: float  # Σ_j π_j × the mean loss within class j
    costs: Floats  # the loss of each cell of the confusion matrix
    prior_weights: Floats  # each true class's weight in `risk_at_priors`

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def error_rate(self) -> float:
        return self.errors / self.rows

    @property
    def counts(self) -> Integers:
        return np.asarray(self.confusion.sum(axis=1))

    def weights(self, at_priors: bool) -> Floats:
        """Each true class's weight in one risk or the other."""
        return self.prior_weights if at_priors else self.counts / self.rows


@dataclass(frozen=True)
class Outcomes:
    """One class against the rest. Any other decision, an extra action too, is a negative."""

    true_positives: int
    false_positives: int
    false_negatives: int
    true_negatives: int

    @classmethod
    def of(cls, confusion: Integers, positive: int) -> "Outcomes":
        hits = int(confusion[positive, positive])
        alarms, misses = (int(confusion.sum(axis)[positive]) - hits for axis in (0, 1))
        return cls(hits, alarms, misses, int(confusion.sum()) - hits - alarms - misses)

    @property
    def sensitivity(self) -> float | None:
        return share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def specificity(self) -> float | None:
        return share(self.true_negatives, self.true_negatives + self.false_positives)

    @property
    def precision(self) -> float | None:
        return share(self.true_positives, self.true_positives + self.false_positives)


def share(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None


def is_error(labels: Integers, decisions: Integers, class_count: int) -> Booleans:
    return np.asarray((decisions != labels) & (decisions < class_count))


def score(
    labels: Integers, decisions: Integers, loss: Floats, priors: Floats, unseen_classes: int = 0
) -> Scores:
    """Score decisions against labels, which may name classes beyond the loss's rows.

    Such a class costs each action its largest finite loss and counts by its share of the rows.
    A class with no rows has no mean loss, so the priors are spread over the others.
    """
    class_count, action_count = loss.shape
    cells = labels.astype(np.intp) * action_count + decisions
    confusion = np.bincount(cells, minlength=(class_count + unseen_classes) * action_count)
    confusion = confusion.reshape(-1, action_count)
    errors = confusion[:, :class_count].sum() - np.trace(confusion[:class_count])

    finite = np.isfinite(loss)
    worst = np.where(finite.any(axis=0), np.where(finite, loss, -np.inf).max(axis=0), np.inf)
    costs = np.vstack([loss, np.tile(worst, (unseen_classes, 1))])
    totals = (np.where(confusion > 0, costs, 0.0) * confusion).sum(axis=1)
    counts = confusion.sum(axis=1)

    weights = counts / counts.sum()
    present = priors * (counts[:class_count] > 0)
    if present.any():
        weights[:class_count] = present / present.sum() * (1 - weights[class_count:].sum())
    counted = weights > 0
    at_priors = weights[counted] @ (totals[counted] / counts[counted])
    risk = float(totals.sum() / counts.sum())
    return Scores(confusion, int(errors), risk, float(at_priors), costs, weights)


def best_constant(scores: Scores, at_priors: bool) -> tuple[int, float]:
    """The action that does best when it is taken for every row, and its risk."""
    weights = scores.weights(at_priors)
    risks = weights[weights > 0] @ scores.costs[weights > 0]
    return int(risks.argmin()), float(risks.min())


def risk_interval(scores: Scores, at_priors: bool, usable: Booleans) -> tuple[float, float] | None:
    """A 95% score interval, which is Wilson's for a 0/1 loss; None for an infinite risk.

    It allows for costly mistakes that these rows happen not to show, among the `usable` actions.
    At fixed priors, the classes' own intervals are combined as in Newcombe's method.
    """
    risk = scores.risk_at_priors if at_priors else scores.risk
    if not np.isfinite(risk):
        return None
    weights = scores.weights(at_priors)
    counts, costs = scores.confusion[weights > 0], scores.costs[weights > 0]
    possible = (counts > 0) | (usable & np.isfinite(costs))
    weights = weights[weights > 0] if at_priors else np.ones(1)
    shape = len(weights), -1
    counts, costs, possible = counts.reshape(shape), costs.reshape(shape), possible.reshape(shape)
    below, above = (
        float(np.hypot.reduce(weights * _headroom(counts, sign * costs, possible)))
        for sign in (-1, 1)
    )
    return risk - below, risk + above


def _headroom(counts: Integers, costs: Floats, possible: Booleans) -> Floats:
    """For each row of cells, how far the mean cost can rise before Pearson's test objects.

    With g the gaps to the largest cost, the least mean gap is the greatest value over v ≥ 0 of
    (Σ p̂ √(v + g))² / (1 + z²/n) − v, which is concave in v.
    """
    largest = np.where(possible, costs, -np.inf).max(axis=1, keepdims=True)
    rows = counts.sum(axis=1, keepdims=True)
    seen = np.argsort(counts == 0, axis=1, kind="stable")[:, : (counts > 0).sum(axis=1).max()]
    shares = np.take_along_axis(counts / rows, seen, axis=1)
    gaps = np.take_along_axis(np.where(counts > 0, largest - costs, 0.0), seen, axis=1)
    scale = np.maximum(gaps.max(axis=1), np.finfo(float).tiny)
    gaps = gaps / scale[:, None]
    middle, steps = np.full((len(rows), 1), -20.0), np.linspace(-1, 1, 33)
    for reach in 36 / 16.0 ** np.arange(5):
        logs = middle + reach * steps
        roots = np.sqrt(np.exp(logs)[:, :, None] + gaps[:, None, :])
        least = (roots @ shares[:, :, None])[:, :, 0] ** 2 / (1 + _Z**2 / rows) - np.exp(logs)
        middle = np.take_along_axis(logs, least.argmax(axis=1)[:, None], axis=1)
    mean = (shares * gaps).sum(axis=1)
    return np.asarray(scale * (mean - least.max(axis=1).clip(0, mean)))


def probability_scores(belief: Posterior, labels: Integers, weights: Floats) -> tuple[float, float]:
    """The log loss in nats and the Brier score, summed over the classes. `weights` sum to 1."""
    known, rows = labels < len(belief.probabilities), np.arange(len(labels))
    logs = np.where(known, belief.log[np.where(known, labels, 0), rows], -np.inf)
    squares = np.einsum("kn,kn->n", belief.probabilities, belief.probabilities)
    brier = weights @ (squares - 2 * np.exp(logs) + 1).clip(0)
    return float(0.0 - weights[weights > 0] @ logs[weights > 0]), float(brier)
