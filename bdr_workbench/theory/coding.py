"""The finite sets of values that discrete features take, and where a point falls among them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.phrases import quoted
from bdr_workbench.theory.density import MOST_LEVELS, Density, Sample
from bdr_workbench.theory.rule import log_of, log_of_estimate

_BINARY = np.array([0.0, 1.0])
_WIDEST_LOOKUP = 256  # whole numbers that span no more are looked up instead of searched for


@dataclass(frozen=True, eq=False)
class Coding:
    """The levels of all features, numbered through as cells."""

    features: Sequence[str]
    levels: Sequence[Floats]
    categories: Sequence[Sequence[str] | None]

    @classmethod
    def of_sample(cls, sample: Sample) -> "Coding":
        """The values that occur; in a typed problem, all categories, or 0 and 1."""
        binary = _is_binary(sample)
        levels = []
        for index, names in enumerate(sample.categories):
            if not len(sample.points):
                levels.append(np.arange(2.0 if names is None else len(names)))
            else:
                found = _BINARY if binary[index] else sample.distinct(index)
                assert found is not None, "levels_objection comes first"
                levels.append(found)
        return cls(sample.features, levels, sample.categories)

    def of(self, columns: Sequence[int]) -> "Coding":
        return Coding(
            [self.features[index] for index in columns],
            [self.levels[index] for index in columns],
            [self.categories[index] for index in columns],
        )

    @cached_property
    def sizes(self) -> Integers:
        return np.array([len(values) for values in self.levels], dtype=np.intp)

    @cached_property
    def starts(self) -> Integers:
        """Each feature's first cell, and last the number of cells."""
        return np.concatenate([[0], np.cumsum(self.sizes)]).astype(np.intp)

    def span(self, feature: int) -> slice:
        return slice(self.starts[feature], self.starts[feature + 1])

    def names(self, feature: int) -> list[str]:
        names, values = self.categories[feature], self.levels[feature].tolist()
        return [f"{value:.12g}" if names is None else names[int(value)] for value in values]

    def cells(self, points: Floats) -> Integers:
        """Point × feature. A missing or unknown value gets the cell after the last."""
        table, origins, bases, tops, searched = self._lookup
        places = points - origins
        if self._is_named.any():
            np.rint(places, out=places, where=self._is_named)
        np.fmin(np.fmax(places, 0.0, out=places), tops, out=places)
        whole = places.astype(np.intp)
        whole *= whole == places
        whole += bases
        cells: Integers = table.take(whole)
        for feature in searched:
            values, column = self.levels[feature], points[:, feature]
            found = np.searchsorted(values, column).clip(max=len(values) - 1)
            known = values[found] == column
            cells[:, feature] = np.where(known, self.starts[feature] + found, self.starts[-1])
        return cells

    def nearest(self, feature: int, values: Floats) -> Floats:
        names, levels = self.categories[feature], self.levels[feature]
        if names is not None:
            # A category that training lacks keeps a cell of its own, where it says nothing.
            return np.asarray(np.rint(values).clip(0, max(len(names) - 1, 0)))
        nearest = levels[np.searchsorted(levels[1:] / 2 + levels[:-1] / 2, values)]
        return np.where(np.isnan(values), np.nan, nearest)

    @cached_property
    def _is_named(self) -> Booleans:
        return np.array([names is not None for names in self.categories], dtype=bool)

    @cached_property
    def _lookup(self) -> tuple[Integers, Floats, Integers, Floats, list[int]]:
        """One table from whole numbers to cells, with an unknown on both sides of each feature."""
        filled = self.sizes > 0
        values = np.concatenate([np.empty(0), *self.levels])
        owners = np.repeat(np.arange(len(self.sizes)), self.sizes)
        low, high = np.zeros((2, len(self.sizes)))
        low[filled], high[filled] = (
            values[self.starts[:-1][filled]],
            values[self.starts[1:][filled] - 1],
        )
        awkward = (np.floor(values) < values) | (np.abs(values) > 1e15)
        searched = np.bincount(owners, awkward, len(low)) > 0
        searched |= (high / 2 - low / 2 > _WIDEST_LOOKUP / 2) & ~self._is_named
        low[searched] = high[searched] = 0.0
        tops = high - low + 2
        bases = (np.cumsum(tops + 1) - tops - 1).astype(np.intp)
        table = np.full(int((tops + 1).sum()), self.starts[-1])
        cells = np.flatnonzero(~searched[owners])
        table[bases[owners[cells]] + (values[cells] - low[owners[cells]] + 1).astype(np.intp)] = (
            cells
        )
        return table, low - 1, bases, tops, np.flatnonzero(searched).tolist()


@dataclass(frozen=True, eq=False)
class Tabulated(Density):
    """A density on a finite set. A value that training lacks says nothing, like a missing one."""

    coding: Coding
    probabilities: Floats
    notes: tuple[str, ...] = ()
    typed: bool = False  # a typed zero rules a class out; a counted one does not

    @property
    def stepped(self) -> bool:
        return True

    def levels(self, feature_index: int) -> Floats:
        return self.coding.levels[feature_index]

    def nearest_level(self, feature_index: int, values: Floats) -> Floats:
        return self.coding.nearest(feature_index, values)

    def logarithm(self, probabilities: Floats) -> Floats:
        return log_of(probabilities) if self.typed else log_of_estimate(probabilities)


def levels_objection(sample: Sample) -> str | None:
    def is_continuous(index: int) -> bool:
        return sample.distinct(index) is None

    numeric = np.flatnonzero(sample.is_numeric).tolist()
    # One glance at the first feature settles most measured data, with no pass over the rest.
    suspects = numeric[:1]
    if suspects and not is_continuous(suspects[0]):
        suspects = np.flatnonzero(sample.is_numeric & ~_is_binary(sample)).tolist()
    for index in filter(is_continuous, suspects):
        return (
            f"{quoted(sample.features[index])} has more than {MOST_LEVELS} different values, too "
            "many for a table. Switch it off, or choose the histogram."
        )
    return None


def _is_binary(sample: Sample) -> Booleans:
    if not sample.is_numeric.any():
        return sample.is_numeric
    return sample.is_numeric & (sample.lowest >= 0) & (sample.highest <= 1) & sample.is_whole
