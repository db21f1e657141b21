"""Counts requests under labels that no client can make grow without bound."""

import re
from collections import Counter
from collections.abc import Iterator
from http import HTTPStatus

from exporter.signals.requests.audit_event import Request

OTHER = "other"
# Successes and failures each get this many, so that a busy operator cannot crowd out its own 403s.
MAX_SERIES_PER_OPERATOR = 200
MAX_SERIES = 2000
IDLE_SECONDS = 3600.0

_VERBS = frozenset({"get", "list", "watch", "create", "update", "patch", "delete", "deletecollection"})
_CODES = {status.value: str(status.value) for status in HTTPStatus}
_NAME = re.compile(r"[a-z0-9.-]{0,253}")

# An operator's namespace and name.
Sender = tuple[str, str]
NO_OPERATOR: Sender = ("", "")
# With the verb, group, resource and code.
_Key = tuple[Sender, str, str, str, str]


def request_labels(verb: str, group: str, resource: str, code: int) -> tuple[str, str, str, str]:
    """The four as label values. What a client has made up becomes `other`."""
    group, resource = (name if _NAME.fullmatch(name) else OTHER for name in (group, resource))
    return verb if verb in _VERBS else OTHER, group, resource, _CODES.get(code, OTHER)


class RequestTally:
    """Counts requests by operator, verb, resource and status code, in a bounded number of series."""

    def __init__(self) -> None:
        self._successes, self._failures = _Series(), _Series()

    def count(self, sender: Sender, request: Request, now: float) -> None:
        series = self._failures if request.code >= 400 else self._successes
        series.count((sender, *request_labels(request.verb, request.group, request.resource, request.code)), now)

    def expire(self, now: float) -> None:
        self._successes.expire(now)
        self._failures.expire(now)

    def rows(self) -> Iterator[tuple[tuple[str, ...], int]]:
        # Both can hold a series whose code is `other`.
        for (sender, *rest), count in (self._successes.counts + self._failures.counts).items():
            yield (*sender, *rest), count


class _Series:
    """One bounded table of counters. Idle ones are dropped. Once it is full, new ones lose some labels."""

    def __init__(self) -> None:
        self.counts: Counter[_Key] = Counter()
        self._last_used: dict[_Key, float] = {}
        self._sizes: Counter[Sender] = Counter()

    def count(self, key: _Key, now: float) -> None:
        if key not in self.counts:
            key = self._with_room(key)
            self._sizes[key[0]] += key not in self.counts
        self.counts[key] += 1
        self._last_used[key] = now

    def expire(self, now: float) -> None:
        for key in [key for key, used in self._last_used.items() if used < now - IDLE_SECONDS]:
            del self.counts[key], self._last_used[key]
            self._sizes[key[0]] -= 1
            if not self._sizes[key[0]]:
                del self._sizes[key[0]]

    def _with_room(self, key: _Key) -> _Key:
        """The key to count under. Past a limit the resource becomes `other`, and past 1.5 times it every label does."""
        sender, verb, _, _, code = key
        fullness = max(self._sizes[sender] / MAX_SERIES_PER_OPERATOR, len(self.counts) / MAX_SERIES)
        if fullness < 1:
            return key
        vague = (sender, verb, OTHER, OTHER, code)
        return vague if fullness < 1.5 or vague in self.counts else (NO_OPERATOR, OTHER, OTHER, OTHER, OTHER)
