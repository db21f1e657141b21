"""No-op writes that keep coming to one object, told from a resync."""

from msgspec import Struct

from exporter.signals.requests.coverage import WatchSpan
from exporter.signals.support.timing import ONE_RECONCILE

# A longer pause between writes ends a streak. It is below a 30 s resync, with room for that one's jitter.
LONGEST_PAUSE = 27.0
# A streak is a loop once it has lasted this many reconciles and this many seconds.
SUSTAINED_RECONCILES = 3
SUSTAINED_SECONDS = 20.0
# How long a streak is kept: the next write may come after a pause, and then wait up to 30 s for its audit batch.
LINGER = LONGEST_PAUSE + 35
_RATE_WINDOW = 120.0


class NoopStreak(Struct, gc=False):
    """A run of no-op writes by one operator to one object. Its times are the requests' own, not their arrival's."""

    span: WatchSpan
    first: float
    last: float
    last_reconcile: float
    reconciles: int = 1
    # Writes after `first`.
    writes: float = 0

    @property
    def is_sustained(self) -> bool:
        return self.reconciles >= SUSTAINED_RECONCILES and self.last - self.first >= SUSTAINED_SECONDS

    @property
    def rate(self) -> float:
        return self.writes / (self.last - self.first)


def extended(streak: NoopStreak | None, at: float, span: WatchSpan) -> NoopStreak:
    """The streak with one more write, or a new one if it had ended."""
    if streak is None or streak.span is not span or at - streak.last > LONGEST_PAUSE:
        return NoopStreak(span, at, at, at)
    if at >= streak.first:
        streak.writes += 1
        streak.last = max(streak.last, at)
    if at - streak.last_reconcile >= ONE_RECONCILE:
        streak.reconciles, streak.last_reconcile = streak.reconciles + 1, at
    if streak.last - streak.first > _RATE_WINDOW:
        # Halving both keeps the rate, and lets the past fade.
        streak.first, streak.writes = (streak.first + streak.last) / 2, streak.writes / 2
    return streak
