"""OperatorChildThrashing: a child is made again without end, or an owner's children only ever grow in number."""

import math
from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule
from exporter.findings.sample_history import SampleHistory, Series, Window, sum_by
from exporter.findings.wording import target_name
from exporter.signals.children.child_churn import OBJECT_CHILD_CHANGES, RECREATIONS
from exporter.signals.support.metrics import OBJECT, TARGET

_CHILDREN = (*OBJECT, "child_kind")


def _measure_recreation(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for remade in history.increases(RECREATIONS):
        if remade.value:
            labels = remade.labels | {"child_kind": remade.labels["target_kind"]}
            detail = f"Its child {target_name(remade)} is deleted and made again"
            allowed = limits.recreation_rate * limits.thrash_window
            yield more_than(allowed, Series(labels, remade.value), Unit.RECREATIONS, detail)


def _measure_growth(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    changes = sum_by((*_CHILDREN, "action"), history.increases(OBJECT_CHILD_CHANGES))
    for (*children, action), count in changes.items():
        if action == "created" and count and not changes.get((*children, "deleted")):
            made = Series(dict(zip(_CHILDREN, children, strict=True)), count)
            detail = f"It gains {made.labels['child_kind']} children and loses none"
            yield more_than(limits.growth_rate * limits.thrash_window, made, Unit.CHILDREN, detail)


def more_than(allowed: float, count: Series, unit: Unit, detail: str) -> Measurement:
    """Compares with what the whole window allows. As a rate over a one-minute report, one child would be too many."""
    return Measurement(count.labels, detail, count.value, math.floor(allowed) + 1, unit, count.value > allowed)


RULES = (
    Rule(
        alert="OperatorChildThrashing",
        form="recreation",
        identity=(*OBJECT, *TARGET, "child_kind"),
        wait="thrash_for",
        gives_way_to=(GivesWay("OperatorChildThrashing", on=OBJECT, form="mass_deletion"),),
        summary="%target, a child of %object, is deleted and made again without end.",
        description="The operator replaces a child that it cannot update, or something else keeps deleting it.",
        fires="""
            label_replace(
              rate(reconcile_child_recreations_total[%thrash_window:t]) > %recreation_rate,
              "child_kind", "$1", "target_kind", "(.+)")
        """,
        keeps_firing="""
            label_replace(
              rate(reconcile_child_recreations_total[%thrash_window:t]) > 0,
              "child_kind", "$1", "target_kind", "(.+)")
        """,
        measure=_measure_recreation,
        windows=lambda limits: {RECREATIONS: Window(limits.thrash_window)},
    ),
    Rule(
        alert="OperatorChildThrashing",
        form="growth",
        identity=_CHILDREN,
        wait="thrash_for",
        summary="%object keeps gaining {{ $labels.child_kind }} children and loses none.",
        description="The operator does not recognise the children that it has made, or never cleans them up.",
        fires="""
            rate(reconcile_object_child_changes_total{action="created"}[%thrash_window:t]) > %growth_rate
            unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[%thrash_window:t]) > 0
        """,
        keeps_firing="""
            rate(reconcile_object_child_changes_total{action="created"}[%thrash_window:t]) > 0
            unless ignoring (action) rate(reconcile_object_child_changes_total{action="deleted"}[%thrash_window:t]) > 0
        """,
        measure=_measure_growth,
        windows=lambda limits: {OBJECT_CHILD_CHANGES: Window(limits.thrash_window)},
    ),
)
