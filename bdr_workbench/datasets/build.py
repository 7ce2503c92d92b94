"""From a table and its roles to a Dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bdr_workbench.arrays import Floats, Integers
from bdr_workbench.datasets.column_block import shared_block
from bdr_workbench.datasets.dataset import Dataset, Feature, Rows, are_numbers
from bdr_workbench.datasets.identifiers import reason_to_set_aside
from bdr_workbench.datasets.limits import MAX_CATEGORIES, MAX_CLASSES
from bdr_workbench.datasets.roles import Roles, check_numeric
from bdr_workbench.datasets.table import Column, Table, coded, distinct
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed, quoted

_MOST_NOTED = 3


def build_dataset(table: Table, roles: Roles) -> Dataset:
    label = table.column(roles.label)
    codes, names = coded(label)
    is_labelled = codes >= 0
    is_test = np.zeros(len(table), dtype=bool) if table.is_test is None else table.is_test
    training_rows = np.flatnonzero(is_labelled & ~is_test)
    test_rows = np.flatnonzero(is_labelled & is_test)

    classes = _in_order(_take(codes, training_rows), names)
    seen = set(classes)
    unseen = [code for code in _in_order(codes[test_rows], names) if code not in seen]
    _check_classes(label, [names[code] for code in classes], len(unseen))
    class_of_code = _positions(classes + unseen, len(names))

    if not roles.features:
        raise InputError(f"There is no feature besides the label {quoted(label.name)}. Choose one.")
    categorical = set(roles.categorical)
    columns = [table.column(name) for name in roles.features]
    encoded = [encode(column, column.name in categorical) for column in columns]

    def rows_at(rows: Integers, are_test: bool = False) -> Rows:
        labels = class_of_code[_take(codes, rows)]
        values = shared_block([own for _, own in encoded]) if len(rows) == len(table) else None
        if values is None:
            values = np.empty((len(rows), len(columns)), order="F")
            for index, (_, source) in enumerate(encoded):
                values[:, index] = _take(source, rows)
        for (feature, _), own in zip(encoded, values.T, strict=True):
            check_finite(feature, own, None if are_test else rows)
        return Rows(values, labels, rows)

    training = rows_at(training_rows)
    for column, values in zip(columns, training.values.T, strict=True):
        if np.isnan(values[0]) and np.isnan(values).all():
            raise InputError(
                f"Column {quoted(column.name)} has no value in any training row. "
                "Leave it out of the features."
            )

    test = rows_at(test_rows, are_test=True) if len(test_rows) else None
    unseen_classes = tuple(names[code] for code in unseen)
    used = {label.name, *roles.features}
    aside = [c.name for c in table.columns if c.name not in used and reason_to_set_aside(table, c)]
    return Dataset(
        name=table.name,
        label=label.name,
        features=tuple(feature for feature, _ in encoded),
        class_names=tuple(names[code] for code in classes),
        training=training,
        test=test,
        unseen_classes=unseen_classes,
        image_shape=table.image_shape if roles.features == table.pixels else None,
        set_aside=(*aside, *table.unused),
        notes=(
            *_label_notes(len(table) - len(training_rows) - len(test_rows), unseen_classes),
            *(_new_category_notes([f for f, _ in encoded], training, test) if test else ()),
            *_two_valued_notes([c for c in columns if c.name not in categorical]),
        ),
    )


def _take(values: NDArray[Any], rows: Integers) -> NDArray[Any]:
    """values[rows], without a copy when the rows, which are in order, are one unbroken run."""
    if len(rows) and rows[-1] - rows[0] == len(rows) - 1:
        return values[rows[0] : rows[-1] + 1]
    return values[rows]


def _in_order(codes: Integers, names: Sequence[str]) -> list[int]:
    """The codes that occur, by value when their names are all numbers and otherwise by text."""
    present: list[int] = np.flatnonzero(np.bincount(codes)).tolist()
    if are_numbers(names[code] for code in present):
        return sorted(present, key=lambda code: float(names[code]))
    return present


def _positions(order: list[int], count: int) -> Integers:
    positions = np.zeros(count, dtype=np.intp)
    positions[order] = np.arange(len(order))
    return positions


def _check_classes(label: Column, classes: list[str], unseen: int) -> None:
    if not classes:
        raise InputError(
            f"The label {quoted(label.name)} is missing in every training row. "
            "Choose another column as the label."
        )
    if len(classes) == 1:
        raise InputError(
            f"The label {quoted(label.name)} has only one class, {quoted(classes[0])}, and a "
            "decision needs at least two. Choose another label or add rows of another class."
        )
    if len(classes) + unseen > MAX_CLASSES:
        raise InputError(
            f"The label {quoted(label.name)} has {len(classes) + unseen:,} different values, and "
            f"the limit is {MAX_CLASSES} classes. Choose another column as the label."
        )


def encode(column: Column, is_categorical: bool) -> tuple[Feature, Floats]:
    if column.test_gap:
        raise InputError(column.test_gap)
    if not is_categorical:
        check_numeric(column)
        return Feature(column.name), column.values
    codes, names = coded(column)
    order = _in_order(codes[codes >= 0], names)
    if len(order) > MAX_CATEGORIES:
        raise InputError(
            f"Column {quoted(column.name)} has {len(order):,} different values, and the limit is "
            f"{MAX_CATEGORIES:,} categories. Make it numeric or leave it out of the features."
        )
    lookup = np.append(_positions(order, len(names)), np.nan)
    return Feature(column.name, tuple(names[code] for code in order)), lookup[codes]


def check_finite(feature: Feature, values: Floats, rows: Integers | None) -> None:
    """Without `rows` they are test rows, which may have a file of their own to be counted in."""
    infinite = np.isinf(values)
    if infinite.any():
        first = infinite.argmax()
        place = f"test row {first + 1}" if rows is None else f"data row {rows[first] + 1}"
        raise InputError(
            f"Column {quoted(feature.name)} is infinite in {place}. "
            "Correct or empty that cell, or leave the column out of the features."
        )


def _label_notes(unlabelled: int, unseen_classes: Sequence[str]) -> list[str]:
    notes = []
    if unlabelled:
        notes.append(f"Left out {counted(unlabelled, 'row')} without a label.")
    if unseen_classes:
        notes.append(
            f"Only the test rows have the class {listed(unseen_classes)}, so those rows can never "
            "be decided rightly."
        )
    return notes


def _new_category_notes(features: Sequence[Feature], training: Rows, test: Rows) -> list[str]:
    notes = []
    for feature, known, given in zip(features, training.values.T, test.values.T, strict=True):
        if feature.categories and len(new := np.setdiff1d(distinct(given), distinct(known))):
            names = [feature.categories[int(code)] for code in new]
            rows = counted(int(np.isin(given, new).sum()), "test row")
            notes.append(f"No training row has {listed(names)} in {quoted(feature.name)} ({rows}).")
    others = f"Likewise for {counted(len(notes) - _MOST_NOTED, 'more column')}."
    return notes[:_MOST_NOTED] + [others] * (len(notes) > _MOST_NOTED)


def _two_valued_notes(numeric: Sequence[Column]) -> list[str]:
    return [
        f"In {quoted(column.name)}, "
        + " and ".join(f"{quoted(level)} is {code}" for code, level in enumerate(column.texts))
        + "."
        for column in numeric
        if column.texts
    ]
