"""A mapping whose memory is bounded in both time and size."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class ExpiringCache(Generic[Key, Value]):
    """A mapping whose entries expire `lifetime` seconds after their last `put`. Past `limit`, the oldest goes.

    It reads no clock: its user calls `expire`, usually from `Observer.tick`.
    """

    def __init__(self, lifetime: float, limit: int) -> None:
        self._lifetime = lifetime
        self._limit = limit
        self._entries: OrderedDict[Key, tuple[float, Value]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: Key) -> Value | None:
        entry = self._entries.get(key)
        return None if entry is None else entry[1]

    def put(self, key: Key, value: Value, now: float) -> None:
        self._entries[key] = (now, value)
        self._entries.move_to_end(key)
        if len(self._entries) > self._limit:
            self._entries.popitem(last=False)

    def put_as_oldest(self, key: Key, value: Value, at: float) -> None:
        """Adds an entry from before all the others, as a restart brings back. One that is there already stays."""
        if key not in self._entries and len(self._entries) < self._limit:
            self._entries[key] = (at, value)
            self._entries.move_to_end(key, last=False)

    def time_of(self, key: Key) -> float:
        """When the entry was last put."""
        return self._entries[key][0]

    def newest_keys(self) -> Iterator[Key]:
        return reversed(self._entries)

    def pop(self, key: Key) -> Value | None:
        entry = self._entries.pop(key, None)
        return None if entry is None else entry[1]

    def items(self) -> list[tuple[Key, Value]]:
        return [(key, value) for key, (_, value) in self._entries.items()]

    def expire(self, now: float) -> None:
        entries = self._entries
        while entries and next(iter(entries.values()))[0] <= now - self._lifetime:
            entries.popitem(last=False)
