"""OperatorHotLoop: one field is rewritten without pause, or many objects of a kind get writes with nothing new."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule
from exporter.findings.sample_history import SampleHistory, Window, sum_by
from exporter.findings.wording import field_name
from exporter.signals.fleet_loops import LOOPING_OBJECTS, WASTED_WRITES
from exporter.signals.hot_objects import FIELD_CHANGES, HOT_FIELD
from exporter.signals.support.metrics import KIND, OBJECT, TARGET


def _measure_fleet(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    rates = sum_by(KIND, history.rates(WASTED_WRITES))
    for looping in history.series(LOOPING_OBJECTS):
        if looping.value > limits.fleet_objects:
            detail = f"{looping.value:,.0f} objects are rewritten with nothing new"
            yield _faster_than(limits.fleet_rate, rates.get(looping.on(KIND)), looping.labels, detail)


def _measure_object(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    place = (*OBJECT, *TARGET, "field")
    rates = sum_by(place, history.rates(FIELD_CHANGES))
    for hot in history.series(HOT_FIELD):
        detail = '"{manager}" rewrites '.format_map(hot.labels) + field_name(hot)
        yield _faster_than(limits.loop_rate, rates.get(hot.on(place)), hot.labels, detail)


def _faster_than(limit: float, rate: float | None, labels: dict[str, str], detail: str) -> Measurement:
    return Measurement(labels, detail, rate, limit, Unit.PER_SECOND, rate is not None and rate > limit)


RULES = (
    Rule(
        alert="OperatorHotLoop",
        form="fleet",
        identity=KIND,
        wait="loop_for",
        summary="Many objects of %kind are rewritten again and again with nothing new.",
        description="These writes change only a lastTransitionTime, the order of a list, or nothing. "
        "reconcile_writes_total names the manager.",
        fires="""
            rate(reconcile_wasted_writes_total[%loop_window:t]) > %fleet_rate
            and reconcile_looping_objects > %fleet_objects
        """,
        keeps_firing="""
            rate(reconcile_wasted_writes_total[%loop_window:t]) > %fleet_rate / 4
            and max_over_time(reconcile_looping_objects[%bridge:t]) > %fleet_objects / 2
        """,
        measure=_measure_fleet,
        windows=lambda limits: {WASTED_WRITES: Window(limits.loop_window)},
    ),
    Rule(
        alert="OperatorHotLoop",
        form="object",
        identity=(*OBJECT, *TARGET, "field", "manager"),
        wait="loop_for",
        gives_way_to=(GivesWay("OperatorFieldFight", on=TARGET), GivesWay("OperatorHotLoop", on=KIND, form="fleet")),
        summary="{{ $labels.manager }} rewrites {{ $labels.field }} of %target without pause.",
        description="Each write wakes the operator of %object, which writes again. That loads the API server and etcd, "
        "and delays other objects.",
        # The sum over managers makes one loop of adding and removing a field, since removals name no manager. The
        # `unless` drops another shard's duplicate, as in OperatorFieldFight.
        fires="""
            reconcile_object_hot_field_info * ignoring (manager) group_left ()
              (sum without (manager) (rate(reconcile_field_changes_total[%loop_window:t])) > %loop_rate)
            unless on (cluster, %O, %T) (
              reconcile_field_changes_total{group=~"%built_in"}
              and on (cluster, %T) reconcile_field_changes_total{group!~"%built_in"}
            )
        """,
        keeps_firing="rate(reconcile_field_changes_total[%loop_window:t]) > %loop_rate / 4",
        measure=_measure_object,
        windows=lambda limits: {FIELD_CHANGES: Window(limits.loop_window)},
    ),
)
