"""An operator often answers an edit by working on a child. This passes children's events on, by owner.

Each kind has its own watch, so the child's event can arrive before the edit that caused it. Such events are kept for a
moment, to be looked at again when the edit comes.
"""

from collections.abc import Callable

from msgspec import Struct
from msgspec.structs import replace

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import CHILD_DELETED, ByOperator, child_created, child_written
from exporter.objects.digest import Change, FieldChange
from exporter.objects.facts import Event, Observer, Write
from exporter.objects.records import LEASE, Record

# How many seconds one watch may run ahead of another.
WATCH_SKEW = 5.0
MAX_OWNERS = 10_000
_KEPT_PER_OWNER = 8


class ChildEvent(Struct, frozen=True, gc=False):
    """A creation, update or deletion of a child, as it bears on one owner."""

    at: float
    # The child's resourceVersion.
    version: str
    by_operator: ByOperator
    change: Change = Change.CONTENT
    fields: tuple[FieldChange, ...] = ()


def stored_later(version: str, other: str) -> bool:
    """Whether one resourceVersion seems newer than another. The API calls them opaque, but etcd's count up."""
    return version.isdecimal() and other.isdecimal() and (len(version), version) > (len(other), other)


class ChildEvents(Observer):
    """Tells its `listeners` of each event on a child, and remembers the operator's work that may have come early."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[Record, ChildEvent], None]] = []
        self._recent: ExpiringCache[Record, tuple[ChildEvent, ...]] = ExpiringCache(WATCH_SKEW, MAX_OWNERS)

    def overtook(self, owner: Record, edit_version: str, now: float) -> list[ChildEvent]:
        """The operator's work that was stored after this edit of the owner and arrived before it, as if it came now."""
        recent = self._recent.get(owner) or ()
        return [replace(event, at=now, fields=()) for event in recent if stored_later(event.version, edit_version)]

    def created(self, event: Event) -> None:
        for owner in event.record.owners:
            self._pass_on(owner, ChildEvent(event.at, event.version, child_created(event)))

    def written(self, write: Write) -> None:
        # A Lease is renewed all day, whatever happens to its owner.
        if write.record.owner_links and write.record.kind.key != LEASE:
            for owner in write.record.owners:
                by_operator = child_written(write, owner)
                self._pass_on(owner, ChildEvent(write.at, write.version, by_operator, write.change, write.fields))

    def deleted(self, event: Event) -> None:
        for owner in event.record.owners:
            self._pass_on(owner, ChildEvent(event.at, event.version, CHILD_DELETED))

    def tick(self, now: float) -> None:
        self._recent.expire(now)

    def _pass_on(self, owner: Record, event: ChildEvent) -> None:
        if event.by_operator >= ByOperator.POSSIBLY:
            self._recent.put(owner, (*(self._recent.get(owner) or ()), event)[-_KEPT_PER_OWNER:], event.at)
        for listener in self.listeners:
            listener(owner, event)
