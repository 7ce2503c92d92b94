"""Densities from typed parameters: the checks that all families share, and probability tables."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import quoted
from bdr_workbench.theory.coding import Coding
from bdr_workbench.theory.density import Density, ParameterTable, Sample, Tables
from bdr_workbench.theory.product import product
from bdr_workbench.theory.tables import IndependentTables

Template = Callable[[Sample], list[list[ParameterTable]]]

LARGEST = 1e150  # its square does not overflow
_SUM_TOLERANCE = 1e-6


def checked(description: Sample, tables: Tables, template: Tables) -> Tables:
    """The template with the typed values in it, once they are seen to fit."""
    if len(tables) != len(template):
        raise InputError(f"There are {len(template)} classes, but parameters for {len(tables)}.")
    result: list[list[ParameterTable]] = []
    for name, own, blanks in zip(description.classes, tables, template, strict=True):
        if len(own) != len(blanks):
            titles = ", ".join(blank.title for blank in blanks)
            raise InputError(f"Class {quoted(name)} needs these tables: {titles}.")
        result.append([_filled(name, *pair) for pair in zip(blanks, own, strict=True)])
        for first, table in zip(result[0], result[-1], strict=True):
            if table.shared and not np.array_equal(first.values, table.values):
                raise InputError(
                    f"{table.title} of {quoted(name)} differs from that of "
                    f"{quoted(description.classes[0])}, but this model has one shared by all "
                    "classes. Make them equal, or choose another model."
                )
    return result


def _filled(name: str, blank: ParameterTable, table: ParameterTable) -> ParameterTable:
    subject, (rows, columns) = f"{blank.title} of {quoted(name)}", blank.values.shape
    try:
        values = np.array(table.values, dtype=float)
    except (TypeError, ValueError):
        values = np.empty(0)
    if values.shape != (rows, columns):
        raise InputError(f"{subject} must be a table of {rows} × {columns} numbers.")
    if not (np.abs(values) <= LARGEST).all():
        raise InputError(f"{subject} must hold numbers between -1e150 and 1e150.")
    return replace(blank, values=values)


def typed_probabilities(name: str, table: ParameterTable) -> Floats:
    subject, total = f"{table.title} of {quoted(name)}", table.values.sum()
    if (table.values < 0).any():
        raise InputError(f"{subject} holds a negative probability. Use numbers from 0 to 1.")
    if abs(total - 1) > _SUM_TOLERANCE:
        raise InputError(f"{subject} sums to {total:.8g}. Make the probabilities sum to 1.")
    return np.asarray(table.values.ravel() / total)


def starting_probabilities(size: int, class_index: int, class_count: int) -> Floats:
    """Round numbers that lean from the first value to the last as the class goes up."""
    scale = 10 ** int(np.ceil(np.log10(size * class_count)) + 1)
    lean = 1.2 * (class_index / max(class_count - 1, 1) - 0.5)
    shares = 1 + lean * np.linspace(-1, 1, size)
    shares /= shares.sum()
    return np.asarray(np.diff(np.rint(np.cumsum(shares) * scale), prepend=0) / scale)


def tables_template(description: Sample) -> list[list[ParameterTable]]:
    coding, count = typed_coding(description), len(description.classes)
    return [
        [
            ParameterTable(
                f"P({feature})",
                coding.names(index),
                ["probability"],
                starting_probabilities(coding.sizes[index], class_index, count)[:, None],
            )
            for index, feature in enumerate(coding.features)
        ]
        for class_index in range(count)
    ]


def build_tables(description: Sample, tables: Tables) -> IndependentTables:
    tables = checked(description, tables, tables_template(description))
    probabilities = [
        np.concatenate([typed_probabilities(name, table) for table in own])
        for name, own in zip(description.classes, tables, strict=True)
    ]
    return IndependentTables(typed_coding(description), np.array(probabilities), typed=True)


def typed_coding(description: Sample) -> Coding:
    """Every category; a numeric feature is 0 or 1."""
    for feature, names in zip(description.features, description.categories, strict=True):
        if names is not None and not names:
            raise InputError(f"{quoted(feature)} has no values. Give it two or more.")
    return Coding.of_sample(description.rows(np.arange(0)))


def mixed_template(template: Template, description: Sample) -> list[list[ParameterTable]]:
    """A numeric family's tables, then one for each categorical feature."""
    tables = tables_template(description.categorical)
    if not description.is_numeric.any():
        return tables
    return [own + more for own, more in zip(template(description.numeric), tables, strict=True)]


def build_mixed(
    template: Template,
    build: Callable[[Sample, Tables], Density],
    description: Sample,
    tables: Tables,
) -> Density:
    tables = checked(description, tables, mixed_template(template, description))
    split = len(tables[0]) - len(description.categorical.features)
    return product(
        lambda: build(description.numeric, [own[:split] for own in tables]),
        lambda: build_tables(description.categorical, [own[split:] for own in tables]),
        description.is_numeric,
    )
