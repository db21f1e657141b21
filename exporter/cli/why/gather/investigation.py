"""Puts a `Case` together. What does not depend on something else is read side by side."""

import asyncio
from collections import Counter

from exporter.cli.why.case import Case
from exporter.cli.why.gather.operator import FoundOperator, OperatorSearch
from exporter.cli.why.gather.rbac import Rbac, read_rbac
from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.gather.references import read_references
from exporter.cli.why.gather.tree import Node, TreeReader, is_child
from exporter.cli.why.objects import Obj, key_of, text
from exporter.cli.why.replay import Replay
from exporter.cli.why.snapshot import Snapshot, is_about
from exporter.cli.why.sources import Change, Query, named
from exporter.config import Config
from exporter.kube.model import Resource
from exporter.objects.records import POD
from exporter.operators.directory import Operator
from exporter.operators.workloads import WORKLOAD_KINDS
from exporter.signals.rollouts.blame import Blame
from exporter.state import vocabulary
from exporter.state.judge import Judge

_CHANGES = "Recent changes"
_SAMPLE = 200
_MAX_OPERATED_KINDS = 30
_MAX_REPLAYED_KINDS = 8
_MAX_NAMESPACES = 5
_MAX_OWNERS = 5
# Words of a workload's name that tie it to no API group.
_COMMON_WORDS = frozenset({"operator", "controller", "manager", "kubernetes", "k8s", "io", "com", "org", "dev", "app"})


class Investigation:
    """Reads the case of an object, or of an operator."""

    def __init__(self, reader: Reader, config: Config, judge: Judge) -> None:
        self._reader = reader
        self._config = config
        self._judge = judge
        self._now = reader.source.now

    async def of(self, subject: Obj) -> Case:
        if subject.kind in WORKLOAD_KINDS and (case := await self.of_operator(subject)):
            return case
        return await self._of_object(subject)

    async def of_operator(self, workload: Obj) -> Case | None:
        """None if the workload is no operator. For one that may have been deleted, its name alone will do."""
        name = Operator(workload.namespace, workload.name)
        kinds = self._kinds_it_may_operate(workload, await read_rbac(self._reader, [name.namespace]))
        if not kinds:
            return None
        samples = dict(await asyncio.gather(*map(self._sample, kinds)))
        objects = [obj for some in samples.values() for obj in some]
        busiest = [namespace for namespace, _ in Counter(obj.namespace for obj in objects).most_common(_MAX_NAMESPACES)]
        rbac = await read_rbac(self._reader, [name.namespace, *busiest])
        snapshot = self._snapshot(objects)
        search = OperatorSearch(self._reader, snapshot, self._config)
        await search.read_candidates(rbac, list(samples), objects, home=name.namespace)
        operated = {kind: some for kind, some in samples.items() if search.operator_of(key_of(kind)) == name}
        if not (operated or name in snapshot.assembly.operators.tracked) or not (operator := await search.read(name)):
            return None

        objects = [obj for some in operated.values() for obj in some]
        tree, telling = operator.tree or Node(workload), _most_telling(snapshot, objects, self._now())
        largest = sorted((kind for kind in operated if operated[kind]), key=lambda kind: -len(operated[kind]))
        example, events, changes = await asyncio.gather(
            self._example(telling),
            self._events([tree]),
            self._changes([Query(kind) for kind in largest[:_MAX_REPLAYED_KINDS]]),
        )
        return Case(
            now=self._now(),
            limits=self._config.thresholds,
            tree=tree,
            snapshot=snapshot,
            findings=snapshot.findings(),
            replay=Replay(self._config, self._judge, [], changes, self._now()),
            rbac=rbac,
            operator=operator,
            events=events,
            operated=operated,
            example=example,
        )

    async def _example(self, obj: Obj | None) -> Case | None:
        return await self._of_object(obj) if obj else None

    async def _of_object(self, subject: Obj) -> Case:
        reader, is_custom = self._reader, subject.resource.custom
        rbac, siblings, references, owners = await asyncio.gather(
            self._rbac_around(subject), self._siblings(subject), read_references(reader, subject), self._owners(subject)
        )
        trees = TreeReader(reader, subject, self._possible_children(subject, rbac) if is_custom else [])
        tree = await trees.read()
        related = [*owners, *(each.target for each in references if each.target and each.target.resource.custom)]
        snapshot = self._snapshot([*(node.obj for node in tree.walk()), *siblings, *related])
        operator, changes = await asyncio.gather(
            self._operator(snapshot, rbac, subject, siblings), self._changes(_what_to_watch(trees))
        )
        changes = [each for each in changes if each.obj.uid == subject.uid or is_child(each.obj, subject)]
        newer = [each.obj for each in changes if each.obj.uid == subject.uid and each.obj.version > subject.version]
        tree.obj = newer[-1] if newer else subject
        snapshot.add(newer[-1:])
        snapshot.go_live(unseen=[] if operator and operator.sees_pods else [POD])
        current = [node.obj for node in (tree, *tree.children)]
        return Case(
            events=await self._events([tree, *([operator.tree] if operator and operator.tree else [])]),
            now=self._now(),
            limits=self._config.thresholds,
            tree=tree,
            snapshot=snapshot,
            findings=snapshot.findings(),
            replay=Replay(self._config, self._judge, current, changes, self._now()),
            rbac=rbac,
            operator=operator,
            owners=owners,
            references=references,
            siblings=siblings,
            nearby=list(trees.nearby.values()),
            searched=frozenset(trees.searched),
        )

    def _snapshot(self, objects: list[Obj]) -> Snapshot:
        snapshot = Snapshot(self._config, self._judge, self._now)
        snapshot.add(objects)
        return snapshot

    async def _rbac_around(self, subject: Obj) -> Rbac:
        return await read_rbac(self._reader, [subject.namespace]) if subject.resource.custom else Rbac([], frozenset())

    async def _operator(
        self, snapshot: Snapshot, rbac: Rbac, subject: Obj, siblings: list[Obj]
    ) -> FoundOperator | None:
        if not subject.resource.custom:
            return None
        search = OperatorSearch(self._reader, snapshot, self._config)
        group = [kind for kind in self._reader.kinds.custom() if kind.group == subject.resource.group]
        await search.read_candidates(rbac, group, [subject, *siblings])
        name = search.operator_of(subject.kind)
        return await search.read(name) if name else None

    async def _siblings(self, subject: Obj) -> list[Obj]:
        if not subject.resource.custom:
            return []
        queries = (Query(subject.resource, each, limit=_SAMPLE) for each in dict.fromkeys((subject.namespace, "")))
        listings = await asyncio.gather(*(self._reader.select("", query) for query in queries))
        return list({obj.uid: obj for each in listings for obj in each.objects if obj.uid != subject.uid}.values())

    async def _sample(self, kind: Resource) -> tuple[Resource, list[Obj]]:
        kind = await self._reader.described(kind)
        return kind, (await self._reader.select("Kinds", Query(kind, limit=_SAMPLE))).objects

    async def _owners(self, obj: Obj) -> list[Obj]:
        owners: list[Obj] = []
        while obj.owners and len(owners) < _MAX_OWNERS:
            reference = max(obj.owners, key=lambda each: each.get("controller") is True)
            key = (text(reference, "apiVersion").rpartition("/")[0], text(reference, "kind"))
            if (kind := self._reader.kinds.by_key.get(key)) is None:
                break
            kind = await self._reader.described(kind)
            found = (await self._reader.get("Tree", kind, obj.namespace, text(reference, "name"))).objects
            if not found or not obj.is_owned_by(found[0]):
                break
            owners.append(obj := found[0])
        return owners

    async def _events(self, trees: list[Node]) -> list[Obj]:
        if (kind := self._reader.kinds.by_key.get(("", "Event"))) is None:
            return []
        objects = {node.obj.uid: node.obj for tree in trees for node in tree.walk()}
        # The Events of a cluster-scoped object are in `default`.
        namespaces = list(dict.fromkeys(obj.namespace or "default" for obj in objects.values()))[:_MAX_NAMESPACES]
        queries = (Query(kind, namespace, fields=(("type", "Warning"),)) for namespace in namespaces)
        listings = await asyncio.gather(*(self._reader.select("Events", query) for query in queries))
        return [obj for each in listings for obj in each.objects if text(obj.body, "involvedObject", "uid") in objects]

    async def _changes(self, queries: list[Query]) -> list[Change]:
        found = await asyncio.gather(*(self._reader.changes(_CHANGES, query) for query in queries))
        return [change for some in found for change in some]

    def _possible_children(self, subject: Obj, rbac: Rbac) -> list[Resource]:
        """The kinds of its own API group, and those that a role for that group names."""
        own = subject.resource.group
        roles = [grant for grant in rbac.grants if own in grant.groups() and grant.may_write(own)]
        others = {group for grant in roles for group in grant.groups() if grant.may_write(group)}
        found = [kind for kind in self._reader.kinds.custom() if kind.group == own or kind.group in others]
        return sorted(found, key=lambda kind: kind.group != own)

    def _kinds_it_may_operate(self, workload: Obj, rbac: Rbac) -> list[Resource]:
        """By its rights, and by its name: its rights may be to everything, in other namespaces, or gone."""
        account = text(workload.body, "spec", "template", "spec", "serviceAccountName") or "default"
        if workload.spec:
            grants = [grant for grant in rbac.grants if grant.is_for((workload.namespace, account))]
        else:
            grants = [grant for grant in rbac.grants if workload.namespace in dict(grant.accounts())]
        groups = {group for grant in grants for group in grant.groups() if grant.may_write(group)}
        words = set(vocabulary.words(workload.name)) - _COMMON_WORDS
        custom = self._reader.kinds.custom()
        by_name = [kind for kind in custom if not words.isdisjoint((*kind.group.split("."), kind.kind.lower()))]
        by_rights = [kind for kind in custom if kind.group in groups]
        return list(dict.fromkeys((*by_rights, *by_name)))[:_MAX_OPERATED_KINDS]


def _what_to_watch(trees: TreeReader) -> list[Query]:
    """The object, and the kinds of its children. Of a kind that has none, metadata is enough to show a deletion."""
    subject = trees.root.obj
    present = {node.obj.kind for node in trees.root.children}
    return [
        Query(subject.resource, subject.namespace, fields=named(subject.name)),
        *(
            query._replace(metadata_only=key not in present)
            for key, query in trees.searched.items()
            if key != subject.kind and (key != POD or key in present)
        ),
    ]


def _most_telling(snapshot: Snapshot, objects: list[Obj], now: float) -> Obj | None:
    """An object that is unanswered, else in some trouble not of its own making, else the one edited last."""
    findings = [each for each in snapshot.findings() if each.measurement.labels.get("blame") != Blame.OBJECT]
    findings.sort(key=lambda each: (each.rule.alert != "OperatorUnresponsive", -(each.measurement.value or 0.0)))
    troubled = (obj for finding in findings for obj in objects if is_about(finding, obj))
    return next(troubled, None) or max(objects, key=lambda obj: obj.edited_at(now), default=None)
