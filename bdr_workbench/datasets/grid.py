"""Finding the table in rows of cells: the titles above it, its header and its width.

Delimited text and spreadsheets share this.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.body import (
    Body,
    extent,
    filled,
    is_blank,
    is_comment,
    kind_of,
    names_a_label,
)
from bdr_workbench.datasets.cells import HEADER_HINT, Cell, Origin, spell_cell
from bdr_workbench.datasets.header import find_header, uncommented
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, quoted

Record: TypeAlias = tuple[int, Sequence[Cell]]  # a line number counted from 1, and its cells

TOP_ROWS = 200
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?|mean:?|average:?|end|eof", re.IGNORECASE)
# These are also names and states, so they count only in a column of numbers or under a total.
_STATISTIC = re.compile(
    r"(?:avg|median|min(?:imum)?|max(?:imum)?|count|n|var(?:iance)?|s\.?d|std|"
    r"(?:std?|standard)\.? ?dev(?:iation)?)[.:]?",
    re.IGNORECASE,
)
_MOST_FOOTERS = 8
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
    has_row_names: bool = False  # in a first column that the header leaves out

    def place(self, line: int) -> str:
        return f"{self.unit} {line} of {self.source}"

    def origin(
        self, findings: Findings, locate: Callable[[int], str], usual_decimal: str
    ) -> Origin:
        return Origin(findings, locate, self.decimal, usual_decimal, self.header is None)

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

    width, header, has_row_names = body.width, None, False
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
            has_row_names = body.may_have_row_names
            header = ["row names" if has_row_names else "", *header]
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
    return Grid(source, unit, lines[start], names, width, decimal, header_line, has_row_names)


def data_rows(records: Iterable[Record], grid: Grid, with_blank: bool = False) -> Iterator[Record]:
    """The rows of data, each as wide as the table. A ragged row is an error."""
    width, header = grid.width, list(grid.header or ())
    repeated_header = header if width > 1 and names_a_label(header) else None  # of joined files
    for line, cells in records:
        if line < grid.first_line:
            continue
        if is_blank(cells):
            if with_blank and (len(cells) >= width or width == 1):
                yield line, [""] * width
            continue
        if is_comment(cells) and _is_remark(cells, width):
            continue
        if cells == repeated_header:
            continue
        if len(cells) > width and is_blank(cells[width:]):
            cells = cells[:width]
        if len(cells) != width:
            column = (
                f"it ends before column {quoted(grid.names[len(cells)])}"
                if len(cells) < width
                else f"column {width + 1} has {quoted(spell_cell(cells[width]))}"
            )
            hint = HEADER_HINT if grid.header is None and line == grid.first_line else ""
            raise InputError(
                f"There is a ragged row at {grid.place(line)}: {counted(len(cells), 'field')} "
                f"where the table has {width}, and {column}. Correct that {grid.unit} or choose "
                f"another separator.{hint}"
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
