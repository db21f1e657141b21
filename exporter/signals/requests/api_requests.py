"""Requests by operator, from the audit log: those that are refused show in no watch."""

import math
from collections.abc import Iterator

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.dispatch import name_of
from exporter.objects.index import Index
from exporter.operators.directory import Operator, OperatorDirectory
from exporter.signals.requests.audit_event import AcceptedWrite, Request
from exporter.signals.requests.feed import AuditFeed, BatchResult, EventResult
from exporter.signals.requests.noops import kinds_by_resource
from exporter.signals.requests.refusal import REFUSAL_CODES, is_expected
from exporter.signals.requests.tally import RequestTally
from exporter.signals.support.metrics import KIND, OPERATOR, Metric, Sample, operator_labels
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

REQUESTS = Metric(
    "reconcile_api_requests_total",
    "counter",
    (*OPERATOR, "verb", "group", "resource", "code"),
    "Audited requests. The operator is empty for all users who are no known operator.",
)
EXPECTED_REFUSALS = Metric(
    "reconcile_api_expected_refusals_total",
    "counter",
    REQUESTS.labels,
    "Those of an operator's refused requests that were dry runs, or creations in a terminating namespace.",
)
WATCH_OPENED = Metric(
    "reconcile_operator_watch_opened_timestamp_seconds",
    "gauge",
    (*OPERATOR, *KIND),
    "When the operator last opened a watch on the kind.",
)
BATCHES = Metric(
    "reconcile_exporter_audit_batches_total",
    "counter",
    ("result",),
    "Posts to /audit: accepted, unauthorized, malformed or too_large.",
)
EVENTS = Metric(
    "reconcile_exporter_audit_events_total",
    "counter",
    ("result",),
    "Events in well-formed batches: counted, repeated, too_old, other_stage or unreadable.",
)
LAST_EVENT = Metric(
    "reconcile_exporter_audit_last_event_timestamp_seconds",
    "gauge",
    (),
    "The API server's time in the newest audit event. Absent until one has come.",
)

MAX_WATCHES = 2000
_EXPIRE_EVERY = 60.0


class ApiRequests(Signal):
    """Counts each operator's audited requests by result, and exports the audit receiver's own health."""

    metrics = (REQUESTS, EXPECTED_REFUSALS, WATCH_OPENED, BATCHES, EVENTS, LAST_EVENT)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, feed: AuditFeed) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._feed = feed
        self._tally, self._expected = RequestTally(), RequestTally()
        # By operator, group and resource: the time, and the user, who may cease to be the operator's.
        self._watches: ExpiringCache[tuple[Operator, str, str], tuple[float, str]] = ExpiringCache(
            math.inf, MAX_WATCHES
        )
        self._next_expiry = 0.0
        self._kinds = kinds_by_resource(index)
        feed.on_request.add(name_of(self), self._requested)
        feed.on_watch.add(name_of(self), self._watched)

    def tick(self, now: float) -> None:
        self._kinds = kinds_by_resource(self.index)
        if now >= self._next_expiry:
            self._next_expiry = now + _EXPIRE_EVERY
            self._tally.expire(now)
            self._expected.expire(now)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for labels, count in self._tally.rows():
            yield REQUESTS.sample(labels, count)
        for labels, count in self._expected.rows():
            yield EXPECTED_REFUSALS.sample(labels, count)
        kinds = kinds_by_resource(self.index)
        for (operator, group, resource), (opened, user) in self._watches.items():
            if (kind := kinds.get((group, resource))) and self._operators.known_operator_of(user) == operator:
                yield WATCH_OPENED.sample((*operator_labels(operator), *kind.key), opened)
        for batch_result in BatchResult:
            yield BATCHES.sample((batch_result.value,), self._feed.batches[batch_result])
        for event_result in EventResult:
            yield EVENTS.sample((event_result.value,), self._feed.events[event_result])
        if self._feed.last_event is not None:
            yield LAST_EVENT.sample((), self._feed.last_event)

    def _requested(self, request: Request, now: float) -> None:
        if request.write:
            self._tell_who_writes_status(request.write)
        operator = self._operators.of_user(request.user)
        self._tally.count(operator_labels(operator), request, now)
        if operator and request.code in REFUSAL_CODES and is_expected(request):
            self._expected.count(operator_labels(operator), request, now)

    def _tell_who_writes_status(self, write: AcceptedWrite) -> None:
        kind = self._kinds.get((write.group, write.resource))
        record = kind.find(write.namespace, write.name) if kind and kind.custom else None
        # A manager that also owns some of the spec may be a tool that applied a status along with it.
        if record and write.manager in record.roles.status_writers and write.manager not in record.roles.spec_writers:
            self._operators.status_written_by(write.user, record.kind, write.manager)

    def _watched(self, request: Request, now: float) -> None:
        if request.began and (operator := self._operators.of_user(request.user)):
            key, opened = (operator, request.group, request.resource), (min(request.began, now), request.user)
            self._watches.put(key, max(opened, self._watches.get(key) or opened), now)
