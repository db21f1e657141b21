"""How a signal declares metrics and hands over their values."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from exporter.objects.records import Record

KIND = ("group", "kind")
OBJECT = (*KIND, "object_namespace", "object_name")
TARGET = ("target_kind", "target_namespace", "target_name")

Labels = tuple[str, ...]


class Metric(Struct, frozen=True, eq=False):
    name: str
    type: Literal["counter", "gauge", "histogram"]
    labels: Labels
    help: str

    @property
    def starts_at_zero(self) -> bool:
        """A kind's counter appears with its first event. A suspect's may come late, and 0 would fake a burst."""
        return "object_name" not in self.labels

    def sample(self, labels: Labels, value: "float | Distribution") -> "Sample":
        return Sample(self, labels, value)


class Distribution(Struct, frozen=True):
    """A histogram's value."""

    # How many observations were at most each bound; the last bound is infinity.
    buckets: Mapping[float, int]
    sum: float


class Sample(Struct, frozen=True, gc=False):
    metric: Metric
    labels: Labels
    value: float | Distribution


def object_labels(record: Record) -> Labels:
    return (*record.kind.key, record.namespace, record.name)


def target_labels(record: Record) -> Labels:
    return (record.kind.resource.kind, record.namespace, record.name)


class Vocabulary:
    """The first so many values of a label. Later ones are `other`, so that series stay bounded."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._words: set[str] = set()

    def admit(self, word: str) -> str:
        if word not in self._words:
            if len(self._words) >= self._limit:
                return "other"
            self._words.add(word)
        return word
