"""Choosing where the rule works, by the cost of missing the positive class."""

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.model.performance import Performance
from bdr_workbench.theory.curves import Roc, miss_scores
from bdr_workbench.theory.loss import LARGEST_LOSS


def operating_point(performance: Performance) -> tuple[float, float]:
    """The false and the true positive rate."""
    outcomes = performance.outcomes
    return 1 - (outcomes.specificity or 0.0), outcomes.sensitivity or 0.0


def path_of(performance: Performance) -> Roc:
    """Where the rule works as the cost of a miss varies. With two actions it is the ROC."""
    loss, positive = np.minimum(_without_misses(performance), LARGEST_LOSS), performance.positive
    return performance.trial.memo.get(
        "path",
        (performance.analysis.project.priors, positive, loss.tobytes()),
        lambda: Roc.of(
            miss_scores(performance.belief, loss, positive), performance.labels == positive
        ),
    )


def loss_at(performance: Performance, point: int) -> Floats:
    """The loss that makes a reachable point of the path the Bayes rule."""
    loss, positive = _without_misses(performance), performance.positive
    if np.isinf(right := loss[positive, positive]):
        raise InputError("The right decision has an infinite loss. Make it finite first.")
    if (loss[:, positive] != performance.analysis.loss.values[:, positive]).any():
        raise InputError(
            "The point is set by the cost of a miss against that of a false alarm. Make each false "
            "alarm cost a finite amount more than being right."
        )
    loss[positive, : len(loss)] = right + path_of(performance).miss_cost_for(point)
    loss[positive, positive] = right
    return loss


def _without_misses(performance: Performance) -> Floats:
    """A false alarm that is free or infinite would pin the rule, so it costs 1."""
    loss, positive = performance.analysis.loss.values.copy(), performance.positive
    rest = np.flatnonzero(np.arange(len(loss)) != positive)
    right, alarms = loss[rest, rest], loss[rest, positive]
    loss[rest, positive] = np.where((right < alarms) & (alarms < np.inf), alarms, right + 1)
    loss[positive, rest] = 0
    return loss
