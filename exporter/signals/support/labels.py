"""Bounds the values of open-ended labels, so that the slots go to the values that are in use now.

First come, first served would let CI jobs, each under a name of its own, keep a real operator `other` for good.
"""

from collections import Counter
from collections.abc import Callable, Iterable

OTHER = "other"

# How often a full `LabelLimiter` gives its slots out again. It bounds how fast new series can appear.
REVIEW_EVERY = 60.0
# A writer loses its slot after this long without a write, by when its last one has been scraped, to one that has
# written so many times. After a long silence it loses it to anybody.
IDLE_AFTER, REGULAR_WRITES, GONE_AFTER = 60.0, 5, 3600.0
_MAX_CONTENDERS = 1024


class LabelLimiter:
    """For a label that describes a state, such as a reason. Past `limit` values in use, the rest are `other`."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._admitted: set[str] = set()
        self._has_refused = False
        self._reviewed_at = 0.0

    def admit(self, value: str) -> str:
        """What to put in the label. A new value takes a slot, if one is free."""
        if value not in self._admitted:
            if len(self._admitted) >= self._limit:
                self._has_refused = True
                return OTHER
            self._admitted.add(value)
        return value

    def label_for(self, value: str) -> str:
        """The same without taking a slot, for use in `collect`."""
        return value if value in self._admitted else OTHER

    def review(self, now: float, in_use: Iterable[str]) -> None:
        """Frees the slots of the values that are not in use. Call it from `tick`; `in_use` is seldom read."""
        if self._has_refused and now - self._reviewed_at >= REVIEW_EVERY:
            self._has_refused, self._reviewed_at = False, now
            current = dict.fromkeys(in_use)
            self._admitted.intersection_update(current)
            for value in current:
                self.admit(value)


class WriterLimiter:
    """For a counter's label that names who wrote. `released` drops the series of one that loses its slot."""

    def __init__(self, limit: int, released: Callable[[str], object]) -> None:
        self._limit = limit
        self._released = released
        self._last_writes: dict[str, float] = {}
        # The recent writes of those that have no slot.
        self._contenders: Counter[str] = Counter()

    def admit(self, writer: str, now: float) -> str:
        """What to put in the label of this write."""
        slots = self._last_writes
        if writer not in slots and len(slots) >= self._limit and not self._wins_a_slot(writer, now):
            return OTHER
        slots[writer] = now
        return writer

    def _wins_a_slot(self, writer: str, now: float) -> bool:
        if len(self._contenders) >= _MAX_CONTENDERS:
            self._contenders = Counter({name: count // 2 for name, count in self._contenders.items() if count > 1})
        self._contenders[writer] += 1
        idlest = min(self._last_writes, key=self._last_writes.__getitem__)
        if now - self._last_writes[idlest] < (IDLE_AFTER if self._contenders[writer] >= REGULAR_WRITES else GONE_AFTER):
            return False
        del self._last_writes[idlest], self._contenders[writer]
        # A writer that is really named `other` shares the series of the rest.
        if idlest != OTHER:
            self._released(idlest)
        return True
