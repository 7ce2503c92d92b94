"""Other rules that the user lays over the Bayes rule's picture, to compare them with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.theory.loss import LossMatrix

Matrix = tuple[tuple[float, ...], ...]


@dataclass(frozen=True)
class Ghost:
    """A boundary as it was when pinned."""

    title: str  # with its risk at that time
    axes: tuple[str, ...]
    lines: tuple[Matrix, ...]  # each as its xs and its ys; for one feature, its one x
    classes: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()
    rates: Matrix = ()  # P(action | class)
    basis: str = ""  # what the rates were measured on
    rows_mark: int = 0  # tells whether the rows on show are still those; 0 for no rows

    def __post_init__(self) -> None:
        size = len(self.axes)
        shapes = [(line, size, 1 if size == 1 else len(line and line[0])) for line in self.lines]
        for rows, height, width in (*shapes, (self.rates, len(self.classes), len(self.actions))):
            if len(rows) != height or any(len(row) != width or not row for row in rows):
                raise InputError("A pinned boundary is incomplete.")

    def risk(self, priors: Floats, loss: LossMatrix) -> float | None:
        """Under another loss, if that still has the ghost's classes and actions."""
        if set(self.classes) != set(loss.classes) or not set(self.actions) <= set(loss.actions):
            return None
        columns = [loss.actions.index(action) for action in self.actions]
        rates = np.array(self.rates)[list(map(self.classes.index, loss.classes))]
        return expected_loss(rates, priors, loss.values[:, columns])


@dataclass(frozen=True)
class OwnRule:
    """Thresholds on one feature, with an action for each interval."""

    feature: str
    thresholds: tuple[float, ...]
    actions: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.actions) != len(self.thresholds) + 1:
            raise InputError(f"Give {len(self.actions) - 1} thresholds, between spaces.")
        if any(low > high for low, high in pairwise(self.thresholds)):
            raise InputError("Give the thresholds from the lowest to the highest.")
        if not all(map(math.isfinite, self.thresholds)):
            raise InputError("A threshold must be a finite number.")

    def with_threshold(self, index: int, value: float) -> "OwnRule":
        """It pushes along any threshold that it meets."""
        moved = [min(each, value) for each in self.thresholds[:index]]
        moved += [value, *(max(each, value) for each in self.thresholds[index + 1 :])]
        return replace(self, thresholds=tuple(moved))


def expected_loss(rates: Floats, priors: Floats, loss: Floats) -> float:
    """Σ_j π_j Σ_a P(a|j) L[j,a], over the classes that have rates."""
    weights = priors[:, None] * rates
    total = weights.sum()
    return float(weights[weights > 0] @ loss[weights > 0] / total) if total else math.nan


def as_matrix(values: Floats) -> Matrix:
    return tuple(map(tuple, values.tolist()))


def renamed(names: Sequence[str], old: str, new: str) -> tuple[str, ...]:
    return tuple(new if name == old else name for name in names)
