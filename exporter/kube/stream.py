"""Keeps one collection listed and watched through every failure, and knows when its view is really current."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from enum import Enum, auto
from typing import NamedTuple, Protocol

from exporter.common.bugs import describe_bug
from exporter.kube.backoff import Backoff
from exporter.kube.chunks import ChunkReader
from exporter.kube.client import ApiClient
from exporter.kube.collection import Collection
from exporter.kube.delay import versions_between
from exporter.kube.delay_meter import DelayMeter, DelayMonitor
from exporter.kube.events import EventReader
from exporter.kube.failures import Failure, Reason
from exporter.kube.guard import GuardedSink
from exporter.kube.listing import Lister
from exporter.kube.slots import ListSlots
from exporter.kube.turns import Turns

# After this many watches in a row that the server accepts and that then fail with no progress, the stream lists again.
MAX_STUCK_WATCHES = 5
# The failures after which a stream lists again. `BEHIND` is raised only when a list is cheaper than the backlog.
_NEED_A_LIST = (Reason.EXPIRED, Reason.NOT_FOUND, Reason.BEHIND)
# The number of separate timeouts into which the wait for a silent watch is split.
_SETTLE_SLICES = 4
# A chunk is handled in pieces of about this size, between which another stream may get its turn. Cutting costs CPU,
# so the chunks of a stream that keeps up fit in one.
_PIECE_BYTES = 128 << 10


class StreamState(Enum):
    """Where a stream is in its cycle of list and watch."""

    LIST = auto()  # At the start, or after the resourceVersion became unusable.
    CONFIRM = auto()  # After a list. Down until the watch works too: RBAC may allow `list` and not `watch`.
    RESUME = auto()  # After a failed watch. Down until the watch has delivered what was missed.
    FOLLOW = auto()  # After the watch has caught up. The only state in which the stream is up, unless it is behind.


class HealthListener(Protocol):
    """Whoever is told when a stream becomes current, how late it is, and each time that it fails or falls behind."""

    def up(self) -> None: ...

    def delayed(self, seconds: float) -> None: ...

    def down(self, failure: Failure) -> None: ...


class Shared(NamedTuple):
    """What all streams have in common."""

    slots: ListSlots
    turns: Turns
    monitor: DelayMonitor


class Stream:
    """The list-and-watch loop for one collection, like client-go's Reflector, with a `Sink` in place of the store."""

    def __init__(
        self, client: ApiClient, collection: Collection, sink: GuardedSink, health: HealthListener, shared: Shared
    ) -> None:
        self._client = client
        self._timings = client.timings
        self._collection = collection
        self._sink = sink
        self._health = health
        self._lister = Lister(client, collection, sink, shared.slots)
        self._turns = shared.turns
        self._backoff = Backoff(client.timings)
        self._state = StreamState.LIST
        self._version = ""
        self._up_since = 0.0
        self._stuck_watches = 0
        self._meter = DelayMeter(client, self._lister, sink, shared.monitor, self._delay_measured)

    async def run(self) -> None:
        """Runs until cancelled."""
        async with self._meter.running():
            while True:
                await asyncio.sleep(await self._step())

    def _delay_measured(self, seconds: float, was_behind: bool) -> None:
        self._health.delayed(seconds)
        if self._meter.behind and not was_behind:
            self._health.down(Failure(Reason.BEHIND, f"its events are read {seconds:.0f} s late"))
        elif was_behind and not self._meter.behind and self._state is StreamState.FOLLOW:
            self._health.up()

    async def _step(self) -> float:
        """Makes one list or one watch, and returns how long to wait before the next."""
        try:
            if self._state is StreamState.LIST:
                self._version = await self._lister.list_all()
                self._meter.listed(self._lister.listed_at, self._version)
                self._state, self._stuck_watches = StreamState.CONFIRM, 0
            else:
                await self._watch()
        except Failure as failure:
            return self._handle_failure(failure)
        except Exception as error:
            # A bug of ours. It is logged and retried like any other failure.
            return self._handle_failure(Failure(Reason.INTERNAL, describe_bug(error)))
        return 0

    def _handle_failure(self, failure: Failure) -> float:
        """Reports the stream down, picks the next state, and returns how long to wait."""
        if self._state is StreamState.FOLLOW and time.monotonic() - self._up_since >= self._timings.stable_after:
            self._backoff.reset()
        must_relist = failure.reason in _NEED_A_LIST or self._stuck_watches >= MAX_STUCK_WATCHES
        self._state = StreamState.LIST if must_relist or self._state is StreamState.LIST else StreamState.RESUME
        self._meter.wake()
        self._health.down(failure)
        return failure.retry_after + self._backoff.next_delay()

    async def _watch(self) -> None:
        """Runs one watch request to its end. Returns if the server closed it normally, else raises a `Failure`."""
        events = EventReader(self._sink, self._version)
        async with self._open_watch() as chunks:
            opened = time.monotonic()
            try:
                if self._state is StreamState.FOLLOW or await self._catch_up(chunks, events):
                    await self._follow(chunks, events)
                if events.mid_line:
                    raise Failure(Reason.DISCONNECTED, "the watch ended in the middle of an event")
                if events.resource_version == self._version and (
                    time.monotonic() - opened < self._timings.shortest_watch
                ):
                    raise Failure(Reason.DISCONNECTED, "the watch ended at once")
            except Failure:
                self._stuck_watches += 1
                raise
            else:
                self._stuck_watches = 0
            finally:
                if events.resource_version != self._version:
                    self._version, self._stuck_watches = events.resource_version, 0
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
            self._client.open("GET", collection.path, params=params, accept=collection.watch_media_type) as response,
            # HTTP/1.1 has no ping: only the server's failure to end the watch shows a dead connection.
            asyncio.timeout(seconds + self._timings.watch_grace) as self._deadline,
        ):
            yield ChunkReader(response, self._timings.gather)

    async def _follow(self, chunks: ChunkReader, events: EventReader) -> None:
        while True:
            self._meter.listening(not events.mid_line)
            try:
                chunk = await chunks.read()
            finally:
                self._meter.listening(False)
            if not chunk:
                return
            await self._feed(chunks, events, chunk)

    async def _catch_up(self, chunks: ChunkReader, events: EventReader) -> bool:
        """Reads until the stream is current, and reports it up. False if the watch ended first."""
        # The stream is current once it reaches this version. Just after a list, it has no backlog to wait for.
        target_version = self._version if self._state is StreamState.CONFIRM else ""
        while True:
            chunk = await self._read_unless_quiet(chunks)
            if chunk == b"":
                return False
            if chunk:
                await self._feed(chunks, events, chunk)
            quiet = chunk is None and not events.mid_line
            if quiet or events.resource_version != self._version:
                target_version = target_version or await self._latest_server_version()
                if quiet or versions_between(events.resource_version, target_version) <= 0:
                    break
        self._state, self._up_since = StreamState.FOLLOW, time.monotonic()
        self._sink.contact()
        if quiet:
            self._meter.fell_silent()
        if self._meter.behind:
            self._health.down(Failure(Reason.BEHIND, "it has yet to show that it keeps up"))
        else:
            self._health.up()
        return True

    async def _latest_server_version(self) -> str:
        """The resourceVersion at which a resumed watch has caught up.

        Silence alone cannot tell: a busy kind is never silent, and after a restore of etcd a watch from a version that
        the server has not reached is silent without being current.
        """
        version = await self._lister.current_version()
        if versions_between(version, self._version) > 0:
            raise Failure(Reason.EXPIRED, "the server's history went back, as after a restore of etcd")
        return version

    async def _read_unless_quiet(self, chunks: ChunkReader) -> bytes | None:
        """The next chunk, empty bytes if the watch ended, or None if it was silent for `Timings.settle`."""
        # Several short timeouts, so that one stall of our own event loop does not pass for the server's silence.
        for _ in range(_SETTLE_SLICES):
            try:
                async with asyncio.timeout(self._timings.settle / _SETTLE_SLICES) as quiet:
                    return await chunks.read(gather=False)
            except TimeoutError:
                # This slice's own timeout only means silence. Any other is a failure.
                if not quiet.expired():
                    raise
        return None

    async def _feed(self, chunks: ChunkReader, events: EventReader, chunk: bytes) -> None:
        self._meter.wake()
        start = 0
        while start < len(chunk):
            if self._turns.used_up:
                await (chunks.pause_during(self._turns.wait) if self._turns.has_queue else self._turns.wait())
            end = chunk.find(b"\n", start + _PIECE_BYTES) + 1 or len(chunk)
            began = time.monotonic()
            events.feed(chunk[start:end])
            self._turns.spend(time.monotonic() - began)
            self._meter.has_read(events)
            start = end
        self._extend_deadline()
        if events.skipped:
            self._sink.skipped()
        if self._meter.list_is_cheaper:
            raise Failure(Reason.BEHIND, "a list is cheaper than its backlog")

    def _extend_deadline(self) -> None:
        """The end of a watch comes after its backlog, so a connection that still delivers is not dead."""
        deadline = asyncio.get_running_loop().time() + self._timings.watch_grace
        if deadline > (self._deadline.when() or deadline) and not self._deadline.expired():
            self._deadline.reschedule(deadline)
