"""Every kind that an API server serves, with its short names. Two requests suffice from Kubernetes 1.27 on."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from contextlib import suppress
from urllib.parse import quote

from exporter.cli.why.objects import SECRET, Json, maps, text
from exporter.cli.why.sources import ServedKind, Unavailable
from exporter.common.api_groups import may_be_custom
from exporter.kube.model import Resource

_AGGREGATED = "application/json;g=apidiscovery.k8s.io;v={};as=APIGroupDiscoveryList"
_ACCEPT = ",".join([_AGGREGATED.format("v2"), _AGGREGATED.format("v2beta1"), "application/json"])

# Takes a path and an Accept header.
Fetch = Callable[[str, str], Awaitable[Json]]


async def discover(fetch: Fetch) -> list[ServedKind]:
    """Each kind once, at the most preferred version that has it."""
    core, others = await fetch("/api", _ACCEPT), await fetch("/apis", _ACCEPT)
    if "items" in others:
        found = [*_aggregated(core), *_aggregated(others)]
    else:
        versions = [
            (text(group, "name"), text(each, "version"))
            for group in maps(others, "groups")
            for each in maps(group, "versions")
        ]
        lists = await asyncio.gather(*(_of_version(fetch, *each) for each in [("", "v1"), *versions]))
        found = [kind for some in lists for kind in some]
    unique: dict[tuple[str, str], ServedKind] = {}
    for kind in found:
        unique.setdefault((kind.resource.group, kind.resource.plural), kind)
    return list(unique.values())


def _aggregated(document: Json) -> Iterator[ServedKind]:
    for group in maps(document, "items"):
        for version in maps(group, "versions"):
            for each in maps(version, "resources"):
                if "list" in (each.get("verbs") or ()):
                    yield _kind(
                        text(group, "metadata", "name"),
                        text(version, "version"),
                        text(each, "resource"),
                        text(each, "responseKind", "kind"),
                        namespaced=each.get("scope") == "Namespaced",
                        has_status=any(part.get("subresource") == "status" for part in maps(each, "subresources")),
                        aliases=(text(each, "singularResource"), *(each.get("shortNames") or ())),
                    )


async def _of_version(fetch: Fetch, group: str, version: str) -> list[ServedKind]:
    listed = []
    # An aggregated API whose backend is down must not hide the other groups.
    with suppress(Unavailable):
        path = f"/apis/{quote(group, safe='')}/{quote(version, safe='')}" if group else "/api/v1"
        listed = maps(await fetch(path, "application/json"), "resources")
    names = {text(each, "name") for each in listed}
    return [
        _kind(
            group,
            version,
            text(each, "name"),
            text(each, "kind"),
            namespaced=bool(each.get("namespaced")),
            has_status=f"{text(each, 'name')}/status" in names,
            aliases=(text(each, "singularName"), *(each.get("shortNames") or ())),
        )
        for each in listed
        if "list" in (each.get("verbs") or ())
    ]


def _kind(
    group: str, version: str, plural: str, kind: str, *, namespaced: bool, has_status: bool, aliases: tuple[str, ...]
) -> ServedKind:
    is_secret = (group, kind) == SECRET
    resource = Resource(group, version, plural, kind, namespaced, may_be_custom(group), has_status, is_secret)
    return ServedKind(resource, tuple(filter(None, aliases)))
