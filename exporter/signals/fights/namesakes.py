"""Tells from the audit log whether two writes were made by two accounts, where managedFields cannot.

Most operators write as `manager`, and a removal names nobody. A watch then shows only a field that goes back and forth,
as it does under one writer who changes its mind.
"""

from collections import deque
from collections.abc import Iterator
from typing import Protocol

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.objects.records import Record
from exporter.signals.fights.reverts import MEMORY, Revert

# The API server posts its audit events in batches, up to 30 s late.
AUDIT_DELAY = 35.0
# How far a request's time may be from the arrival of its change, since the exporter's clock may be two seconds out.
SLACK = 2.5
MAX_OBJECTS = 1000
MAX_WAITING = 10_000
REQUESTS_PER_OBJECT = 64

# The API group, the resource, the namespace and the name.
_ObjectKey = tuple[str, str, str, str]


class AuditedWrite(Protocol):
    """An accepted update, as the audit log tells of it. Times are the server's."""

    @property
    def user(self) -> str: ...
    @property
    def manager(self) -> str: ...
    @property
    def group(self) -> str: ...
    @property
    def resource(self) -> str: ...
    @property
    def subresource(self) -> str: ...
    @property
    def namespace(self) -> str: ...
    @property
    def name(self) -> str: ...
    @property
    def began(self) -> float: ...
    @property
    def ended(self) -> float: ...


class ProvenRevert(Struct, frozen=True):
    """A revert, and the two accounts between which it was."""

    target: Record
    revert: Revert
    accounts: tuple[str, str]


class Namesakes:
    """Holds each doubtful revert until its audit events are in, and keeps the requests to the objects that have one."""

    def __init__(self) -> None:
        self._has_audit_log = False
        self.requests: ExpiringCache[_ObjectKey, deque[AuditedWrite]] = ExpiringCache(
            MEMORY, MAX_OBJECTS, lambda requests: 800 + 450 * len(requests)
        )
        self._waiting: deque[tuple[Record, Revert]] = deque(maxlen=MAX_WAITING)

    def audited(self, write: AuditedWrite) -> None:
        self._has_audit_log = True
        requests = self.requests.get((write.group, write.resource, write.namespace, write.name))
        if requests is not None and not write.subresource:
            requests.append(write)

    def doubt(self, target: Record, revert: Revert) -> None:
        if self._has_audit_log:
            key = _key(target)
            self.requests.put(key, self.requests.get(key) or deque(maxlen=REQUESTS_PER_OBJECT), revert.at)
            self._waiting.append((target, revert))

    def take_proven(self, now: float) -> Iterator[ProvenRevert]:
        """Settles the doubts that have waited long enough."""
        self.requests.expire(now)
        while self._waiting and self._waiting[0][1].at <= now - AUDIT_DELAY:
            target, revert = self._waiting.popleft()
            requests = self.requests.get(_key(target))
            exists = target.stream.find(target.namespace, target.name) is target
            if requests and exists and (accounts := _two_accounts(revert, requests)):
                yield ProvenRevert(target, revert, accounts)


def _key(record: Record) -> _ObjectKey:
    return record.kind.resource.group, record.kind.resource.plural, record.namespace, record.name


def _two_accounts(revert: Revert, requests: deque[AuditedWrite]) -> tuple[str, str] | None:
    """Who made the revert and who the undone write. None if one account may have made both, or either is not logged."""
    if len(requests) == REQUESTS_PER_OBJECT and requests[0].ended > revert.undone_at - SLACK:
        # Requests from that time may have been dropped.
        return None
    earlier = [each for each in requests if _may_have_made(each, revert.undone_manager, revert.undone_at)]
    later = [each for each in requests if _may_have_made(each, revert.manager, revert.at)]
    pairs = [(second.user, first.user) for first in earlier for second in later if first.began < second.began]
    return min(pairs) if pairs and all(one != other for one, other in pairs) else None


def _may_have_made(request: AuditedWrite, manager: str, seen_at: float) -> bool:
    is_named_alike = manager == UNKNOWN_MANAGER or request.manager in (manager, "")
    return is_named_alike and request.began - SLACK <= seen_at <= request.ended + SLACK
