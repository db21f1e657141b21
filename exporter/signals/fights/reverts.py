"""Recognises a write that restores what a field held before a different manager's write."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.digest import FieldChange
from exporter.objects.facts import ObjectVersion, Observer, Write, is_answered_request
from exporter.objects.fields import Field
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.objects.records import Kind, Record

# How long an object's writes are remembered after its last one.
MEMORY = 3600.0
MAX_OBJECTS_PER_KIND = 2000
MAX_FIELDS_PER_OBJECT = 32
_WRITES_REMEMBERED = 4
_SCALE = "/scale"


class _Overwrite(Struct, frozen=True, gc=False):
    """One write to a field: a hash of the value that it replaced, and who made it."""

    before: int | None
    # The manager, except that all who write through /scale are one.
    writer: str
    manager: str


class RevertDetector(Observer):
    """Remembers the values that recent writes replaced, to notice when another manager puts one back."""

    def __init__(self) -> None:
        self._histories: defaultdict[Kind, ExpiringCache[Record, dict[Field, list[_Overwrite]]]] = defaultdict(
            lambda: ExpiringCache(MEMORY, MAX_OBJECTS_PER_KIND)
        )

    def undone_by(self, write: Write) -> Iterator[tuple[Field, str]]:
        """Each field that the write reverted, and whose write it undid. Call it once for every write with edits."""
        record = write.record
        histories = self._histories[record.kind]
        fields = histories.get(record) or {}
        histories.put(record, fields, write.at)
        for change in write.edits[:MAX_FIELDS_PER_OBJECT]:
            history = fields.pop(change.field, [])
            is_removal = change.after is None or write.removed_something
            if is_answered_request(record, change) or (write.manager == UNKNOWN_MANAGER and not is_removal):
                continue
            if (undone := _add_to_history(history, change, write)) is not None:
                yield change.field, undone
            fields[change.field] = history
            if len(fields) > MAX_FIELDS_PER_OBJECT:
                del fields[next(iter(fields))]

    def sighted(self, seen: ObjectVersion) -> None:
        # A relist shows that the object changed, and not by which writes.
        if not seen.witnessed and not seen.first:
            self.forgotten(seen.record)

    def forgotten(self, record: Record) -> None:
        self._histories[record.kind].pop(record)

    def kind_closed(self, kind: Kind) -> None:
        self._histories.pop(kind, None)

    def tick(self, now: float) -> None:
        for histories in self._histories.values():
            histories.expire(now)


def _add_to_history(history: list[_Overwrite], change: FieldChange, write: Write) -> str | None:
    """Adds a write to `history`, the field's latest run of writes by one writer. Returns the manager that it undid."""
    writer = _SCALE if write.through_scale else write.manager
    undone = None
    if history and history[-1].writer != writer:
        undone = next((past.manager for past in reversed(history) if past.before == change.after), None)
        history.clear()
    history.append(_Overwrite(change.before, writer, write.manager))
    if len(history) > _WRITES_REMEMBERED:
        # The first stays: a deploy tool restores the value from before a whole run of writes.
        del history[1]
    return undone
