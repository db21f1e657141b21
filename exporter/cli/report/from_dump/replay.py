"""Plays an audit log to the daemon's signals and rules, on a clock that follows the log's own times."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.dumps import Dump
from exporter.cli.dumps.taken_at import in_utc
from exporter.cli.report.from_dump.logged_writes import LoggedWrites
from exporter.cli.report.from_dump.survey import LogSurvey
from exporter.config import Config
from exporter.findings import wording
from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.findings.model import Standing, Suspect
from exporter.findings.overview import as_suspect, build_overview
from exporter.findings.waits import AlertKey
from exporter.kube.model import Resource
from exporter.objects.index import Index
from exporter.objects.records import LEASE
from exporter.operators.directory import Operator, OperatorDirectory
from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.audit_event import read_request
from exporter.signals.requests.feed import AuditFeed, EventResult
from exporter.signals.requests.lasting_refusals import LastingRefusals
from exporter.signals.requests.noop_writes import NoopWrites
from exporter.state.judge import Judge

# A log has only the objects that were written, so it is no ground for the other alerts.
ALERTS = ("OperatorRequestsFailing", "OperatorHotLoop", "OperatorFieldFight", "OperatorNoopWrites")

_TICK = 1.0
# Nothing outlasts this long a silence in the log, so the rest of it is skipped.
_LONGEST_SILENCE = 2 * 3600.0


class _Accounts(OperatorDirectory):
    """A directory that is told each user's operator, since the replay's own index has no RBAC to infer it from."""

    def __init__(self, index: Index, operator_of: Callable[[str], Operator | None]) -> None:
        super().__init__(index)
        self._operator_of = operator_of

    def of_user(self, username: str) -> Operator | None:
        return self._operator_of(username)

    def known_operator_of(self, username: str) -> Operator | None:
        return self._operator_of(username)


class _PastFault(NamedTuple):
    """A fault as it last stood, and when."""

    suspect: Suspect
    began: float
    until: float


class Replay:
    """An assembly whose only input is an audit log."""

    def __init__(
        self,
        dump: Dump,
        survey: LogSurvey,
        resources: Iterable[Resource],
        operator_of: Callable[[str], Operator | None],
        judge: Judge,
        config: Config,
    ) -> None:
        self._dump = dump
        self._operator_of = operator_of
        self.suspects_dropped = 0
        self.failed_signals: list[str] = []
        self._now = self._ticked_at = survey.began_at
        assembly = Assembly(replace(config, canaries=(), operators=()), judge, lambda: self._now)
        self._index, policy, accounts = assembly.index, assembly.policy, _Accounts(assembly.index, operator_of)
        self._requests = assembly.audit_feed
        # A write with no change to match counts as a no-op, so this feed gets only those whose effect the log shows.
        self._provable_writes = AuditFeed(self._index)
        assembly.add(ApiRequests(self._index, policy, accounts, self._requests))
        assembly.add(LastingRefusals(self._index, policy, accounts, self._requests))
        assembly.add(NoopWrites(self._index, policy, accounts, self._provable_writes))
        self._evaluator = FindingEvaluator(assembly.collect, self._index.clock, config.thresholds, config.severities)
        self._past: dict[AlertKey, _PastFault] = {}
        resources = [each for each in resources if (each.group, each.kind) != LEASE]
        self._writes = LoggedWrites(self._index, dump, resources, survey.written.keys() - survey.without_bodies)

    def run(self, namespaces: tuple[str, ...], progress: Callable[[float], None]) -> list[Suspect]:
        """The suspects at the end of the log, and the faults that ended before it did. Any `namespaces` limit it."""
        self._index.tick()
        self._evaluate()
        for at, event in self._dump.audit_events():
            progress(at)
            self._advance(at)
            request = read_request(event)
            if request is None or (namespaces and request.namespace not in namespaces):
                continue
            if self._requests.take(event) is EventResult.COUNTED and self._writes.take(request, event):
                self._provable_writes.take(event)
        self._index.tick()
        self._evaluate()
        overview = build_overview(self._evaluator, self._index)
        self.suspects_dropped, self.failed_signals = overview.suspects_dropped, overview.failed_signals
        return list(self._suspects())

    def _advance(self, until: float) -> None:
        silence_ends = self._now + _LONGEST_SILENCE
        while until - self._ticked_at >= _TICK:
            step = min(until, self._ticked_at + self._evaluator.interval)
            self._now = self._ticked_at = step if step < silence_ends else until
            self._writes.keep_alive()
            self._index.tick()
            if self._now - self._evaluator.history.at >= self._evaluator.interval:
                self._evaluate()
        self._now = until

    def _evaluate(self) -> None:
        self._evaluator.evaluate(ready=True)
        for finding in self._findings():
            wait = getattr(self._evaluator.limits, finding.rule.wait)
            # What is found at the start skips its wait. If it then ends within that wait, it was no fault after all.
            if finding.standing is Standing.FAULT and finding.began and self._now - finding.began >= wait:
                self._past[finding.key] = _PastFault(self._describe(finding), finding.began, self._now)

    def _findings(self) -> list[Finding]:
        return [finding for finding in self._evaluator.findings if finding.rule.alert in ALERTS]

    def _describe(self, finding: Finding) -> Suspect:
        if finding.operator is None and (
            writer := self._operator_of(self._writes.writer_of(finding.measurement.labels))
        ):
            finding = replace(finding, operator=(writer.namespace, writer.name))
        return as_suspect(finding, self._evaluator)

    def _suspects(self) -> Iterator[Suspect]:
        past = dict(self._past)
        for finding in self._findings():
            if finding.standing is Standing.FAULT or finding.key not in past:
                past.pop(finding.key, None)
                yield self._describe(finding)
        for suspect, began, until in past.values():
            ending = f". It began at {in_utc(began)}, and was over {wording.age(until - began)} later"
            yield replace(suspect, detail=suspect.detail + ending)
