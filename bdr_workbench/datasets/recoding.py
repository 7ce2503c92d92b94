"""A column of new rows in the terms of a feature that was learnt from other rows."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.build import check_finite
from bdr_workbench.datasets.dataset import Feature
from bdr_workbench.datasets.table import Column
from bdr_workbench.datasets.units import unit_clash, unit_notes
from bdr_workbench.datasets.vocabulary import Vocabulary, readings
from bdr_workbench.errors import InputError
from bdr_workbench.phrases import counted, listed, quoted


def recode(column: Column, feature: Feature, known: Column | None) -> tuple[Floats, list[str]]:
    """The feature's values, and notes on them. `known` is its column in the training data."""
    if feature.categories is not None:
        return _categories(column, feature.categories)
    if known is not None and known.texts is not None:  # two words that stand for 0 and 1
        if column.texts is None and np.isin(column.values[~np.isnan(column.values)], (0, 1)).all():
            return _categories(column, known.texts if _any_in(column, known.texts) else ("0", "1"))
        return _categories(column, known.texts)
    if column.texts is not None:
        raise InputError(
            column.stray
            or f"Column {quoted(column.name)} holds {listed(column.texts, 3)}, where the rule "
            "needs numbers. Correct those cells, or empty them."
        )
    check_finite(feature, column.values, np.arange(len(column)))
    if known is None or np.isnan(column.values).all():
        return column.values, []
    if clash := unit_clash([known, column]):
        raise InputError(clash)
    return column.values, unit_notes(column, known)


def _any_in(column: Column, words: Sequence[str]) -> bool:
    return not set(words).isdisjoint(column.cells(slice(None)))


def _categories(column: Column, categories: Sequence[str]) -> tuple[Floats, list[str]]:
    codes, cells = readings(column)
    known, places = Vocabulary(categories), {name: index for index, name in enumerate(categories)}
    lookup, unknown = np.full(len(cells), np.nan), []
    for code, (written, read) in enumerate(cells):
        if (name := known.find(written, read)) is not None:
            lookup[code] = places[name]
        elif read:
            unknown.append(code)
    if not unknown:
        return lookup[codes], []
    count = counted(int(np.isin(codes, unknown).sum()), "row")
    return lookup[codes], [
        f"In {count}, {quoted(column.name)} has a value that training never had "
        f"({listed((cells[code][0] for code in unknown), 3)}). It was treated as missing."
    ]
