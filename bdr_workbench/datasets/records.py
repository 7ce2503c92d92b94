"""From rows of cells to the columns of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.body import is_blank, kind_of
from bdr_workbench.datasets.cells import (
    read_cells,
    spell_cell,
)
from bdr_workbench.datasets.empty_rows import as_written, every_row, with_gaps_noted
from bdr_workbench.datasets.grid import TOP_ROWS, Grid, Record, data_rows, find_grid, without_footer
from bdr_workbench.datasets.identifiers import are_distinct_whole_numbers, counts_rows
from bdr_workbench.datasets.label_guess import LABEL_WORDS
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import UNCOUNTED_ROW_NAMES, Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError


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


def _holds_a_place(column: Column, columns: Sequence[Column], grid: Grid) -> bool:
    """A lone row may be a sequence with a gap, and a few new rows may all lack a feature."""
    is_unnamed_field = not (column is columns[-1] or grid.header)
    if column.written is None:
        return is_unnamed_field and len(column) == 1 and column is not columns[0]
    return is_unnamed_field or bool((column.written != "").any())


def as_variable(columns: Sequence[Column], grid: Grid) -> Variable:
    """The table of these columns, less the empty ones that margins and trailing separators make."""
    header = grid.header or ("",) * grid.width
    columns = _with_margin_aside(columns) if grid.header else columns
    pairs = [
        (name, column)
        for name, column in zip(header, columns, strict=True)
        if name or not _is_empty(column) or _holds_a_place(column, columns, grid)
    ]
    if not pairs:
        raise InputError(f"{grid.source} holds no values. Choose a file with rows of data.")
    kept = [column for _, column in pairs]
    if grid.has_row_names:
        kept[0] = replace(kept[0], aside=UNCOUNTED_ROW_NAMES)
    elif grid.header and not pairs[0][0] and len(kept) > 1:
        first = kept[0].values[~np.isnan(kept[0].values)]
        is_index = counts_rows(first) or (len(kept) > 2 and len(first) > len(kept[0]) / 2)
        if is_index and are_distinct_whole_numbers(first[:1000]):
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
    origin = grid.origin(findings, lambda row: grid.place(rows[row][0]), usual_decimal)
    columns = zip(grid.names, zip(*(cells for _, cells in rows), strict=True), strict=True)
    read = [read_cells(name, cells, origin) for name, cells in columns]
    if findings.keeps_written:
        spelled = ((line, list(map(spell_cell, cells))) for line, cells in records)
        return as_variable(as_written(read, every_row(spelled, grid), grid, findings), grid)
    table = as_variable(read, grid)
    may_have_gaps = table.shape[1] == 1 and records[-1][0] - rows[0][0] >= len(rows)
    return with_gaps_noted(table, records, grid) if may_have_gaps else table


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
