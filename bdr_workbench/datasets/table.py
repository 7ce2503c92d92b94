"""Everything the files hold, as samples × columns."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.caching import cached_property
from bdr_workbench.datasets.dataset import are_numbers
from bdr_workbench.datasets.limits import MAX_CLASSES
from bdr_workbench.datasets.wording import spell_number
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted

# R writes no field over its row names, and does not count them as a column.
UNCOUNTED_ROW_NAMES = "R's row names"


class _Levels:
    """A field that reads as a plain tuple. The texts of a large column are given packed, and are
    unpacked only if someone asks for them all."""

    def __get__(self, column: "Column | None", owner: type) -> tuple[str, ...] | None:
        if column is None or column.texts is None:
            return None
        levels = vars(column)["_texts"] = tuple(column.texts)
        return levels

    def __set__(self, column: "Column", texts: Sequence[str] | None) -> None:
        vars(column)["_texts"] = texts


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Floats  # float64; in a text column, indices into levels; NaN is missing
    levels: _Levels = _Levels()
    is_label: bool = False  # the file or the layout says so
    is_nominal: bool = False  # the file says that these numbers are categories
    aside: str = ""  # why the column is no feature unless asked for, such as "dates"
    template: str = "{}"  # how its numbers were written, such as "{}%"
    stray: str = ""  # for numbers with a word among them: which word, and where
    test_gap: str = ""  # names the test file that lacks this column
    written: NDArray[Any] | None = None  # each cell's own text, if the reading was asked to keep it
    # Codes into the few texts that were read, kept until the files have been joined.
    spelling: tuple[Integers, list[str]] | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def texts(self) -> Sequence[str] | None:
        """The levels, without the cost of unpacking them."""
        texts: Sequence[str] | None = vars(self)["_texts"]
        return texts

    def renamed(self, name: str) -> "Column":
        return replace(self, name=name, levels=self.texts)

    def at(self, rows: Integers | Booleans | slice) -> "Column":
        written = None if self.written is None else self.written[rows]
        spelling = self.spelling and (self.spelling[0][rows], self.spelling[1])
        return replace(
            self, values=self.values[rows], levels=self.texts, written=written, spelling=spelling
        )

    def text(self, row: int) -> str:
        """A cell for display; empty when it is missing."""
        return self.spell(float(self.values[row]))

    def cells(self, rows: slice) -> list[str]:
        """A run of cells, as they were written where that is known."""
        if self.written is not None:
            return list(self.written[rows].tolist())
        values = self.values[rows].tolist()
        spelled = {value: self.spell(value) for value in set(values)}
        return [spelled[value] for value in values]

    def spell(self, value: float) -> str:
        if value != value:
            return ""
        if self.texts is not None:
            return self.texts[int(value)]
        return self.template.format(spell_number(value))

    @cached_property
    def few_values(self) -> Floats | None:
        """The distinct values in order, or None when they are too many to be classes."""
        if self.texts is not None:
            return np.arange(float(len(self.texts))) if len(self.texts) <= MAX_CLASSES else None
        # A glance at the top settles most measurements without sorting the whole column.
        if len(distinct(self.values[: 4 * MAX_CLASSES])) > MAX_CLASSES:
            return None
        values = distinct(self.values)
        return values if len(values) <= MAX_CLASSES else None


def distinct(values: Floats) -> Floats:
    """The values that occur, in order and without NaN."""
    gaps = np.isnan(values)
    present = values[~gaps] if gaps.any() else values
    if len(present) and present.min() >= 0 and present.max() < 2**16:
        whole = present.astype(np.intp)
        if (whole == present).all():  # counting is several times faster than sorting
            return np.flatnonzero(np.bincount(whole)).astype(float)
    return np.unique(present)


def text_column(name: str, codes: Integers, texts: Sequence[str | None], **facts: Any) -> Column:
    """The column of texts[code] for each code. None, and the code -1, are missing."""
    order = [index for index, text in enumerate(texts) if text is not None]
    order.sort(key=lambda index: texts[index] or "")
    ordered = np.array(texts, dtype=object)[order]
    is_new = np.ones(len(order), dtype=bool)
    is_new[1:] = ordered[1:] != ordered[:-1]
    lookup = np.full(len(texts) + 1, np.nan)
    lookup[order] = np.cumsum(is_new) - 1
    return Column(name, lookup[codes], tuple(ordered[is_new].tolist()), **facts)


def nominal_column(name: str, codes: Integers, levels: Sequence[str | None]) -> Column:
    """A column whose file declares its categories. They may be numbers, and some may be unused."""
    is_used = np.bincount(codes[codes >= 0], minlength=len(levels)) > 0
    texts = [level if used else None for level, used in zip(levels, is_used, strict=True)]
    names = [text for text in texts if text is not None]
    if are_numbers(names) and len(set(map(float, names))) == len(names):
        return Column(
            name, np.array([*texts, None], dtype=object).astype(float)[codes], is_nominal=True
        )
    return text_column(name, codes, texts)


def coded(column: Column) -> tuple[Integers, list[str]]:
    """Any column as codes into a list of texts, with -1 for missing."""
    if column.texts is not None:
        return np.fmax(column.values, -1).astype(np.int32), list(column.texts)
    values = distinct(column.values) if column.few_values is None else column.few_values
    codes = np.searchsorted(values, column.values)
    codes[np.isnan(column.values)] = -1
    return codes, [column.spell(value) for value in values.tolist()]


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    is_test: Booleans | None = None
    image_shape: tuple[int, int] | None = None  # height and width
    pixels: tuple[str, ...] = ()  # the columns that make up the image, row by row
    unused: tuple[str, ...] = ()  # variables, sheets and files that are not in the table

    def __len__(self) -> int:
        return len(self.columns[0])

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {column.name: column for column in self.columns}

    def column(self, key: str | int) -> Column:
        """The column with this name or, failing that, at this position counted from 1."""
        text = str(key).strip()
        if isinstance(key, str):
            if key in self._by_name:
                return self._by_name[key]
            alike = [c for c in self.columns if c.name.casefold() == text.casefold()]
            if len(alike) == 1:
                return alike[0]
        counted = [column for column in self.columns if column.aside != UNCOUNTED_ROW_NAMES]
        if text.isdecimal() and 1 <= int(text) <= len(counted):
            return counted[int(text) - 1]
        raise InputError(
            f"{self.name} has no column {quoted(text)}. Give a position from 1 to "
            f"{len(counted)} or one of the names {listed(self._by_name, most=20)}."
        )
