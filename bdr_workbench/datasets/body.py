"""What the lines of a table are like: blanks, comments, titles and rows of data."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bdr_workbench.datasets import numerals
from bdr_workbench.datasets.cells import MISSING_AMONG_NUMBERS, Cell
from bdr_workbench.datasets.label_guess import LABEL_WORDS

COMMENT_MARKS = ("#", "%", "//")


def is_blank(cells: Sequence[Cell]) -> bool:
    return not any(cell.strip() if isinstance(cell, str) else True for cell in cells)


def is_comment(cells: Sequence[Cell]) -> bool:
    first = cells[0].strip() if isinstance(cells[0], str) else ""
    return first.startswith(COMMENT_MARKS) and first.casefold() not in MISSING_AMONG_NUMBERS


@lru_cache(maxsize=4096)  # the top of a table is looked at several times, and repeats itself
def kind_of(text: str) -> str:
    if text.casefold() in MISSING_AMONG_NUMBERS:
        return "gap"
    return "number" if numerals.is_number(text) or numerals.is_date(text) else "word"


def filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def extent(cells: Sequence[str]) -> int:
    """How many cells there are up to the last that is not empty."""
    return next((index for index in range(len(cells), 0, -1) if cells[index - 1]), 0)


def are_row_names(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) and not any(
        "." in cell and kind_of(cell) == "number" for cell in cells
    )


def names_a_label(row: Sequence[str]) -> bool:
    return any(cell.casefold() in LABEL_WORDS and len(cell) > 1 for cell in row)


def words_in(rows: Sequence[Sequence[str]], index: int) -> set[str]:
    return {row[index].casefold() for row in rows if index < len(row)}


class Body:
    """What the data rows are like, judged by those far enough down to be past any titles."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        rows = [row for row in rows if not is_comment(row)] or rows
        self._length = len(rows)
        lower = rows[min(len(rows) // 2, 20) :]
        self.width = Counter(map(len, lower)).most_common(1)[0][0]
        self.rows = [row for row in lower if len(row) == self.width]
        self.filled = sorted(map(filled, self.rows))[len(self.rows) // 2]
        self.columns = list(zip(*self.rows, strict=True))
        kinds = [Counter(map(kind_of, column[:30])) for column in self.columns]
        self.numeric = [index for index, n in enumerate(kinds) if n["number"] > n["word"]]
        self.wordy = [index for index, n in enumerate(kinds) if n["word"] > n["number"]]

    def numeric_kinds(self, row: Sequence[str]) -> Counter[str]:
        """What a row has in the columns where the data has numbers."""
        return Counter(kind_of(row[index]) for index in self.numeric if index < len(row))

    def known_words(self, row: Sequence[str]) -> int:
        return sum(bool(row[i]) and row[i] in self.columns[i] for i in self.wordy if i < len(row))

    def new_words(self, row: Sequence[str], below: Sequence[Sequence[str]]) -> int:
        """In how many columns of recurring words the row has one that never recurs, which is more
        likely to name the column than a class. Zero if any of its words does recur."""
        seen = {i: words_in(below, i) for i in self.wordy if i < len(row)}
        if any(
            row[i].casefold() in words or kind_of(row[i]) != "word" for i, words in seen.items()
        ):
            return 0
        return sum(len(words) <= len(below) / 2 for words in seen.values())

    def strange_words(self, row: Sequence[str], below: Sequence[Sequence[str]]) -> int:
        """How many words stand over numbers, or over a few other words that keep recurring."""
        seen = {i: words_in(below, i) for i in self.wordy if kind_of(row[i]) == "word"}
        return self.numeric_kinds(row)["word"] + sum(
            row[i].casefold() not in words and len(words) <= len(below) / 4
            for i, words in seen.items()
        )

    def is_title(self, row: Sequence[str]) -> bool:
        numbers = self.numeric_kinds(row)["number"]
        if self.states_size(row):
            return True
        if self.leaves_row_numbers_unnamed(row):
            return False
        if len(row) == self.width and numbers > len(self.numeric) / 2:
            return is_comment(row) and 0 in self.numeric
        if is_comment(row):
            return True
        # A ragged or mostly empty row of data must not vanish.
        values = sum(kind_of(cell) != "gap" for cell in row)
        if numbers + self.known_words(row) == values or numbers > max(1, len(self.numeric) / 2):
            return False
        if len(row) != self.width and kind_of(row[0]) == "number":
            return False
        is_lone = filled(row) == 1 and (
            self.filled > 2 or len(row) == self.width == self.filled == 2
        )
        return is_lone or filled(row) <= self.filled / 2 - 1 or abs(len(row) - self.width) > 1

    def states_size(self, row: Sequence[str]) -> bool:
        """Whether it is a line such as "150 4", which some programs put above a matrix, and
        scikit-learn follows with the names of the classes."""
        if len(row) <= 3 and len(row) < self.width > 2 and all(map(str.isdecimal, row)):
            numbers = set(map(int, row))
            has_width = len(row) == 1 or not numbers.isdisjoint((self.width, self.width - 1))
            return has_width and max(numbers) >= self._length - 2 > 3
        if len(row) < 2 or not all(map(str.isdecimal, row[:2])) or self.width < 3:
            return False
        if any(kind_of(cell) != "word" for cell in row[2:] if cell) or self.known_words(row):
            return False
        if len(row) == self.width and self.wordy:
            return False
        is_long_enough = int(row[0]) >= self._length - 2
        return is_long_enough and self.width - int(row[1]) in (0, 1)

    def leaves_row_numbers_unnamed(self, row: Sequence[str]) -> bool:
        """Whether it is a header as R and pandas write one, with nothing over the row numbers."""
        if len(row) != self.width or row[0] or self.known_words(row) > max(0, self.width - 2) / 2:
            return False
        numbers = [int(cell) for cell in self.columns[0][:10] if cell.isdecimal()]
        is_count = len(numbers) > 2 and numbers == list(
            range(numbers[0], numbers[0] + len(numbers))
        )
        return is_count and all(
            kind_of(cell) == "word" or cell == str(index) for index, cell in enumerate(row[1:])
        )

    def is_words_over_numbers(self, row: Sequence[str]) -> bool:
        kinds = self.numeric_kinds(row)
        return kinds["word"] > 0 and kinds["number"] == 0 and not self.known_words(row)

    def is_dashes_over_numbers(self, row: Sequence[str]) -> bool:
        """Whether it is a row of units in which no column has one."""
        is_dashes = all(cell in ("", "-", "–", "—") for cell in row)
        return is_dashes and len(row) > 1 and bool(self.numeric) and not self.known_words(row)

    @property
    def may_have_row_names(self) -> bool:
        return are_row_names(self.columns[0])
