"""A mapping whose memory is bounded in both time and size."""

import math
from collections import OrderedDict
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

from exporter.common.budget import Holding

Key = TypeVar("Key")
Value = TypeVar("Value")

# What an entry takes beside its value, and what a small key and value take.
_ENTRY_BYTES = 180
_SMALL_VALUE_BYTES = 120


class ExpiringCache(Holding, Generic[Key, Value]):
    """A mapping whose entries expire `lifetime` seconds after their last `put`. Past `limit`, the oldest goes.

    It reads no clock: its user calls `expire`, usually from `Observer.tick`. Where values are not small, `weigh` tells
    the budget how many bytes one takes as it is put.
    """

    def __init__(self, lifetime: float, limit: float = math.inf, weigh: Callable[[Value], int] | None = None) -> None:
        self._lifetime = lifetime
        self._limit = limit
        self._weigh = weigh
        # Each value with its time and its bytes.
        self._entries: OrderedDict[Key, tuple[float, Value, int]] = OrderedDict()
        self._value_bytes = 0

    def __len__(self) -> int:
        return len(self._entries)

    @property
    def size(self) -> int:
        return self._value_bytes + len(self._entries) * _ENTRY_BYTES

    def get(self, key: Key) -> Value | None:
        entry = self._entries.get(key)
        return None if entry is None else entry[1]

    def put(self, key: Key, value: Value, now: float) -> None:
        entries, weight = self._entries, self._weigh(value) if self._weigh else _SMALL_VALUE_BYTES
        earlier = entries.pop(key, None)
        entries[key] = (now, value, weight)
        self._value_bytes += weight - earlier[2] if earlier else weight
        if len(entries) > self._limit:
            self._drop_oldest()
            self.shed += 1

    def put_as_oldest(self, key: Key, value: Value, at: float) -> None:
        """Adds an entry from before all the others, as a restart brings back. One that is there already stays."""
        if key not in self._entries and len(self._entries) < self._limit:
            self.put(key, value, at)
            self._entries.move_to_end(key, last=False)

    def time_of(self, key: Key) -> float:
        """When the entry was last put."""
        return self._entries[key][0]

    def newest_keys(self) -> Iterator[Key]:
        return reversed(self._entries)

    def pop(self, key: Key) -> Value | None:
        entry = self._entries.pop(key, None)
        if entry is None:
            return None
        self._value_bytes -= entry[2]
        return entry[1]

    def items(self) -> list[tuple[Key, Value]]:
        return [(key, entry[1]) for key, entry in self._entries.items()]

    def expire(self, now: float) -> None:
        entries = self._entries
        while entries and next(iter(entries.values()))[0] <= now - self._lifetime:
            self._drop_oldest()

    def shrink_to(self, size: int) -> None:
        while self.size > size:
            self._drop_oldest()
            self.shed += 1

    def _drop_oldest(self) -> None:
        self._value_bytes -= self._entries.popitem(last=False)[1][2]
