"""The time on the API server, which is the clock that objects' timestamps were written by."""

import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

TOLERANCE = 2.0


class ServerClock:
    """Call it for epoch seconds. It runs on the monotonic clock, so a step of the local time does not move it."""

    def __init__(self, wall: Callable[[], float] = time.time, monotonic: Callable[[], float] = time.monotonic) -> None:
        self._monotonic = monotonic
        self._offset = wall() - monotonic()

    def __call__(self) -> float:
        return self._monotonic() + self._offset

    def observe(self, date_header: str, round_trip: float) -> None:
        """Take in the Date of a response that has just arrived, `round_trip` seconds after its request left."""
        date = parsedate_tz(date_header)
        if date is None or date[0] > 9999:
            return
        # The header is cut to whole seconds, and was written at some point of the round trip.
        earliest = mktime_tz(date)
        latest = earliest + 1 + round_trip
        now = self()
        if now < earliest - TOLERANCE:
            self._offset += earliest + 0.5 - now
        elif now > latest + TOLERANCE:
            self._offset += latest - 0.5 - now
