"""Hands each audited request, once, to those who listen."""

from collections import Counter
from collections.abc import Callable
from enum import StrEnum

from msgspec import Raw

from exporter.signals.requests.repeats import SeenRequests
from exporter.signals.requests.requests import Request, read_request


class BatchResult(StrEnum):
    ACCEPTED = "accepted"
    UNAUTHORIZED = "unauthorized"
    MALFORMED = "malformed"
    TOO_LARGE = "too_large"


class EventResult(StrEnum):
    COUNTED = "counted"
    REPEATED = "repeated"
    TOO_OLD = "too_old"
    OTHER_STAGE = "other_stage"
    UNREADABLE = "unreadable"


class AuditFeed:
    def __init__(self, clock: Callable[[], float]) -> None:
        self.batches: Counter[BatchResult] = Counter()
        self.events: Counter[EventResult] = Counter()
        self.last_event: float | None = None
        self.on_request: list[Callable[[Request, float], None]] = []
        # Also at the watch's end, which tells of one that was opened before the exporter started.
        self.on_watch: list[Callable[[Request, float], None]] = []
        self._clock = clock
        self._seen = SeenRequests()

    def take(self, event: Raw | bytes) -> EventResult:
        request = read_request(event)
        result = EventResult.UNREADABLE if request is None else self._deliver(request)
        self.events[result] += 1
        return result

    def _deliver(self, request: Request) -> EventResult:
        now = self._clock()
        at = min(request.at or now, now)
        self.last_event = max(at, self.last_event or at)
        if request.verb == "watch" and request.code == 200:
            for listener in self.on_watch:
                listener(request, now)
        if not request.counts:
            return EventResult.OTHER_STAGE
        if request.id in self._seen:
            return EventResult.REPEATED
        if at <= self._seen.forgotten_until:
            return EventResult.TOO_OLD
        self._seen.add(request.id, at)
        for listener in self.on_request:
            listener(request, now)
        return EventResult.COUNTED
