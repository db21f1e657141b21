"""What the signals on children share: counting an event that keeps coming back, and naming a mixed lot of children."""

from collections import Counter
from typing import TypeVar

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.memory import Gap

Key = TypeVar("Key")

LONGEST_GAP = 900.0
MAX_STREAKS = 2000


class Streak(Struct):
    """The repeats of one event, each soon after the last."""

    began_at: float
    last_round_at: float
    # Events that come close together are one round.
    rounds: int = 1
    # The events since it became long enough to be a suspect. None until then.
    count: int | None = None


class Streaks(ExpiringCache[Key, Streak]):
    """A `Streak` for each key. It is a suspect once it has `rounds` rounds, at least `apart` seconds apart."""

    def __init__(self, rounds: int, apart: float, longest_gap: float = LONGEST_GAP) -> None:
        super().__init__(longest_gap, MAX_STREAKS)
        self._rounds = rounds
        self._apart = apart

    def note(self, key: Key, now: float) -> Streak:
        streak = self.get(key) or Streak(now, now)
        if now - streak.last_round_at >= self._apart:
            streak.rounds, streak.last_round_at = streak.rounds + 1, now
        if streak.rounds >= self._rounds:
            streak.count = (streak.count or 0) + 1
        self.put(key, streak, now)
        return streak

    def end(self, key: Key) -> None:
        self.pop(key)

    def resume(self, key: Key, streak: Streak, gap: Gap) -> bool:
        """Takes back a streak from before a restart, unless it may have ended since. Its count starts again."""
        if gap.is_brief:
            streak.count = None if streak.count is None else 0
            self.put(key, streak, streak.last_round_at + gap.ended - gap.began)
        return gap.is_brief

    def suspects(self) -> dict[Key, int]:
        """The count of each streak that is long enough."""
        return {key: streak.count for key, streak in self.items() if streak.count is not None}


def main_kind(counts: Counter[str]) -> str:
    """The commonest kind of child. Among near equals it goes by name, so that replicas label their alerts alike."""
    most = max(counts.values())
    return min(kind for kind, count in counts.items() if 2 * count >= most)
