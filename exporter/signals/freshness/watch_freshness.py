"""Watch freshness: whether, and how quickly, an operator answers creations and spec edits."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from exporter.objects.digest import NO_DIFFERENCE
from exporter.objects.facts import ObjectVersion, Observer, Write
from exporter.objects.index import Index
from exporter.objects.memory import Gap, KindMemory, Memory
from exporter.objects.records import Kind, Record
from exporter.operators.locks import LockTracker
from exporter.signals.freshness.canary import CanaryAnswers, CanaryState
from exporter.signals.freshness.child_events import ChildEvents
from exporter.signals.freshness.creations import UnansweredCreations
from exporter.signals.freshness.dependencies import without_detached
from exporter.signals.freshness.edits import UnansweredEdits
from exporter.signals.freshness.evidence import Evidence
from exporter.signals.freshness.generation import GenerationLag
from exporter.signals.freshness.leaderless_edits import LeaderlessEdits
from exporter.signals.freshness.lifted_pauses import LiftedPauses
from exporter.signals.support.metrics import KIND, OBJECT, Distribution, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.sorted_times import earliest_of, with_defaults

WATCH_LAG = Metric(
    "reconcile_watch_lag_seconds", "gauge", KIND, "The age of the oldest change that the operator has not answered."
)
LAST_ANSWER = Metric(
    "reconcile_last_answer_timestamp_seconds",
    "gauge",
    KIND,
    "When the operator last answered a change, which proves that its watch worked then.",
)
OBJECT_PENDING = Metric(
    "reconcile_object_pending_seconds",
    "gauge",
    (*OBJECT, "evidence"),
    "How long a suspect's creation or spec edit has gone unanswered.",
)
OBJECT_PROGRESS = Metric(
    "reconcile_object_progress_age_seconds",
    "gauge",
    OBJECT,
    "Time since the operator's work on a pending suspect showed in its status or children. Absent if none has.",
)
REACTION = Metric("reconcile_reaction_seconds", "histogram", KIND, "Time from a creation or spec edit to its answer.")

REACTION_BOUNDS = (0.25, 1.0, 5.0, 30.0, 120.0, 600.0, math.inf)


class _Reactions:
    """A histogram of the seconds from a change to the operator's answer."""

    def __init__(self) -> None:
        self.counts = [0] * len(REACTION_BOUNDS)
        self.sum = 0.0

    def observe(self, seconds: float) -> None:
        self.counts[bisect_left(REACTION_BOUNDS, seconds)] += 1
        self.sum += seconds

    def distribution(self) -> Distribution:
        return Distribution(dict(zip(REACTION_BOUNDS, accumulate(self.counts), strict=True)), self.sum)


class WatchFreshness(Signal):
    """Exports how long creations and edits have gone unanswered, from every sort of `Evidence` together."""

    metrics = (WATCH_LAG, LAST_ANSWER, OBJECT_PENDING, OBJECT_PROGRESS, REACTION)

    def __init__(self, index: Index, policy: Policy, canaries: Sequence[CanaryState], locks: LockTracker) -> None:
        super().__init__(index, policy)
        self._child_events = child_events = ChildEvents()
        self._generation = GenerationLag(self._answered, child_events)
        self._canaries = CanaryAnswers(canaries, self._answered, child_events)
        creations = UnansweredCreations(self._answered, index, self._is_silenced)
        edits = UnansweredEdits(self._answered, child_events, creations.never_answered)
        self._leaderless = LeaderlessEdits(locks, edits, child_events, creations.never_answered)
        self._pauses = LiftedPauses(self._answered, child_events)
        # The evidence that rests on nothing having been written.
        self._from_silence: list[Evidence] = [creations, edits, self._leaderless, self._pauses]
        if canaries:
            self._from_silence.append(self._canaries)
        self._last_answer: dict[Kind, float] = {}
        self._reactions: defaultdict[Kind, _Reactions] = defaultdict(_Reactions)
        # A cache. Matching every pending object against the config's silences at each scrape could take seconds.
        self._silenced: dict[Kind, dict[Record, bool]] = {}

    def helpers(self) -> Sequence[Observer]:
        return self._child_events, self._generation, *self._from_silence

    def sighted(self, seen: ObjectVersion) -> None:
        """Pauses and dead leaders are rare, so their evidence shares this hook and the next."""
        intent = seen.record.intent
        if self._silenced and seen.metadata_change is not NO_DIFFERENCE:
            self._silenced.get(seen.record.kind, {}).pop(seen.record, None)
        if not seen.witnessed:
            self._leaderless.take_listed(seen)
            self._pauses.take_version(seen)
        elif (intent and intent.paused_by) or seen.record in self._pauses.paused:
            self._pauses.take_version(seen)

    def written(self, write: Write) -> None:
        if write.edits or self._pauses.waiting or self._leaderless.kinds:
            self._pauses.take_write(write)
            self._leaderless.take_write(write)

    def reconfigured(self) -> None:
        self._silenced.clear()

    def kind_closed(self, kind: Kind) -> None:
        self._last_answer.pop(kind, None)
        self._reactions.pop(kind, None)
        self._silenced.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        pending = {kind: self._pending(kind) for kind in self.index.custom_kinds() if kind.has_current_objects}
        for kind, starts in pending.items():
            yield WATCH_LAG.sample(kind.key, scrape.longest(earliest_of(starts).values()))
            if kind in self._last_answer:
                yield LAST_ANSWER.sample(kind.key, self._last_answer[kind])
        for kind, reactions in self._reactions.items():
            yield REACTION.sample(kind.key, reactions.distribution())
        for record, age in scrape.oldest(Fault.PENDING, pending):
            labels = object_labels(record)
            yield OBJECT_PENDING.sample((*labels, self._evidence(record)), age)
            if (progress := self._generation.last_progress(record)) is not None:
                yield OBJECT_PROGRESS.sample(labels, scrape.now - progress)
            began = scrape.now - age
            is_overdue = scrape.now - max(began, progress or 0.0) > self.policy.thresholds.unresponsive_after
            if is_overdue and self._last_answer.get(record.kind, 0.0) <= began:
                scrape.deaf_kinds.add(record.kind)

    def _pending(self, kind: Kind) -> Mapping[Record, float]:
        starts = without_detached(self._generation.pending(kind), kind, self.index.custom_kinds)
        # The answer may be a write to a child, so silence proves nothing while children cannot be seen.
        if self.index.sees_children_of(kind):
            for evidence in self._from_silence:
                if silent := evidence.pending(kind):
                    starts = with_defaults(starts, self._without_work_in_hand(evidence, kind, silent))
        if self.policy.may_silence(Fault.PENDING, kind):
            known, silences = self._silenced.get(kind, {}), self.policy.silences
            silenced = self._silenced[kind] = {
                record: known[record] if record in known else silences(Fault.PENDING, record) for record in starts
            }
            return {record: at for record, at in starts.items() if not silenced[record]}
        return starts

    def _without_work_in_hand(
        self, evidence: Evidence, kind: Kind, starts: Mapping[Record, float]
    ) -> Mapping[Record, float]:
        due = self.index.clock() - self.policy.thresholds.rollout_after
        excused = {record for record in evidence.may_be_at_work(kind, starts) if starts[record] > due}
        return {record: at for record, at in starts.items() if record not in excused} if excused else starts

    def _is_silenced(self, record: Record) -> bool:
        return self.policy.silences(Fault.PENDING, record) or self.policy.is_annotated(Fault.PENDING, record)

    def _evidence(self, record: Record) -> str:
        if self._canaries.covers(record):
            return "canary"
        if self._pauses.covers(record) and not self._generation.covers(record):
            return "pause"
        return "silence" if record.observed_generation is None else "generation"

    def _answered(self, record: Record, at: float, took: float | None) -> None:
        kind = record.kind
        self._last_answer[kind] = max(at, self._last_answer.get(kind, at))
        if took is not None:
            self._reactions[kind].observe(max(took, 0.0))

    def memories(self) -> Sequence[Memory]:
        return (KindMemory("last_answers", float, self._last_answer.get, self._restore_last_answer, every=10),)

    def _restore_last_answer(self, kind: Kind, at: float, _: Gap) -> None:
        self._last_answer[kind] = max(at, self._last_answer.get(kind, at))
