"""The front page: the findings, open and ended, above what the exporter sees now. It needs no script or other file."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from exporter.findings import wording
from exporter.findings.model import KindSummary, OperatorSummary, Overview, Standing, Suspect, Unit
from exporter.history.model import FindingFilter, FindingPage
from exporter.kube.failures import Reason
from exporter.signals.config_health import ConfigStatus
from exporter.signals.history_health import StorageStatus
from exporter.web import layout, links, parts
from exporter.web.filter_form import filter_form
from exporter.web.finding_rows import current_readings, findings_table
from exporter.web.links import HERE
from exporter.web.markup import Content, Html, tag
from exporter.web.narrowing import narrowed
from exporter.web.parts import name, note, pill
from exporter.web.settings_view import config_notices, silences_section

_NAMES_UNFOLDED = 12
_STANDING_TONES = {Standing.FAULT: "bad", Standing.PENDING: "warn"}
_SUSPECT_COLUMNS = ("Standing", "Alert and runbook", "Operator", "Object", " Figure")
_OPERATOR_COLUMNS = ("Operator", "Findings", " Ready pods", "Kinds")
_KIND_COLUMNS = ("Kind and operator", "Findings", "Objects", " Reconciles", " Writes", " Watch lag", " Rollout age")
_NONE_PASSES = "None passes the filter."
_EVERYTHING = FindingFilter()


class Past(Struct, frozen=True):
    """What the history answered."""

    page: FindingPage
    choices: Mapping[str, Sequence[str]]
    storage: StorageStatus


def render(
    overview: Overview,
    *,
    ready: bool,
    grant_command: str,
    wanted: FindingFilter = _EVERYTHING,
    past: Past | None = None,
    config: ConfigStatus | None = None,
) -> str:
    """`past` is None if the history did not answer."""
    findings = past.page.findings if past else []
    shown = narrowed(overview, wanted, findings)
    readings = current_readings(findings, shown.suspects)
    is_filtered = replace(wanted, limit=_EVERYTHING.limit, offset=0) != _EVERYTHING

    headline = wording.headline(overview) if ready else "Starting: the first lists are still running"
    is_partial = overview.blind or overview.failed_signals
    tone = "bad" if overview.faults or (ready and overview.saw_nothing) else "warn" if is_partial else "good"
    share = f"The filter keeps {shown.faults:,} of them." if shown.faults != overview.faults else None
    main = (
        layout.verdict(tone, headline, share, wording.coverage(overview)),
        config_notices(config),
        filter_form(wanted, overview, past.choices if past else {}),
        _findings(past, wanted, readings, overview.read_at, is_filtered=is_filtered),
        _suspects(shown, _not_findings(shown.suspects, readings, wanted, past), is_filtered=is_filtered),
        _blind_spots(shown, grant_command),
        silences_section(shown.silences, overview.read_at),
        _operators(shown.operators, is_filtered=is_filtered),
        _kinds(shown.kinds, is_filtered=is_filtered),
    )
    return layout.document(headline, HERE, main, (parts.read_at(overview.read_at), wording.ABOUT_WAITS))


def _findings(
    past: Past | None, wanted: FindingFilter, readings: Mapping[str, Suspect], now: float, *, is_filtered: bool
) -> Html:
    content: Content
    if past is None:
        content = tag("p.notice.warn", "The history does not answer. What is at fault now is among the suspects.")
    elif past.page.findings:
        listing = findings_table(past.page.findings, readings, now, HERE)
        content = layout.storage_note(past.storage), listing, _pager(past.page, wanted)
    elif past.page.total:
        first = parts.filter_link("Go to the first", HERE, replace(wanted, offset=0))
        content = tag("p", f"This page is past the end of {wording.count(past.page.total, 'finding')}. ", first)
    else:
        content = layout.storage_note(past.storage), note(_NONE_PASSES if is_filtered else "None, open or ended.")
    return tag("section", tag("h2", "Findings"), content, id="findings")


def _pager(page: FindingPage, wanted: FindingFilter) -> Html | None:
    def step(text: str, offset: int) -> Html:
        return parts.filter_link(text, HERE, replace(wanted, offset=offset))

    following = wanted.offset + wanted.limit
    if not wanted.offset and following >= page.total:
        return None
    return tag(
        "nav.pager",
        step("Previous", max(wanted.offset - wanted.limit, 0)) if wanted.offset else None,
        tag("span.muted", f"{wanted.offset + 1:,} to {min(following, page.total):,} of {page.total:,}"),
        step("Next", following) if following < page.total else None,
        aria_label="Pages of findings",
    )


def _not_findings(
    suspects: Sequence[Suspect], readings: Mapping[str, Suspect], wanted: FindingFilter, past: Past | None
) -> list[Suspect]:
    """A fault shows once: as a finding, on this page or another, or else as a suspect."""
    listed = set(map(id, readings.values()))
    are_elsewhere = past is not None and (wanted.status == "ended" or past.page.total > len(past.page.findings))
    return [
        each for each in suspects if id(each) not in listed and not (are_elsewhere and each.standing is Standing.FAULT)
    ]


def _suspects(overview: Overview, suspects: Sequence[Suspect], *, is_filtered: bool) -> Html:
    none = _NONE_PASSES if is_filtered else "None among the kinds that can be seen."
    empty = note("None but the open findings." if overview.suspects else none)
    listing = parts.table(_SUSPECT_COLUMNS, [_suspect_row(each) for each in suspects]) if suspects else empty
    dropped = tag("p.muted", wording.dropped(overview)) if overview.suspects_dropped else None
    failed = note(wording.failed_signals(overview)) if overview.failed_signals else None
    return tag("section", tag("h2", "Suspects"), failed, listing, dropped, id="suspects")


def _suspect_row(suspect: Suspect) -> parts.Row:
    standing = suspect.standing.value
    cells = (
        (pill(_STANDING_TONES.get(suspect.standing, "plain"), standing), tag("small", wording.standing(suspect))),
        parts.alert_cell(suspect.alert, suspect.severity, HERE),
        parts.operator_cell(suspect.operator, HERE),
        parts.subject_cell(suspect.subject, suspect.detail, suspect.labels, HERE),
        parts.figure_cell(suspect.value, suspect.threshold, suspect.unit),
    )
    return parts.Row(cells, parts.row_data(standing, suspect.alert, suspect.subject, suspect.operator))


def _blind_spots(overview: Overview, grant_command: str) -> Html | None:
    if not overview.blind:
        return None
    advice = (tag("p", "To grant them to the exporter's ServiceAccount:"), tag("pre", grant_command))
    not_granted, tones = set(overview.not_granted), {wording.NOT_GRANTED: "plain"}
    spots = [replace(spot, reason=wording.NOT_GRANTED) if spot.kind in not_granted else spot for spot in overview.blind]
    cards = (
        tag(
            "div.card.padded",
            tag(
                "h3",
                pill(tones.get(reason, "warn"), reason),
                wording.count(len(kinds), "kind"),
            ),
            tag("p", wording.cause(reason)),
            advice if reason in (Reason.FORBIDDEN, wording.NOT_GRANTED) else None,
            parts.names(kinds[:_NAMES_UNFOLDED]),
            parts.folded_names("more", kinds[_NAMES_UNFOLDED:]),
        )
        for reason, kinds in wording.by_reason(spots).items()
    )
    runbook = tag("a", "ReconcileExporterBlind", href=links.to_runbook("ReconcileExporterBlind"))
    meaning = tag("p.muted", "Verdicts that depend on these kinds are withheld. Runbook: ", runbook)
    return tag("section", tag("h2", "Blind spots"), meaning, cards, id="blind")


def _operators(operators: Sequence[OperatorSummary], *, is_filtered: bool) -> Html:
    rows = [
        parts.Row(
            (
                tag("b", parts.filter_link(name(operator.operator), HERE, FindingFilter(operator=operator.operator))),
                _counts(operator),
                "-" if operator.ready_pods is None else f"{operator.ready_pods} of {operator.desired_pods}",
                (name(", ".join(operator.kinds[:2])), parts.folded_names("more", operator.kinds[2:])),
            )
        )
        for operator in operators
    ]
    none = "None identified. They are found by their RBAC rules, or stated in the config file."
    return tag(
        "section",
        tag("h2", "Operators"),
        parts.table(_OPERATOR_COLUMNS, rows) if rows else note(_NONE_PASSES if is_filtered else none),
        id="operators",
    )


def _kinds(kinds: Sequence[KindSummary], *, is_filtered: bool) -> Html:
    seen = [kind for kind in kinds if kind.objects is not None]
    rows = [parts.Row(_kind_cells(kind)) for kind in seen if kind.suspects or (kind.custom and kind.objects)]
    return tag(
        "section",
        tag("h2", "Kinds"),
        parts.table(_KIND_COLUMNS, rows)
        if rows
        else note(_NONE_PASSES if is_filtered else "No custom resource is in sight."),
        parts.folded_names("without objects", [kind.kind for kind in seen if kind.custom and not kind.objects]),
        parts.folded_names("built-in kinds", [f"{kind.kind} ({kind.objects:,})" for kind in seen if not kind.custom]),
        id="kinds",
    )


def _kind_cells(kind: KindSummary) -> Sequence[Content]:
    states = [pill(parts.state_tone(state), f"{number:,} {state}") for state, number in kind.states.items()]
    return (
        (
            tag("b", parts.filter_link(name(kind.kind), HERE, FindingFilter(kind=kind.kind))),
            tag("small", name(kind.operator)) if kind.operator else None,
        ),
        _counts(kind),
        states or f"{kind.objects:,}",
        wording.figure(kind.passes_per_second, Unit.PER_SECOND),
        wording.figure(kind.writes_per_second, Unit.PER_SECOND),
        wording.figure(kind.watch_lag_seconds, Unit.SECONDS),
        wording.figure(kind.rollout_age_seconds, Unit.SECONDS),
    )


def _counts(summary: KindSummary | OperatorSummary) -> Iterator[Html]:
    if summary.faults:
        yield pill("bad", wording.count(summary.faults, "fault"))
    if others := summary.suspects - summary.faults:
        yield pill("plain", wording.count(others, "lesser suspect" if summary.faults else "suspect"))
    if not summary.suspects:
        yield tag("span.muted", "none")
