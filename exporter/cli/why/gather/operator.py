"""Finds a kind's operator as the daemon does, but reads workloads only where an account with the rights lives."""

import asyncio
import re
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from exporter.cli.why.gather.rbac import BUILT_IN, SECTION, Rbac
from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.gather.tree import CONFIG_MAP, DEPLOYMENT, Node, TreeReader
from exporter.cli.why.objects import Obj, key_of, maps, text
from exporter.cli.why.snapshot import Snapshot
from exporter.cli.why.sources import Query, named
from exporter.config import Config
from exporter.kube.model import Resource
from exporter.objects.records import LEASE, POD, KindKey
from exporter.operators.directory import Operator
from exporter.operators.leases import Lease, in_use
from exporter.operators.rbac import CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING
from exporter.operators.workloads import WORKLOAD_KINDS, Workload

_MAX_NAMESPACES = 12
_MAX_LOGS = 3
# The API server's words for a 403, whose quotes a log may have escaped.
_REFUSAL = re.compile(
    r'cannot (\w{1,20}) resource \\*"([\w./-]{1,100})\\*" in API group \\*"([\w.-]{0,253})\\*"'
    r'(?: in the namespace \\*"([\w-]{1,63})|( at the cluster scope))?'
)


class Refusal(NamedTuple):
    """A request that an operator's log says was forbidden."""

    verb: str
    group: str
    resource: str
    # Empty for the cluster scope.
    namespace: str


@dataclass
class FoundOperator:
    """An operator, and all that was read of it."""

    name: Operator
    # These two are None once it is deleted.
    workload: Workload | None = None
    tree: Node | None = None
    sees_pods: bool = False
    leases: list[Lease] = field(default_factory=list)
    refusals: Counter[Refusal] = field(default_factory=Counter)

    def __str__(self) -> str:
        return f"{self.name.namespace}/{self.name.name}"

    @property
    def pods(self) -> list[Node]:
        return [node for node in self.tree.walk() if node.obj.kind == POD] if self.tree else []


class OperatorSearch:
    """Reads the candidates for the operator of some kinds into a snapshot, which then chooses among them."""

    def __init__(self, reader: Reader, snapshot: Snapshot, config: Config) -> None:
        self._reader = reader
        self._snapshot = snapshot
        self._stated = [each.namespace for each in config.operators]
        self._workloads: dict[tuple[str, str], Obj] = {}
        self._unread_namespaces: set[str] = set()

    async def read_candidates(self, rbac: Rbac, kinds: list[Resource], objects: list[Obj], home: str = "") -> None:
        groups = {kind.group for kind in kinds}
        grants = [grant for grant in rbac.grants if not groups.isdisjoint(grant.groups())]
        admins = [grant for grant in rbac.grants if "*" in grant.groups() and grant not in grants]
        homes = [home, *self._stated, *(account[0] for grant in (*grants, *admins) for account in grant.accounts())]
        namespaces = [each for each in dict.fromkeys(homes) if each not in ("", "*")]
        if len(namespaces) > _MAX_NAMESPACES:
            self._reader.note(SECTION, "some namespaces with rights to the kind", "too many to read them all")
        queries = [
            Query(BUILT_IN[key], namespace)
            for namespace in namespaces[:_MAX_NAMESPACES]
            for key in (*WORKLOAD_KINDS, LEASE)
        ]
        # An operator that has lost its binding is known only by the name under which it wrote.
        writers = Counter(name for obj in objects for name in obj.operator_managers)
        namesakes = [Query(BUILT_IN[DEPLOYMENT], fields=named(name)) for name, _ in writers.most_common(2)]
        listings = await asyncio.gather(*(self._reader.select(SECTION, query) for query in (*queries, *namesakes)))

        for key in (ROLE, ROLE_BINDING, CLUSTER_ROLE, CLUSTER_ROLE_BINDING, *WORKLOAD_KINDS, LEASE, POD):
            self._snapshot.intake(BUILT_IN[key])
        for kind in kinds:
            self._snapshot.intake(kind)
        self._snapshot.add(each for grant in (*grants, *admins) for each in (grant.role, grant.binding))
        for query, listing in zip((*queries, *namesakes), listings, strict=True):
            self._snapshot.add(listing.objects)
            if key_of(query.resource) in WORKLOAD_KINDS:
                self._workloads |= {(each.namespace, each.name): each for each in listing.objects}
                if not listing.complete:
                    self._unread_namespaces.add(query.namespace)
        self._snapshot.go_live(unseen=[POD])
        self._snapshot.index.tick()

    def operator_of(self, key: KindKey) -> Operator | None:
        """The kind's own. Else that of the rest of its API group, which shows one that has lost its rights to it."""
        primaries = self._snapshot.assembly.operators.primaries()
        own = {operator for kind, operator in primaries.items() if kind.key == key}
        found = own or {operator for kind, operator in primaries.items() if kind.key[0] == key[0]}
        return found.pop() if len(found) == 1 else None

    async def read(self, name: Operator) -> FoundOperator | None:
        """None if it is not there, and might be among what could not be read."""
        directory, obj = self._snapshot.assembly.operators, self._workloads.get((name.namespace, name.name))
        if obj is None or name not in directory.tracked:
            return None if name.namespace in self._unread_namespaces else FoundOperator(name)
        workload = directory.tracked[name]
        leases = Query(BUILT_IN[LEASE], name.namespace)
        tree, listed = await asyncio.gather(
            TreeReader(self._reader, obj, [], SECTION).read(), self._reader.select(SECTION, leases)
        )
        unread = {gap.what for gap in self._reader.gaps if gap.section == SECTION}
        found = FoundOperator(name, workload, tree, sees_pods="pods" not in unread)
        self._snapshot.add([*(node.obj for node in tree.walk()), *listed.objects])
        locks, found.refusals = await asyncio.gather(self._locks(found), self._refusals(found.pods))
        self._snapshot.add(locks)
        self._snapshot.go_live(unseen=[] if found.sees_pods else [POD])
        self._snapshot.index.tick()
        found.leases = in_use(directory.leases.by_owner().get(workload.key, ()))
        return found

    async def _locks(self, operator: FoundOperator) -> list[Obj]:
        """The ConfigMaps that its Pods own, as a leader for life does its lock."""
        resource = self._reader.kinds.by_key.get(CONFIG_MAP)
        if resource is None or len(operator.pods) < 2:
            return []
        listing = await self._reader.select("", Query(resource, operator.name.namespace, metadata_only=True))
        return [each for each in listing.objects if any(each.is_owned_by(pod.obj) for pod in operator.pods)]

    async def _refusals(self, pods: list[Node]) -> Counter[Refusal]:
        """Nothing else is taken from a log, which may hold anything."""
        containers = [
            (pod.obj, text(container, "name"))
            for pod in pods[:_MAX_LOGS]
            if text(pod.obj.body, "spec", "nodeName")
            for container in maps(pod.obj.body, "spec", "containers")[:_MAX_LOGS]
        ]
        logs = await asyncio.gather(*(self._reader.log(SECTION, *each) for each in containers))
        found = (match for log in logs for match in _REFUSAL.finditer(log) if match[4] or match[5])
        return Counter(Refusal(match[1], match[3], match[2], match[4] or "") for match in found)
