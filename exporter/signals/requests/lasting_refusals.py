"""Requests that an operator keeps trying and that never succeed. After a back-off they are too rare for a rate."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.dispatch import name_of
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, PlainMemory
from exporter.objects.records import Record
from exporter.operators.directory import Operator, OperatorDirectory
from exporter.signals.requests.audit_event import Denial, Request
from exporter.signals.requests.feed import AuditFeed
from exporter.signals.requests.noops import kinds_by_resource
from exporter.signals.requests.refusal import READS, may_be_probe, stops_work
from exporter.signals.requests.retries import LONGEST_PAUSE, Retries
from exporter.signals.requests.tally import OTHER, request_labels
from exporter.signals.support.metrics import OPERATOR, Labels, Metric, Sample, operator_labels
from exporter.signals.support.policy import SUSPECT_AFTER, Fault, Policy
from exporter.signals.support.signal import Scrape, Signal

REFUSED = Metric(
    "reconcile_api_refused_seconds",
    "gauge",
    (*OPERATOR, "verb", "group", "resource", "code", "subresource", "target_namespace", "target_name"),
    "From the first to the latest refusal of a request that has not succeeded since. Of several objects, the longest.",
)

MAX_REFUSED = 5000
MAX_NOTED = 1000
MAX_READS = 10_000
# For each operator. Its alert fires whichever of them are left out.
MAX_SERIES = 20

_PLAIN_NAME = re.compile(r"[\w.:@-]{0,253}", re.ASCII)
_UPDATES = ("update", "patch")


class _Key(NamedTuple):
    """What makes two requests the same one. The name is empty for a missing right, which all objects share."""

    operator: Operator
    verb: str
    group: str
    resource: str
    subresource: str
    namespace: str
    name: str


_RefusalsNote = list[tuple[_Key, Retries]]


class LastingRefusals(Signal):
    """Follows each refused request of an operator until it succeeds or is given up, and exports those that last."""

    metrics = (REFUSED,)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, feed: AuditFeed) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._refused: ExpiringCache[_Key, Retries] = ExpiringCache(LONGEST_PAUSE, MAX_REFUSED)
        # Hashes of the reads that were allowed. One that is refused later has lost its right, and is no probe.
        self._allowed_reads: ExpiringCache[int, bool] = ExpiringCache(math.inf, MAX_READS)
        feed.on_request.add(name_of(self), self._requested)

    def tick(self, now: float) -> None:
        self._refused.expire(now)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        seen: set[Labels] = set()
        counts: Counter[Operator] = Counter()
        for key, retries in sorted(self._lasting(scrape.now), key=lambda each: -each[1].seconds):
            alert = (*operator_labels(key.operator), *request_labels(key.verb, key.group, key.resource, retries.code))
            if alert not in seen and counts[key.operator] < MAX_SERIES:
                seen.add(alert)
                counts[key.operator] += 1
                where = (key.subresource, key.namespace, retries.name)
                names = (name if _PLAIN_NAME.fullmatch(name) else OTHER for name in where)
                yield REFUSED.sample((*alert, *names), retries.seconds)

    def _lasting(self, now: float) -> Iterator[tuple[_Key, Retries]]:
        kinds = kinds_by_resource(self.index)
        for key, retries in self._refused.items():
            if not retries.persists or retries.seconds < SUSPECT_AFTER or self._is_given_up(retries, now):
                continue
            kind = kinds.get((key.group, key.resource))
            record = kind.find(key.namespace, retries.name) if kind else None
            if record and self._is_silenced(record):
                continue
            if self._operators.known_operator_of(retries.user) == key.operator:
                yield key, retries

    def _is_silenced(self, record: Record) -> bool:
        policy, subject = self.policy, record.subject
        return policy.silences(Fault.REFUSAL, subject, record) or policy.is_annotated(Fault.REFUSAL, subject)

    def _is_given_up(self, retries: Retries, now: float) -> bool:
        return retries.is_given_up(now, self.policy.thresholds.refusal_pause)

    def _requested(self, request: Request, now: float) -> None:
        if request.code < 400 and request.verb not in READS and not len(self._refused):
            return
        operator = self._operators.of_user(request.user)
        if operator is None or request.dry_run:
            return
        key = _Key(
            operator,
            request.verb,
            request.group,
            request.resource,
            request.subresource,
            request.namespace,
            request.name,
        )
        # A conflict of an update is found before the new content is looked at, so it says nothing of that.
        if 0 < request.code < 400 or request.code == 404 or (request.code == 409 and request.verb == "create"):
            if request.verb in READS:
                self._allowed_reads.put(hash(key), True, now)
            if len(self._refused):
                self._end_retries(key, is_stored=request.code < 400)
        elif stops_work(request):
            self._note_refusal(key, request, now)

    def _note_refusal(self, key: _Key, request: Request, now: float) -> None:
        is_needed = not may_be_probe(request) or bool(self._allowed_reads.get(hash(key)))
        if request.denial is Denial.UNAUTHORIZED:
            key = key._replace(name="")
        at = min(request.at or now, now)
        retries = self._refused.get(key)
        if retries is None or self._is_given_up(retries, at):
            retries = Retries(request.user, request.code, request.name, at, at)
        retries.add(at)
        retries.is_needed |= is_needed
        # The code is a label of the alert, so once that may be pending, one odd answer must not change it.
        if retries.seconds <= self.policy.thresholds.refusal_after:
            retries.code = request.code
        if retries.name != request.name:
            retries.name = ""
        self._refused.put(key, retries, now)

    def _end_retries(self, done: _Key, *, is_stored: bool) -> None:
        """An operator may get there in another way: by a patch for an update, or by making the object again."""
        is_written = is_stored and done.verb in ("create", "delete", *_UPDATES)
        for verb in {done.verb, *_UPDATES} if is_written else {done.verb}:
            # To create one object says nothing of the right to update the others.
            names = {done.name, ""} if verb == done.verb or done.verb in _UPDATES else {done.name}
            for name in names:
                key = _Key(done.operator, verb, done.group, done.resource, done.subresource, done.namespace, name)
                retries = self._refused.get(key)
                # A role can name the objects that it allows.
                if retries and retries.name in ("", done.name):
                    self._refused.pop(key)

    def memories(self) -> Sequence[Memory]:
        return (PlainMemory("refusals", _RefusalsNote, self._save, self._restore),)

    def _save(self) -> _RefusalsNote | None:
        newest = ((key, self._refused.get(key)) for key in self._refused.newest_keys())
        return list(islice(((key, each) for key, each in newest if each and each.tries > 1), MAX_NOTED)) or None

    def _restore(self, refused: _RefusalsNote, gap: Gap) -> None:
        """If it succeeded in the gap, no further try comes, and it counts as given up."""
        for key, retries in refused:
            if (newer := self._refused.pop(key)) is not None:
                retries.add(newer.last)
            self._refused.put_as_oldest(key, retries, retries.last)
