"""A write counts as a no-op only if the watch would have shown its change. This tracks when that is certain."""

import math

from msgspec import Struct

from exporter.objects.facts import Event, ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.records import Stream
from exporter.objects.times import parse_time

# How far our clock can be from the API server's: its tolerance, and the Date header's whole second.
CLOCK_SKEW = 3.0
# Contact this soon after an event is that event's own.
_SAME_CHUNK = 1.0
# How late a watch is assumed to be, where its events do not tell when they were written.
_ASSUMED_LAG = 30.0


class WatchSpan(Struct, eq=False, gc=False):
    """One unbroken run of a watch, and the time up to which it is known to have delivered every change."""

    since: float
    # The kind's count of watch errors at the last tick, to notice one that came and went.
    failures: int
    # A connection can die silently or lag, so being up proves nothing about the last moments.
    proven_until: float = -math.inf
    last_event: float = -math.inf
    # The newest time in the managedFields of this tick's events, if there were any. A watch delivers in order.
    newest_stamp: str | None = None


class WatchCoverage(Observer):
    """Keeps a `WatchSpan` for each stream that is up, and moves its proven end forward as events and bookmarks come."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._spans: dict[Stream, WatchSpan] = {}

    def span(self, stream: Stream) -> WatchSpan | None:
        """As of the last tick. None while the watch is down."""
        return self._spans.get(stream)

    def sighted(self, seen: ObjectVersion) -> None:
        stream = seen.record.stream
        if not seen.witnessed:
            self._spans.pop(stream, None)
        elif span := self._spans.get(stream) or self._begin(stream):
            span.last_event = seen.at
            stamps = [entry.time or "" for entry in seen.item.metadata.managed_fields]
            span.newest_stamp = max([span.newest_stamp or "", *stamps])

    def deleted(self, event: Event) -> None:
        if span := self._spans.get(event.record.stream):
            span.last_event, span.newest_stamp = event.at, span.newest_stamp or ""

    def stream_closed(self, stream: Stream) -> None:
        self._spans.pop(stream, None)

    def tick(self, now: float) -> None:
        for kind in self._index.kinds.values():
            failures, all_up = kind.errors.total(), kind.up
            for stream in kind.streams.values():
                span = self._spans.get(stream)
                # A failure that no watch of the kind still suffers from came and went between two ticks.
                if span is None or not stream.live or (all_up and span.failures != failures):
                    self._spans.pop(stream, None)
                    span = self._begin(stream)
                if span:
                    span.failures = failures
                    _advance(span, stream.last_contact or span.since)

    def _begin(self, stream: Stream) -> WatchSpan | None:
        if not stream.live or stream.last_contact is None:
            return None
        span = self._spans[stream] = WatchSpan(stream.last_contact, stream.kind.errors.total())
        return span


def _advance(span: WatchSpan, contact: float) -> None:
    if span.newest_stamp is not None:
        written = parse_time(span.newest_stamp, span.last_event)
        if written is None or written < max(span.since, span.proven_until) - CLOCK_SKEW:
            written = span.last_event - _ASSUMED_LAG
        span.proven_until, span.newest_stamp = max(span.proven_until, written), None
    if contact > span.last_event + _SAME_CHUNK:
        # A bookmark or a clean close.
        span.proven_until = max(span.proven_until, contact - CLOCK_SKEW)
