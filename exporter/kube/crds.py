"""Reads from a CustomResourceDefinition the little that is needed to watch its kind. No I/O."""

import logging
import sys

import msgspec
from msgspec import Raw, Struct

from exporter.common.bugs import log_once
from exporter.common.text import printable
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import ABSENT, Item, Resource

log = logging.getLogger(__name__)

_MAX_COLUMNS = 16
_MAX_COLUMN_LENGTH = 200
_MAX_DESCRIBED_TIMES = 32
MAX_DESCRIPTION = 240


class _Schema(Struct, rename="camel"):
    """A node of an OpenAPI schema, with the keywords that lead to other nodes, and those that describe a time."""

    properties: "dict[str, _Schema | None] | None" = None
    items: "_Schema | None" = None
    additional_properties: "_Schema | bool | None" = None
    keeps_unknown: bool | None = msgspec.field(default=None, name="x-kubernetes-preserve-unknown-fields")
    format: str | None = None
    # Left undecoded, since descriptions are most of a schema and few are needed.
    description: Raw = ABSENT


class _Validation(Struct, rename={"root": "openAPIV3Schema"}):
    """A CRD's `spec.versions[].schema`."""

    root: _Schema | None = None


class _Subresources(Struct):
    """A CRD's `spec.versions[].subresources`."""

    status: dict[str, Raw] | None = None


class _Column(Struct, rename="camel"):
    """An entry of a CRD's `spec.versions[].additionalPrinterColumns`."""

    name: str = ""
    json_path: str = ""


class _Version(Struct, rename="camel"):
    """An entry of a CRD's `spec.versions`. The schema is large, and is decoded only for the version that is watched."""

    name: str
    served: bool | None = None
    storage: bool | None = None
    subresources: _Subresources | None = None
    additional_printer_columns: list[_Column] | None = None
    schema: Raw = ABSENT


class _Spec(Struct):
    """A CRD's `spec`."""

    group: str
    scope: str
    versions: list[_Version] | None = None


class _AcceptedNames(Struct):
    """A CRD's `status.acceptedNames`: the names under which the kind is really served."""

    plural: str = ""
    kind: str = ""


class _Condition(Struct):
    """An entry of a CRD's `status.conditions`."""

    type: str = ""
    status: str = ""


class _Status(Struct, rename="camel"):
    """A CRD's `status`."""

    conditions: list[_Condition] | None = None
    accepted_names: _AcceptedNames | None = None


def resource_of(crd: Item) -> Resource | None:
    """The kind that a CRD defines, or None while the CRD is not established or serves no version."""
    status = msgspec.json.decode(crd.parts.get("status", b"null"), type=_Status | None)
    if not status or not status.accepted_names or _Condition("Established", "True") not in (status.conditions or ()):
        return None
    spec = msgspec.json.decode(crd.parts["spec"], type=_Spec)
    served = [version for version in spec.versions or () if version.served]
    if not served:
        return None
    # The storage version is preferred, because reading it needs no conversion webhook.
    version = next((version for version in served if version.storage), served[0])
    root = _schema_of(version.schema, crd.metadata.name)
    return Resource(
        group=spec.group,
        version=version.name,
        plural=status.accepted_names.plural,
        kind=status.accepted_names.kind,
        namespaced=spec.scope == "Namespaced",
        status_subresource=version.subresources is not None and version.subresources.status is not None,
        map_fields=_map_fields(root),
        columns=_status_columns(version.additional_printer_columns or []),
        time_descriptions=_time_descriptions(root),
        status_has_fields=root is None or _status_has_fields(root),
    )


def _status_has_fields(root: _Schema) -> bool:
    status = (root.properties or {}).get("status")
    if status is None:
        return bool(root.keeps_unknown)
    return bool(status.properties or status.additional_properties or status.keeps_unknown)


def _status_columns(columns: list[_Column]) -> tuple[tuple[str, str], ...]:
    return tuple(
        (column.name, column.json_path)
        for column in columns
        if column.json_path.startswith(".status.") and len(column.name) + len(column.json_path) <= _MAX_COLUMN_LENGTH
    )[:_MAX_COLUMNS]


def _schema_of(validation: Raw, crd_name: str) -> _Schema | None:
    if not validation:
        return None
    try:
        decoded = msgspec.json.decode(validation, type=_Validation | None)
    except DECODE_ERRORS as error:
        consequence = f"Cannot read the schema of the CRD {printable(crd_name)}, so its maps are not told from fields"
        log_once(log, consequence, error, logging.WARNING)
        return None
    return decoded.root if decoded else None


def _time_descriptions(root: _Schema | None) -> tuple[tuple[str, str], ...]:
    """Those of the status, outermost first. The description of a condition's transition time tells nothing."""
    found = []
    to_visit = [("status", (root.properties or {}).get("status"))] if root else []
    for path, schema in to_visit:
        if schema is None or path.endswith(".lastTransitionTime"):
            continue
        if schema.format == "date-time" and schema.description:
            found.append((path, str(msgspec.json.decode(schema.description))[:MAX_DESCRIPTION]))
        to_visit.extend((f"{path}.{name}", child) for name, child in (schema.properties or {}).items())
        to_visit.append((f"{path}[]", schema.items))
    return tuple(found[:_MAX_DESCRIBED_TIMES])


def _map_fields(root: _Schema | None) -> frozenset[str]:
    """The paths at which a schema declares a map with free keys, through `additionalProperties`."""
    found = set()
    to_visit = list((root.properties or {}).items()) if root else []
    while to_visit:
        path, schema = to_visit.pop()
        if schema is None:
            continue
        to_visit.extend((f"{path}.{name}", child) for name, child in (schema.properties or {}).items())
        to_visit.append((f"{path}[]", schema.items))
        if schema.additional_properties:
            found.add(sys.intern(path))  # Interned: all kinds that embed a Pod template have the same paths.
        if isinstance(schema.additional_properties, _Schema):
            to_visit.append((f"{path}.*", schema.additional_properties))
    return frozenset(found)
