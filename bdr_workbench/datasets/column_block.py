"""Feature columns side by side in memory, so that the table and the dataset hold them once."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.roles import Roles
from bdr_workbench.datasets.table import Table


def gathered(table: Table, roles: Roles) -> Table:
    """The same table, with its features in one block where a dataset could share that."""
    features = [table.column(name) for name in roles.features]
    if (
        not features
        or table.is_test is not None
        or not set(roles.features).isdisjoint(roles.categorical)
        or shared_block([column.values for column in features]) is not None
    ):
        return table
    block = np.stack([column.values for column in features])
    moved = {
        column: replace(column, values=values, levels=column.texts)
        for column, values in zip(features, block, strict=True)
    }
    return replace(table, columns=tuple(moved.get(column, column) for column in table.columns))


def shared_block(columns: Sequence[Floats]) -> Floats | None:
    """Row × column with no copy, if the columns follow one another in one array."""
    first, owner = columns[0], columns[0].base
    start = first.__array_interface__["data"][0]
    if owner is None or not all(
        column.base is owner
        and column.flags.c_contiguous
        and column.__array_interface__["data"][0] == start + index * first.nbytes
        for index, column in enumerate(columns)
    ):
        return None
    shape, strides = (len(first), len(columns)), (first.itemsize, first.nbytes)
    return np.lib.stride_tricks.as_strided(first, shape, strides)
