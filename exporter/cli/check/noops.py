"""Writes that change nothing, from the API server's metrics: the updates that it accepted, less the changes seen.

The metrics count by kind, for the whole cluster. They name no object and no writer.
"""

import asyncio
import math
from collections import Counter
from typing import NoReturn

from msgspec import Struct
from prometheus_client.parser import text_string_to_metric_families

from exporter.cli.check.catch_up import list_names
from exporter.cli.check.quiet import REPEATS
from exporter.cli.check.result import Failure, Name, Problem, name_of
from exporter.cli.check.subjects import Subjects
from exporter.cli.report.watch import LiveCluster
from exporter.config.suspects import Fault
from exporter.findings.wording import count
from exporter.kube import failures
from exporter.kube.client import TEXT
from exporter.objects.records import LEASE, POD, Kind, Record
from exporter.signals.requests.audit_event import STORED_SUBRESOURCES

_REQUESTS, _START_TIME = "apiserver_request_total", "process_start_time_seconds"
_UPDATES = ("PUT", "PATCH", "APPLY")
_SHORTEST_SPAN, _LONGEST_SPAN = 1.0, 15.0
# An operator rightly reconciles when something changes, and may send an unchanged update then.
_SETTLE = 1.0
_POLL = 0.1


class Counters(Struct, frozen=True):
    """One reading of an API server's metrics."""

    # Accepted updates, by group and plural.
    updates: Counter[tuple[str, str]]
    started_at: float | None

    def follows(self, earlier: "Counters") -> bool:
        """False after a restart, or where a load balancer has led to another API server."""
        return self.started_at == earlier.started_at and self.updates >= earlier.updates


def read_counters(text: str) -> Counters:
    # The text is megabytes long, and the parser is slow.
    wanted = (line for line in text.splitlines() if line.startswith((_REQUESTS + "{", _START_TIME + " ")))
    updates: Counter[tuple[str, str]] = Counter()
    started_at = None
    for family in text_string_to_metric_families("\n".join(wanted)):
        for name, labels, value, *_ in family.samples:
            is_accepted = labels.get("verb") in _UPDATES and labels.get("code") == "200" and not labels.get("dry_run")
            if name == _START_TIME:
                started_at = value
            elif is_accepted and labels.get("subresource", "") in STORED_SUBRESOURCES:
                updates[labels.get("group", ""), labels.get("resource", "")] += int(value)
    return Counters(updates, started_at)


class _Reading(Struct, frozen=True):
    """The server's counters, and the watches' counts of changes at that moment."""

    at: float
    counters: Counters
    changes: dict[Kind, int]


class _Streak(Struct):
    """The spans in a row in which a kind got no-op writes."""

    began: float
    seconds: float = 0.0
    spans: int = 0
    accepted: int = 0
    noops: int = 0

    def add(self, until: float, accepted: int, noops: int) -> None:
        self.seconds = until - self.began
        self.spans += 1
        self.accepted += accepted
        self.noops += noops


class NoopCounter:
    """Reads the metrics whenever nothing has changed for a moment. No-ops in three spans running fail their kind."""

    def __init__(self, cluster: LiveCluster, subjects: Subjects, quiet_for: float) -> None:
        self.failures: dict[str, Failure] = {}
        self.notes: dict[str, None] = {}
        self._cluster = cluster
        self._subjects = subjects
        self._span = min(max(quiet_for / 2, _SHORTEST_SPAN), _LONGEST_SPAN)
        self._streaks: dict[Kind, _Streak] = {}
        # The start of the last span that was read.
        self._read_from = -math.inf
        self._has_given_up = False

    def is_satisfied(self) -> bool:
        """Whether the last span came after the last change and left no kind in doubt, or there is no way to know."""
        is_in_doubt = any(streak.spans < REPEATS for streak in self._streaks.values())
        return self._has_given_up or (self._read_from >= self._subjects.changed_at and not is_in_doubt)

    async def run(self) -> None:
        try:
            await self._keep_reading()
        except _Unusable as why:
            self._has_given_up = True
            self.notes[f"No-op writes were not counted from the API server's metrics: {why}."] = None

    async def _keep_reading(self) -> NoReturn:
        last, clock = None, self._cluster.clock
        while True:
            await asyncio.sleep(_POLL)
            if last and self._subjects.changed_at > last.at:
                last, self._streaks = None, {}
            if clock() - self._subjects.changed_at < _SETTLE or (last and clock() - last.at < self._span):
                continue
            reading = await self._read()
            if last and reading and self._subjects.changed_at <= last.at:
                if not reading.counters.follows(last.counters):
                    raise _Unusable("it restarted, or there are several behind one address")
                await self._compare(last, reading)
            last = reading

    async def _read(self) -> _Reading | None:
        """None while the API server is away, which the watches report."""
        cluster = self._cluster
        try:
            text = await cluster.client.request("GET", "/metrics", accept=TEXT)
        except failures.Failure as failure:
            if (
                all(kind.up for kind in cluster.index.kinds.values())
                and failure.reason is not failures.Reason.THROTTLED
            ):
                raise _Unusable(f"/metrics cannot be read ({failure.reason})") from None
            await asyncio.sleep(self._span)
            return None
        if _REQUESTS.encode() not in text:
            raise _Unusable(f"/metrics has no {_REQUESTS}")
        kinds = (kind for kind in cluster.index.kinds.values() if kind.up and kind.key not in (POD, LEASE))
        changes = {kind: kind.events["modified"] + kind.events["deleted"] for kind in kinds}
        return _Reading(cluster.clock(), read_counters(text.decode(errors="replace")), changes)

    async def _compare(self, last: _Reading, reading: _Reading) -> None:
        streaks = {}
        for kind in last.changes.keys() & reading.changes.keys():
            key = (kind.resource.group, kind.resource.plural)
            accepted = reading.counters.updates[key] - last.counters.updates[key]
            noops = accepted - (reading.changes[kind] - last.changes[kind])
            if noops > 0 and (ours := self._in_scope(kind)):
                streak = streaks[kind] = self._streaks.get(kind) or _Streak(last.at)
                streak.add(reading.at, accepted, noops)
                if self._is_too_many(streak, len(ours)):
                    await self._blame(kind, ours, streak)
        self._streaks, self._read_from = streaks, last.at

    async def _blame(self, kind: Kind, ours: list[Record], streak: _Streak) -> None:
        if await self._has_only(kind, ours):
            self.failures[kind.name] = _failure(kind, ours, streak)
        else:
            doubt = "but they may go to objects outside the scope; --audit-log tells them apart"
            self.notes[f"{kind.name} keeps getting writes that change nothing, {doubt}."] = None

    def _in_scope(self, kind: Kind) -> list[Record]:
        subjects = self._subjects
        return [each for each in kind.records() if subjects.of(each) and not subjects.excuses(Fault.HOT_LOOP, each)]

    async def _has_only(self, kind: Kind, ours: list[Record]) -> bool:
        """Whether the kind has no other object that a write can have gone to, or the whole cluster is under test."""
        selection = self._cluster.selection
        if any(self._subjects.excuses(Fault.HOT_LOOP, each) for each in kind.records()):
            return False
        if not selection.namespaces:
            return not selection.include or len(ours) == kind.size
        try:
            return len((await list_names(self._cluster.client, kind.resource)).versions) <= len(ours)
        except failures.Failure:
            return False

    def _is_too_many(self, streak: _Streak, objects: int) -> bool:
        """The alert's conditions, but for its least rate in all, which a test's few objects need not reach."""
        limits = self._cluster.config.thresholds
        is_most = streak.noops > limits.noop_share * streak.accepted
        is_often = streak.noops / streak.seconds / objects > limits.noop_rate_per_object
        return streak.spans >= REPEATS and is_most and is_often


class _Unusable(Exception):
    """The metrics cannot be read, or cannot be trusted. The message says why."""


def _failure(kind: Kind, ours: list[Record], streak: _Streak) -> Failure:
    detail = f"{count(streak.noops, 'write')} to {kind.name} changed nothing in {streak.seconds:.0f}s"
    if kind.size > 1:
        return Failure(Problem.NOOP_WRITES, Name(kind.name), f"{detail}. --audit-log names the object and the writer")
    (only,) = ours
    child = None if kind.custom else name_of(only)
    return Failure(Problem.NOOP_WRITES, name_of(only.subject), f"{detail}. --audit-log names the writer", child)
