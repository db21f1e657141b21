"""OperatorRestarting: an operator's containers keep restarting.

A node's reboot restarts every container at once, for the reason `unknown`. That counts as one restart.
"""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule
from exporter.findings.sample_history import SampleHistory, Window, sum_by
from exporter.findings.wording import age
from exporter.signals.operator_health import RESTARTS
from exporter.signals.support.metrics import OPERATOR

# With the default window, a step is the usual scrape interval of 30 s, in which Prometheus too sees one change.
_STEPS = 60


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    reboots = [each for each in history.changes(RESTARTS) if each.labels["reason"] == "unknown"]
    others = [each for each in history.increases(RESTARTS) if each.labels["reason"] != "unknown"]
    recent = [each for each in reboots + others if each.value]
    for operator, restarts in sum_by(OPERATOR, recent).items():
        reasons = ", ".join(sorted(each.labels["reason"] for each in recent if each.on(OPERATOR) == operator))
        detail = f"Its containers restarted within {age(limits.restart_window)} ({reasons})"
        labels = dict(zip(OPERATOR, operator, strict=True))
        yield Measurement(labels, detail, restarts, limits.restarts, Unit.RESTARTS, restarts >= limits.restarts)


RULES = (
    Rule(
        alert="OperatorRestarting",
        identity=OPERATOR,
        summary="%operator keeps restarting.",
        description="Its containers restarted %restarts times or more in %restart_window:t. "
        "reconcile_operator_restarts_total has the reason.",
        fires="""
            sum without (reason) (
              changes(reconcile_operator_restarts_total{reason="unknown"}[%restart_window:t])
              or increase(reconcile_operator_restarts_total[%restart_window:t])
            ) >= %restarts
        """,
        keeps_firing="increase(reconcile_operator_restarts_total[%restart_window:t]) > 0",
        measure=_measure,
        windows=lambda limits: {RESTARTS: Window(limits.restart_window, _STEPS)},
    ),
)
