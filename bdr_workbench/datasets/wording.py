"""Small helpers for the names of columns, variables and classes."""

import re
from collections.abc import Iterable

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+")


def words_of(name: str) -> list[str]:
    """The lower-case words of a name, however they are joined: "labelTrain_2" has three."""
    return [word.lower() for word in _WORD.findall(name)]


def spell_number(value: float) -> str:
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)


def unique_names(names: Iterable[str]) -> list[str]:
    """The names, with a number added to each repeat: x, x (2), x (3)."""
    given = list(names)
    taken = set(given)
    repeats: dict[str, int] = {}
    unique = []
    for name in given:
        number = repeats.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in taken:
            number += 1
        repeats[name] = number
        unique.append(name if number == 1 else f"{name} ({number})")
    return unique
