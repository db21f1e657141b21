"""Audit events come up to half a minute late, so the changes that the watches show are kept until then."""

import math
from bisect import bisect_left
from collections import deque
from operator import attrgetter
from sys import intern

from msgspec import Struct

from exporter.common.budget import Holding
from exporter.objects.facts import Event, Observer, Write
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.objects.records import LEASE, Kind

KEPT_SECONDS = 900.0
MAX_CHANGES = 100_000
# These bound the work for one request. Past either, the request gets the benefit of the doubt.
_MAX_SEARCHED = 1000
_MAX_CLAIMS = 8

# With the namespace and the name.
ObjectKey = tuple[Kind, str, str]


class _Change(Struct, gc=False):
    """One change of an object that a watch showed."""

    at: float
    # Empty where anybody may have made it.
    manager: str
    # Hashes of the writers whose requests have been matched with it.
    claimed_by: tuple[int, ...] = ()


class RecentChanges(Observer, Holding):
    """Each object's changes in the last minutes, to match an audited write with the change that it made."""

    def __init__(self) -> None:
        # RecentChanges up to this time may have been forgotten.
        self.horizon = -math.inf
        self._by_object: dict[ObjectKey, list[_Change]] = {}
        self._oldest_first: deque[ObjectKey] = deque()

    def __contains__(self, key: ObjectKey) -> bool:
        return key in self._by_object

    @property
    def size(self) -> int:
        return 150 * len(self._oldest_first) + 130 * len(self._by_object)

    def shrink_to(self, size: int) -> None:
        while self.size > size:
            self._forget_oldest()
            self.shed += 1

    def written(self, write: Write) -> None:
        # A removal, or a change that only managedFields show, can look like the work of the manager who lost a field.
        is_certain = write.manager != UNKNOWN_MANAGER and write.fields and not write.removed_something
        self._note(write, intern(write.manager) if is_certain else "")

    def deleted(self, event: Event) -> None:
        """A deletion is all that a watch shows of the write that removes the last finalizer."""
        self._note(event, "")

    def tick(self, now: float) -> None:
        while self._oldest_first and self._by_object[self._oldest_first[0]][0].at < now - KEPT_SECONDS:
            self._forget_oldest()

    def claim(self, key: ObjectKey, user: str, manager: str, since: float) -> bool:
        """Takes the earliest change that a request may have made. False if there is none.

        A change that several writers may have made is there for each of them once, so none can take another's.
        """
        changes = self._by_object.get(key, [])
        first = bisect_left(changes, since, key=attrgetter("at"))
        writer = hash((user, manager))
        for change in changes[first : first + _MAX_SEARCHED]:
            if (change.manager == manager or not change.manager or not manager) and writer not in change.claimed_by:
                change.claimed_by = (*change.claimed_by, writer)[:_MAX_CLAIMS]
                return True
        return len(changes) - first > _MAX_SEARCHED

    def _note(self, event: Event, manager: str) -> None:
        record = event.record
        if record.kind.key == LEASE:
            return
        key = (record.kind, record.namespace, record.name)
        self._by_object.setdefault(key, []).append(_Change(event.at, manager))
        self._oldest_first.append(key)
        if len(self._oldest_first) > MAX_CHANGES:
            self._forget_oldest()
            self.shed += 1

    def _forget_oldest(self) -> None:
        key = self._oldest_first.popleft()
        changes = self._by_object[key]
        self.horizon = max(self.horizon, changes.pop(0).at)
        if not changes:
            del self._by_object[key]
