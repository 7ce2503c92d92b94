"""A sequence as a classification problem: the last N states are features, the next is the label."""

from dataclasses import replace

import numpy as np

from bdr_workbench.datasets import Roles, Table
from bdr_workbench.errors import InputError
from bdr_workbench.theory.markov import lagged

MOST_ORDER = 16


def lag_names(column: str, order: int) -> tuple[str, ...]:
    """Oldest first."""
    return tuple(f"{column} at t−{lag}" for lag in range(order, 0, -1))


def lagged_table(table: Table, label: str, order: int) -> tuple[Table, Roles]:
    """A row keeps its label only if it follows `order` states with no gap, within its own split."""
    column = table.column(label)
    is_test = np.zeros(len(table), dtype=bool) if table.is_test is None else table.is_test
    usable = np.zeros(len(table), dtype=bool)
    usable[lagged(np.where(np.isnan(column.values) | is_test, -1, 0), order).positions] = True
    if is_test.any():
        try:
            usable[lagged(np.where(np.isnan(column.values) | ~is_test, -1, 0), order).positions] = (
                True
            )
        except InputError as error:
            raise InputError(f"In the test rows: {error}") from None
    names = lag_names(column.name, order)
    columns = [
        replace(column, name=name, values=np.where(usable, np.roll(column.values, lag), np.nan))
        for lag, name in zip(range(order, -1, -1), (*names, column.name), strict=True)
    ]
    return Table(table.name, tuple(columns), table.is_test), Roles(column.name, names, names)
