"""OperatorFlapping: an object keeps breaking and recovering with no edit, or many objects of a kind do."""

from collections import Counter
from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule
from exporter.findings.sample_history import SampleHistory
from exporter.signals.rollouts.relapses import RELAPSES
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR

_TO_KIND_OR_OPERATOR = (GivesWay("OperatorKindRegressed", on=KIND), GivesWay("OperatorDown", on=OPERATOR))


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    limit = limits.flap_relapses
    for relapses in history.series(RELAPSES):
        detail = "It keeps breaking and recovering, with no edit"
        yield Measurement(relapses.labels, detail, relapses.value, limit, Unit.COUNT, relapses.value >= limit)


def _measure_kind(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    flapping = Counter(each.on(KIND) for each in history.series(RELAPSES) if each.value >= limits.flap_relapses)
    for kind, count in flapping.items():
        if count >= limits.flap_objects:
            detail = "Many of its objects keep breaking and recovering, with no edit"
            labels = dict(zip(KIND, kind, strict=True))
            yield Measurement(labels, detail, count, limits.flap_objects, Unit.COUNT, holds=True)


RULES = (
    Rule(
        alert="OperatorFlapping",
        form="kind",
        identity=KIND,
        wait="flap_for",
        gives_way_to=_TO_KIND_OR_OPERATOR,
        summary="Many objects of %kind keep breaking and recovering, with no edit.",
        description="The fault is probably the operator's, or in something that the operator depends on. "
        "reconcile_object_recent_relapses names them, and their own alerts give way to this one.",
        fires="""
            count by (cluster, namespace, %K) (
              max by (cluster, namespace, %O) (reconcile_object_recent_relapses) >= %flap_relapses
            ) >= %flap_objects
        """,
        keeps_firing="last_over_time(reconcile_object_recent_relapses[%flap_hold:t])",
        measure=_measure_kind,
    ),
    Rule(
        alert="OperatorFlapping",
        identity=OBJECT,
        wait="flap_for",
        gives_way_to=(
            GivesWay("OperatorFlapping", on=KIND, form="kind"),
            GivesWay("OperatorFieldFight", on=OBJECT),
            *_TO_KIND_OR_OPERATOR,
        ),
        summary="%object keeps breaking and recovering, with no edit.",
        description="It has relapsed at least %flap_relapses times within an hour, so it may look fine just now.",
        fires="reconcile_object_recent_relapses >= %flap_relapses",
        keeps_firing="last_over_time(reconcile_object_recent_relapses[%flap_hold:t])",
        measure=_measure,
    ),
)
