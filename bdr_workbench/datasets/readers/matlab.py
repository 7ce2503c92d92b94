"""MATLAB files, from version 4 to 7.3."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.datasets.cells import run_together
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array, check_cells
from bdr_workbench.datasets.readers import mat5_check
from bdr_workbench.datasets.records import read_rows
from bdr_workbench.datasets.text import Source
from bdr_workbench.datasets.variable import Variable, array_variables, as_cell
from bdr_workbench.errors import InputError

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


def _check(source: Source, findings: Findings) -> None:
    from scipy.io.matlab import matfile_version, whosmat

    version = matfile_version(source.path, appendmat=False)[0]
    if version == 2:
        _check_hdf5(source)
    elif version == 1:
        mat5_check.check(source, findings)
    else:
        for _, shape, kind in whosmat(source.path, appendmat=False):
            check_array(source.name, () if kind == "sparse" else shape)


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
    elif isinstance(value, str):
        yield from array_variables(name, np.array(run_together(value)), findings)
    elif hasattr(value, "shape"):
        yield from array_variables(name, value, findings, column_major=True)


def read(source: Source, findings: Findings) -> list[Variable]:
    from pymatreader import read_mat

    _check(source, findings)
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
