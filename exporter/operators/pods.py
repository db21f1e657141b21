"""The operators' Pods.

Any workload can become an operator after its Pods were listed. Most Pods are ready, have never restarted and bear their
workload's name, so the index's record says it all, and only the others are noted.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache

from msgspec import Struct

from exporter.kube.model import Item, Metadata, OwnerReference
from exporter.objects.records import POD, Kind, KindKey, Record
from exporter.operators.parts import PartReader
from exporter.operators.workloads import DAEMON_SET, DEPLOYMENT, STATEFUL_SET, WorkloadKey

COMMON_REASONS = ("Completed", "Error", "OOMKilled")
_REASONS = frozenset({*COMMON_REASONS, "ContainerCannotRun", "ContainerStatusUnknown", "StartError"})

# Kubernetes spells template hashes and random suffixes with these letters.
HASH_LETTERS = "456789bcdf"
_SUFFIX = "[bcdfghjklmnpqrstvwxz2456789]{5}"
DEPLOYMENT_POD = re.compile(rf"(.+)-[{HASH_LETTERS}]{{6,10}}-{_SUFFIX}")
_POD_NAMES = (
    (DEPLOYMENT, DEPLOYMENT_POD),
    (STATEFUL_SET, re.compile(r"(.+)-\d{1,4}")),
    (DAEMON_SET, re.compile(rf"(.+)-{_SUFFIX}")),
)


class PodState(Struct, frozen=True, gc=False):
    workload: WorkloadKey | None
    ready: bool = True
    finished: bool = False
    # By container, for those that have restarted.
    restarts: tuple[tuple[str, int], ...] = ()


class OperatorPods:
    """One followed workload's Pods, and their restarts since it has been followed."""

    def __init__(self, workload: WorkloadKey) -> None:
        self.workload = workload
        self.pods: dict[Record, PodState] = {}
        self.restarts = Counter(dict.fromkeys(COMMON_REASONS, 0))

    def readiness(self) -> Counter[bool]:
        return Counter(state.ready for pod, state in self.pods.items() if pod.deleted_at is None and not state.finished)


class _Labels(Struct, frozen=True, rename="kebab"):
    pod_template_hash: str | None = None


class _Condition(Struct, frozen=True, gc=False):
    type: str | None = None
    status: str | None = None


class _Termination(Struct, frozen=True, gc=False):
    reason: str | None = None


class _LastState(Struct, frozen=True, gc=False):
    terminated: _Termination | None = None


class _Container(Struct, frozen=True, gc=False, rename="camel"):
    name: str | None = None
    restart_count: int | None = None
    last_state: _LastState | None = None

    @property
    def reason(self) -> str:
        reason = self.last_state and self.last_state.terminated and self.last_state.terminated.reason
        return "unknown" if not reason or reason == "Unknown" else reason if reason in _REASONS else "other"


class _Status(Struct, frozen=True, gc=False, rename="camel"):
    phase: str | None = None
    conditions: tuple[_Condition | None, ...] | None = None
    init_container_statuses: tuple[_Container | None, ...] | None = None
    container_statuses: tuple[_Container | None, ...] | None = None

    def restarted(self) -> list[_Container]:
        containers = (self.init_container_statuses or ()) + (self.container_statuses or ())
        return [container for container in containers if container and container.restart_count]


_READY = _Condition("Ready", "True")
_NO_WORKLOAD = PodState(None)
_LABELS = PartReader(_Labels, _Labels())
_REFERENCES = PartReader(tuple[OwnerReference, ...], ())
_STATUS = PartReader(_Status, _Status())


def workload_by_name(namespace: str, pod_name: str) -> WorkloadKey | None:
    """The workload whose controller would give a Pod this name."""
    for kind, pattern in _POD_NAMES:
        if match := pattern.fullmatch(pod_name):
            return WorkloadKey(namespace, match[1], kind)
    return None


class Pods:
    def __init__(self, kinds: Mapping[KindKey, Kind]) -> None:
        self._kinds = kinds
        self._unusual: dict[Record, PodState] = {}
        self.crews: dict[WorkloadKey, OperatorPods] = {}
        self.crew_of: dict[Record, OperatorPods] = {}
        # Whether a crew came or went or has a new Pod, until the reader clears it.
        self.changed = False

    def state_of(self, pod: Record) -> PodState:
        return self._unusual.get(pod) or PodState(workload_by_name(pod.namespace, pod.name))

    def find(self, namespace: str, name: str) -> Record | None:
        return self._kinds[POD].find(namespace, name) if POD in self._kinds else None

    def follow(self, workloads: Collection[WorkloadKey]) -> None:
        """From now on, these and no others have crews."""
        for workload in self.crews.keys() - workloads:
            self.changed = True
            for pod in self.crews.pop(workload).pods:
                del self.crew_of[pod]
        newcomers: defaultdict[str, list[str]] = defaultdict(list)
        for workload in workloads:
            if workload not in self.crews:
                self.crews[workload] = OperatorPods(workload)
                newcomers[workload.namespace].append(workload.name)
                self.changed = True
        for namespace, names in newcomers.items():
            prefixes = tuple(names)
            for pod in self._in_namespace(namespace):
                if pod in self._unusual or pod.name.startswith(prefixes):
                    self._enrol(pod, self.state_of(pod))

    def take(self, pod: Record, item: Item) -> None:
        workload = _controller(pod.namespace, item.metadata)
        state = _NO_WORKLOAD
        if workload is not None:
            status = _STATUS.read(item.parts.get("status"))
            restarted = status.restarted()
            restarts = tuple([(container.name or "", container.restart_count or 0) for container in restarted])
            ready, finished = _READY in (status.conditions or ()), status.phase in ("Succeeded", "Failed")
            state = PodState(workload, ready, finished, restarts)
            # What a Pod had when it was first seen happened at some unknown time.
            if restarted and (crew := self.crew_of.get(pod)):
                before = dict(crew.pods[pod].restarts)
                for container, (name, count) in zip(restarted, restarts, strict=True):
                    if count > before.get(name, 0):
                        crew.restarts[container.reason] += count - before.get(name, 0)
        if state.ready and not state.finished and not state.restarts and workload == _presumed(pod):
            self._unusual.pop(pod, None)
        else:
            self._unusual[pod] = _shared(state)
        self._enrol(pod, state)

    def drop(self, pod: Record) -> None:
        self._unusual.pop(pod, None)
        self._enrol(pod, _NO_WORKLOAD)

    def _enrol(self, pod: Record, state: PodState) -> None:
        before, crew = self.crew_of.get(pod), self.crews.get(state.workload) if state.workload else None
        if before and before is not crew:
            del before.pods[pod], self.crew_of[pod]
        if crew:
            crew.pods[pod], self.crew_of[pod] = state, crew
            self.changed |= before is not crew

    def _in_namespace(self, namespace: str) -> Iterator[Record]:
        for stream in self._kinds[POD].streams.values() if POD in self._kinds else ():
            yield from stream.namespaces.get(namespace, {}).values()


def _presumed(pod: Record) -> WorkloadKey | None:
    return workload_by_name(pod.namespace, pod.name)


def _controller(namespace: str, metadata: Metadata) -> WorkloadKey | None:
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
def _shared(state: PodState) -> PodState:
    return state
