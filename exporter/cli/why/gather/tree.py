"""Finds what is under an object. The API has no index of children, so this lists the likely kinds' metadata."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.objects import SECRET, Obj, key_of, text
from exporter.cli.why.sources import Query, labelled
from exporter.kube.model import Resource
from exporter.kube.selection import BUILT_INS, Selection
from exporter.objects.records import JOB, LEASE, POD, KindKey
from exporter.state.values import dig

SECTION = "Tree"

DEPLOYMENT, REPLICA_SET, STATEFUL_SET = ("apps", "Deployment"), ("apps", "ReplicaSet"), ("apps", "StatefulSet")
DAEMON_SET, CRON_JOB, CONFIG_MAP = ("apps", "DaemonSet"), ("batch", "CronJob"), ("", "ConfigMap")
# The kinds whose selector finds their children, and the kind of those.
_SELECTS = {DEPLOYMENT: REPLICA_SET, REPLICA_SET: POD, STATEFUL_SET: POD, DAEMON_SET: POD, JOB: POD}
_USUAL_CHILDREN = [*(key_of(each) for each in BUILT_INS if key_of(each) != LEASE), CONFIG_MAP, SECRET]
_MAX_CUSTOM_KINDS = 40
_MAX_DEPTH = 6
_MAX_NODES = 2000
# More children of one kind than this are listed, rather than read one by one.
_MAX_GETS = 12


@dataclass(eq=False)
class Node:
    """An object in the tree."""

    obj: Obj
    parent: "Node | None" = None
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> Iterator["Node"]:
        if self.parent is not None:
            yield self.parent
            yield from self.parent.ancestors()


def is_child(obj: Obj, owner: Obj) -> bool:
    """By ownerReference or, as in the daemon, because the owner's spec names it and the owner's operator made it."""
    if obj.owners or obj.kind in (POD, LEASE):
        return obj.is_owned_by(owner)
    makers = obj.roles.spec_writers or obj.roles.everyone - obj.roles.status_writers
    return obj.uid != owner.uid and not makers.isdisjoint(owner.operator_managers) and owner.names(obj.name)


class TreeReader:
    """Reads the tree under one object."""

    def __init__(self, reader: Reader, root: Obj, more_kinds: list[Resource], section: str = SECTION) -> None:
        """`more_kinds` are the custom kinds that may be among the children."""
        self._reader = reader
        self._section = section
        self._seen = {root.uid}
        self.root = Node(root)
        usual = [reader.kinds.by_key[key] for key in _USUAL_CHILDREN if key in reader.kinds.by_key]
        self._kinds = usual + [each for each in more_kinds if Selection().wants(each)][:_MAX_CUSTOM_KINDS]
        # Whatever was listed in the search, children or not, and the kinds that were listed whole.
        self.nearby: dict[str, Obj] = {}
        self.searched: dict[tuple[str, str], Query] = {}

    async def read(self) -> Node:
        await self._expand(self.root, 0)
        return self.root

    async def _expand(self, node: Node, depth: int) -> None:
        for child in sorted(await self._children(node.obj), key=lambda each: each.key):
            if len(self._seen) >= _MAX_NODES or depth >= _MAX_DEPTH:
                self._reader.note(self._section, "the rest of the tree", "too large")
            elif child.uid not in self._seen:
                self._seen.add(child.uid)
                node.children.append(Node(child, node))
        await asyncio.gather(*(self._expand(child, depth + 1) for child in node.children))

    async def _children(self, owner: Obj) -> list[Obj]:
        kinds = self._reader.kinds.by_key
        if owner.resource.custom:
            # Only a cluster-scoped owner can have cluster-scoped children. Its Pods are too many to search.
            possible = [each for each in self._kinds if (each.namespaced if owner.namespace else key_of(each) != POD)]
            return await self._search(owner, possible)
        if owner.kind == CRON_JOB and JOB in kinds:
            return await self._search(owner, [kinds[JOB]])
        if owner.kind not in _SELECTS or (owner.kind == REPLICA_SET and _is_retired(owner)):
            return []
        found = [each for each in await self._selected(owner, _SELECTS[owner.kind]) if each.is_owned_by(owner)]
        if owner.kind == DEPLOYMENT and not found:
            # A dump often has no ReplicaSets. Each is named after its Deployment and a hash.
            pods = await self._selected(owner, POD)
            return [
                pod for pod in pods if any(text(each, "name").rpartition("-")[0] == owner.name for each in pod.owners)
            ]
        return [each for each in found if not (each.kind == REPLICA_SET and _is_retired(each))]

    async def _selected(self, workload: Obj, kind: KindKey) -> list[Obj]:
        if (resource := self._reader.kinds.by_key.get(kind)) is None:
            return []
        labels = dig(workload.body, "spec", "selector", "matchLabels")
        query = Query(resource, workload.namespace, labelled(labels if isinstance(labels, dict) else {}), limit=1000)
        return (await self._reader.select(self._section, query)).objects

    async def _search(self, owner: Obj, kinds: list[Resource]) -> list[Obj]:
        found = await asyncio.gather(*(self._search_kind(owner, resource) for resource in kinds))
        return [child for some in found for child in some]

    async def _search_kind(self, owner: Obj, resource: Resource) -> list[Obj]:
        query = Query(resource, owner.namespace, metadata_only=True)
        listing = await self._reader.select(self._section, query)
        if owner is self.root.obj:
            self.nearby |= {each.uid: each for each in listing.objects}
            if listing.complete:
                self.searched[key_of(resource)] = query
        by_namespace = defaultdict(list)
        for each in listing.objects:
            if is_child(each, owner):
                by_namespace[each.namespace].append(each)
        whole = await asyncio.gather(*(self._in_full(resource, *each) for each in by_namespace.items()))
        return [child for some in whole for child in some]

    async def _in_full(self, resource: Resource, namespace: str, children: list[Obj]) -> list[Obj]:
        if key_of(resource) in (SECRET, CONFIG_MAP):
            return children
        resource = await self._reader.described(resource)
        if len(children) > _MAX_GETS:
            listings = [await self._reader.select(self._section, Query(resource, namespace))]
        else:
            reads = (self._reader.get(self._section, resource, namespace, each.name) for each in children)
            listings = await asyncio.gather(*reads)
        whole = {each.uid: each for listing in listings for each in listing.objects}
        return [whole.get(each.uid, each) for each in children]


def _is_retired(replica_set: Obj) -> bool:
    return dig(replica_set.body, "spec", "replicas") == 0 and not dig(replica_set.body, "status", "replicas")
