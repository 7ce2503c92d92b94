"""One variable that keeps its classes apart by place: in columns, or along an axis of an array."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.label_guess import LABEL_WORDS, PLAINLY_NAMED, name_score
from bdr_workbench.datasets.layout import CLASS_PLACES, Findings
from bdr_workbench.datasets.limits import MAX_CLASSES
from bdr_workbench.datasets.shaping import COLUMNS, ROWS
from bdr_workbench.datasets.table import Column, Table
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import words_of
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted

FIRST_AXIS, LAST_AXIS = "first axis", "last axis"
_MOST_GUESSED = 26
_CLASS_WORDS = LABEL_WORDS - {"y"} | {"group", "category", "omega", "ω", "w"}
_REPEAT = re.compile(r" \(\d+\)$")  # what unique_names adds


def _measurements(table: Variable) -> list[Column]:
    whole = Table(table.name, table.columns)
    reasons = {column: reason_to_set_aside(whole, column) for column in table.columns}
    # A first column of distinct whole numbers is a class like the others.
    return [
        column
        for column, reason in reasons.items()
        if not reason or (reason == "an ID" and "id" not in words_of(column.name))
    ]


def _are_numbers(table: Variable) -> bool:
    whole = Table(table.name, table.columns)
    texts = (column for column in table.columns if column.texts is not None)
    return all(column.stray or reason_to_set_aside(whole, column) for column in texts)


def _block_width(columns: Sequence[Column]) -> int:
    """How many columns a class has: two under x, y, x, y, and otherwise one."""
    names = [_REPEAT.sub("", column.name) for column in columns]
    width = len(set(names))
    return width if width < len(names) and names == names[:width] * (len(names) // width) else 1


def _length(column: Column) -> int | None:
    """Where its values end; None if there are many gaps before that."""
    is_filled = ~np.isnan(column.values)
    length = len(is_filled) - int(is_filled[::-1].argmax())
    return length if is_filled.sum() >= 0.8 * length else None


def _has_a_class_per_column(table: Variable) -> bool:
    """Without a sign, such a table is likelier to be features whose labels were not opened."""
    if not 2 <= len(table.columns) <= 4 * _MOST_GUESSED or any(c.is_label for c in table.columns):
        return False
    columns = _measurements(table)
    if len(columns) < 2:
        return False
    if all(_CLASS_WORDS.intersection(words_of(column.name)) for column in columns):
        return len({words_of(column.name)[0] for column in columns}) == 1
    if any(name_score(column.name) >= PLAINLY_NAMED and column.name != "y" for column in columns):
        return False
    if _block_width(columns) > 1:
        return True
    lengths = [length for column in columns if (length := _length(column))]
    if len(lengths) < len(columns) or len(set(lengths)) == 1:
        return False
    # One short column among many is a measurement that stopped, or labels that did.
    is_uneven = len(columns) <= 3 or len(set(lengths)) > 2
    are_whole = {
        bool((np.nan_to_num(c.values[:1000]) % 1 == 0).all()) for c in columns if not c.stray
    }
    is_code = any(c.few_values is not None and len(c.few_values) <= 3 for c in columns)
    return is_uneven and len(are_whole) == 1 and not is_code


def _guess(variable: Variable) -> str:
    if variable.array is None:
        return COLUMNS if _has_a_class_per_column(variable) else ""
    if len(variable.shape) == 4:  # images, a number of each class; or in colour, and of no class
        end = -1 if variable.column_major else 0
        is_colour = min(variable.shape) <= 3
        place = LAST_AXIS if variable.column_major else FIRST_AXIS
        return "" if is_colour or variable.shape[end] > MAX_CLASSES else place
    if len(variable.shape) != 3:
        return ""
    first, middle, last = variable.shape
    if (first == middle or middle == last) and middle >= 8 and max(first, last) > middle:
        return ""  # square images
    ends = {FIRST_AXIS: first, LAST_AXIS: last}
    order = (LAST_AXIS, FIRST_AXIS) if variable.column_major else (FIRST_AXIS, LAST_AXIS)
    most = min(_MOST_GUESSED, max(variable.shape) - 1)
    return next((end for end in order if ends[end] <= most), "")


def place_of_classes(variable: Variable, findings: Findings) -> str:
    """Where a variable without labels keeps its classes; empty if it seems to have none."""
    places = [FIRST_AXIS, LAST_AXIS] if len(variable.shape) > 2 else [COLUMNS]
    if len(variable.shape) == 2 and not (
        2 <= variable.shape[1] <= MAX_CLASSES and _are_numbers(variable)
    ):
        places = []
    if places:
        findings.offer("classes_in", {place: CLASS_PLACES[place] for place in ("", *places)})
    place = findings.given.classes_in
    if place and place not in places:
        raise InputError(
            f"{variable.description} cannot have its classes in its {place}. Choose another layout."
        )
    if not places:
        return ""
    if place is None and (place := _guess(variable)):
        findings.doubts.append(
            f"{variable.description} has no labels, and was read as if the classes lay along its "
            f"{place}. If they do not, change that, or open the labels together with it."
        )
    if place:
        findings.assumptions.append(f"classes along the {place}")
    return findings.settle("classes_in", place or "")


def _check_count(variable: Variable, classes: int) -> None:
    if not 2 <= classes <= MAX_CLASSES:
        raise InputError(
            f"{variable.description} would make {counted(classes, 'group')} that way, and there "
            f"must be from 2 to {MAX_CLASSES} classes. Choose another layout."
        )


def classes_by_column(table: Variable) -> dict[str, Variable]:
    columns = _measurements(table)
    if stray := next((column.stray for column in columns if column.stray), ""):
        raise InputError(stray)
    width = _block_width(columns)
    _check_count(table, len(columns) // width)
    names = [column.name for column in columns[:width]] if width > 1 else ["value"]
    classes = {}
    for number, start in enumerate(range(0, len(columns), width), 1):
        block = columns[start : start + width]
        is_filled = np.any([~np.isnan(column.values) for column in block], axis=0)
        kept = (
            column.at(is_filled).renamed(name) for column, name in zip(block, names, strict=True)
        )
        is_named = width == 1 and table.has_header
        classes[block[0].name if is_named else str(number)] = replace(
            table, columns=tuple(kept), has_header=True
        )
    return classes


def classes_by_axis(variable: Variable, place: str) -> dict[str, Variable]:
    """Each class as an array, numbered as the program that saved it would."""
    slices = np.moveaxis(variable.array, 0 if place == FIRST_AXIS else -1, 0)
    _check_count(variable, len(slices))
    return {
        str(number): replace(variable, array=array)
        for number, array in enumerate(slices, int(variable.column_major))
    }


def orientation_in_class(variable: Variable, place: str, findings: Findings) -> str:
    """Within one class's array, the samples lie along the longer end."""
    if place == COLUMNS:
        return ROWS
    shape = variable.shape[1:] if place == FIRST_AXIS else variable.shape[:-1]
    is_last = variable.column_major if len(shape) > 2 else shape[-1] > shape[0]
    return findings.given.samples_in or (COLUMNS if is_last else ROWS)
