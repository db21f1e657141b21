"""Evidence of an unanswered edit that needs no learning: the operator has been silent ever since one of its Pods died.

If that Pod is seen to hold the lock, no edit is being read. If locks cannot be seen, only an edit that calls for work
counts, since an idle operator with no leader election looks the same.
"""

from collections.abc import Callable, Mapping, Sequence

from exporter.objects.authorship import ByOperator
from exporter.objects.facts import ObjectVersion, Observer, Part, Write
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.operators.locks import LockTracker
from exporter.signals.freshness.child_events import ChildEvent, ChildEvents
from exporter.signals.freshness.edits import UnansweredEdits, edited_fields
from exporter.signals.freshness.evidence import Evidence, is_nudge
from exporter.signals.support.record_times import RecordTimes

_CALL_FOR_WORK = frozenset({"spec.replicas", "spec.size", "spec.instances", "spec.image", "spec.version"})
_SPEC = Part.SPEC


class LeaderlessEdits(Evidence):
    """Tracks the edits of objects without a generation, for as long as their operator seems to have no leader."""

    def __init__(
        self,
        locks: LockTracker,
        edits: UnansweredEdits,
        child_events: ChildEvents,
        never_answered: Callable[[Record], bool],
    ) -> None:
        self._locks = locks
        self._edits = edits
        self._never_answered = never_answered
        self._since = RecordTimes()
        # The kinds that may have entries in `_since`.
        self.kinds: set[Kind] = set()
        self._child_events = child_events
        child_events.listeners.append(self._child_changed)

    def helpers(self) -> Sequence[Observer]:
        return (self._since,)

    def take_listed(self, seen: ObjectVersion) -> None:
        """Whatever changed while nobody was watching may have been the answer."""
        if self.kinds:
            for resource in (seen.record, *seen.record.owners):
                self._since.pop(resource)

    def take_write(self, write: Write) -> None:
        record = write.record
        if write.part is _SPEC and not write.touched_status:
            if record.observed_generation is None and record.kind.custom:
                self._edited(write)
        elif record.kind in self.kinds and not is_nudge(write):
            self._since.pop(record)

    def kind_closed(self, kind: Kind) -> None:
        self.kinds.discard(kind)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        edits = self._since.current(kind) if kind in self.kinds else {}
        vacancy = self._locks.vacancy_of_kind(kind) if edits else None
        if vacancy is None:
            return {}
        return {record: at for record, at in edits.items() if at >= vacancy.since and not record.is_at_rest}

    def _edited(self, write: Write) -> None:
        record = write.record
        vacancy = self._locks.vacancy_of_kind(record.kind)
        if vacancy is None or not (fields := edited_fields(write)) or self._never_answered(record):
            return
        if vacancy.lock is None:
            was_answered = self._edits.were_answered(record.kind, fields)
            calls_for_work = any(field.path in _CALL_FOR_WORK for field in fields)
            if not (calls_for_work if was_answered is None else was_answered):
                return
        if (self._since.get(record) or 0.0) < vacancy.since:
            self.kinds.add(record.kind)
            self._since.put(record, write.at)
        for event in self._child_events.overtook(record, write.version, write.at):
            self._child_changed(record, event)

    def _child_changed(self, owner: Record, event: ChildEvent) -> None:
        if owner.kind in self.kinds and event.by_operator >= ByOperator.POSSIBLY:
            self._since.pop(owner)

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("leaderless_edits", float, self._since.newest, self._since.get, self._restore),)

    def _restore(self, record: Record, since: float, gap: Gap) -> None:
        if gap.left_alone(record):
            self.kinds.add(record.kind)
            self._since.put(record, since)
