"""Several observations, one decision."""

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.rule import floored


def sum_by_group(log_density: Floats, group_index: Integers, group_count: int) -> Floats:
    """Class × group: the log density of independent draws from one class.

    A point with a negative index belongs to no group. The rule then counts the prior once.
    """
    slots = np.maximum(group_index.astype(np.intp) + 1, 0)
    return floored(
        np.array([np.bincount(slots, own, group_count + 1)[1:] for own in log_density], dtype=float)
    )
