"""Draws a timeline. Each lane is an SVG placed in percent, so it fits any width and its text keeps its size."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from exporter.findings import wording
from exporter.history.model import Entry, EntryType, PastFinding, Timeline
from exporter.web import parts
from exporter.web.markup import Content, Html, tag
from exporter.web.timeline import lanes, words
from exporter.web.timeline.lanes import Fight, Lane
from exporter.web.timeline.scale import CIRCUMSTANCES, Scale

# By class, what the legend calls each sort of mark.
_LEGEND = {
    "fought": "write of a disputed field",
    "write": "write",
    "idle": "write with nothing new",
    "created": "created",
    "deleted": "deleted",
    "rollout": "operator rolled out",
    "blind": "exporter blind",
    "gap": "exporter not running",
    "omitted": "entries left out",
}
# The width of a letter, in percent of the narrowest lane beside a title, and of a lane on a phone.
_LETTER, _LETTER_ON_PHONE = 1.25, 2.5
_THINNEST, _NARROWEST_BAR = 0.3, 2.5
_DAY = 86_400


class Drawing:
    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self._scale = Scale(timeline)
        self._fights = lanes.fights(timeline)
        self._backdrop = list(self._behind_lanes())

    def render(self) -> Html:
        by_alert = defaultdict(list)
        for finding in self._timeline.findings:
            by_alert[finding.alert].append(finding)
        rows = (
            tag("div.lane.axis", tag("div"), tag("svg", self._axis())),
            (self._row("finding", alert, "", map(self._finding, found)) for alert, found in by_alert.items()),
            self._row("state", "State", lanes.state_summary(self._timeline), self._states()),
            self._writers(),
            (self._lane("child", lane, 0.0) for lane in lanes.child_lanes(self._timeline)),
        )
        label = "The timeline, drawn. The list below says the same in words."
        return tag("figure.card", tag("div.lanes", rows, role="img", aria_label=label), self._legend())

    def _row(self, sort: str, title: str, summary: str, marks: Content) -> Html:
        heading = tag("div", tag("b", parts.name(title)), tag("small", parts.name(summary)) if summary else None)
        return tag(f"div.lane.{sort}", heading, tag("svg", self._backdrop, marks))

    def _lane(self, sort: str, lane: Lane, phase: float) -> Html:
        return self._row(sort, lane.title, lane.summary, (self._marks(entry, phase) for entry in lane.entries))

    def _writers(self) -> Iterator[Html]:
        writers = lanes.writer_lanes(self._timeline)
        for number, lane in enumerate(writers):
            if number == 1 and self._fights and (turns := self._turns(self._fights[0], writers[0], lane)):
                heading = tag("div", "take turns on ", tag("code", parts.name(self._fights[0].field)))
                yield tag("div.lane.turns", heading, tag("svg", self._backdrop, turns))
            yield self._lane("writer", lane, number % 2 / 2)

    def _turns(self, fight: Fight, upper: Lane, lower: Lane) -> list[Html]:
        """A line from each write of the disputed field to the other side's answer."""
        writes = sorted(
            (place, side)
            for side, lane in enumerate((upper, lower))
            for entry in filter(fight.has, lane.entries)
            for place in self._scale.places(entry, side / 2)
        )
        return [
            _line("turn", left, side * 100, right, other * 100)
            for (left, side), (right, other) in pairwise(writes)
            if side != other
        ]

    def _marks(self, entry: Entry, phase: float) -> Html:
        sort = self._sort_of(entry)
        # A child's creations point up and its deletions down, so that a cycle shows without colour too.
        top, bottom = {"created": (14, 50), "deleted": (50, 86)}.get(sort, (22, 78))
        places = self._scale.places(entry, 0.5 if sort == "deleted" else phase)
        run = _box("run", places[0], places[-1], top, bottom) if entry.count > 1 else None
        return tag(f"g.{sort}", self._tooltip(entry), run, (_line("mark", x, top, x, bottom) for x in places))

    def _sort_of(self, entry: Entry) -> str:
        if entry.type is not EntryType.WRITE:
            return entry.type.removeprefix("child_")
        return "fought" if any(fight.has(entry) for fight in self._fights) else "idle" if entry.is_idle else "write"

    def _finding(self, finding: PastFinding) -> Html:
        ended = finding.ended or self._timeline.read_at
        lasted = wording.age(max(ended - finding.began, 0))
        text = f"ended after {lasted}" if finding.ended else f"open for {lasted}"
        bar = _bar(self._scale.place(finding.began), self._scale.place(ended), text, lasted)
        return tag("g.plain" if finding.ended else "g.bad", tag("title", finding.evidence), bar)

    def _states(self) -> Iterator[Html]:
        """Each state lasts until the next, or until the object is deleted."""
        entries = self._timeline.entries
        changes = [entry for entry in entries if entry.type in (EntryType.STATE, EntryType.DELETED)]
        in_runs = list(dict.fromkeys(entry.state for entry in changes if entry.count > 1))
        starts = [
            (place, entry)
            for entry in changes
            for place in self._scale.places(entry, in_runs.index(entry.state) / len(in_runs) if entry.count > 1 else 0)
        ]
        starts.sort(key=lambda start: start[0])
        ends = [*(place for place, _ in starts[1:]), self._scale.place(self._timeline.read_at)]
        for (left, entry), right in zip(starts, ends, strict=False):
            if entry.type is EntryType.STATE:
                bar = _bar(left, right, ": ".join(filter(None, (entry.state, entry.cause))), entry.state)
                yield tag(f"g.{parts.state_tone(entry.state)}", self._tooltip(entry), bar)
        yield from (self._marks(entry, 0) for entry in entries if entry.type in (EntryType.CREATED, EntryType.DELETED))

    def _behind_lanes(self) -> Iterator[Html]:
        scale = self._scale
        if scale.first < scale.start:
            yield _box("squeezed", 0, scale.left, 0, 100)
        if scale.last > scale.end:
            yield _box("squeezed", scale.right, 100, 0, 100)
        for place in map(scale.place, scale.ticks()[0]):
            yield _line("grid", place, 0, place, 100)
        for entry in self._timeline.entries:
            if entry.type in CIRCUMSTANCES:
                left, right = scale.place(entry.at), scale.place(entry.until)
                is_moment = entry.type is EntryType.ROLLOUT
                shape = _line("moment", left, 0, left, 100) if is_moment else _box("span", left, right, 0, 100)
                yield tag(f"g.{entry.type}", self._tooltip(entry), shape)

    def _axis(self) -> Iterator[Html]:
        scale = self._scale
        if scale.first < scale.start:
            yield tag("text", f"{wording.age(scale.start - scale.first)} before, squeezed", x="0", y="12")
        if scale.last > scale.end:
            after = f"{wording.age(scale.last - scale.end)} after, squeezed"
            yield tag("text", after, x="100%", y="12", text_anchor="end")
        ticks, step = scale.ticks()
        is_today = parts.utc(scale.start).date() == parts.utc(self._timeline.read_at).date()
        clock = "%H:%M:%S" if step < 60 else "%H:%M"
        form = "%Y-%m-%d" if step >= _DAY else clock if is_today else f"%b %d {clock}"
        for number, at in enumerate(ticks):
            place = scale.place(at)
            anchor = "start" if place < 8 else "end" if place > 92 else "middle"
            sort = "text.wide" if number % (2 if is_today else 3) else "text"
            yield tag(sort, f"{parts.utc(at):{form}}", x=_percent(place), y="28", text_anchor=anchor)

    def _legend(self) -> Html:
        sorts = set(map(self._sort_of, self._timeline.entries))
        keys = (tag(f"span.key.{sort}", text) for sort, text in _LEGEND.items() if sort in sorts)
        has_runs = any(entry.count > 1 and entry.type not in CIRCUMSTANCES for entry in self._timeline.entries)
        remark = tag("span", "Repeats are drawn evenly spread, and thinned where dense.") if has_runs else None
        states = sorted({entry.state for entry in self._timeline.entries if entry.type is EntryType.STATE})
        colours = (tag(f"span.key.area.{parts.state_tone(state)}", state) for state in states)
        return tag("figcaption", keys, colours, remark)

    def _tooltip(self, entry: Entry) -> Html:
        return tag("title", f"{parts.utc(entry.at):%Y-%m-%d %H:%M:%S} {words.sentence(entry)}")


def _bar(left: float, right: float, *texts: str) -> Iterable[Html]:
    """With the first of the texts that fits."""
    yield _box("bar" if right - left >= _NARROWEST_BAR else "stripe", left, right, 18, 82)
    text = next((text for text in texts if (len(text) + 1) * _LETTER <= right - left), None)
    if text:
        fits_a_phone = (len(text) + 1) * _LETTER_ON_PHONE <= right - left
        yield tag("text" if fits_a_phone else "text.wide", text, x=_percent(left), dx="6", y="50%")


def _box(sort: str, left: float, right: float, top: float, bottom: float) -> Html:
    sides = {"x": left, "width": max(right - left, _THINNEST), "y": top, "height": bottom - top}
    return tag(f"rect.{sort}", **{name: _percent(value) for name, value in sides.items()})


def _line(sort: str, *ends: float) -> Html:
    names: Sequence[str] = ("x1", "y1", "x2", "y2")
    return tag(f"line.{sort}", **dict(zip(names, map(_percent, ends), strict=True)))


def _percent(value: float) -> str:
    return f"{round(value, 2):g}%"
