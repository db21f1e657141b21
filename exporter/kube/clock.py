"""Ages must be measured by the API server's clock, which wrote the objects' timestamps and may differ from ours."""

import time
from datetime import datetime
from email.utils import mktime_tz, parsedate_tz

# The seconds by which the estimate may disagree with a Date header before it is corrected.
TOLERANCE = 2.0


class ServerClock:
    """An estimate of the API server's time. Call it for epoch seconds.

    It starts at the local time and is corrected by the Date headers of responses. In between it follows the monotonic
    clock, so a step of the local time does not move it.
    """

    def __init__(self) -> None:
        self._offset = time.time() - time.monotonic()

    def __call__(self) -> float:
        return time.monotonic() + self._offset

    def age_of(self, stamp: str) -> float | None:
        """The least time since the server wrote this RFC 3339 time. None if it is unreadable or in the future."""
        try:
            age = self() - datetime.fromisoformat(stamp).timestamp()
        except (ValueError, OverflowError):
            return None
        # The server cuts its times to whole seconds.
        return max(age - 1, 0.0) if age >= -TOLERANCE - 1 else None

    def observe(self, date_header: str, round_trip: float) -> None:
        """Corrects the estimate by the Date of a response that has just arrived, after `round_trip` seconds."""
        date = parsedate_tz(date_header)
        if date is None or date[0] > 9999:
            return
        # The header is cut to whole seconds and was written at some point of the round trip, so it gives a range for
        # the server's present time.
        earliest = mktime_tz(date)
        latest = earliest + 1 + round_trip
        now = self()
        if now < earliest - TOLERANCE:
            self._offset += earliest + 0.5 - now
        elif now > latest + TOLERANCE:
            self._offset += latest - 0.5 - now
