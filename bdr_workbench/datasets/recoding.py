"""A column of new rows in the terms of a feature that was learnt from other rows."""

from collections.abc import Sequence

import numpy as np

from bdr_workbench.arrays import Floats
from bdr_workbench.datasets.build import check_finite
from bdr_workbench.datasets.cells import factorize, spelling_key
from bdr_workbench.datasets.dataset import Feature
from bdr_workbench.datasets.numerals import read_number
from bdr_workbench.datasets.table import Column, coded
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
    if known is None or known.template == column.template or np.isnan(column.values).all():
        return column.values, []
    ours, theirs = (quoted(each.template.format(5)) for each in (column, known))
    note = f"In {quoted(column.name)}, {ours} was taken to mean the training data's {theirs}."
    return column.values, [note]


def _any_in(column: Column, words: Sequence[str]) -> bool:
    return not set(words).isdisjoint(column.cells(slice(None)))


def _categories(column: Column, categories: Sequence[str]) -> tuple[Floats, list[str]]:
    """A cell as written comes first: on its own, 01 would be read as 1 and NA as missing."""
    if column.written is None:
        codes, written = coded(column)
        codes, written = codes + 1, ["", *written]
    else:
        codes, cells = factorize(column.written.tolist())
        written = [str(cell).strip() for cell in cells]
    rows = np.zeros(len(written), dtype=np.intp)
    rows[codes] = np.arange(len(codes))

    exact = {name: index for index, name in enumerate(categories)}
    alike: dict[str | float | None, list[int]] = {}
    for index, name in enumerate(categories):
        alike.setdefault(_key(name), []).append(index)
    alike.pop(None, None)
    lookup, unknown = np.full(len(written), np.nan), []
    for code, (text, row) in enumerate(zip(written, rows.tolist(), strict=True)):
        read = column.text(row) if text else ""
        if text in exact or read in exact:
            lookup[code] = exact[text if text in exact else read]
        elif len(matches := alike.get(_key(read), [])) == 1:
            lookup[code] = matches[0]
        elif read:
            unknown.append(code)
    if not unknown:
        return lookup[codes], []
    count = counted(int(np.isin(codes, unknown).sum()), "row")
    return lookup[codes], [
        f"In {count}, {quoted(column.name)} has a value that training never had "
        f"({listed((written[code] for code in unknown), 3)}). It was treated as missing."
    ]


def _key(name: str) -> str | float | None:
    """What other spellings of a category share. In short codes, such as a and A, case counts."""
    number = read_number(name, ".")
    key = spelling_key(name)
    return number if number is not None else key if len(key) > 2 or key in ("no", "ok") else None
