"""Keeping what was last computed."""

from collections.abc import Callable
from typing import Any, TypeVar

Value = TypeVar("Value")


class Memo:
    """For each name, the value for the latest inputs. It lives only as long as its owner."""

    def __init__(self) -> None:
        self._kept: dict[str, tuple[object, Any]] = {}

    def has(self, name: str, inputs: object) -> bool:
        return name in self._kept and self._kept[name][0] == inputs

    def get(self, name: str, inputs: object, make: Callable[[], Value]) -> Value:
        kept = self._kept.get(name)  # read once, since another thread may replace it
        if kept is None or kept[0] != inputs:
            kept = self._kept[name] = (inputs, make())
        value: Value = kept[1]
        return value
