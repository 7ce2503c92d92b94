"""How much data the program takes."""

import math
from collections.abc import Sequence

from bdr_workbench.errors import InputError

MAX_ROWS = 10_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 256
MAX_CATEGORIES = 10_000
MAX_BYTES = 2 * 2**30  # of a file that is unpacked or read whole; MAX_CELLS doubles fit in it


def _check(what: str, count: int, limit: int, unit: str) -> None:
    if count > limit:
        raise InputError(
            f"{what} is too large: it reaches {count:,} {unit}, and the limit is {limit:,}. "
            "Save a smaller part of the data and open that."
        )


def check_table(what: str, rows: int, columns: int) -> None:
    _check(what, rows, MAX_ROWS, "rows")
    _check(what, columns, MAX_COLUMNS, "columns")
    check_cells(what, rows * columns)


def check_array(what: str, shape: Sequence[int]) -> None:
    """Refuse an array that is too large whichever of its axes the samples lie along."""
    _check(what, max(shape, default=0), MAX_ROWS, "rows")
    check_cells(what, math.prod(shape))


def check_cells(what: str, cells: int) -> None:
    _check(what, cells, MAX_CELLS, "cells")


def check_bytes(what: str, size: int) -> None:
    _check(what, size, MAX_BYTES, "bytes")
