"""Timed work that has stopped: a deadline in a status is well past, or a heartbeat there has stood still."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, zip_longest

from exporter.objects.facts import ObjectVersion
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.overdue.kind_timers import KindTimers, Lateness
from exporter.signals.overdue.timer import TimerNote
from exporter.signals.support.metrics import KIND, OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.state.verdict import State

OBJECT_OVERDUE = Metric(
    "reconcile_object_overdue_seconds",
    "gauge",
    (*OBJECT, "field", "evidence"),
    "How long ago a suspect's timed work was due, by the status field that shows it: a deadline or a heartbeat.",
)
OVERDUE = Metric(
    "reconcile_overdue_seconds",
    "gauge",
    KIND,
    "The longest that any object's timed work has been overdue. Only for a kind that has such a suspect.",
)
LATE_OBJECTS = Metric(
    "reconcile_late_objects",
    "gauge",
    KIND,
    "Objects whose timed work is overdue, or at least half way there. Exact, whatever the caps. Only beside a suspect.",
)
TIMED_OBJECTS = Metric(
    "reconcile_timed_objects",
    "gauge",
    KIND,
    "Objects that owe timed work, by a deadline or by a heartbeat whose pace is known. Only beside a suspect.",
)

# A kind is reviewed every two seconds, or more rarely if it has more timed objects than this for each second.
_REVIEW_EVERY, _REVIEWED_A_SECOND = 2.0, 500
_LONGEST_BETWEEN_REVIEWS = 60.0


class TimedWork(Signal):
    """Exports how long the scheduled or periodic work of custom resources has been overdue."""

    metrics = (OBJECT_OVERDUE, OVERDUE, LATE_OBJECTS, TIMED_OBJECTS)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._kinds: dict[Kind, KindTimers] = {}
        self._next_review: dict[Kind, float] = {}

    def sighted(self, seen: ObjectVersion) -> None:
        kind = seen.record.kind
        if not kind.custom:
            return
        timers = self._kinds.get(kind)
        if timers is None:
            timers = self._kinds[kind] = KindTimers(kind, self.policy.thresholds)
        if timers.known_paths != len(kind.tree.fields):
            timers.look_at_new_paths()
        if timers.has_fields:
            timers.read(seen)

    def judged(self, record: Record, before: State | None) -> None:
        timers = self._kinds.get(record.kind)
        if timers is not None and timers.has_fields:
            timers.follow_state(record, self.index.clock())

    def reconfigured(self) -> None:
        for timers in self._kinds.values():
            timers.retune(self.policy.thresholds)

    def forgotten(self, record: Record) -> None:
        if timers := self._kinds.get(record.kind):
            timers.forget(record)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)
        self._next_review.pop(kind, None)

    def tick(self, now: float) -> None:
        for kind, timers in self._kinds.items():
            if timers.objects and now >= self._next_review.get(kind, 0.0) and kind.live_streams():
                timers.review(now)
                pause = max(_REVIEW_EVERY, len(timers.objects) / _REVIEWED_A_SECOND)
                self._next_review[kind] = now + min(pause, _LONGEST_BETWEEN_REVIEWS)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        now = scrape.now
        starts: dict[Kind, Mapping[Record, float]] = {}
        for kind, timers in self._kinds.items():
            late = {record: found.due for record, found in timers.late.items() if self._still_counts(record, found)}
            wait = self.policy.wait_for(Fault.OVERDUE, kind) if late else 0.0
            starts[kind] = {
                record: due.at for record, due in late.items() if max(due.overdue_from, due.at + wait) <= now
            }
            starts[kind] = self.policy.past_their_wait(Fault.OVERDUE, kind, starts[kind], now)
            if starts[kind]:
                # A deadline that passed a moment ago is about to be met.
                settled = now - self.policy.thresholds.overdue_after / 2
                yield OVERDUE.sample(kind.key, scrape.longest(starts[kind].values()))
                yield LATE_OBJECTS.sample(kind.key, sum(due.at <= settled for due in late.values()))
                yield TIMED_OBJECTS.sample(kind.key, timers.timed)
        for record, age in scrape.oldest(Fault.OVERDUE, starts):
            field = self._kinds[record.kind].late[record].timer.field
            yield OBJECT_OVERDUE.sample((*object_labels(record), field.path, field.role.value), age)

    def _still_counts(self, record: Record, found: Lateness) -> bool:
        timer = found.timer
        is_current = record.stream.live and timer.value == found.value and timer.is_owed
        return is_current and not self.policy.silences(Fault.OVERDUE, record)

    def memories(self) -> Sequence[Memory]:
        # Every heartbeat changes a note, and a pace takes minutes to learn, so these are saved less often.
        return (ObjectMemory("timers", dict[str, TimerNote], self._timed, self._save, self._restore, every=20),)

    def _timed(self) -> Iterator[Record]:
        rounds = zip_longest(*(timers.objects for timers in self._kinds.values() if timers.objects))
        return filter(None, chain.from_iterable(rounds))

    def _save(self, record: Record) -> dict[str, TimerNote] | None:
        timed = self._kinds[record.kind].objects.get(record) if record.kind in self._kinds else None
        notes = {timer.field.path: timer.note() for timer in timed.timers} if timed else {}
        return {path: note for path, note in notes.items() if note != TimerNote()} or None

    def _restore(self, record: Record, notes: dict[str, TimerNote], gap: Gap) -> None:
        timed = self._kinds[record.kind].objects.get(record) if record.kind in self._kinds else None
        if timed is None or record in gap.edited:
            return
        for timer in timed.timers:
            if note := notes.get(timer.field.path):
                timer.restore(note, 0.0 if gap.hides_little_of(record) else gap.written[record])
                timer.is_outdated = note.is_outdated and record not in gap.written
                timer.reckon(record, self.policy.thresholds)
        self._next_review.pop(record.kind, None)
