"""Reads from an API server, with GET requests alone, each of which has a deadline."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote

import msgspec
from aiohttp import ClientResponse
from msgspec.structs import replace

from exporter.cli.why.objects import Json, Obj, maps, text
from exporter.cli.why.sources import Change, Listing, Query, ServedKind, Unavailable
from exporter.cli.why.sources.discovery import discover
from exporter.kube.client import ANY_TYPE, JSON, ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.collection import Collection
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.failures import Failure, Reason
from exporter.kube.model import Resource

FORBIDDEN = "forbidden to you"

_PAGE = 500
_CONCURRENT_REQUESTS = 16
# All reading ends after this many timeouts, however many requests depend on one another.
_TIMEOUTS_IN_ALL = 3
_MAX_WATCH_BYTES = 16 << 20
_LOG = {"tailLines": "300", "limitBytes": str(1 << 20)}
# The refusal of a watch that starts too early ends with the earliest version that the watch cache would accept.
_EARLIEST_VERSION = re.compile(r"too old resource version: \d+ \((\d+)\)")
_WATCH_ATTEMPTS = 8


class _Missing(Unavailable):
    """A 404."""


class ClusterSource:
    """The `Source` for a live cluster."""

    def __init__(self, client: ApiClient, clock: ServerClock, timeout: float, watch_seconds: float) -> None:
        self._client = client
        self._clock = clock
        self._timeout = timeout
        self._time_in_all = _TIMEOUTS_IN_ALL * timeout + 2 * watch_seconds
        self._deadline = time.monotonic() + self._time_in_all
        self._slots = asyncio.Semaphore(_CONCURRENT_REQUESTS)

    def now(self) -> float:
        return self._clock()

    async def kinds(self) -> list[ServedKind]:
        return await discover(self._fetch)

    async def get(self, resource: Resource, namespace: str, name: str) -> Obj | None:
        if name in ("", ".", "..") or "/" in name or "%" in name:
            return None  # No object can have such a name, and it would lead to another path.
        collection = Collection(resource, namespace if resource.namespaced else "")
        try:
            body = await self._fetch(f"{collection.path}/{quote(name, safe='')}", collection.watch_media_type)
        except _Missing:
            return None
        return Obj(resource, body)

    async def select(self, query: Query) -> Listing:
        collection, objects, token = _collection(query), [], ""
        last_page_by = time.monotonic() + self._timeout / 2
        while True:
            params = _selectors(query) | {"limit": str(min(query.limit, _PAGE)), "continue": token}
            page = await self._fetch(collection.path, collection.list_media_type, params)
            objects += [Obj(collection.resource, each) for each in maps(page, "items")]
            token = text(page, "metadata", "continue")
            if not token or len(objects) >= query.limit or time.monotonic() > last_page_by:
                return Listing(objects, complete=not token)

    async def changes(self, query: Query, seconds: float) -> list[Change]:
        """The watch cache keeps at least the last hundred changes of each kind, however old. This starts with those."""
        collection, version, refused_at = _collection(query), 1, 0
        for _ in range(_WATCH_ATTEMPTS):
            events = await self._watch(query, str(version), seconds)
            if not events or events[0].get("type") != "ERROR":
                break
            if not (earliest := _EARLIEST_VERSION.search(text(events[0], "object", "message"))):
                return await self._coming_changes(query, seconds)
            # On a busy kind the cache moves on between the refusal and the next try, so that aims further ahead.
            moved = int(earliest[1]) - refused_at if refused_at else 0
            refused_at = int(earliest[1])
            version = refused_at + 2 * moved
        else:
            return await self._coming_changes(query, seconds)
        return _as_changes(collection.resource, events)

    async def log(self, pod: Obj, container: str) -> str:
        path = f"{Collection(pod.resource, pod.namespace).path}/{quote(pod.name, safe='')}/log"
        async with self._in_time():
            body = await self._client.request("GET", path, params=_LOG | {"container": container}, accept=ANY_TYPE)
        return body.decode(errors="replace")

    async def _coming_changes(self, query: Query, seconds: float) -> list[Change]:
        collection = _collection(query)
        page = await self._fetch(collection.path, collection.list_media_type, {"limit": "1"})
        events = await self._watch(query, text(page, "metadata", "resourceVersion"), seconds)
        return _as_changes(collection.resource, events)

    async def _watch(self, query: Query, version: str, seconds: float) -> list[Json]:
        collection = _collection(query)
        params = _selectors(query) | {"watch": "true", "resourceVersion": version}
        async with (
            self._in_time(more=seconds),
            self._client.open("GET", collection.path, params=params, accept=collection.watch_media_type) as response,
        ):
            *lines, _unfinished = (await _read_for(response, seconds)).split(b"\n")
            return [_decode(line) for line in lines]

    async def _fetch(self, path: str, accept: str = JSON, params: Mapping[str, str] | None = None) -> Json:
        async with self._slots, self._in_time():
            while True:
                try:
                    return _decode(await self._client.request("GET", path, params=params, accept=accept))
                except Failure as failure:
                    if failure.reason is not Reason.THROTTLED:
                        raise
                    await asyncio.sleep(failure.retry_after or 1)

    @asynccontextmanager
    async def _in_time(self, more: float = 0.0) -> AsyncIterator[None]:
        """Gives a request its deadline, and turns whatever goes wrong into `Unavailable`."""
        try:
            async with asyncio.timeout(min(self._timeout + more, self._deadline - time.monotonic())):
                yield
        except TimeoutError:
            raise Unavailable("no answer within --request-timeout") from None
        except Failure as failure:
            if failure.reason is Reason.NOT_FOUND:
                raise _Missing("not served") from None
            raise Unavailable(FORBIDDEN if failure.reason is Reason.FORBIDDEN else str(failure)) from None


async def _read_for(response: ClientResponse, seconds: float) -> bytes:
    received = bytearray()
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while len(received) < _MAX_WATCH_BYTES and (chunk := await response.content.readany()):
                received += chunk
    return bytes(received)


def _decode(body: bytes) -> Json:
    try:
        return msgspec.json.decode(body, type=Json)
    except DECODE_ERRORS:
        raise Unavailable("the answer cannot be decoded") from None


def _as_changes(resource: Resource, events: list[Json]) -> list[Change]:
    wanted = ("ADDED", "MODIFIED", "DELETED")
    return [Change(each["type"], Obj(resource, each["object"])) for each in events if each.get("type") in wanted]


def _collection(query: Query) -> Collection:
    resource = replace(query.resource, metadata_only=True) if query.metadata_only else query.resource
    return Collection(resource, query.namespace if resource.namespaced else "")


def _selectors(query: Query) -> dict[str, str]:
    def joined(pairs: tuple[tuple[str, str], ...]) -> str:
        return ",".join(key + "=" + re.sub(r"[\\,=]", r"\\\g<0>", value) for key, value in pairs)

    return {"labelSelector": joined(query.labels), "fieldSelector": joined(query.fields)}
