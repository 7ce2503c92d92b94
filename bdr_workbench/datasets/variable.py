"""What a reader finds in a file: named tables and arrays."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Booleans
from bdr_workbench.caching import cached_property
from bdr_workbench.datasets.cells import Cell, Origin, number_column, read_cells
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_array
from bdr_workbench.datasets.table import Column


@dataclass(frozen=True, eq=False)
class Variable:
    """A table, which has columns, or an array of numbers, whose meaning is still open."""

    name: str  # a reader leaves it empty for the only content of a file
    columns: tuple[Column, ...] = ()
    has_header: bool = False
    array: Any = None  # NumPy or SciPy sparse, with two or more axes
    is_sheet: bool = False
    is_turned: bool = False  # the file has a sample in each column
    column_major: bool = False  # from MATLAB or R, which stack images along the last axis
    pads_with_zeros: bool = False  # columns that it does not mention are zero
    findings: Findings | None = None  # of reading it, to be adopted if it is used
    path: Path = Path()  # of its file
    is_whole_file: bool = False
    is_one_sample: bool = False  # a single row that is known not to be a vector
    is_filled: Booleans | None = None  # for a lone column, which rows of its file hold its values

    @cached_property
    def shape(self) -> tuple[int, ...]:
        if self.array is None:
            return len(self.columns[0]), len(self.columns)
        return tuple(self.array.shape)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def description(self) -> str:
        return f"{self.name} ({' × '.join(f'{length:,}' for length in self.shape)})"


def as_cell(value: Any) -> Cell:
    """Any value that a library hands over as a cell; None and NaN are empty."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float | int | np.integer | np.floating):
        return float(value) if value == value else ""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    return "" if value is None else str(value)


def vector_column(name: str, values: NDArray[Any] | Sequence[Any], findings: Findings) -> Column:
    if isinstance(values, np.ndarray):
        if values.dtype.kind in "biuf":
            return number_column(name, np.ma.filled(values.astype(float), np.nan), findings)
        values = values.astype(str).tolist() if values.dtype.kind in "mM" else values.tolist()
    origin = Origin(findings, lambda row: f"row {row + 1} of {name}")
    return read_cells(name, [as_cell(value) for value in values], origin)


def array_variables(
    name: str, array: Any, findings: Findings, column_major: bool = False
) -> list[Variable]:
    """The variable that an array is; none for a scalar or for what is neither numbers nor text."""
    if math.prod(array.shape) < 2 or array.dtype.kind not in "biufUSOM":
        return []
    if not isinstance(array, np.ndarray):
        check_array(name or "The matrix", [max(array.shape)])
        if hasattr(array, "check_format"):  # SciPy follows a damaged index out of its memory
            array.check_format(full_check=True)
            if (np.diff(array.indptr) < 0).any():
                raise ValueError("its sparse matrix is broken")
        if 1 not in array.shape:
            return [Variable(name, array=array, column_major=column_major)]
        array = array.toarray()
    array = array.squeeze()
    if array.ndim == 1:
        own = findings.branch()
        return [Variable(name, (vector_column(name or "values", array, own),), findings=own)]
    if array.dtype.kind in "biuf":
        if np.ma.is_masked(array):
            array = np.ma.filled(array.astype(float), np.nan)
        return [Variable(name, array=np.asarray(array), column_major=column_major)]
    if array.ndim > 2:
        return []
    own = findings.branch()
    columns = (vector_column(f"column {n}", cells, own) for n, cells in enumerate(array.T, 1))
    return [Variable(name, tuple(columns), findings=own)]
