"""Evidence of an ignored resumption: a pause is lifted, and the status that acknowledged it goes on saying so.

Removing a label or an annotation raises no generation, so an operator that filters its events by generation never
hears of it. The operator itself put the pause in the status, so here an answer is certainly due.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from exporter.objects.authorship import ByOperator
from exporter.objects.digest import Change
from exporter.objects.facts import ObjectVersion, Observer, Write
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.freshness.child_events import ChildEvent, ChildEvents
from exporter.signals.freshness.evidence import Answered, Evidence, is_nudge
from exporter.signals.freshness.pause_marks import names_a_pause, pause_marks
from exporter.signals.support.record_times import RecordTimes
from exporter.state.cache import BoundedCache
from exporter.state.values import truth
from exporter.state.verdict import State

MAX_PAUSED = 20_000
_LEVELS_OF_OWNERS = 4

_NAMES_A_PAUSE: BoundedCache[str, bool] = BoundedCache(names_a_pause)
_NO_MARKS: frozenset[int] = frozenset()


class _Pause(Struct, gc=False):
    """A pause that is in force, and what the status has said of it."""

    # The keys that lead to the label, annotation or field.
    path: tuple[str, ...]
    # False for an annotation that only sounds like a pause, and counts as one once the status acknowledges it.
    is_known: bool
    # What the status said before, and so for some other reason. None until the status has been read.
    earlier_marks: frozenset[int] | None = None
    marks: frozenset[int] = _NO_MARKS
    status_digest: bytes = b""

    def read_status(self, seen: ObjectVersion) -> None:
        marks = pause_marks(_decoded(seen, seen.item.parts.get("status")), self.path[-1])
        self.status_digest, self.marks = seen.record.status_digest, frozenset(marks) or _NO_MARKS
        if self.earlier_marks is None:
            # A list does not show what came first, so there only the pause's own word counts: Paused, not Stopped.
            saw_it_begin = seen.witnessed and not seen.first
            earlier = frozenset(mark for mark, same_word in marks.items() if saw_it_begin or not same_word)
            self.earlier_marks = earlier or _NO_MARKS

    @property
    def is_acknowledged(self) -> bool:
        return self.earlier_marks is not None and not self.marks <= self.earlier_marks


class LiftedPauses(Evidence):
    """Tracks the paused objects, and then those to which nothing was written after an acknowledged pause ended."""

    def __init__(self, answered: Answered, child_events: ChildEvents) -> None:
        self._answered = answered
        self.paused: dict[Record, _Pause] = {}
        self._since = RecordTimes()
        # The resourceVersion at which each waiting object was resumed.
        self.waiting: dict[Record, str] = {}
        self._child_events = child_events
        child_events.listeners.append(self._child_changed)

    def helpers(self) -> Sequence[Observer]:
        return (self._since,)

    def take_version(self, seen: ObjectVersion) -> None:
        record = seen.record
        if self.waiting and not seen.witnessed:
            # Whatever changed while nobody was watching may have been the answer.
            for resource in (record, *record.owners):
                self._stop_waiting(resource)
        asked = record.intent.paused_by if record.intent else ()
        pause = self.paused.get(record)
        if asked and (pause is None or pause.path != asked) and record.kind.custom:
            self._stop_waiting(record)
            pause = self._track(record, _Pause(asked, is_known=True))
        if pause is None:
            return
        if pause.status_digest != record.status_digest:
            pause.read_status(seen)
        if not asked and (pause.is_known or pause.path[-1] not in _decoded(seen, seen.item.metadata.annotations)):
            del self.paused[record]
            if seen.witnessed and pause.is_acknowledged and _owes_an_answer(seen, pause):
                self._start_waiting(record, seen)

    def take_write(self, write: Write) -> None:
        record = write.record
        if self.waiting and (version := self.waiting.get(record)) is not None:
            if write.touched_status and write.change is not Change.TIMESTAMPS:
                self._end_silence(record, write.at)
            elif write.version != version and _may_be_the_operators(write):
                self._stop_waiting(record)
        if write.edits and record.kind.custom and record not in self.paused:
            self._notice_unknown_pause(write)

    def forgotten(self, record: Record) -> None:
        self.paused.pop(record, None)
        self.waiting.pop(record, None)

    def covers(self, record: Record) -> bool:
        return record in self.waiting

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return {record: at for record, at in self._since.current(kind).items() if not _is_held_otherwise(record)}

    def _notice_unknown_pause(self, write: Write) -> None:
        """An annotation such as `paused-replicas`, whose meaning neither a convention nor a profile gives."""
        for change in write.edits:
            field = change.field
            is_new_annotation = change.before is None and field.path.startswith("metadata.annotations.")
            if is_new_annotation and _NAMES_A_PAUSE[field.key] and write.record.verdict.state is not State.PAUSED:
                path = ("metadata", "annotations", field.key)
                self._track(write.record, _Pause(path, is_known=False, earlier_marks=_NO_MARKS))
                self._stop_waiting(write.record)

    def _track(self, record: Record, pause: _Pause) -> _Pause | None:
        if len(self.paused) >= MAX_PAUSED and record not in self.paused:
            return None
        self.paused[record] = pause
        return pause

    def _start_waiting(self, record: Record, seen: ObjectVersion) -> None:
        version = self.waiting[record] = seen.item.metadata.resource_version
        self._since.put(record, seen.at)
        for event in self._child_events.overtook(record, version, seen.at):
            self._child_changed(record, event)

    def _child_changed(self, owner: Record, event: ChildEvent) -> None:
        if owner in self.waiting and event.by_operator >= ByOperator.POSSIBLY:
            self._end_silence(owner, event.at)

    def _end_silence(self, record: Record, at: float) -> None:
        # Where there is a generation, that evidence times the answers.
        if (since := self._stop_waiting(record)) is not None and record.observed_generation is None:
            self._answered(record, at, at - since)

    def _stop_waiting(self, record: Record) -> float | None:
        return self._since.pop(record) if self.waiting.pop(record, None) is not None else None

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("lifted_pauses", float, self._since.newest, self._since.get, self._restore),)

    def _restore(self, record: Record, since: float, gap: Gap) -> None:
        if gap.left_alone(record) and record not in self.paused:
            self.waiting[record] = ""
            self._since.put(record, since)


def _may_be_the_operators(write: Write) -> bool:
    """For a write that leaves the status alone. Another edit of the spec by its author answers nothing."""
    roles = write.record.roles
    is_author = write.manager in roles.spec_writers and write.manager not in roles.status_writers
    return write.change is not Change.TIMESTAMPS and not is_author and not is_nudge(write)


def _owes_an_answer(seen: ObjectVersion, pause: _Pause) -> bool:
    if seen.record.intent is None or (pause.path[0] != "metadata" and not _NAMES_A_PAUSE[pause.path[-1]]):
        # A change of mode may need none: from `runStrategy: Halted` to `Manual`, a machine rightly stays stopped.
        return False
    metadata = seen.item.metadata
    entries = _decoded(seen, metadata.labels) | _decoded(seen, metadata.annotations)
    # Another pause may remain, of a sort that no convention knows.
    return not any(_NAMES_A_PAUSE[key] and truth(value) is not False for key, value in entries.items())


def _is_held_otherwise(record: Record) -> bool:
    """Whether it is over, or may be paused through an owner, as the Machines of a paused Cluster are."""
    owners = record.owners
    for _ in range(_LEVELS_OF_OWNERS):
        if any(owner.is_at_rest for owner in owners):
            return True
        owners = [above for owner in owners for above in owner.owners]
    return record.deleted_at is not None or record.had_finished


def _decoded(seen: ObjectVersion, part: Raw | None) -> dict[str, Any]:
    # An object without an intent could not be decoded.
    value = msgspec.json.decode(part) if part and seen.record.intent else None
    return value if type(value) is dict else {}
