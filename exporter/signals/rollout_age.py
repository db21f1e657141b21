"""Partial-rollout age: how long objects have gone without converging, or without finishing their deletion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record, Stream
from exporter.signals.support.metrics import KIND, OBJECT, Metric, Sample, Vocabulary, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.record_times import RecordTimes
from exporter.signals.support.signal import Scrape, Signal
from exporter.state.verdict import State

OBJECTS = Metric("reconcile_objects", "gauge", (*KIND, "state"), "Custom resources by state.")
ROLLOUT_AGE = Metric(
    "reconcile_rollout_age_seconds",
    "gauge",
    KIND,
    "The longest that any object has been progressing or failing without once converging.",
)
OBJECT_ROLLOUT_AGE = Metric(
    "reconcile_object_rollout_age_seconds",
    "gauge",
    OBJECT,
    "How long a suspect has been progressing or failing without once converging.",
)
OBJECT_TERMINATING = Metric(
    "reconcile_object_terminating_seconds", "gauge", OBJECT, "How long finalizers have held back a suspect's deletion."
)
OBJECT_STATE = Metric(
    "reconcile_object_state_info",
    "gauge",
    (*OBJECT, "state", "reason"),
    "The state of an unconverged or terminating suspect, and the rule or condition type that decided it.",
)

MAX_REASONS_PER_KIND = 64


class RolloutAge(Signal):
    metrics = (OBJECTS, ROLLOUT_AGE, OBJECT_ROLLOUT_AGE, OBJECT_TERMINATING, OBJECT_STATE)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._states: defaultdict[Stream, Counter[State]] = defaultdict(Counter)
        self._unconverged = RecordTimes()
        self._terminating = RecordTimes()
        self._reasons: defaultdict[Kind, Vocabulary] = defaultdict(lambda: Vocabulary(MAX_REASONS_PER_KIND))

    def helpers(self) -> Sequence[Observer]:
        return self._unconverged, self._terminating

    def judged(self, record: Record, before: State | None) -> None:
        if not record.kind.custom:
            return
        states, state = self._states[record.stream], record.verdict.state
        states[state] += 1
        if before is not None:
            states[before] -= 1
        deleted_at = record.deleted_at if state is State.TERMINATING else None
        self._note(self._unconverged, Fault.ROLLOUT, record, record.unconverged_since)
        self._note(self._terminating, Fault.TERMINATING, record, deleted_at)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._states[record.stream][record.verdict.state] -= 1

    def stream_closed(self, stream: Stream) -> None:
        self._states.pop(stream, None)

    def kind_closed(self, kind: Kind) -> None:
        self._reasons.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        kinds = [kind for kind in self.index.custom_kinds() if kind.has_current_objects]
        unconverged = {kind: self._unconverged.current(kind) for kind in kinds}
        terminating = {kind: self._terminating.current(kind) for kind in kinds}
        for kind in kinds:
            yield from self._census(kind)
            yield ROLLOUT_AGE.sample(kind.key, scrape.longest(unconverged[kind].values()))
        for metric, suspects in (
            (OBJECT_ROLLOUT_AGE, scrape.oldest(Fault.ROLLOUT, unconverged)),
            (OBJECT_TERMINATING, scrape.oldest(Fault.TERMINATING, terminating)),
        ):
            for record, age in suspects:
                labels = object_labels(record)
                reason = self._reasons[record.kind].admit(record.verdict.reason)
                yield metric.sample(labels, age)
                yield OBJECT_STATE.sample((*labels, record.verdict.state.value, reason), 1)

    def _note(self, ledger: RecordTimes, fault: Fault, record: Record, since: float | None) -> None:
        if since is None:
            ledger.pop(record)
        elif not self.policy.silences(fault, record):
            ledger.put(record, since)

    def _census(self, kind: Kind) -> Iterator[Sample]:
        counts = [self._states[stream] for stream in kind.live_streams()]
        for state in State:
            yield OBJECTS.sample((*kind.key, state.value), sum(count[state] for count in counts))
