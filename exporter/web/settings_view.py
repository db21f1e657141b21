"""What the front page says of the user's own settings: what is silenced and why, and a config that is not in force."""

from collections.abc import Iterator, Sequence

from exporter.findings.wording import qualified
from exporter.history.model import ObjectName
from exporter.signals.config_health import ConfigStatus
from exporter.signals.silences import SilenceSummary
from exporter.web import links, parts
from exporter.web.markup import Content, Html, tag

_COLUMNS = ("Status", "Silences", "Faults", "Why", "Until")
_TONES = {"active": "plain", "expired": "plain", "invalid": "warn"}


def config_notices(status: ConfigStatus | None) -> Iterator[Html]:
    if status and status.error:
        yield tag("p.notice.warn", "The config file is refused, so the earlier settings are in force. ", status.error)
    if status and status.needs_restart:
        keys = ", ".join(status.needs_restart)
        yield tag("p.notice.warn", f"The config file's changes to {keys} take effect only with a restart.")


def silences_section(silences: Sequence[SilenceSummary], now: float) -> Html | None:
    if not silences:
        return None
    rows = [parts.Row(_cells(silence, now)) for silence in silences]
    return tag("section", tag("h2", "Silences"), parts.table(_COLUMNS, rows), id="silences")


def _cells(silence: SilenceSummary, now: float) -> Sequence[Content]:
    objects = [_link(ObjectName(*labels)) for labels in silence.objects]
    why: Content = parts.name(silence.comment)
    if silence.source == "config":
        what: Content = tag("b", parts.name(", ".join(silence.matchers) or "everything"))
        what = what, (tag("small", "covers ", each) for each in objects)
        why = why if silence.comment else tag("span.muted", "The config gives no comment.")
    else:
        what = tag("b", objects), tag("small", silence.state)
        why = ("It silences nothing: ", why) if silence.comment else "Its own annotation"
    return (
        (parts.pill(_TONES[silence.status], silence.status), tag("small", silence.source)),
        what,
        "none" if silence.status == "invalid" else ", ".join(silence.faults) or "all",
        why,
        "-" if silence.until is None else parts.moment(silence.until, now),
    )


def _link(name: ObjectName) -> Html:
    return tag("a", parts.name(f"{name.kind} {qualified(name.namespace, name.name)}"), href=links.to_object(name))
