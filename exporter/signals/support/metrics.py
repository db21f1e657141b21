"""How a signal declares its metrics and hands over their values, and the label sets that metrics share."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from exporter.objects.records import Record
from exporter.operators.directory import Operator

# The names of the labels that identify a kind. Their values are `Kind.key`.
KIND = ("group", "kind")
# Of an object: `object_labels` gives the values.
OBJECT = (*KIND, "object_namespace", "object_name")
# Of the object actually written or lost, which may be a child of the one in OBJECT: see `target_labels`.
TARGET = ("target_group", "target_kind", "target_namespace", "target_name")
# Of an operator's workload: see `operator_labels`.
OPERATOR = ("operator_namespace", "operator")

# Label names, or label values in the same order.
Labels = tuple[str, ...]


class Metric(Struct, frozen=True, eq=False):
    """The declaration of a Prometheus metric. Those of the signals are written into docs/metrics.md."""

    name: str
    type: Literal["counter", "gauge", "histogram"]
    labels: Labels
    help: str

    @property
    def starts_at_zero(self) -> bool:
        """Whether a new series of this counter is known to have been 0 just before.

        A kind's counter appears with its first event. An object's may appear late, once the caps have room for it.
        """
        return "object_name" not in self.labels

    def sample(self, labels: Labels, value: "float | Distribution") -> "Sample":
        # Here a mistake fails only its own signal. Later it would fail the whole scrape.
        if len(labels) != len(self.labels) or not isinstance(value, (int, float, Distribution)):
            raise ValueError(f"{self.name} takes {len(self.labels)} labels and a number")
        return Sample(self, labels, value)


class Distribution(Struct, frozen=True):
    """The value of a histogram."""

    # How many observations were at most each bound; the last bound is infinity.
    buckets: Mapping[float, int]
    sum: float


class Sample(Struct, frozen=True, gc=False):
    """The current value of one series."""

    metric: Metric
    labels: Labels
    value: float | Distribution


def object_labels(record: Record) -> Labels:
    return (*record.kind.key, record.namespace, record.name)


# A target is identified in the same way as an object.
target_labels = object_labels


def operator_labels(operator: Operator | None) -> tuple[str, str]:
    return (operator.namespace, operator.name) if operator else ("", "")
