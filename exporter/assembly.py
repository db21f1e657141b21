"""The index with every signal attached: all of the exporter that does no I/O."""

from collections.abc import Callable

from exporter.config import Config
from exporter.objects.index import Index
from exporter.operators.directory import OperatorDirectory
from exporter.signals.children.child_churn import ChildChurn
from exporter.signals.children.missing_children import MissingChildren
from exporter.signals.exporter_health import ExporterHealth
from exporter.signals.fights.field_fights import Fights
from exporter.signals.fleet_loops import FleetLoops
from exporter.signals.freshness.canary_health import CanaryHealth
from exporter.signals.freshness.watch_freshness import WatchFreshness
from exporter.signals.hot_objects import HotObjects
from exporter.signals.object_size import ObjectSize
from exporter.signals.operator_health import OperatorHealth
from exporter.signals.reconcile_frequency import ReconcileFrequency
from exporter.signals.rollout_age import RolloutAge
from exporter.signals.support.metrics import Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.write_rate import WriteRate
from exporter.state.judge import Judge


class Assembly:
    def __init__(self, config: Config, judge: Judge, clock: Callable[[], float]) -> None:
        self.index = index = Index(judge, clock)
        self.policy = policy = Policy(config.suspects, config.silences, config.patience)
        self.operators = OperatorDirectory(index, config.operators)
        index.attach(self.operators)
        self.signals: list[Signal] = [ExporterHealth(index, policy)]
        self.add(ReconcileFrequency(index, policy))
        self.add(WriteRate(index, policy))
        self.add(HotObjects(index, policy))
        self.add(FleetLoops(index, policy))
        self.add(freshness := WatchFreshness(index, policy, config.canaries))
        self.canary_health = CanaryHealth(index, policy, freshness.canaries.probes)
        self.add(self.canary_health)
        self.add(RolloutAge(index, policy))
        self.add(Fights(index, policy))
        self.add(ChildChurn(index, policy))
        self.add(MissingChildren(index, policy))
        self.add(ObjectSize(index, policy))
        self.add(OperatorHealth(index, policy, self.operators))

    def add(self, signal: Signal) -> None:
        self.index.attach(signal)
        # The exporter's health stays last, since it reports the suspects that the others dropped.
        self.signals.insert(-1, signal)

    def read(self) -> list[Sample]:
        scrape = Scrape(self.index.tick(), self.policy)
        return [sample for signal in self.signals for sample in signal.collect(scrape)]
