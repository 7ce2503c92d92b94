"""Gathering a column of a large file block by block."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Booleans, Floats, Integers
from bdr_workbench.datasets.cells import Cell, Origin, number_column, read_coded
from bdr_workbench.datasets.table import Column

# Numbers, or codes into a list of texts with -1 for an empty cell.
Piece: TypeAlias = Floats | Integers | tuple[Integers, list[str]]


def length_of(piece: Piece) -> int:
    return len(piece[0] if isinstance(piece, tuple) else piece)


def gaps_of(piece: Piece) -> Booleans:
    if isinstance(piece, tuple):
        codes, texts = piece
        return np.array([*(not text.strip() for text in texts), True])[codes]
    return np.isnan(piece)


class ColumnStore:
    """Pieces are copied in as they come, so that the file's data is in memory only once."""

    def __init__(self, capacity: int, is_text: bool) -> None:
        self._values: NDArray[Any] = np.empty(capacity, np.intp if is_text else float)
        self._rows = 0
        self._texts: dict[Cell, int] = {}
        self.is_text = is_text
        self.turned_to_text = False  # so it must be read again, to keep its numbers as written

    def add(self, piece: Piece) -> None:
        if isinstance(piece, tuple) and not self.is_text:
            self.turned_to_text = True
            return
        end = self._rows + length_of(piece)
        if end > len(self._values):
            self._values = np.resize(self._values, end + end // 2)
        if isinstance(piece, tuple):
            codes, texts = piece
            empty = [""] if codes.min() < 0 else []
            lookup = [self._texts.setdefault(text, len(self._texts)) for text in texts + empty]
            self._values[self._rows : end] = np.array(lookup)[codes.astype(np.intp)]
        else:
            self._values[self._rows : end] = piece
        self._rows = end

    def column(self, name: str, origin: Origin) -> Column:
        values = self._values[: self._rows]
        if self.is_text:
            return read_coded(name, values, list(self._texts), origin)
        return number_column(name, values, origin.findings)
