"""Shows an operator whose Pods are Ready and wait for a lock that a dead Pod will never give up."""

from collections.abc import Iterator, Sequence

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.operators.directory import OperatorDirectory
from exporter.operators.locks import LockTracker
from exporter.signals.support.metrics import OPERATOR, Metric, Sample, operator_labels
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

LOCK_ABANDONED = Metric(
    "reconcile_operator_lock_abandoned_seconds",
    "gauge",
    (*OPERATOR, "lock"),
    "How long a dead Pod has held the operator's lock ConfigMap while another Pod ran, and no status was written.",
)


class AbandonedLocks(Signal):
    """Exports the age of each lock that a dead Pod holds. It needs ConfigMaps to be watched."""

    metrics = (LOCK_ABANDONED,)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory, locks: LockTracker) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._locks = locks

    def helpers(self) -> Sequence[Observer]:
        return (self._locks,)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        operators = self._operators
        for operator in sorted(operators.confirmed()):
            vacancy = self._locks.vacancy(operator)
            if vacancy is None or vacancy.lock is None:
                continue
            # A successor needs time to start, and some then break the lock themselves.
            started = operators.pods.by_workload[operators.tracked[operator].key].oldest_creation()
            if started is not None:
                age = max(scrape.now - max(vacancy.since, started), 0.0)
                yield LOCK_ABANDONED.sample((*operator_labels(operator), vacancy.lock.name), age)
