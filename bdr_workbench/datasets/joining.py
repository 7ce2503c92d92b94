"""Putting tables one under another."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.identifiers import counts_rows
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column, coded, text_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import counted, listed, quoted
from bdr_workbench.errors import InputError


def _stack_column(pieces: Sequence[Column]) -> Column:
    first = pieces[0]
    facts = {
        fact: next((value for piece in pieces if (value := getattr(piece, fact))), "")
        for fact in ("stray", "test_gap")
    }
    if all(counts_rows(piece.values) and piece.levels is None for piece in pieces):
        first = replace(first, aside="row numbers")
    if all(piece.levels is None for piece in pieces):
        values, levels = np.concatenate([piece.values for piece in pieces]), None
    else:
        texts: list[str] = []
        all_codes = []
        for codes, names in map(coded, pieces):
            all_codes.append(np.where(codes < 0, -1, codes + len(texts)))
            texts += names
        merged = text_column(first.name, np.concatenate(all_codes), texts)
        values, levels = merged.values, merged.levels
    return replace(
        first, values=values, levels=levels, stray=facts["stray"], test_gap=facts["test_gap"]
    )


def _aligned(model: Variable, other: Variable, is_test: bool) -> list[Column]:
    """The other's columns in the order of the model's: by name, or else by position."""
    rows = other.shape[0]
    if model.has_header and other.has_header:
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


def stack(tables: Sequence[Variable], *, is_test: bool = False) -> Variable:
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
    return replace(model, columns=tuple(map(_stack_column, pieces)))
