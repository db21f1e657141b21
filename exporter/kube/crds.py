"""Reads from a CustomResourceDefinition the little that is needed to watch its kind. No I/O."""

import sys

import msgspec
from msgspec import Raw, Struct

from exporter.kube.events import UNDECODABLE
from exporter.kube.model import ABSENT, Item, Resource


class _Schema(Struct, rename="camel"):
    properties: "dict[str, _Schema | None] | None" = None
    items: "_Schema | None" = None
    additional_properties: "_Schema | bool | None" = None


class _Validation(Struct, rename={"root": "openAPIV3Schema"}):
    root: _Schema | None = None


class _Subresources(Struct):
    status: dict[str, Raw] | None = None


class _Version(Struct):
    name: str
    served: bool | None = None
    storage: bool | None = None
    subresources: _Subresources | None = None
    schema: Raw = ABSENT


class _Spec(Struct):
    group: str
    scope: str
    versions: list[_Version] | None = None


class _Names(Struct):
    plural: str = ""
    kind: str = ""


class _Condition(Struct):
    type: str = ""
    status: str = ""


class _Status(Struct, rename="camel"):
    conditions: list[_Condition] | None = None
    accepted_names: _Names | None = None


def resource_of(crd: Item) -> Resource | None:
    """None while the server does not serve the kind."""
    status = msgspec.json.decode(crd.parts.get("status", b"null"), type=_Status | None)
    if not status or not status.accepted_names or _Condition("Established", "True") not in (status.conditions or ()):
        return None
    spec = msgspec.json.decode(crd.parts["spec"], type=_Spec)
    served = [version for version in spec.versions or () if version.served]
    if not served:
        return None
    # The storage version needs no conversion webhook.
    version = next((version for version in served if version.storage), served[0])
    return Resource(
        group=spec.group,
        version=version.name,
        plural=status.accepted_names.plural,
        kind=status.accepted_names.kind,
        namespaced=spec.scope == "Namespaced",
        status_subresource=version.subresources is not None and version.subresources.status is not None,
        map_fields=_map_fields(version.schema),
    )


def _map_fields(validation: Raw) -> frozenset[str]:
    try:
        root = msgspec.json.decode(validation, type=_Validation).root
    except UNDECODABLE:
        return frozenset()
    found = set()
    waiting = list((root.properties or {}).items()) if root else []
    while waiting:
        path, schema = waiting.pop()
        if schema is None:
            continue
        waiting.extend((f"{path}.{name}", child) for name, child in (schema.properties or {}).items())
        waiting.append((f"{path}[]", schema.items))
        if schema.additional_properties:
            found.add(sys.intern(path))  # Kinds that embed a Pod template have the same paths.
        if isinstance(schema.additional_properties, _Schema):
            waiting.append((f"{path}.*", schema.additional_properties))
    return frozenset(found)
