"""Text in which blocks of numbers follow one another, each under a line that names its class."""

from collections.abc import Sequence
from itertools import groupby

from bdr_workbench.datasets.body import is_blank, is_comment, kind_of
from bdr_workbench.datasets.grid import Record

_FEWEST_ROWS = 3


def _is_heading(record: Record) -> bool:
    first = str(record[1][0]).strip()
    return is_comment(record[1]) or kind_of(first) == "word"


def _has_labels(rows: Sequence[Record]) -> bool:
    edges = ([str(cells[edge]).strip() for _, cells in rows] for edge in (0, -1))
    return len(rows[0][1]) > 1 and any(len(set(cells)) <= min(30, len(rows) / 4) for cells in edges)


def sections(records: Sequence[Record]) -> dict[str, list[Record]]:
    """The rows of each block, with any header; nothing if the text is not made up that way."""
    used = (record for record in records if not is_blank(record[1]))
    runs = groupby(used, _is_heading)
    found: dict[str, list[Record]] = {}
    every: list[Record] = []
    for is_heading, run in runs:
        heading, rows = list(run), list(next(runs, (False, ()))[1])
        if not is_heading or len(rows) < _FEWEST_ROWS:
            return {}
        is_header = len(heading) > 1 and len(heading[-1][1]) == len(rows[0][1]) > 1
        header = [heading.pop()] if is_header else []
        name = " ".join(map(str, heading[-1][1])).strip("#%/:=- ")
        # A row of data with a word in its first cell is no heading.
        numbers = [cell for cell in name.split() if kind_of(cell) == "number"]
        if not name or name in found or len(numbers) > 1 or "." in "".join(numbers):
            return {}
        found[name] = header + rows
        every += rows
    is_table = len(found) > 1 and len({len(cells) for _, cells in every}) == 1
    if not is_table or _has_labels(every) or not _are_alike(list(found), len(every[0][1])):
        return {}
    return found


def _are_alike(names: Sequence[str], width: int) -> bool:
    """A header and a stray word further down are not two headings."""
    return width > 1 and (
        len({name.split()[0] for name in names}) == 1
        or all(len(name.split()) != width for name in names[1:])
    )
