"""Finding the categories of one file among the cells of another, which was typed on its own."""

from collections.abc import Iterable

import numpy as np

from bdr_workbench.arrays import Integers
from bdr_workbench.datasets.cells import factorize, spelling_key
from bdr_workbench.datasets.numerals import read_number
from bdr_workbench.datasets.table import Column, coded


def readings(column: Column) -> tuple[Integers, list[tuple[str, str]]]:
    """Codes into the distinct cells, each as written and as read. A gap is read as empty."""
    if column.written is not None:
        codes, cells = factorize(column.written.tolist())
        written = [str(cell).strip() for cell in cells]
    elif column.spelling is not None:
        codes, written = column.spelling
    else:
        codes, names = coded(column)
        return codes + 1, [(name, name) for name in ("", *names)]
    values = np.full(len(written), np.nan)
    values[codes] = column.values
    return codes, list(zip(written, map(column.spell, values.tolist()), strict=True))


def _key(name: str) -> str | float | None:
    """What other spellings of a category share. In short codes, such as a and A, case counts."""
    for decimal in ".,":
        if (number := read_number(name, decimal)) is not None:
            return number
    key = spelling_key(name)
    return key if len(key) > 2 or key in ("no", "ok") else None


class Vocabulary:
    def __init__(self, names: Iterable[str] = ()) -> None:
        self._names: set[str] = set()
        self._alike: dict[str | float, list[str]] = {}
        self.add(names)

    def add(self, names: Iterable[str]) -> None:
        for name in set(names) - self._names - {""}:
            self._names.add(name)
            if (key := _key(name)) is not None:
                self._alike.setdefault(key, []).append(name)

    def find(self, written: str, read: str) -> str | None:
        """A cell as written comes first: on its own, 01 would be read as 1 and NA as missing."""
        for text in (written, read):
            if text in self._names:
                return text
        key = _key(read)
        matches = [] if key is None else self._alike.get(key, [])
        return matches[0] if len(matches) == 1 else None
