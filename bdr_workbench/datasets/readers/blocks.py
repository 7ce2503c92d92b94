"""Large delimited text, parsed by pandas a block at a time on several threads.

pandas pads short rows and knows nothing of comments or totals. A block that shows any sign of
those goes through the same row checks as a small file, so that both give one result.
"""

import csv
import io
import os
from collections import deque
from collections.abc import Collection, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets.cells import (
    MISSING_AMONG_NUMBERS,
    Cell,
    Origin,
    number_column,
    read_coded,
)
from bdr_workbench.datasets.grid import Grid, Record, as_variable, data_rows, without_footer
from bdr_workbench.datasets.header import COMMENT_MARKS, kind_of
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CELLS, MAX_ROWS, check_table
from bdr_workbench.datasets.readers.dialect import Dialect, OpenQuoteError
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.text import decode
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError

BLOCK_BYTES = 2**21
BLOCK_BYTES_PER_COLUMN = 2**13
_TAIL_BYTES = 2**11
_MISSING = {
    spelling
    for marker in MISSING_AMONG_NUMBERS
    for spelling in (marker, marker.upper(), marker.title(), "NaN")
}

_Piece = Floats | tuple[Integers, list[str]]  # numbers, or codes into texts


@dataclass(frozen=True)
class _Block:
    offset: int
    size: int
    rows: int
    pieces: list[_Piece]


class BlockReader:
    def __init__(self, stream: BinaryIO, dialect: Dialect, grid: Grid, findings: Findings) -> None:
        self._stream, self._dialect, self._grid, self._findings = stream, dialect, grid, findings
        self._size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        for _ in range(grid.first_line - 1):
            stream.readline()
        self._start = stream.tell()
        self._spans: list[tuple[int, int, int]] = []  # offset, size and rows of each block

    def read(self, head: str) -> Variable:
        self._check_length(head)
        top = islice(data_rows(self._dialect.records(head, self._grid.source), self._grid), 20)
        wordy = {i for _, row in top for i, cell in enumerate(row) if kind_of(str(cell)) == "word"}
        pieces = self._read_pieces(wordy)
        # A column that turns to text part way is read again, to keep its numbers as written.
        if mixed := {i for i, column in enumerate(pieces) if len(set(map(type, column))) > 1}:
            pieces.clear()
            pieces = self._read_pieces(wordy | mixed)
        origin = Origin(
            self._findings, self._locate, self._grid.decimal, self._dialect.usual_decimal
        )
        columns = []
        for name, column in zip(self._grid.names, pieces, strict=True):
            self._findings.progress(1.0, f"Reading {self._grid.source}")
            columns.append(_join(name, column, origin))
            column.clear()
        return as_variable(columns, self._grid)

    def _check_length(self, head: str) -> None:
        """Count the lines first when the head suggests that there may be too many."""
        expected = self._size * (head.count("\n") + 1) / len(head)
        if expected > min(MAX_ROWS, MAX_CELLS / self._grid.width) / 2:
            rows = 0
            for _, data in self._raw_blocks():
                ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
                blank = 2 if b"\r" in data[:_TAIL_BYTES] else 1
                rows += int((np.diff(ends, prepend=-1) > blank).sum())
                check_table(self._grid.source, rows, self._grid.width)
                self._findings.progress(0.0, f"Counting the rows of {self._grid.source}")

    def _raw_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines from the first row of data on. The last few come in a block of their own."""
        offset = self._start
        while offset < self._size:
            # A wide table needs more rows in a block to repay pandas' cost per column.
            wanted = max(BLOCK_BYTES, self._grid.width * BLOCK_BYTES_PER_COLUMN)
            left = self._size - offset
            end = offset + (left if left <= _TAIL_BYTES else min(wanted, left - _TAIL_BYTES))
            self._stream.seek(end)
            data = self._read_at(offset, end - offset + len(self._stream.readline()))
            if not data:
                return
            yield offset, data
            offset += len(data)

    def _read_at(self, offset: int, size: int) -> bytes:
        self._stream.seek(offset)
        return self._stream.read(size)

    def _line_at(self, offset: int) -> int:
        return 1 + sum(
            self._read_at(start, min(BLOCK_BYTES, offset - start)).count(b"\n")
            for start in range(0, offset, BLOCK_BYTES)
        )

    def _read_pieces(self, wordy: Collection[int]) -> list[list[_Piece]]:
        pieces: list[list[_Piece]] = [[] for _ in range(self._grid.width)]
        self._spans = []
        rows = 0
        for block in self._blocks(wordy):
            rows += block.rows
            check_table(self._grid.source, rows, self._grid.width)
            self._spans.append((block.offset, block.size, block.rows))
            for column, piece in zip(pieces, block.pieces, strict=True):
                column.append(piece)
            done = (block.offset + block.size) / self._size
            self._findings.progress(done, f"Reading {self._grid.source}")
        return pieces

    def _blocks(self, wordy: Collection[int]) -> Iterator[_Block]:
        workers = min(8, os.cpu_count() or 1)
        raw = self._raw_blocks()
        queue: deque[tuple[int, bytes, Future[list[_Piece] | None]]] = deque()
        unfinished = b""  # a block that ended inside a quoted field
        with ThreadPoolExecutor(workers) as pool:
            while True:
                for offset, data in islice(raw, 2 * workers - len(queue)):
                    queue.append((offset, data, pool.submit(self._parse_plain, data, wordy)))
                if not queue:
                    return
                offset, data, parsed = queue.popleft()
                is_last = offset + len(data) >= self._size
                pieces = parsed.result()
                if pieces is None or unfinished or is_last:
                    offset, data = offset - len(unfinished), unfinished + data
                    try:
                        pieces = self._parse_checked(offset, data, wordy, is_last)
                    except OpenQuoteError:
                        if is_last:
                            raise
                        unfinished = data
                        continue
                    unfinished = b""
                if pieces:
                    rows = len(pieces[0][0] if isinstance(pieces[0], tuple) else pieces[0])
                    yield _Block(offset, len(data), rows, pieces)

    def _parse(
        self, data: bytes, separator: str, quote: str, wordy: Collection[int]
    ) -> list[_Piece]:
        decimal = self._grid.decimal or "."
        missing: Any = {i: _MISSING for i in range(self._grid.width) if i not in wordy}
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == " " else separator,
            quotechar=quote,
            decimal="." if decimal == separator else decimal,
            header=None,
            index_col=False,
            skipinitialspace=True,
            keep_default_na=False,
            na_values=missing,
            dtype=dict.fromkeys(wordy, "category"),
            low_memory=False,
        )
        return [_piece(column) for _, column in frame.items()]

    def _parse_plain(self, data: bytes, wordy: Collection[int]) -> list[_Piece] | None:
        """The block's columns, or None unless each line is plainly one whole row."""
        try:
            pieces = self._parse(data, self._dialect.separator, self._dialect.quote, wordy)
        except (ValueError, IndexError):
            return None
        if len(pieces) != self._grid.width:
            return None
        texts = [piece[1] for piece in pieces if isinstance(piece, tuple)]
        if any("\n" in "".join(words) for words in texts):
            return None
        first, last = pieces[0], pieces[-1]
        if isinstance(first, tuple) and any(word.startswith(COMMENT_MARKS) for word in first[1]):
            return None
        if isinstance(last, tuple):
            may_be_padded = "" in last[1] or bool((last[0] < 0).any())
        else:
            may_be_padded = bool(np.isnan(last).any())
        return None if may_be_padded and not self._has_whole_rows(data) else pieces

    def _has_whole_rows(self, data: bytes) -> bool:
        """Whether every line has all its separators and something between them."""
        characters = np.frombuffer(data, np.uint8)
        if self._dialect.separator == " ":
            marks = np.frombuffer(b" " + data, np.uint8) <= ord(" ")
            places, wanted = np.flatnonzero(marks[:-1] & ~marks[1:]), self._grid.width
        else:
            places = np.flatnonzero(characters == ord(self._dialect.separator))
            wanted = self._grid.width - 1
        quotes = np.flatnonzero(characters == ord(self._dialect.quote))
        if len(quotes):
            places = places[np.searchsorted(quotes, places) % 2 == 0]
        ends = np.flatnonzero(characters == ord("\n"))
        counts = np.diff(np.searchsorted(places, ends), prepend=0)
        lengths = np.diff(ends, prepend=-1) - 1 - (characters[ends - 1] == ord("\r"))
        is_whole = (counts == wanted) & (lengths >= self._grid.width)
        return bool((is_whole | (lengths <= 0)).all())

    def _rows(self, data: bytes, first_line: int, is_last: bool, found: Findings) -> list[Record]:
        text = decode(data, self._grid.source)
        records = list(self._dialect.records(text, self._grid.source, first_line))
        return list(
            data_rows(
                without_footer(records, self._grid, found) if is_last else records, self._grid
            )
        )

    def _parse_checked(
        self, offset: int, data: bytes, wordy: Collection[int], is_last: bool
    ) -> list[_Piece]:
        # Counting the lines before a block takes time, so it waits until there is a message.
        trial = self._findings.branch()
        try:
            rows = self._rows(data, self._grid.first_line, is_last, trial)
        except InputError:
            rows = []
        if trial.doubts or not rows:
            rows = self._rows(data, self._line_at(offset), is_last, self._findings)
        if not rows:
            return []
        tidy = io.StringIO()
        csv.writer(tidy, delimiter="\t", lineterminator="\n").writerows(cells for _, cells in rows)
        return self._parse(tidy.getvalue().encode(), "\t", '"', wordy)

    def _locate(self, row: int) -> str:
        for offset, size, rows in self._spans:
            if row < rows:
                data, is_last = self._read_at(offset, size), offset + size >= self._size
                found = self._rows(data, self._line_at(offset), is_last, self._findings.branch())
                return self._grid.place(found[row][0])
            row -= rows
        raise IndexError(row)


def _piece(column: "pd.Series[float]") -> _Piece:
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=float)
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, texts = column.array.codes, column.dtype.categories  # type: ignore[attr-defined]
    else:
        codes, texts = column.factorize()
    return codes, [str(text) for text in texts.tolist()]


def _join(name: str, pieces: list[_Piece], origin: Origin) -> Column:
    coded = [piece for piece in pieces if isinstance(piece, tuple)]
    if not coded:
        numbers = [piece for piece in pieces if isinstance(piece, np.ndarray)]
        return number_column(name, np.concatenate(numbers), origin.findings)
    seen: dict[Cell, int] = {}
    all_codes = []
    for codes, texts in coded:
        gap = [""] if (codes < 0).any() else []  # which the code -1 then finds
        lookup = [seen.setdefault(text, len(seen)) for text in texts + gap]
        all_codes.append(np.array(lookup, dtype=np.int32)[codes])
    return read_coded(name, np.concatenate(all_codes), list(seen), origin)
