"""No-op writes: those that the API server accepted, less the changes that the watch showed."""

from collections import Counter, deque
from collections.abc import Callable, Sequence
from enum import StrEnum

from msgspec import Struct

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import LEASE, Kind, Record, Stream
from exporter.signals.requests.audit_event import AcceptedWrite
from exporter.signals.requests.changes import ObjectKey, RecentChanges
from exporter.signals.requests.coverage import CLOCK_SKEW, WatchCoverage, WatchSpan

# How long a request is held before it is first looked at, to let its change arrive.
GRACE = 2.0
# How long to wait for a watch to prove itself. An idle one does so only when it closes, after 90 s at most.
PATIENCE = 115.0
MAX_WAITING = 50_000
# The most writes that a tick takes from each queue, so that a backlog does not hold up the watches.
_STEPS_A_TICK = 5000


class WriteOutcome(StrEnum):
    """Whether a write that the API server accepted changed its object or was a no-op, or why that cannot be told."""

    CHANGED = "changed"
    NOOP = "noop"
    UNWATCHED = "unwatched"
    WATCH_GAP = "watch_gap"
    TOO_LATE = "too_late"
    OVERLOAD = "overload"


class _SuspectedNoop(Struct, frozen=True, gc=False):
    """An accepted write for which no change has been seen, waiting until the watch has proved that none is coming."""

    write: AcceptedWrite
    key: ObjectKey
    span: WatchSpan
    give_up_at: float


class NoopFinder(Observer):
    """Matches accepted writes with observed changes, and reports the writes that are left over.

    `suspected` is called as soon as a write has no change so far, and `confirmed` once the watch has proved it.
    """

    def __init__(
        self,
        index: Index,
        suspected: Callable[[AcceptedWrite, Record, WatchSpan], None],
        confirmed: Callable[[AcceptedWrite, Kind], None],
    ) -> None:
        self.outcomes: Counter[WriteOutcome] = Counter()
        self.coverage = WatchCoverage(index)
        self._index = index
        self._suspected = suspected
        self._confirmed = confirmed
        self._changes = RecentChanges()
        self._arrivals: deque[tuple[float, AcceptedWrite]] = deque()
        self._unproven: dict[Stream, deque[_SuspectedNoop]] = {}
        self._waiting = 0
        # How far the server's clock is known to be ahead of ours.
        self._ahead = 0.0

    def helpers(self) -> Sequence[Observer]:
        return self.coverage, self._changes

    def accepted(self, write: AcceptedWrite, now: float) -> None:
        if self._waiting >= MAX_WAITING:
            self.outcomes[WriteOutcome.OVERLOAD] += 1
            return
        self._ahead = min(max(self._ahead, write.ended - now), CLOCK_SKEW)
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
                if outcome is WriteOutcome.NOOP:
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

    def _open(self, write: AcceptedWrite, kind: Kind | None, now: float) -> WriteOutcome | None:
        if kind is None or kind.key == LEASE:
            return WriteOutcome.UNWATCHED
        namespace = write.namespace if kind.resource.namespaced else ""
        key = (kind, namespace, write.name)
        stream = kind.streams.get(namespace) or kind.streams.get("")
        if stream is None:
            return WriteOutcome.UNWATCHED
        span = self.coverage.span(stream)
        if span is None or write.began - self._ahead < span.since or write.ended > now + CLOCK_SKEW:
            return WriteOutcome.WATCH_GAP
        record = stream.find(namespace, write.name)
        if record is None and key not in self._changes:
            return WriteOutcome.UNWATCHED
        if outcome := self._excuse(write, key):
            return outcome
        self._unproven.setdefault(stream, deque()).append(_SuspectedNoop(write, key, span, now + PATIENCE))
        if record is not None:
            self._suspected(write, record, span)
        return None

    def _verdict(self, stream: Stream, case: _SuspectedNoop, now: float) -> WriteOutcome | None:
        if self.coverage.span(stream) is not case.span:
            return WriteOutcome.WATCH_GAP
        if case.span.proven_until >= case.write.ended:
            return self._excuse(case.write, case.key) or WriteOutcome.NOOP
        return WriteOutcome.WATCH_GAP if now > case.give_up_at else None

    def _excuse(self, write: AcceptedWrite, key: ObjectKey) -> WriteOutcome | None:
        """Why the write is not known to be a no-op, or None if no change matches it."""
        # A change arrives any time after its request began, since a watch can lag.
        since = write.began - CLOCK_SKEW
        if since <= self._changes.horizon:
            return WriteOutcome.TOO_LATE
        return WriteOutcome.CHANGED if self._changes.claim(key, write.user, write.manager, since) else None

    def _close(self, outcome: WriteOutcome) -> None:
        self.outcomes[outcome] += 1
        self._waiting -= 1


def kinds_by_resource(index: Index) -> dict[tuple[str, str], Kind]:
    return {(kind.resource.group, kind.resource.plural): kind for kind in index.kinds.values()}
