"""What gets one decision: a row, or several rows of one class taken together."""

from dataclasses import dataclass

import numpy as np

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets import Column, Rows
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import quoted
from bdr_workbench.theory.density import Density, select_columns
from bdr_workbench.theory.groups import sum_by_group


@dataclass(frozen=True, eq=False)
class Cases:
    rows: Rows  # one per decision; a group has its members' mean, and its first member's place
    members: Rows
    group_of: Integers | None = None  # each member's case, or −1; None when each row stands alone
    size: int = 1  # the usual number of observations in a case

    @classmethod
    def single(cls, rows: Rows) -> "Cases":
        return cls(rows, rows)

    @classmethod
    def in_batches(cls, rows: Rows, size: int) -> "Cases":
        """Each class's rows in runs of `size`, in the table's order. Leftovers are not judged."""
        keys = np.full(len(rows), -1)
        for label in np.unique(rows.labels):
            members = np.flatnonzero(rows.labels == label)
            batches = members[: len(members) // size * size].reshape(-1, size)
            keys[batches] = batches[:, :1]
        return _grouped(rows, keys, size)

    @classmethod
    def by_column(cls, rows: Rows, column: Column) -> "Cases":
        """Rows that share a column's value. A row with no value there stands alone."""
        values = column.values[rows.table_rows]
        _, firsts, groups = np.unique(
            values, return_index=True, return_inverse=True, equal_nan=False
        )
        keys = firsts[groups]
        if len(mixed := np.flatnonzero(rows.labels != rows.labels[keys])):
            raise InputError(
                f"The rows whose {quoted(column.name)} is {quoted(column.spell(values[mixed[0]]))} "
                "belong to different classes, so they cannot share one decision. Group by a column "
                "whose groups each have one class."
            )
        return _grouped(rows, keys, int(np.median(np.bincount(groups))))

    def log_density(self, density: Density, columns: list[int] | None = None) -> Floats:
        """Class × case, for a density of these features or of all."""
        points = self.members.values
        logs = density.log_density(points if columns is None else select_columns(points, columns))
        return logs if self.group_of is None else sum_by_group(logs, self.group_of, len(self.rows))


def _grouped(rows: Rows, keys: Integers, size: int) -> Cases:
    """`keys` gives each row its group's first row, or −1."""
    firsts = np.unique(keys[keys >= 0])
    group_of = np.where(keys < 0, -1, np.searchsorted(firsts, keys))
    observed = ~np.isnan(rows.values.T)
    totals, counts = (
        np.array([np.bincount(group_of + 1, each, len(firsts) + 1)[1:] for each in weights])
        for weights in (np.where(observed, rows.values.T, 0.0), observed)
    )
    means = (totals / np.where(counts > 0, counts, np.nan)).T
    return Cases(Rows(means, rows.labels[firsts], rows.table_rows[firsts]), rows, group_of, size)
