"""Judges a dump's objects as the daemon judges its first lists, with the clock stopped at the dump's time.

A list from the API server is complete, and a dump need not be. So whatever rests on an object's absence needs a second
witness here.
"""

from collections import Counter
from collections.abc import Iterator

from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.dumps import Dump, Object, item_of
from exporter.cli.dumps.contents import text_of
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.scope import within_scope
from exporter.common.text import printable
from exporter.config import Config
from exporter.config.model import StatedOperator
from exporter.findings import wording
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.model import Overview
from exporter.findings.overview import build_overview
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import Resource
from exporter.kube.selection import Selection
from exporter.objects.intake import Intake
from exporter.objects.records import LEASE, POD, KindKey, Record
from exporter.operators.rbac import CLUSTER_ROLE_BINDING, ROLE
from exporter.operators.workloads import DEPLOYMENT, Workload
from exporter.state.judge import Judge
from exporter.state.values import dig, find_all

_DEPLOYMENTS = ("apps", DEPLOYMENT)


class Snapshot:
    """An assembly that has listed a dump's objects."""

    def __init__(
        self, dump: Dump, resources: dict[KindKey, Resource], selection: Selection, judge: Judge, config: Config
    ) -> None:
        self._dump = dump
        self._resources = resources
        self._selection = selection
        self._present = set(dump.kinds())
        # Whether it has what tells operators from other workloads.
        self.has_rbac_and_workloads = {CLUSTER_ROLE_BINDING, _DEPLOYMENTS} <= self._present
        # Whether some custom resources have no managedFields, and those whose trouble therefore has no age.
        self.lacks_managers = False
        self.undated: list[Record] = []
        stated = (*config.operators, *(() if self.has_rbac_and_workloads else _installed_by_olm(dump)))
        assembly = Assembly(replace(config, canaries=(), operators=stated), judge, lambda: dump.time.at)
        self.operators = assembly.operators
        self._index = assembly.index
        self._silences = assembly.silences
        self._evaluator = FindingEvaluator(assembly.collect, self._index.clock, config.thresholds, config.severities)

    def judge(self, progress: ProgressBar) -> Overview:
        watched = [*self._selection.built_ins(), *(each for each in self._resources.values() if each.custom)]
        watched = list(filter(self._selection.wants, watched))
        for number, resource in enumerate(watched):
            progress.judging(number / len(watched), f"{number} of {len(watched)} kinds")
            for namespace in self._scopes(resource):
                self._list(resource, namespace)
        self._index.tick()
        for namespace in self._namespaces_with_pods_left_out():
            Intake(self._index, self._resources[POD], namespace).down(wording.NOT_IN_DUMP)
        self._index.tick()
        self._evaluator.evaluate(ready=True)
        self._evaluator.findings = within_scope(self._evaluator, self._index, self._selection)
        overview = build_overview(self._evaluator, self._index, self._silences.summaries())
        # A built-in kind of which it has no object may be empty, or may not have been collected.
        kinds = [each if each.objects or each.custom else replace(each, objects=None) for each in overview.kinds]
        return replace(overview, kinds=kinds)

    def _scopes(self, resource: Resource) -> list[str]:
        if (resource.group, resource.kind) != ROLE or self._selection.namespaces or self.has_rbac_and_workloads:
            return list(self._selection.scopes)
        # As for an install in some namespaces, operators are then chosen knowing that ClusterRoles are out of sight.
        return sorted({_namespace(role) or "default" for role in self._dump.objects(*ROLE)} | {"default"})

    def _list(self, resource: Resource, namespace: str) -> None:
        key = (resource.group, resource.kind)
        intake = Intake(self._index, resource, namespace)
        intake.list_started()
        # Without Deployments, each Lease would look like the leftover of a deleted operator.
        if key != LEASE or _DEPLOYMENTS in self._present:
            for found in self._dump.objects(*key, namespace or None, version=resource.version):
                self._take(intake, key, found)
        intake.list_finished()
        intake.up()

    def _take(self, intake: Intake, key: KindKey, found: Object) -> None:
        try:
            item = item_of(found)
        except DECODE_ERRORS:
            name = wording.qualified(_namespace(found), text_of(dig(found, "metadata", "name")))
            self._dump.complain(f"{printable(key[1])} {printable(name)} is left out: its metadata is malformed")
            return
        intake.listed(item)
        record = self._index.kinds[key].find(item.metadata.namespace, item.metadata.name)
        if record is None:
            return
        # These serve only to compare the next version, and none will come. They are a fifth of a record's memory.
        record.status_digest = record.manager_stamps = b""
        if record.kind.custom and not item.metadata.managed_fields:
            self._note_lack_of_managers(record)

    def _note_lack_of_managers(self, record: Record) -> None:
        self.lacks_managers = True
        is_lagging = record.lag_counts and (record.observed_generation or record.generation) < record.generation
        if (is_lagging and not record.is_at_rest) or record.unconverged_since == self._dump.time.at:
            self.undated.append(record)
        if record.generation > 1:
            # Nothing says when it was edited, so the edit may well be what broke it.
            record.regression = None

    def _namespaces_with_pods_left_out(self) -> set[str]:
        if POD not in self._index.kinds:
            return set()
        return {each.key.namespace for each in self.operators.tracked.values() if self._lacks_pods(each)}

    def _lacks_pods(self, workload: Workload) -> bool:
        """Whether the dump has fewer of its Pods than its own status counts as ready."""
        key = workload.key
        status = dig(next(self._dump.objects("apps", key.kind, key.namespace, key.name)), "status")
        if not dig(status, "observedGeneration"):
            return POD not in self._present
        ready = dig(status, "readyReplicas") or dig(status, "numberReady")
        return isinstance(ready, int) and len(self.operators.pods.by_workload[key].pods) < ready


def _namespace(found: Object) -> str:
    return text_of(dig(found, "metadata", "namespace"))


def _installed_by_olm(dump: Dump) -> Iterator[StatedOperator]:
    """A must-gather has little RBAC. But a ClusterServiceVersion names the kinds that it owns, and its Deployment."""
    claims = set()
    for version in dump.objects("operators.coreos.com", "ClusterServiceVersion"):
        names = find_all(version, ("spec", "install", "spec", "deployments", "[]", "name"))
        if len(names) == 1 and dig(version, "status", "reason") != "Copied":
            for owned in find_all(version, ("spec", "customresourcedefinitions", "owned", "[]")):
                kind = f"{text_of(dig(owned, 'kind'))}.{text_of(dig(owned, 'name')).partition('.')[2]}"
                claims.add((kind, _namespace(version), text_of(names[0])))
    rivals = Counter(kind for kind, _, _ in claims)
    return (
        StatedOperator(kind=kind, namespace=ns, name=name) for kind, ns, name in sorted(claims) if rivals[kind] == 1
    )
