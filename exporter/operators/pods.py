"""Tracks the readiness and restarts of operators' Pods, without storing something for every Pod in the cluster.

Any workload can become an operator after its Pods were listed, so every Pod's state must be known. But most Pods are
ready, have never restarted and are named after their workload. That is assumed, and only the exceptions are stored.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from exporter.kube.model import Metadata, OwnerReference
from exporter.objects.facts import ObjectVersion
from exporter.objects.records import POD, Kind, KindKey, Record
from exporter.operators.parts import PartReader
from exporter.operators.workloads import DAEMON_SET, DEPLOYMENT, STATEFUL_SET, WorkloadKey

# Restart counters for these termination reasons start at zero, so that Prometheus sees the first increase.
COMMON_REASONS = ("Completed", "Error", "OOMKilled")
_REASONS = frozenset({*COMMON_REASONS, "ContainerCannotRun", "ContainerStatusUnknown", "StartError"})

# The characters that Kubernetes uses in a pod-template-hash, and in the random suffix of a generated name.
HASH_LETTERS = "456789bcdf"
_SUFFIX = "[bcdfghjklmnpqrstvwxz2456789]{5}"
DEPLOYMENT_POD = re.compile(rf"(.+)-[{HASH_LETTERS}]{{6,10}}-{_SUFFIX}")
_POD_NAMES = (
    (DEPLOYMENT, DEPLOYMENT_POD),
    (STATEFUL_SET, re.compile(r"(.+)-\d{1,4}")),
    (DAEMON_SET, re.compile(rf"(.+)-{_SUFFIX}")),
)


class PodState(Struct, frozen=True, gc=False):
    """What matters of one Pod: the workload that controls it, its readiness and its restart counts."""

    workload: WorkloadKey | None
    ready: bool = True
    finished: bool = False
    # The name and restartCount of each container that has restarted.
    restarts: tuple[tuple[str, int], ...] = ()


class OperatorPods:
    """One operator's Pods, and how often they have restarted, by reason, since tracking began."""

    def __init__(self, workload: WorkloadKey) -> None:
        self.workload = workload
        self.pods: dict[Record, PodState] = {}
        self.restarts = Counter(dict.fromkeys(COMMON_REASONS, 0))

    def readiness(self) -> Counter[bool]:
        """How many Pods are ready (True) and not ready (False). Terminating and finished Pods are neither."""
        return Counter(state.ready for pod, state in self.pods.items() if pod.deleted_at is None and not state.finished)

    def oldest_creation(self) -> float | None:
        running = (pod for pod, state in self.pods.items() if pod.deleted_at is None and not state.finished)
        return min((pod.created_at for pod in running), default=None)


class _Labels(Struct, frozen=True, rename="kebab"):
    """A Pod's `metadata.labels`."""

    pod_template_hash: str | None = None


class _Condition(Struct, frozen=True, gc=False):
    """One of a Pod's `status.conditions`."""

    type: str | None = None
    status: str | None = None


class _Termination(Struct, frozen=True, gc=False):
    """A container's `lastState.terminated`."""

    reason: str | None = None


class _LastState(Struct, frozen=True, gc=False):
    """A container's `lastState`."""

    terminated: _Termination | None = None


class _ContainerStatus(Struct, frozen=True, gc=False, rename="camel"):
    """One of a Pod's `containerStatuses` or `initContainerStatuses`."""

    name: str | None = None
    restart_count: int | None = None
    last_state: _LastState | None = None

    @property
    def reason(self) -> str:
        """Why the container last terminated, as a label value from a fixed set."""
        reason = self.last_state and self.last_state.terminated and self.last_state.terminated.reason
        return "unknown" if not reason or reason == "Unknown" else reason if reason in _REASONS else "other"


class _PodStatus(Struct, frozen=True, gc=False, rename="camel"):
    """A Pod's `status`."""

    phase: str | None = None
    conditions: tuple[_Condition | None, ...] | None = None
    init_container_statuses: tuple[_ContainerStatus | None, ...] | None = None
    container_statuses: tuple[_ContainerStatus | None, ...] | None = None

    def restarted(self) -> list[_ContainerStatus]:
        containers = (self.init_container_statuses or ()) + (self.container_statuses or ())
        return [container for container in containers if container and container.restart_count]


_READY = _Condition("Ready", "True")
_NO_WORKLOAD = PodState(None)
_LABELS = PartReader("a Pod's labels", _Labels, _Labels())
_REFERENCES = PartReader("a Pod's ownerReferences", tuple[OwnerReference, ...], ())
_STATUS = PartReader("a Pod's status", _PodStatus, _PodStatus())


def workload_by_name(namespace: str, pod_name: str) -> WorkloadKey | None:
    """The workload whose controller would give a Pod this name."""
    for kind, pattern in _POD_NAMES:
        if match := pattern.fullmatch(pod_name):
            return WorkloadKey(namespace, match[1], kind)
    return None


class PodTracker:
    """Handles every Pod event, and keeps an OperatorPods up to date for each tracked workload."""

    def __init__(self, kinds: Mapping[KindKey, Kind]) -> None:
        self._kinds = kinds
        # The Pods that are unready, finished or restarted, or whose name does not give away their workload.
        self._unusual: dict[Record, PodState] = {}
        self.by_workload: dict[WorkloadKey, OperatorPods] = {}
        self.by_pod: dict[Record, OperatorPods] = {}
        # Set when the tracked workloads change, or one of them gains a Pod. LeaseTracker clears it.
        self.changed = False

    def state_of(self, pod: Record) -> PodState:
        return self._unusual.get(pod) or PodState(workload_by_name(pod.namespace, pod.name))

    def has_finished(self, pod: Record) -> bool:
        """Whether it is a workload's Pod that has succeeded or failed, as an evicted one has."""
        return pod in self._unusual and self._unusual[pod].finished

    def find(self, namespace: str, name: str) -> Record | None:
        return self._kinds[POD].find(namespace, name) if POD in self._kinds else None

    def track_only(self, workloads: Collection[WorkloadKey]) -> None:
        """Tracks these workloads and no others. One that is new starts with the Pods that the index already has."""
        for workload in self.by_workload.keys() - workloads:
            self.changed = True
            for pod in self.by_workload.pop(workload).pods:
                del self.by_pod[pod]
        added: defaultdict[str, list[str]] = defaultdict(list)
        for workload in workloads:
            if workload not in self.by_workload:
                self.by_workload[workload] = OperatorPods(workload)
                added[workload.namespace].append(workload.name)
                self.changed = True
        for namespace, names in added.items():
            prefixes = tuple(names)
            for pod in self._in_namespace(namespace):
                if pod in self._unusual or pod.name.startswith(prefixes):
                    self._assign(pod, self.state_of(pod))

    def update(self, seen: ObjectVersion) -> None:
        pod, item = seen.record, seen.item
        workload = _controller(pod.namespace, item.metadata)
        state = _NO_WORKLOAD
        if workload is not None:
            status = _STATUS.read(item.parts.get("status"))
            restarted = status.restarted()
            restarts = tuple([(container.name or "", container.restart_count or 0) for container in restarted])
            ready, finished = _READY in (status.conditions or ()), status.phase in ("Succeeded", "Failed")
            state = PodState(workload, ready, finished, restarts)
            # Only a rise counts. The restarts that a Pod has when it is first seen may be months old.
            if restarted and (operator_pods := self.by_pod.get(pod)):
                before = dict(operator_pods.pods[pod].restarts)
                for container, (name, count) in zip(restarted, restarts, strict=True):
                    if count > before.get(name, 0):
                        operator_pods.restarts[container.reason] += count - before.get(name, 0)
        healthy = state.ready and not state.finished and not state.restarts
        if healthy and workload == workload_by_name(pod.namespace, pod.name):
            self._unusual.pop(pod, None)
        else:
            self._unusual[pod] = _interned(state)
        self._assign(pod, state)

    def delete(self, pod: Record) -> None:
        self._unusual.pop(pod, None)
        self._assign(pod, _NO_WORKLOAD)

    def _assign(self, pod: Record, state: PodState) -> None:
        """Files the Pod under its workload, if that is tracked, and removes it from the one that it had before."""
        before, operator_pods = self.by_pod.get(pod), self.by_workload.get(state.workload) if state.workload else None
        if before and before is not operator_pods:
            del before.pods[pod], self.by_pod[pod]
        if operator_pods:
            operator_pods.pods[pod], self.by_pod[pod] = state, operator_pods
            self.changed |= before is not operator_pods

    def _in_namespace(self, namespace: str) -> Iterator[Record]:
        for stream in self._kinds[POD].streams.values() if POD in self._kinds else ():
            yield from stream.namespaces.get(namespace, {}).values()


def _controller(namespace: str, metadata: Metadata) -> WorkloadKey | None:
    """The workload that controls a Pod, by its ownerReferences."""
    for owner in _REFERENCES.read(metadata.owner_references):
        if not owner.controller or not owner.api_version.startswith("apps/"):
            continue
        if owner.kind != "ReplicaSet":
            return WorkloadKey(namespace, owner.name, owner.kind)
        # ReplicaSets are not watched. A Deployment names each after itself and the hash in this label.
        deployment, _, suffix = owner.name.rpartition("-")
        if suffix == _LABELS.read(metadata.labels).pod_template_hash:
            return WorkloadKey(namespace, deployment, DEPLOYMENT)
    return None


@lru_cache(maxsize=4096)
def _interned(state: PodState) -> PodState:
    """One shared copy of equal states, to save memory where many Pods of a workload are alike."""
    return state
