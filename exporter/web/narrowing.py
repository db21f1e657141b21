"""Applies the findings' filter to the rest of the front page, by the same rules as the store's query."""

from collections.abc import Sequence

from msgspec.structs import replace

from exporter.findings import wording
from exporter.findings.model import BlindSpot, Overview, Suspect
from exporter.history.finding_log import blame_of
from exporter.history.model import FindingFilter, PastFinding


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
    if wanted.namespace or wanted.name or wanted.blame or wanted.alert:
        passing: list[Suspect | PastFinding] = [*suspects, *findings]
        their_operators, their_kinds = {each.operator for each in passing}, set(map(_kind_of, passing))
        operators = [each for each in operators if each.operator in their_operators]
        kinds = [each for each in kinds if each.kind in their_kinds]
    # A built-in kind stays, as it may be any operator's child.
    blind = [spot for spot in overview.blind if spot.kind not in others and _reaches(wanted, spot)]
    return replace(overview, suspects=suspects, operators=operators, kinds=kinds, blind=blind)


def _admits(wanted: FindingFilter, suspect: Suspect) -> bool:
    return (
        _is_operator(wanted, suspect.operator)
        and _is_kind(wanted, _kind_of(suspect))
        and _is(wanted.namespace, suspect.labels.get("object_namespace", ""))
        and _is(wanted.name, suspect.labels.get("object_name", ""))
        and _is(wanted.blame, blame_of(suspect))
        and _is(wanted.alert, suspect.alert)
    )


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
