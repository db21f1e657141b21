"""One object's page: its findings, the command that asks the cluster for more, and its timeline."""

import shlex
from collections.abc import Iterator

from msgspec.structs import asdict

from exporter.findings import wording
from exporter.findings.model import Overview, Standing
from exporter.history.model import Ending, EntryType, FindingFilter, ObjectName, Timeline
from exporter.signals.history_health import StorageStatus
from exporter.web import layout, links, parts
from exporter.web.finding_rows import current_readings, findings_table
from exporter.web.links import ABOVE_OBJECT as ROOT
from exporter.web.markup import Content, Html, tag
from exporter.web.timeline.drawing import Drawing
from exporter.web.timeline.listing import listing


def render(timeline: Timeline, overview: Overview, storage: StorageStatus) -> str:
    name, findings, now = timeline.object, timeline.findings, timeline.read_at
    suspects = [each for each in overview.suspects if links.object_in(each.labels) == name]
    readings = current_readings(findings, suspects)
    lesser = [each for each in suspects if each not in readings.values()]
    open_now = sum(each.ended is None for each in findings)
    is_well = timeline.state == "converged" and not suspects
    tone = "bad" if open_now else "warn" if any(each.standing is not Standing.BELOW for each in lesser) else None
    count = parts.pill("bad", wording.count(open_now, "open finding")) if open_now else None
    main = (
        layout.verdict(
            tone or ("good" if is_well else "plain"),
            parts.name(_title(name)),
            (count, _state(timeline, overview), tag("span.related", _related(name, timeline.operator))),
        ),
        tag(
            "section",
            tag("h2", "Findings"),
            findings_table(findings, readings, now, ROOT) if findings else parts.note("None, open or ended."),
            (
                tag("p", f"Suspected of {each.alert}: ", parts.name(each.detail), f". {wording.standing(each)}.")
                for each in lesser
            ),
            () if is_well else _faults_of(timeline.operator, overview),
            id="findings",
        ),
        tag("section", tag("h2", "Ask the cluster why"), _why(name), id="why"),
        tag(
            "section",
            tag("h2", "Timeline"),
            layout.storage_note(storage),
            (Drawing(timeline).render(), listing(timeline)),
            id="timeline",
        ),
    )
    as_json = tag("a", "As JSON", href=f"{ROOT}api/v1/{links.to_object(name)}")
    return layout.document(_title(name), ROOT, main, (parts.read_at(now), as_json))


def unknown(name: ObjectName, overview: Overview, storage: StorageStatus, *, ready: bool) -> str:
    kind = _kind(name)
    watched = [each.kind for each in overview.kinds if each.kind.partition(".")[0].lower() == name.kind.lower()]
    if not ready:
        reason = "The first lists are still running. Try again in a moment."
    elif kind.lower() in (spot.kind.lower() for spot in overview.blind):
        reason = f"The exporter is blind to {kind}. The front page says why."
    elif kind.lower() in map(str.lower, watched):
        reason = "It does not exist, or is in a namespace that is not watched, and the history has nothing on it."
    else:
        reason = f"This exporter does not watch {kind}." + (f" It watches {', '.join(watched)}." if watched else "")
    forgotten = "The history is only in memory, so a restart may have lost it." if storage.path is None else None
    form = "The address is /objects/GROUP/KIND/NAMESPACE/NAME, with _ for an empty group or namespace."
    related = tag("span.related", _related(name, None))
    return layout.refusal(f"Nothing is known of {_title(name)}", ROOT, reason, forgotten, form, related)


def unavailable(name: ObjectName) -> str:
    advice = "Its disk may be slow or stuck. Try again, or ask the cluster:"
    main = layout.verdict("warn", "The history does not answer", advice), _why(name)
    return layout.document("The history does not answer", ROOT, main)


def why_command(name: ObjectName) -> str:
    namespace = ["-n", name.namespace] if name.namespace else []
    return shlex.join(["reconcile-exporter", "why", f"{_kind(name)}/{name.name}", *namespace])


def _faults_of(operator: str | None, overview: Overview) -> Iterator[Html]:
    """What is wrong with the operator as a whole, such as a refused request, may be the cause."""
    for each in overview.suspects:
        is_about_it = operator is not None and each.operator == operator and not each.labels.get("object_name")
        if is_about_it and each.standing is not Standing.BELOW:
            yield tag("p", f"Its operator has {each.alert}: ", parts.name(each.detail), ".")


def _why(name: ObjectName) -> Html:
    # Letter by letter, since a long text is cut short, and that could leave a quote open.
    return tag("pre.card", list(why_command(name)))


def _state(timeline: Timeline, overview: Overview) -> Html:
    if timeline.state is not None:
        return parts.pill(parts.state_tone(timeline.state), timeline.state)
    is_blind = any(spot.kind == _kind(timeline.object) for spot in overview.blind)
    lives = [entry.type for entry in timeline.entries if entry.type in (EntryType.CREATED, EntryType.DELETED)]
    if lives[-1:] == [EntryType.DELETED] or any(each.ending is Ending.DELETED for each in timeline.findings[:1]):
        return parts.pill("plain", "deleted")
    return parts.pill("warn", "out of sight") if is_blind else parts.pill("plain", "deleted, or no longer watched")


def _related(name: ObjectName, operator: str | None) -> Iterator[Content]:
    """Links to the findings that share something with the object."""
    shared = (
        ("Operator", operator, FindingFilter(operator=operator or "")),
        ("Kind", _kind(name), FindingFilter(kind=_kind(name))),
        ("Namespace", name.namespace, FindingFilter(namespace=name.namespace)),
    )
    for title, value, wanted in shared:
        if value:
            yield tag("span", f"{title} ", parts.filter_link(parts.name(value), ROOT, wanted)), " "


def _title(name: ObjectName) -> str:
    return f"{name.kind} {wording.qualified(name.namespace, name.name)}"


def _kind(name: ObjectName) -> str:
    return wording.kind_name(asdict(name))
