"""Large delimited text, parsed by pandas a block at a time on several threads.

pandas pads short rows and knows nothing of comments or totals. A block that shows any sign of
those goes through the same row checks as a small file, so that both give one result.
"""

import csv
import io
import os
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
import pandas as pd

from bdr_workbench.datasets.cells import (
    MISSING_AMONG_NUMBERS,
    Origin,
)
from bdr_workbench.datasets.grid import Grid, Record, as_variable, data_rows, without_footer
from bdr_workbench.datasets.header import COMMENT_MARKS, kind_of
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CELLS, MAX_ROWS, check_table
from bdr_workbench.datasets.numerals import is_date
from bdr_workbench.datasets.readers.column_store import ColumnStore, Piece, gaps_of, length_of
from bdr_workbench.datasets.readers.dialect import Dialect, OpenQuoteError
from bdr_workbench.datasets.text import decode
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.errors import InputError

BLOCK_BYTES = 2**21
BLOCK_BYTES_PER_COLUMN = 2**13
_TAIL_BYTES = 2**11
_WORKERS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class _Block:
    offset: int
    size: int
    rows: int
    pieces: list[Piece]


class BlockReader:
    def __init__(self, stream: BinaryIO, dialect: Dialect, grid: Grid, findings: Findings) -> None:
        self._stream, self._dialect, self._grid, self._findings = stream, dialect, grid, findings
        self._size = stream.seek(0, os.SEEK_END)
        stream.seek(0)
        for _ in range(grid.first_line - 1):
            stream.readline()
        self._start = stream.tell()
        self._spans: list[tuple[int, int, int]] = []  # offset, size and rows of each block
        # Each spelling of "missing" slows pandas down, so it is told only those that turn up.
        self._markers: frozenset[str] = frozenset()
        self._uncoded: set[int] = set()  # text columns that pandas should not make categorical

    def read(self, head: str) -> Variable:
        grid = self._grid
        expected_rows = self._size * (head.count("\n") + 1) / len(head)
        if expected_rows > min(MAX_ROWS, MAX_CELLS / grid.width) / 2:
            expected_rows = self._count_rows()
        top = islice(
            data_rows(self._dialect.records(head, grid.source), grid), 1 + 500 // grid.width
        )
        cells = [(index, str(cell)) for _, row in top for index, cell in enumerate(row)]
        wordy = {index for index, cell in cells if kind_of(cell.strip()) == "word" or is_date(cell)}
        self._markers = _markers_among(cell for _, cell in cells)
        repeated = {index for (index, _), count in Counter(cells).items() if count > 1}
        self._uncoded = wordy - repeated if len(cells) > 30 * grid.width else set()

        capacity = int(1.2 * expected_rows)
        stores = self._gather(wordy, capacity)
        if turned := {index for index, store in enumerate(stores) if store.turned_to_text}:
            stores.clear()
            stores = self._gather(wordy | turned, capacity)
        origin = Origin(self._findings, self._locate, grid.decimal, self._dialect.usual_decimal)
        columns = []
        for name, store in zip(grid.names, stores, strict=True):
            self._findings.progress(1.0, f"Reading {grid.source}")
            columns.append(store.column(name, origin))
        return as_variable(columns, grid)

    def _count_rows(self) -> int:
        """Count the lines, and refuse too many, before any memory is taken for them."""
        rows = 0
        for _, data in self._raw_blocks():
            ends = np.flatnonzero(np.frombuffer(data, np.uint8) == ord("\n"))
            blank = 2 if b"\r" in data[:_TAIL_BYTES] else 1
            rows += int((np.diff(ends, prepend=-1) > blank).sum())
            check_table(self._grid.source, rows, self._grid.width)
            self._findings.progress(0.0, f"Counting the rows of {self._grid.source}")
        return rows

    def _raw_blocks(self) -> Iterator[tuple[int, bytes]]:
        """Whole lines from the first row of data on. The last few come in a block of their own."""
        # Larger blocks repay pandas' cost per call and per column, and take more memory.
        wanted = min(max(BLOCK_BYTES, self._size // (6 * _WORKERS)), 4 * BLOCK_BYTES)
        wanted = max(wanted, self._grid.width * BLOCK_BYTES_PER_COLUMN)
        tail = max(_TAIL_BYTES, 32 * self._grid.width)
        offset = self._start
        while offset < self._size:
            left = self._size - offset
            end = offset + (left if left <= tail else min(wanted, left - tail))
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

    def _gather(self, wordy: Collection[int], capacity: int) -> list[ColumnStore]:
        stores = [ColumnStore(capacity, index in wordy) for index in range(self._grid.width)]
        self._spans = []
        rows = 0
        for block in self._blocks(wordy):
            rows += block.rows
            check_table(self._grid.source, rows, self._grid.width)
            self._spans.append((block.offset, block.size, block.rows))
            for store, piece in zip(stores, block.pieces, strict=True):
                store.add(piece)
            done = (block.offset + block.size) / self._size
            self._findings.progress(done, f"Reading {self._grid.source}")
        return stores

    def _blocks(self, wordy: Collection[int]) -> Iterator[_Block]:
        raw = self._raw_blocks()
        queue: deque[tuple[int, bytes, Future[list[Piece] | None]]] = deque()
        unfinished = b""  # a block that ended inside a quoted field
        with ThreadPoolExecutor(_WORKERS) as pool:
            while True:
                for offset, data in islice(raw, _WORKERS + 1 - len(queue)):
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
                    yield _Block(offset, len(data), length_of(pieces[0]), pieces)

    def _parse(
        self, data: bytes, separator: str, quote: str, wordy: Collection[int]
    ) -> list[Piece]:
        decimal = self._grid.decimal or "."
        markers = self._markers
        numeric = [index for index in range(self._grid.width) if index not in wordy]
        missing: Any = dict.fromkeys(numeric, markers) if markers else None
        frame = pd.read_csv(
            io.BytesIO(data),
            sep=r"\s+" if separator == " " else separator,
            quotechar=quote,
            decimal="." if decimal == separator else decimal,
            header=None,
            index_col=False,
            skipinitialspace=b" " in data,
            keep_default_na=False,
            na_values=missing,
            dtype={index: object if index in self._uncoded else "category" for index in wordy},
            low_memory=False,
        )
        columns = [column for _, column in frame.items()]
        if retyped := {index for index, column in enumerate(columns) if _is_retyped(column)}:
            self._uncoded = self._uncoded | retyped
            return self._parse(data, separator, quote, wordy)
        pieces = list(map(_piece, columns))
        unread = [p for i, p in enumerate(pieces) if isinstance(p, tuple) and i not in wordy]
        found = _markers_among(text for _, texts in unread for text in texts)
        if found <= markers:
            return pieces
        self._markers |= found
        return self._parse(data, separator, quote, wordy)

    def _parse_plain(self, data: bytes, wordy: Collection[int]) -> list[Piece] | None:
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
        first = pieces[0]
        if isinstance(first, tuple) and any(word.startswith(COMMENT_MARKS) for word in first[1]):
            return None
        return None if self._may_be_padded(data, pieces) else pieces

    def _may_be_padded(self, data: bytes, pieces: list[Piece]) -> bool:
        """Whether a line may be short or hold nothing. Either ends in a gap."""
        is_empty = gaps_of(pieces[-1])
        if not is_empty.any():
            return False
        for piece in pieces:
            is_empty &= gaps_of(piece)
        separator = self._dialect.separator
        if is_empty.any() or any(
            isinstance(p, tuple) and separator in "".join(p[1]) for p in pieces
        ):
            return True
        # pandas refuses a long row, so the right number of fields in all means no short one.
        characters = np.frombuffer(data, np.uint8)
        if separator == " ":
            is_space = characters <= ord(" ")
            fields = np.count_nonzero(is_space[:-1] & ~is_space[1:]) + (not is_space[0])
        else:
            fields = np.count_nonzero(characters == ord(separator)) + len(is_empty)
        return bool(fields != len(is_empty) * self._grid.width)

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
    ) -> list[Piece]:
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


def _markers_among(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(text for text in texts if text.strip().casefold() in MISSING_AMONG_NUMBERS)


def _is_retyped(column: "pd.Series[float]") -> bool:
    """pandas makes 007 a 7, and TRUE a True, when all the categories in a block allow it."""
    return (
        isinstance(column.dtype, pd.CategoricalDtype)
        and column.dtype.categories.dtype.kind in "biuf"
    )


def _piece(column: "pd.Series[float]") -> Piece:
    if column.dtype.kind in "iuf":
        return column.to_numpy()
    if column.dtype == "category":
        coded = pd.Categorical(column)
        codes, texts = coded.codes, coded.categories.tolist()
    else:
        codes, found = column.factorize()
        texts = found.tolist()
    return codes, list(map(str, texts))
