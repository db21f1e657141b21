"""One file a signal, each declaring its own metrics. No I/O; time is passed in."""

from exporter.objects.index import Index
from exporter.signals.child_churn import ChildChurn
from exporter.signals.exporter_health import ExporterHealth
from exporter.signals.fights import Fights
from exporter.signals.fleet_loops import FleetLoops
from exporter.signals.hot_objects import HotObjects
from exporter.signals.missing_children import MissingChildren
from exporter.signals.object_size import ObjectSize
from exporter.signals.reconcile_frequency import ReconcileFrequency
from exporter.signals.rollout_age import RolloutAge
from exporter.signals.support.metrics import Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.watch_freshness import WatchFreshness
from exporter.signals.write_rate import WriteRate

SIGNALS: tuple[type[Signal], ...] = (
    ReconcileFrequency,
    WriteRate,
    HotObjects,
    FleetLoops,
    WatchFreshness,
    RolloutAge,
    Fights,
    ChildChurn,
    MissingChildren,
    ObjectSize,
    ExporterHealth,
)


class Signals:
    """Every signal, attached to one index."""

    def __init__(self, index: Index, policy: Policy) -> None:
        self._index = index
        self._policy = policy
        self._signals = [signal(index, policy) for signal in SIGNALS]
        for signal in self._signals:
            index.attach(signal)

    def read(self) -> list[Sample]:
        scrape = Scrape(self._index.tick(), self._policy)
        return [sample for signal in self._signals for sample in signal.collect(scrape)]
