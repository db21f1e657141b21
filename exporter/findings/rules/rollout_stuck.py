"""OperatorRolloutStuck: an object stays progressing or failing."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory
from exporter.signals.rollout_age import OBJECT_ROLLOUT_AGE, OBJECT_STATE
from exporter.signals.support.metrics import OBJECT


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    states = {info.on(OBJECT): info.on(("state", "reason")) for info in history.series(OBJECT_STATE)}
    for rollout in history.series(OBJECT_ROLLOUT_AGE):
        state = states.get(rollout.on(OBJECT))
        detail = "Not converged" + (": {} (reason: {})".format(*state) if state else "")
        yield above(rollout, limits.rollout_after, Unit.SECONDS, detail)


RULES = (
    Rule(
        alert="OperatorRolloutStuck",
        identity=OBJECT,
        gives_way_to=(GivesWay("OperatorUnresponsive", on=OBJECT),),
        summary="%object has not converged for over %rollout_after:t.",
        description="It has been progressing or failing all that time. reconcile_object_state_info names the condition "
        "or rule that says so.",
        fires="reconcile_object_rollout_age_seconds > %rollout_after",
        keeps_firing="last_over_time(reconcile_object_rollout_age_seconds[%bridge:t])",
        measure=_measure,
    ),
)
