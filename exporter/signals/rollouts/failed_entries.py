"""A status may list the object's parts, such as its connectors, and say only there that one of them has failed."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import msgspec

from exporter.state import fields, vocabulary
from exporter.state.cache import BoundedCache

_FAILED = ("failed", "error")
# A list with such a name holds what was tried or found, or what is replaced when it fails.
_RECORDS = frozenset(
    {"attempts", "operations", "steps", "stages", "executions", "results", "reports", "checks", "tests", "pods", "pod"}
)
# An entry that says when it started or ended is the record of a run, whose failure is over.
_OF_A_RUN = frozenset({"start", "started", "end", "ended", "finish", "finished", "completion", "completed"})
_MAX_DEPTH, _MAX_ENTRIES = 4, 24


def _may_hold_parts(key: str) -> bool:
    role = fields.ROLES[key]
    return role is not None and role.name in fields.MAY_HOLD_PARTS and not vocabulary.has_any(key, _RECORDS)


_MAY_HOLD_PARTS = BoundedCache(_may_hold_parts)
_TELLS_OF_A_RUN: BoundedCache[str, bool] = BoundedCache(lambda key: vocabulary.has_any(key, _OF_A_RUN))


def may_list_a_failure(status: bytes) -> bool:
    """A quick test, which rules out nearly every status."""
    lowered = status.lower()
    return b'"failed"' in lowered or b':"error"' in lowered


def fields_with_a_failed_entry(status: bytes) -> Iterator[str]:
    """The keys at the top of a status under which some part's state is Failed or Error."""
    if may_list_a_failure(status):
        for key, value in msgspec.json.decode(status).items():
            if _MAY_HOLD_PARTS[key] and _holds_a_failure(value, 1):
                yield key


def _holds_a_failure(value: Any, depth: int) -> bool:
    if depth > _MAX_DEPTH:
        return False
    if type(value) is list:
        return any(_holds_a_failure(entry, depth + 1) for entry in value[:_MAX_ENTRIES])
    items = list(islice(value.items(), _MAX_ENTRIES)) if type(value) is dict else []
    if any(_TELLS_OF_A_RUN[key] for key, _ in items):
        return False
    return any(
        (key in ("state", "phase", "status") and type(inner) is str and inner.lower() in _FAILED)
        or (_MAY_HOLD_PARTS[key] and _holds_a_failure(inner, depth + 1))
        for key, inner in items
    )
