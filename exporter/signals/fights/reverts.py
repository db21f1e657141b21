"""Recognises a write that restores what a field held before another's write, or refills one that was dropped."""

import math
import sys
from array import array
from collections.abc import Sequence

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import ByOperator, child_written
from exporter.objects.digest import FieldChange, field_number
from exporter.objects.facts import ObjectVersion, Observer, Write, is_answered_request
from exporter.objects.fields import Field
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.objects.records import Record
from exporter.signals.support.timing import ONE_RECONCILE, PROMPT_REACTION

# How long an object's writes are remembered after its last one.
MEMORY = 3600.0
MAX_FIELDS_PER_OBJECT = 32
_WRITES_REMEMBERED = 4
_SCALE = "/scale"
# A busy controller may take this long to react, if the state that it restores then lasts this many times longer.
_SLOWEST_REACTION = 60.0
_CALM_PER_DELAY = 4


class Revert(Struct, frozen=True, gc=False):
    """A write that undid an earlier one."""

    field: Field
    manager: str
    at: float
    undone_manager: str
    undone_at: float
    # False where one writer may have made both, which only the audit log can rule out.
    is_certain: bool


class _Overwrite(Struct, frozen=True, gc=False):
    """One write to a field: a hash of the value that it replaced, and who made it."""

    before: int | None
    # The manager, except that all who write through /scale are one.
    writer: str
    manager: str
    at: float
    # How many seconds the replaced value had stood. Infinite where that is not known.
    stood: float


# For each field, its latest run of writes by one writer.
_Histories = dict[Field, list[_Overwrite]]


class _OnlyEdit(Struct, frozen=True, gc=False):
    """The `_Histories` of an object that was edited once, in a tenth of the memory. An upgrade leaves one for each."""

    writer: str
    manager: str
    at: float
    # For each field, 64 bits: the hash that it had, or the complement of its number if it was absent.
    replaced: bytes

    def histories(self, fields: Sequence[Field]) -> _Histories:
        return {
            fields[~word if word < 0 else field_number(word)]: [
                _Overwrite(None if word < 0 else word, self.writer, self.manager, self.at, math.inf)
            ]
            for word in array("q", self.replaced)
        }


def _weigh_histories(histories: _Histories) -> int:
    return 230 + 130 * len(histories) + 110 * sum(map(len, histories.values()))


class RevertDetector(Observer):
    """Remembers the values that recent writes replaced, to notice when another manager puts one back."""

    def __init__(self) -> None:
        # An object is in one of these. The budget shrinks the largest, so no flood of plain edits pushes out a fight.
        self._edited_once: ExpiringCache[Record, _OnlyEdit] = ExpiringCache(
            MEMORY, weigh=lambda edit: 110 + len(edit.replaced)
        )
        self._edited_again: ExpiringCache[Record, _Histories] = ExpiringCache(MEMORY, weigh=_weigh_histories)
        self._contested: ExpiringCache[Record, _Histories] = ExpiringCache(MEMORY, weigh=_weigh_histories)

    def undone_by(self, write: Write) -> list[Revert]:
        """What the write undid, field by field. Call it once for every write with edits."""
        record, cache = write.record, self._edited_again
        if (fields := cache.get(record)) is None:
            if (fields := self._contested.get(record)) is not None:
                cache = self._contested
            elif (only := self._edited_once.pop(record)) is not None:
                fields = only.histories(record.kind.tree.fields)
            else:
                self._edited_once.put(record, _as_only_edit(write), write.at)
                return []
        reverts = []
        for change in write.edits[:MAX_FIELDS_PER_OBJECT]:
            history = fields.pop(change.field, [])
            if not _can_be_undone(change, write):
                continue
            if (revert := _add_to_history(history, change, write)) is not None:
                reverts.append(revert)
            fields[change.field] = history
            if len(fields) > MAX_FIELDS_PER_OBJECT:
                del fields[next(iter(fields))]
        if reverts and any(revert.is_certain for revert in reverts):
            self._edited_again.pop(record)
            cache = self._contested
        cache.put(record, fields, write.at)
        return reverts

    def sighted(self, seen: ObjectVersion) -> None:
        # A relist shows that the object changed, and not by which writes.
        if not seen.witnessed and not seen.first:
            self.forgotten(seen.record)

    def forgotten(self, record: Record) -> None:
        for cache in (self._edited_once, self._edited_again, self._contested):
            cache.pop(record)

    def tick(self, now: float) -> None:
        for cache in (self._edited_once, self._edited_again, self._contested):
            cache.expire(now)


def _can_be_undone(change: FieldChange, write: Write) -> bool:
    is_removal = change.after is None or write.removed_something
    return (is_removal or write.manager != UNKNOWN_MANAGER) and not is_answered_request(write.record, change)


def _as_only_edit(write: Write) -> _OnlyEdit:
    changes = [change for change in write.edits[:MAX_FIELDS_PER_OBJECT] if _can_be_undone(change, write)]
    replaced = array("q", [~change.field.id if change.before is None else change.before for change in changes])
    manager = sys.intern(write.manager)
    return _OnlyEdit(_SCALE if write.through_scale else manager, manager, write.at, replaced.tobytes())


def _add_to_history(history: list[_Overwrite], change: FieldChange, write: Write) -> Revert | None:
    """Adds a write to `history`, the field's latest run of writes by one writer. Returns the revert that it is."""
    writer = _SCALE if write.through_scale else write.manager
    revert, stood = None, math.inf
    if history:
        last = history[-1]
        stood = write.at - last.at
        if last.writer != writer:
            revert = _after_another_writer(history, change, write)
            history.clear()
        elif last.before == change.after and writer not in (_SCALE, UNKNOWN_MANAGER):
            revert = Revert(change.field, write.manager, write.at, last.manager, last.at, is_certain=False)
    history.append(_Overwrite(change.before, writer, write.manager, write.at, stood))
    if len(history) > _WRITES_REMEMBERED:
        # The first stays: a deploy tool restores the value from before a whole run of writes.
        del history[1]
    return revert


def _after_another_writer(history: list[_Overwrite], change: FieldChange, write: Write) -> Revert | None:
    undone = next((past for past in reversed(history) if past.before == change.after), None)
    last, is_certain = history[-1], True
    if last.manager == UNKNOWN_MANAGER:
        # The remover may be this very writer, switching the field off and on. A rival shows by reacting at once.
        absent = write.at - last.at
        if undone is not None:
            # An operator may set a field of its own for a moment, so its quick removal shows nobody else.
            was_stripped = _is_reaction(last.stood, absent) and not _is_by_its_operator(write)
            is_certain = was_stripped or _is_reaction(absent, last.stood)
        elif _is_reaction(absent, last.stood) and _refills_for_a_third_party(write, last.at):
            undone = last
    if undone is None:
        return None
    return Revert(change.field, write.manager, write.at, undone.manager, undone.at, is_certain)


def _is_reaction(delay: float, calm: float) -> bool:
    """Whether a write followed the one before it at once, or at least soon against the `calm` of the other state."""
    return delay <= PROMPT_REACTION or (delay <= _SLOWEST_REACTION and delay * _CALM_PER_DELAY <= calm < math.inf)


def _refills_for_a_third_party(write: Write, removed_at: float) -> bool:
    """Whether somebody other than its operator fills a child's field anew, as a platform does with a pull secret.

    An operator that clears a field of its own child and sets a new value is rotating it, and an edit of the owner may
    have asked for the removal.
    """
    owners = write.record.owners
    is_unedited = all(owner.edited_at < removed_at - ONE_RECONCILE for owner in owners)
    return bool(owners) and is_unedited and not write.removed_something and not _is_by_its_operator(write)


def _is_by_its_operator(write: Write) -> bool:
    record = write.record
    if record.kind.custom and write.manager in record.roles.status_writers:
        return True
    return any(child_written(write, owner) is ByOperator.SURELY for owner in record.owners)
