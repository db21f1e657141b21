"""Applies the alert rules to the exporter's own samples, as Prometheus applies them to its scrapes."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from exporter.common.bugs import log_once
from exporter.config.thresholds import Thresholds
from exporter.findings.model import Standing
from exporter.findings.rule import WARM_UP, GivesWay, Measurement, Rule
from exporter.findings.rules import all_rules, is_named
from exporter.findings.sample_history import PastNote, SampleHistory, Window
from exporter.findings.waits import AlertKey, WaitsNote, WaitTracker
from exporter.objects.memory import Gap, Memory, PlainMemory
from exporter.signals.operator_health import INFO
from exporter.signals.reconcile_frequency import PASSES
from exporter.signals.rollouts.blame import Blame
from exporter.signals.support.metrics import KIND, OPERATOR, Labels, Sample
from exporter.signals.write_rate import WRITES

log = logging.getLogger(__name__)

_SHORTEST_INTERVAL, _LONGEST_INTERVAL = 2.0, 10.0


class Finding(Struct, frozen=True):
    """One suspect as one rule judges it. It is a fault if Prometheus would fire that rule's alert for it."""

    rule: Rule
    measurement: Measurement
    # The namespace and name of the operator, if it is known.
    operator: Labels | None
    standing: Standing
    # Set where the standing is `covered`.
    gives_way_to: GivesWay | None = None
    # When the fault began, as far as is known. None while the condition does not hold.
    began: float | None = None

    @property
    def is_own_fault(self) -> bool:
        return self.measurement.labels.get("blame") == Blame.OBJECT

    @property
    def key(self) -> AlertKey:
        return self.rule.alert, self.rule.form, self.on(self.rule.identity) or ()

    def on(self, names: Labels) -> Labels | None:
        return self.operator if names == OPERATOR else tuple(self.measurement.labels[name] for name in names)


class FindingEvaluator:
    """Collects the signals' samples now and then, and keeps the current `findings` by every rule."""

    def __init__(
        self,
        collect: Callable[[], Iterable[Sample]],
        clock: Callable[[], float],
        limits: Thresholds,
        severities: Mapping[str, str] | None = None,
    ) -> None:
        self.findings: list[Finding] = []
        # The alerts whose rule raised an exception in the last evaluation.
        self.failed_rules: set[str] = set()
        self.history = SampleHistory({})
        self._collect = collect
        self._clock = clock
        self._waits = WaitTracker(limits.bridge)
        self._ready_at: float | None = None
        self._watched_until = 0.0
        self.retune(limits, severities or {})

    def retune(self, limits: Thresholds, severities: Mapping[str, str]) -> None:
        self.limits, self.severities = limits, severities
        self._waits.bridge = limits.bridge
        self._counters = {metric: window for rule in all_rules() for metric, window in rule.windows(limits).items()}
        # The page also shows each kind's rates of reconciles and writes.
        windows = dict.fromkeys((PASSES, WRITES), Window(limits.loop_window)) | self._counters
        self.history.set_windows(windows)
        shortest_step = min(window.seconds / window.steps for window in windows.values())
        # How often to evaluate. Thresholds with short windows need it more often than the defaults do.
        self.interval = max(_SHORTEST_INTERVAL, min(shortest_step, _LONGEST_INTERVAL))

    def evaluate(self, *, ready: bool) -> None:
        """`ready` says that the first lists are done. The rules' `warm_up` runs from then."""
        # In this order, so that a fault that is dated by its age never seems to begin before what caused it.
        samples, now = self._collect(), self._clock()
        if ready and self._ready_at is None:
            self._ready_at = now
        self.history.add(samples, now)
        findings: list[Finding] = []
        self.failed_rules = set()
        for rule in all_rules():
            try:
                findings += list(self._apply(rule, findings, now))
            except Exception as error:
                log_once(log, f"The rule {rule.alert} failed, so its suspects are left out", error)
                self.failed_rules.add(rule.alert)
        self._waits.end_evaluation(now)
        self.findings = findings

    def evaluate_if_due(self, *, ready: bool) -> None:
        if self._clock() - self.history.at >= self.interval or (ready and self._ready_at is None):
            self.evaluate(ready=ready)

    def _apply(self, rule: Rule, earlier: Sequence[Finding], now: float) -> Iterator[Finding]:
        if rule.measure is None:
            return
        wait = getattr(self.limits, rule.wait)
        is_warming_up = self._ready_at is None or now - self._ready_at <= rule.warm_up
        # What an earlier process had not seen began after it ended.
        is_warming_up &= now - self._watched_until >= wait
        rivals = {rival: _active_alerts(rival, earlier) for rival in rule.gives_way_to}
        operators = {info.on(KIND): info.on(OPERATOR) for info in self.history.series(INFO)}
        for measurement in rule.measure(self.history, self.limits):
            standing = Standing.MEASURING if measurement.value is None else Standing.BELOW
            found = Finding(rule, measurement, _operator_of(measurement.labels, operators), standing)
            if not measurement.holds:
                yield found
                continue
            alert = found.key
            rival = next((rival for rival, active in rivals.items() if _gives_way(found, rival, active)), None)
            # As in Prometheus, a rival keeps an alert from starting, and does not end one that is firing.
            if rival is not None and not self._waits.has_fired(alert):
                yield replace(found, standing=Standing.COVERED, gives_way_to=rival)
                continue
            is_fault = self._waits.note_holding(alert, now, wait, is_warming_up=is_warming_up)
            began = now - (measurement.value or 0.0) if rule.age else self._waits.since(alert)
            yield replace(found, standing=Standing.FAULT if is_fault else Standing.PENDING, began=began)

    def memories(self) -> Sequence[Memory]:
        return (
            PlainMemory("waits", WaitsNote, self._waits.save, self._restore_waits),
            PlainMemory("counters", PastNote, lambda: self.history.save(self._counters), self.history.restore, every=5),
        )

    def _restore_waits(self, episodes: WaitsNote, gap: Gap) -> None:
        self._waits.restore(episodes, gap, WARM_UP)
        self._watched_until = gap.began


def _operator_of(labels: Mapping[str, str], by_kind: Mapping[Labels, Labels]) -> Labels | None:
    if "operator" in labels:
        return labels["operator_namespace"], labels["operator"]
    return by_kind.get((labels["group"], labels["kind"]))


def _gives_way(found: Finding, rival: GivesWay, active: set[Labels | None]) -> bool:
    return found.on(rival.on) in active and found.measurement.labels.get("blame") not in rival.unless_blame


def _active_alerts(rival: GivesWay, findings: Sequence[Finding]) -> set[Labels | None]:
    """The rival's pending and firing alerts, by the labels on which they must agree."""
    active = (Standing.FAULT, Standing.PENDING)
    return {found.on(rival.on) for found in findings if found.standing in active and is_named(found.rule, rival)}
