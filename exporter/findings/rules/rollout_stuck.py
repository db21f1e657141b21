"""OperatorRolloutStuck: an object stays progressing or failing. It says whose fault that is, and the cause."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory, Series
from exporter.signals.rollouts.blame import Blame
from exporter.signals.rollouts.failing_parts import FAILING_PART
from exporter.signals.rollouts.rollout_age import HIDDEN_ROLLOUT_AGE, OBJECT_BLAME, OBJECT_ROLLOUT_AGE, OBJECT_STATE
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR

_WHOSE: dict[str, str] = {
    Blame.OBJECT: "The fault is in its own spec, or in something that it refers to",
    Blame.OPERATOR: "The fault is the operator's, or in something that the operator depends on",
}
_WHOSE_TEMPLATE = "".join(
    f'{{{{ if eq $labels.blame "{blame}" }}}}{text}. {{{{ end }}}}' for blame, text in _WHOSE.items()
)
_TO_KIND_OR_OPERATOR = (
    GivesWay("OperatorKindRegressed", on=KIND, unless_blame=(Blame.OBJECT, Blame.UNKNOWN)),
    GivesWay("OperatorDown", on=OPERATOR, unless_blame=(Blame.OBJECT,)),
)
# The kinds whose OperatorKindRegressed outlasts a restart. The exporter can no longer tell which objects it stands for.
_REGRESSION_FORGOTTEN = """(
              ALERTS{alertname="OperatorKindRegressed"}
              unless on (cluster, %K) reconcile_regressed_together_objects >= %regressed_objects
            )"""


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    states = {info.on(OBJECT): info.on(("state", "reason")) for info in history.series(OBJECT_STATE)}
    blames = {info.on(OBJECT): info.on(("blame", "cause")) for info in history.series(OBJECT_BLAME)}
    for rollout in history.series(OBJECT_ROLLOUT_AGE):
        blame, cause = blames.get(rollout.on(OBJECT), ("", ""))
        detail = "Not converged"
        if found := states.get(rollout.on(OBJECT)):
            state, decided_by = found
            detail += f": {state} ({decided_by}: {cause})" if cause else f": {state} (by {decided_by})"
        detail += f". {_WHOSE[blame]}" if blame in _WHOSE else ""
        labelled = Series(rollout.labels | {"blame": blame, "cause": cause}, rollout.value)
        yield above(labelled, limits.rollout_after, Unit.SECONDS, detail)


def _measure_capped(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for oldest in history.series(HIDDEN_ROLLOUT_AGE):
        detail = f"Not converged, in namespaces that the caps leave out (blame: {oldest.labels['blame']})"
        yield above(oldest, limits.rollout_after, Unit.SECONDS, detail)


def _measure_part(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for part in history.series(FAILING_PART):
        condition, cause = part.on(("condition", "cause"))
        detail = f"It reports success, but {condition} is failing" + (f" ({cause})" if cause else "")
        yield above(part, limits.rollout_after, Unit.SECONDS, detail)


RULES = (
    Rule(
        alert="OperatorRolloutStuck",
        identity=OBJECT,
        details=("blame", "cause"),
        age=OBJECT_ROLLOUT_AGE,
        gives_way_to=(GivesWay("OperatorUnresponsive", on=OBJECT), *_TO_KIND_OR_OPERATOR),
        summary="%object has not converged for over %rollout_after:t{{ with $labels.cause }} ({{ . }}){{ end }}.",
        description=_WHOSE_TEMPLATE + "It has been progressing or failing all that time. reconcile_object_state_info "
        "names the condition or rule that says so.",
        fires=f"""
            (
              (reconcile_object_rollout_age_seconds > %rollout_after)
              * on (cluster, %O) group_left (blame, cause) topk by (cluster, %O) (1, reconcile_object_blame_info)
              or on (cluster, %O) reconcile_object_rollout_age_seconds > %rollout_after
            )
            unless on (cluster, %O)
            (reconcile_object_blame_info{{blame="unknown"}} and on (cluster, %K) {_REGRESSION_FORGOTTEN})
        """,
        keeps_firing="last_over_time(reconcile_object_rollout_age_seconds[%bridge:t])",
        measure=_measure,
    ),
    Rule(
        alert="OperatorRolloutStuck",
        form="capped",
        identity=(*KIND, "blame"),
        age=HIDDEN_ROLLOUT_AGE,
        gives_way_to=_TO_KIND_OR_OPERATOR,
        summary="More objects of %kind have not converged for over %rollout_after:t than the caps let it name.",
        description=_WHOSE_TEMPLATE + "They are in namespaces that have no alert of their own for this kind. "
        "`kubectl get KIND -A -o yaml | reconcile-exporter explain` lists them all, and the config file's `suspects` "
        "raises the caps.",
        fires=f"""
            reconcile_hidden_rollout_age_seconds > %rollout_after
            unless
            (reconcile_hidden_rollout_age_seconds{{blame="unknown"}} and on (cluster, %K) {_REGRESSION_FORGOTTEN})
        """,
        keeps_firing="last_over_time(reconcile_hidden_rollout_age_seconds[%bridge:t])",
        measure=_measure_capped,
    ),
    Rule(
        alert="OperatorRolloutStuck",
        form="part",
        severity="info",
        identity=OBJECT,
        details=("condition", "cause"),
        age=FAILING_PART,
        gives_way_to=(GivesWay("OperatorUnresponsive", on=OBJECT), GivesWay("OperatorDown", on=OPERATOR)),
        summary="%object reports success, but {{ $labels.condition }} has been failing for over "
        "%rollout_after:t{{ with $labels.cause }} ({{ . }}){{ end }}.",
        description="That is one of its conditions, or a list of parts in its status. What it stands for is broken.",
        fires="topk by (cluster, %O) (1, reconcile_object_failing_part_seconds > %rollout_after)",
        keeps_firing="last_over_time(reconcile_object_failing_part_seconds[%bridge:t])",
        measure=_measure_part,
    ),
)
