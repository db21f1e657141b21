"""The overview as a page that needs no script and no other file."""

import base64
import hashlib
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime
from importlib.resources import files

from exporter import __version__
from exporter.findings import wording
from exporter.findings.model import KindSummary, OperatorSummary, Overview, Standing, Suspect, Unit
from exporter.kube.failures import Reason
from exporter.web.markup import Content, Html, tag

_STYLE = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
CONTENT_SECURITY_POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_META = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')

_ROWS_UNFOLDED = 40
_NAMES_UNFOLDED = 12
_STANDING_TONES = {Standing.FAULT: "bad", Standing.PENDING: "warn"}
_STATE_TONES = {"failing": "bad", "progressing": "warn", "terminating": "warn", "converged": "good"}
# A title that starts with a space heads a column of numbers.
_SUSPECT_COLUMNS = ("Standing", "Alert and runbook", "Operator", "Object", " Figure")
_OPERATOR_COLUMNS = ("Operator", "Findings", " Ready pods", "Kinds")
_KIND_COLUMNS = ("Kind and operator", "Findings", "Objects", " Reconciles", " Writes", " Watch lag", " Rollout age")


def render(overview: Overview, *, ready: bool, grant_command: str) -> str:
    headline = wording.headline(overview) if ready else "Starting: the first lists are still running"
    head = tag("head", _META, tag("title", f"{headline} - reconcile-exporter"), tag("style", Html(_STYLE)))
    # Relative links also work behind a proxy that adds a prefix.
    links = tag("nav", (tag("a", f"/{route}", href=route) for route in ("metrics", "healthz", "readyz")))
    header = tag("header", tag("span", tag("b", "reconcile-exporter "), tag("span.muted", __version__)), links)
    is_partial = overview.blind or overview.failed_signals
    tone = "bad" if overview.faults or (ready and overview.saw_nothing) else "warn" if is_partial else "good"
    verdict = tag(f"div.verdict.{tone}", tag("h1", headline), tag("p", wording.coverage(overview)))
    sections = (
        _suspects(overview),
        _blind_spots(overview, grant_command),
        _operators(overview.operators),
        _kinds(overview.kinds),
    )
    read_at = datetime.fromtimestamp(overview.read_at, UTC)
    footer = tag("footer", f"Read at {read_at:%Y-%m-%d %H:%M:%S} UTC. ", wording.ABOUT_WAITS)
    return "<!doctype html>" + tag("html", head, tag("body", header, tag("main", verdict, sections), footer), lang="en")


def _suspects(overview: Overview) -> Html:
    rows = [_suspect_cells(suspect) for suspect in overview.suspects]
    listing = _table(_SUSPECT_COLUMNS, rows) if rows else _note("None among the kinds that can be seen.")
    dropped = tag("p.muted", wording.dropped(overview)) if overview.suspects_dropped else None
    failed = _note(wording.failed_signals(overview)) if overview.failed_signals else None
    return tag("section", tag("h2", "Suspects"), failed, listing, dropped, id="suspects")


def _suspect_cells(suspect: Suspect) -> Sequence[Content]:
    pill = _pill(_STANDING_TONES.get(suspect.standing, "plain"), suspect.standing.value)
    before, field, after = suspect.detail.rpartition(suspect.labels.get("field") or suspect.detail)
    detail = (_name(before), tag("code", _name(field)), _name(after)) if "field" in suspect.labels else _name(field)
    return (
        (pill, tag("small", wording.standing(suspect))),
        (tag("a", suspect.alert, href=f"runbooks/{suspect.alert}.md"), tag("small", suspect.severity)),
        _operator(suspect.operator) if suspect.operator else tag("span.muted", "not identified"),
        (tag("b", _name(suspect.subject)), tag("div", detail)),
        (
            tag("b", wording.figure(suspect.value, suspect.unit)),
            tag("small", f"threshold {wording.figure(suspect.threshold, suspect.unit)}"),
        ),
    )


def _operator(qualified: str) -> Content:
    namespace, _, name = qualified.rpartition("/")
    return _name(name), tag("small", _name(namespace))


def _blind_spots(overview: Overview, grant_command: str) -> Html | None:
    if not overview.blind:
        return None
    advice = (tag("p", "To grant them to the exporter's ServiceAccount:"), tag("pre", grant_command))
    cards = (
        tag(
            "div.card.padded",
            tag("h3", _pill("warn", reason), wording.count(len(kinds), "kind")),
            tag("p", wording.cause(reason)),
            advice if reason == Reason.FORBIDDEN else None,
            _names(kinds[:_NAMES_UNFOLDED]),
            _folded_names("more", kinds[_NAMES_UNFOLDED:]),
        )
        for reason, kinds in wording.by_reason(overview.blind).items()
    )
    runbook = tag("a", "ReconcileExporterBlind", href="runbooks/ReconcileExporterBlind.md")
    meaning = tag("p.muted", "Verdicts that depend on these kinds are withheld. Runbook: ", runbook)
    return tag("section", tag("h2", "Blind spots"), meaning, cards, id="blind")


def _operators(operators: Sequence[OperatorSummary]) -> Html:
    rows = [
        (
            tag("b", _name(operator.operator)),
            _findings(operator),
            "-" if operator.ready_pods is None else f"{operator.ready_pods} of {operator.desired_pods}",
            (_name(", ".join(operator.kinds[:2])), _folded_names("more", operator.kinds[2:])),
        )
        for operator in operators
    ]
    none = "None identified. They are found by their RBAC rules, or stated in the config file."
    return tag(
        "section", tag("h2", "Operators"), _table(_OPERATOR_COLUMNS, rows) if rows else _note(none), id="operators"
    )


def _kinds(kinds: Sequence[KindSummary]) -> Html:
    seen = [kind for kind in kinds if kind.objects is not None]
    rows = [_kind_cells(kind) for kind in seen if kind.suspects or (kind.custom and kind.objects)]
    return tag(
        "section",
        tag("h2", "Kinds"),
        _table(_KIND_COLUMNS, rows) if rows else _note("No custom resource is in sight."),
        _folded_names("without objects", [kind.kind for kind in seen if kind.custom and not kind.objects]),
        _folded_names("built-in kinds", [f"{kind.kind} ({kind.objects:,})" for kind in seen if not kind.custom]),
        id="kinds",
    )


def _kind_cells(kind: KindSummary) -> Sequence[Content]:
    states = [_pill(_STATE_TONES.get(state, "plain"), f"{number:,} {state}") for state, number in kind.states.items()]
    return (
        (tag("b", _name(kind.kind)), tag("small", _name(kind.operator)) if kind.operator else None),
        _findings(kind),
        states or f"{kind.objects:,}",
        wording.figure(kind.passes_per_second, Unit.PER_SECOND),
        wording.figure(kind.writes_per_second, Unit.PER_SECOND),
        wording.figure(kind.watch_lag_seconds, Unit.SECONDS),
        wording.figure(kind.rollout_age_seconds, Unit.SECONDS),
    )


def _findings(summary: KindSummary | OperatorSummary) -> Iterator[Html]:
    if summary.faults:
        yield _pill("bad", wording.count(summary.faults, "fault"))
    if others := summary.suspects - summary.faults:
        yield _pill("plain", wording.count(others, "lesser suspect" if summary.faults else "suspect"))
    if not summary.suspects:
        yield tag("span.muted", "none")


def _table(columns: Sequence[str], rows: Sequence[Sequence[Content]]) -> Content:
    styles = [".number" if title.startswith(" ") else "" for title in columns]

    def line(cell: str, contents: Iterable[Content]) -> Html:
        return tag("tr", (tag(cell + style, content) for style, content in zip(styles, contents, strict=True)))

    def card(part: Sequence[Sequence[Content]]) -> Html:
        head = tag("thead", line("th", map(str.strip, columns)))
        return tag("div.card", tag("table", head, tag("tbody", (line("td", row) for row in part))))

    first, rest = rows[:_ROWS_UNFOLDED], rows[_ROWS_UNFOLDED:]
    return card(first), tag("details", tag("summary", f"{len(rest):,} more"), card(rest)) if rest else None


def _folded_names(title: str, names: Sequence[str]) -> Html | None:
    return tag("details", tag("summary", f"{len(names):,} {title}"), _names(names)) if names else None


def _names(names: Iterable[str]) -> Html:
    return tag("ul", (tag("li", _name(name)) for name in names))


def _name(text: str) -> Html:
    """Isolated, so that right-to-left letters cannot reorder what stands around them."""
    return tag("bdi", text)


def _pill(tone: str, text: str) -> Html:
    return tag(f"span.pill.{tone}", text)


def _note(text: str) -> Html:
    return tag("div.card.padded.muted", text)
