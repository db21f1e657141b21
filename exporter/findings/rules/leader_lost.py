"""OperatorLeaderLost: an operator's Pods are ready, and none of them renews its Lease."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory, Series
from exporter.signals.operator_health import LEASE_RENEWED, PODS
from exporter.signals.support.metrics import OPERATOR

# Healthy leaders renew more often than this, so a fresher Lease is not worth listing as a suspect.
_SUSPECT_AFTER = 60.0


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    pods = history.values(PODS)
    for renewed in history.series(LEASE_RENEWED):
        stale = Series(renewed.labels, history.at - renewed.value)
        if stale.value > min(_SUSPECT_AFTER, limits.lease_stale_after) and pods.get((*stale.on(OPERATOR), "true")):
            detail = f"It has ready pods, and nobody renews its Lease {stale.labels['lease']}"
            yield above(stale, limits.lease_stale_after, Unit.SECONDS, detail)


RULES = (
    Rule(
        alert="OperatorLeaderLost",
        identity=(*OPERATOR, "lease"),
        summary="%operator has ready pods and no leader.",
        description="Its Lease {{ $labels.lease }} has not been renewed for over %lease_stale_after:t, and nobody has "
        "taken it over.",
        fires="""
            time() - reconcile_operator_lease_renewed_timestamp_seconds > %lease_stale_after
            and on (cluster, %P) reconcile_operator_pods{ready="true"} > 0
        """,
        keeps_firing="""
            time() - max_over_time(reconcile_operator_lease_renewed_timestamp_seconds[%bridge:t]) > %lease_stale_after
            unless on (cluster, %P, lease)
              time() - reconcile_operator_lease_renewed_timestamp_seconds < %lease_stale_after
        """,
        measure=_measure,
    ),
)
