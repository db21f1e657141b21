"""Finds out from the audit log who deleted an object. The request's event may come before the deletion's, or after."""

from collections.abc import Callable
from typing import NamedTuple

from exporter.common.expiring_cache import ExpiringCache
from exporter.common.text import printable
from exporter.objects.facts import Observer
from exporter.objects.records import Record
from exporter.signals.requests.audit_event import Request

# The API server posts its events up to 30 s late. A finalizer can hold a deletion for much longer.
_AUDIT_COMES_WITHIN, _DELETION_COMES_WITHIN = 120.0, 3600.0
_MAX_WAITING = 2000
# How far the exporter's clock may be from the server's.
_SLACK = 3.0

# The API group, the resource, the namespace and the name.
_Key = tuple[str, str, str, str]


class _Request(NamedTuple):
    """A request to delete an object that has not been seen to go."""

    user: str
    at: float


class _Question(NamedTuple):
    """A deletion for which no request has come, and whom to tell when one does."""

    created_at: float
    deleted_at: float
    answer: Callable[[str], None]


class Deleters(Observer):
    """Pairs each deletion that somebody asks about with the request that caused it."""

    def __init__(self) -> None:
        self._requests: ExpiringCache[_Key, _Request] = ExpiringCache(_DELETION_COMES_WITHIN, _MAX_WAITING)
        self._questions: ExpiringCache[_Key, _Question] = ExpiringCache(_AUDIT_COMES_WITHIN, _MAX_WAITING)

    def ask(self, record: Record, deleted_at: float, answer: Callable[[str], None]) -> None:
        """Calls `answer` with the user's name, now or later, if the audit log tells."""
        key = (record.kind.resource.group, record.kind.resource.plural, record.namespace, record.name)
        request = self._requests.pop(key)
        if request is not None and request.at >= record.created_at - _SLACK:
            answer(request.user)
        else:
            self._questions.put(key, _Question(record.created_at, deleted_at, answer), deleted_at)

    def requested(self, request: Request, now: float) -> None:
        if request.verb != "delete" or not 0 < request.code < 300 or request.dry_run or request.subresource:
            return
        key, at = (request.group, request.resource, request.namespace, request.name), request.began or now
        question = self._questions.get(key)
        if question is not None and question.created_at - _SLACK <= at <= question.deleted_at + _SLACK:
            self._questions.pop(key)
            question.answer(printable(request.user))
        elif self._requests.get(key) is None:
            # Of several requests for an object that a finalizer holds, the first deleted it.
            self._requests.put(key, _Request(printable(request.user), at), now)

    def tick(self, now: float) -> None:
        self._requests.expire(now)
        self._questions.expire(now)
