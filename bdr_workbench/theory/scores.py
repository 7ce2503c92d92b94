"""How a rule did on labelled rows."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Integers  # true class × action; classes that training lacks come last
    errors: int  # decisions for a wrong class; an extra action is not one
    risk: float  # the mean loss
    risk_at_priors: float  # Σ_j π_j × the mean loss within class j

    @property
    def rows(self) -> int:
        return int(self.confusion.sum())

    @property
    def error_rate(self) -> float:
        return self.errors / self.rows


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
    return Scores(confusion, int(errors), float(totals.sum() / counts.sum()), float(at_priors))
