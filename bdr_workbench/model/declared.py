"""Rows whose classes are declared, so that a class need have none: drawn rows and painted ones."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Column, Dataset, Feature, Rows, Table
from bdr_workbench.errors import InputError


def declared_table(title: str, features: Sequence[Feature], points: Floats, label: Column) -> Table:
    columns = [
        Column(feature.name, np.ascontiguousarray(values), feature.categories)
        for feature, values in zip(features, points.T, strict=True)
    ]
    return Table(title, (*columns, label))


def declared_dataset(
    table: Table, label: str, features: Sequence[Feature], classes: Sequence[str] | None
) -> Dataset:
    labels = table.column(label).values
    kept = np.flatnonzero(~np.isnan(labels))
    if classes is None or (len(kept) and labels[kept].max() >= len(classes)):
        raise InputError("Some rows belong to a class that the project does not name.")
    values = np.zeros((len(kept), len(features)), order="F")
    for index, feature in enumerate(features if len(kept) else ()):
        values[:, index] = table.column(feature.name).values[kept]
    rows = Rows(values, labels[kept].astype(np.intp), kept)
    return Dataset(table.name, label, tuple(features), tuple(classes), rows)
