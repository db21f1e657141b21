"""Gives a dump's kinds and objects the form in which the daemon gets them from the API server."""

from contextlib import suppress
from itertools import islice

from exporter.cli.dumps.contents import Object, text_of, type_of
from exporter.cli.dumps.layouts import AGGREGATED_GROUPS
from exporter.cli.dumps.store import Dump, encode
from exporter.common.api_groups import may_be_custom
from exporter.kube.crds import resource_of
from exporter.kube.events import DECODE_ERRORS, decode_item
from exporter.kube.model import Item, Resource
from exporter.kube.selection import BUILT_INS, CONFIG_MAPS, CRDS, SECRETS
from exporter.state.values import dig, find_all

# How many objects are looked at to guess what a missing CRD would say.
_SAMPLE = 20


def resources_of(dump: Dump) -> dict[tuple[str, str], Resource]:
    """By group and kind: the built-in kinds that the daemon can watch, and every custom kind in the dump.

    A custom kind is described by its CRD if that is there, and otherwise by its objects.
    """
    resources = [*BUILT_INS, CONFIG_MAPS, SECRETS]
    for crd in dump.objects(CRDS.group, CRDS.kind):
        # A CRD of the retired v1beta1 may have another shape. Its objects then speak for themselves.
        with suppress(*DECODE_ERRORS, KeyError):
            resources += filter(None, [resource_of(item_of(crd))])
    by_kind = {(resource.group, resource.kind): resource for resource in resources}
    for group, kind in dump.kinds():
        if (group, kind) not in by_kind and kind and may_be_custom(group) and group not in AGGREGATED_GROUPS:
            by_kind[group, kind] = guess_resource(list(islice(dump.objects(group, kind), _SAMPLE)))
    return by_kind


def guess_resource(objects: list[Object]) -> Resource:
    """What some objects of one custom kind tell of it."""
    group, version, kind = type_of(objects[0])
    return Resource(
        group,
        version,
        _plural(kind.lower()),
        kind,
        namespaced=any(dig(found, "metadata", "namespace") for found in objects),
        status_subresource=not any(map(is_status_written_with_spec, objects)),
    )


def item_of(found: Object) -> Item:
    """An object as the index takes it. Raises ValueError if its metadata is not what Kubernetes allows."""
    metadata = found.get("metadata")
    if isinstance(metadata, dict):
        texts = {key: text_of(metadata[key]) for key in ("name", "namespace", "resourceVersion") if key in metadata}
        found = found | {"metadata": metadata | texts}
    return decode_item(encode(found))


def is_status_written_with_spec(found: Object) -> bool:
    """Whether managedFields show a status written through the object itself, so with no status subresource."""
    entries = find_all(found, ("metadata", "managedFields", "[]"))
    return all(dig(entry, "subresource") != "status" for entry in entries) and any(
        dig(entry, "fieldsV1", "f:status") for entry in entries
    )


def _plural(word: str) -> str:
    if word.endswith(("s", "x", "ch", "sh")):
        return f"{word}es"
    return f"{word[:-1]}ies" if word.endswith("y") and word[-2:-1] not in "aeiou" else f"{word}s"
