"""What the signals on children share: counting an event that keeps coming back, and naming a mixed lot of children."""

from collections import Counter
from collections.abc import Iterator
from typing import Generic, TypeVar

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.memory import Gap

Key = TypeVar("Key")

LONGEST_GAP = 900.0
MAX_STREAKS = 2000


class Streak(Struct):
    """The repeats of one event, each within LONGEST_GAP of the last."""

    began_at: float
    last_round_at: float
    # Events that come close together are one round.
    rounds: int = 1
    # The events since it became long enough to be a suspect. None until then.
    count: int | None = None


class Streaks(Generic[Key]):
    """A `Streak` for each key. It is a suspect once it has `rounds` rounds, at least `apart` seconds apart."""

    def __init__(self, rounds: int, apart: float) -> None:
        self._rounds = rounds
        self._apart = apart
        self._streaks: ExpiringCache[Key, Streak] = ExpiringCache(LONGEST_GAP, MAX_STREAKS)

    def get(self, key: Key) -> Streak | None:
        return self._streaks.get(key)

    def note(self, key: Key, now: float) -> Streak:
        streak = self._streaks.get(key) or Streak(now, now)
        if now - streak.last_round_at >= self._apart:
            streak.rounds, streak.last_round_at = streak.rounds + 1, now
        if streak.rounds >= self._rounds:
            streak.count = (streak.count or 0) + 1
        self._streaks.put(key, streak, now)
        return streak

    def end(self, key: Key) -> None:
        self._streaks.pop(key)

    def expire(self, now: float) -> None:
        self._streaks.expire(now)

    def newest_keys(self) -> Iterator[Key]:
        return self._streaks.newest_keys()

    def resume(self, key: Key, streak: Streak, gap: Gap) -> bool:
        """Takes back a streak from before a restart, unless it may have ended since. Its count starts again."""
        if gap.is_brief:
            streak.count = None if streak.count is None else 0
            self._streaks.put(key, streak, streak.last_round_at + gap.ended - gap.began)
        return gap.is_brief

    def suspects(self) -> dict[Key, int]:
        """The count of each streak that is long enough."""
        return {key: streak.count for key, streak in self._streaks.items() if streak.count is not None}


def main_kind(counts: Counter[str]) -> str:
    """The commonest kind of child. Among near equals it goes by name, so that replicas label their alerts alike."""
    most = max(counts.values())
    return min(kind for kind, count in counts.items() if 2 * count >= most)
