"""Status-write rate: every update of a custom resource, by who made it and what it changed."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from exporter.objects.digest import Change
from exporter.objects.facts import Part, Write
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals.support.labels import WriterLimiter
from exporter.signals.support.metrics import KIND, Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

WRITES = Metric(
    "reconcile_writes_total",
    "counter",
    (*KIND, "manager", "part", "change"),
    "Updates of custom resources. The changes transition, order and none are always waste.",
)

MAX_MANAGERS_PER_KIND = 32


class _KindWrites:
    def __init__(self) -> None:
        self.counts: Counter[tuple[str, Part, Change]] = Counter()
        self.managers = WriterLimiter(MAX_MANAGERS_PER_KIND, self._drop)

    def _drop(self, manager: str) -> None:
        for key in [key for key in self.counts if key[0] == manager]:
            del self.counts[key]


class WriteRate(Signal):
    """Counts the writes to each custom kind, by manager, by part and by what sort of thing they changed."""

    metrics = (WRITES,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._kinds: defaultdict[Kind, _KindWrites] = defaultdict(_KindWrites)

    def written(self, write: Write) -> None:
        kind = write.record.kind
        if kind.custom:
            writes = self._kinds[kind]
            writes.counts[writes.managers.admit(write.manager, write.at), write.part, write.change] += 1

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, writes in self._kinds.items():
            for (manager, part, change), count in writes.counts.items():
                yield WRITES.sample((*kind.key, manager, part.value, change.value), count)
