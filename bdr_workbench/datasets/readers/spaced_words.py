"""Spaces that separate nothing in a table separated by spaces: Iris setosa, 2024-01-31 12:00."""

from collections.abc import Sequence

from bdr_workbench.datasets.body import are_row_names, kind_of
from bdr_workbench.datasets.numerals import is_date


def joined(cells: Sequence[str]) -> list[str]:
    """A row with each run of words, or of a date and a time, made one cell. A row without numbers
    is a header or a title, and stays as it is."""
    kinds = ["date" if is_date(cell) else kind_of(cell) for cell in cells]
    if "number" not in kinds:
        return list(cells)
    row = list(cells[:1])
    for before, kind, cell in zip(kinds, kinds[1:], cells[1:], strict=False):
        if before == kind == "word" or (before == kind == "date" and is_date(f"{row[-1]} {cell}")):
            row[-1] += f" {cell}"
        else:
            row.append(cell)
    return row


def _are_one_name(phrases: set[tuple[str, ...]]) -> bool:
    """Whether words belong together. Two columns of categories would occur in more pairs."""
    if len(set(map(len, phrases))) > 1:
        return True
    return len(phrases) == max(len(set(words)) for words in zip(*phrases, strict=True))


def should_join(rows: Sequence[Sequence[str]], first: Sequence[str]) -> bool | None:
    """Whether the rows of data have phrases in them. None for "they seem to, but may not"."""
    if not rows or max(map(len, rows)) > 1000:
        return False
    if all(kind_of(cell) != "word" and not is_date(cell) for row in rows[:20] for cell in row):
        return False
    whole = [joined(row) for row in rows]
    width = len(whole[0])
    if any(len(row) != width for row in whole) or all(len(row) == width for row in rows):
        return False
    is_header = all(kind_of(cell) == "word" for cell in first)
    if is_header and len(first) >= max(map(len, rows)):
        return False
    is_even = len(set(map(len, rows))) == 1
    has_row_names = are_row_names([row[0] for row in rows]) and not is_date(rows[0][0])
    if is_header and is_even and has_row_names and len(first) == len(rows[0]) - 1:
        return False  # R leaves out the name of the row names
    if is_header and width - len(first) in (0, 1):
        return True
    columns = [{tuple(cell.split()) for cell in column} for column in zip(*whole, strict=True)]
    phrases = [words for words in columns if max(map(len, words)) > 1]
    if len(phrases) == 1 and len(phrases[0]) <= len(rows) / 2 and _are_one_name(phrases[0]):
        return None
    return False
