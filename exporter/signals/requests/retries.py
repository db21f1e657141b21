"""One request that is refused again and again: how long that has lasted, and whether its sender is still trying."""

from msgspec import Struct

# Refusals that are closer together than this are one try, such as a round over several objects.
_ONE_TRY = 1.0
_TRIES_TO_PERSIST = 4
# The longest pause between two tries.
LONGEST_PAUSE = 7200.0
# A sender that backs off may pause for twice as long as it has before.
_PAUSE_GROWTH = 2.5
# A back-off is this many pauses in a row that each last about twice the one before. It must come within the first
# tries, since a probe that is sent at random times would show one sooner or later.
_DOUBLINGS, _DOUBLING, _FIRST_TRIES = 3, (1.7, 2.3), 12


class Retries(Struct, gc=False):
    """The refusals of one request since it last succeeded. Its times are the requests' own, not their arrival's."""

    user: str
    code: int
    # The object's name. Empty if there is none, or there were several.
    name: str
    first: float
    last: float
    # Whether it is known to be no probe.
    is_needed: bool = False
    tries: int = 1
    last_pause: float = 0.0
    longest_pause: float = 0.0
    doublings: int = 0

    @property
    def seconds(self) -> float:
        """From the first try to the last, so it stops growing when the sender gives up."""
        return self.last - self.first

    @property
    def persists(self) -> bool:
        return self.is_needed and self.tries >= _TRIES_TO_PERSIST

    def is_given_up(self, now: float, usual_pause: float) -> bool:
        """`usual_pause` is one that any sender may make. After a single try, its pace is not known yet."""
        allowed = max(usual_pause, _PAUSE_GROWTH * self.longest_pause) if self.tries > 1 else LONGEST_PAUSE
        return now - self.last > min(allowed, LONGEST_PAUSE)

    def add(self, at: float) -> None:
        pause = at - self.last
        if pause < _ONE_TRY:
            return
        low, high = _DOUBLING
        self.doublings = self.doublings + 1 if low * self.last_pause <= pause <= high * self.last_pause else 0
        self.tries, self.last = self.tries + 1, at
        self.last_pause, self.longest_pause = pause, max(pause, self.longest_pause)
        self.is_needed |= self.doublings >= _DOUBLINGS and self.tries <= _FIRST_TRIES
