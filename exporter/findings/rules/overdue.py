"""OperatorOverdue: scheduled or periodic work has stopped, on one object or on most of a kind, under a good status."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory
from exporter.signals.overdue.timed_work import LATE_OBJECTS, OBJECT_OVERDUE, OVERDUE, TIMED_OBJECTS
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR

_TO_OPERATOR = GivesWay("OperatorDown", on=OPERATOR)


def _measure_kind(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for oldest in history.series(OVERDUE):
        late, timed = (history.values(metric).get(oldest.on(KIND), 0) for metric in (LATE_OBJECTS, TIMED_OBJECTS))
        if late >= limits.overdue_objects and late > timed / 2:
            detail = f"Timed work has stopped on {late:,.0f} of {timed:,.0f} objects"
            yield above(oldest, limits.overdue_after, Unit.SECONDS, detail)


def _measure_object(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for overdue in history.series(OBJECT_OVERDUE):
        what = "shows missed work" if overdue.labels["evidence"] == "deadline" else "has stopped moving"
        yield above(
            overdue, limits.overdue_after, Unit.SECONDS, f"Timed work is overdue: {overdue.labels['field']} {what}"
        )


RULES = (
    Rule(
        alert="OperatorOverdue",
        form="kind",
        identity=KIND,
        age=OVERDUE,
        gives_way_to=(_TO_OPERATOR,),
        summary="Timed work has stopped on most objects of %kind.",
        description="Their status looks fine, but it is no longer kept up. The operator's timer or work queue may be "
        "stuck. reconcile_object_overdue_seconds names objects and the field that shows it.",
        fires="""
            reconcile_overdue_seconds > %overdue_after
            and reconcile_late_objects >= %overdue_objects
            and reconcile_late_objects > reconcile_timed_objects / 2
        """,
        keeps_firing="max_over_time(reconcile_late_objects[%bridge:t]) >= %overdue_objects / 2",
        measure=_measure_kind,
    ),
    Rule(
        alert="OperatorOverdue",
        form="object",
        identity=OBJECT,
        details=("field", "evidence"),
        age=OBJECT_OVERDUE,
        gives_way_to=(
            GivesWay("OperatorOverdue", on=KIND, form="kind"),
            GivesWay("OperatorUnresponsive", on=OBJECT),
            _TO_OPERATOR,
        ),
        summary="Timed work on %object is overdue by more than %overdue_after:t.",
        description='Its {{ $labels.field }} {{ if eq $labels.evidence "deadline" }}shows missed work{{ else }}has '
        "stopped moving{{ end }}, although it is not paused and reports no fault.",
        # Two replicas may each name another field, if only one of them has seen a heartbeat move.
        fires="topk by (cluster, %O) (1, reconcile_object_overdue_seconds > %overdue_after)",
        keeps_firing="last_over_time(reconcile_object_overdue_seconds[%bridge:t])",
        measure=_measure_object,
    ),
)
