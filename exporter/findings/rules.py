"""The `when` of each alert in alerts/source.yaml that the exporter's own samples can decide, less its `for`."""

import math
from collections.abc import Iterator

from msgspec import Struct

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.readings import Readings, Row, summed
from exporter.findings.wording import age, qualified
from exporter.signals import fleet_loops, hot_objects, object_size, operator_health, rollout_age
from exporter.signals.children import child_churn, missing_children
from exporter.signals.fights import field_fights as fights
from exporter.signals.freshness import watch_freshness
from exporter.signals.requests import api_requests, noop_writes
from exporter.signals.support.metrics import KIND, OBJECT, TARGET, Labels, Metric
from exporter.signals.support.operators import OPERATOR

CRITICAL = frozenset({"OperatorDown", "OperatorUnresponsive"})

_REFUSALS = ("400", "401", "403", "422")
# Healthy leaders renew more often than this.
_LEASE_SUSPECT_AFTER = 60.0


class Finding(Struct, frozen=True):
    alert: str
    labels: dict[str, str]
    detail: str
    value: float | None
    threshold: float
    unit: Unit
    past: bool
    gives_way_to: str | None = None


def windows(limits: Thresholds) -> dict[Metric, float]:
    return {
        operator_health.RESTARTS: limits.restart_window,
        api_requests.REQUESTS: limits.request_window,
        fleet_loops.WASTED_WRITES: limits.loop_window,
        hot_objects.FIELD_CHANGES: limits.loop_window,
        child_churn.RECREATIONS: limits.thrash_window,
        child_churn.OBJECT_CHILD_CHANGES: limits.thrash_window,
    }


def findings(readings: Readings, limits: Thresholds) -> list[Finding]:
    unanswered = list(_unresponsive(readings, limits))
    fought = list(_fights(readings, limits))
    fleets = list(_fleet_loops(readings, limits))
    return [
        *_operators_down(readings),
        *_restarts(readings, limits),
        *_lost_leaders(readings, limits),
        *_refused_requests(readings, limits),
        *_noop_writes(readings, limits),
        *unanswered,
        *_stuck_rollouts(readings, limits, _past(unanswered, OBJECT)),
        *_stuck_finalizers(readings, limits),
        *fought,
        *fleets,
        *_hot_loops(readings, limits, _past(fought, OBJECT + TARGET), _past(fleets, KIND)),
        *_missing_children(readings, limits),
        *_recreations(readings, limits),
        *_growth(readings, limits),
        *_large_objects(readings, limits),
    ]


def _operators_down(readings: Readings) -> Iterator[Finding]:
    lags, desired = readings.values(watch_freshness.WATCH_LAG), readings.values(operator_health.DESIRED_PODS)
    awaited = {row.on(OPERATOR) for row in readings.rows(operator_health.INFO) if lags.get(row.on(KIND))}
    for row in readings.rows(operator_health.PODS):
        operator = row.on(OPERATOR)
        scaled_down = desired.get(operator) == 0
        if row.labels["ready"] == "true" and not row.value and (operator in awaited or not scaled_down):
            detail = "Scaled to zero while a change waits for it" if scaled_down else "None of its pods is ready"
            yield Finding("OperatorDown", _named(OPERATOR, operator), detail, 0, 0, Unit.READY_PODS, past=True)


def _restarts(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    rows = [row for row in readings.increases(operator_health.RESTARTS) if row.value]
    for operator, restarts in summed(rows, OPERATOR).items():
        reasons = ", ".join(sorted(row.labels["reason"] for row in rows if row.on(OPERATOR) == operator))
        detail = f"Its containers restarted within {age(limits.restart_window)} ({reasons})"
        labels, past = _named(OPERATOR, operator), restarts >= limits.restarts
        yield Finding("OperatorRestarting", labels, detail, restarts, limits.restarts, Unit.RESTARTS, past)


def _lost_leaders(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    pods = readings.values(operator_health.PODS)
    for row in readings.rows(operator_health.LEASE_RENEWED):
        stale = Row(row.labels, readings.at - row.value)
        if stale.value > _LEASE_SUSPECT_AFTER and pods.get((*row.on(OPERATOR), "true")):
            detail = f"It has ready pods, and nobody renews its Lease {row.labels['lease']}"
            yield _above("OperatorLeaderLost", stale, detail, limits.lease_stale_after, Unit.SECONDS)


def _refused_requests(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.rates(api_requests.REQUESTS):
        if row.value and row.labels["operator"] and row.labels["code"] in _REFUSALS:
            resource = ".".join(filter(None, row.on(("resource", "group"))))
            detail = f"It gets {row.labels['code']} for {row.labels['verb']} on {resource}"
            yield _above("OperatorRequestsFailing", row, detail, limits.refusal_rate, Unit.PER_SECOND)


def _noop_writes(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    written = sorted(readings.rows(noop_writes.OBJECT_RATE), key=lambda row: row.value)
    busiest = {row.on((*OPERATOR, "target_kind")): f", most to {_target(row)}" for row in written}
    for row in readings.rows(noop_writes.LOOP_RATE):
        if row.value:
            detail = "Updates that change nothing" + busiest.get(row.on((*OPERATOR, "kind")), "")
            yield _above("OperatorNoopWrites", row, detail, limits.noop_rate, Unit.PER_SECOND)


def _unresponsive(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    progress, limit = readings.values(watch_freshness.OBJECT_PROGRESS), limits.unresponsive_after
    for row in readings.rows(watch_freshness.OBJECT_PENDING):
        still_working = progress.get(row.on(OBJECT), math.inf) < limit
        detail = f"A change is unanswered (evidence: {row.labels['evidence']})"
        detail += ", but its status still changes" if still_working else ""
        past = row.value > limit and not still_working
        yield Finding("OperatorUnresponsive", row.labels, detail, row.value, limit, Unit.SECONDS, past)


def _stuck_rollouts(readings: Readings, limits: Thresholds, unanswered: set[Labels]) -> Iterator[Finding]:
    states = {row.on(OBJECT): row.on(("state", "reason")) for row in readings.rows(rollout_age.OBJECT_STATE)}
    for row in readings.rows(rollout_age.OBJECT_ROLLOUT_AGE):
        state = states.get(row.on(OBJECT))
        detail = "Not converged" + (": {} (reason: {})".format(*state) if state else "")
        rival = "OperatorUnresponsive" if row.on(OBJECT) in unanswered else None
        yield _above("OperatorRolloutStuck", row, detail, limits.rollout_after, Unit.SECONDS, rival)


def _stuck_finalizers(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.rows(rollout_age.OBJECT_TERMINATING):
        detail = "A finalizer holds back its deletion"
        yield _above("OperatorFinalizerStuck", row, detail, limits.finalizer_after, Unit.SECONDS)


def _fights(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.rows(fights.FIGHT_REVERTS):
        detail = '"{manager}" undoes "{undone_manager}" on '.format_map(row.labels) + _field(row)
        past = row.value >= limits.fight_reverts
        yield Finding("OperatorFieldFight", row.labels, detail, row.value, limits.fight_reverts, Unit.REVERTS, past)


def _fleet_loops(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    rates = summed(readings.rates(fleet_loops.WASTED_WRITES), KIND)
    for row in readings.rows(fleet_loops.LOOPING_OBJECTS):
        if row.value > limits.fleet_objects:
            detail = f"{row.value:,.0f} objects are rewritten with nothing new"
            yield _fast("OperatorHotLoop", row, detail, rates.get(row.on(KIND)), limits.fleet_rate)


def _hot_loops(readings: Readings, limits: Thresholds, fought: set[Labels], fleets: set[Labels]) -> Iterator[Finding]:
    place = (*OBJECT, *TARGET, "field")
    rates = summed(readings.rates(hot_objects.FIELD_CHANGES), place)
    for row in readings.rows(hot_objects.HOT_FIELD):
        rival = "the kind's OperatorHotLoop" if row.on(KIND) in fleets else None
        rival = "OperatorFieldFight" if row.on(OBJECT + TARGET) in fought else rival
        detail = '"{manager}" rewrites '.format_map(row.labels) + _field(row)
        yield _fast("OperatorHotLoop", row, detail, rates.get(row.on(place)), limits.loop_rate, rival)


def _missing_children(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.rows(missing_children.CHILD_MISSING):
        detail = f"Its child {_target(row)} is gone"
        yield _above("OperatorChildMissing", row, detail, limits.child_missing_after, Unit.SECONDS)


def _recreations(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.increases(child_churn.RECREATIONS):
        if row.value:
            labelled = Row(row.labels | {"child_kind": row.labels["target_kind"]}, row.value)
            detail = f"Its child {_target(row)} is deleted and made again"
            yield _slow(labelled, detail, limits.recreation_rate * limits.thrash_window, Unit.RECREATIONS)


def _growth(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    family = (*OBJECT, "child_kind")
    changes = summed(readings.increases(child_churn.OBJECT_CHILD_CHANGES), (*family, "action"))
    for (*key, action), made in changes.items():
        if action == "created" and made and not changes.get((*key, "deleted")):
            row = Row(_named(family, tuple(key)), made)
            detail = f"It gains {row.labels['child_kind']} children and loses none"
            yield _slow(row, detail, limits.growth_rate * limits.thrash_window, Unit.CHILDREN)


def _large_objects(readings: Readings, limits: Thresholds) -> Iterator[Finding]:
    for row in readings.rows(object_size.OBJECT_SIZE):
        yield _above("OperatorObjectTooLarge", row, "It nears etcd's size limit", limits.size_bytes, Unit.BYTES)


def _above(alert: str, row: Row, detail: str, limit: float, unit: Unit, rival: str | None = None) -> Finding:
    return Finding(alert, row.labels, detail, row.value, limit, unit, row.value > limit, rival)


def _fast(alert: str, row: Row, detail: str, rate: float | None, limit: float, rival: str | None = None) -> Finding:
    return Finding(alert, row.labels, detail, rate, limit, Unit.PER_SECOND, rate is not None and rate > limit, rival)


def _slow(row: Row, detail: str, allowed: float, unit: Unit) -> Finding:
    """Counted against what the whole window allows: as a rate over one minute, a single child would be too many."""
    return Finding(
        "OperatorChildThrashing", row.labels, detail, row.value, math.floor(allowed) + 1, unit, row.value > allowed
    )


def _past(found: list[Finding], on: Labels) -> set[Labels]:
    return {tuple(finding.labels[name] for name in on) for finding in found if finding.past}


def _named(names: Labels, values: Labels) -> dict[str, str]:
    return dict(zip(names, values, strict=True))


def _target(row: Row) -> str:
    kind, namespace, name = row.on(TARGET)
    return f"{kind} {qualified(namespace, name)}"


def _field(row: Row) -> str:
    is_on_itself = row.on(TARGET) == row.on(OBJECT[1:])
    return row.labels["field"] + ("" if is_on_itself else f" of {_target(row)}")
