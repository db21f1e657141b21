"""Interpreting words is slow, and the same few recur on every write. This cache makes a repeat one dict lookup."""

from collections.abc import Callable
from typing import TypeVar

K = TypeVar("K")
V = TypeVar("V")

MAX_ENTRIES = 512
MAX_KEY_LENGTH = 300


class BoundedCache(dict[K, V]):
    """A dict that computes a missing value and keeps it. It empties itself when it is full.

    Unlike `lru_cache` it does not keep a long key, which could be a megabyte of somebody's status.
    """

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
