"""A loss matrix as text: typed on the command line, pasted, or kept in a CSV file."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from bdr_workbench.datasets import read_text
from bdr_workbench.datasets.dataset import PLAIN_NUMBER
from bdr_workbench.errors import InputError
from bdr_workbench.model.numbers import exact_number, parse_number
from bdr_workbench.phrases import listed
from bdr_workbench.theory.loss import LossMatrix

Cells = list[list[str]]

_LONGEST_TEXT = 4_000_000  # ample for 256 classes at full precision
_FORMULA_START = tuple("=+-@\t\r'")


def parse_loss(text: str, classes: Sequence[str]) -> LossMatrix:
    """A whole loss. Where it names its rows or columns, they are matched by name."""
    cells = split_cells(text)
    names = set(classes)
    while len(cells) > len(classes) and not any(cells[0][1:]) and not is_number(cells[0][0]):
        cells.pop(0)  # a title
    header = (
        [_as_typed(cell, names) for cell in cells.pop(0)] if _has_header(cells, classes) else []
    )
    firsts = [_as_typed(row[0], names) for row in cells]
    # Classes named by numbers look like losses, so only a corner cell above them tells.
    under_corner = bool(header) and header[0] not in names and names <= set(firsts)
    has_row_names = under_corner or not any(map(is_number, firsts))
    values = parse_block([row[1:] for row in cells] if has_row_names else cells)
    width = len(values[0])
    if len(header) not in (0, width, width + has_row_names):
        raise InputError(f"The loss has {len(header)} column names for {width} columns of numbers.")
    if has_row_names:
        values = [values[index] for index in _positions(firsts, classes, "row")]
    elif len(values) == len(classes) and names <= set(header):
        values = [values[index] for index in unnamed_rows(header, classes)]
    if header:
        header = header[-width:]
        # A column that is also a row is a class that is not in use here, and no extra action.
        known = names | set(firsts if has_row_names else ())
        extra = [name for name in header if name not in known]
        columns = _positions(header, [*classes, *extra], "column")
        return LossMatrix.of([[row[c] for c in columns] for row in values], classes, extra)
    spare = width - len(classes) if len(values) == len(classes) else 0
    return LossMatrix.of(values, classes, default_action_names(classes, spare))


def unnamed_rows(header: Sequence[str], classes: Sequence[str]) -> list[int]:
    """Each class's row, where rows with no names run in the order of the named columns."""
    in_order = [name for name in dict.fromkeys(header) if name in classes]
    return [in_order.index(name) for name in classes]


def read_loss(path: Path, classes: Sequence[str]) -> LossMatrix:
    if path.is_file() and path.stat().st_size > _LONGEST_TEXT:
        raise InputError(f"{path.name} is far too large to be a loss matrix. Choose another file.")
    return parse_loss(read_text(path), classes)


def default_action_names(taken: Sequence[str], count: int) -> list[str]:
    offers = ["reject", *(f"action {number}" for number in range(2, len(taken) + count + 2))]
    return [name for name in offers if name not in taken][: max(count, 0)]


def loss_as_csv(loss: LossMatrix) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["true class \\ action", *map(spreadsheet_text, loss.actions)])
    for name, row in zip(loss.classes, loss.cells, strict=True):
        writer.writerow([spreadsheet_text(name), *map(exact_number, row)])
    return text.getvalue()


def spreadsheet_text(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    risky = text.startswith(_FORMULA_START) and not PLAIN_NUMBER.fullmatch(text)
    return f"'{text}" if risky else text


def split_cells(text: str, decimal_comma: bool = False) -> Cells:
    """Rows of cells from a spreadsheet, a CSV file, or one line such as [0 1; 5 0]."""
    if len(text) > _LONGEST_TEXT:
        raise InputError("That text is far too long to be a loss matrix.")
    text = re.sub(r"\Asep=.\s", "", text.strip("\r\n "))
    if len(text.splitlines()) == 1 and "\t" not in text:
        text = re.sub(r"\]\s*,?\s*\[|;", "\n", text).strip("[]")
    lines = text.splitlines()
    readings = []
    for separator in "\t;" + "," * (not decimal_comma) + " ":
        try:
            readings.append(
                _filled(list(csv.reader(lines, delimiter=separator, skipinitialspace=True)))
            )
        except csv.Error:
            raise InputError("That text cannot be read as a table of losses.") from None
    # The first separator that leaves a number in the last cell is the one in use.
    split = [rows for rows in readings if any(len(row) > 1 for row in rows)]
    fitting = [rows for rows in split if len(rows[-1]) > 1 and is_number(rows[-1][-1])]
    return (fitting or split or readings)[0]


def parse_block(cells: Cells) -> list[list[float]]:
    if not cells or not cells[0]:
        raise InputError("The loss holds no numbers. Give a row for each true class.")
    for number, row in enumerate(cells, 1):
        if len(row) != len(cells[0]):
            raise InputError(
                f"Row {number} of the loss has {len(row)} entries, but row 1 has {len(cells[0])}. "
                "Give every row one entry for each action."
            )
    return [
        [_parse_cell(cell, row, column) for column, cell in enumerate(line, 1)]
        for row, line in enumerate(cells, 1)
    ]


def has_names(cells: Cells, classes: Sequence[str]) -> bool:
    """Whether a block names its columns or its rows."""
    return _has_header(cells, classes) or set(classes) <= {
        _as_typed(row[0], set(classes)) for row in cells if not is_number(row[0])
    }


def _has_header(cells: Cells, classes: Sequence[str]) -> bool:
    if len(cells) <= len(classes):
        return False
    names = set(classes)
    return not is_number(cells[0][-1]) or names <= {_as_typed(cell, names) for cell in cells[0]}


def _parse_cell(cell: str, row: int, column: int) -> float:
    try:
        return parse_number(cell)
    except InputError as error:
        raise InputError(f"Row {row}, column {column} of the loss: {error}") from None


def _filled(rows: Cells) -> Cells:
    """Without empty rows, and without the empty columns on either side."""
    rows = [[cell.strip() for cell in row] for row in rows if any(map(str.strip, row))]
    used = [index for row in rows for index, cell in enumerate(row) if cell]
    return [row[min(used) : max(used) + 1] for row in rows]


def is_number(cell: str) -> bool:
    try:
        parse_number(cell)
    except InputError:
        return False
    return True


def _as_typed(cell: str, names: set[str]) -> str:
    escaped = cell.startswith("'") and cell[1:].startswith(_FORMULA_START)
    return cell[1:] if escaped and (cell[1:] in names or cell not in names) else cell


def _positions(found: list[str], wanted: Sequence[str], noun: str) -> list[int]:
    if missing := [name for name in wanted if name not in found]:
        raise InputError(
            f"The loss has no {noun} for {listed(missing)}; it has {listed(found)}. Name rows and "
            "columns as the classes are named, or leave the names out."
        )
    if repeated := [name for name in dict.fromkeys(wanted) if found.count(name) > 1]:
        raise InputError(f"The loss has more than one {noun} for {listed(repeated)}. Keep one.")
    return [found.index(name) for name in wanted]
