"""Writes that the API server accepts and that change nothing, by operator."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.dispatch import name_of
from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.operators.directory import Operator, OperatorDirectory
from exporter.signals.requests.audit_event import AcceptedWrite, Request
from exporter.signals.requests.coverage import WatchSpan
from exporter.signals.requests.feed import AuditFeed
from exporter.signals.requests.noops import NoopFinder, WriteOutcome
from exporter.signals.requests.streaks import LINGER, NoopStreak, extended
from exporter.signals.support.metrics import (
    KIND,
    OBJECT,
    OPERATOR,
    TARGET,
    Labels,
    Metric,
    Sample,
    object_labels,
    operator_labels,
    target_labels,
)
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal

NOOP_WRITES = Metric(
    "reconcile_noop_writes_total",
    "counter",
    (*OPERATOR, *KIND),
    "Accepted updates that changed nothing, by the kind written. On an idle kind it rises in steps of up to 90 s.",
)
LOOPING_OBJECTS = Metric(
    "reconcile_noop_looping_objects",
    "gauge",
    (*OPERATOR, *KIND),
    "Objects that keep getting no-op writes from the operator, in more than two reconciles a minute.",
)
LOOP_RATE = Metric(
    "reconcile_noop_loop_writes_per_second",
    "gauge",
    (*OPERATOR, *KIND),
    "The rate of no-op writes to all the looping objects together.",
)
OBJECT_RATE = Metric(
    "reconcile_object_noop_writes_per_second",
    "gauge",
    (*OPERATOR, *OBJECT, *TARGET),
    "The rate of no-op writes to each of the busiest looping objects.",
)
OUTCOMES = Metric(
    "reconcile_exporter_audit_writes_total",
    "counter",
    ("result",),
    "Operators' accepted updates: changed or noop; or not judged, as unwatched, watch_gap, too_late or overload.",
)

MAX_COUNTERS = 2000
MAX_STREAKS = 20_000
IDLE_SECONDS = 3600.0

_Loop = tuple[Operator, Record]


class NoopWrites(Signal):
    """Counts each operator's no-op writes, and exports the objects that get them in a loop."""

    metrics = (NOOP_WRITES, LOOPING_OBJECTS, LOOP_RATE, OBJECT_RATE, OUTCOMES)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, feed: AuditFeed) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._finder = NoopFinder(index, self._suspected, self._confirmed)
        self._counts: ExpiringCache[tuple[Operator, Kind], int] = ExpiringCache(IDLE_SECONDS, MAX_COUNTERS)
        self._streaks: ExpiringCache[_Loop, NoopStreak] = ExpiringCache(LINGER, MAX_STREAKS)
        feed.on_request.add(name_of(self), self._requested)

    def helpers(self) -> Sequence[Observer]:
        return (self._finder,)

    def tick(self, now: float) -> None:
        self._counts.expire(now)
        self._streaks.expire(now)

    def kind_closed(self, kind: Kind) -> None:
        for key, _ in self._counts.items():
            if key[1] is kind:
                self._counts.pop(key)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for outcome in WriteOutcome:
            yield OUTCOMES.sample((outcome.value,), self._finder.outcomes[outcome])
        rates = self._loop_rates()
        by_kind: defaultdict[tuple[Operator, Kind], list[float]] = defaultdict(list)
        ranks: defaultdict[Kind, dict[_Loop, float]] = defaultdict(dict)
        for (operator, record), rate in rates.items():
            by_kind[operator, record.kind].append(rate)
            ranks[record.subject.kind][operator, record] = -rate
        for (operator, kind), count in self._counts.items():
            labels: Labels = (*operator_labels(operator), *kind.key)
            yield NOOP_WRITES.sample(labels, count)
            if kind.live_streams():
                yield LOOPING_OBJECTS.sample(labels, len(by_kind[operator, kind]))
                yield LOOP_RATE.sample(labels, sum(by_kind[operator, kind]))
        for operator, record in scrape.worst(ranks, Fault.HOT_LOOP):
            labels = (*operator_labels(operator), *object_labels(record.subject), *target_labels(record))
            yield OBJECT_RATE.sample(labels, rates[operator, record])

    def _loop_rates(self) -> dict[_Loop, float]:
        return {
            (operator, record): streak.rate
            for (operator, record), streak in self._streaks.items()
            if streak.is_sustained
            and streak.span is self._finder.coverage.span(record.stream)
            and record.stream.find(record.namespace, record.name) is record
        }

    def _requested(self, request: Request, now: float) -> None:
        if request.write and self._operators.of_user(request.user):
            self._finder.accepted(request.write, now)

    def _suspected(self, write: AcceptedWrite, record: Record, span: WatchSpan) -> None:
        """Extends the object's streak at once. Unlike the counter, a gauge can be taken back if a change shows up."""
        operator = self._operators.of_user(write.user)
        if operator is None:
            return
        self._add(operator, record.kind, 0)
        if not self.policy.silences(Fault.HOT_LOOP, record.subject, record, write.manager or None):
            streak = extended(self._streaks.get((operator, record)), write.began, span)
            self._streaks.put((operator, record), streak, self.index.clock())

    def _confirmed(self, write: AcceptedWrite, kind: Kind) -> None:
        if operator := self._operators.of_user(write.user):
            self._add(operator, kind, 1)

    def _add(self, operator: Operator, kind: Kind, writes: int) -> None:
        self._counts.put((operator, kind), (self._counts.get((operator, kind)) or 0) + writes, self.index.clock())
