"""Gathering a column of a large file block by block."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Booleans, Integers
from bdr_workbench.datasets.cells import Cell, Origin, number_column, read_coded
from bdr_workbench.datasets.many_texts import read_packed
from bdr_workbench.datasets.packed import Packed, PackedTexts
from bdr_workbench.datasets.table import Column

# Numbers, packed texts, or codes into a list of texts with -1 for an empty cell.
Piece: TypeAlias = NDArray[Any] | tuple[Integers, list[str]]


def length_of(piece: Piece) -> int:
    return len(piece[0] if isinstance(piece, tuple) else piece)


def is_text(piece: Piece) -> bool:
    return isinstance(piece, tuple) or piece.dtype.kind == "S"


def holds(piece: Piece, character: str) -> bool:
    if isinstance(piece, tuple):
        return character in "".join(piece[1])
    return is_text(piece) and character.encode() in piece.tobytes()


def any_starts_with(piece: Piece, marks: tuple[str, ...]) -> bool:
    if isinstance(piece, tuple):
        return any(text.startswith(marks) for text in piece[1])
    return any(
        holds(piece, mark[0]) and np.strings.startswith(piece, mark.encode()).any()
        for mark in marks
    )


def gaps_of(piece: Piece) -> Booleans:
    if isinstance(piece, tuple):
        codes, texts = piece
        return np.array([*(not text.strip() for text in texts), True])[codes]
    gaps: Booleans = piece == b"" if is_text(piece) else np.isnan(piece)
    return gaps


class ColumnStore:
    """Pieces are copied in as they come, so that the file's data is in memory only once."""

    def __init__(self, capacity: int, is_text: bool) -> None:
        self._values: NDArray[Any] = np.empty(capacity, np.intp if is_text else float)
        self._rows = 0
        self._texts: dict[Cell, int] = {}
        self._packed: dict[int, Packed] = {}  # by first row
        self._is_text = is_text
        self.turned_to_text = False  # so it must be read again, to keep its numbers as written

    def add(self, piece: Piece) -> None:
        if is_text(piece) and not self._is_text:
            self.turned_to_text = True
            return
        end = self._rows + length_of(piece)
        if end > len(self._values):
            self._values = np.resize(self._values, end + end // 2)
        if isinstance(piece, tuple):
            self._add_coded(self._rows, *piece)
        elif self._is_text:
            self._packed[self._rows] = piece
        else:
            self._values[self._rows : end] = piece
        self._rows = end

    def _add_coded(self, start: int, codes: Integers, texts: list[str]) -> None:
        empty = [""] if codes.min() < 0 else []
        lookup = [self._texts.setdefault(text, len(self._texts)) for text in texts + empty]
        self._values[start : start + len(codes)] = np.array(lookup)[codes.astype(np.intp)]

    def column(self, name: str, origin: Origin) -> Column:
        values = self._values[: self._rows]
        if not self._is_text:
            return number_column(name, values, origin.findings)
        if not self._texts:
            return read_packed(name, self._take_packed(), origin)
        for start, packed in self._packed.items():  # other blocks had texts too long to pack
            self._add_coded(start, np.arange(len(packed)), list(PackedTexts(packed)))
        return read_coded(name, values, list(self._texts), origin)

    def _take_packed(self) -> Packed:
        pieces, self._packed = self._packed, {}
        return np.concatenate(list(pieces.values()))
