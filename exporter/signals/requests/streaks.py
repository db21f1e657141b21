"""No-op writes that keep coming to one object, told from a resync."""

from msgspec import Struct

from exporter.signals.requests.coverage import Span

# More than twice a minute, with room for the jitter of a 30 s resync.
LONGEST_PAUSE = 27.0
# Writes this close together are one reconcile.
ONE_RECONCILE = 5.0
SUSTAINED_ROUNDS = 3
SUSTAINED_SECONDS = 20.0
# The next write comes after a pause, and then waits up to 30 s for its batch.
LINGER = LONGEST_PAUSE + 35
_RATE_WINDOW = 120.0


class Streak(Struct, gc=False):
    """One writer's no-op writes to one object. Times are those of the requests, however late they were heard of."""

    span: Span
    first: float
    last: float
    last_round: float
    rounds: int = 1
    # Writes after `first`.
    writes: float = 0

    @property
    def is_sustained(self) -> bool:
        return self.rounds >= SUSTAINED_ROUNDS and self.last - self.first >= SUSTAINED_SECONDS

    @property
    def rate(self) -> float:
        return self.writes / (self.last - self.first)


def extended(streak: Streak | None, at: float, span: Span) -> Streak:
    if streak is None or streak.span is not span or at - streak.last > LONGEST_PAUSE:
        return Streak(span, at, at, at)
    if at >= streak.first:
        streak.writes += 1
        streak.last = max(streak.last, at)
    if at - streak.last_round >= ONE_RECONCILE:
        streak.rounds, streak.last_round = streak.rounds + 1, at
    if streak.last - streak.first > _RATE_WINDOW:
        # Halving both keeps the rate, and lets the past fade.
        streak.first, streak.writes = (streak.first + streak.last) / 2, streak.writes / 2
    return streak
