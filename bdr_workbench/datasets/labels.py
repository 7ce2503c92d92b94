"""Labels wherever they are kept: in a column, in a vector of their own, or one-hot."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from bdr_workbench.arrays import Booleans, Integers
from bdr_workbench.datasets.identifiers import could_number_rows, reason_to_set_aside
from bdr_workbench.datasets.label_guess import (
    CLEAR_LEAD,
    LABEL_WORDS,
    NAMED,
    is_measured,
    looks_like_classes,
    name_score,
)
from bdr_workbench.datasets.layout import Findings
from bdr_workbench.datasets.limits import MAX_CLASSES, MAX_COLUMNS
from bdr_workbench.datasets.naming import bare_words, is_parameter, label_name_score
from bdr_workbench.datasets.shaping import (
    COLUMNS,
    ROWS,
    as_table,
    is_vector,
    sample_count,
    sample_size,
)
from bdr_workbench.datasets.table import Column, Table, nominal_column
from bdr_workbench.datasets.variable import Variable
from bdr_workbench.datasets.wording import unique_names
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import listed, quoted


def with_label(table: Variable, label: Column, name: str) -> Variable:
    *_, name = unique_names([*(column.name for column in table.columns), name])
    columns = (replace(c, is_label=False) if c.is_label else c for c in table.columns)
    return replace(table, columns=(*columns, replace(label, name=name, is_label=True)))


def _is_on(column: Column) -> Booleans | None:
    """Where a yes/no column says yes; None for any other column."""
    top = column.values[:100]
    if not ((top == 0) | (np.abs(top) == 1)).all():
        return None
    if column.texts is not None:
        words = [level.lower() for level in column.texts]
        return column.values == 1 if words == ["false", "true"] else None
    on = column.values == 1
    return on if (on | (column.values == 0) | (column.values == -1)).all() else None


def _one_hot_label(columns: Sequence[Column], first_class: int | None) -> Column | None:
    """The label that the columns spell, if each row has one of them on.

    The classes are numbered from `first_class`, or else named by the columns.
    """
    if not 2 <= len(columns) <= MAX_CLASSES:
        return None
    codes = np.full(len(columns[0]), -1)
    for code, column in enumerate(columns):
        on = _is_on(column)
        if on is None or (codes[on] >= 0).any():
            return None
        codes[on] = code
    if (codes < 0).mean() > 0.05:
        return None
    if first_class is not None:
        return Column("class", np.where(codes < 0, np.nan, codes + first_class))
    names = [column.name for column in columns]
    shared = "".join(
        same[0] for same in takewhile(lambda s: len(set(s)) == 1, zip(*names, strict=False))
    )
    prefix = shared[: max(map(shared.rfind, "_=.: ")) + 1] if shared not in names else ""
    name = prefix.strip("_=.: ")
    return nominal_column(
        name if name not in ("", "is") else "class", codes, [n[len(prefix) :] for n in names]
    )


def label_in(variable: Variable, samples: int, findings: Findings) -> Column | None:
    """The one value per sample that a variable holds, as a vector, one-hot or beside IDs."""
    if len(variable.shape) > 2 or samples not in variable.shape:
        return None
    if is_vector(variable):
        return as_table(variable, ROWS, findings).columns[0] if variable.size == samples else None
    samples_in = ROWS if variable.shape[0] == samples else COLUMNS
    if sample_count(variable, samples_in) != samples or variable.size > samples * MAX_CLASSES:
        return None
    if isinstance(variable.array, np.ndarray) and np.abs(variable.array[:20, :20]).max() > 1:
        return None
    columns = as_table(variable, samples_in, findings).columns
    table = Table(variable.name, columns)
    is_id = bool(reason_to_set_aside(table, columns[0])) or could_number_rows(columns[0])
    if is_id and len(columns) == 2:
        return columns[1]
    first_class = None if variable.has_header else int(variable.column_major)
    return _one_hot_label(columns[is_id:], first_class)


def with_paired_label(features: Variable, labels: Variable, label: Column, name: str) -> Variable:
    """The features with their labels, which are paired by ID when both files carry the same."""
    key = labels.columns[0] if len(labels.columns) == 2 and labels.has_header else None
    own = next((c for c in features.columns if key and c.name == key.name), None)
    if key is None or own is None or key is label:
        return with_label(features, label, name)
    if not (np.array_equal(own.values, key.values) and own.texts == key.texts):
        label = label.at(_pairing(features, own, labels, key))
    if could_number_rows(own) and not own.aside:
        columns = (replace(c, aside="an ID") if c is own else c for c in features.columns)
        features = replace(features, columns=tuple(columns))
    return with_label(features, label, name)


def _pairing(features: Variable, own: Column, labels: Variable, key: Column) -> Integers:
    order, own_order = np.argsort(key.values), np.argsort(own.values)
    if own.texts != key.texts or not np.array_equal(key.values[order], own.values[own_order]):
        raise InputError(
            f"{features.name} and {labels.name} differ in their column {quoted(key.name)}, so "
            "their rows cannot be paired. Open files that describe the same samples."
        )
    return order[np.argsort(own_order)]


def with_one_hot_label(table: Variable, findings: Findings) -> Variable:
    """The table with a label made from a one-hot block at either end, if it has no other."""
    columns = table.columns
    if any(
        c.is_label or (c.name.lower() in LABEL_WORDS and c.few_values is not None) for c in columns
    ):
        return table
    for end in (columns[::-1], columns):
        block: list[Column] = []
        covered = np.zeros(table.shape[0], dtype=bool)
        for column in end[:-1]:
            if (on := _is_on(column)) is None or (covered & on).any():
                break
            block.append(column)
            covered |= on
        block = block if end is columns else block[::-1]
        label = _one_hot_label(block, None if table.has_header else 1) if covered.all() else None
        if label is None:
            continue
        rest = [column for column in columns if column not in block]
        is_named = table.has_header and label.name != "class" and name_score(label.name) >= NAMED
        if not is_named and (rivals := [c for c in rest if looks_like_classes(c)]):
            are_pixels = len(block) >= 5 and len(rivals) >= 64
            if any(name_score(c.name) or c.texts for c in rivals) or (
                len(rivals) > 3 and not are_pixels
            ):
                return table  # the block is more likely a categorical feature
            findings.doubts.append(
                f"{listed(c.name for c in block)} were read as a one-hot label, but "
                f"{listed(c.name for c in rivals)} could be the label. Choose it if it is."
            )
        findings.assumptions.append(f"one-hot label from {listed(c.name for c in block)}")
        marked = (replace(c, aside="one-hot label") if c in block else c for c in columns)
        return with_label(replace(table, columns=tuple(marked)), label, label.name)
    return table


def find_labels(
    main: Variable, samples: int, pool: Sequence[Variable], findings: Findings
) -> list[Variable]:
    """The variable likeliest to label the samples, followed by any that are nearly as likely."""
    scores = {}
    for other in pool:
        label = None if other is main or is_parameter(other) else label_in(other, samples, findings)
        if label is None or is_measured(label):
            continue
        named, plain = label_name_score(other), looks_like_classes(label)
        if is_vector(main) and not named and label.texts is None:
            # Two vectors of counts are two classes, not values and their labels.
            values = as_table(main, ROWS, findings).columns[0]
            plain = plain and len(np.unique(label.values)) <= 10 and not _are_counts(values)
        if (plain and samples > 3) or named >= NAMED:
            is_twin = bare_words(other)[1:] == bare_words(main)[1:] != []  # y2 beside X2
            scores[other] = named + 4 * plain + (label.texts is not None) + 2 * is_twin
    ranked = sorted(scores, key=lambda variable: -scores[variable])
    return [variable for variable in ranked if scores[ranked[0]] - scores[variable] < CLEAR_LEAD]


def _are_counts(column: Column) -> bool:
    values = column.few_values
    return values is not None and len(values) <= 20 and bool((values == np.round(values)).all())


def is_plain_label(column: Column | None) -> bool:
    """Whether the file or the column's name says that it is the label."""
    return column is not None and (
        column.is_label
        or (
            name_score(column.name) >= NAMED
            and column.few_values is not None
            and not is_measured(column)
        )
    )


def own_label(variable: Variable, samples_in: str) -> Column | None:
    """The column of a table or matrix that looks like its label, if any does."""
    if len(variable.shape) > 2 or sample_size(variable, samples_in) > MAX_COLUMNS:
        return None
    columns = as_table(variable, samples_in, Findings()).columns
    if plain := next(filter(is_plain_label, columns), None):
        return plain
    table = Table(variable.name, columns)
    likely = [c for c in columns if looks_like_classes(c) and not reason_to_set_aside(table, c)]
    edges = [c for c in likely if c in (columns[0], columns[-1]) or name_score(c.name)]
    # Where most columns are small counts or yes/no, looking like classes means nothing.
    return edges[-1] if edges and len(likely) <= max(1, len(columns) / 2) < len(columns) else None
