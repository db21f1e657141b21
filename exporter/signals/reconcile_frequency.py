"""Reconcile frequency: bursts of an operator's writes to one resource's status and to its children."""

from collections import Counter
from collections.abc import Iterator

from exporter.objects.authorship import ByOperator, child_created, child_written
from exporter.objects.facts import Event, Part, Write
from exporter.objects.index import Index
from exporter.objects.managers import is_kubectl_or_kubernetes
from exporter.objects.records import Kind, Record
from exporter.signals.support.metrics import KIND, Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import BETWEEN_COUNTED_PASSES

PASSES = Metric(
    "reconcile_passes_total",
    "counter",
    KIND,
    "Reconciles as seen from outside. An estimate: a reconcile that changes nothing leaves no trace.",
)


class _Pass:
    """One reconcile of one resource that may still be going on: the writes that have been put down to it."""

    __slots__ = ("last_write", "written")

    def __init__(self) -> None:
        self.last_write = 0.0
        # Each object and the part of it; None for its creation.
        self.written: set[tuple[Record, Part | None]] = set()


class ReconcileFrequency(Signal):
    """Estimates the number of reconciles. A pause, or a second write to the same place, starts a new one."""

    metrics = (PASSES,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._passes: Counter[Kind] = Counter()
        self._open: dict[Record, _Pass] = {}

    def written(self, write: Write) -> None:
        record = write.record
        if record.kind.custom and write.touched_status and not is_kubectl_or_kubernetes(write.manager):
            self._add_to_pass(record, record, Part.STATUS, write.at)
        if record.owner_links:
            for owner in record.owners:
                if child_written(write, owner) is ByOperator.SURELY:
                    self._add_to_pass(owner, record, write.part, write.at)

    def created(self, event: Event) -> None:
        child = event.record
        if child.owner_links and child_created(event) is ByOperator.SURELY:
            for owner in child.owners:
                self._add_to_pass(owner, child, None, event.at)

    def tick(self, now: float) -> None:
        self._open = {
            record: current
            for record, current in self._open.items()
            if now - current.last_write < BETWEEN_COUNTED_PASSES
        }

    def kind_closed(self, kind: Kind) -> None:
        self._passes.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind in self.index.custom_kinds():
            if kind.size or kind in self._passes:
                yield PASSES.sample(kind.key, self._passes[kind])

    def _add_to_pass(self, resource: Record, target: Record, part: Part | None, now: float) -> None:
        current = self._open.get(resource)
        if current is None or now - current.last_write >= BETWEEN_COUNTED_PASSES or (target, part) in current.written:
            current = self._open[resource] = _Pass()
            self._passes[resource.kind] += 1
        current.last_write = now
        current.written.add((target, part))
