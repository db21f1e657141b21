"""Reading the times that objects carry, and telling a time from other values."""

import re
from datetime import UTC, datetime
from functools import lru_cache

# Older than Kubernetes 1.0: a zero value or a schema default, not a real time.
EARLIEST_PLAUSIBLE = datetime(2015, 1, 1, tzinfo=UTC).timestamp()

# RFC 3339, and what Go's Time.String prints.
DATE_AND_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.,+\-Z ]{0,24}(?:[A-Z]{3,5})?(?: m=[-+\d.]+)?")
TIME_NAME = re.compile(r"(?i:time|date|heartbeat|^last|seen$|updated$|epoch)|At$|_at$")
# Any short text with a time of day in it, or seconds to nanoseconds since 1970.
_LOOSE_TIME = re.compile(r"[\w ,/-]{0,24}\d\d:\d\d:\d\d[\w .:+/-]{0,24}|[1-3]\d{9}(?:\d{3}){0,3}(?:\.\d+)?")


def could_be_time(value: object) -> bool:
    """For the value of a field whose name already suggests a time."""
    return _LOOSE_TIME.fullmatch(str(value)) is not None


def parse_time(text: str | None, now: float) -> float | None:
    """Seconds since 1970, no later than now; None for what is absent, unreadable or absurdly early."""
    seconds = _parse(text) if text and len(text) < 64 else None
    return None if seconds is None else min(seconds, now)


@lru_cache(maxsize=1024)
def _parse(text: str) -> float | None:
    try:
        parsed = datetime.fromisoformat(text)
    except ValueError:
        return None
    if parsed.tzinfo is None:
        return None
    seconds = parsed.timestamp()
    return seconds if seconds >= EARLIEST_PLAUSIBLE else None
