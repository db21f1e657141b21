"""The Deployments, StatefulSets and DaemonSets, by name and by the ServiceAccount that they run as."""

import sys
from collections import Counter
from typing import NamedTuple

from msgspec import Struct

from exporter.kube.model import Item
from exporter.objects.records import Record
from exporter.operators.parts import PartReader

DEPLOYMENT, STATEFUL_SET, DAEMON_SET = "Deployment", "StatefulSet", "DaemonSet"
WORKLOAD_KINDS = tuple(("apps", kind) for kind in (DEPLOYMENT, STATEFUL_SET, DAEMON_SET))

# A ServiceAccount's namespace and name.
Account = tuple[str, str]


class WorkloadKey(NamedTuple):
    namespace: str
    name: str
    kind: str


class Workload(Struct, eq=False, gc=False):
    key: WorkloadKey
    record: Record
    account: Account
    # The server's timestamp: unlike the record's, it is the same for every replica.
    created: str
    desired_pods: int = 0
    spec_digest: bytes = b""


class _PodSpec(Struct, frozen=True, rename="camel"):
    service_account_name: str | None = None


class _Template(Struct, frozen=True):
    spec: _PodSpec | None = None


class _Spec(Struct, frozen=True):
    replicas: int | None = None
    template: _Template | None = None

    @property
    def account_name(self) -> str:
        return (self.template and self.template.spec and self.template.spec.service_account_name) or "default"


class _DaemonSetStatus(Struct, frozen=True, rename="camel"):
    desired_number_scheduled: int | None = None


_SPEC = PartReader(_Spec, _Spec())
_DAEMON_SET_STATUS = PartReader(_DaemonSetStatus, _DaemonSetStatus())


class Workloads:
    """One that is being deleted counts as gone."""

    def __init__(self) -> None:
        self.by_key: dict[WorkloadKey, Workload] = {}
        self.by_namespace: dict[str, dict[str, list[Workload]]] = {}
        # In how many namespaces each name and kind occurs.
        self.namesakes: Counter[tuple[str, str]] = Counter()
        # The accounts that gained or lost a workload, until the reader clears it.
        self.changed: set[Account] = set()

    def named(self, namespace: str, name: str) -> Workload | None:
        found = (self.by_key.get(WorkloadKey(namespace, name, kind)) for _, kind in WORKLOAD_KINDS)
        return next((workload for workload in found if workload), None)

    def running_as(self, account: Account) -> list[Workload]:
        return self.by_namespace.get(account[0], {}).get(account[1], [])

    def take(self, record: Record, item: Item) -> None:
        if record.deleted_at is not None:
            self.drop(record)
            return
        key = _key_of(record)
        workload = self.by_key.get(key)
        if workload is None or workload.spec_digest != record.spec:
            spec = _SPEC.read(item.parts.get("spec"))
            account = (record.namespace, sys.intern(spec.account_name))
            if workload is None or workload.account != account:
                self.drop(record)
                workload = Workload(key, record, account, item.metadata.creation_timestamp or "")
                self._add(workload)
            workload.spec_digest = record.spec
            workload.desired_pods = 1 if spec.replicas is None else spec.replicas
        if key.kind == DAEMON_SET:
            workload.desired_pods = _DAEMON_SET_STATUS.read(item.parts.get("status")).desired_number_scheduled or 0

    def drop(self, record: Record) -> None:
        workload = self.by_key.pop(_key_of(record), None)
        if workload is None:
            return
        self.changed.add(workload.account)
        namespace, account = workload.account
        accounts = self.by_namespace[namespace]
        accounts[account].remove(workload)
        if not accounts[account]:
            del accounts[account]
        if not accounts:
            del self.by_namespace[namespace]
        self.namesakes[workload.key[1:]] -= 1
        if not self.namesakes[workload.key[1:]]:
            del self.namesakes[workload.key[1:]]

    def _add(self, workload: Workload) -> None:
        namespace, account = workload.account
        self.by_key[workload.key] = workload
        self.by_namespace.setdefault(namespace, {}).setdefault(account, []).append(workload)
        self.namesakes[workload.key[1:]] += 1
        self.changed.add(workload.account)


def _key_of(record: Record) -> WorkloadKey:
    return WorkloadKey(record.namespace, record.name, record.kind.resource.kind)
