"""Class priors."""

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Booleans, Floats
from bdr_workbench.errors import InputError


def normalised(weights: ArrayLike, class_count: int) -> Floats:
    """Priors from one weight per class."""
    try:
        array = np.array(weights, dtype=float)
    except (TypeError, ValueError):
        raise InputError("Priors are “sample”, “equal” or one number for each class.") from None
    if array.shape != (class_count,):
        raise InputError(
            f"There are {class_count} classes but {array.size} priors. Give one for each class."
        )
    if not (np.isfinite(array) & (array >= 0)).all():
        raise InputError("A prior cannot be negative, infinite or missing. Use 0 or more.")
    if not array.any():
        raise InputError("The priors are all zero. Give at least one class a prior above 0.")
    if array.max() > 1e300:
        array /= array.max()
    return np.asarray(array / array.sum())


def with_prior(priors: Floats, index: int, value: float, held: Booleans) -> Floats:
    """Set one prior; the classes that are not held share what is left, in proportion."""
    free = ~held
    free[index] = False
    if not free.any():
        return priors.copy()  # nobody can give or take
    kept = priors[held].sum()
    shares = priors * free if priors[free].any() else free.astype(float)
    changed = np.where(held, priors, shares / shares.sum() * max(1 - kept - value, 0.0))
    changed[index] = value
    return changed
