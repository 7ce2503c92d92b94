"""Finding the table in rows of cells: the titles above it, its header and its width.

Delimited text and spreadsheets share this.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import TypeAlias

import numpy as np

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.cells import (
    Cell,
    Origin,
    read_cells,
    spell_cell,
)
from bdr_workbench.datasets.header import (
    Body,
    extent,
    filled,
    find_header,
    is_blank,
    is_comment,
    kind_of,
    uncommented,
)
from bdr_workbench.datasets.identifiers import counts_rows
from bdr_workbench.datasets.label_guess import LABEL_WORDS
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, quoted

Record: TypeAlias = tuple[int, Sequence[Cell]]  # a line number counted from 1, and its cells

TOP_ROWS = 200
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
# These are also names and states, so they count only in a column of numbers or under a total.
_STATISTIC = re.compile(
    r"(?:avg|median|min(?:imum)?|max(?:imum)?|count|n|var(?:iance)?|s\.?d|std|"
    r"(?:std?|standard)\.? ?dev(?:iation)?)[.:]?",
    re.IGNORECASE,
)
_MOST_FOOTERS = 8
_BATCH_CELLS = 2**12
_DECIMALS = {".": "Point (1.5)", ",": "Comma (1,5)"}


@dataclass(frozen=True)
class Grid:
    """Where a table lies among the rows."""

    source: str  # the file or sheet, for messages
    unit: str  # "line" or "row"
    first_line: int  # of the data
    header: tuple[str, ...] | None
    width: int
    decimal: str | None
    header_line: int = 0

    def place(self, line: int) -> str:
        return f"{self.unit} {line} of {self.source}"

    @property
    def names(self) -> list[str]:
        header = self.header or [""] * self.width
        return unique_names(name or f"column {index}" for index, name in enumerate(header, 1))


def find_grid(top: Sequence[Record], source: str, unit: str, findings: Findings) -> Grid:
    """Locate the table from its first rows, none of which is blank."""
    lines = [line for line, _ in top]
    rows = [[spell_cell(cell) for cell in cells] for _, cells in top]
    findings.show(source, zip(lines, rows, strict=True))
    if not rows:
        raise InputError(f"{source} is empty. Choose a file with rows of data.")
    findings.offer("header_row", {0: "None"} | {n: f"Row {n}" for n in lines[:30]})
    findings.offer("decimal", _DECIMALS)

    check_table(source, len(rows), max(map(extent, rows)))
    body = Body(rows)
    at, start = find_header(lines, rows, body, source, findings)
    findings.settle("header_row", 0 if at is None else lines[at])
    if start == len(rows):
        raise InputError(f"{source} has a header but no rows of data. Choose another file.")

    width, header = body.width, None
    if at is None:
        findings.assumptions.append("no header")
    else:
        header = rows[at]
        if is_comment(header) and (len(header) > width or header[0].lstrip("#%/")[:1] == " "):
            header = uncommented(header)
        header = [" ".join(name.splitlines()) for name in header]
        if len(header) == width - 1 and any(body.columns[-1]):
            if not body.may_have_row_names and body.wordy != [0]:
                raise InputError(
                    f"The header in {unit} {lines[at]} of {source} has "
                    f"{counted(len(header), 'name')}, but the rows have {width} fields. "
                    "Add the missing name."
                )
            header = ["row names" if body.may_have_row_names else "", *header]
        elif not any(body.columns[-1]):
            width = max(extent(header), min(width, len(header)))
        width = max(width, extent(header))
        header = (header + [""] * width)[:width]
    if skipped := start - (at is not None):
        findings.assumptions.append(f"{counted(skipped, unit)} above the data skipped")

    written = (cell for _, cells in top[start:] for cell in cells[:100] if isinstance(cell, str))
    decimal = findings.given.decimal or numerals.evident_decimal(
        map(str.strip, islice(written, 1000))
    )
    if decimal:
        findings.settle("decimal", decimal)
    if decimal == ",":
        findings.assumptions.append("decimal comma")
    names, header_line = tuple(header) if header else None, 0 if at is None else lines[at]
    return Grid(source, unit, lines[start], names, width, decimal, header_line)


def data_rows(records: Iterable[Record], grid: Grid, with_blank: bool = False) -> Iterator[Record]:
    """The rows of data, each as wide as the table. A ragged row is an error."""
    width = grid.width
    for line, cells in records:
        if line < grid.first_line:
            continue
        if is_blank(cells):
            if with_blank and (len(cells) >= width or width == 1):
                yield line, [""] * width
            continue
        if is_comment(cells) and _is_remark(cells, width):
            continue
        if len(cells) > width and is_blank(cells[width:]):
            cells = cells[:width]
        if len(cells) != width:
            column = (
                f"it ends before column {quoted(grid.names[len(cells)])}"
                if len(cells) < width
                else f"column {width + 1} has {quoted(spell_cell(cells[width]))}"
            )
            raise InputError(
                f"There is a ragged row at {grid.place(line)}: {counted(len(cells), 'field')} "
                f"where the table has {width}, and {column}. Correct that {grid.unit} or choose "
                "another separator."
            )
        yield line, cells


def _is_remark(cells: Sequence[Cell], width: int) -> bool:
    """Tell a comment from a row that starts with a value such as #1 or a class called %."""
    if len(cells) != width or is_blank(cells[1:]):
        return True
    rest = spell_cell(cells[0]).lstrip("#%/")
    return rest.startswith(" ") if rest else all(kind_of(spell_cell(c)) != "number" for c in cells)


def without_footer(rows: list[Record], grid: Grid, findings: Findings) -> list[Record]:
    """The rows less any totals or remarks at the end, which are named in a doubt."""
    end = len(rows)
    for at in range(len(rows) - 1, max(2, len(rows) - 1 - _MOST_FOOTERS), -1):
        verdict = _is_footer(rows[at][1], rows[:at])
        if verdict is False:
            break
        end = at if verdict else end
    for line, cells in rows[end:]:
        text = next(text for cell in cells if (text := spell_cell(cell)))
        findings.doubts.append(
            f"Skipped {grid.place(line)}, which starts with {quoted(text)} and looks like a total "
            "or a remark under the table."
        )
    return rows[:end]


def _is_footer(cells: Sequence[Cell], above: Sequence[Record]) -> bool | None:
    """None for a row that is one only if the row above it is."""
    texts = [spell_cell(cell) for cell in cells]
    index, first = next((index, text) for index, text in enumerate(texts) if text)
    is_remark = filled(texts) == 1 < len(above[0][1]) and kind_of(first) == "word" and " " in first
    is_sure = is_remark or _TOTAL.fullmatch(first)
    if not (is_sure or _STATISTIC.fullmatch(first)):
        return False
    column = [spell_cell(row[index]) for _, row in above if index < len(row)]
    if first in column:
        return False
    return True if is_sure or all(kind_of(cell) != "word" for cell in column[:5]) else None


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
    if findings.expected:
        spelled = ((line, list(map(spell_cell, cells))) for line, cells in records)
        read = as_written(read, spelled, grid, findings)
    return as_variable(read, grid)


def as_written(
    columns: Sequence[Column], records: Iterable[Record], grid: Grid, findings: Findings
) -> list[Column]:
    """The columns with the text of each cell, and with the empty rows that reading left out."""
    wanted, batches, filled_rows = len(columns[0]), [], []
    below_header = replace(grid, first_line=grid.header_line + 1) if grid.header_line else grid
    kept = (r for r in records if r[0] >= grid.first_line or is_blank(r[1]))
    rows = (cells for _, cells in data_rows(kept, below_header, with_blank=True))
    while wanted and (batch := list(islice(rows, min(wanted, 1 + _BATCH_CELLS // grid.width)))):
        batches.append(np.array(batch, dtype="T"))
        filled_rows.append((np.strings.strip(batches[-1]) != "").any(axis=1))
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
            written=np.concatenate([batch[:, index] for batch in batches]),
        )
        for index, column in enumerate(columns)
    ]


def _until_fault(rows: Iterator[Sequence[Cell]]) -> Iterator[Sequence[Cell]]:
    with suppress(InputError):  # a remark under the table, which reading has reported
        yield from rows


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
