"""Reads from a dump. A dump is seldom whole, so what it has nothing of is unknown, and not absent."""

from contextlib import suppress
from itertools import islice

from exporter.cli.dumps import Dump, item_of, resources_of
from exporter.cli.dumps.kinds import guess_resource
from exporter.cli.why.objects import Json, Obj, key_of, text
from exporter.cli.why.sources import Change, Listing, Query, ServedKind, Unavailable
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import Resource
from exporter.kube.selection import CRDS
from exporter.state.values import dig, find_all

_NOT_THERE = "not in the dump"
# What discovery would tell. A custom kind's short names are in its CRD.
_SHORT_NAMES = {
    "ConfigMap": "cm",
    "CronJob": "cj",
    "DaemonSet": "ds",
    "Deployment": "deploy",
    "Ingress": "ing",
    "Namespace": "ns",
    "PersistentVolumeClaim": "pvc",
    "Pod": "po",
    "PodDisruptionBudget": "pdb",
    "ReplicaSet": "rs",
    "Service": "svc",
    "ServiceAccount": "sa",
    "StatefulSet": "sts",
}


class DumpSource:
    """The `Source` for `--from`."""

    def __init__(self, dump: Dump) -> None:
        self._dump = dump

    def now(self) -> float:
        return self._dump.time.at

    async def kinds(self) -> list[ServedKind]:
        resources = resources_of(self._dump)
        for key in self._dump.kinds():
            if key not in resources and key[1]:
                guess = guess_resource(list(islice(self._dump.objects(*key), 1)))
                resources[key] = Resource(guess.group, guess.version, guess.plural, guess.kind, guess.namespaced, False)
        aliases = {
            (text(crd, "spec", "group"), text(crd, "spec", "names", "kind")): _aliases(dig(crd, "spec", "names"))
            for crd in self._dump.objects(*key_of(CRDS))
        }
        return [
            ServedKind(each, aliases.get(key, ()) if each.custom else (_SHORT_NAMES.get(each.kind, each.plural),))
            for key, each in resources.items()
        ]

    async def get(self, resource: Resource, namespace: str, name: str) -> Obj | None:
        namespace = namespace if resource.namespaced else ""
        self._must_have(resource, namespace)
        found = (_readable(resource, each) for each in self._dump.objects(*key_of(resource), namespace, name))
        return next(filter(None, found), None)

    async def select(self, query: Query) -> Listing:
        resource, namespace = query.resource, query.namespace if query.resource.namespaced else ""
        self._must_have(resource, namespace, anywhere=True)
        bodies = (each for each in self._dump.objects(*key_of(resource), namespace or None) if _matches(each, query))
        objects = list(islice(filter(None, (_readable(resource, each) for each in bodies)), query.limit + 1))
        return Listing(objects[: query.limit], complete=len(objects) <= query.limit)

    async def changes(self, query: Query, seconds: float) -> list[Change]:
        return []

    async def log(self, pod: Obj, container: str) -> str:
        return ""

    def _must_have(self, resource: Resource, namespace: str, *, anywhere: bool = False) -> None:
        """A list may be rightly empty where the dump has the kind elsewhere, and the namespace's Pods."""
        wanted = [(*key_of(resource), namespace or None)]
        if anywhere and namespace and not self._has(*wanted[0]):
            wanted = [(*key_of(resource), None), ("", "Pod", namespace)]
        if not all(self._has(*each) for each in wanted):
            raise Unavailable(_NOT_THERE)

    def _has(self, group: str, kind: str, namespace: str | None) -> bool:
        return next(self._dump.objects(group, kind, namespace), None) is not None


def _aliases(names: object) -> tuple[str, ...]:
    return (text(names, "singular"), *map(text, find_all(names, ("shortNames", "[]"))))


def _matches(body: Json, query: Query) -> bool:
    has_labels = all(text(body, "metadata", "labels", key) == value for key, value in query.labels)
    return has_labels and all(text(body, *path.split(".")) == value for path, value in query.fields)


def _readable(resource: Resource, body: Json) -> Obj | None:
    """None for an object whose metadata Kubernetes would not allow."""
    with suppress(*DECODE_ERRORS):
        item = item_of(body)
        obj = Obj(resource, body)
        obj.item = item
        return obj
    return None
