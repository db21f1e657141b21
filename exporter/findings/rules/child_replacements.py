"""More forms of OperatorChildThrashing: Pods or children are replaced without end, though under no one name."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import GivesWay, Measurement, Rule, above
from exporter.findings.rules.child_thrashing import more_than
from exporter.findings.sample_history import SampleHistory, Series, Window
from exporter.findings.wording import target_name
from exporter.signals.children.lifetimes import EARLY_DELETIONS
from exporter.signals.children.orphans import ORPHANS
from exporter.signals.children.template_rolls import REORDERS, ROLLS
from exporter.signals.support.metrics import OBJECT, TARGET, Metric

ALERT = "OperatorChildThrashing"


def _keeps_rising(
    counter: Metric,
    threshold: str,
    unit: Unit,
    *,
    form: str,
    gives_way_to: tuple[GivesWay, ...] = (),
    detail: Callable[[Series], str],
    summary: str,
    description: str,
) -> Rule:
    """The rule for "a counter rises faster than `threshold` for all of `thrash_for`"."""

    def measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
        for rise in history.increases(counter):
            if rise.value:
                yield more_than(getattr(limits, threshold) * limits.thrash_window, rise, unit, detail(rise))

    return Rule(
        alert=ALERT,
        form=form,
        identity=counter.labels,
        wait="thrash_for",
        gives_way_to=gives_way_to,
        summary=summary,
        description=description,
        fires=f"rate({counter.name}[%thrash_window:t]) > %{threshold}",
        keeps_firing=f"rate({counter.name}[%thrash_window:t]) > 0",
        measure=measure,
        windows=lambda limits: {counter: Window(limits.thrash_window)},
    )


def _or_reordered(rolls: Rule) -> Rule:
    """The rule on rolls, which also holds at any rate for a template that keeps getting a new order."""

    def measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
        reordered = list(history.series(REORDERS))
        for each in reordered:
            yield above(each, 0, Unit.COUNT, f"The Pod template of {target_name(each)} keeps getting a new order")
        named = [each.labels for each in reordered]
        if rolls.measure:
            yield from (each for each in rolls.measure(history, limits) if each.labels not in named)

    return replace(
        rolls,
        fires=f"{rolls.fires} or {REORDERS.name}",
        keeps_firing=f"{rolls.keeps_firing} or last_over_time({REORDERS.name}[%bridge:t])",
        measure=measure,
    )


_ROLLS = _keeps_rising(
    ROLLS,
    "replacement_rate",
    Unit.COUNT,
    form="roll",
    gives_way_to=(GivesWay("OperatorFieldFight", on=TARGET), GivesWay("OperatorHotLoop", on=TARGET, form="object")),
    detail=lambda rolls: f"The Pod template of {target_name(rolls)} keeps changing, with no edit",
    summary="The Pod template of %target keeps changing, though nobody edits %object.",
    description="Each change restarts its Pods. The operator finds a difference at every reconcile.",
)

RULES = (
    _or_reordered(_ROLLS),
    _keeps_rising(
        ORPHANS,
        "recreation_rate",
        Unit.CHILDREN,
        form="orphans",
        detail=lambda made: f"It does not exist, and {made.labels['child_kind']} children are still made for it",
        summary="{{ $labels.child_kind }} children are still made for %object, which does not exist.",
        description="The garbage collector deletes each of them, and the operator makes another.",
    ),
    _keeps_rising(
        EARLY_DELETIONS,
        "replacement_rate",
        Unit.CHILDREN,
        form="churn",
        gives_way_to=(GivesWay(ALERT, on=(*OBJECT, "child_kind"), form="recreation"),),
        detail=lambda early: f"Its {early.labels['child_kind']} children are deleted younger than its profile allows",
        summary="%object keeps losing young {{ $labels.child_kind }} children.",
        description="They live for less than the min_child_lifetime of its profile.",
    ),
)
