"""A loop spread over a whole kind: many objects get writes with nothing new, but none often enough to stand out."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from exporter.objects.digest import WASTE
from exporter.objects.facts import Write
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.support.metrics import KIND, Metric, Sample
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import ONE_RECONCILE

WASTED_WRITES = Metric(
    "reconcile_wasted_writes_total",
    "counter",
    KIND,
    "Updates of custom resources and their children that changed only transition times, list order or nothing.",
)
LOOPING_OBJECTS = Metric(
    "reconcile_looping_objects",
    "gauge",
    KIND,
    "Custom resources, and children of them, whose wasted writes repeat within 45 seconds.",
)

# An object is looping if its wasted writes come at most this far apart. A resync once a minute is ordinary.
LONGEST_PERIOD = 45.0


class FleetLoops(Signal):
    """Counts each kind's wasted writes, and the objects that get them again and again."""

    metrics = (WASTED_WRITES, LOOPING_OBJECTS)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._wasted: Counter[Kind] = Counter()
        # Both hold the current period of LONGEST_PERIOD seconds and the one before it, so that old entries go in bulk.
        self._last_waste: tuple[dict[Record, float], dict[Record, float]] = ({}, {})
        self._looping: tuple[defaultdict[Kind, set[Record]], ...] = (defaultdict(set), defaultdict(set))
        self._period_ends = 0.0

    def written(self, write: Write) -> None:
        if write.change not in WASTE:
            return
        target = write.record
        subject = target.subject
        if not subject.kind.custom or self._is_silenced(write, subject):
            return
        self._wasted[subject.kind] += 1
        this_period, last_period = self._last_waste
        gap = write.at - (this_period.get(target) or last_period.get(target, 0.0))
        if gap >= ONE_RECONCILE:
            this_period[target] = write.at
            if gap <= LONGEST_PERIOD:
                self._looping[0][subject.kind].add(target)

    def tick(self, now: float) -> None:
        if now >= self._period_ends:
            self._period_ends = now + LONGEST_PERIOD
            self._last_waste = ({}, self._last_waste[0])
            self._looping = (defaultdict(set), self._looping[0])

    def kind_closed(self, kind: Kind) -> None:
        self._wasted.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, wasted in self._wasted.items():
            yield WASTED_WRITES.sample(kind.key, wasted)
            if kind.live_streams():
                yield LOOPING_OBJECTS.sample(kind.key, max(len(period.get(kind, ())) for period in self._looping))

    def _is_silenced(self, write: Write, subject: Record) -> bool:
        target = write.record
        fields = [change.field for change in write.fields] or [target.kind.tree.managed_fields]
        return all(self.policy.silences(Fault.HOT_LOOP, subject, target, write.manager, field) for field in fields)
