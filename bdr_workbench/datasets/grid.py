"""Finding the table in rows of cells: the titles above it, its header and its width.

Delimited text and spreadsheets share this.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.cells import (
    MISSING_AMONG_NUMBERS,
    Cell,
    Origin,
    read_cells,
    spell_cell,
)
from bdr_workbench.datasets.label_guess import LABEL_WORDS
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import counted, quoted, unique_names
from bdr_workbench.errors import InputError

Record: TypeAlias = tuple[int, Sequence[Cell]]  # a line number counted from 1, and its cells

TOP_ROWS = 200
COMMENT_MARKS = ("#", "%", "//")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum:?|mean:?|average:?", re.IGNORECASE)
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

    def place(self, line: int) -> str:
        return f"{self.unit} {line} of {self.source}"

    @property
    def names(self) -> list[str]:
        header = self.header or [""] * self.width
        return unique_names(name or f"column {index}" for index, name in enumerate(header, 1))


def is_blank(cells: Sequence[Cell]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else True for cell in cells)


def is_comment(cells: Sequence[Cell]) -> bool:
    return isinstance(cells[0], str) and cells[0].lstrip().startswith(COMMENT_MARKS)


def _kind(text: str) -> str:
    if text.casefold() in MISSING_AMONG_NUMBERS:
        return "gap"
    return "number" if numerals.is_number(text) or numerals.is_date(text) else "word"


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _extent(cells: Sequence[str]) -> int:
    """How many cells there are up to the last that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


class _Body:
    """What the data rows are like, judged by those far enough down to be past any titles."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        rows = [row for row in rows if not is_comment(row)] or rows
        lower = rows[min(len(rows) // 2, 20) :]
        self.width = Counter(map(len, lower)).most_common(1)[0][0]
        self.rows = [row for row in lower if len(row) == self.width]
        self.filled = sorted(map(_filled, self.rows))[len(self.rows) // 2]
        self.columns = list(zip(*self.rows, strict=True))
        kinds = [Counter(map(_kind, column[:30])) for column in self.columns]
        self.numeric = [index for index, n in enumerate(kinds) if n["number"] > n["word"]]
        self.wordy = [index for index, n in enumerate(kinds) if n["word"] > n["number"]]

    def numeric_kinds(self, row: Sequence[str]) -> Counter[str]:
        """What a row has in the columns where the data has numbers."""
        return Counter(_kind(row[index]) for index in self.numeric if index < len(row))

    def is_title(self, row: Sequence[str]) -> bool:
        if len(row) == self.width and self.numeric_kinds(row)["number"] > len(self.numeric) / 2:
            return is_comment(row) and 0 in self.numeric
        if is_comment(row):
            return True
        if len(row) != self.width and _kind(row[0]) == "number":
            return False  # a ragged row of data, which must not vanish
        if self.numeric_kinds(row)["number"] > max(1, len(self.numeric) / 2):
            return False
        return (
            (_filled(row) == 1 and self.filled > 1 and len(row) != self.width - 1 > 0)
            or (_filled(row) == 1 and self.filled > 2)
            or _filled(row) <= self.filled / 2 - 1
            or not self.width - 1 <= len(row) <= self.width + 1
        )


def _is_header(row: Sequence[str], below: Sequence[Sequence[str]], body: _Body) -> bool | None:
    """Whether a row names the columns. None for "it seems to, but could be data"."""
    if not below:
        return all(_kind(cell) != "number" for cell in row)
    if len(row) == body.width - 1:  # R leaves out the name of the row names
        names = [other[0] for other in below]
        return len(set(names)) == len(names) and _is_header(["", *row], below, body)
    if len(row) < body.width:
        return False
    kinds = body.numeric_kinds(row)
    seen = {i: {other[i].casefold() for other in below if i < len(other)} for i in body.wordy}
    repeats = [i for i in body.wordy if row[i] and row[i].casefold() in seen[i]]
    if kinds["word"] > kinds["number"] or (kinds["word"] and kinds["word"] >= kinds["number"] > 1):
        return True
    names = [cell for cell in row if cell]
    if len(names) > 2 and names in ([str(n + k) for n in range(len(names))] for k in (0, 1)):
        # pandas numbers unnamed columns. Whole-number data could start that way too.
        return True if any("." in cell or _kind(cell) == "word" for cell in below[0]) else None
    if len(repeats) > len(body.wordy) / 2 or len(set(names)) < len(names):
        return False
    if any(cell.casefold() in LABEL_WORDS - {"y"} for cell in row):
        return True
    if kinds["word"]:
        return None if kinds["word"] >= kinds["number"] or _rises(row, body) else False
    # Names of classes recur, so a word that never does is more likely to name the column.
    recurring = [i for i in body.wordy if len(seen[i]) <= len(below) / 2]
    if recurring and not repeats and all(_kind(row[i]) == "word" for i in recurring):
        if body.numeric:
            return None if _rises(row, body) else False
        return True if len(recurring) > 1 else None
    return False


def _rises(row: Sequence[str], body: _Body) -> bool:
    """Whether a row's numbers climb beyond the data's, as wavelengths or years in a header do."""
    pairs = [
        (value, [n for cell in body.columns[i] if (n := numerals.read_number(cell, "."))])
        for i in body.numeric
        if (value := numerals.read_number(row[i], ".")) is not None
    ]
    values = [value for value, _ in pairs]
    return (
        len(values) > 1
        and values in (sorted(values), sorted(values, reverse=True))
        and all(data and not min(data) / 2 <= value <= 2 * max(data) for value, data in pairs)
    )


def _uncommented(row: Sequence[str]) -> list[str]:
    """A header as numpy.savetxt writes it, less its comment mark."""
    first = row[0].lstrip("#%/ ")
    return [first, *row[1:]] if first else list(row[1:])


def _find_header(
    lines: list[int], rows: list[list[str]], body: _Body, source: str, findings: Findings
) -> tuple[int | None, int]:
    """The index of the header, if there is one, and of the first row after it and the titles."""
    start = next((index for index, row in enumerate(rows) if not body.is_title(row)), 0)
    if findings.given.header_row == 0:
        return None, start
    if wanted := findings.given.header_row:
        if wanted not in lines:
            raise InputError(f"Row {wanted} of {source} cannot be the header. Choose another row.")
        return lines.index(wanted), lines.index(wanted) + 1

    # Several rows of words may precede the numbers: titles as wide as the table, names, units.
    end = start
    while body.numeric and end < len(rows) - 1 and _has_only_words(rows[end], body):
        end += 1
    if end - start > 1:
        fitting = [i for i in range(start, end) if not body.is_title(rows[i])]
        return max(fitting, key=lambda i: (len(set(rows[i]) - {""}), -i)), end

    verdict = _is_header(rows[start], rows[start + 1 :], body)
    if verdict is None:
        findings.doubts.append(
            f"Row {lines[start]} of {source} was read as the header, but it could be data. "
            "Set the header row to none if it is."
        )
    if verdict is not False:
        return start, start + 1
    if start and is_comment(rows[start - 1]):
        for names in (_uncommented(rows[start - 1]), rows[start - 1]):
            if len(names) == body.width > 1 and _is_header(names, rows[start:], body):
                return start - 1, start
    if start and not is_comment(rows[start - 1]) and _filled(rows[start - 1]) > body.width / 2 > 1:
        findings.doubts.append(
            f"Row {lines[start - 1]} of {source} was skipped as a title, since it has "
            f"{counted(len(rows[start - 1]), 'field')} where the data has {body.width}. If it is "
            "the header, put quotes around names that hold the separator."
        )
    return None, start


def _has_only_words(row: Sequence[str], body: _Body) -> bool:
    kinds = body.numeric_kinds(row)
    return body.is_title(row) or (
        kinds["word"] > 0
        and kinds["number"] == 0
        and (
            len(body.numeric) > 1
            or not any(row[i] in body.columns[i] for i in body.wordy if i < len(row))
        )
    )


def find_grid(top: Sequence[Record], source: str, unit: str, findings: Findings) -> Grid:
    """Locate the table from its first rows, none of which is blank."""
    lines = [line for line, _ in top]
    rows = [[spell_cell(cell) for cell in cells] for _, cells in top]
    findings.show(source, zip(lines, rows, strict=True))
    if not rows:
        raise InputError(f"{source} is empty. Choose a file with rows of data.")
    findings.offer("header_row", {0: "None"} | {n: f"Row {n}" for n in lines[:30]})
    findings.offer("decimal", _DECIMALS)

    body = _Body(rows)
    at, start = _find_header(lines, rows, body, source, findings)
    findings.settle("header_row", 0 if at is None else lines[at])
    if start == len(rows):
        raise InputError(f"{source} has a header but no rows of data. Choose another file.")

    width, header = body.width, None
    if at is None:
        findings.assumptions.append("no header")
    else:
        header = rows[at]
        if is_comment(header) and (len(header) > width or header[0].lstrip("#%/")[:1] == " "):
            header = _uncommented(header)
        header = [" ".join(name.splitlines()) for name in header]
        if len(header) == width - 1 and any(body.columns[-1]):
            _check_row_names(body, lines[at], source)
            header = ["row names", *header]
        elif not any(body.columns[-1]):
            width = max(_extent(header), min(width, len(header)))
        width = max(width, _extent(header))
        header = (header + [""] * width)[:width]
    if skipped := start - (at is not None):
        findings.assumptions.append(f"{counted(skipped, unit)} above the data skipped")

    written = (cell for _, cells in top[start:] for cell in cells[:100] if isinstance(cell, str))
    decimal = findings.given.decimal or numerals.evident_decimal(map(str.strip, written))
    if decimal:
        findings.settle("decimal", decimal)
    if decimal == ",":
        findings.assumptions.append("decimal comma")
    return Grid(source, unit, lines[start], tuple(header) if header else None, width, decimal)


def _check_row_names(body: _Body, line: int, source: str) -> None:
    names = body.columns[0]
    if len(set(names)) < len(names) or any(_kind(n) == "number" and "." in n for n in names):
        raise InputError(
            f"The header in row {line} of {source} has {counted(body.width - 1, 'name')}, but the "
            f"rows have {body.width} fields. Add the missing name."
        )


def data_rows(records: Iterable[Record], grid: Grid) -> Iterator[Record]:
    """The rows of data, each as wide as the table. A ragged row is an error."""
    width = grid.width
    for line, cells in records:
        if line < grid.first_line:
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
    """Tell a comment from a row that starts with a value such as #N/A or #1."""
    first = spell_cell(cells[0])
    if first.casefold() in MISSING_AMONG_NUMBERS:
        return False
    return len(cells) != width or is_blank(cells[1:]) or first.lstrip("#%/")[:1] in ("", " ")


def without_footer(rows: list[Record], grid: Grid, findings: Findings) -> list[Record]:
    """The rows less any totals or remarks at the end, which are named in a doubt."""
    end = len(rows)
    while end > max(3, len(rows) - 5) and _is_footer(rows[end - 1][1], rows[: end - 1]):
        end -= 1
    for line, cells in rows[end:]:
        text = next(text for cell in cells if (text := spell_cell(cell)))
        findings.doubts.append(
            f"Skipped {grid.place(line)}, which starts with {quoted(text)} and looks like a total "
            "or a remark under the table."
        )
    return rows[:end]


def _is_footer(cells: Sequence[Cell], above: Sequence[Record]) -> bool:
    texts = [spell_cell(cell) for cell in cells]
    index, first = next((index, text) for index, text in enumerate(texts) if text)
    is_remark = _filled(texts) == 1 < len(above[0][1]) and _kind(first) == "word" and " " in first
    if not (is_remark or _TOTAL.fullmatch(first)):
        return False
    return not any(index < len(row) and spell_cell(row[index]) == first for _, row in above)


def as_variable(columns: Sequence[Column], grid: Grid) -> Variable:
    """The table of these columns, less the empty ones that margins and trailing separators make."""
    header = grid.header or ("",) * grid.width
    pairs = [
        (name, column)
        for name, column in zip(header, columns, strict=True)
        if name or column.few_values is None or len(column.few_values)
    ]
    if not pairs:
        raise InputError(f"{grid.source} holds no values. Choose a file with rows of data.")
    kept = [column for _, column in pairs]
    if grid.header and pairs[0][0] in ("", "row names") and len(kept) > 2 - bool(pairs[0][0]):
        first = kept[0].values
        if (first == first.round()).all() and len(set(first[:1000])) == len(first[:1000]):
            kept[0] = replace(kept[0], name="row names", aside="row names")
    return Variable("", tuple(kept), has_header=grid.header is not None)


def read_records(
    records: Sequence[Record], grid: Grid, findings: Findings, usual_decimal: str = "."
) -> Variable:
    """The table in rows that are all in memory."""
    body = without_footer([r for r in records if r[0] >= grid.first_line], grid, findings)
    rows = list(data_rows(body, grid))
    if not rows:
        raise InputError(f"{grid.source} has no rows of data. Choose another file.")
    check_table(grid.source, len(rows), grid.width)
    origin = Origin(findings, lambda row: grid.place(rows[row][0]), grid.decimal, usual_decimal)
    columns = zip(grid.names, zip(*(cells for _, cells in rows), strict=True), strict=True)
    return as_variable([read_cells(name, cells, origin) for name, cells in columns], grid)
