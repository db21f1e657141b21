"""OperatorObjectTooLarge: an object nears the size at which etcd refuses writes to it."""

from collections.abc import Iterator

from exporter.config.thresholds import Thresholds
from exporter.findings.model import Unit
from exporter.findings.rule import Measurement, Rule, above
from exporter.findings.sample_history import SampleHistory
from exporter.signals.object_size import OBJECT_SIZE
from exporter.signals.support.metrics import OBJECT


def _measure(history: SampleHistory, limits: Thresholds) -> Iterator[Measurement]:
    for size in history.series(OBJECT_SIZE):
        yield above(size, limits.size_bytes, Unit.BYTES, "It nears etcd's size limit")


RULES = (
    Rule(
        alert="OperatorObjectTooLarge",
        identity=OBJECT,
        summary="%object is close to etcd's size limit.",
        description="At 1.5 MiB etcd by default refuses every write to it, also those that would report the trouble.",
        fires="reconcile_object_size_bytes > %size_bytes",
        keeps_firing="last_over_time(reconcile_object_size_bytes[%bridge:t]) > %size_bytes * 0.9",
        measure=_measure,
    ),
)
