"""Finds the objects that a spec names, by the API's conventions for references, and looks whether they exist."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import islice
from typing import Any

from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.kinds import Kinds
from exporter.cli.why.objects import Obj, text, walk
from exporter.cli.why.sources import Query, named
from exporter.findings.wording import qualified
from exporter.kube.model import Resource
from exporter.state import vocabulary

SECTION = "References"

_MAX_REFERENCES = 40
_NAME = re.compile(r"[a-z0-9]([a-z0-9.:-]{0,251}[a-z0-9])?")
# The endings of keys that say "this is a reference" after the kind, as in `issuerRef` and `secretKeyRef`.
_ENDING = re.compile(r"(Key)?(Refs?|References?|Names?)$")
# Keys that do not spell out their kind.
_USUAL_KINDS = {"backendRefs": "Service", "parentRefs": "Gateway", "claimName": "PersistentVolumeClaim"}
# These are references even where the key has no such ending, as in `imagePullSecrets` and `existingSecret`.
_PLAIN_KINDS = ("Secret", "ConfigMap")
# `serviceName` and `nodeName` often name something that need not exist as an object.
_NEVER_BY_NAME = ("Service", "Node", "Pod", "Role", "Job", "Event", "Endpoints", "Namespace")
_EMBEDDED_KIND = re.compile(r"^kind: *[\"']?(\w+)", re.MULTILINE)
_EMBEDDED_NAME = re.compile(r"^metadata: *\r?\n(?: .*\n){0,20}? {2}name: *[\"']?([^\s\"']+)", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    """A field that names another object."""

    path: str
    resource: Resource
    # Empty for a cluster-scoped kind, and where the object may be in any namespace.
    namespace: str
    name: str
    # The spec holds the object's manifest, so the operator is to make it.
    is_template: bool = False
    target: Obj | None = None
    is_missing: bool = False
    # An existing name that is nearly the same.
    similar: str = ""

    def __str__(self) -> str:
        return f"{self.resource.kind} {qualified(self.namespace, self.name)}"

    @property
    def may_be_output(self) -> bool:
        """Whether it may name what the operator is to write, as a Certificate's `secretName` does."""
        path = self.path.lower()
        return self.is_template or path == "spec.secretname" or "write" in path or "target" in path


async def read_references(reader: Reader, obj: Obj) -> list[Reference]:
    unique = {str(each): each for each in islice(references_in(obj, reader.kinds), 10 * _MAX_REFERENCES)}
    return await asyncio.gather(*(_look_up(reader, each) for each in islice(unique.values(), _MAX_REFERENCES)))


def references_in(obj: Obj, kinds: Kinds) -> Iterator[Reference]:
    for keys, value in walk(obj.spec):
        if not keys:
            continue
        for kind, name in _manifests(value):
            if (resource := _choose(kinds.called(kind), obj)) and _NAME.fullmatch(name):
                yield Reference(".".join(keys), resource, "", name, is_template=True)
        name = value if isinstance(value, str) else text(value, "name")
        is_optional = isinstance(value, dict) and value.get("optional") is True
        if _NAME.fullmatch(name) and not is_optional and (resource := _kind_meant(keys[-1], value, obj, kinds)):
            namespace = (text(value, "namespace") or obj.namespace) if resource.namespaced else ""
            if not namespace or _NAME.fullmatch(namespace):
                yield Reference(".".join(keys), resource, namespace, name)


def _manifests(value: Any) -> Iterator[tuple[str, str]]:
    """The kind and name of each whole manifest that a value holds, as a map or as YAML text."""
    if text(value, "apiVersion") and text(value, "kind"):
        yield text(value, "kind"), text(value, "metadata", "name")
    elif isinstance(value, str) and "metadata:" in value:
        for document in value.split("\n---"):
            if (kind := _EMBEDDED_KIND.search(document)) and (name := _EMBEDDED_NAME.search(document)):
                yield kind[1], name[1]


def _kind_meant(key: str, value: Any, obj: Obj, kinds: Kinds) -> Resource | None:
    stem = _ENDING.sub("", key)
    if kind := text(value, "kind"):
        group = text(value, "group") or text(value, "apiGroup") or text(value, "apiVersion").rpartition("/")[0]
        found = [each for each in kinds.called(kind) if each.group == group or not group]
        return _choose(found, obj) if stem != key else None
    if key in _USUAL_KINDS:
        return _choose(kinds.called(_USUAL_KINDS[key]), obj)
    words = vocabulary.words(stem)
    # The longest ending that is a kind: `tlsSecretName` means a Secret, and `secretStoreRef` a SecretStore.
    for ending in ("".join(words[start:]) for start in range(len(words))):
        own = (each for each in kinds.called(ending) if ending in (each.kind.lower(), each.plural))
        if resource := _choose([each for each in own if not each.custom or each.group == obj.resource.group], obj):
            if stem == key:
                is_plain = resource.kind in _PLAIN_KINDS and (isinstance(value, dict) or words[0] == "existing")
                return resource if is_plain or (resource.custom and isinstance(value, dict)) else None
            by_name = key.endswith(("Name", "Names"))
            return None if by_name and (resource.kind in _NEVER_BY_NAME or resource.kind == obj.kind[1]) else resource
    return None


def _choose(found: list[Resource], obj: Obj) -> Resource | None:
    """Of several kinds with one name, a built-in one, else that of the object's own group."""
    for some in ([each for each in found if not each.group], [each for each in found if each.group == obj.kind[0]]):
        if some:
            return some[0]
    return found[0] if len(found) == 1 else None


async def _look_up(reader: Reader, reference: Reference) -> Reference:
    resource, namespace = reference.resource, reference.namespace
    if resource.namespaced and not namespace:
        query = Query(resource, fields=named(reference.name), metadata_only=True)
        listing = await reader.select(SECTION, query)
    else:
        listing = await reader.get(SECTION, await reader.described(resource), namespace, reference.name)
    if listing.objects or not listing.complete:
        return replace(reference, target=next(iter(listing.objects), None))
    others = await reader.select("", Query(resource, namespace, metadata_only=True, limit=500))
    similar = get_close_matches(reference.name, [each.name for each in others.objects], n=1, cutoff=0.75)
    return replace(reference, is_missing=True, similar="".join(similar))
