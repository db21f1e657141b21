"""Finds custom kinds when CRDs may not be read, through API discovery, which is open to every user."""

import asyncio
import base64
import hashlib
import logging
from typing import TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from exporter.common.api_groups import may_be_custom
from exporter.common.bugs import log_once
from exporter.common.text import printable
from exporter.kube.client import ApiClient
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.failures import Failure, Reason
from exporter.kube.model import Resource

log = logging.getLogger(__name__)

_CONCURRENT_GROUPS = 4

_Document = TypeVar("_Document")
# Each kind's served versions, the one to watch first. The key is `plural.group`, which is also the CRD's name.
Served = dict[str, list[Resource]]


class _GroupVersion(Struct):
    """One version of an API group, as `/apis` lists it."""

    version: str


class _ApiGroup(Struct):
    """One API group with its versions, the preferred one first."""

    name: str
    versions: list[_GroupVersion] | None = None


class _ApiGroupList(Struct):
    """The response of `/apis`."""

    groups: list[_ApiGroup] | None


class _ApiResource(Struct, rename="camel"):
    """One resource of a group version, or a subresource such as `widgets/status`."""

    name: str
    kind: str
    namespaced: bool
    verbs: list[str] | None = None
    storage_version_hash: str | None = None


class _ApiResourceList(Struct):
    """The response of `/apis/GROUP/VERSION`."""

    resources: list[_ApiResource] | None = None


async def discover(client: ApiClient) -> tuple[Served, set[str]]:
    """The custom kinds, and the groups that did not answer."""
    groups = (await _get(client, "/apis", _ApiGroupList)).groups or []
    served: Served = {}
    failed_groups = set()
    slots = asyncio.Semaphore(_CONCURRENT_GROUPS)

    async def visit(group: _ApiGroup) -> None:
        async with slots:
            try:
                async with asyncio.timeout(client.timings.connect):
                    served.update(await _kinds_of(client, group))
            except (Failure, TimeoutError) as error:
                # An aggregated API whose backend is down must not hide the other groups.
                failed_groups.add(group.name)
                reason = error.reason if isinstance(error, Failure) else Reason.TIMEOUT
                consequence = f"Cannot discover the kinds of the API group {printable(group.name)} ({reason})"
                log_once(log, consequence, error, logging.WARNING)

    async with asyncio.TaskGroup() as visits:
        for group in groups:
            if may_be_custom(group.name):
                visits.create_task(visit(group))
    return served, failed_groups


async def _kinds_of(client: ApiClient, group: _ApiGroup) -> Served:
    served: Served = {}
    for version in (each.version for each in group.versions or ()):
        path = f"/apis/{quote(group.name, safe='')}/{quote(version, safe='')}"
        listed = (await _get(client, path, _ApiResourceList)).resources or []
        names = {each.name for each in listed}
        for each in listed:
            if "/" in each.name or not {"list", "watch"} <= set(each.verbs or ()):
                continue
            status = f"{each.name}/status" in names
            resource = Resource(group.name, version, each.name, each.kind, each.namespaced, status_subresource=status)
            versions = served.setdefault(f"{each.name}.{group.name}", [])
            versions.insert(
                0 if each.storage_version_hash == _storage_version_hash(resource) else len(versions), resource
            )
    return served


def _storage_version_hash(resource: Resource) -> str:
    """The `storageVersionHash` that discovery shows if this version is the storage version.

    The API calls the hash opaque. Should its recipe change, nothing matches and the preferred version is watched.
    """
    digest = hashlib.sha256(f"{resource.group}/{resource.version}/{resource.kind}".encode()).digest()
    return base64.b64encode(digest[:8]).decode()


async def _get(client: ApiClient, path: str, document: type[_Document]) -> _Document:
    try:
        return msgspec.json.decode(await client.request("GET", path), type=document)
    except DECODE_ERRORS:
        raise Failure(Reason.MALFORMED, "the answer is not a discovery document") from None
