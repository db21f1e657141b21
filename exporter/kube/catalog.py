"""Knows which custom kinds exist: from the CRD stream or, while that is forbidden, from API discovery."""

import asyncio
import logging
from collections.abc import Callable

from msgspec import Struct

from exporter.kube.backoff import Backoff
from exporter.kube.client import ApiClient
from exporter.kube.crds import resource_of
from exporter.kube.discovery import Served, discover
from exporter.kube.failures import Failure, Reason
from exporter.kube.health import StreamHealth
from exporter.kube.model import Item, Resource
from exporter.kube.selection import Selection

log = logging.getLogger(__name__)


class CustomKind(Struct, frozen=True):
    """A custom kind to watch, and which CRD object defined it."""

    resource: Resource
    # Tells a CRD that was deleted and made again from the old one.
    uid: str = ""


class CrdIndex:
    """The `Sink` of the watch on CRDs. It keeps the custom kinds that are selected, by their CRD's name."""

    def __init__(self, selection: Selection, changed: Callable[[], None], contact: Callable[[], None]) -> None:
        self.definitions: dict[str, CustomKind] = {}
        # The group and kind of every CRD, selected or not. None until they have been listed.
        self.served: dict[str, tuple[str, str]] | None = None
        self._listed: dict[str, CustomKind] = {}
        self._all_listed: dict[str, tuple[str, str]] = {}
        self._selection = selection
        self._changed = changed
        self._contact = contact

    def list_started(self) -> None:
        self._listed, self._all_listed = {}, {}

    def listed(self, item: Item) -> None:
        if definition := self._read(item):
            self._listed[item.metadata.name] = definition

    def list_finished(self) -> None:
        self.definitions, self._listed = self._listed, {}
        self.served = self._all_listed
        self._changed()

    def added(self, item: Item) -> None:
        self.modified(item)

    def modified(self, item: Item) -> None:
        definition = self._read(item)
        if definition is None:
            self._drop(item)
        elif definition != self.definitions.get(item.metadata.name):
            self.definitions[item.metadata.name] = definition
            self._changed()

    def deleted(self, item: Item) -> None:
        self._all_listed.pop(item.metadata.name, None)
        self._drop(item)

    def contact(self) -> None:
        self._contact()

    def up(self) -> None:
        """The catalog reports this stream's health, so this and the next three have nothing to do."""

    def delayed(self, seconds: float) -> None: ...

    def down(self, reason: str) -> None: ...

    def close(self) -> None: ...

    def _drop(self, crd: Item) -> None:
        if self.definitions.pop(crd.metadata.name, None):
            self._changed()

    def _read(self, crd: Item) -> CustomKind | None:
        resource = resource_of(crd)
        if resource:
            self._all_listed[crd.metadata.name] = (resource.group, resource.kind)
        return CustomKind(resource, crd.metadata.uid) if resource and self._selection.wants(resource) else None


class KindCatalog:
    """Tells `publish` which custom kinds to watch. It follows the CRDs or, while that gets 403, polls API discovery."""

    def __init__(
        self,
        client: ApiClient,
        selection: Selection,
        health: StreamHealth,
        publish: Callable[[dict[str, CustomKind]], None],
        tasks: asyncio.TaskGroup,
    ) -> None:
        self.index = CrdIndex(selection, self._crds_changed, health.contact)
        self._client = client
        self._selection = selection
        self._health = health
        self._publish = publish
        self._tasks = tasks
        self._polling: asyncio.Task[None] | None = None
        self._polled = False
        self._definitions: dict[str, CustomKind] = {}
        self._discovered: list[tuple[str, str]] | None = None

    @property
    def served(self) -> list[tuple[str, str]] | None:
        """The group and kind of every custom kind, selected or not. None while they are not all known."""
        if self._polling is not None:
            return self._discovered
        return None if self.index.served is None else list(self.index.served.values())

    @property
    def reported(self) -> bool:
        """Whether the kinds are known, or why they cannot be."""
        return self._health.reported if self._polling is None else self._polled

    def up(self) -> None:
        if self._polling is not None:
            self._polling.cancel()
            self._polling = None
            self._crds_changed()
        self._health.up()

    def delayed(self, seconds: float) -> None:
        self._health.delayed(seconds if self._polling is None else 0)

    def down(self, failure: Failure) -> None:
        if failure.reason is Reason.FORBIDDEN and self._polling is None:
            log.info("CRDs may not be watched: looking for custom kinds in API discovery instead")
            self._polling = self._tasks.create_task(self._poll(), name="discovery")
        if self._polling is None or not self._discovery_suffices:
            self._health.down(failure)

    @property
    def _discovery_suffices(self) -> bool:
        """An install for some namespaces is not expected to have cluster-wide rights."""
        return bool(self._selection.namespaces)

    def _crds_changed(self) -> None:
        if self._polling is None:
            self._set(dict(self.index.definitions))

    def _set(self, definitions: dict[str, CustomKind]) -> None:
        self._definitions = definitions
        self._publish(definitions)

    async def _poll(self) -> None:
        backoff = Backoff(self._client.timings)
        up = False
        while True:
            try:
                self._set(self._merge(*await discover(self._client)))
            except Failure as failure:
                up, delay = False, failure.retry_after + backoff.next_delay()
                if self._discovery_suffices:
                    self._health.down(failure)
            else:
                backoff.reset()
                if self._discovery_suffices:
                    self._health.contact()
                    if not up:
                        self._health.up()
                up, delay = True, self._client.timings.discovery_interval
            self._polled = True
            await asyncio.sleep(delay)

    def _merge(self, served: Served, silent_groups: set[str]) -> dict[str, CustomKind]:
        self._discovered = None if silent_groups else [(best.group, best.kind) for best, *_ in served.values()]
        merged = {name: old for name, old in self._definitions.items() if old.resource.group in silent_groups}
        for name, versions in served.items():
            # What a CRD told says more than discovery does, so it stands for as long as its version is served.
            known = self.index.definitions.get(name)
            if known and any(each.version == known.resource.version for each in versions):
                merged[name] = known
            elif self._selection.wants(versions[0]):
                merged[name] = CustomKind(versions[0])
        return merged
