"""From rows of cells to the columns of a table."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile

import numpy as np

from bdr_workbench.datasets.body import is_blank, kind_of
from bdr_workbench.datasets.cells import (
    Cell,
    Origin,
    read_cells,
    spell_cell,
)
from bdr_workbench.datasets.grid import TOP_ROWS, Grid, Record, data_rows, find_grid, without_footer
from bdr_workbench.datasets.identifiers import counts_rows
from bdr_workbench.datasets.label_guess import LABEL_WORDS
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError

_BATCH_CELLS = 2**12


def _with_margin_aside(columns: Sequence[Column]) -> Sequence[Column]:
    """A few cells to the right of an empty column are sums or notes beside the table."""
    edge = len(columns)
    while edge and np.isnan(columns[edge - 1].values[:1000]).mean() > 0.8:
        edge -= 1
    margin = next((i for i in range(edge, len(columns)) if _is_empty(columns[i])), len(columns))
    if not edge or margin == len(columns) or not columns[margin].name.startswith("column "):
        return columns
    return [*columns[:margin], *(replace(c, aside="beside the table") for c in columns[margin:])]


def _is_empty(column: Column) -> bool:
    return column.few_values is not None and not len(column.few_values)


def _holds_a_place(column: Column, is_last: bool, grid: Grid) -> bool:
    """Among a few new rows, a feature may well be missing in all."""
    if column.written is None:
        return False
    return not (is_last or grid.header) or bool((column.written != "").any())


def as_variable(columns: Sequence[Column], grid: Grid) -> Variable:
    """The table of these columns, less the empty ones that margins and trailing separators make."""
    header = grid.header or ("",) * grid.width
    columns = _with_margin_aside(columns) if grid.header else columns
    pairs = [
        (name, column)
        for name, column in zip(header, columns, strict=True)
        if name or not _is_empty(column) or _holds_a_place(column, column is columns[-1], grid)
    ]
    if not pairs:
        raise InputError(f"{grid.source} holds no values. Choose a file with rows of data.")
    kept = [column for _, column in pairs]
    if grid.header and pairs[0][0] in ("", "row names") and len(kept) > 1:
        first = kept[0].values
        is_named = pairs[0][0] or len(kept) > 2 or counts_rows(first)
        if (
            is_named
            and (first == first.round()).all()
            and len(set(first[:1000])) == len(first[:1000])
        ):
            kept[0] = replace(kept[0], name="row names", aside="row names")
    return Variable("", tuple(kept), has_header=grid.header is not None)


def read_records(
    records: Sequence[Record], grid: Grid, findings: Findings, usual_decimal: str = "."
) -> Variable:
    """The table in rows that are all in memory."""
    body = [r for r in records if r[0] >= grid.first_line and not is_blank(r[1])]
    rows = list(data_rows(without_footer(body, grid, findings), grid))
    if not rows:
        raise InputError(f"{grid.source} has no rows of data. Choose another file.")
    check_table(grid.source, len(rows), grid.width)
    origin = Origin(findings, lambda row: grid.place(rows[row][0]), grid.decimal, usual_decimal)
    columns = zip(grid.names, zip(*(cells for _, cells in rows), strict=True), strict=True)
    read = [read_cells(name, cells, origin) for name, cells in columns]
    if findings.keeps_written:
        spelled = ((line, list(map(spell_cell, cells))) for line, cells in records)
        read = as_written(read, every_row(spelled, grid), grid, findings)
    return as_variable(read, grid)


def _lies_on_its_side(records: Sequence[Record], findings: Findings) -> bool:
    """Whether a table with words in it has a sample in each column. Plain numbers are left to be
    turned later, when the other files and variables can be taken into account."""
    width = len(records[-1][1]) if records else 0
    is_wide = width >= 2 * len(records) > 2
    if findings.given.samples_in == "rows" or not (is_wide or findings.given.samples_in):
        return False
    if width < 2 or any(len(cells) != width for _, cells in records):
        return False
    rows = [[spell_cell(cell) for cell in cells] for _, cells in records]
    if findings.given.samples_in:
        return any(kind_of(cell) == "word" for row in rows for cell in row[:2])
    wordy = [row for row in rows if all(kind_of(cell) != "number" for cell in row[1:20])]
    named = [row for row in rows[1:] if row[0].casefold() in LABEL_WORDS]
    return len(wordy) < len(rows) and any(
        2 < len(set(row)) + 1 <= 2 + width / 3 for row in wordy + named
    )


def read_rows(
    records: Sequence[Record], source: str, unit: str, findings: Findings, usual_decimal: str = "."
) -> Variable:
    """Find and read the table in rows that are all in memory."""
    used = [record for record in records if not is_blank(record[1])]
    is_turned = _lies_on_its_side(used, findings)
    if is_turned:
        records = list(enumerate(zip(*(cells for _, cells in used), strict=True), 1))
        used = [record for record in records if not is_blank(record[1])]
    grid = find_grid(used[:TOP_ROWS], source, "column" if is_turned else unit, findings)
    return replace(read_records(records, grid, findings, usual_decimal), is_turned=is_turned)


def every_row(records: Iterable[Record], grid: Grid) -> Iterator[Sequence[Cell]]:
    """The rows of data, and the empty rows under the header."""
    below_header = replace(grid, first_line=grid.header_line + 1) if grid.header_line else grid
    kept = (r for r in records if r[0] >= grid.first_line or is_blank(r[1]))
    return (cells for _, cells in data_rows(kept, below_header, with_blank=True))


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
    # Under the table, only rows of empty fields count: empty lines may be mere padding.
    ends = [] if grid.width == 1 else list(takewhile(is_blank, _until_fault(rows)))
    batches.append(np.full((len(ends), grid.width), "", dtype="T"))
    is_filled = np.concatenate([*filled_rows, np.zeros(len(ends), dtype=bool)])
    places = np.cumsum(is_filled) - 1
    return [
        replace(
            column,
            values=np.where(is_filled, column.values[places], np.nan),
            levels=column.texts,
            spelling=None,
            written=np.concatenate([batch[:, index] for batch in batches]),
        )
        for index, column in enumerate(columns)
    ]


def _until_fault(rows: Iterator[Sequence[Cell]]) -> Iterator[Sequence[Cell]]:
    with suppress(InputError):  # a remark under the table, which reading has reported
        yield from rows
