"""Keeping what has been computed, for as long as its owner lives. Threads may share it."""

import functools
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Python 3.11's holds one lock for all instances, so a worker would block the window."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(compute)
        self.lock = nullcontext()


class Memo:
    """For each name, the values for the latest inputs."""

    def __init__(self) -> None:
        self._kept: dict[str, list[tuple[object, Any]]] = {}

    def has(self, name: str, inputs: object) -> bool:
        return any(kept == inputs for kept, _ in self._kept.get(name, ()))

    def get(self, name: str, inputs: object, make: Callable[[], Value], most: int = 1) -> Value:
        value: Value
        for kept, value in self._kept.get(name, ()):
            if kept == inputs:
                return value
        value = make()
        self._kept[name] = [*self._kept.get(name, ()), (inputs, value)][-most:]
        return value
