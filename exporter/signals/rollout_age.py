"""Partial-rollout age: how long objects have gone without converging, or without finishing their deletion."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record, Stream
from exporter.signals.support.metrics import KIND, OBJECT, LabelLimiter, Metric, Sample, object_labels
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
    """Counts custom resources by state, and exports how long the slowest have been unconverged or terminating."""

    metrics = (OBJECTS, ROLLOUT_AGE, OBJECT_ROLLOUT_AGE, OBJECT_TERMINATING, OBJECT_STATE)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._states: defaultdict[Stream, Counter[State]] = defaultdict(Counter)
        self._unconverged = RecordTimes()
        self._terminating = RecordTimes()
        self._reasons: defaultdict[Kind, LabelLimiter] = defaultdict(lambda: LabelLimiter(MAX_REASONS_PER_KIND))

    def helpers(self) -> Sequence[Observer]:
        return self._unconverged, self._terminating

    def sighted(self, seen: ObjectVersion) -> None:
        # The reason can change while the state stays, which `judged` does not hear of.
        if seen.record.unconverged_since is not None and seen.record.kind.custom:
            self._reasons[seen.record.kind].admit(seen.record.verdict.reason)

    def judged(self, record: Record, before: State | None) -> None:
        if not record.kind.custom:
            return
        states, state = self._states[record.stream], record.verdict.state
        states[state] += 1
        if before is not None:
            states[before] -= 1
        deleted_at = record.deleted_at if state is State.TERMINATING else None
        self._set_or_clear(self._unconverged, Fault.ROLLOUT, record, record.unconverged_since)
        self._set_or_clear(self._terminating, Fault.TERMINATING, record, deleted_at)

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
            yield from self._counts_by_state(kind)
            yield ROLLOUT_AGE.sample(kind.key, scrape.longest(unconverged[kind].values()))
        for metric, suspects in (
            (OBJECT_ROLLOUT_AGE, scrape.oldest(Fault.ROLLOUT, unconverged)),
            (OBJECT_TERMINATING, scrape.oldest(Fault.TERMINATING, terminating)),
        ):
            for record, age in suspects:
                labels = object_labels(record)
                reason = self._reasons[record.kind].label_for(record.verdict.reason)
                yield metric.sample(labels, age)
                yield OBJECT_STATE.sample((*labels, record.verdict.state.value, reason), 1)

    def _set_or_clear(self, times: RecordTimes, fault: Fault, record: Record, since: float | None) -> None:
        if since is None:
            times.pop(record)
        elif not self.policy.silences(fault, record):
            times.put(record, since)
            self._reasons[record.kind].admit(record.verdict.reason)

    def _counts_by_state(self, kind: Kind) -> Iterator[Sample]:
        counts = [self._states[stream] for stream in kind.live_streams() if stream in self._states]
        for state in State:
            yield OBJECTS.sample((*kind.key, state.value), sum(count[state] for count in counts))
