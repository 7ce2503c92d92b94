"""Which actions can never be the decision, whatever is observed."""

import numpy as np

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.theory.rule import split_loss


def never_chosen(loss: Floats, priors: Floats, possible: Booleans | None = None) -> list[int]:
    """The actions that win on no open set of posteriors over the possible classes.

    Where observations can rule classes out, `possible` (class × observation) says which remain.
    """
    if possible is not None:
        remaining = [priors * each for each in np.unique(possible, axis=1).T]
        idle = [never_chosen(loss, each if each.any() else priors) for each in remaining]
        return [action for action in idle[0] if all(action in each for each in idle)]
    finite, infinite = split_loss(loss[priors > 0])
    exposure = infinite.astype(float)
    losers = []
    for action in range(loss.shape[1]):
        as_exposed = (infinite == infinite[:, [action]]).all(axis=0)
        identical = as_exposed & (finite == finite[:, [action]]).all(axis=0)
        # Rivals differ first in their chance of an infinite loss, then in the finite part.
        leads = np.where(as_exposed, finite - finite[:, [action]], exposure - exposure[:, [action]])
        if identical[:action].any() or not _can_lead(leads[:, ~identical]):
            losers.append(action)
    return losers


def _can_lead(leads: Floats) -> bool:
    """Whether some posterior p makes leadsᵀ p positive against every rival (class × rival)."""
    if (leads > 0).all(axis=1).any() or (
        leads.sum(axis=0) > 1e-9 * np.abs(leads).sum(axis=0)
    ).all():
        return True
    if (leads <= 0).all(axis=0).any():
        return False

    # Only a mixture of rivals can beat the action now, as with a reject that costs too much.
    from scipy.optimize import linprog

    leads = leads[leads.any(axis=1)]
    leads = leads / np.abs(leads).max(axis=1, keepdims=True)
    leads /= np.abs(leads).max(axis=0)
    classes, rivals = leads.shape
    widest = linprog(
        c=[0] * classes + [-1],
        A_ub=np.column_stack([-leads.T, np.ones(rivals)]),
        b_ub=np.zeros(rivals),
        A_eq=[[1] * classes + [0]],
        b_eq=[1],
        bounds=[(0, 1)] * classes + [(None, None)],
    )
    return bool(-widest.fun > 1e-12)
