"""A scheduled run may make a child under one name each time, such as a volume to work on, and clear it away after."""

from collections.abc import Callable

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Event, Observer
from exporter.objects.records import Record
from exporter.signals.children.streaks import LONGEST_GAP
from exporter.state import reasons
from exporter.state.verdict import State

# How long after a run's end its operator may be clearing up.
_CLEARED_WITHIN = 60.0
# A child that is back sooner than this was wanted all along.
_SHORTEST_REST = 10.0
_MAX_OWNERS = 10_000


class ScratchChildren(Observer):
    """Remembers when a child of each owner, such as a Job, last ran to a good end."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        # By the owner's UID.
        self._succeeded_at: ExpiringCache[int, float] = ExpiringCache(LONGEST_GAP + _CLEARED_WITHIN, _MAX_OWNERS)

    def judged(self, record: Record, before: State | None) -> None:
        if record.had_finished and before is not None and _has_succeeded(record):
            now = self._clock()
            for links in record.owner_links:
                self._succeeded_at.put(links.uid, now, now)

    def tick(self, now: float) -> None:
        self._succeeded_at.expire(now)

    def explain(self, owner: Record, deleted_at: float, comeback: Event) -> bool:
        """Whether a child that is back went as a run succeeded, and was not wanted again at once."""
        succeeded_at = self._succeeded_at.get(owner.uid)
        is_cleared = succeeded_at is not None and abs(deleted_at - succeeded_at) <= _CLEARED_WITHIN
        return is_cleared and comeback.at - deleted_at > _SHORTEST_REST


def _has_succeeded(run: Record) -> bool:
    return run.verdict.state is State.FINISHED and run.verdict.reason != reasons.FAILED
