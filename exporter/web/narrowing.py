"""Applies the findings' filter to the rest of the front page, by the same rules as the store's query."""

from collections.abc import Sequence

from msgspec.structs import replace

from exporter.findings import wording
from exporter.findings.model import BlindSpot, OperatorSummary, Overview, Suspect
from exporter.history.finding_log import blame_of
from exporter.history.model import FindingFilter, PastFinding
from exporter.signals.silences import SilenceSummary


def narrowed(overview: Overview, wanted: FindingFilter, findings: Sequence[PastFinding]) -> Overview:
    """`findings` are some that pass the filter."""
    suspects = [suspect for suspect in overview.suspects if _admits(wanted, suspect)]
    operators = [
        each
        for each in overview.operators
        if _is_operator(wanted, each.operator) and any(_is_kind(wanted, kind) for kind in each.kinds or [""])
    ]
    kinds = [each for each in overview.kinds if _is_operator(wanted, each.operator) and _is_kind(wanted, each.kind)]
    others = {each.kind for each in overview.kinds if each.custom} - {each.kind for each in kinds}
    # An operator or a kind has none of these, so it passes if something of its own does.
    if wanted.namespace or wanted.name or wanted.blame or wanted.alert or wanted.team:
        passing: list[Suspect | PastFinding] = [*suspects, *findings]
        their_operators, their_kinds = {each.operator for each in passing}, set(map(_kind_of, passing))
        operators = [each for each in operators if each.operator in their_operators or _is_its_own(wanted, each)]
        kinds = [each for each in kinds if each.kind in their_kinds]
    # A built-in kind stays, as it may be any operator's child.
    blind = [spot for spot in overview.blind if spot.kind not in others and _reaches(wanted, spot)]
    silences = [each for each in overview.silences if each.source == "config" or _holds_object(wanted, each)]
    return replace(overview, suspects=suspects, operators=operators, kinds=kinds, blind=blind, silences=silences)


def _admits(wanted: FindingFilter, suspect: Suspect) -> bool:
    return (
        _is_operator(wanted, suspect.operator)
        and _is_kind(wanted, _kind_of(suspect))
        and _is(wanted.namespace, suspect.labels.get("object_namespace", ""))
        and _is(wanted.name, suspect.labels.get("object_name", ""))
        and _is(wanted.blame, blame_of(suspect))
        and _is(wanted.team, suspect.team or "")
        and _is(wanted.alert, suspect.alert)
    )


def _is_its_own(wanted: FindingFilter, operator: OperatorSummary) -> bool:
    return bool(wanted.team) and _is(wanted.team, operator.team or "")


def _holds_object(wanted: FindingFilter, annotated: SilenceSummary) -> bool:
    group, kind, namespace, name = annotated.objects[0]
    return _is_kind(wanted, f"{kind}.{group}") and _is(wanted.namespace, namespace) and _is(wanted.name, name)


def _reaches(wanted: FindingFilter, spot: BlindSpot) -> bool:
    return not spot.namespaces or any(_is(wanted.namespace, namespace) for namespace in spot.namespaces)


def _kind_of(each: Suspect | PastFinding) -> str:
    return wording.kind_name(each.labels) if "kind" in each.labels else ""


def _is_operator(wanted: FindingFilter, operator: str | None) -> bool:
    return all(map(_is, wanted.operator.rpartition("/")[::2], (operator or "").rpartition("/")[::2]))


def _is_kind(wanted: FindingFilter, kind: str) -> bool:
    return all(map(_is, wanted.kind.partition(".")[::2], kind.partition(".")[::2]))


def _is(wanted: str, actual: str) -> bool:
    return wanted.lower() in ("", actual.lower())
