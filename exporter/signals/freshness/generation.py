"""The plainest evidence of an unanswered edit: the object's observedGeneration is behind its generation."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from exporter.objects.authorship import ByOperator
from exporter.objects.digest import Change
from exporter.objects.facts import ObjectVersion, Observer, Part, Write
from exporter.objects.managers import time_of_spec, time_of_status
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.freshness.child_events import ChildEvent, ChildEvents
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.support.record_times import RecordTimes
from exporter.state.verdict import State

# The changes of a child that show progress. A built-in child's status is not digested, so its change is UNKNOWN.
_NEWS = frozenset({Change.CONTENT, Change.UNKNOWN})


class _Lag(Struct, gc=False):
    """What is known of one object whose observedGeneration is behind."""

    observed_generation: int
    # Whether the exporter saw the edit happen, and so can time the answer.
    witnessed: bool
    last_progress: float | None = None


class _LagNote(Struct):
    """Since when an object has lagged. A removal leaves no time in the object, and a later edit hides an earlier."""

    since: float
    observed_generation: int
    last_progress: float | None


class GenerationLag(Evidence):
    """Tracks since when each object's observedGeneration has been behind, and whether work on it shows meanwhile."""

    def __init__(self, answered: Answered, child_events: ChildEvents) -> None:
        self._answered = answered
        self._since = RecordTimes()
        self._lags: dict[Record, _Lag] = {}
        self._child_events = child_events
        child_events.listeners.append(self._child_changed)

    def helpers(self) -> Sequence[Observer]:
        return (self._since,)

    def sighted(self, seen: ObjectVersion) -> None:
        record, start = seen.record, seen.lagging_since
        lag = self._lags.get(record)
        if (start is None and lag is None and seen.witnessed) or not record.kind.custom:
            return
        observed = record.observed_generation
        if observed is None or record.is_at_rest:
            self._drop(record)
            return

        if lag is not None and (start is None or observed > lag.observed_generation):
            waited = seen.at - (self._drop(record) or seen.at)
            if seen.witnessed:
                self._answered(record, seen.at, waited if lag.witnessed else None)
                # It has caught up with an earlier edit. Only the latest is known to be waiting.
                start = start and record.edited_at
            lag = None
        if start is None:
            if not seen.witnessed and record.lag_counts:
                self._answered(record, record.edited_at, None)
        elif lag is None:
            self._lags[record] = _Lag(observed, seen.witnessed and not seen.first)
            for event in self._child_events.overtook(record, seen.item.metadata.resource_version, seen.at):
                self._child_changed(record, event)
            if not _answered_with_a_failure(seen):
                self._since.put(record, start)

    def written(self, write: Write) -> None:
        lag = self._lags.get(write.record)
        if lag is not None and write.part is Part.STATUS and write.change is Change.CONTENT:
            lag.last_progress = write.at
        if lag is not None and write.touched_status and _reports_a_failure(write.record):
            self._since.pop(write.record)

    def last_progress(self, record: Record) -> float | None:
        """When the operator's work last showed. Some report a generation only once they are done with it."""
        lag = self._lags.get(record)
        return lag.last_progress if lag else None

    def covers(self, record: Record) -> bool:
        return self._since.get(record) is not None

    def forgotten(self, record: Record) -> None:
        self._lags.pop(record, None)

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return self._since.current(kind)

    def _child_changed(self, owner: Record, event: ChildEvent) -> None:
        """Once the operator has worked on a child, it may be waiting for it, so all that follows is progress."""
        lag = self._lags.get(owner)
        if lag and event.change in _NEWS and (event.by_operator is ByOperator.SURELY or lag.last_progress is not None):
            lag.last_progress = event.at

    def _drop(self, record: Record) -> float | None:
        self._lags.pop(record, None)
        return self._since.pop(record)

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("generation_lags", _LagNote, self._since.newest, self._save, self._restore),)

    def _save(self, record: Record) -> _LagNote | None:
        since, lag = self._since.get(record), self._lags.get(record)
        return _LagNote(since, lag.observed_generation, lag.last_progress) if since and lag else None

    def _restore(self, record: Record, note: _LagNote, gap: Gap) -> None:
        lag = self._lags.get(record)
        if lag is None or lag.observed_generation != note.observed_generation:
            return
        if record in gap.written and not self.covers(record):
            # It was answered with a failure.
            return
        self._since.put(record, note.since)
        if note.last_progress is not None or not gap.is_brief:
            lag.last_progress = lag.last_progress or gap.written.get(record) or note.last_progress


def _reports_a_failure(record: Record) -> bool:
    return record.own_verdict.state is State.FAILING or record.own_verdict.points_at_object


def _answered_with_a_failure(seen: ObjectVersion) -> bool:
    """Many operators report a generation only when they succeed with it. A failure after the edit is their answer."""
    record, entries = seen.record, seen.item.metadata.managed_fields
    if not _reports_a_failure(record):
        return False
    if record.generation - (record.observed_generation or 0) > 1:
        # It may have failed the last edit in the same words as the one before, which leaves no trace.
        return True
    edited, written = time_of_spec(entries, seen.at), time_of_status(entries, seen.at)
    return (seen.first or not seen.witnessed) and edited is not None and written is not None and written >= edited
