"""RBAC names ServiceAccounts, but people know an operator by its workload. This finds what runs as each account."""

from collections import Counter
from typing import NamedTuple

from msgspec import Raw, Struct

from exporter.kube.model import ABSENT
from exporter.objects.facts import ObjectVersion
from exporter.objects.records import Record
from exporter.objects.times import parse_time
from exporter.operators.parts import PartReader
from exporter.operators.rollouts import TemplateChange, listed_change, witnessed_change
from exporter.operators.templates import Template, read_template, read_version_label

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
    template: Template
    template_hash: int
    template_change: TemplateChange
    # Its own `app.kubernetes.io/version`.
    version_label: str = ""
    desired_pods: int = 0
    # The hashes of the spec and metadata that were last decoded, so that a status update costs no decoding.
    spec_digest: bytes = b""
    metadata_digest: bytes = b""

    @property
    def version(self) -> str:
        return self.version_label or self.template.version


class _Spec(Struct, frozen=True):
    """A workload's `spec`."""

    replicas: int | None = None
    template: Raw = ABSENT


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
        # Those that came, went, or run another program. OperatorDirectory clears it.
        self.changed: set[Workload] = set()

    def named(self, namespace: str, name: str) -> Workload | None:
        found = (self.by_key.get(WorkloadKey(namespace, name, kind)) for _, kind in WORKLOAD_KINDS)
        return next((workload for workload in found if workload), None)

    def only_one_named(self, name: str) -> Workload | None:
        """The workload of this name, if the whole cluster has exactly one."""
        if sum(self.name_counts[name, kind] for _, kind in WORKLOAD_KINDS) != 1:
            return None
        return next(filter(None, (self.named(namespace, name) for namespace in self.by_namespace)))

    def running_as(self, account: ServiceAccount) -> list[Workload]:
        return self.by_namespace.get(account[0], {}).get(account[1], [])

    def update(self, seen: ObjectVersion) -> None:
        record, item = seen.record, seen.item
        if record.deleted_at is not None:
            self.delete(record)
            return
        key = _key_of(record)
        workload = self.by_key.get(key)
        if workload is None or workload.spec_digest != record.spec_digest:
            spec = _SPEC.read(item.parts.get("spec"))
            template_hash = hash(bytes(spec.template))
            if workload is None or workload.template_hash != template_hash:
                workload = self._with_template(workload, seen, read_template(spec.template, key.name), template_hash)
            workload.spec_digest = record.spec_digest
            workload.desired_pods = 1 if spec.replicas is None else spec.replicas
        if workload.metadata_digest != record.metadata_digest:
            workload.metadata_digest = record.metadata_digest
            workload.version_label = read_version_label(item.metadata.labels)
        if key.kind == DAEMON_SET:
            workload.desired_pods = _DAEMON_SET_STATUS.read(item.parts.get("status")).desired_number_scheduled or 0

    def delete(self, record: Record) -> None:
        workload = self.by_key.pop(_key_of(record), None)
        if workload is None:
            return
        self.changed.add(workload)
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

    def _with_template(self, known: Workload | None, seen: ObjectVersion, template: Template, hashed: int) -> Workload:
        """The workload, now that it has a new Pod template or is seen for the first time."""
        record, created = seen.record, seen.item.metadata.creation_timestamp or ""
        if seen.witnessed and known:
            change = witnessed_change(seen.item, seen.at)
        else:
            change = listed_change(seen.item, parse_time(created, seen.at) or record.created_at, seen.at)
        account = (record.namespace, template.account_name)
        if known is None or known.account != account:
            self.delete(record)
            workload = Workload(_key_of(record), record, account, created, template, hashed, change)
            self._add(workload)
            return workload
        if known.template.program != template.program:
            self.changed.add(known)
        known.template, known.template_hash, known.template_change = template, hashed, change
        return known

    def _add(self, workload: Workload) -> None:
        namespace, account = workload.account
        self.by_key[workload.key] = workload
        self.by_namespace.setdefault(namespace, {}).setdefault(account, []).append(workload)
        self.name_counts[workload.key[1:]] += 1
        self.changed.add(workload)


def _key_of(record: Record) -> WorkloadKey:
    return WorkloadKey(record.namespace, record.name, record.kind.resource.kind)
