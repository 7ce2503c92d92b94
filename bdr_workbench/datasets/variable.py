"""What a reader finds in a file: named tables and arrays."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.table import Column


@dataclass(frozen=True, eq=False)
class Variable:
    """A table, which has columns, or an array, whose meaning is still open."""

    name: str  # empty for the only content of a file
    columns: tuple[Column, ...] = ()
    has_header: bool = True
    array: Any = None  # NumPy or SciPy sparse, of numbers
    is_sheet: bool = False
    column_major: bool = False  # from MATLAB or R, which stack images along the last axis
    pads_with_zeros: bool = False  # columns that it does not mention are zero
    findings: Findings | None = None  # of reading it, to be adopted if it is used
    path: Path = Path()

    @property
    def shape(self) -> tuple[int, ...]:
        if self.array is None:
            return len(self.columns[0]), len(self.columns)
        return tuple(self.array.shape)
