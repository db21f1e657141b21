"""RBAC names ServiceAccounts, but people know an operator by its workload. This finds what runs as each account."""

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
ServiceAccount = tuple[str, str]


class WorkloadKey(NamedTuple):
    """Identifies a Deployment, StatefulSet or DaemonSet."""

    namespace: str
    name: str
    kind: str


class Workload(Struct, eq=False, gc=False):
    """A Deployment, StatefulSet or DaemonSet. If its ServiceAccount changes, a new Workload replaces this one."""

    key: WorkloadKey
    record: Record
    account: ServiceAccount
    # The server's creationTimestamp. Unlike `record.created_at`, it is the same in every replica of the exporter.
    created: str
    desired_pods: int = 0
    # The hash of the spec that was last decoded, so that a status update costs no decoding.
    spec_digest: bytes = b""


class _PodSpec(Struct, frozen=True, rename="camel"):
    """A workload's `spec.template.spec`."""

    service_account_name: str | None = None


class _Template(Struct, frozen=True):
    """A workload's `spec.template`."""

    spec: _PodSpec | None = None


class _Spec(Struct, frozen=True):
    """A workload's `spec`."""

    replicas: int | None = None
    template: _Template | None = None

    @property
    def account_name(self) -> str:
        return (self.template and self.template.spec and self.template.spec.service_account_name) or "default"


class _DaemonSetStatus(Struct, frozen=True, rename="camel"):
    """A DaemonSet's `status`, which says how many Pods it wants, as it has no `spec.replicas`."""

    desired_number_scheduled: int | None = None


_SPEC = PartReader("a workload's spec", _Spec, _Spec())
_DAEMON_SET_STATUS = PartReader("a DaemonSet's status", _DaemonSetStatus, _DaemonSetStatus())


class WorkloadStore:
    """A store of all workloads, indexed by key and by ServiceAccount. A terminating workload counts as deleted."""

    def __init__(self) -> None:
        self.by_key: dict[WorkloadKey, Workload] = {}
        # By namespace, then by the name of the ServiceAccount.
        self.by_namespace: dict[str, dict[str, list[Workload]]] = {}
        # In how many namespaces each name and kind occurs.
        self.name_counts: Counter[tuple[str, str]] = Counter()
        # The accounts that gained or lost a workload. OperatorDirectory clears it.
        self.changed_accounts: set[ServiceAccount] = set()

    def named(self, namespace: str, name: str) -> Workload | None:
        found = (self.by_key.get(WorkloadKey(namespace, name, kind)) for _, kind in WORKLOAD_KINDS)
        return next((workload for workload in found if workload), None)

    def running_as(self, account: ServiceAccount) -> list[Workload]:
        return self.by_namespace.get(account[0], {}).get(account[1], [])

    def update(self, record: Record, item: Item) -> None:
        if record.deleted_at is not None:
            self.delete(record)
            return
        key = _key_of(record)
        workload = self.by_key.get(key)
        if workload is None or workload.spec_digest != record.spec_digest:
            spec = _SPEC.read(item.parts.get("spec"))
            account = (record.namespace, sys.intern(spec.account_name))
            if workload is None or workload.account != account:
                self.delete(record)
                workload = Workload(key, record, account, item.metadata.creation_timestamp or "")
                self._add(workload)
            workload.spec_digest = record.spec_digest
            workload.desired_pods = 1 if spec.replicas is None else spec.replicas
        if key.kind == DAEMON_SET:
            workload.desired_pods = _DAEMON_SET_STATUS.read(item.parts.get("status")).desired_number_scheduled or 0

    def delete(self, record: Record) -> None:
        workload = self.by_key.pop(_key_of(record), None)
        if workload is None:
            return
        self.changed_accounts.add(workload.account)
        namespace, account = workload.account
        accounts = self.by_namespace[namespace]
        accounts[account].remove(workload)
        if not accounts[account]:
            del accounts[account]
        if not accounts:
            del self.by_namespace[namespace]
        self.name_counts[workload.key[1:]] -= 1
        if not self.name_counts[workload.key[1:]]:
            del self.name_counts[workload.key[1:]]

    def _add(self, workload: Workload) -> None:
        namespace, account = workload.account
        self.by_key[workload.key] = workload
        self.by_namespace.setdefault(namespace, {}).setdefault(account, []).append(workload)
        self.name_counts[workload.key[1:]] += 1
        self.changed_accounts.add(workload.account)


def _key_of(record: Record) -> WorkloadKey:
    return WorkloadKey(record.namespace, record.name, record.kind.resource.kind)
