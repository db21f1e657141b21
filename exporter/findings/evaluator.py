"""Builds the overview from the latest reading of the signals, and from the index."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence

from exporter.config.thresholds import Thresholds
from exporter.findings import rules, wording
from exporter.findings.model import BlindSpot, KindSummary, OperatorSummary, Overview, Standing, Suspect
from exporter.findings.readings import Readings, summed
from exporter.kube.selection import CRDS
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals import (
    exporter_health,
    operator_health,
    reconcile_frequency,
    rollout_age,
    write_rate,
)
from exporter.signals.freshness import canary_health, watch_freshness
from exporter.signals.support.metrics import KIND, Labels, Sample
from exporter.signals.support.operators import OPERATOR

_ORDER = {standing: place for place, standing in enumerate(Standing)}


class FindingEvaluator:
    """Reading the signals can change which suspects a later scrape holds, so `overview` never reads them."""

    def __init__(self, read: Callable[[], Sequence[Sample]], index: Index, limits: Thresholds) -> None:
        self._read = read
        self._index = index
        self._limits = limits
        headline_rates = dict.fromkeys((reconcile_frequency.PASSES, write_rate.WRITES), limits.loop_window)
        self._readings = Readings({**rules.windows(limits), **headline_rates})

    def read(self) -> Sequence[Sample]:
        """Every reading passes through here, a scrape's too."""
        samples = self._read()
        self._readings.take(samples, self._index.clock())
        return samples

    def refresh(self, older_than: float) -> None:
        if self._index.clock() - self._readings.at >= older_than:
            self.read()

    def overview(self) -> Overview:
        readings, kinds = self._readings, self._index.kinds.values()
        operators = {row.on(KIND): wording.qualified(*row.on(OPERATOR)) for row in readings.rows(operator_health.INFO)}
        found = rules.findings(readings, self._limits)
        suspects = sorted((_suspect(finding, operators) for finding in found), key=_worst_first)
        sees_some = any(kind.custom and kind.has_current_objects for kind in kinds)
        misses_some = any(not kind.up and (kind.custom or kind.resource == CRDS) for kind in kinds)
        return Overview(
            read_at=readings.at,
            suspects=suspects,
            suspects_dropped=int(sum(readings.values(exporter_health.SUSPECTS_DROPPED).values())),
            blind=sorted(self._blind_spots(), key=lambda spot: (spot.reason, spot.kind)),
            operators=sorted(self._operators(suspects), key=lambda each: (-each.faults, -each.suspects, each.operator)),
            kinds=sorted(self._kinds(suspects, operators), key=_busiest_first),
            saw_nothing=misses_some and not sees_some,
        )

    def _blind_spots(self) -> Iterator[BlindSpot]:
        for kind in self._index.kinds.values():
            yield from _blind_spots_of(kind)
        for row in self._readings.rows(canary_health.CANARY_UP):
            if not row.value:
                namespaces = tuple(filter(None, row.on(("object_namespace",))))
                yield BlindSpot(kind=wording.kind_name(row.labels), reason=wording.CANARY, namespaces=namespaces)

    def _operators(self, suspects: Sequence[Suspect]) -> Iterator[OperatorSummary]:
        readings = self._readings
        pods, desired = readings.values(operator_health.PODS), readings.values(operator_health.DESIRED_PODS)
        kinds: dict[Labels, list[str]] = {operator: [] for operator in desired}
        for row in readings.rows(operator_health.INFO):
            kinds.setdefault(row.on(OPERATOR), []).append(wording.kind_name(row.labels))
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
            )

    def _kinds(self, suspects: Sequence[Suspect], operators: Mapping[Labels, str]) -> Iterator[KindSummary]:
        readings = self._readings
        states: defaultdict[Labels, dict[str, int]] = defaultdict(dict)
        for (group, name, state), objects in readings.values(rollout_age.OBJECTS).items():
            if objects:
                states[group, name][state] = int(objects)
        passes = summed(readings.rates(reconcile_frequency.PASSES), KIND)
        writes = summed(readings.rates(write_rate.WRITES), KIND)
        faults, in_all = _tally(suspects, lambda suspect: (suspect.labels.get("group"), suspect.labels.get("kind")))
        for key, kind in self._index.kinds.items():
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
                    watch_lag_seconds=readings.values(watch_freshness.WATCH_LAG).get(key),
                    rollout_age_seconds=readings.values(rollout_age.ROLLOUT_AGE).get(key),
                    faults=faults[key],
                    suspects=in_all[key],
                )


def _suspect(finding: rules.Finding, operators: Mapping[Labels, str]) -> Suspect:
    labels = finding.labels
    if "operator" in labels:
        operator: str | None = wording.qualified(labels["operator_namespace"], labels["operator"])
    else:
        operator = operators.get((labels["group"], labels["kind"]))
    if "object_name" in labels:
        subject = f"{labels['kind']} {wording.qualified(labels['object_namespace'], labels['object_name'])}"
    else:
        subject = wording.kind_name(labels) if "kind" in labels else "The operator"
    if finding.past:
        standing = Standing.COVERED if finding.gives_way_to else Standing.FAULT
    else:
        standing = Standing.MEASURING if finding.value is None else Standing.BELOW
    return Suspect(
        alert=finding.alert,
        severity="critical" if finding.alert in rules.CRITICAL else "warning",
        standing=standing,
        gives_way_to=finding.gives_way_to if finding.past else None,
        operator=operator,
        labels=labels,
        subject=subject,
        detail=finding.detail,
        value=finding.value,
        threshold=finding.threshold,
        unit=finding.unit,
    )


def _worst_first(suspect: Suspect) -> tuple[int, bool, float, str]:
    excess = (suspect.value or 0.0) / suspect.threshold if suspect.threshold else float("inf")
    return _ORDER[suspect.standing], suspect.severity != "critical", -excess, suspect.subject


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
    """Faults, and all suspects."""
    return Counter(key(each) for each in suspects if each.standing is Standing.FAULT), Counter(map(key, suspects))


def _whole(value: float | None) -> int | None:
    return None if value is None else int(value)
