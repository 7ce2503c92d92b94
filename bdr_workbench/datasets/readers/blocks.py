"""Large delimited text, parsed by pandas a block at a time on several threads.

pandas pads short rows and knows nothing of comments or totals. A block that shows any sign of
those goes through the same row checks as a small file, so that both give one result.
"""

import csv
import io
import os
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import BinaryIO

import numpy as np

from bdr_workbench.datasets.body import kind_of
from bdr_workbench.datasets.grid import Grid, Record, data_rows, without_footer
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CELLS, MAX_ROWS, check_table
from bdr_workbench.datasets.numerals import is_date
from bdr_workbench.datasets.readers.block_parser import BlockParser
from bdr_workbench.datasets.readers.column_store import ColumnStore, Piece, length_of
from bdr_workbench.datasets.readers.dialect import Dialect, OpenQuoteError
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.text import decode
from bdr_workbench.errors import InputError

BLOCK_BYTES = 2**21
BLOCK_BYTES_PER_COLUMN = 2**13
_TAIL_BYTES = 2**11
_TOP_ROWS = 400
_TOP_CELLS = 20_000
_NUMBER_LENGTH = 20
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

    def read(self, head: str) -> list[Column]:
        grid = self._grid
        expected_rows = self._size * (head.count("\n") + 1) / len(head)
        if expected_rows > min(MAX_ROWS, MAX_CELLS / grid.width) / 2:
            expected_rows = self._count_rows()
        rows = data_rows(self._dialect.records(head, grid.source), grid)
        top = [row for _, row in islice(rows, min(_TOP_ROWS, 1 + _TOP_CELLS // grid.width))]
        cells = [list(map(str, column)) for column in zip(*top, strict=True)]
        glance = [column[: 1 + 500 // grid.width] for column in cells]
        wordy = {index for index, column in enumerate(glance) if any(map(_is_text, column))}
        varied = {
            index: max(map(len, cells[index]))
            for index in wordy
            if len(set(cells[index])) > max(15, len(top) / 8)
        }
        stores: list[ColumnStore] = []
        while not stores:
            parser = BlockParser(grid, wordy, varied)
            parser.expect(cell for column in glance for cell in column)
            stores = self._gather(parser, int(1.2 * expected_rows))
            if turned := {index for index, store in enumerate(stores) if store.turned_to_text}:
                wordy, varied = wordy | turned, varied | dict.fromkeys(turned, _NUMBER_LENGTH)
                stores = []
        origin = grid.origin(self._findings, self._locate, self._dialect.usual_decimal)
        columns = []
        for name, store in zip(grid.names, stores, strict=True):
            self._findings.progress(1.0, f"Reading {grid.source}")
            columns.append(store.column(name, origin))
        return columns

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

    def _gather(self, parser: BlockParser, capacity: int) -> list[ColumnStore]:
        stores = [ColumnStore(capacity, index in parser.types) for index in range(self._grid.width)]
        self._spans = []
        rows = 0
        for block in self._blocks(parser):
            rows += block.rows
            check_table(self._grid.source, rows, self._grid.width)
            self._spans.append((block.offset, block.size, block.rows))
            for store, piece in zip(stores, block.pieces, strict=True):
                store.add(piece)
            done = (block.offset + block.size) / self._size
            self._findings.progress(done, f"Reading {self._grid.source}")
        return stores

    def _blocks(self, parser: BlockParser) -> Iterator[_Block]:
        raw = self._raw_blocks()
        queue: deque[tuple[int, bytes, Future[list[Piece] | None]]] = deque()
        unfinished = b""  # a block that ended inside a quoted field
        with ThreadPoolExecutor(_WORKERS) as pool:
            while True:
                for offset, data in islice(raw, _WORKERS + 1 - len(queue)):
                    parsed = pool.submit(parser.parse_plain, data, self._dialect)
                    queue.append((offset, data, parsed))
                if not queue:
                    return
                offset, data, parsed = queue.popleft()
                is_last = offset + len(data) >= self._size
                pieces = parsed.result()
                if pieces is None or unfinished or is_last:
                    offset, data = offset - len(unfinished), unfinished + data
                    try:
                        pieces = self._parse_checked(offset, data, parser, is_last)
                    except OpenQuoteError:
                        if is_last:
                            raise
                        unfinished = data
                        continue
                    unfinished = b""
                if pieces:
                    yield _Block(offset, len(data), length_of(pieces[0]), pieces)

    def _rows(self, data: bytes, first_line: int, is_last: bool, found: Findings) -> list[Record]:
        text = decode(data, self._grid.source)
        records = list(self._dialect.records(text, self._grid.source, first_line))
        return list(
            data_rows(
                without_footer(records, self._grid, found) if is_last else records, self._grid
            )
        )

    def _parse_checked(
        self, offset: int, data: bytes, parser: BlockParser, is_last: bool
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
        return parser.parse(tidy.getvalue().encode())

    def _locate(self, row: int) -> str:
        for offset, size, rows in self._spans:
            if row < rows:
                data, is_last = self._read_at(offset, size), offset + size >= self._size
                first_line = self._line_at(offset)
                if data.endswith(b"\n") and data.count(b"\n") == rows:  # each line is a row
                    return self._grid.place(first_line + row)
                found = self._rows(data, first_line, is_last, self._findings.branch())
                return self._grid.place(found[row][0])
            row -= rows
        raise IndexError(row)


def _is_text(cell: str) -> bool:
    return kind_of(cell.strip()) == "word" or is_date(cell)
