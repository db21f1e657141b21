"""Places times on the drawing, in percent of its width.

An object may be a year old and its trouble two minutes. So only a window around the latest trouble is to scale. What
came before and after is squeezed into a margin on each side, where moments keep their order and are evenly spaced.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import ceil, floor

from exporter.history.model import Entry, EntryType, Timeline

# These befall the exporter or the operator, and say nothing of when the object was busy.
CIRCUMSTANCES = frozenset({EntryType.ROLLOUT, EntryType.BLIND, EntryType.GAP, EntryType.OMITTED})
# The marks of a run come no closer than this.
CLOSEST = 1.6

_EDGE, _MARGIN = 1.0, 14.0
_SHORTEST_TROUBLE = 15.0
# A fight is a finding from its third revert in this long.
_FIGHT_WINDOW = 3600.0
# The window takes in what lies within this many lengths of the trouble, on each side.
_REACH = 1.5
_FEWEST_EVENTS = 4
_MOST_TICKS = 6
_DAY = 86_400
_TICK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200, _DAY)


class Scale:
    """From `start` to `end` it is linear. `first` and `last` are the ends of the margins."""

    def __init__(self, timeline: Timeline) -> None:
        began, ended = _trouble(timeline)
        reach = _REACH * max(ended - began, _SHORTEST_TROUBLE)
        seen = {began, ended, timeline.read_at}
        seen |= {at for entry in timeline.entries if not entry.is_inferred for at in (entry.at, entry.until)}
        seen |= {at for each in timeline.findings for at in (each.began, each.ended) if at is not None}
        times = seen | {entry.at for entry in timeline.entries}
        within = [at for at in seen if began - reach <= at <= ended + reach]
        self.start, self.end = min(*within, max(within) - 1), max(within)
        before = sorted(at for at in times if at < self.start)
        after = sorted(at for at in times if at > self.end)
        self.left = _EDGE + (_MARGIN if before else 0)
        self.right = 100 - _EDGE - (_MARGIN if after else 0)
        self._times = [*before, self.start, self.end, *after]
        self._places = [
            *(_EDGE + _MARGIN * rank / len(before) for rank in range(len(before))),
            self.left,
            self.right,
            *(self.right + _MARGIN * (rank + 1) / len(after) for rank in range(len(after))),
        ]
        self.first, self.last = self._times[0], self._times[-1]

    def place(self, at: float) -> float:
        at = min(max(at, self.first), self.last)
        after = min(bisect_right(self._times, at), len(self._times) - 1)
        (earlier, later), (left, right) = self._times[after - 1 : after + 1], self._places[after - 1 : after + 1]
        return left + (right - left) * (at - earlier) / (later - earlier)

    def places(self, entry: Entry, phase: float = 0.0) -> Sequence[float]:
        """Where to mark an entry. Of a run only the ends are known, so the rest is spread evenly between them.

        A run with too many to tell apart is marked on a grid. Runs that take turns each get their own `phase` of it.
        """
        left, right = self.place(entry.at), self.place(entry.until)
        if entry.count == 1:
            return [left]
        step = (right - left) / (entry.count - 1)
        if step >= CLOSEST:
            return [left + step * number for number in range(entry.count)]
        grid = range(ceil(left / CLOSEST - phase + 0.25), floor(right / CLOSEST - phase - 0.25) + 1)
        return [left, *((number + phase) * CLOSEST for number in grid), right]

    def ticks(self) -> tuple[range, int]:
        """Round times within the window, and the seconds between them."""
        least = (self.end - self.start) / _MOST_TICKS
        step = next((each for each in _TICK_STEPS if each >= least), ceil(least / _DAY) * _DAY)
        return range(ceil(self.start / step) * step, floor(self.end) + 1, step), step


def _trouble(timeline: Timeline) -> tuple[float, float]:
    """The time of the latest finding, or else of the latest event."""
    events = [entry for entry in timeline.entries if entry.type not in CIRCUMSTANCES and not entry.is_inferred]
    if not timeline.findings:
        latest = max(events, key=lambda entry: entry.until, default=None)
        return (latest.at, latest.until) if latest else (timeline.read_at, timeline.read_at)
    finding = max(timeline.findings, key=lambda each: (each.ended is None, each.began))
    began, ended = finding.began, max(finding.ended or timeline.read_at, finding.began)
    on_field = (entry.at for entry in events if finding.labels.get("field") in entry.paths)
    began = min([began, *(at for at in on_field if at >= began - _FIGHT_WINDOW)])
    during = [entry for entry in events if entry.until >= began - _SHORTEST_TROUBLE and entry.at <= ended]
    if sum(entry.count for entry in during) < _FEWEST_EVENTS:
        return began, ended
    # A fight of a minute stays a finding for an hour, and it is the minute that has something to show.
    return began, max(began, min(ended, max(entry.until for entry in during)))
