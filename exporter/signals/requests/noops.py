"""No-op writes: those that the API server accepted, less the changes that the watch showed."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from enum import StrEnum

from msgspec import Struct

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import LEASE, Kind, Record, Stream
from exporter.signals.requests.changes import Changes, ObjectKey
from exporter.signals.requests.coverage import SKEW, Coverage, Span
from exporter.signals.requests.requests import AcceptedWrite

# The time that a change gets to arrive before its request is first looked at.
GRACE = 2.0
# A watch that is idle proves itself when it closes, after 90 s at most.
PATIENCE = 115.0
MAX_WAITING = 50_000
# For each queue, so that a backlog does not hold up the watches.
_STEPS_A_TICK = 5000


class Outcome(StrEnum):
    CHANGED = "changed"
    NOOP = "noop"
    UNWATCHED = "unwatched"
    WATCH_GAP = "watch_gap"
    TOO_LATE = "too_late"
    OVERLOAD = "overload"


class _Case(Struct, frozen=True, gc=False):
    write: AcceptedWrite
    key: ObjectKey
    span: Span
    give_up_at: float


class NoopFinder(Observer):
    """`suspected` hears at once of a write with no change so far; `confirmed`, when the watch has proved it."""

    def __init__(
        self,
        index: Index,
        suspected: Callable[[AcceptedWrite, Record, Span], None],
        confirmed: Callable[[AcceptedWrite, Kind], None],
    ) -> None:
        self.outcomes: Counter[Outcome] = Counter()
        self.coverage = Coverage(index)
        self._index = index
        self._suspected = suspected
        self._confirmed = confirmed
        self._changes = Changes()
        self._arrivals: deque[tuple[float, AcceptedWrite]] = deque()
        self._unproven: dict[Stream, deque[_Case]] = {}
        self._waiting = 0
        # How far the server's clock is known to be ahead of ours.
        self._ahead = 0.0

    def helpers(self) -> Sequence[Observer]:
        return self.coverage, self._changes

    def accepted(self, write: AcceptedWrite, now: float) -> None:
        if self._waiting >= MAX_WAITING:
            self.outcomes[Outcome.OVERLOAD] += 1
            return
        self._ahead = min(max(self._ahead, write.ended - now), SKEW)
        self._arrivals.append((now + GRACE, write))
        self._waiting += 1

    def tick(self, now: float) -> None:
        self._open_cases(now)
        steps = _STEPS_A_TICK
        for stream, cases in list(self._unproven.items()):
            while cases and steps and (outcome := self._verdict(stream, cases[0], now)):
                case = cases.popleft()
                steps -= 1
                self._close(outcome)
                if outcome is Outcome.NOOP:
                    self._confirmed(case.write, stream.kind)
            if not cases:
                del self._unproven[stream]

    def _open_cases(self, now: float) -> None:
        if not self._arrivals:
            return
        kinds = kinds_by_resource(self._index)
        for _ in range(_STEPS_A_TICK):
            if not self._arrivals or self._arrivals[0][0] > now:
                return
            write = self._arrivals.popleft()[1]
            if outcome := self._open(write, kinds.get((write.group, write.resource)), now):
                self._close(outcome)

    def _open(self, write: AcceptedWrite, kind: Kind | None, now: float) -> Outcome | None:
        if kind is None or kind.key == LEASE:
            return Outcome.UNWATCHED
        namespace = write.namespace if kind.resource.namespaced else ""
        key = (kind, namespace, write.name)
        stream = kind.streams.get(namespace) or kind.streams.get("")
        if stream is None:
            return Outcome.UNWATCHED
        span = self.coverage.span(stream)
        if span is None or write.began - self._ahead < span.since or write.ended > now + SKEW:
            return Outcome.WATCH_GAP
        record = stream.find(namespace, write.name)
        if record is None and key not in self._changes:
            return Outcome.UNWATCHED
        if outcome := self._excuse(write, key):
            return outcome
        self._unproven.setdefault(stream, deque()).append(_Case(write, key, span, now + PATIENCE))
        if record is not None:
            self._suspected(write, record, span)
        return None

    def _verdict(self, stream: Stream, case: _Case, now: float) -> Outcome | None:
        if self.coverage.span(stream) is not case.span:
            return Outcome.WATCH_GAP
        if case.span.proven_until >= case.write.ended:
            return self._excuse(case.write, case.key) or Outcome.NOOP
        return Outcome.WATCH_GAP if now > case.give_up_at else None

    def _excuse(self, write: AcceptedWrite, key: ObjectKey) -> Outcome | None:
        # A change arrives any time after its request began, since a watch can lag.
        since = write.began - SKEW
        if since <= self._changes.horizon:
            return Outcome.TOO_LATE
        return Outcome.CHANGED if self._changes.claim(key, write.user, write.manager, since) else None

    def _close(self, outcome: Outcome) -> None:
        self.outcomes[outcome] += 1
        self._waiting -= 1


def kinds_by_resource(index: Index) -> dict[tuple[str, str], Kind]:
    return {(kind.resource.group, kind.resource.plural): kind for kind in index.kinds.values()}
