"""A large table of times that is kept in order, so that a scrape's cost follows its series and not the fleet."""

import math
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Collection, ItemsView, Iterator, Mapping, Sequence, ValuesView
from itertools import filterfalse, islice
from typing import Any

from exporter.objects.records import Record

_NOTHING: Mapping[Record, float] = {}


class TimeOrder:
    """The records of a table by namespace, earliest first. Add a record after its time, and remove it before."""

    def __init__(self, times: dict[Record, float]) -> None:
        self.time_of = times.__getitem__
        self.namespaces: defaultdict[str, list[Record]] = defaultdict(list)
        for record in times:
            self.add(record)

    def add(self, record: Record) -> None:
        insort(self.namespaces[record.namespace], record, key=self.time_of)

    def remove(self, record: Record) -> None:
        records = self.namespaces[record.namespace]
        del records[records.index(record, bisect_left(records, self.time_of(record), key=self.time_of))]
        if not records:
            del self.namespaces[record.namespace]


class SortedTimes(Mapping[Record, float]):
    """A view of a table with its order, and a few `changes` laid over it. Whoever needs no order sees a mapping."""

    def __init__(
        self, times: dict[Record, float], order: TimeOrder, changes: Mapping[Record, float] = _NOTHING
    ) -> None:
        self._times = times
        self._order = order
        self._changes = changes

    def __getitem__(self, record: Record) -> float:
        return self._changes[record] if record in self._changes else self._times[record]

    def __contains__(self, record: object) -> bool:
        return record in self._times or record in self._changes

    def __len__(self) -> int:
        return len(self._times) + sum(record not in self._times for record in self._changes)

    def __iter__(self) -> Iterator[Record]:
        return iter(self._whole())

    def items(self) -> ItemsView[Record, float]:
        return self._whole().items()

    def values(self) -> ValuesView[float]:
        return self._whole().values()

    def changed(self, changes: Mapping[Record, float]) -> "SortedTimes":
        return SortedTimes(self._times, self._order, {**self._changes, **changes})

    def count_until(self, latest: float) -> int:
        times, time_of = self._times, self._order.time_of
        count = sum(bisect_right(records, latest, key=time_of) for records in self._order.namespaces.values())
        return count + sum((at <= latest) - (times.get(each, math.inf) <= latest) for each, at in self._changes.items())

    def shortlist(
        self, slots: int, latest: float = math.inf, exceptions: Collection[Record] = (), steps: Sequence[float] = ()
    ) -> dict[Record, float]:
        """The entries that could get one of so many slots, which go round the namespaces with a time up to `latest`.

        That is the `exceptions`, and of the rest each namespace's earliest, overall and after each of the `steps`.
        """
        time_of = self._order.time_of
        listed = {record: self[record] for record in exceptions if record in self._times} | dict(self._changes)
        is_apart = set(listed).__contains__
        due = [records for records in self._order.namespaces.values() if time_of(records[0]) <= latest]
        # Every other namespace that is sure to have a suspect gets a slot before any gets its second.
        depth = max(slots - sum(not is_apart(records[0]) for records in due) + 1, 1)
        for records in due:
            for first in (0, *(bisect_right(records, step, key=time_of) for step in steps)):
                rest = filterfalse(is_apart, map(records.__getitem__, range(first, len(records))))
                listed.update((record, time_of(record)) for record in islice(rest, depth))
        return listed

    def _whole(self) -> dict[Record, float]:
        return {**self._times, **self._changes} if self._changes else self._times


def changed(times: Mapping[Record, float], changes: Mapping[Record, float]) -> Mapping[Record, float]:
    """`{**times, **changes}`, which does not copy a large table."""
    return times.changed(changes) if isinstance(times, SortedTimes) else {**times, **changes}


def with_defaults(times: Mapping[Record, float], defaults: Mapping[Record, float]) -> Mapping[Record, float]:
    """`{**defaults, **times}`, likewise."""
    if isinstance(times, SortedTimes):
        return times.changed({record: at for record, at in defaults.items() if record not in times})
    return changed(defaults, times)


def earliest_of(times: Mapping[Any, float], exceptions: Collection[Record] = ()) -> Mapping[Any, float]:
    """A part of the table that has at least the `exceptions`, and of the rest each namespace's earliest."""
    return times.shortlist(1, exceptions=exceptions) if isinstance(times, SortedTimes) else times
