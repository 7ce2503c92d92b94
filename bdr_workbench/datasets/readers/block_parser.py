"""One block of delimited text through pandas, learning from each block how to ask for the next."""

import io
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from bdr_workbench.datasets.body import COMMENT_MARKS
from bdr_workbench.datasets.cells import MISSING_AMONG_NUMBERS
from bdr_workbench.datasets.grid import Grid
from bdr_workbench.datasets.packed import bytes_of
from bdr_workbench.datasets.readers.column_store import (
    Piece,
    any_starts_with,
    gaps_of,
    holds,
)
from bdr_workbench.datasets.readers.dialect import Dialect

_LONGEST_PACKED = 128
_WIDE = 50
_FEW_TEXTS = 5
_TIDY = Dialect("\t")


class BlockParser:
    """Several threads share one. What it learns only saves work, so a lost update does no harm."""

    def __init__(self, grid: Grid, wordy: Collection[int], varied: Mapping[int, int]) -> None:
        """`varied` are the text columns that seldom repeat, each with the length to expect."""
        self._width, self._decimal = grid.width, grid.decimal or "."
        self._last_name = grid.names[-1]
        self.types: dict[int, str] = dict.fromkeys(wordy, "category")
        self.types |= {index: _packed_type(length + 8) for index, length in varied.items()}
        # Each spelling of "missing" slows pandas down, so it is told only those that turn up.
        self._markers: frozenset[str] = frozenset()
        # Told any column's type, pandas wraps each column twice, which a wide table feels.
        self._is_typed = grid.width < _WIDE or bool(varied)

    def expect(self, texts: Iterable[str]) -> bool:
        """Take note of any markers of a missing value among the texts; True if one is new."""
        found = {text for text in texts if text.strip().casefold() in MISSING_AMONG_NUMBERS}
        self._markers |= found
        return bool(found)

    def parse(self, data: bytes, dialect: Dialect = _TIDY) -> list[Piece]:
        types, markers, is_typed = dict(self.types), self._markers, self._is_typed
        numeric = [index for index in range(self._width) if index not in types]
        missing: Any = dict.fromkeys(numeric, markers) if markers else None
        asked: Any = types if types and is_typed else None
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if dialect.separator == " " else dialect.separator,
            quotechar=dialect.quote,
            decimal="." if self._decimal == dialect.separator else self._decimal,
            header=None,
            index_col=False,
            skipinitialspace=b" " in data,
            keep_default_na=False,
            na_values=missing,
            dtype=asked,
            low_memory=False,
        )
        kinds = frame.dtypes.tolist()
        pieces = _pieces(frame, kinds)
        is_spoilt = False
        for index, kind in types.items():
            piece = pieces[index]
            if _is_retyped(kinds[index]):
                self.types[index], self._is_typed, is_spoilt = "object", True, True
            elif not isinstance(piece, tuple):
                piece.tobytes().decode()  # pandas does not check what it does not decode
                if bytes_of(piece)[:, -1].any():  # some text may have been cut short
                    self.types[index], is_spoilt = _packed_type(2 * int(kind[1:])), True
                if holds(piece, " ") or holds(piece, "\t"):
                    piece = np.strings.strip(piece)
                pieces[index] = piece.astype(f"S{max(1, np.strings.str_len(piece).max())}")
        unread = (p for i, p in enumerate(pieces) if isinstance(p, tuple) and i not in types)
        texts = (text for _, texts in unread for text in texts if text not in markers)
        return self.parse(data, dialect) if self.expect(texts) or is_spoilt else pieces

    def parse_plain(self, data: bytes, dialect: Dialect) -> list[Piece] | None:
        """The block's columns, or None unless each line is plainly one whole row."""
        try:
            pieces = None if dialect.joins_phrases or dialect.frame else self.parse(data, dialect)
        except (ValueError, IndexError):
            return None
        if (
            pieces is None
            or len(pieces) != self._width
            or any(holds(piece, "\n") for piece in pieces)
            or any_starts_with(pieces[0], COMMENT_MARKS)
            or self._repeats_header(pieces[-1])
            or _may_be_padded(data, pieces, dialect.separator)
        ):
            return None
        return pieces

    def _repeats_header(self, last: Piece) -> bool:
        return isinstance(last, tuple) and self._last_name in last[1]


def _packed_type(length: int) -> str:
    return f"S{length}" if length <= _LONGEST_PACKED else "object"


def _is_retyped(kind: Any) -> bool:
    """pandas makes 007 a 7, and TRUE a True, when all the texts in a block allow it."""
    return (kind.categories.dtype if isinstance(kind, pd.CategoricalDtype) else kind).kind in "biuf"


def _pieces(frame: pd.DataFrame, kinds: list[Any]) -> list[Piece]:
    texts = [index for index, kind in enumerate(kinds) if kind.kind not in "iuf"]
    if len(kinds) < _WIDE or len(texts) > _FEW_TEXTS:
        return [_piece(column) for _, column in frame.items()]
    # One copy of all the numbers is quicker than a Series for each column.
    pieces = {index: _piece(frame[index]) for index in texts}
    for index in texts:
        frame.isetitem(index, 0.0)
    return [pieces.get(index, own) for index, own in enumerate(frame.to_numpy(float).T)]


def _piece(column: "pd.Series[float]") -> Piece:
    if column.dtype.kind in "iufS":
        return column.to_numpy()
    if column.dtype == "category":
        coded = pd.Categorical(column)
        codes, texts = coded.codes, coded.categories.tolist()
    else:
        codes, found = column.factorize()
        texts = found.tolist()
    return codes, list(map(str, texts))


def _may_be_padded(data: bytes, pieces: list[Piece], separator: str) -> bool:
    """Whether a line may be short or hold nothing. Either ends in a gap."""
    is_empty = gaps_of(pieces[-1])
    if not is_empty.any():
        return False
    for piece in pieces:
        is_empty &= gaps_of(piece)
    if is_empty.any() or any(holds(piece, separator) for piece in pieces):
        return True
    # pandas refuses a long row, so the right number of fields in all means no short one.
    characters = np.frombuffer(data, np.uint8)
    if separator == " ":
        is_space = characters <= ord(" ")
        fields = np.count_nonzero(is_space[:-1] & ~is_space[1:]) + (not is_space[0])
    else:
        fields = np.count_nonzero(characters == ord(separator)) + len(is_empty)
    return bool(fields != len(is_empty) * len(pieces))
