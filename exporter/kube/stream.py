"""List and watch for one collection: four states and one step function."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import NoReturn, Protocol

from exporter.common.bugs import describe_bug
from exporter.kube.backoff import Backoff
from exporter.kube.chunks import ChunkReader
from exporter.kube.client import ApiClient
from exporter.kube.collection import Collection
from exporter.kube.events import EventReader
from exporter.kube.failures import Failure, Reason
from exporter.kube.guard import GuardedSink
from exporter.kube.listing import Lister
from exporter.kube.slots import ListSlots

# Watches that the server accepts and then breaks off at the same version, before a list is tried instead.
STUCK_WATCHES = 5
_SETTLE_SLICES = 4


class State(Enum):
    LIST = auto()  # There is no version to watch from.
    CONFIRM = auto()  # Just listed; down until the watch proves to work.
    RESUME = auto()  # After a failure; down until the watch has delivered what was missed.
    FOLLOW = auto()  # Up.


class Health(Protocol):
    def up(self) -> None: ...

    def down(self, failure: Failure) -> None: ...


class Stream:
    def __init__(
        self, client: ApiClient, collection: Collection, sink: GuardedSink, health: Health, slots: ListSlots
    ) -> None:
        self._client = client
        self._timings = client.timings
        self._collection = collection
        self._sink = sink
        self._health = health
        self._lister = Lister(client, collection, sink, slots)
        self._backoff = Backoff(client.timings)
        self._state = State.LIST
        self._version = ""
        self._up_since = 0.0
        self._fruitless_watches = 0

    async def run(self) -> NoReturn:
        while True:
            await asyncio.sleep(await self._step())

    async def _step(self) -> float:
        """Makes one list or one watch, and returns how long to wait before the next."""
        try:
            if self._state is State.LIST:
                self._version = await self._lister.list_all()
                self._state, self._fruitless_watches = State.CONFIRM, 0
            else:
                await self._watch()
        except Failure as failure:
            return self._fail(failure)
        except Exception as error:
            return self._fail(Failure(Reason.INTERNAL, describe_bug(error)))
        return 0

    def _fail(self, failure: Failure) -> float:
        if self._state is State.FOLLOW and time.monotonic() - self._up_since >= self._timings.stable_after:
            self._backoff.reset()
        lost_place = failure.reason in (Reason.EXPIRED, Reason.NOT_FOUND) or self._fruitless_watches >= STUCK_WATCHES
        self._state = State.LIST if lost_place or self._state is State.LIST else State.RESUME
        self._health.down(failure)
        return failure.retry_after + self._backoff.next_delay()

    async def _watch(self) -> None:
        events = EventReader(self._sink, self._version)
        async with self._open_watch() as chunks:
            opened = time.monotonic()
            try:
                if self._state is State.FOLLOW or await self._catch_up(chunks, events):
                    while chunk := await chunks.read():
                        self._feed(events, chunk)
                if events.mid_line:
                    raise Failure(Reason.DISCONNECTED, "the watch ended in the middle of an event")
                if events.resource_version == self._version and (
                    time.monotonic() - opened < self._timings.shortest_watch
                ):
                    raise Failure(Reason.DISCONNECTED, "the watch ended at once")
            except Failure:
                self._fruitless_watches += 1
                raise
            else:
                self._fruitless_watches = 0
            finally:
                if events.resource_version != self._version:
                    self._version, self._fruitless_watches = events.resource_version, 0
        self._sink.contact()

    @asynccontextmanager
    async def _open_watch(self) -> AsyncIterator[ChunkReader]:
        seconds = random.randint(*self._timings.watch_timeout)
        params = {
            "watch": "true",
            "resourceVersion": self._version,
            "allowWatchBookmarks": "true",
            "timeoutSeconds": str(seconds),
        }
        collection = self._collection
        async with (
            self._client.open("GET", collection.path, params=params, accept=collection.watch_type) as response,
            # HTTP/1.1 has no ping: only the server's failure to end the watch shows a dead connection.
            asyncio.timeout(seconds + self._timings.watch_grace),
        ):
            yield ChunkReader(response, self._timings.gather)

    async def _catch_up(self, chunks: ChunkReader, events: EventReader) -> bool:
        """Reads until the stream is current, and reports it up. False if the watch ended first."""
        goal = self._version if self._state is State.CONFIRM else ""
        while True:
            chunk = await self._read_unless_quiet(chunks)
            if chunk == b"":
                return False
            if chunk:
                self._feed(events, chunk)
            quiet = chunk is None and not events.mid_line
            if quiet or events.resource_version != self._version:
                goal = goal or await self._end_of_backlog()
                if quiet or not _is_before(events.resource_version, goal):
                    break
        self._state, self._up_since = State.FOLLOW, time.monotonic()
        self._sink.contact()
        self._health.up()
        return True

    async def _end_of_backlog(self) -> str:
        """Asked of the server, because a busy kind never falls quiet and a watch from the future only seems to."""
        version = await self._lister.current_version()
        if _is_before(version, self._version):
            raise Failure(Reason.EXPIRED, "the server's history went back, as after a restore of etcd")
        return version

    async def _read_unless_quiet(self, chunks: ChunkReader) -> bytes | None:
        # In slices, so that one stall of our own loop does not pass for the server's silence.
        for _ in range(_SETTLE_SLICES):
            try:
                async with asyncio.timeout(self._timings.settle / _SETTLE_SLICES) as quiet:
                    return await chunks.read(gather=False)
            except TimeoutError:
                if not quiet.expired():
                    raise
        return None

    def _feed(self, events: EventReader, chunk: bytes) -> None:
        events.feed(chunk)
        if events.skipped:
            self._sink.skipped()


def _is_before(version: str, other: str) -> bool:
    """Versions from etcd are integers. Any other sort cannot be ordered."""
    return version.isdecimal() and other.isdecimal() and int(version) < int(other)
