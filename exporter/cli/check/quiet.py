"""Whether the writes to one custom resource and its children have stopped.

One late write only starts the wait for quiet again. It takes the same write, over and over, to fail.
"""

import math
import re
from collections import Counter, deque
from enum import Enum

from msgspec import Struct

from exporter.cli.check.result import Name
from exporter.config.thresholds import Thresholds
from exporter.signals.support.timing import ONE_RECONCILE

# A time that moves no more often than this is a heartbeat. It leaves slack to one that is due every ten seconds.
HEARTBEAT_GAP = 8.0
# The same write this often is a loop. While the command runs, it may be the cause in ways that no watch shows.
REPEATS, REPEATS_BESIDE_COMMAND = 3, 5
_MAX_SERIES = 256
# A field with such a name says that it is meant to move, and may do so at any pace short of a hot loop.
_DECLARED_HEARTBEAT = re.compile(r"(?i)(heartbeat|renew|probe)[^.]*$")


class Act(Enum):
    """What was done to an object. The value words it."""

    WASTE = "rewrites {} with nothing new"
    TIME = "moves the time in {}"
    CONTENT = "changes {}"
    NOOP = "sends a write that changes nothing to {}"
    CREATION = "makes {}"
    DELETION = "deletes {}"


class Disturbance(Struct, frozen=True):
    """What makes two writes the same."""

    act: Act
    child: Name | None
    field: str | None
    manager: str


class Repeats(Struct):
    """The writes of one `Disturbance`, since the last that was followed by quiet."""

    first: float
    last: float
    count: int = 1


class Activity:
    """The disturbances of one custom resource and its children."""

    def __init__(self, quiet_for: float, limits: Thresholds) -> None:
        self.disturbed_at = -math.inf
        # Until then, the second write is awaited that tells a heartbeat from a loop.
        self.in_doubt_until = -math.inf
        self._quiet_for = quiet_for
        self._limits = limits
        self._times: dict[Disturbance, deque[float]] = {}
        self._repeats: dict[Disturbance, Repeats] = {}
        self._tally: Counter[Disturbance] = Counter()

    def disturb(self, what: Disturbance, at: float) -> bool:
        """Takes in a write. Returns False if it keeps a pace that is allowed, and so breaks no quiet."""
        if what.act in (Act.TIME, Act.NOOP) and self._keeps_pace(what, at):
            return False
        self.disturbed_at = at
        if what in self._tally or len(self._tally) < _MAX_SERIES:
            self._tally[what] += 1
        return True

    def count(self, what: Disturbance, at: float, needed: int) -> Repeats | None:
        """Takes in a disturbance that nothing called for. Returns its repeats once they make a loop."""
        repeats = self._repeats.get(what)
        if repeats is None or at - repeats.last >= self._quiet_for:
            _make_room(self._repeats)
            self._repeats[what] = Repeats(at, at)
            return None
        repeats.last, repeats.count = at, repeats.count + 1
        # Anything else may be work that is about to end. Waste is no work, so it needs only to outlast one reconcile.
        span = min(ONE_RECONCILE, self._quiet_for) if what.act is Act.WASTE else self._quiet_for
        needed = REPEATS if what.act is Act.WASTE else needed
        return repeats if repeats.count >= needed and at - repeats.first >= span else None

    def edited(self) -> None:
        """What follows an edit is new work."""
        self._repeats.clear()

    def start_tally(self) -> None:
        self._tally.clear()

    def commonest(self) -> tuple[Disturbance, int] | None:
        """The commonest disturbance since `start_tally`, and how often it came."""
        return next(iter(self._tally.most_common(1)), None)

    def _keeps_pace(self, what: Disturbance, at: float) -> bool:
        gap, times = self._shortest_gap(what), self._times.get(what)
        if times is None:
            if not self._times:
                self.in_doubt_until = at + min(gap, HEARTBEAT_GAP)
            _make_room(self._times)
            self._times[what] = deque([at], maxlen=4)
            return True
        # The mean spares a round of two writes, and a punctual write that follows a late one.
        keeps_pace = max(at - times[-1], (at - times[0]) / len(times)) >= gap
        times.append(at)
        return keeps_pace

    def _shortest_gap(self, what: Disturbance) -> float:
        if what.act is Act.TIME and not _DECLARED_HEARTBEAT.search(what.field or ""):
            return HEARTBEAT_GAP
        rate = self._limits.noop_rate_per_object if what.act is Act.NOOP else self._limits.loop_rate
        return 1 / rate if rate else math.inf


def _make_room(table: dict[Disturbance, Repeats] | dict[Disturbance, deque[float]]) -> None:
    if len(table) >= _MAX_SERIES:
        del table[next(iter(table))]
