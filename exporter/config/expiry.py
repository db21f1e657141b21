"""When a silence ends, as people write it in the config file or in an annotation."""

from datetime import UTC, datetime

EXPECTED = "a date or a time, such as 2030-01-31 or 2030-01-31T18:00:00Z"
_LATEST = datetime(9999, 1, 1, tzinfo=UTC).timestamp()


def parse_expiry(text: str) -> float:
    """Epoch seconds. A date is its first moment, and a time with no zone is in UTC. Raises ValueError."""
    moment = datetime.fromisoformat(text.strip().upper())
    # Further out, a time in another zone may have no date in UTC.
    return min(max(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), 0.0), _LATEST)
