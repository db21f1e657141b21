"""An owner that somebody has just changed may rightly roll, delete or remake its children."""

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Observer, Write
from exporter.objects.index import Index
from exporter.objects.records import Record
from exporter.signals.children.retirement import is_relabelling

REMEMBERED_FOR = 1800.0
MAX_OWNERS = 10_000


class OwnerEdits(Observer):
    """Knows when an owner was last asked for something: by its spec, or by a label or annotation such as `restart`."""

    def __init__(self, index: Index) -> None:
        self._index = index
        # By the owner's UID.
        self._relabelled: ExpiringCache[int, float] = ExpiringCache(REMEMBERED_FOR, MAX_OWNERS)

    def latest(self, owner: Record) -> float:
        """0 for an owner that is as it was created."""
        edited = owner.edited_at if owner.edited_at > owner.created_at else 0.0
        return max(edited, self._relabelled.get(owner.uid) or 0.0)

    def written(self, write: Write) -> None:
        owner = write.record
        if write.edits and owner.kind.custom and is_relabelling(write) and self._index.child_kinds_of(owner.kind):
            self._relabelled.put(owner.uid, write.at, write.at)

    def tick(self, now: float) -> None:
        self._relabelled.expire(now)
