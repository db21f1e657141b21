"""Builds what the page and `report` show: the findings, and a summary of each operator, kind and blind spot."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from exporter.config.thresholds import Thresholds
from exporter.findings import wording
from exporter.findings.evaluator import Finding, FindingEvaluator
from exporter.findings.model import BlindSpot, KindSummary, OperatorSummary, Overview, Standing, Suspect
from exporter.findings.rule import ROLLOUT_SLACK
from exporter.findings.sample_history import SampleHistory, sum_by
from exporter.findings.severities import severity_of
from exporter.kube.selection import CRDS
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals import exporter_health, operator_health, reconcile_frequency, write_rate
from exporter.signals.freshness import canary_health, watch_freshness
from exporter.signals.rollouts import rollout_age
from exporter.signals.silences import SilenceSummary
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR, Labels
from exporter.signals.teams import OBJECT_TEAM, OPERATOR_TEAM

_SEVERITIES = ("critical", "warning", "info")
_ORDER = {standing: place for place, standing in enumerate(Standing)}


def build_overview(evaluator: FindingEvaluator, index: Index, silences: Sequence[SilenceSummary] = ()) -> Overview:
    """The overview as of the evaluator's last evaluation."""
    history, kinds = evaluator.history, index.kinds.values()
    operators = {info.on(KIND): wording.qualified(*info.on(OPERATOR)) for info in history.series(operator_health.INFO)}
    suspects = sorted((as_suspect(found, evaluator) for found in evaluator.findings), key=_worst_first)
    failed_signals = {name for (name,), is_up in history.values(exporter_health.SIGNAL_UP).items() if not is_up}
    sees_some = any(kind.custom and kind.has_current_objects for kind in kinds)
    misses_some = any(not kind.up and (kind.custom or kind.resource == CRDS) for kind in kinds)
    return Overview(
        read_at=history.at,
        suspects=suspects,
        suspects_dropped=int(sum(history.values(exporter_health.SUSPECTS_DROPPED).values())),
        blind=sorted(_blind_spots(history, index), key=lambda spot: (spot.reason, spot.kind)),
        not_granted=sorted(kind.name for kind in index.kinds.values() if kind.is_not_granted),
        failed_signals=sorted(failed_signals | evaluator.failed_rules),
        operators=sorted(_operators(history, suspects), key=lambda each: (-each.faults, -each.suspects, each.operator)),
        kinds=sorted(_kinds(history, index, suspects, operators), key=_busiest_first),
        saw_nothing=misses_some and not sees_some,
        silences=list(silences),
    )


def with_suspects(overview: Overview, more: Sequence[Suspect]) -> Overview:
    """The overview with suspects from another source ranked in, and counted."""
    suspects = sorted([*overview.suspects, *more], key=_worst_first)
    faults, in_all = _tally(suspects, lambda suspect: suspect.operator)
    operators = [
        replace(each, faults=faults[each.operator], suspects=in_all[each.operator]) for each in overview.operators
    ]
    operators.sort(key=lambda each: (-each.faults, -each.suspects, each.operator))
    faults, in_all = _tally(suspects, lambda suspect: "kind" in suspect.labels and wording.kind_name(suspect.labels))
    kinds = [replace(each, faults=faults[each.kind], suspects=in_all[each.kind]) for each in overview.kinds]
    return replace(overview, suspects=suspects, operators=operators, kinds=sorted(kinds, key=_busiest_first))


def _blind_spots(history: SampleHistory, index: Index) -> Iterator[BlindSpot]:
    for kind in index.kinds.values():
        yield from _blind_spots_of(kind)
    for series in history.series(canary_health.CANARY_UP):
        if not series.value:
            namespaces = tuple(filter(None, series.on(("object_namespace",))))
            yield BlindSpot(kind=wording.kind_name(series.labels), reason=wording.CANARY, namespaces=namespaces)


def _operators(history: SampleHistory, suspects: Sequence[Suspect]) -> Iterator[OperatorSummary]:
    pods, desired = history.values(operator_health.PODS), history.values(operator_health.DESIRED_PODS)
    kinds: dict[Labels, list[str]] = {operator: [] for operator in desired}
    for series in history.series(operator_health.INFO):
        kinds.setdefault(series.on(OPERATOR), []).append(wording.kind_name(series.labels))
    faults, in_all = _tally(suspects, lambda suspect: suspect.operator)
    for operator, its_kinds in kinds.items():
        name = wording.qualified(*operator)
        yield OperatorSummary(
            operator=name,
            kinds=sorted(its_kinds),
            ready_pods=_whole(pods.get((*operator, "true"))),
            desired_pods=_whole(desired.get(operator)),
            faults=faults[name],
            suspects=in_all[name],
            team=history.info(OPERATOR_TEAM).get(operator),
        )


def _kinds(
    history: SampleHistory, index: Index, suspects: Sequence[Suspect], operators: Mapping[Labels, str]
) -> Iterator[KindSummary]:
    states: defaultdict[Labels, dict[str, int]] = defaultdict(dict)
    for (group, name, state), objects in history.values(rollout_age.OBJECTS).items():
        if objects:
            states[group, name][state] = int(objects)
    passes = sum_by(KIND, history.rates(reconcile_frequency.PASSES))
    writes = sum_by(KIND, history.rates(write_rate.WRITES))
    faults, in_all = _tally(suspects, lambda suspect: (suspect.labels.get("group"), suspect.labels.get("kind")))
    for key, kind in index.kinds.items():
        # Its stream tells which kinds exist, and holds no objects.
        if kind.resource != CRDS:
            yield KindSummary(
                kind=kind.name,
                custom=kind.custom,
                operator=operators.get(key),
                objects=sum(stream.size for stream in live) if (live := kind.live_streams()) else None,
                states=states[key],
                passes_per_second=passes.get(key),
                # The counter appears only with the first write.
                writes_per_second=writes.get(key, 0.0 if key in passes else None),
                watch_lag_seconds=history.values(watch_freshness.WATCH_LAG).get(key),
                rollout_age_seconds=history.values(rollout_age.ROLLOUT_AGE).get(key),
                faults=faults[key],
                suspects=in_all[key],
            )


def as_suspect(finding: Finding, evaluator: FindingEvaluator) -> Suspect:
    history, limits = evaluator.history, evaluator.limits
    rule, measurement, rival = finding.rule, finding.measurement, finding.gives_way_to
    labels = measurement.labels
    if "object_name" in labels:
        subject = f"{labels['kind']} {wording.qualified(labels['object_namespace'], labels['object_name'])}"
    else:
        subject = wording.kind_name(labels) if "kind" in labels else "The operator"
    return Suspect(
        alert=rule.alert,
        severity="info" if finding.is_own_fault else severity_of(rule, evaluator.severities),
        standing=finding.standing,
        gives_way_to=f"the kind's {rival.alert}" if rival and rival.on == KIND else rival.alert if rival else None,
        operator=wording.qualified(*finding.operator) if finding.operator else None,
        blame=labels.get("blame") or None,
        cause=labels.get("cause") or None,
        labels=labels,
        subject=subject,
        detail=measurement.detail + _rollout_note(finding, history, limits),
        value=measurement.value,
        threshold=measurement.threshold,
        unit=measurement.unit,
        wait_seconds=getattr(limits, rule.wait),
        team=_team_of(finding, history),
    )


def of_team(overview: Overview, team: str) -> Overview:
    """Only one team's suspects, and the operators that it runs or that have one of those."""
    suspects = [each for each in overview.suspects if (each.team or "").lower() == team.lower()]
    concerned = {each.operator for each in suspects}
    operators = [
        each for each in overview.operators if each.operator in concerned or (each.team or "").lower() == team.lower()
    ]
    return replace(overview, suspects=suspects, operators=operators)


def _team_of(finding: Finding, history: SampleHistory) -> str | None:
    """The object's where it is to blame, else the operator's, else the object's."""
    labels = finding.measurement.labels
    name = tuple(labels.get(label, "") for label in OBJECT)
    own, operators = history.info(OBJECT_TEAM).get(name), history.info(OPERATOR_TEAM).get(finding.operator or ())
    return (own or operators) if finding.is_own_fault or finding.rule.severity == "info" else (operators or own)


def _rollout_note(finding: Finding, history: SampleHistory, limits: Thresholds) -> str:
    """What the alert's description adds if the operator was rolled out shortly before the fault."""
    updated = history.values(operator_health.UPDATED).get(finding.operator or ())
    if updated is None or finding.began is None or finding.is_own_fault:
        return ""
    if not -ROLLOUT_SLACK <= finding.began - updated <= limits.rolled_out_within:
        return ""
    versions = [
        each.labels["version"]
        for each in history.series(operator_health.VERSION)
        if each.on(OPERATOR) == finding.operator
    ]
    version = "".join(f", at version {version}" for version in versions if version)
    return f". The operator was rolled out shortly before this began{version}"


def _worst_first(suspect: Suspect) -> tuple[int, int, float, str]:
    excess = (suspect.value or 0.0) / suspect.threshold if suspect.threshold else float("inf")
    return _ORDER[suspect.standing], _SEVERITIES.index(suspect.severity), -excess, suspect.subject


def _busiest_first(kind: KindSummary) -> tuple[int, int, int, str]:
    return -kind.faults, -kind.suspects, -(kind.objects or 0), kind.kind


def _blind_spots_of(kind: Kind) -> Iterator[BlindSpot]:
    namespaces = defaultdict(list)
    for stream in kind.streams.values():
        if not stream.live:
            namespaces[stream.failure or wording.LISTING].append(stream.namespace)
    for reason, names in namespaces.items():
        yield BlindSpot(kind=kind.name, reason=reason, namespaces=tuple(filter(None, names)))


def _tally(suspects: Sequence[Suspect], key: Callable[[Suspect], object]) -> tuple[Counter[object], Counter[object]]:
    """For each key, the number of faults, and of all suspects."""
    return Counter(key(each) for each in suspects if each.standing is Standing.FAULT), Counter(map(key, suspects))


def _whole(value: float | None) -> int | None:
    return None if value is None else int(value)
