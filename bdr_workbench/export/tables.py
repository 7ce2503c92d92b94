"""A table on screen, as CSV."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from bdr_workbench.datasets.dataset import PLAIN_NUMBER
from bdr_workbench.export.files import write_file
from bdr_workbench.model.loss_text import spreadsheet_text
from bdr_workbench.progress import Progress, unwatched


def save_texts(
    lines: Iterable[Sequence[str]],
    count: int,
    path: Path,
    progress: Progress = unwatched,
) -> None:
    """Every cell is quoted, because a spreadsheet of another country also splits at semicolons."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL, lineterminator="\n")
    for number, line in enumerate(lines):
        progress(number / count, f"Writing {path.name}")
        writer.writerow(spreadsheet_text(_as_number(cell)) for cell in line)
    write_file(path, text.getvalue().encode("utf-8-sig"), progress=progress)


def _as_number(cell: str) -> str:
    """Numbers on screen have a typographic minus, which a spreadsheet takes for text."""
    plain = cell.replace("−", "-")
    return plain if PLAIN_NUMBER.fullmatch(plain) else cell
