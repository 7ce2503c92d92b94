"""MATLAB files, from version 4 to 7.3."""

import os
import struct
import warnings
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.datasets.grid import read_rows
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_bytes, check_cells
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables, as_cell
from bdr_workbench.errors import InputError

_HEADER_BYTES = 128
_COMPRESSED = 15
_HANDLE_MARK = 0xDD000000
_MOST_CLASS_CELLS = 30


def recognises(source: Source) -> bool:
    # Version 4 has no signature, but starts with a small integer, which text never does.
    is_old = b"\0\0" in source.start[:4] and source.name.lower().endswith(".mat")
    return is_old or (
        source.start.startswith(b"MATLAB") and source.start[126:128] in (b"IM", b"MI")
    )


def _check_hdf5(source: Source) -> None:
    import h5py

    sizes = []
    with h5py.File(source.path, "r") as file:
        file.visititems(lambda _, item: sizes.append(getattr(item, "size", 0)))
    check_cells(source.name, sum(sizes))


def _check_unpacked_size(source: Source) -> None:
    """Each variable starts with its size, which covers the arrays inside a struct or a cell."""
    tag = struct.Struct("<II" if source.start[126:128] == b"IM" else ">II")
    total = 0
    with source.path.open("rb") as file:
        file.seek(_HEADER_BYTES)
        while len(start := file.read(tag.size)) == tag.size:
            kind, size = tag.unpack(start)
            following = file.tell() + size
            if kind == _COMPRESSED:
                _, size = tag.unpack(zlib.decompressobj().decompress(file.read(1024), tag.size))
            total += size
            file.seek(following, os.SEEK_SET)
    check_bytes(source.name, total)


def _check_size(source: Source) -> None:
    from scipy.io import whosmat

    if source.start[124:128] in (b"\0\2IM", b"\2\0MI"):
        _check_hdf5(source)
        return
    if source.start.startswith(b"MATLAB"):
        _check_unpacked_size(source)
    try:
        listing = whosmat(source.path, appendmat=False)
    except TypeError:  # SciPy cannot list a file that holds an object
        return
    for name, shape, kind in listing:
        if kind != "sparse":  # checked when it is made dense, if it is used
            check_array(f"{name} in {source.name}", shape)


def _is_scalar(value: Any) -> bool:
    return isinstance(value, str | int | float | np.generic) or (
        isinstance(value, np.ndarray) and value.size <= 1
    )


def _scalar(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.item() if value.size else None
    return value


def _cell_variables(name: str, cells: list[Any], findings: Findings) -> Iterator[Variable]:
    if all(map(_is_scalar, cells)):
        yield from array_variables(name, np.array(list(map(_scalar, cells)), object), findings)
    elif all(isinstance(row, list) and all(map(_is_scalar, row)) for row in cells) and (
        len(set(map(len, cells))) == 1
    ):
        own = findings.branch()
        rows = [(n, [as_cell(_scalar(cell)) for cell in row]) for n, row in enumerate(cells, 1)]
        yield replace(read_rows(rows, name, "row", own), name=name, findings=own)
    elif len(cells) > _MOST_CLASS_CELLS and all(
        isinstance(cell, np.ndarray) and cell.shape == cells[0].shape for cell in cells
    ):
        yield from array_variables(name, np.stack(cells), findings)  # a sample in each cell
    else:
        for number, cell in enumerate(cells, 1):
            yield from _variables(f"{name}{{{number}}}", cell, findings)


def _variables(name: str, value: Any, findings: Findings) -> Iterator[Variable]:
    if _is_handle(value):
        return
    if isinstance(value, dict):
        for field, content in value.items():
            yield from _variables(f"{name}.{field}", content, findings)
    elif isinstance(value, list):
        yield from _cell_variables(name, value, findings)
    elif hasattr(value, "shape"):
        yield from array_variables(name, value, findings, column_major=True)


def read(source: Source, findings: Findings) -> list[Variable]:
    from pymatreader import read_mat

    _check_size(source)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        content = read_mat(source.path)
    has_objects = any(
        "not supported" in str(w.message) or "string" in str(w.message) for w in caught
    )
    variables = [
        variable
        for name, value in content.items()
        if not name.startswith(("__", "#")) and name != "None"
        for variable in _variables(name, value, findings)
    ]
    if has_objects:
        message = (
            f"{source.name} holds MATLAB objects, such as tables, strings or categorical arrays, "
            "which only MATLAB can read. Convert them with table2array or cellstr, or save the "
            "data with writetable."
        )
        if not variables:
            raise InputError(message)
        findings.doubts.append(message)
    return variables


def _is_handle(value: Any) -> bool:
    """An object's data is in a private format; all that can be read is a reference to it."""
    if isinstance(value, dict):
        return "_TypeSystem" in value or {"s0", "s1", "s2"} <= value.keys()
    is_words = isinstance(value, np.ndarray) and value.dtype == np.uint32 and value.size > 0
    return is_words and bool(value.flat[0] == _HANDLE_MARK)
