"""Whose each Lease is, told by the Pod that its holderIdentity names."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from exporter.kube.model import Item
from exporter.objects.records import Record
from exporter.objects.times import moment
from exporter.operators.parts import PartReader
from exporter.operators.pods import DEPLOYMENT_POD, HASH_LETTERS, Pods, workload_by_name
from exporter.operators.workloads import DEPLOYMENT, WorkloadKey, Workloads

_NODE_HEARTBEATS = "kube-node-lease"
_USUAL_DURATION = 15
# Elections last seconds, or a few minutes at most.
_LONGEST_TERM = 300
_LONGEST_HOLDER = 512
# The server cuts a generated name's stem here, and adds five random letters.
_LONGEST_STEM = 58

_UUID = re.compile(r"-?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*")


class _Spec(Struct, frozen=True, gc=False, rename="camel"):
    holder_identity: str | None = None
    lease_duration_seconds: int | None = None
    acquire_time: str | None = None
    renew_time: str | None = None


_SPEC = PartReader(_Spec, _Spec())


class Lease(Struct, eq=False, gc=False):
    record: Record
    spec_digest: bytes = b""
    # The last holder, also after it let go.
    holder: str = ""
    renewed: float | None = None
    duration: int = _USUAL_DURATION
    owner: WorkloadKey | None = None
    leader_changes: int = 0
    held: bool = False
    # Whether any holder has renewed it, as every leader does.
    was_renewed: bool = False

    @property
    def is_mere_lock(self) -> bool:
        return self.duration > _LONGEST_TERM or not (self.held or self.was_renewed)


def in_use(leases: Sequence[Lease]) -> list[Lease]:
    """Leaves out mere locks, and those that ran out while their operator went on renewing another."""
    leases = [lease for lease in leases if not lease.is_mere_lock]
    latest = max((lease.renewed or 0 for lease in leases), default=0)
    return [lease for lease in leases if lease.renewed and lease.renewed + lease.duration >= latest]


class Leases:
    def __init__(self, pods: Pods, workloads: Workloads) -> None:
        self._pods = pods
        self._workloads = workloads
        self._leases: dict[Record, Lease] = {}
        self._unsettled: set[Lease] = set()

    def take(self, record: Record, item: Item, now: float) -> None:
        if record.namespace == _NODE_HEARTBEATS:
            return
        lease = self._leases.get(record) or self._leases.setdefault(record, Lease(record))
        if lease.spec_digest == record.spec:
            return
        spec = _SPEC.read(item.parts.get("spec"))
        lease.spec_digest = record.spec
        lease.renewed = moment(spec.renew_time or spec.acquire_time, now)
        lease.duration = max(spec.lease_duration_seconds or 0, _USUAL_DURATION)
        holder = (spec.holder_identity or "")[:_LONGEST_HOLDER]
        lease.held = bool(holder)
        lease.was_renewed |= lease.held and spec.renew_time not in (None, spec.acquire_time)
        if holder and holder != lease.holder:
            lease.leader_changes += lease.owner is not None
            lease.holder = holder
            self._unsettled.add(lease)

    def drop(self, record: Record) -> None:
        if lease := self._leases.pop(record, None):
            self._unsettled.discard(lease)

    def settle(self) -> None:
        """Finds the owners of Leases that changed hands, and of those that a new Pod or operator may explain."""
        due = list(self._unsettled)
        if self._pods.changed:
            crews = self._pods.crews
            due += [lease for lease in self._leases.values() if lease.owner not in crews and lease.holder]
        self._unsettled.clear()
        self._pods.changed = False
        if due:
            holders = _Holders(self._pods, self._workloads)
            for lease in due:
                owner = holders.workload_of(lease)
                if owner != lease.owner:
                    lease.owner, lease.leader_changes = owner, 0

    def by_owner(self) -> dict[WorkloadKey, list[Lease]]:
        owned = defaultdict(list)
        for lease in self._leases.values():
            if lease.owner is not None:
                owned[lease.owner].append(lease)
        return owned


class _Holders:
    """Looks a holder up among the followed workloads. A Lease need not be in its operator's namespace."""

    def __init__(self, pods: Pods, workloads: Workloads) -> None:
        self._pods = pods
        self._workloads = workloads
        self._generated = {pod.name: crew.workload for pod, crew in pods.crew_of.items() if pod.generated_name}
        self._unique = {key[1:]: key for key in pods.crews if workloads.namesakes[key[1:]] == 1}
        self._long_named = [key for key in pods.crews if len(key.name) + len("-0123456789-") > _LONGEST_STEM]

    def workload_of(self, lease: Lease) -> WorkloadKey | None:
        namespace = lease.record.namespace
        for name in _pod_names(lease.holder):
            if pod := self._pods.find(namespace, name):
                workload = self._pods.state_of(pod).workload
                return workload if workload in self._pods.crews else None
            if workload := self._generated.get(name) or self._by_name_alone(namespace, name):
                return workload
        return None

    def _by_name_alone(self, namespace: str, pod_name: str) -> WorkloadKey | None:
        """For a Pod that is gone, or not seen yet."""
        if len(pod_name) == _LONGEST_STEM + 5:
            fitting = [key for key in self._long_named if _is_cut_stem(pod_name[:_LONGEST_STEM], key)]
            fitting = [key for key in fitting if key.namespace == namespace] or fitting
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        local = workload_by_name(namespace, pod_name)
        if local is None or local in self._pods.crews:
            return local
        return self._unique.get(local[1:])


def _is_cut_stem(stem: str, workload: WorkloadKey) -> bool:
    start = f"{workload.name}-"[:_LONGEST_STEM]
    rest = stem.removeprefix(start)
    return stem.startswith(start) and (not rest or (workload.kind == DEPLOYMENT and not rest.strip(HASH_LETTERS)))


def _pod_names(holder: str) -> Iterator[str]:
    """Whole names only: `pod`, `pod_uuid`, `pod-uuid`, `namespace/pod`, `pod.service.namespace`."""
    for name in _NAME.findall(_UUID.sub(" ", holder)):
        yield name
        if "." in name:
            yield name.partition(".")[0]
        # Two random parts end a Deployment's Pod's name beyond doubt, even before a suffix such as `-leader`.
        if (match := DEPLOYMENT_POD.match(name)) and name.startswith("-", match.end()):
            yield match[0]
