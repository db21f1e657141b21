"""What an alert is made of. One `Rule` serves both Prometheus and the exporter's own page and `report`.

Its PromQL and its texts may hold these placeholders, which `alerts/render.py` fills in:

    %name                               the field of `Thresholds` with that name
    %name:t                             the same as a duration, such as 15m
    %K, %O, %T, %P                      the label names KIND, OBJECT, TARGET and OPERATOR, with commas between
    %kind, %object, %target, %operator  what those labels name, in words, for a summary or a description
    %built_in                           a regular expression for the API groups of the built-in kinds
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal

from msgspec import Struct

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.sample_history import SampleHistory, Series, Window
from exporter.signals.support.metrics import Labels, Metric

# How long a freshly started exporter may need to notice a fault that is already there. A hot loop takes 40 s.
WARM_UP = 60.0
# The time of an operator's rollout may be taken from its new Pod, and so be this much later than the first fault.
ROLLOUT_SLACK = 60


class Measurement(Struct, frozen=True):
    """How one suspect stands against an alert's threshold at this moment."""

    labels: dict[str, str]
    # One sentence for the page, such as "Its child Service shop/web is gone".
    detail: str
    # None for a rate that needs another reading.
    value: float | None
    threshold: float
    unit: Unit
    # Whether the alert's condition holds.
    holds: bool


class GivesWay(Struct, frozen=True):
    """Says that an alert does not start while another one, which names the same fault better, is pending or firing."""

    alert: str
    # The labels on which the two must agree. With OPERATOR, this alert's are those of its kind's operator.
    on: Labels
    # Only to this form of the other alert. Empty for any.
    form: str = ""
    # The values of the label `blame` with which an alert is exempt, and starts all the same.
    unless_blame: Labels = ()


class Rule(Struct, frozen=True, kw_only=True):
    """One alerting rule: its name and wait, its condition in PromQL, and the same condition in Python."""

    # A name that starts with "Operator" gets the operator's labels, and the object's namespace for routing.
    alert: str
    # Tells apart two rules of one alert name, and becomes the label `form`.
    form: str = ""
    severity: Literal["info", "warning", "critical"] = "warning"
    # The labels that tell one alert of this rule from another. The operator and `namespace` are added for routing.
    identity: Labels
    # Labels that describe the fault and may change while it lasts. An alert keeps those that it started with. Where
    # one is `blame`, an object's own fault gets the severity `info`.
    details: Labels = ()
    # The gauge, with the labels in `identity`, that says how long the fault has lasted, if there is one.
    age: Metric | None = None
    # The field of `Thresholds` that says how long the condition must hold: Prometheus's `for`.
    wait: str = "confirm_for"
    gives_way_to: tuple[GivesWay, ...] = ()
    summary: str
    description: str

    # The condition, in PromQL.
    fires: str
    # What keeps a firing alert firing. Looser than `fires`, so that it neither flaps nor ends with a restart.
    keeps_firing: str = ""

    # The condition again, over the exporter's own samples. None where it needs other programs' metrics.
    measure: Callable[[SampleHistory, Thresholds], Iterable[Measurement]] | None = None
    # The counters whose rate or increase `measure` asks for.
    windows: Callable[[Thresholds], Mapping[Metric, Window]] = lambda _: {}
    # A condition that is first seen this soon after the start may have held for long, and so skips its wait.
    warm_up: float = WARM_UP


def above(series: Series, threshold: float, unit: Unit, detail: str) -> Measurement:
    """The measurement for the usual condition, `series > threshold`."""
    return Measurement(series.labels, detail, series.value, threshold, unit, series.value > threshold)


def gauge_above(
    metric: Metric,
    threshold: str,
    unit: Unit,
    *,
    alert: str,
    detail: Callable[[Series], str],
    summary: str,
    description: str,
) -> Rule:
    """The whole rule for "a gauge is above a threshold". `threshold` names a field of `Thresholds`.

    The alert goes on for as long as the series exists, so the signal must export the gauge only for suspects.
    """

    def measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
        for series in history.series(metric):
            yield above(series, getattr(limits, threshold), unit, detail(series))

    return Rule(
        alert=alert,
        identity=metric.labels,
        age=metric if unit is Unit.SECONDS else None,
        summary=summary,
        description=description,
        fires=f"{metric.name} > %{threshold}",
        keeps_firing=f"last_over_time({metric.name}[%bridge:t])",
        measure=measure,
    )
