"""The way from the audit receiver to the signals, on which each request is delivered exactly once."""

from collections import Counter
from enum import StrEnum

from msgspec import Raw

from exporter.objects.dispatch import ListenerList
from exporter.objects.index import Index
from exporter.signals.requests.audit_event import Request, read_request
from exporter.signals.requests.seen_requests import SeenRequests


class BatchResult(StrEnum):
    """What became of one POST to /audit."""

    ACCEPTED = "accepted"
    UNAUTHORIZED = "unauthorized"
    MALFORMED = "malformed"
    TOO_LARGE = "too_large"


class EventResult(StrEnum):
    """What became of one audit event. A request has an event for each of its stages, and counts at only one."""

    COUNTED = "counted"
    REPEATED = "repeated"
    TOO_OLD = "too_old"
    OTHER_STAGE = "other_stage"
    UNREADABLE = "unreadable"


class AuditFeed:
    """Decodes audit events, drops repeats, and passes each request on to the signals that listen."""

    def __init__(self, index: Index) -> None:
        self.batches: Counter[BatchResult] = Counter()
        self.events: Counter[EventResult] = Counter()
        self.last_event: float | None = None
        # Listeners get the request and the time.
        self.on_request: ListenerList[Request, float] = ListenerList("on_request", index.observer_errors)
        # Called at a watch's start and again at its end, which tells of one opened before the exporter started.
        self.on_watch: ListenerList[Request, float] = ListenerList("on_watch", index.observer_errors)
        self._clock = index.clock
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
            self.on_watch(request, now)
        if not request.counts:
            return EventResult.OTHER_STAGE
        if request.id in self._seen:
            return EventResult.REPEATED
        if at <= self._seen.forgotten_until:
            return EventResult.TOO_OLD
        self._seen.add(request.id, at)
        self.on_request(request, now)
        return EventResult.COUNTED
