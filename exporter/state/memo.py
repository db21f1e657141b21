"""A cache whose hits cost one dictionary lookup."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

MAX_ENTRIES = 512
MAX_KEY_LENGTH = 300


class Memo(dict[K, V]):
    """Unlike `lru_cache` it also bounds the size of a key, which may be a megabyte of somebody's status."""

    __slots__ = ("_compute",)

    def __init__(self, compute: Callable[[K], V]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> V:
        value = self._compute(key)
        if len(str(key)) <= MAX_KEY_LENGTH:
            if len(self) >= MAX_ENTRIES:
                self.clear()
            self[key] = value
        return value
