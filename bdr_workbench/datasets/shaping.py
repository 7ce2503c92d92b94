"""Laying an array out as samples × columns, and reading labels from vectors and one-hot blocks."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.cells import number_column
from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.joining import stack_column
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CLASSES, check_table
from bdr_workbench.datasets.table import Column, Table, text_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import words_of
from bdr_workbench.errors import InputError

ROWS, COLUMNS = "rows", "columns"


def can_turn(variable: Variable) -> bool:
    """Whether it is bare numbers, which could have a sample in each column."""
    return variable.array is not None or (
        not variable.has_header
        and not variable.is_turned
        and all(column.levels is None for column in variable.columns)
    )


def is_vector(variable: Variable) -> bool:
    return variable.array is None and (
        variable.shape[1] == 1 or (variable.shape[0] == 1 and not variable.has_header)
    )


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


def is_on(column: Column) -> Any:
    """Where a yes/no column says yes; None for any other column."""
    top = column.values[:100]
    if not ((top == 0) | (np.abs(top) == 1)).all():
        return None
    if column.levels is not None:
        words = [level.lower() for level in column.levels]
        return column.values == 1 if words == ["false", "true"] else None
    on = column.values == 1
    return on if (on | (column.values == 0) | (column.values == -1)).all() else None


def one_hot_label(columns: Sequence[Column], first_class: int | None) -> Column | None:
    """The label that the columns spell, if each row has one of them on.

    The classes are numbered from `first_class`, or else named by the columns.
    """
    if not 2 <= len(columns) <= MAX_CLASSES:
        return None
    codes = np.full(len(columns[0]), -1)
    for code, column in enumerate(columns):
        on = is_on(column)
        if on is None or (codes[on] >= 0).any():
            return None
        codes[on] = code
    if (codes < 0).mean() > 0.05:
        return None
    if first_class is not None:
        return Column("class", np.where(codes < 0, np.nan, codes + first_class))
    names = [column.name for column in columns]
    shared = os.path.commonprefix(names)
    prefix = shared[: max(map(shared.rfind, "_=.: ")) + 1] if shared not in names else ""
    name = prefix.strip("_=.: ")
    return text_column(
        name if name not in ("", "is") else "class", codes, [n[len(prefix) :] for n in names]
    )


def label_in(variable: Variable, samples: int, findings: Findings) -> Column | None:
    """The one value per sample that a variable holds, as a vector, one-hot or beside IDs."""
    if len(variable.shape) > 2 or samples not in variable.shape:
        return None
    if is_vector(variable):
        return as_table(variable, ROWS, findings).columns[0]
    samples_in = ROWS if variable.shape[0] == samples else COLUMNS
    if sample_count(variable, samples_in) != samples or variable.size > samples * MAX_CLASSES:
        return None
    if isinstance(variable.array, np.ndarray) and np.abs(variable.array[:20, :20]).max() > 1:
        return None
    columns = as_table(variable, samples_in, findings).columns
    table = Table(variable.name, columns)
    is_id = bool(reason_to_set_aside(table, columns[0]))
    if is_id and len(columns) == 2:
        return columns[1]
    first_class = None if variable.has_header else int(variable.column_major)
    return one_hot_label(columns[is_id:], first_class)


def in_order_of(features: Variable, labels: Variable, label: Column) -> Column:
    """The labels in the order of the features' rows, when both files carry the same IDs."""
    if labels.array is not None or len(labels.columns) != 2 or not labels.has_header:
        return label
    key = labels.columns[0]
    own = next((column for column in features.columns if column.name == key.name), None)
    if (
        own is None
        or key is label
        or (np.array_equal(own.values, key.values) and own.levels == key.levels)
    ):
        return label
    order, own_order = np.argsort(key.values), np.argsort(own.values)
    if own.levels != key.levels or not np.array_equal(key.values[order], own.values[own_order]):
        raise InputError(
            f'{features.name} and {labels.name} differ in their column "{key.name}", so their rows '
            "cannot be paired. Open files that describe the same samples."
        )
    return replace(label, values=label.values[order][np.argsort(own_order)])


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
    numeric = [c for c in table.columns if c.levels is None and not c.is_label and not c.aside]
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
