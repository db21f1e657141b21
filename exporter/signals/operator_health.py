"""Each kind's operator, its Pods and its Leases."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from exporter.objects.facts import Write
from exporter.objects.index import Index
from exporter.objects.records import LEASE, POD, KindKey
from exporter.operators.directory import OperatorDirectory
from exporter.operators.leases import Lease, in_use
from exporter.operators.pods import OperatorPods
from exporter.signals.support.metrics import KIND, Labels, Metric, Sample, Vocabulary
from exporter.signals.support.operators import OPERATOR
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

INFO = Metric("reconcile_operator_info", "gauge", (*OPERATOR, *KIND), "Always 1: the workload that operates the kind.")
PODS = Metric(
    "reconcile_operator_pods",
    "gauge",
    (*OPERATOR, "ready"),
    "The operator's Pods, less those that have finished or are terminating.",
)
DESIRED_PODS = Metric(
    "reconcile_operator_desired_pods",
    "gauge",
    OPERATOR,
    "How many Pods the operator's workload asks for: 0 when it is scaled down on purpose.",
)
RESTARTS = Metric(
    "reconcile_operator_restarts_total",
    "counter",
    (*OPERATOR, "reason"),
    "Restarts of containers in the operator's Pods, by the reason of the last termination.",
)
POD_WRITES = Metric(
    "reconcile_operator_pod_writes_total", "counter", (*OPERATOR, "manager"), "Updates of the operator's own Pods."
)
LEASE_RENEWED = Metric(
    "reconcile_operator_lease_renewed_timestamp_seconds",
    "gauge",
    (*OPERATOR, "lease"),
    "When the operator's Lease was last renewed. One that it has abandoned for another is left out.",
)
LEADER_CHANGES = Metric(
    "reconcile_operator_leader_changes_total",
    "counter",
    (*OPERATOR, "lease"),
    "How often the operator's Lease went to a new holder.",
)

MAX_MANAGERS_PER_OPERATOR = 16
MAX_LEASES_PER_OPERATOR = 10


class OperatorHealth(Signal):
    """Blindness withholds the gauges. Counters stand still instead: one that came back would look like a burst."""

    metrics = (INFO, PODS, DESIRED_PODS, RESTARTS, POD_WRITES, LEASE_RENEWED, LEADER_CHANGES)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._crew_of = operators.pods.crew_of
        self._writes: defaultdict[OperatorPods, Counter[str]] = defaultdict(Counter)
        self._managers: defaultdict[OperatorPods, Vocabulary] = defaultdict(
            lambda: Vocabulary(MAX_MANAGERS_PER_OPERATOR)
        )

    def written(self, write: Write) -> None:
        if crew := self._crew_of.get(write.record):
            self._writes[crew][self._managers[crew].admit(write.manager)] += 1

    def tick(self, now: float) -> None:
        crews = self._operators.pods.crews
        for crew in [crew for crew in self._writes if crews.get(crew.workload) is not crew]:
            del self._writes[crew], self._managers[crew]

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        operators = self._operators
        for kind, operator in operators.primaries().items():
            yield INFO.sample((operator.namespace, operator.name, *kind.key), 1)
        current, leases = operators.current(), operators.leases.by_owner()
        for operator, workload in operators.followed.items():
            labels, crew = (operator.namespace, operator.name), operators.pods.crews[workload.key]
            sees_pods = operator in current and self._sees(POD, operator.namespace)
            if operator in current:
                yield DESIRED_PODS.sample(labels, workload.desired_pods)
            if sees_pods:
                readiness = crew.readiness()
                yield PODS.sample((*labels, "true"), readiness[True])
                yield PODS.sample((*labels, "false"), readiness[False])
            if POD in self.index.kinds:
                yield from self._counters(labels, crew)
            yield from self._lease_samples(labels, leases.get(workload.key, ()), sees_pods)

    def _counters(self, labels: Labels, crew: OperatorPods) -> Iterator[Sample]:
        for reason, count in crew.restarts.items():
            yield RESTARTS.sample((*labels, reason), count)
        for manager, count in self._writes.get(crew, Counter()).items():
            yield POD_WRITES.sample((*labels, manager), count)

    def _lease_samples(self, labels: Labels, leases: Sequence[Lease], sees_pods: bool) -> Iterator[Sample]:
        # The label has no room for a namespace, so namesakes give way to the one renewed last.
        named = {lease.record.name: lease for lease in sorted(in_use(leases), key=lambda lease: lease.renewed or 0)}
        shown = [named[name] for name in sorted(named)[:MAX_LEASES_PER_OPERATOR]]
        for lease in leases:
            if lease not in shown:
                # If it shows again it is a new series, which must not bring old changes along.
                lease.leader_changes = 0
                continue
            yield LEADER_CHANGES.sample((*labels, lease.record.name), lease.leader_changes)
            if sees_pods and lease.renewed and self._sees(LEASE, lease.record.namespace):
                yield LEASE_RENEWED.sample((*labels, lease.record.name), lease.renewed)

    def _sees(self, kind: KindKey, namespace: str) -> bool:
        stream = self._operators.stream_of(kind, namespace)
        return stream is not None and stream.live
