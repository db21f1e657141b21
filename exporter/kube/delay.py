"""A watch can be open and busy, and yet deliver the past. This works out how late it is. Does no I/O.

The delay is the time since the stream was last known to be current. Three things show that it was:

- silence on an open watch;
- an event's time in managedFields, since a watch delivers in order;
- reaching a checkpoint, which is the resourceVersion that the server had at a known moment.

An object can carry any time, so old times never count against a stream. Only a checkpoint does.
"""

import math
from collections import deque
from typing import NamedTuple

from exporter.kube.timings import Timings

# A backlog is given up for a list after this many events for each object. It has to be well over one: a list counts no
# writes, so an upgrade that edits everything once must still be read to its end.
_EVENTS_PER_OBJECT = 2
# As a multiple of `Timings.long_recovery`: how long a stream is remembered to have been behind.
_RELAPSE_WITHIN = 10


class Progress(NamedTuple):
    """How far a stream has read at one moment of the monotonic clock."""

    at: float
    version: str
    # Since the stream started.
    events: int


class _Checkpoint(NamedTuple):
    """The server's resourceVersion, and when it was asked for."""

    asked_at: float
    version: str


class DelayGauge:
    """One stream's delay, and whether that makes it count as behind. Times are those of the monotonic clock."""

    def __init__(self, timings: Timings) -> None:
        self.behind = False
        # None until the first list.
        self.current_at: float | None = None
        self._timings = timings
        self._checkpoints: deque[_Checkpoint] = deque()
        self._asked_at = -math.inf
        # When the server was last asked for a checkpoint that it did not give.
        self._failed_at = -math.inf
        # The events that had been read when the oldest open checkpoint came.
        self._events_at_checkpoint = 0
        # While it is behind: since when it has been reading its backlog, or else keeping up.
        self._reading_from: Progress | None = None
        self._keeps_up_since: float | None = None
        self._recovery = timings.recovery
        self._recovered_at = -math.inf

    def delay(self, now: float) -> float:
        return 0.0 if self.current_at is None else max(now - self.current_at, 0.0)

    def was_current(self, at: float) -> None:
        self.current_at = at if self.current_at is None else max(at, self.current_at)

    def listed(self, began: float) -> None:
        """A list shows the moment of its first page. It does not show that the stream can keep up from there."""
        self.was_current(began)
        self._checkpoints.clear()
        self._reading_from = self._keeps_up_since = None
        self._recovery = self._timings.long_recovery

    def checkpoint_is_due(self, now: float) -> bool:
        """The later a stream is, the less often the server is asked."""
        delay, interval = self.delay(now), self._timings.checkpoint_after
        return delay >= interval and now - self._asked_at >= max(interval, delay / 10)

    def add_checkpoint(self, asked_at: float, version: str | None, events: int) -> None:
        """`version` is None if the request failed. `events` is how many the stream has read by now."""
        self._asked_at = asked_at
        if not self._checkpoints:
            self._events_at_checkpoint = events
        if version is None:
            self._failed_at = asked_at
        else:
            self._checkpoints.append(_Checkpoint(asked_at, version))

    def review(self, progress: Progress, silent_for: float) -> None:
        """Brings the delay and `behind` up to date. `silent_for` is how long the open watch has had nothing to say."""
        now, timings = progress.at, self._timings
        if silent_for:
            self.was_current(now)
        self._pass_checkpoints(progress)
        delay = self.delay(now)
        if not self.behind:
            if delay > timings.behind_after and self._has_backlog(progress):
                self.behind, self._reading_from, self._keeps_up_since = True, progress, None
                relapsed = now - self._recovered_at < _RELAPSE_WITHIN * timings.long_recovery
                self._recovery = timings.long_recovery if relapsed else timings.recovery
        elif delay > timings.behind_after / 2:
            self._reading_from, self._keeps_up_since = self._reading_from or progress, None
        else:
            self._reading_from = None
            if self._keeps_up_since is None:
                self._keeps_up_since = now
            if now - self._keeps_up_since >= self._recovery or silent_for >= 2 * timings.recovery:
                self.behind, self._recovered_at = False, now

    def list_is_cheaper(self, progress: Progress, objects: int) -> bool:
        """Whether the stream has tried for a while to catch up, and has spent more on that than a list would cost.

        How much is left cannot be known: resourceVersions count the writes of all kinds.
        """
        start = self._reading_from
        if start is None or progress.at - start.at < self._timings.relist_after:
            return False
        return progress.events - start.events > _EVENTS_PER_OBJECT * objects

    def _pass_checkpoints(self, progress: Progress) -> None:
        checkpoints = self._checkpoints
        while checkpoints and (
            versions_between(progress.version, checkpoints[0].version) <= 0 or self.delay(checkpoints[0].asked_at) == 0
        ):
            self.was_current(checkpoints.popleft().asked_at)
            self._events_at_checkpoint = progress.events

    def _has_backlog(self, progress: Progress) -> bool:
        """Whether events still come that were written before a checkpoint, or the server will not say.

        Not having reached a checkpoint shows nothing by itself: the writes up to it may all be of other kinds.
        """
        is_in_doubt = bool(self._checkpoints) or self.delay(self._failed_at) > 0
        return is_in_doubt and progress.events > self._events_at_checkpoint


def versions_between(version: str, later: str) -> int:
    """Negative if `later` is the older one. 0 unless both are integers, as the resourceVersions from etcd are."""
    return int(later) - int(version) if version.isdecimal() and later.isdecimal() else 0
