"""What every family of class densities provides, and what it is given."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.theory.settings import Settings

MOST_LEVELS = 20  # a numeric feature with no more distinct values can pass for categories
_GLANCE = 200  # rows that show most continuous features for what they are


@dataclass(frozen=True, eq=False)
class Sample:
    """Labelled points to estimate from. A family is given only classes that have some.

    With no points at all, it describes the classes and features of a typed problem.
    """

    points: Floats  # point × feature; a category is its index, and NaN is missing
    labels: Integers
    classes: Sequence[str]
    features: Sequence[str]
    categories: Sequence[Sequence[str] | None]  # per feature; None for a numeric one
    _distinct: dict[int, Floats | None] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def counts(self) -> Integers:
        return np.bincount(self.labels, minlength=len(self.classes))

    @cached_property
    def is_numeric(self) -> Booleans:
        return np.array([names is None for names in self.categories], dtype=bool)

    @cached_property
    def lowest(self) -> Floats:
        """Per feature; +∞ for one that is never observed."""
        return np.asarray(np.fmin.reduce(self.points, axis=0, initial=np.inf))

    @cached_property
    def highest(self) -> Floats:
        return np.asarray(np.fmax.reduce(self.points, axis=0, initial=-np.inf))

    @cached_property
    def is_whole(self) -> Booleans:
        """Per feature, whether it holds whole numbers only."""
        whole = np.ones(len(self.features), dtype=bool)
        step = max(_GLANCE, 2**16 // max(len(whole), 1))
        for start in range(0, len(self.points), step):
            block = self.points[start : start + step]
            whole &= ~(np.floor(block) < block).any(axis=0)
            if not whole.any():
                break
        return whole

    @cached_property
    def complete(self) -> Booleans:
        """Per point, whether no feature is missing."""
        return np.asarray(~np.isnan(self.points).any(axis=1))

    @property
    def numeric(self) -> "Sample":
        return self if self.is_numeric.all() else self._parts[0]

    @property
    def categorical(self) -> "Sample":
        return self._parts[1] if self.is_numeric.any() else self

    @cached_property
    def _parts(self) -> list["Sample"]:
        """Never the sample itself, whose rows would then wait for the garbage collector."""
        kinds = (self.is_numeric, ~self.is_numeric)
        return [replace(self.columns(np.flatnonzero(kind).tolist())) for kind in kinds]

    def distinct(self, feature: int) -> Floats | None:
        """A feature's sorted values; None for a numeric one with more than MOST_LEVELS."""
        if feature not in self._distinct:
            most = MOST_LEVELS if self.categories[feature] is None else np.inf
            for column in self.points[:_GLANCE, feature], self.points[:, feature]:
                values = np.unique(column[~np.isnan(column)])
                if len(values) > most:
                    break
            self._distinct[feature] = values if len(values) <= most else None
        return self._distinct[feature]

    def rows(self, chosen: Integers) -> "Sample":
        points, labels = self.points[chosen], self.labels[chosen]
        return Sample(points, labels, self.classes, self.features, self.categories)

    def columns(self, chosen: Sequence[int]) -> "Sample":
        if list(chosen) == list(range(len(self.features))):
            return self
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
        if not self.points.flags.c_contiguous:
            return self.points.T.take(members, axis=1)
        result = np.empty((self.points.shape[1], len(members)))
        step = max(64, 2**14 // max(len(result), 1))  # transposing is quick within the cache
        for start in range(0, len(members), step):
            block = slice(start, start + step)
            result[:, block] = self.points.take(members[block], axis=0).T
        return result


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
    shared: bool = False  # in a typed problem, every class must have the same values


Tables = Sequence[Sequence[ParameterTable]]  # each class's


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

    @abstractmethod
    def sample(self, class_index: int, count: int, generator: np.random.Generator) -> Floats:
        """Draws from one class, point × feature."""

    def levels(self, feature_index: int) -> Floats | None:
        """The sorted values of a discrete feature; None for a continuous one."""
        return None

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return values

    def snapped(self, points: Floats) -> Floats:
        """Points of a sweep or a probe at the nearest level, so that regions are cells."""
        return np.column_stack([self.nearest_level(*each) for each in enumerate(points.T)])

    def log_density_on_grid(self, xs: Floats, ys: Floats) -> Floats:
        """Class × y × x at the nearest levels, for a density of two features.

        Override it where there is a shortcut.
        """
        xs, across = np.unique(self.nearest_level(0, xs), return_inverse=True)
        ys, up = np.unique(self.nearest_level(1, ys), return_inverse=True)
        logs = self.log_density(grid_points(xs, ys)).reshape(-1, len(ys), len(xs))
        return logs.take(across, axis=2).take(up, axis=1)

    def bounds_on_tiles(
        self, xs: Floats, ys: Floats, half_width: float, half_height: float
    ) -> tuple[Floats, Floats] | None:
        """The least and greatest log density (class × y × x) on tiles with these middles.

        Any function of the point that is the same for all classes may be added. A density with
        such bounds spares a grid most of its pixels.
        """
        return None

    def neighbours(self, point: Floats) -> Integers:
        """The training rows that speak for a point, the closest first."""
        return np.empty(0, dtype=np.intp)

    def of_mean(self, n: int) -> "Density | None":
        """The density of the mean of n draws, if it gives the same posteriors as the draws."""
        return None

    def ellipsoid(self, class_index: int) -> tuple[Floats, Floats] | None:
        """The mean and covariance of a class, where they describe its shape."""
        return None


def simulated(density: Density, class_count: int, count: int = 4000) -> Floats:
    """Seeded draws, class × draw × feature."""
    generator = np.random.default_rng(0)
    draws = [density.sample(index, count, generator) for index in range(class_count)]
    return np.array(draws, dtype=float)


def grid_points(xs: Floats, ys: Floats) -> Floats:
    return np.column_stack([np.tile(xs, len(ys)), np.repeat(ys, len(xs))])


def independent_grid(density: Density, xs: Floats, ys: Floats) -> Floats:
    """`log_density_on_grid` for two independent features."""
    across, up = (
        density.marginal([axis]).log_density(density.nearest_level(axis, values)[:, None])
        for axis, values in enumerate((xs, ys))
    )
    return across[:, None, :] + up[:, :, None]


@dataclass(frozen=True)
class Family:
    """A registry entry: one way to model the numeric features."""

    name: str
    title: str
    description: str
    settings: tuple[str, ...]  # the fields of Settings that it reads
    fit: Callable[[Sample, Settings], Density]
    objection: Callable[[Sample], str | None]  # why it cannot describe a sample, if it cannot
    slow: bool = False  # a fit or a full-screen grid is work for the background
    tabular: bool = False  # it models every feature, the categorical ones too
    non_negative: bool = False  # what it asks of a numeric feature's values
    discrete: bool = False
    # For problems without data: each class's editable tables, and the density that they define.
    template: Callable[[Sample], list[list[ParameterTable]]] | None = None
    build: Callable[[Sample, Tables], Density] | None = None
