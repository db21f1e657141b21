"""The small pieces of which the pages are built."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

from exporter.findings import wording
from exporter.findings.model import Unit
from exporter.history.model import FindingFilter
from exporter.web import links
from exporter.web.markup import Content, Html, tag

_STATE_TONES = {"failing": "bad", "progressing": "warn", "terminating": "warn", "converged": "good"}
_ROWS_UNFOLDED = 40


class Row(NamedTuple):
    cells: Sequence[Content]
    attributes: Mapping[str, str] = {}


def table(columns: Sequence[str], rows: Sequence[Row], unfolded: int = _ROWS_UNFOLDED) -> Content:
    """A title that starts with a space heads a column of numbers. On a phone each cell shows its title itself."""
    styles = [".number" if title.startswith(" ") else "" for title in columns]
    titles = [title.strip() for title in columns]

    def line(row: Row) -> Html:
        cells = zip(styles, titles, row.cells, strict=True)
        return tag("tr", (tag(f"td{style}", cell, data_title=title) for style, title, cell in cells), **row.attributes)

    def card(part: Sequence[Row]) -> Html:
        head = tag("tr", (tag(f"th{style}", title) for style, title in zip(styles, titles, strict=True)))
        return tag("div.card", tag("table", tag("thead", head), tag("tbody", map(line, part))))

    first, rest = rows[:unfolded], rows[unfolded:]
    return card(first), tag("details", tag("summary", f"{len(rest):,} more"), card(rest)) if rest else None


def folded_names(title: str, texts: Sequence[str]) -> Html | None:
    return tag("details", tag("summary", f"{len(texts):,} {title}"), names(texts)) if texts else None


def names(texts: Iterable[str]) -> Html:
    return tag("ul.names", (tag("li", name(text)) for text in texts))


def name(text: str) -> Html:
    """Isolated, so that right-to-left letters cannot reorder what stands around them."""
    return tag("bdi", text)


def pill(tone: str, text: str) -> Html:
    return tag(f"span.pill.{tone}", text)


def state_tone(state: str) -> str:
    return _STATE_TONES.get(state, "plain")


def note(text: str) -> Html:
    return tag("div.card.padded.muted", text)


def utc(at: float) -> datetime:
    """An object's own times can be anything, so this keeps them within what can be shown."""
    return datetime.fromtimestamp(min(max(at, 0), 2**37), UTC)


def moment(at: float, now: float) -> Html:
    """In UTC, with the date unless that is today's."""
    when = utc(at)
    shown = f"{when:%H:%M:%S}" if when.date() == utc(now).date() else f"{when:%Y-%m-%d %H:%M:%S}"
    return tag("time", shown, datetime=when.isoformat(timespec="seconds"))


def read_at(at: float) -> str:
    return f"Read at {utc(at):%Y-%m-%d %H:%M:%S}. Times are in UTC. "


def filter_link(content: Content, root: str, wanted: FindingFilter) -> Html:
    return tag("a", content, href=root + links.to_findings(wanted))


def alert_cell(alert: str, severity: str, root: str) -> Content:
    return tag("a", alert, href=root + links.to_runbook(alert)), tag("small", severity)


def operator_cell(qualified: str | None, root: str) -> Content:
    if not qualified:
        return tag("span.muted", "not identified")
    namespace, _, short = qualified.rpartition("/")
    return filter_link(name(short), root, FindingFilter(operator=qualified)), tag("small", name(namespace))


def subject_cell(subject: str, detail: str, labels: Mapping[str, str], root: str) -> Content:
    """The subject leads to its timeline if it is an object, and the field that the detail names stands out."""
    target = links.object_in(labels)
    title = tag("a", name(subject), href=root + links.to_object(target)) if target else name(subject)
    before, field, after = detail.rpartition(labels.get("field") or detail or " ")
    is_marked = field == labels.get("field")
    return tag("b", title), tag(
        "div", (name(before), tag("code", name(field)), name(after)) if is_marked else name(detail)
    )


def figure_cell(value: float | None, threshold: float, unit: Unit) -> Content:
    return tag("b", wording.figure(value, unit)), tag("small", f"threshold {wording.figure(threshold, unit)}")


def row_data(standing: str, alert: str, subject: str, operator: str | None) -> dict[str, str]:
    """What a program needs to read a row, whichever table it is in."""
    return {"data_standing": standing, "data_alert": alert, "data_subject": subject, "data_operator": operator or ""}
