"""Findings as the rows of a table, on the front page and on an object's."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from exporter.findings import wording
from exporter.findings.model import Standing, Suspect
from exporter.history.model import Ending, FindingFilter, PastFinding
from exporter.web import parts
from exporter.web.markup import Content, tag

ENDINGS = {
    Ending.CLEARED: "cleared",
    Ending.DELETED: "its object was deleted",
    Ending.IN_GAP: "over when the exporter came back",
    Ending.OUT_OF_SIGHT: "out of sight, so it may go on",
}
_COLUMNS = ("Status", "Alert and runbook", "Operator", "Object", "Blame", " Figure")
_SEVERITIES = ("critical", "warning", "info")


def current_readings(findings: Sequence[PastFinding], suspects: Sequence[Suspect]) -> dict[str, Suspect]:
    """By the id of an open finding, the suspect that is the same fault, measured just now."""
    alike = defaultdict(list)
    for suspect in suspects:
        alike[_key(suspect)].append(suspect)
    return {each.id: alike[_key(each)].pop(0) for each in findings if each.ended is None and alike[_key(each)]}


def findings_table(findings: Sequence[PastFinding], readings: Mapping[str, Suspect], now: float, root: str) -> Content:
    rows = [_row(finding, readings.get(finding.id), now, root) for finding in sorted(findings, key=_place)]
    return parts.table(_COLUMNS, rows, unfolded=len(rows))


def _key(each: Suspect | PastFinding) -> object:
    return each.alert, each.unit, frozenset(each.labels.items())


def _place(finding: PastFinding) -> int:
    """Open ones come by severity. Ended ones stay in the store's order."""
    is_ranked = finding.ended is None and finding.severity in _SEVERITIES
    return _SEVERITIES.index(finding.severity) if is_ranked else len(_SEVERITIES)


def _row(finding: PastFinding, reading: Suspect | None, now: float, root: str) -> parts.Row:
    cells = (
        _status(finding, reading, now),
        parts.alert_cell(finding.alert, finding.severity, root),
        parts.operator_cell(finding.operator, root),
        parts.subject_cell(finding.subject, finding.evidence, finding.labels, root),
        (tag("span.muted" if finding.blame == "unknown" else "b", finding.blame), _team(finding.team, root)),
        parts.figure_cell((reading or finding).value, finding.threshold, finding.unit),
    )
    standing = reading.standing.value if reading else "open" if finding.ended is None else "ended"
    return parts.Row(cells, parts.row_data(standing, finding.alert, finding.subject, finding.operator))


def _team(team: str | None, root: str) -> Content:
    return tag("small", "team ", parts.filter_link(parts.name(team), root, FindingFilter(team=team))) if team else None


def _status(finding: PastFinding, reading: Suspect | None, now: float) -> Content:
    began = parts.moment(finding.began, now)
    lasted = wording.age(max((finding.ended or now) - finding.began, 0))
    if finding.ended is None:
        is_holding = reading is not None and reading.standing is Standing.FAULT
        lull = None if is_holding else tag("small", "not seen in this reading")
        return parts.pill("bad", "open"), lasted, tag("small", "since ", began), lull
    return (
        parts.pill("warn" if finding.ending is Ending.OUT_OF_SIGHT else "plain", "ended"),
        lasted,
        tag("small", began, " to ", parts.moment(finding.ended, now)),
        tag("small", ENDINGS[finding.ending]) if finding.ending else None,
    )
