"""OperatorKindRegressed: many objects of a kind that had converged broke together, and nobody had edited them."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule
from exporter.findings.sample_history import SampleHistory
from exporter.signals.rollouts.blame import ENOUGH_IN_ANY_KIND, are_many
from exporter.signals.rollouts.rollout_age import OBJECTS, REGRESSED, REGRESSED_TOGETHER
from exporter.signals.support.metrics import KIND, OPERATOR

_TOGETHER = "(reconcile_regressed_together_objects or reconcile_regressed_objects)"


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for regressed in history.series(REGRESSED):
        kind = regressed.on(KIND)
        count = history.values(REGRESSED_TOGETHER).get(kind, regressed.value)
        converged = history.values(OBJECTS).get((*kind, "converged"), 0)
        if are_many(count, converged, limits):
            detail = f"{count:,.0f} objects that had converged broke with no edit, and {converged:,.0f} are still fine"
            yield Measurement(regressed.labels, detail, count, limits.regressed_objects, Unit.COUNT, holds=True)


RULES = (
    Rule(
        alert="OperatorKindRegressed",
        identity=KIND,
        # An upgrade of the operator may roll every object, and gets as long for that as any one object does.
        wait="rollout_after",
        gives_way_to=(GivesWay("OperatorDown", on=OPERATOR),),
        summary="Many objects of %kind that had converged have been broken for over %rollout_after:t, with no edit.",
        description="The fault is the operator's, or in something that the operator depends on. "
        "reconcile_regressed_objects counts them, and their own alerts give way to this one.",
        fires=f"""
            {_TOGETHER} >= %regressed_objects > 0
            unless (
              {_TOGETHER} < %regressed_share * (
                {_TOGETHER}
                + ignoring (state) reconcile_objects{{state="converged"}}
              )
              and {_TOGETHER} < {ENOUGH_IN_ANY_KIND} * %regressed_objects
            )
        """,
        # A restarted exporter may not know that the objects had converged. So for up to `regressed_hold` the alert
        # also goes on while the number of unconverged objects has not come down.
        keeps_firing="""
            (
              last_over_time(reconcile_regressed_together_objects[%bridge:t]) >= %regressed_objects
              unless on (cluster, %K) reconcile_regressed_objects
            )
            or on (cluster, %K) (
              last_over_time(kind:reconcile_unconverged_objects:count[%bridge:t])
              > max_over_time(kind:reconcile_unconverged_objects:count[%regressed_hold:t]) - %regressed_objects / 2
              and on (cluster, %K)
                max_over_time(reconcile_regressed_together_objects[%regressed_hold:t]) >= %regressed_objects
            )
        """,
        measure=_measure,
    ),
)
