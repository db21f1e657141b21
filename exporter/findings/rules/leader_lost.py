"""OperatorLeaderLost: an operator's Pods are ready, and none of them renews its Lease or can take its lock."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory, Series
from exporter.signals.abandoned_locks import LOCK_ABANDONED
from exporter.signals.freshness.watch_freshness import WATCH_LAG
from exporter.signals.operator_health import INFO, LEASE_RENEWED, PODS
from exporter.signals.support.metrics import KIND, OPERATOR

# Healthy leaders renew more often than this, so a fresher Lease is not worth listing as a suspect.
_SUSPECT_AFTER = 60.0


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    pods = history.values(PODS)
    for renewed in history.series(LEASE_RENEWED):
        stale = Series(renewed.labels, history.at - renewed.value)
        if stale.value > min(_SUSPECT_AFTER, limits.lease_stale_after) and pods.get((*stale.on(OPERATOR), "true")):
            detail = f"It has ready pods, and nobody renews its Lease {stale.labels['lease']}"
            yield above(stale, limits.lease_stale_after, Unit.SECONDS, detail)


def _measure_lock(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    pods, lags = history.values(PODS), history.values(WATCH_LAG)
    awaited = {info.on(OPERATOR) for info in history.series(INFO) if lags.get(info.on(KIND))}
    for lock in history.series(LOCK_ABANDONED):
        operator, limit = lock.on(OPERATOR), limits.lease_stale_after
        if pods.get((*operator, "true")):
            detail = f"It has ready pods, and a dead one holds its lock {lock.labels['lock']}"
            holds = lock.value > limit and operator not in awaited
            yield Measurement(lock.labels, detail, lock.value, limit, Unit.SECONDS, holds)


RULES = (
    Rule(
        alert="OperatorLeaderLost",
        identity=(*OPERATOR, "lease"),
        summary="%operator has ready pods and no leader.",
        description="Its Lease {{ $labels.lease }} has not been renewed for over %lease_stale_after:t, and nobody has "
        "taken it over.",
        fires="""
            lease:reconcile_operator_lease_age:seconds > %lease_stale_after
            and on (cluster, %P) reconcile_operator_pods{ready="true"} > 0
        """,
        keeps_firing="""
            last_over_time(lease:reconcile_operator_lease_age:seconds[%bridge:t]) > %lease_stale_after
            unless on (cluster, %P, lease) lease:reconcile_operator_lease_age:seconds < %lease_stale_after
        """,
        measure=_measure,
    ),
    Rule(
        alert="OperatorLeaderLost",
        form="lock",
        identity=(*OPERATOR, "lock"),
        age=LOCK_ABANDONED,
        summary="%operator has ready pods and no leader.",
        description="A dead Pod has held its lock, the ConfigMap {{ $labels.lock }}, for over %lease_stale_after:t. "
        "Deleting that Pod frees it.",
        # Once a change waits for the operator, OperatorUnresponsive is this fault's alert.
        fires="""
            reconcile_operator_lock_abandoned_seconds > %lease_stale_after
            and on (cluster, %P) reconcile_operator_pods{ready="true"} > 0
            unless on (cluster, %P) (reconcile_operator_info and on (cluster, %K) reconcile_watch_lag_seconds > 0)
        """,
        keeps_firing="last_over_time(reconcile_operator_lock_abandoned_seconds[%bridge:t])",
        measure=_measure_lock,
    ),
)
