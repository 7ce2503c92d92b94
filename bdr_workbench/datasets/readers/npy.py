"""NumPy's .npy and .npz files. Nothing in them is unpickled."""

import math
import zipfile
from collections.abc import Callable
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_bytes, check_cells, check_table
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables, vector_column
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed

_MAGIC = b"\x93NUMPY"


def recognises(source: Source) -> bool:
    if source.start.startswith(b"PK") and zipfile.is_zipfile(source.path):
        with zipfile.ZipFile(source.path) as archive:
            return all(name.endswith(".npy") for name in archive.namelist())
    return source.start.startswith(_MAGIC)


def _header(file: IO[bytes]) -> tuple[tuple[int, ...], np.dtype[Any]]:
    formats = np.lib.format
    is_first = formats.read_magic(file) == (1, 0)
    shape, _, dtype = (
        formats.read_array_header_1_0 if is_first else formats.read_array_header_2_0
    )(file)
    return shape, dtype


def _load(
    names: list[str], open_member: Callable[[str], IO[bytes]], source: Source, findings: Findings
) -> dict[str, NDArray[Any]]:
    headers = {}
    for name in names:
        with open_member(name) as file:
            headers[name] = _header(file)
        check_array(source.name, headers[name][0])
    sizes = [(math.prod(shape), dtype.itemsize) for shape, dtype in headers.values()]
    check_cells(source.name, sum(cells for cells, _ in sizes))
    check_bytes(source.name, sum(cells * size for cells, size in sizes))

    if pickled := [name for name, (_, dtype) in headers.items() if dtype.hasobject]:
        message = (
            f"{source.name} holds pickled Python objects"
            + (f" in {listed(pickled)}" if pickled != [""] else "")
            + ", which are never loaded because they can run code. Save plain arrays instead, "
            "with astype(float) or astype(str)."
        )
        # Going on without an array as long as the data could mean going on without the labels.
        longest = max(headers.values(), key=lambda header: math.prod(header[0]))[0]
        if len(pickled) == len(names) or any(headers[n][0][:1] == longest[:1] for n in pickled):
            raise InputError(message)
        findings.doubts.append(message)
    arrays = {}
    for done, name in enumerate(name for name in names if name not in pickled):
        findings.progress(done / len(names), f"Reading {source.name}")
        with open_member(name) as file:
            arrays[name] = np.lib.format.read_array(file, allow_pickle=False)
    return arrays


def _variables(name: str, array: NDArray[Any], findings: Findings) -> list[Variable]:
    fields = array.dtype.names
    if fields is None:
        return array_variables(name, array, findings)
    if array.size and all(array[field].ndim == 1 for field in fields):
        columns = tuple(vector_column(field, array[field], findings) for field in fields)
        return [Variable(name, columns, has_header=True)]
    return [found for field in fields for found in array_variables(field, array[field], findings)]


def read(source: Source, findings: Findings) -> list[Variable]:
    if source.start.startswith(_MAGIC):
        arrays = _load([""], lambda _: source.path.open("rb"), source, findings)
    else:
        with zipfile.ZipFile(source.path) as archive:
            names = [name.removesuffix(".npy") for name in archive.namelist()]
            arrays = _load(names, lambda name: archive.open(f"{name}.npy"), source, findings)
    if {"format", "shape", "data"} <= arrays.keys():  # from scipy.sparse.save_npz
        from scipy.sparse import load_npz

        check_table(source.name, *sorted(arrays["shape"].tolist(), reverse=True))
        return array_variables("", load_npz(source.path), findings)
    return [found for name, array in arrays.items() for found in _variables(name, array, findings)]
