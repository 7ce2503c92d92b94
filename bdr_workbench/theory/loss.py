"""The loss matrix: a row per true class, a column per action."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bdr_workbench.arrays import Floats
from bdr_workbench.caching import cached_property
from bdr_workbench.errors import InputError

LARGEST_LOSS = 1e300  # leaves room to add and subtract losses
MOST_EXTRA_ACTIONS = 32


@dataclass(frozen=True)
class LossMatrix:
    """L[j, a]. The actions are the classes, then the extra actions."""

    cells: tuple[tuple[float, ...], ...]
    classes: tuple[str, ...]
    extra_actions: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, values: ArrayLike, classes: Sequence[str], extra_actions: Sequence[str] = ()
    ) -> "LossMatrix":
        """Check a loss that comes from outside."""
        shape = (len(classes), len(classes) + len(extra_actions))
        try:
            array = np.array(values, dtype=float)
        except (TypeError, ValueError):
            raise InputError(
                "The loss must be a table of numbers with equally long rows."
            ) from None
        if array.shape != shape:
            raise InputError(
                f"The loss is {' × '.join(map(str, array.shape)) or 'one number'}, but it must be "
                f"{shape[0]} × {shape[1]}: a row for each true class ({', '.join(classes)}) and a "
                "column for each action."
            )
        if not ((np.abs(array) <= LARGEST_LOSS) | (array == np.inf)).all():
            raise InputError("A loss must be a number between -1e300 and 1e300, or inf.")
        _check_action_names(classes, extra_actions)
        return cls(tuple(map(tuple, (array + 0.0).tolist())), tuple(classes), tuple(extra_actions))

    @classmethod
    def zero_one(cls, classes: Sequence[str]) -> "LossMatrix":
        return cls.of(1 - np.eye(len(classes)), classes)

    @property
    def actions(self) -> tuple[str, ...]:
        return self.classes + self.extra_actions

    @cached_property
    def values(self) -> Floats:
        values = np.array(self.cells)
        values.flags.writeable = False
        return values

    def for_classes(self, classes: Sequence[str]) -> "LossMatrix":
        """The same losses by name, for some of the classes in any order."""
        if tuple(classes) == self.classes:
            return self
        cells = self._cells_of(classes, (*classes, *self.extra_actions))
        return LossMatrix.of(self.values[cells], classes, self.extra_actions)

    def with_block(
        self, classes: Sequence[str], actions: Sequence[str], block: ArrayLike
    ) -> "LossMatrix":
        values = self.values.copy()
        values[self._cells_of(classes, actions)] = block
        return LossMatrix.of(values, self.classes, self.extra_actions)

    def with_action(self, name: str, cost: float) -> "LossMatrix":
        values = np.column_stack([self.values, np.full(len(self.classes), cost)])
        return LossMatrix.of(values, self.classes, (*self.extra_actions, name))

    def with_class(self, name: str) -> "LossMatrix":
        """Mistakes about the new class cost 1, and an extra action its most for any other class."""
        count = len(self.classes)
        values = np.insert(self.values, count, 1.0, axis=1)
        row = [*[1.0] * count, 0.0, *self.values[:, count:].max(axis=0)]
        return LossMatrix.of(np.vstack([values, row]), (*self.classes, name), self.extra_actions)

    def with_action_renamed(self, old: str, new: str) -> "LossMatrix":
        names = [new if name == old else name for name in self.extra_actions]
        return LossMatrix.of(self.values, self.classes, names)

    def without_action(self, name: str) -> "LossMatrix":
        names = [other for other in self.extra_actions if other != name]
        cells = self._cells_of(self.classes, (*self.classes, *names))
        return LossMatrix.of(self.values[cells], self.classes, names)

    def _cells_of(self, classes: Sequence[str], actions: Sequence[str]) -> tuple[np.ndarray, ...]:
        position = {name: index for index, name in enumerate(self.actions)}
        return np.ix_([position[name] for name in classes], [position[name] for name in actions])


def _check_action_names(classes: Sequence[str], extra_actions: Sequence[str]) -> None:
    if len(extra_actions) > MOST_EXTRA_ACTIONS:
        raise InputError(f"There can be at most {MOST_EXTRA_ACTIONS} extra actions.")
    for index, name in enumerate(extra_actions):
        if not name.strip():
            raise InputError("An action needs a name. Type one, such as “reject”.")
        if name in classes or name in extra_actions[:index]:
            raise InputError(f"“{name}” is already a class or an action. Choose another name.")


def zero_one(priors: Floats) -> Floats:
    """Every mistake costs the same: the MAP rule."""
    return 1 - np.eye(len(priors))


def class_balanced(priors: Floats) -> Floats:
    """Mistakes cost 1 / (K π_j), so the risk is the mean of the classes' error rates."""
    possible = priors > 0
    costs = 1 / np.where(possible, possible.sum() * priors, 1.0)
    return np.asarray(zero_one(priors) * np.minimum(costs, LARGEST_LOSS)[:, None])


def ordinal_distance(priors: Floats) -> Floats:
    """A mistake costs the number of steps between the two classes."""
    steps = np.arange(len(priors), dtype=float)
    return np.asarray(np.abs(steps[:, None] - steps))
