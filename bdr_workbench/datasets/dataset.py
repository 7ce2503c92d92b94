"""Labelled rows, ready for a classifier."""

from dataclasses import dataclass

from bdr_workbench.arrays import Floats, Integers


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
