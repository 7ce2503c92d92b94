"""Labelled rows, ready for a classifier."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Floats, Integers

PLAIN_NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)


def are_numbers(names: Iterable[str]) -> bool:
    return all(PLAIN_NUMBER.fullmatch(name) for name in names)


@dataclass(frozen=True)
class Feature:
    name: str
    categories: tuple[str, ...] | None = None  # None for a numeric feature

    @property
    def kind(self) -> str:
        return "numeric" if self.categories is None else "categorical"


@dataclass(frozen=True, eq=False)
class Rows:
    values: Floats  # row × feature, float64; a category is its index, and NaN is missing
    labels: Integers  # indices into class_names + unseen_classes
    table_rows: Integers  # where each row stands in the table, counted from 0

    def __len__(self) -> int:
        return len(self.labels)


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    label: str
    features: tuple[Feature, ...]
    class_names: tuple[str, ...]  # the classes of the training rows
    training: Rows
    test: Rows | None = None
    unseen_classes: tuple[str, ...] = ()  # classes that only the test rows have
    image_shape: tuple[int, int] | None = None  # height and width, when the features are pixels
    set_aside: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def feature_names(self) -> list[str]:
        return [feature.name for feature in self.features]

    @property
    def X(self) -> NDArray[Any]:
        """The training values. Categories come as text, so that none is mistaken for a number."""
        values = self.training.values
        if all(feature.categories is None for feature in self.features):
            return values
        mixed = values.astype(object)
        for index, feature in enumerate(self.features):
            if feature.categories is not None:
                texts = np.array([*feature.categories, np.nan], dtype=object)
                mixed[:, index] = texts[np.nan_to_num(values[:, index], nan=-1).astype(np.intp)]
        return mixed

    @property
    def y(self) -> NDArray[Any]:
        """The training labels, as numbers when every class is named by one."""
        names: NDArray[Any] = np.array(self.class_names)
        if are_numbers(self.class_names) and len(set(names.astype(float))) == len(names):
            names = names.astype(float)
            if (names == np.round(names)).all() and np.abs(names).max() < 2**53:
                names = names.astype(np.int64)
        return names[self.training.labels]
