"""The empty rows that reading leaves out, for the uses in which they count."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, takewhile

import numpy as np

from bdr_workbench.arrays import Booleans
from bdr_workbench.datasets.body import is_blank
from bdr_workbench.datasets.cells import Cell
from bdr_workbench.datasets.grid import Grid, Record, data_rows
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError

_BATCH_CELLS = 2**12
_FEWEST_SPACED = 4


def every_row(records: Iterable[Record], grid: Grid) -> Iterator[Sequence[Cell]]:
    """The rows of data, and the empty rows under the header."""
    below_header = replace(grid, first_line=grid.header_line + 1) if grid.header_line else grid
    kept = (r for r in records if r[0] >= grid.first_line or is_blank(r[1]))
    if grid.width > 1:
        return (cells for _, cells in data_rows(kept, below_header, with_blank=True))
    lone = list(kept)
    rows = (cells for _, cells in data_rows(lone, below_header, with_blank=True))
    # Empty lines at the end are padding, but "" is how pandas and R write a missing value.
    ends = takewhile(is_blank, (cells for _, cells in reversed(lone)))
    closing = [[""] for cells in ends if list(cells) == [""]]
    return chain(_single_spaced(list(_until_fault(rows))), closing)


def _single_spaced(rows: Sequence[Sequence[Cell]]) -> Iterator[Sequence[Cell]]:
    """An empty line after every row is spacing, and only further ones are rows."""
    places = [index for index, cells in enumerate(rows) if not is_blank(cells)]
    step = int(np.diff(places).min()) if len(places) >= _FEWEST_SPACED else 1
    for before, place in zip([-1, *places], places, strict=False):
        yield from [[""]] * ((place - before - 1) // step)
        yield rows[place]


def _until_fault(rows: Iterator[Sequence[Cell]]) -> Iterator[Sequence[Cell]]:
    with suppress(InputError):  # a remark under the table, which reading has reported
        yield from rows


def _spread(column: Column, is_filled: Booleans) -> Column:
    values = np.full(len(is_filled), np.nan)
    values[is_filled] = column.values[: is_filled.sum()]
    return replace(column, values=values, levels=column.texts, spelling=None)


def with_gaps_noted(table: Variable, records: Iterable[Record], grid: Grid) -> Variable:
    """A lone column, with the places of the empty rows between its values."""
    is_filled = np.array([not is_blank(cells) for cells in _until_fault(every_row(records, grid))])
    places = np.flatnonzero(is_filled)
    has_footer = len(places) > table.shape[0]
    is_filled = is_filled[places[0] : places[table.shape[0] - 1] + 1 if has_footer else None]
    return table if is_filled.all() else replace(table, is_filled=is_filled)


def with_gaps(table: Variable) -> Variable:
    """A column that stands alone can only be a sequence, in which an empty row is a gap."""
    if table.is_filled is None:
        return table
    return replace(table, columns=(_spread(table.columns[0], table.is_filled),), is_filled=None)


def as_written(
    columns: Sequence[Column], rows: Iterator[Sequence[Cell]], grid: Grid, findings: Findings
) -> list[Column]:
    """The columns with the text of each cell, and with the empty rows that reading left out."""
    wanted, batches, filled_rows = len(columns[0]), [], []
    while wanted and (batch := list(islice(rows, min(wanted, 1 + _BATCH_CELLS // grid.width)))):
        cells = np.array(batch, dtype="T")
        batches.append(cells)
        filled_rows.append(((cells != "") & ~np.strings.isspace(cells)).any(axis=1))
        wanted -= int(filled_rows[-1].sum())
        findings.progress(1.0, f"Reading {grid.source}")
    ends = list(takewhile(is_blank, _until_fault(rows)))
    batches.append(np.full((len(ends), grid.width), "", dtype="T"))
    is_filled = np.concatenate([*filled_rows, np.zeros(len(ends), dtype=bool)])
    return [
        replace(_spread(column, is_filled), written=np.concatenate([b[:, index] for b in batches]))
        for index, column in enumerate(columns)
    ]
