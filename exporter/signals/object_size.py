"""Objects that have grown close to the size at which etcd refuses every further write."""

from collections.abc import Iterator, Sequence

from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.signals.support.metrics import OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.record_times import RecordTimes
from exporter.signals.support.signal import Scrape, Signal

OBJECT_SIZE = Metric(
    "reconcile_object_size_bytes",
    "gauge",
    OBJECT,
    "The size as JSON of a custom resource that is past half of etcd's default limit of 1.5 MiB.",
)

NEAR_LIMIT = 768 * 1024


class ObjectSize(Signal):
    """Exports the size of the largest custom resources, once they are past `NEAR_LIMIT` bytes."""

    metrics = (OBJECT_SIZE,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._sizes = RecordTimes()

    def helpers(self) -> Sequence[Observer]:
        return (self._sizes,)

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if seen.item.size < NEAR_LIMIT:
            self._sizes.pop(record)
        elif record.kind.custom:
            self._sizes.put(record, seen.item.size)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        ranks = {
            kind: {record: -size for record, size in self._sizes.current(kind).items()}
            for kind in self.index.custom_kinds()
        }
        for record in scrape.worst(ranks, Fault.SIZE):
            yield OBJECT_SIZE.sample(object_labels(record), -ranks[record.kind][record])
