"""Laying an array out as samples × columns, and recognising images among the columns."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.cells import number_column
from bdr_workbench.datasets.column_joining import stack_column
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import check_table
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import words_of

ROWS, COLUMNS = "rows", "columns"


def can_turn(variable: Variable) -> bool:
    """Whether it is bare numbers, which could have a sample in each column."""
    return variable.array is not None or (
        not variable.has_header
        and not variable.is_turned
        and all(column.texts is None for column in variable.columns)
    )


def is_vector(variable: Variable) -> bool:
    is_row = variable.shape[0] == 1 and not (variable.has_header or variable.is_one_sample)
    return variable.array is None and (variable.shape[1] == 1 or is_row)


def with_single_samples(variables: Sequence[Variable], every: Sequence[Variable]) -> list[Variable]:
    """A lone row of numbers as wide as a longer table is one sample, not a vector of labels."""
    widths = {v.shape[1] for v in every if len(v.shape) == 2 and v.shape[0] > v.shape[1]}

    def is_sample(variable: Variable) -> bool:
        has_numbers = any(column.texts is None for column in variable.columns)
        return has_numbers and variable.shape[0] == 1 and variable.shape[1] in widths

    return [replace(v, is_one_sample=True) if is_sample(v) else v for v in variables]


def sample_count(variable: Variable, samples_in: str) -> int:
    if is_vector(variable):
        return variable.size
    return variable.shape[-1 if samples_in == COLUMNS and can_turn(variable) else 0]


def sample_size(variable: Variable, samples_in: str) -> int:
    return variable.size // sample_count(variable, samples_in)


def _matrix(variable: Variable, samples_in: str) -> Any:
    array = variable.array
    if array is None:
        array = np.array([column.values for column in variable.columns]).T
    elif not isinstance(array, np.ndarray):
        return (array.T if samples_in == COLUMNS else array).toarray(order="F")
    if samples_in == COLUMNS:
        array = np.moveaxis(array, -1, 0)
    return array.reshape(len(array), -1)


def _by_column(matrix: Any) -> Floats:
    if matrix.flags.f_contiguous:
        return np.asarray(matrix, dtype=float)
    values = np.empty(matrix.shape, order="F")
    step = max(64, 2**16 // matrix.shape[1])  # turning a band at a time stays in the cache
    for start in range(0, len(matrix), step):
        values[start : start + step] = matrix[start : start + step]
    return values


def as_table(variable: Variable, samples_in: str, findings: Findings) -> Variable:
    """The variable with a column for each feature. An image is laid out row by row."""
    if is_vector(variable):
        if variable.shape[1] == 1:
            return variable
        return replace(variable, columns=(stack_column(variable.columns, findings.branch()),))
    if variable.array is None and not (samples_in == COLUMNS and can_turn(variable)):
        return variable
    width = sample_size(variable, samples_in)
    check_table(variable.name, sample_count(variable, samples_in), width)
    names = [f"column {number}" for number in range(1, width + 1)]
    if len(variable.shape) == 3:
        height, across = variable.shape[:2] if samples_in == COLUMNS else variable.shape[1:]
        names = [f"pixel {y + 1}-{x + 1}" for y in range(height) for x in range(across)]
    values = _by_column(_matrix(variable, samples_in)).T
    columns = (number_column(*pair, findings) for pair in zip(names, values, strict=True))
    return replace(variable, columns=tuple(columns), array=None)


def _looks_like_images(columns: Sequence[Column], side: int) -> bool:
    """Whether each value resembles the one a row below more than one half a row along."""
    top = np.nan_to_num(np.array([column.values[:200] for column in columns]), posinf=0, neginf=0)

    def difference(lag: int) -> float:
        return float(np.abs(top[lag:] - top[:-lag]).mean())

    return max(difference(1), difference(side)) < 0.75 * difference(side // 2)


def with_images(table: Table) -> Table:
    """The table with its pixels and their shape, if its columns make up an image."""
    named = [c for c in table.columns if words_of(c.name)[:1] in (["pixel"], ["px"], ["pix"])]
    if len(named) >= 4 and named[-1].name.startswith("pixel ") and "-" in named[-1].name:
        corner = [int(word) for word in words_of(named[-1].name)[1:] if word.isdecimal()]
        if len(corner) == 2 and math.prod(corner) == len(named):
            pixels = tuple(column.name for column in named)
            return replace(table, image_shape=(corner[0], corner[1]), pixels=pixels)
    numeric = [c for c in table.columns if c.texts is None and not c.is_label and not c.aside]
    for columns in (named, numeric, numeric[1:], numeric[:-1]):
        side = math.isqrt(len(columns))
        if (
            side >= 8
            and side**2 == len(columns)
            and (columns is named or _looks_like_images(columns, side))
        ):
            pixels = tuple(column.name for column in columns)
            return replace(table, image_shape=(side, side), pixels=pixels)
    return table
