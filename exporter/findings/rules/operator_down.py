"""OperatorDown: no Pod of an operator is ready, or it is deleted while its objects remain.

Scaling it to zero is maintenance, until a change waits for it.
"""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule
from exporter.findings.sample_history import SampleHistory
from exporter.signals.freshness.watch_freshness import WATCH_LAG
from exporter.signals.operator_health import DESIRED_PODS, INFO, PODS
from exporter.signals.support.metrics import KIND, OPERATOR


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    lags, desired = history.values(WATCH_LAG), history.values(DESIRED_PODS)
    awaited = {info.on(OPERATOR) for info in history.series(INFO) if lags.get(info.on(KIND))}
    for pods in history.series(PODS):
        operator = pods.on(OPERATOR)
        scaled_down = desired.get(operator) == 0
        if pods.labels["ready"] == "true" and not pods.value and (operator in awaited or not scaled_down):
            detail = "Scaled to zero while a change waits for it" if scaled_down else "None of its pods is ready"
            if operator not in desired:
                detail = "It has been deleted, and its custom resources remain"
            yield Measurement(dict(zip(OPERATOR, operator, strict=True)), detail, 0, 0, Unit.READY_PODS, holds=True)


RULES = (
    Rule(
        alert="OperatorDown",
        severity="critical",
        identity=OPERATOR,
        wait="operator_down_for",
        summary="%operator has had no ready pod for %operator_down_for:t.",
        description="None of its custom resources is being reconciled, and its admission webhooks may be refusing "
        "writes.",
        fires="""
            reconcile_operator_pods{ready="true"} == 0
            unless on (cluster, %P) (
              reconcile_operator_desired_pods == 0
              unless on (cluster, %P) (
                reconcile_operator_info and on (cluster, %K) reconcile_watch_lag_seconds > 0
              )
            )
        """,
        keeps_firing='min_over_time(reconcile_operator_pods{ready="true"}[%operator_down_hold:t]) == 0',
        measure=_measure,
        # The first list shows every Pod, so an outage that is seen later has only just begun.
        warm_up=0.0,
    ),
)
