"""Works out when a dump was taken. Too late a guess would raise false alarms, so this errs early.

The files' own dates are never used: a copy or a download changes them.
"""

import re
import time
from collections.abc import Iterator
from enum import StrEnum
from typing import Any, NamedTuple

from exporter.cli.dumps.contents import Object
from exporter.objects.records import LEASE
from exporter.objects.times import parse_time
from exporter.state.values import dig, find_all

# Go's default form of a time: 2026-03-01 14:05:09.123456789 +0100 CET m=+0.51
_GO_TIME = re.compile(r"^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d)(?:\.\d+)? ([-+]\d{4})", re.MULTILINE)
_CONDITION_TIMES = ("lastTransitionTime", "lastUpdateTime", "lastHeartbeatTime", "lastProbeTime")
# The nodes and the control plane renew their Leases every 10 s or so.
_HEARTBEAT_SLACK = 60.0
# How far the cluster's clock may be ahead of this machine's. A time beyond that is a mistake or a plan.
_CLOCK_SLACK = 3600.0


class Basis(StrEnum):
    """How a dump's time is known."""

    FLAG = "flag"
    MUST_GATHER = "must_gather"
    LEASES = "leases"
    NEWEST = "newest"
    AUDIT_LOG = "audit_log"
    NONE = "none"


_IN_WORDS = {
    Basis.FLAG: "as given by --at",
    Basis.MUST_GATHER: "when the must-gather began",
    Basis.LEASES: "the last renewal of the cluster's own Leases",
    Basis.NEWEST: "the newest time in its objects",
    Basis.AUDIT_LOG: "the end of the audit log",
    Basis.NONE: "now, since it holds no time",
}


class DumpTime(NamedTuple):
    """When a dump was taken, in epoch seconds."""

    at: float
    basis: Basis

    def __str__(self) -> str:
        return f"{in_utc(self.at)}, {_IN_WORDS[self.basis]}"


def in_utc(at: float) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(at))


class TimeClues:
    """Collects what a dump tells of its own time."""

    def __init__(self) -> None:
        self._now = time.time()
        self._began: float | None = None
        self._newest = self._heartbeat = 0.0

    def note_timestamp_file(self, text: str) -> None:
        for local, zone in _GO_TIME.findall(text):
            if (at := self._past(local + zone)) and (self._began is None or at < self._began):
                self._began = at

    def note_object(self, kind: tuple[str, str], found: Object) -> None:
        newest = max(map(self._past, _past_times(kind, found)))
        self._newest = max(self._newest, newest)
        if kind == LEASE and _is_cluster_heartbeat(found):
            self._heartbeat = max(self._heartbeat, self._past(dig(found, "spec", "renewTime")))

    def conclude(self, end_of_audit_log: float | None) -> DumpTime:
        # Collecting can take many minutes. As of its end, the Leases that were read first would look abandoned.
        if self._began:
            return DumpTime(self._began, Basis.MUST_GATHER)
        if self._heartbeat and self._newest - self._heartbeat > _HEARTBEAT_SLACK:
            return DumpTime(self._heartbeat, Basis.LEASES)
        if self._newest:
            return DumpTime(self._newest, Basis.NEWEST)
        return DumpTime(end_of_audit_log, Basis.AUDIT_LOG) if end_of_audit_log else DumpTime(self._now, Basis.NONE)

    def _past(self, value: Any) -> float:
        horizon = self._now + _CLOCK_SLACK
        at = parse_time(value, horizon) if isinstance(value, str) else None
        return at if at and at < horizon else 0.0


def _past_times(kind: tuple[str, str], found: Object) -> Iterator[Any]:
    """The times that say when something happened. A deletionTimestamp can lie ahead, as can many in a status."""
    yield dig(found, "metadata", "creationTimestamp")
    yield from find_all(found, ("metadata", "managedFields", "[]", "time"))
    for condition in find_all(found, ("status", "conditions", "[]")):
        if isinstance(condition, dict):
            yield from map(condition.get, _CONDITION_TIMES)
    if kind == LEASE:
        yield dig(found, "spec", "renewTime")
    elif kind in (("", "Event"), ("events.k8s.io", "Event")):
        yield from (found.get("lastTimestamp"), found.get("eventTime"), dig(found, "series", "lastObservedTime"))


def _is_cluster_heartbeat(lease: Object) -> bool:
    namespace, name = dig(lease, "metadata", "namespace"), str(dig(lease, "metadata", "name"))
    is_control_plane = name.startswith("apiserver-") or name in ("kube-scheduler", "kube-controller-manager")
    return namespace == "kube-node-lease" or (namespace == "kube-system" and is_control_plane)
