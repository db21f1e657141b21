"""Whether the exporter's own canary writes go through. One that does not is the exporter's problem."""

from collections.abc import Iterator, Sequence

from exporter.objects.index import Index
from exporter.signals.freshness.canary import CanaryState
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
    """Exports, for each canary, whether it was found and how the attempts to edit it went."""

    metrics = (CANARY_UP, CANARY_WRITES)

    def __init__(self, index: Index, policy: Policy, states: Sequence[CanaryState]) -> None:
        super().__init__(index, policy)
        self._states = states

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for state in self._states:
            labels = _labels(state)
            yield CANARY_UP.sample(labels, int(state.record is not None and not state.broken))
            for result, count in state.results.items():
                yield CANARY_WRITES.sample((*labels, result), count)


def _labels(state: CanaryState) -> Labels:
    canary = state.canary
    kind, _, group = canary.kind.partition(".")
    return (*(state.record.kind.key if state.record else (group, kind)), canary.namespace, canary.name)
