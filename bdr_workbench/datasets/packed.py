"""Texts kept as one array of UTF-8 bytes, since a million Python strings are slow and large."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias, overload

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Integers

Packed: TypeAlias = NDArray[np.bytes_]


class PackedTexts(Sequence[str]):
    """Reads like a tuple of strings, and makes each one only when it is asked for."""

    def __init__(self, packed: Packed) -> None:
        self._packed = packed

    def __len__(self) -> int:
        return len(self._packed)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[str]: ...
    def __getitem__(self, index: int | slice) -> str | Sequence[str]:
        if isinstance(index, slice):
            return PackedTexts(self._packed[index])
        return bytes(self._packed[index]).decode()

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self._packed.tolist())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PackedTexts | tuple) and tuple(self) == tuple(other)

    def __hash__(self) -> int:
        return hash(tuple(self))


def bytes_of(texts: Packed) -> NDArray[np.uint8]:
    """Text × position, with zeros after the end of each text."""
    return np.ascontiguousarray(texts).view(np.uint8).reshape(len(texts), texts.itemsize)


def _rough_order(texts: Packed) -> Integers:
    """The order by the first eight bytes that vary. As one integer, they sort many times faster."""
    characters = bytes_of(texts)
    sample = characters[:: 1 + len(texts) // 1000]
    varying = np.flatnonzero((sample != sample[0]).any(axis=0))[:8]
    keys = np.zeros((len(texts), 8), np.uint8)
    for place, position in enumerate(varying):
        keys[:, 7 - place] = characters[:, position]
    return np.argsort(keys.view("<u8").ravel())


def sorted_codes(texts: Packed) -> tuple[Integers, Packed]:
    """Each text's place among the distinct texts, and those in order, which is that of strings."""
    order = None
    for sort in (_rough_order, lambda nearly_sorted: np.argsort(nearly_sorted, kind="stable")):
        if (texts[1:] >= texts[:-1]).all():
            break
        step = sort(texts)
        texts, order = texts.take(step), step if order is None else order[step]
    is_new = np.ones(len(texts), dtype=bool)
    is_new[1:] = texts[1:] != texts[:-1]
    codes = np.cumsum(is_new)
    codes -= 1
    if order is not None:
        codes[order] = codes.copy()
    return codes, texts if is_new.all() else texts[is_new]
