"""Shows an operator that is down, crash-looping, or Ready without renewing its Lease, and which kinds that affects."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from exporter.objects.facts import Write
from exporter.objects.index import Index
from exporter.objects.records import LEASE, POD, KindKey
from exporter.operators.directory import OperatorDirectory
from exporter.operators.leases import Lease, in_use
from exporter.operators.pods import OperatorPods
from exporter.signals.support.labels import WriterLimiter
from exporter.signals.support.metrics import KIND, OPERATOR, Labels, Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

INFO = Metric("reconcile_operator_info", "gauge", (*OPERATOR, *KIND), "Always 1: the workload that operates the kind.")
PODS = Metric(
    "reconcile_operator_pods",
    "gauge",
    (*OPERATOR, "ready"),
    "The operator's Pods, less those that have finished or are terminating. 0 if it is deleted and its objects remain.",
)
DESIRED_PODS = Metric(
    "reconcile_operator_desired_pods",
    "gauge",
    OPERATOR,
    "How many Pods the operator's workload asks for: 0 when it is scaled down on purpose, absent when it is deleted.",
)
VERSION = Metric(
    "reconcile_operator_version_info",
    "gauge",
    (*OPERATOR, "version"),
    "Always 1: the operator's app.kubernetes.io/version label, else its image's tag, else empty.",
)
UPDATED = Metric(
    "reconcile_operator_updated_timestamp_seconds",
    "gauge",
    OPERATOR,
    "When the operator's Pod template last changed. Scaling and replaced Pods do not count.",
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
# A new leader acquires an operator's Leases one by one, and meanwhile the later ones look abandoned and are not
# exported. A gap shorter than this resets no counter.
KEEP_LEADER_CHANGES_SECONDS = 60.0


class OperatorHealth(Signal):
    """Exports each kind's operator, and the state of that operator's Pods and leader-election Leases.

    While a watch is down, the gauges that depend on it are left out, so that stale data raises no alert. Counters stay
    and stand still: one that vanished and came back would look like a burst.
    """

    metrics = (INFO, PODS, DESIRED_PODS, VERSION, UPDATED, RESTARTS, POD_WRITES, LEASE_RENEWED, LEADER_CHANGES)

    def __init__(self, index: Index, policy: Policy, operators: OperatorDirectory) -> None:
        super().__init__(index, policy)
        self._operators = operators
        self._operator_pods_of = operators.pods.by_pod
        # Writes to each operator's Pods, by field manager.
        self._writes: defaultdict[OperatorPods, Counter[str]] = defaultdict(Counter)
        self._managers: dict[OperatorPods, WriterLimiter] = {}
        # Until when each Lease that was recently exported keeps its count of leader changes.
        self._keep_count_until: dict[Lease, float] = {}

    def written(self, write: Write) -> None:
        if pods := self._operator_pods_of.get(write.record):
            writes = self._writes[pods]
            if pods not in self._managers:
                self._managers[pods] = WriterLimiter(MAX_MANAGERS_PER_OPERATOR, writes.pop)
            writes[self._managers[pods].admit(write.manager, write.at)] += 1

    def tick(self, now: float) -> None:
        tracked = self._operators.pods.by_workload
        for pods in [pods for pods in self._writes if tracked.get(pods.workload) is not pods]:
            del self._writes[pods], self._managers[pods]
        self._reset_unexported_leases(now)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        operators = self._operators
        for kind, operator in operators.primaries().items():
            yield INFO.sample((operator.namespace, operator.name, *kind.key), 1)
        for operator in sorted(operators.deleted_operators()):
            for ready in ("true", "false"):
                yield PODS.sample((operator.namespace, operator.name, ready), 0)
        confirmed, leases = operators.confirmed(), operators.leases.by_owner()
        for operator, workload in operators.tracked.items():
            labels, pods = (operator.namespace, operator.name), operators.pods.by_workload[workload.key]
            sees_pods = operator in confirmed and self._watch_is_live(POD, operator.namespace)
            if operator in confirmed:
                yield DESIRED_PODS.sample(labels, workload.desired_pods)
                yield VERSION.sample((*labels, workload.version), 1)
                yield UPDATED.sample(labels, workload.template_change.at)
            if sees_pods:
                readiness = pods.readiness()
                yield PODS.sample((*labels, "true"), readiness[True])
                yield PODS.sample((*labels, "false"), readiness[False])
            if POD in self.index.kinds:
                yield from self._pod_counters(labels, pods)
            yield from self._lease_samples(labels, leases.get(workload.key, ()), sees_pods)

    def _reset_unexported_leases(self, now: float) -> None:
        """A Lease exported again after a long gap is a new series, where old changes would look like a burst."""
        self._keep_count_until = {lease: end for lease, end in self._keep_count_until.items() if now < end}
        for leases in self._operators.leases.by_owner().values():
            self._keep_count_until |= dict.fromkeys(_exported(leases), now + KEEP_LEADER_CHANGES_SECONDS)
            for lease in leases:
                if lease not in self._keep_count_until:
                    lease.leader_changes = 0

    def _pod_counters(self, labels: Labels, pods: OperatorPods) -> Iterator[Sample]:
        for reason, count in pods.restarts.items():
            yield RESTARTS.sample((*labels, reason), count)
        for manager, count in self._writes.get(pods, Counter()).items():
            yield POD_WRITES.sample((*labels, manager), count)

    def _lease_samples(self, labels: Labels, leases: Sequence[Lease], sees_pods: bool) -> Iterator[Sample]:
        for lease in _exported(leases):
            yield LEADER_CHANGES.sample((*labels, lease.record.name), lease.leader_changes)
            if sees_pods and lease.renewed and self._watch_is_live(LEASE, lease.record.namespace):
                yield LEASE_RENEWED.sample((*labels, lease.record.name), lease.renewed)

    def _watch_is_live(self, kind: KindKey, namespace: str) -> bool:
        stream = self._operators.stream_of(kind, namespace)
        return stream is not None and stream.live


def _exported(leases: Sequence[Lease]) -> list[Lease]:
    """Those of one operator's Leases that get series."""
    # The `lease` label has no namespace, so of two Leases with one name, the one renewed last is exported.
    by_name = {lease.record.name: lease for lease in sorted(in_use(leases), key=lambda lease: lease.renewed or 0)}
    return [by_name[name] for name in sorted(by_name)[:MAX_LEASES_PER_OPERATOR]]
