"""What every family of class densities provides, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.theory.settings import Settings


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled points to estimate from. Every class has at least one."""

    points: Floats  # point × feature; a category is its index, and NaN is missing
    labels: Integers
    classes: Sequence[str]
    features: Sequence[str]
    categories: Sequence[Sequence[str] | None]  # per feature; None for a numeric one

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.labels, minlength=len(self.classes))

    def columns(self, chosen: Sequence[int]) -> "Sample":
        return Sample(
            select_columns(self.points, chosen),
            self.labels,
            self.classes,
            [self.features[index] for index in chosen],
            [self.categories[index] for index in chosen],
        )

    def of_class(self, index: int) -> Floats:
        """A fresh feature × point copy of one class's points."""
        members = np.flatnonzero(self.labels == index)
        if self.points.flags.c_contiguous:
            return np.ascontiguousarray(self.points.take(members, axis=0).T)
        return self.points.T.take(members, axis=1)


def select_columns(points: Floats, chosen: Sequence[int] | Integers) -> Floats:
    """The chosen columns, with no copy when they are all of them."""
    whole = np.array_equal(chosen, np.arange(points.shape[1]))
    return points if whole else points[:, np.asarray(chosen, dtype=np.intp)]


@dataclass(frozen=True, eq=False)
class ParameterTable:
    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Floats


class Density(ABC):
    """p(x|j) for all classes at once."""

    notes: tuple[str, ...] = ()

    @property
    def normalised(self) -> bool:
        """Whether it sums or integrates to 1, as a model risk needs."""
        return True

    @property
    def slow(self) -> bool:
        """Whether a fit or a full-screen grid is work for the background."""
        return False

    @property
    def stepped(self) -> bool:
        """Whether posteriors are constant on cells, so that whole areas can tie."""
        return False

    @abstractmethod
    def log_density(self, points: Floats) -> Floats:
        """Class × point. Missing features are marginalised out."""

    @abstractmethod
    def marginal(self, columns: Sequence[int]) -> "Density":
        """The density of these features alone, in this order."""

    @abstractmethod
    def parameters(self, class_index: int) -> list[ParameterTable]:
        """One class's parameters, to be read by a person."""

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Class × y × x, for a density of two features. Override it where there is a shortcut."""
        points = np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])
        return self.log_density(points).reshape(-1, len(ys), len(xs))

    def ellipsoid(self, class_index: int) -> tuple[Floats, Floats] | None:
        """The mean and covariance of a class, where they describe its shape."""
        return None


@dataclass(frozen=True)
class Family:
    """A registry entry: one way to model the numeric features."""

    name: str
    title: str
    description: str
    settings: tuple[str, ...]  # the fields of Settings that it reads
    fit: Callable[[Sample, Settings], Density]
    objection: Callable[[Sample], str | None]  # why it cannot describe a sample, if it cannot
