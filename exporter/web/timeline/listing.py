"""A timeline as a list, oldest first. It says all that the drawing does, to a screen reader and on a phone too."""

from collections.abc import Iterator

from exporter.findings import wording
from exporter.history.model import Timeline
from exporter.web import parts
from exporter.web.finding_rows import ENDINGS
from exporter.web.markup import Content, tag
from exporter.web.timeline import words

_LATEST_UNFOLDED = 40


def listing(timeline: Timeline) -> Content:
    items = [
        tag("li", parts.moment(at, timeline.read_at), " ", tag("div", content))
        for at, content in sorted(_events(timeline), key=lambda event: event[0])
    ]
    earlier, latest = items[:-_LATEST_UNFOLDED], items[-_LATEST_UNFOLDED:]
    summary = tag("summary", wording.count(len(earlier), "earlier entry", "earlier entries"))
    return tag("details", summary, tag("ol.card", earlier)) if earlier else None, tag("ol.card", latest)


def _events(timeline: Timeline) -> Iterator[tuple[float, Content]]:
    for entry in timeline.entries:
        paths = [(" ", tag("code", parts.name(path))) for path in entry.paths]
        yield entry.at, (parts.name(words.sentence(entry)), paths)
    for finding in timeline.findings:
        yield finding.began, (parts.pill("bad", "began"), " ", tag("b", finding.alert))
        if finding.ended is not None:
            how = f": {ENDINGS[finding.ending]}" if finding.ending else None
            yield finding.ended, (parts.pill("plain", "ended"), " ", tag("b", finding.alert), how)
