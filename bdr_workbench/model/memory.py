"""Results that are kept for as long as the object that they were computed from."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

Value = TypeVar("Value")


class Memory:
    """Keeps the last few results for each owner. A result must not refer to its owner."""

    def __init__(self, most: int = 1) -> None:
        self._most = most
        self._kept: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()

    def holds(self, owner: object, key: Hashable = None) -> bool:
        return key in self._kept.get(owner, {})

    def recall(self, owner: object, key: Hashable, make: Callable[[], Value]) -> Value:
        kept = self._kept.get(owner, {})
        value: Value = kept[key] if key in kept else make()
        # Replaced and never changed, because workers share it with the main thread.
        others = [item for item in self._kept.get(owner, {}).items() if item[0] != key]
        self._kept[owner] = dict([*others, (key, value)][-self._most :])
        return value
