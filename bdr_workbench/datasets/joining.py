"""Putting tables one under another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.column_joining import stack_column
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed, quoted


def _aligned(model: Variable, other: Variable, is_test: bool) -> list[Column]:
    """The other's columns in the order of the model's: by name, or else by position."""
    rows = other.shape[0]
    if model.has_header and other.has_header and len(model.columns) > 1:
        by_name = {column.name.casefold(): column for column in other.columns}
        by_name |= {column.name: column for column in other.columns}
        found = [by_name.get(c.name, by_name.get(c.name.casefold())) for c in model.columns]
    elif len(other.columns) == len(model.columns):
        found = list(other.columns)
    else:
        raise InputError(
            f"{other.name} has {counted(len(other.columns), 'column')} and {model.name} has "
            f"{len(model.columns)}. Without headers, they need the same columns in the same order."
        )
    aligned = []
    for wanted, column in zip(model.columns, found, strict=True):
        if column is None:
            gap = (
                f"{other.name} has no column {quoted(wanted.name)}, which {model.name} has; its "
                f"columns are {listed(c.name for c in other.columns)}. Add or rename that column."
            )
            if not is_test:
                raise InputError(gap)
            fill = 0.0 if other.pads_with_zeros else np.nan
            column = Column(wanted.name, np.full(rows, fill), test_gap=gap if fill else "")
        aligned.append(column)
    return aligned


def _widened(tables: Sequence[Variable]) -> list[Variable]:
    """Sparse files name only the columns that they use, so one may be narrower than another."""
    widest = max(tables, key=lambda table: len(table.columns))
    if not all(table.pads_with_zeros for table in tables):
        return list(tables)
    return [replace(t, columns=tuple(_aligned(widest, t, is_test=True))) for t in tables]


def stack(tables: Sequence[Variable], findings: Findings, *, is_test: bool = False) -> Variable:
    """The tables one under another. Test rows may lack columns, which then say so."""
    if len(tables) == 1:
        return tables[0]
    rows = sum(table.shape[0] for table in tables)
    check_table("The data", rows, max(table.shape[1] for table in tables))
    model, *others = _widened(tables)
    if not is_test:
        for other in others:
            _aligned(other, model, is_test)  # or a column that only a later table has is lost
    pieces = zip(model.columns, *(_aligned(model, t, is_test) for t in others), strict=True)
    columns = (stack_column(piece, findings, is_test=is_test) for piece in pieces)
    return replace(model, columns=tuple(columns))
