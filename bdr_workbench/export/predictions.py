"""Predictions, and any other columns, as CSV."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec
import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets import Column, Table
from bdr_workbench.datasets.table import text_column
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.export.files import replacing
from bdr_workbench.model.analysis import Analysis
from bdr_workbench.model.loss_text import spreadsheet_text
from bdr_workbench.model.predictions import predict
from bdr_workbench.progress import Progress, unwatched

_BATCH_CELLS = 2**16
# A spreadsheet set up for another country also splits at semicolons and tabs.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')
_DECIDING_SHARE = 0.6


def save_predictions(
    analysis: Analysis, paths: Sequence[Path], output: Path, progress: Progress = unwatched
) -> tuple[str, ...]:
    """Write the rule's verdict on each row of the files, and return notes on how it was reached."""
    share = _DECIDING_SHARE
    predictions = predict(analysis, paths, lambda done, text: progress(share * done, text))
    save_columns(
        predictions.table.columns,
        output,
        (*paths, *analysis.project.source.files),
        lambda done, text: progress(share + (1 - share) * done, text),
    )
    return predictions.notes


def save_table(table: Table, output: Path, inputs: Iterable[Path] = ()) -> None:
    """Write a table so that it opens again as it is, with its test rows."""
    columns = list(table.columns)
    is_marked = any({"train", "test"} == set(c.texts or ()) for c in columns if c.aside)
    if table.is_test is not None and not is_marked:
        *_, name = unique_names([*(column.name for column in columns), "split"])
        columns.append(text_column(name, table.is_test.astype(np.intp), ["train", "test"]))
    save_columns(columns, output, inputs)


def save_columns(
    columns: Sequence[Column],
    output: Path,
    inputs: Iterable[Path] = (),
    progress: Progress = unwatched,
) -> None:
    """Write named columns of one length, with every digit and with no text as a formula."""
    count = len(columns[0])
    header = ",".join(_quoted([spreadsheet_text(column.name) for column in columns]))
    # Excel needs the mark to read UTF-8, and some programs trip over it, so only then is it there.
    is_ascii = header.isascii() and all("".join(c.texts or c.template).isascii() for c in columns)
    step = 1 + _BATCH_CELLS // len(columns)
    with replacing(output, inputs) as stream:
        stream.write(f"{header}\n".encode("utf-8" if is_ascii else "utf-8-sig"))
        for start in range(0, count, step):
            progress(start / count, f"Writing {output.name}")
            stream.write(_lines(columns, slice(start, start + step)).encode())


def _lines(columns: Sequence[Column], rows: slice) -> str:
    parts = [
        _numbers(column.values[rows])
        if _are_plain_numbers(column, rows)
        else _quoted(_safe_cells(column, rows))
        for column in columns
    ]
    if len(parts) == 1:  # an empty line would be no row
        parts = [[cell or '""' for cell in parts[0]]]
    return "\n".join(map(",".join, zip(*parts, strict=True))) + "\n"


def _are_plain_numbers(column: Column, rows: slice) -> bool:
    is_bare = column.written is None and column.texts is None and column.template == "{}"
    return is_bare and not np.isinf(column.values[rows]).any()


def _numbers(values: Floats) -> list[str]:
    """The fewest digits that read back exactly; several times faster than repr."""
    text = msgspec.json.encode(values.tolist()).decode()[1:-1] + ","
    return text.replace(".0,", ",").replace("null", "").split(",")[:-1]


def _safe_cells(column: Column, rows: slice) -> list[str]:
    cells = column.cells(rows)
    if column.texts is not None:
        safe = {cell: spreadsheet_text(cell) for cell in set(cells)}
        return [safe[cell] for cell in cells]
    for row in np.flatnonzero(~np.isfinite(column.values[rows])).tolist():
        cells[row] = spreadsheet_text(cells[row])
    return cells


def _quoted(cells: list[str]) -> list[str]:
    if not _NEEDS_QUOTES.search("".join(cells)):
        return cells
    return ['"' + c.replace('"', '""') + '"' if _NEEDS_QUOTES.search(c) else c for c in cells]
