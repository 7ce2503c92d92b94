"""The sizes of the vectors in one of R's usual (XDR) files, found by skipping over their data."""

import math
import os
import struct
from contextlib import suppress
from typing import BinaryIO

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_cells
from bdr_workbench.datasets.text import Source

_SYMBOL, _STRING, _INTEGERS, _STRINGS, _LIST, _COMPACT, _REFERENCE = 1, 9, 13, 16, 19, 238, 255
_PAIRS = {2, 3, 6}
_EMPTY = {241, 242, 251, 252, 253, 254}
_ITEM_BYTES = {10: 4, _INTEGERS: 4, 14: 8, 15: 16, 24: 1}
_HAS_ATTRIBUTES, _HAS_TAG = 0x200, 0x400
_MOST_AXES = 8


class _NotDataError(Exception):
    """Byte code or the like, past which the walk cannot see. The rest is checked once parsed."""


class _Walk:
    def __init__(self, file: BinaryIO, name: str, findings: Findings) -> None:
        self._file, self._name, self._findings = file, name, findings
        self._cells = 0

    def integer(self) -> int:
        return int(struct.unpack(">i", self._file.read(4))[0])

    def skip(self, count: int) -> None:
        self._file.seek(max(0, count), os.SEEK_CUR)

    def item(self) -> list[list[int]]:
        """Pass one object, and return the short integer vectors in it: one may be a shape."""
        found = []
        while (flags := self.integer()) & 0xFF in _PAIRS:
            for _ in range(1 + bool(flags & _HAS_ATTRIBUTES) + bool(flags & _HAS_TAG)):
                found += self.item()
        kind = flags & 0xFF
        if kind == _STRING:
            self.skip(self.integer())
        elif kind == _REFERENCE:
            self.skip(0 if flags >> 8 else 4)
        elif kind in (_SYMBOL, _COMPACT):
            for _ in range(1 if kind == _SYMBOL else 3):
                self.item()
        elif kind in (_STRINGS, _LIST, *_ITEM_BYTES):
            found += self._vector(kind, bool(flags & _HAS_ATTRIBUTES))
        elif kind not in _EMPTY:
            raise _NotDataError
        return found

    def _vector(self, kind: int, has_attributes: bool) -> list[list[int]]:
        length = self.integer()
        if length < 0:  # a long vector
            length = self.integer() * 2**32 + self.integer() % 2**32
        self._cells += length
        check_cells(self._name, self._cells)
        if not has_attributes:
            check_array(self._name, [length])
        short = []
        if kind == _INTEGERS and length <= _MOST_AXES:
            short.append([self.integer() for _ in range(length)])
        elif kind in _ITEM_BYTES:
            self.skip(length * _ITEM_BYTES[kind])
        else:
            for done in range(1, length + 1):
                self.item()
                if done % 100_000 == 0:
                    self._findings.progress(0.0, f"Checking {self._name}")
        if has_attributes:
            shapes = [shape for shape in self.item() if math.prod(shape) == length]
            check_array(self._name, next(iter(shapes), [length]))
        return short


def check(source: Source, findings: Findings) -> None:
    start = len(b"RDX3\n") if source.start.startswith(b"RDX") else 0
    if source.start[start : start + 2] != b"X\n":
        return
    with source.path.open("rb") as file, suppress(_NotDataError):
        file.seek(start + 2)
        walk = _Walk(file, source.name, findings)
        version = walk.integer()
        walk.skip(8)
        walk.skip(walk.integer() if version == 3 else 0)  # the name of the encoding
        walk.item()
