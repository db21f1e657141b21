"""Objects that keep breaking and recovering with no edit. Each recovery resets their age, so no age shows them."""

from collections import defaultdict
from collections.abc import Iterator

from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.rollouts.cycles import Cycles
from exporter.signals.support.metrics import OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal

RELAPSES = Metric(
    "reconcile_object_recent_relapses",
    "gauge",
    OBJECT,
    "How often in the last hour a suspect broke again after it had converged, with no edit.",
)

SUSPECT_FROM = 2
# An object is no suspect once its last relapse is this old. Shorter than the alert's wait, so one burst fires nothing.
CALM_AFTER = 900.0


class Relapses(Signal):
    """Exports the relapses that `Cycles` has counted, for the objects that are still at it."""

    metrics = (RELAPSES,)

    def __init__(self, index: Index, policy: Policy, cycles: Cycles) -> None:
        super().__init__(index, policy)
        self._cycles = cycles

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        counts = {
            record: len(times)
            for record, times in self._cycles.relapses(scrape.now)
            if len(times) >= SUSPECT_FROM and scrape.now - times[-1] <= CALM_AFTER and record.stream.live
        }
        ranks: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for record, count in counts.items():
            if not self._gives_way(record, counts):
                ranks[record.kind][record] = -count
        for record in scrape.worst(ranks, Fault.FLAPPING):
            yield RELAPSES.sample(object_labels(record), counts[record])

    @staticmethod
    def _gives_way(child: Record, counts: dict[Record, int]) -> bool:
        """To an owner that flaps with it. The owner may be one relapse behind, since it follows the child."""
        return any(
            owner in counts and counts[owner] >= counts[child] - 1 and child not in owner.owners
            for owner in child.owners
        )
