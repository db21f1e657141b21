"""An operator built on kopf notes a failing handler in an annotation, and may leave the status at good news.

The annotation's prefix is the operator's choice, so it is known by its value. That holds the exception's text, which
is never decoded.
"""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from exporter.objects.digest import NO_DIFFERENCE
from exporter.objects.facts import ObjectVersion
from exporter.objects.records import AT_REST, Record
from exporter.objects.times import EARLIEST_PLAUSIBLE
from exporter.signals.rollouts.trouble import Trouble, TroubleFinder
from exporter.state import reasons
from exporter.state.values import moment
from exporter.state.verdict import State, Verdict

HANDLER_RETRYING = Verdict(State.FAILING, "HandlerRetrying")

# How a key of the annotation's JSON ends, inside the JSON of the object.
_MARKER = b'retries\\"'
# kopf counts attempts, so the first failure is already 1.
_FAILED_AGAIN = 2
# A record whose next attempt is this long overdue is a leftover, as of a handler that an upgrade removed.
_ABANDONED_AFTER = 600.0
# A handler that asks to be called again later than this is keeping a schedule.
_LONGEST_DELAY = 3600.0


class _Progress(Struct, frozen=True):
    """The fields of kopf's ProgressRecord that tell whether its handler is being retried."""

    started: str
    retries: int
    success: bool
    failure: bool = False
    delayed: str | None = None


class _Retrying(Struct, frozen=True, gc=False):
    """One failing handler of one object."""

    since: float
    retries: int
    # When it was last seen to be tried, or is due to be tried next.
    active_at: float


_decode_annotations = msgspec.json.Decoder(dict[str, object]).decode
_decode_progress = msgspec.json.Decoder(_Progress).decode


class HandlerRetries(TroubleFinder):
    """Finds the custom resources for which a kopf handler has failed more than once, and is still being tried."""

    def __init__(self) -> None:
        # For each object, its handlers by a hash of their annotation's key.
        self._retrying: dict[Record, dict[int, _Retrying]] = {}

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if seen.metadata_change is NO_DIFFERENCE or not record.kind.custom:
            return
        before = self._retrying.pop(record, None) if self._retrying else None
        annotations = seen.item.metadata.annotations
        if annotations and _MARKER in bytes(annotations) and (handlers := dict(_failing_handlers(seen, before or {}))):
            self._retrying[record] = handlers

    def forgotten(self, record: Record) -> None:
        self._retrying.pop(record, None)

    def troubles(self, now: float) -> Iterator[Trouble]:
        for record, handlers in self._retrying.items():
            starts = [each.since for each in handlers.values() if now - each.active_at <= _ABANDONED_AFTER]
            # Raising TemporaryError is also how a handler polls, as for a run to end or for an approval.
            if starts and record.verdict.state not in AT_REST and record.verdict.reason != reasons.RUNNING:
                yield Trouble(record, min(starts), HANDLER_RETRYING)


def _failing_handlers(seen: ObjectVersion, before: dict[int, _Retrying]) -> Iterator[tuple[int, _Retrying]]:
    for key, value in _decode_annotations(seen.item.metadata.annotations).items():
        progress = _as_progress(value)
        if progress is None or progress.success or progress.failure or progress.retries < _FAILED_AGAIN:
            continue
        started, due = moment(progress.started), moment(progress.delayed) or 0.0
        if started is None or started < EARLIEST_PLAUSIBLE or due - seen.at > _LONGEST_DELAY:
            continue
        if earlier := before.get(hash(key)):
            due = max(due, seen.at if progress.retries > earlier.retries else earlier.active_at)
        # A copy of an object, as from a backup, brings the annotations of the original.
        since = min(max(started, seen.record.created_at), seen.at)
        yield hash(key), _Retrying(since, progress.retries, due)


def _as_progress(value: object) -> _Progress | None:
    try:
        return _decode_progress(value) if type(value) is str else None
    except (ValueError, RecursionError):
        # Any other annotation.
        return None
