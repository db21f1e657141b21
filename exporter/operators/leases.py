"""Finds each operator's leader-election Leases.

A Lease rarely has an ownerReference. What ties it to an operator is its holderIdentity, which by convention contains
the name of the leader's Pod.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from exporter.objects.facts import ObjectVersion
from exporter.objects.records import Record
from exporter.objects.times import parse_time
from exporter.operators.parts import PartReader
from exporter.operators.pods import DEPLOYMENT_POD, HASH_LETTERS, PodTracker, workload_by_name
from exporter.operators.workloads import DEPLOYMENT, WorkloadKey, WorkloadStore

_NODE_LEASE_NAMESPACE = "kube-node-lease"
# The leaseDurationSeconds that controller-runtime defaults to. A shorter one is read as this.
_DEFAULT_DURATION = 15
# A Lease for leader election lasts seconds, or a few minutes at most.
_LONGEST_ELECTION_DURATION = 300
_LONGEST_HOLDER = 512
# The API server truncates generateName to this length, and then adds five random characters.
_LONGEST_NAME_PREFIX = 58

_UUID = re.compile(r"-?[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_TIME_FIELDS = re.compile(rb'"f:(?:renew|acquire)Time"')
_NAME = re.compile(r"[a-z0-9][a-z0-9.-]*")


class _Spec(Struct, frozen=True, gc=False, rename="camel"):
    """A Lease's `spec`."""

    holder_identity: str | None = None
    lease_duration_seconds: int | None = None
    acquire_time: str | None = None
    renew_time: str | None = None


_SPEC = PartReader("a Lease's spec", _Spec, _Spec())


class Lease(Struct, eq=False, gc=False):
    """What is known of one Lease: who holds it, when it was renewed, and which operator it belongs to."""

    record: Record
    spec_digest: bytes = b""
    # The last holderIdentity that was not empty. It stays when the leader releases the Lease.
    holder: str = ""
    # The workload in the Lease's namespace that would give a Pod the holder's name, tracked or not.
    holder_workload: WorkloadKey | None = None
    # The renewTime or acquireTime, which is by the clock of the holder's node.
    stamp: str | None = None
    # When that was written, by the API server's clock.
    renewed: float | None = None
    duration: int = _DEFAULT_DURATION
    owner: WorkloadKey | None = None
    leader_changes: int = 0
    # Whether holderIdentity is set at present.
    held: bool = False
    # Whether any holder has renewed it, as every leader does.
    was_renewed: bool = False

    @property
    def is_plain_lock(self) -> bool:
        """Whether it is a mutex, such as one taken while a node is drained, and so is not expected to be renewed."""
        return self.duration > _LONGEST_ELECTION_DURATION or not (self.held or self.was_renewed)


def in_use(leases: Sequence[Lease]) -> list[Lease]:
    """Those of one operator's Leases that it uses for leader election.

    One that expired while the operator went on renewing another is left out: an upgrade that renames the Lease leaves
    the old one behind for ever.
    """
    leases = [lease for lease in leases if not lease.is_plain_lock]
    latest = max((lease.renewed or 0 for lease in leases), default=0)
    return [lease for lease in leases if lease.renewed and lease.renewed + lease.duration >= latest]


class LeaseTracker:
    """A store of all Leases but the nodes', which works out the tracked operator that each belongs to."""

    def __init__(self, pods: PodTracker, workloads: WorkloadStore) -> None:
        self._pods = pods
        self._workloads = workloads
        self._leases: dict[Record, Lease] = {}
        # The Leases whose holder has changed since their owner was last looked up.
        self._unresolved: set[Lease] = set()
        # Set when a Lease goes to another workload. OperatorInference clears it.
        self.holders_changed = False

    def update(self, seen: ObjectVersion) -> None:
        record, item = seen.record, seen.item
        if record.namespace == _NODE_LEASE_NAMESPACE:
            return
        lease = self._leases.get(record) or self._leases.setdefault(record, Lease(record))
        if lease.spec_digest == record.spec_digest:
            return
        spec = _SPEC.read(item.parts.get("spec"))
        lease.spec_digest = record.spec_digest
        if (stamp := spec.renew_time or spec.acquire_time) != lease.stamp:
            lease.stamp, lease.renewed = stamp, _time_of_renewal(stamp, seen)
        lease.duration = max(spec.lease_duration_seconds or 0, _DEFAULT_DURATION)
        holder = (spec.holder_identity or "")[:_LONGEST_HOLDER]
        lease.held = bool(holder)
        lease.was_renewed |= lease.held and spec.renew_time not in (None, spec.acquire_time)
        if holder and holder != lease.holder:
            lease.leader_changes += lease.owner is not None
            lease.holder = holder
            self._unresolved.add(lease)
            workloads = (workload_by_name(record.namespace, name) for name in _pod_names(holder))
            before, lease.holder_workload = lease.holder_workload, next(filter(None, workloads), None)
            self.holders_changed |= lease.holder_workload != before

    def delete(self, record: Record) -> None:
        if lease := self._leases.pop(record, None):
            self._unresolved.discard(lease)
            self.holders_changed |= lease.holder_workload is not None

    def managers_by_holder(self) -> dict[WorkloadKey, set[str]]:
        """The field managers of each workload's Leases. A program writes its Lease and its objects under one name."""
        managers: defaultdict[WorkloadKey, set[str]] = defaultdict(set)
        for record, lease in self._leases.items():
            if lease.holder_workload:
                managers[lease.holder_workload].update(record.roles.spec_writers)
        return dict(managers)

    def last_renewals(self, managers: Collection[str]) -> dict[WorkloadKey, float]:
        """When each workload last renewed a Lease for leader election that all of these managers have written."""
        renewals: dict[WorkloadKey, float] = {}
        for record, lease in self._leases.items():
            key = lease.holder_workload
            if key and not lease.is_plain_lock and record.roles.spec_writers.issuperset(managers):
                renewals[key] = max(renewals.get(key, 0), lease.renewed or 0)
        return renewals

    def resolve_owners(self) -> None:
        """Looks up the owners of Leases with a new holder, and of ownerless ones that a new Pod may explain."""
        due = list(self._unresolved)
        if self._pods.changed:
            tracked = self._pods.by_workload
            due += [lease for lease in self._leases.values() if lease.owner not in tracked and lease.holder]
        self._unresolved.clear()
        self._pods.changed = False
        if due:
            resolver = _HolderResolver(self._pods, self._workloads)
            for lease in due:
                owner = resolver.workload_of(lease)
                if owner != lease.owner:
                    lease.owner, lease.leader_changes = owner, 0

    def by_owner(self) -> dict[WorkloadKey, list[Lease]]:
        owned = defaultdict(list)
        for lease in self._leases.values():
            if lease.owner is not None:
                owned[lease.owner].append(lease)
        return owned


def _time_of_renewal(stamp: str | None, seen: ObjectVersion) -> float | None:
    """The holder's own time if the API server agrees with it or cannot tell, else the server's.

    Leader election works however wrong a node's clock is, so nobody need have noticed that it is.
    """
    stamped = parse_time(stamp, seen.at)
    if stamped is None:
        return None
    entries = seen.item.metadata.managed_fields
    if seen.witnessed:
        written: float | None = seen.at
    else:
        times = [entry.time or "" for entry in entries if _TIME_FIELDS.search(entry.fields)]
        written = parse_time(max(times, default=None), seen.at)
    return stamped if written is None or abs(stamped - written) <= _DEFAULT_DURATION else written


class _HolderResolver:
    """Finds the tracked workload whose Pod a holderIdentity names. The Lease may be in another namespace."""

    def __init__(self, pods: PodTracker, workloads: WorkloadStore) -> None:
        self._pods = pods
        self._workloads = workloads
        # Across namespaces a name must be unambiguous: a Pod's with a random suffix, or a workload's that occurs once.
        self._by_generated_name = {
            pod.name: operator_pods.workload for pod, operator_pods in pods.by_pod.items() if pod.generated_name
        }
        self._by_unique_name = {key[1:]: key for key in pods.by_workload if workloads.name_counts[key[1:]] == 1}
        # The workloads whose Pods' names the API server may have truncated.
        self._long_named = [
            key for key in pods.by_workload if len(key.name) + len("-0123456789-") > _LONGEST_NAME_PREFIX
        ]

    def workload_of(self, lease: Lease) -> WorkloadKey | None:
        namespace = lease.record.namespace
        for name in _pod_names(lease.holder):
            if pod := self._pods.find(namespace, name):
                workload = self._pods.state_of(pod).workload
                return workload if workload in self._pods.by_workload else None
            if workload := self._by_generated_name.get(name) or self._by_name_alone(namespace, name):
                return workload
        return None

    def _by_name_alone(self, namespace: str, pod_name: str) -> WorkloadKey | None:
        """Infers the workload from the form of a Pod's name, for a Pod that is gone or has not been seen yet."""
        if len(pod_name) == _LONGEST_NAME_PREFIX + 5:
            fitting = [key for key in self._long_named if _is_truncated_prefix(pod_name[:_LONGEST_NAME_PREFIX], key)]
            fitting = [key for key in fitting if key.namespace == namespace] or fitting
            if fitting:
                return fitting[0] if len(fitting) == 1 else None
        local = workload_by_name(namespace, pod_name)
        if local is None or local in self._pods.by_workload:
            return local
        return self._by_unique_name.get(local[1:])


def _is_truncated_prefix(prefix: str, workload: WorkloadKey) -> bool:
    """Whether this is what remains of the generateName of the workload's Pods: `name-`, or `name-hash-`."""
    start = f"{workload.name}-"[:_LONGEST_NAME_PREFIX]
    rest = prefix.removeprefix(start)
    return prefix.startswith(start) and (not rest or (workload.kind == DEPLOYMENT and not rest.strip(HASH_LETTERS)))


def _pod_names(holder: str) -> Iterator[str]:
    """The Pod names that a holderIdentity may contain: `pod`, `pod_uuid`, `pod-uuid`, `namespace/pod`, `pod.service`.

    Only whole names count: the holder `acme-10` is not the Pod `acme-1`.
    """
    for name in _NAME.findall(_UUID.sub(" ", holder)):
        yield name
        if "." in name:
            yield name.partition(".")[0]
        # The hash and random suffix show where the name of a Deployment's Pod ends, even if `-leader` follows.
        if (match := DEPLOYMENT_POD.match(name)) and name.startswith("-", match.end()):
            yield match[0]
