"""Finds operators that may have no leader because a dead Pod still holds their lock.

Under "leader for life" election the leader makes a ConfigMap that its Pod owns, and the others wait until that is
collected. An evicted Pod is not deleted, so they wait for ever, and are Ready all the while.
"""

import re

from msgspec import Struct

from exporter.kube.model import OwnerReference
from exporter.objects.facts import ObjectVersion, Observer, Write
from exporter.objects.managers import time_of_status
from exporter.objects.records import LEASE, POD, Kind, Record, uid_hash
from exporter.operators.directory import Operator, OperatorDirectory
from exporter.operators.leases import in_use
from exporter.operators.parts import PartReader

CONFIG_MAP = ("", "ConfigMap")
# A status write that arrives this soon after a Pod's end may be that Pod's last.
_LAST_WRITES = 5.0
_LOCK_NAME = re.compile(r"(?:^|[-.])(?:lock|leader)(?:$|[-.])")
_REFERENCES = PartReader("a ConfigMap's ownerReferences", tuple[OwnerReference, ...], ())


class Vacancy(Struct, frozen=True):
    """An operator without a Lease that has written no status since one of its Pods died."""

    since: float
    # The ConfigMap that the dead Pod owns. None where ConfigMaps are not watched, which leaves only a suspicion.
    lock: Record | None


class LockTracker(Observer):
    """Keeps the ConfigMaps that look like locks, when Pods ended, and when each kind's status was last written."""

    def __init__(self, operators: OperatorDirectory) -> None:
        self._operators = operators
        # For each lock, the hash of its Pod's UID.
        self._holders: dict[Record, int] = {}
        self._ended_at: dict[Record, float] = {}
        self._status_written_at: dict[Kind, float] = {}
        operators.on_built_in.append(self._built_in_changed)

    def _built_in_changed(self, seen: ObjectVersion) -> None:
        kind = seen.record.kind
        if kind.key == POD:
            self._pod_changed(seen)
        elif kind.key == CONFIG_MAP:
            self._config_map_changed(seen)

    def written(self, write: Write) -> None:
        if self._ended_at and write.touched_status:
            self._status_written_at[write.record.kind] = write.at

    def forgotten(self, record: Record) -> None:
        self._holders.pop(record, None)
        self._ended_at.pop(record, None)

    def kind_closed(self, kind: Kind) -> None:
        self._status_written_at.pop(kind, None)

    def vacancy_of_kind(self, kind: Kind) -> Vacancy | None:
        operator = self._operators.primary(kind) if self._ended_at else None
        return self.vacancy(operator) if operator else None

    def vacancy(self, operator: Operator) -> Vacancy | None:
        """None also where a watch that it rests on is down. It changes no state."""
        directory = self._operators
        workload = directory.tracked.get(operator)
        if workload is None:
            return None
        pods = directory.pods.by_workload[workload.key].pods
        ends = {pod.uid: self._ended_at[pod] for pod in pods if pod in self._ended_at}
        streams = [directory.stream_of(key, operator.namespace) for key in (POD, LEASE)]
        if not ends or not all(stream and stream.live for stream in streams):
            return None
        vacancy = self._by_locks(operator, {pod.uid for pod in pods}, ends)
        if vacancy is None or in_use(directory.leases.by_owner().get(workload.key, ())):
            return None
        kinds = [kind for kind, primary in directory.primaries().items() if primary == operator]
        is_silent = all(
            kind.up and self._status_written_at.get(kind, 0.0) < vacancy.since + _LAST_WRITES for kind in kinds
        )
        return vacancy if kinds and is_silent else None

    def _by_locks(self, operator: Operator, pods: set[int], ends: dict[int, float]) -> Vacancy | None:
        stream = self._operators.stream_of(CONFIG_MAP, operator.namespace)
        if stream is None:
            return Vacancy(max(ends.values()), None)
        locks = {lock: holder for lock, holder in self._holders.items() if holder in pods}
        # A lock in a live Pod's hands shows that the others are leftovers.
        if not stream.live or not locks or not ends.keys() >= set(locks.values()):
            return None
        lock = min(locks, key=lambda lock: lock.name)
        return Vacancy(ends[locks[lock]], lock)

    def _pod_changed(self, seen: ObjectVersion) -> None:
        pod = seen.record
        if pod.deleted_at is not None:
            # On a node that is lost, a Pod stays terminating.
            self._ended_at.setdefault(pod, pod.deleted_at)
        elif pod not in self._ended_at and self._operators.pods.has_finished(pod):
            written = None if seen.witnessed else time_of_status(seen.item.metadata.managed_fields, seen.at)
            self._ended_at[pod] = written or seen.at

    def _config_map_changed(self, seen: ObjectVersion) -> None:
        record = seen.record
        owners = _REFERENCES.read(seen.item.metadata.owner_references)
        is_empty = seen.item.parts.keys().isdisjoint(("data", "binaryData"))
        if len(owners) == 1 and owners[0].kind == "Pod" and (is_empty or _LOCK_NAME.search(record.name)):
            self._holders[record] = uid_hash(owners[0].uid)
        else:
            self._holders.pop(record, None)
