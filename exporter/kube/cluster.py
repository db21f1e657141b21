"""Keeps one stream running for each selected kind and namespace, as kinds come and go."""

import asyncio
import logging
from collections.abc import Callable

from msgspec import Struct

from exporter.common.bugs import describe_bug
from exporter.kube.catalog import CustomKind, KindCatalog
from exporter.kube.client import ApiClient
from exporter.kube.collection import Collection
from exporter.kube.delay_meter import DelayMonitor
from exporter.kube.guard import GuardedSink
from exporter.kube.health import StreamHealth
from exporter.kube.model import Resource, Sink
from exporter.kube.outages import OutageLog
from exporter.kube.selection import CRDS, Selection
from exporter.kube.slots import ListSlots
from exporter.kube.stream import Shared, Stream
from exporter.kube.turns import Turns

log = logging.getLogger(__name__)

_READY_POLL_SECONDS = 0.05


class _Running(Struct):
    """One stream's task, and the tracker of its health."""

    task: asyncio.Task[None]
    health: StreamHealth


class ClusterWatcher:
    """Runs a list-and-watch loop for every selected kind, and hands each one's objects to a sink from `open_sink`."""

    def __init__(self, client: ApiClient, selection: Selection, open_sink: Callable[[Resource, str], Sink]) -> None:
        self._client = client
        self._selection = selection
        self._open_sink = open_sink
        timings = client.timings
        self._shared = Shared(ListSlots(timings.slot_patience), Turns(), DelayMonitor(timings.delay_interval))
        self._outages = OutageLog()
        self._tasks = asyncio.TaskGroup()
        self._custom: dict[str, CustomKind] = {}
        self._running: dict[Resource, list[_Running]] = {}
        self._ready = False
        # As of becoming ready: the group and kind of every custom kind, selected or not. None if they were not known.
        self.custom_kinds_served: list[tuple[str, str]] | None = None

    @property
    def ready(self) -> bool:
        """Discovery and every first stream is up or has reported why not. Once true, it stays true."""
        return self._ready

    async def run(self) -> None:
        """Runs until cancelled. Sinks are left open then, so that what they hold can still be read."""
        async with self._tasks:
            self._tasks.create_task(self._shared.monitor.run(), name="delays")
            catalog = self._follow_crds()
            for resource in self._selection.built_ins():
                self._start(resource)
            while not catalog.reported or not all(
                stream.health.reported for streams in self._running.values() for stream in streams
            ):
                await asyncio.sleep(_READY_POLL_SECONDS)
            self.custom_kinds_served = catalog.served
            self._ready = True

    def _follow_crds(self) -> KindCatalog:
        health = StreamHealth(CRDS.name, GuardedSink(self._open_sink(CRDS, ""), CRDS.name), self._outages)
        catalog = KindCatalog(self._client, self._selection, health, self._set_custom_kinds, self._tasks)
        stream = Stream(self._client, Collection(CRDS), GuardedSink(catalog.index, CRDS.name), catalog, self._shared)
        self._tasks.create_task(stream.run(), name=CRDS.name)
        return catalog

    def _set_custom_kinds(self, definitions: dict[str, CustomKind]) -> None:
        before, self._custom = self._custom, definitions
        for name, old in before.items():
            if definitions.get(name) != old:
                self._stop(old.resource)
        for name, new in definitions.items():
            if before.get(name) != new:
                self._start(new.resource)

    def _start(self, resource: Resource) -> None:
        streams = self._running[resource] = []
        for namespace in self._selection.scopes:
            collection = Collection(resource, namespace)
            name = str(collection)
            try:
                sink = GuardedSink(self._open_sink(resource, namespace), name)
            except Exception as error:
                log.error("Not watching %s because of a bug: %s", name, describe_bug(error))
                continue
            log.debug("Watching %s at %s", name, resource.version)
            health = StreamHealth(name, sink, self._outages, custom=resource.custom)
            stream = Stream(self._client, collection, sink, health, self._shared)
            streams.append(_Running(self._tasks.create_task(stream.run(), name=name), health))

    def _stop(self, resource: Resource) -> None:
        log.debug("No longer watching %s at %s", resource.name, resource.version)
        for stream in self._running.pop(resource):
            stream.task.cancel()
            stream.health.close()
