"""Finds custom kinds through API discovery, which every user may read, where CRDs may not be."""

import asyncio
import base64
import hashlib
from typing import TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from exporter.common.api_groups import may_be_custom
from exporter.kube.client import ApiClient
from exporter.kube.events import UNDECODABLE
from exporter.kube.failures import Failure, Reason
from exporter.kube.model import Resource

_AT_ONCE = 4

_Answer = TypeVar("_Answer")
# By a kind's `plural.group`, which is also its CRD's name: the versions that are served, the best first.
Served = dict[str, list[Resource]]


class _Version(Struct):
    version: str


class _Group(Struct):
    name: str
    versions: list[_Version] | None = None


class _Groups(Struct):
    groups: list[_Group] | None


class _ApiResource(Struct, rename="camel"):
    name: str
    kind: str
    namespaced: bool
    verbs: list[str] | None = None
    storage_version_hash: str | None = None


class _ApiResources(Struct):
    resources: list[_ApiResource] | None = None


async def discover(client: ApiClient) -> tuple[Served, set[str]]:
    """The custom kinds, and the groups that did not answer."""
    groups = (await _get(client, "/apis", _Groups)).groups or []
    served: Served = {}
    silent = set()
    slots = asyncio.Semaphore(_AT_ONCE)

    async def visit(group: _Group) -> None:
        async with slots:
            try:
                async with asyncio.timeout(client.timings.connect):
                    served.update(await _kinds_of(client, group))
            except (Failure, TimeoutError):
                silent.add(group.name)

    async with asyncio.TaskGroup() as visits:
        for group in groups:
            if may_be_custom(group.name):
                visits.create_task(visit(group))
    return served, silent


async def _kinds_of(client: ApiClient, group: _Group) -> Served:
    served: Served = {}
    for version in (each.version for each in group.versions or ()):
        path = f"/apis/{quote(group.name, safe='')}/{quote(version, safe='')}"
        listed = (await _get(client, path, _ApiResources)).resources or []
        names = {each.name for each in listed}
        for each in listed:
            if "/" in each.name or not {"list", "watch"} <= set(each.verbs or ()):
                continue
            status = f"{each.name}/status" in names
            resource = Resource(group.name, version, each.name, each.kind, each.namespaced, status_subresource=status)
            versions = served.setdefault(f"{each.name}.{group.name}", [])
            versions.insert(0 if each.storage_version_hash == _storage_hash(resource) else len(versions), resource)
    return served


def _storage_hash(resource: Resource) -> str:
    """What discovery shows if this is the storage version. Should it never match, the preferred version is used."""
    digest = hashlib.sha256(f"{resource.group}/{resource.version}/{resource.kind}".encode()).digest()
    return base64.b64encode(digest[:8]).decode()


async def _get(client: ApiClient, path: str, answer: type[_Answer]) -> _Answer:
    try:
        return msgspec.json.decode(await client.request("GET", path), type=answer)
    except UNDECODABLE:
        raise Failure(Reason.MALFORMED, "the answer is not a discovery document") from None
