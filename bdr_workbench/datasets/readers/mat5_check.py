"""A walk through a MATLAB 5 to 7 file that reads tags and skips data, before SciPy reads it all.

SciPy looks up each element's type in a C array without checking it, so one damaged byte can end
the process. The walk also finds the size of every array, however deep in structs and cells.
"""

import math
import struct
import zlib
from typing import BinaryIO

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_bytes, check_cells
from bdr_workbench.datasets.text import Source

_HEADER_BYTES = 128
_MATRIX, _COMPRESSED = 14, 15
_DATA_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
_CELL, _STRUCT, _OBJECT, _CHAR, _SPARSE, _FUNCTION, _OPAQUE = 1, 2, 3, 4, 5, 16, 17
_COMPLEX = 0x800
_DEEPEST = 50
_CHUNK = 2**16


def _require(is_true: bool) -> None:
    if not is_true:
        raise ValueError("its structure is broken")


class _Bytes:
    """The bytes of one variable. What is skipped is not unpacked unless something follows it."""

    def __init__(self, file: BinaryIO, is_packed: bool) -> None:
        self._file = file
        self._unpacker = zlib.decompressobj() if is_packed else None
        self._chunk = b""
        self._at = 0

    def skip(self, count: int) -> None:
        self._at += count

    def read(self, count: int) -> bytes:
        while self._at + count > len(self._chunk):
            passed = min(self._at, len(self._chunk))
            self._chunk, self._at = self._chunk[passed:] + self._more(), self._at - passed
        self.skip(count)
        return self._chunk[self._at - count : self._at]

    def _more(self) -> bytes:
        unpacker = self._unpacker
        data = (unpacker and unpacker.unconsumed_tail) or self._file.read(_CHUNK)
        more = unpacker.decompress(data, _CHUNK) if unpacker else data
        _require(bool(more) or (bool(data) and not (unpacker and unpacker.eof)))
        return more


class _Walk:
    """Follows the elements in just the order that SciPy does, so both see the same tags."""

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._order = "<" if source.start[126:128] == b"IM" else ">"
        self._cells = self._bytes = 0

    def integers(self, data: bytes) -> tuple[int, ...]:
        return struct.unpack(f"{self._order}{len(data) // 4}I", data)

    def _element(self, data: _Bytes, most: int = 0) -> tuple[int, bytes]:
        """The size of the next element, and its content if that is no longer than `most`."""
        tag = data.read(8)
        kind, size = self.integers(tag)
        if kind >> 16:  # a small element shares the eight bytes with its tag
            _require(kind & 0xFFFF in _DATA_TYPES and kind >> 16 <= 4)
            return kind >> 16, tag[4 : 4 + (kind >> 16)]
        _require(kind in _DATA_TYPES)
        self._bytes += size
        check_bytes(self._name, self._bytes)
        content = data.read(size) if size <= most else b""
        data.skip(size - len(content) + -size % 8)
        return size, content

    def matrix(self, data: _Bytes, depth: int = 0) -> None:
        kind, size = self.integers(data.read(8))
        _require(kind == _MATRIX and depth < _DEEPEST and (size > 0 or depth > 0))
        if size == 0:
            return
        flags = self.integers(data.read(16))[2]
        form = flags & 0xFF
        elements, children = 3, 1
        if form != _OPAQUE:
            shape = self.integers(self._element(data, 128)[1])
            _require(len(shape) >= 2)
            self._element(data)  # the name
            if form != _SPARSE:  # which is checked when it is made dense, if it is used
                check_array(self._name, shape)
                self._cells += math.prod(shape)
                check_cells(self._name, self._cells)
            elements, children = self._parts(data, flags, math.prod(shape))
        for _ in range(elements):
            self._element(data)
        for _ in range(children):
            self.matrix(data, depth + 1)

    def _parts(self, data: _Bytes, flags: int, count: int) -> tuple[int, int]:
        """How many plain elements follow, and how many matrices."""
        form = flags & 0xFF
        if form in (_STRUCT, _OBJECT):
            if form == _OBJECT:
                self._element(data)  # the name of its class
            (name_length,) = self.integers(self._element(data, 4)[1])
            return 0, count * (self._element(data)[0] // name_length)
        if form in (_CELL, _FUNCTION):
            return 0, count if form == _CELL else 1
        _require(_CHAR <= form < _FUNCTION)
        return 1 + 2 * (form == _SPARSE) + (form != _CHAR and bool(flags & _COMPLEX)), 0


def check(source: Source, findings: Findings) -> None:
    walk = _Walk(source)
    with source.path.open("rb") as file:
        start = _HEADER_BYTES
        while start < source.size:
            findings.progress(0.0, f"Checking {source.name}")
            file.seek(start)
            kind, size = walk.integers(file.read(8))
            if kind != _COMPRESSED:
                file.seek(start)
            walk.matrix(_Bytes(file, kind == _COMPRESSED))
            start += 8 + size
