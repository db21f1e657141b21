"""Whether the exporter's own canary writes go through. One that does not is the exporter's problem."""

from collections import Counter
from collections.abc import Iterator, Sequence

from exporter.objects.index import Index
from exporter.signals.freshness.canary import Probe
from exporter.signals.support.metrics import OBJECT, Labels, Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

CANARY_UP = Metric(
    "reconcile_exporter_canary_up", "gauge", OBJECT, "0 while a configured canary is not found or cannot be changed."
)
CANARY_WRITES = Metric(
    "reconcile_exporter_canary_writes_total",
    "counter",
    (*OBJECT, "result"),
    "Attempts to change a canary: ok, conflict where somebody else wrote first, or why it failed.",
)


class CanaryHealth(Signal):
    metrics = (CANARY_UP, CANARY_WRITES)

    def __init__(self, index: Index, policy: Policy, probes: Sequence[Probe]) -> None:
        super().__init__(index, policy)
        self.results: dict[Probe, Counter[str]] = {probe: Counter() for probe in probes}

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for probe, results in self.results.items():
            labels = _labels(probe)
            yield CANARY_UP.sample(labels, int(probe.record is not None and not probe.broken))
            for result, count in results.items():
                yield CANARY_WRITES.sample((*labels, result), count)


def _labels(probe: Probe) -> Labels:
    canary = probe.canary
    kind, _, group = canary.kind.partition(".")
    return (*(probe.record.kind.key if probe.record else (group, kind)), canary.namespace, canary.name)
