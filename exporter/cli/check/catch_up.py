"""A watch that lags, or that died in silence, looks just like a quiet operator. A fresh list tells them apart."""

import asyncio

from msgspec.structs import replace

from exporter.kube.catalog import CrdIndex
from exporter.kube.client import ApiClient
from exporter.kube.collection import Collection
from exporter.kube.failures import Failure, Reason
from exporter.kube.guard import GuardedSink
from exporter.kube.listing import Lister
from exporter.kube.model import Item, Resource, Sink
from exporter.kube.selection import CRDS, Selection
from exporter.kube.slots import ListSlots
from exporter.objects.facts import Event, ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.records import Record, Stream
from exporter.signals.freshness.child_events import stored_later


class Listing:
    """A `Sink` for one list, which keeps each object's resourceVersion by its namespace and name."""

    def __init__(self) -> None:
        self.versions: dict[tuple[str, str], str] = {}
        # That of the list itself.
        self.version = ""

    def listed(self, item: Item) -> None:
        self.versions[item.metadata.namespace, item.metadata.name] = item.metadata.resource_version

    def list_started(self) -> None:
        """The rest of a sink's work is for watches."""

    def list_finished(self) -> None: ...

    def added(self, item: Item) -> None: ...

    def modified(self, item: Item) -> None: ...

    def deleted(self, item: Item) -> None: ...

    def up(self) -> None: ...

    def contact(self) -> None: ...

    def delayed(self, seconds: float) -> None: ...

    def down(self, reason: str) -> None: ...

    def close(self) -> None: ...


async def list_names(client: ApiClient, resource: Resource, namespace: str = "") -> Listing:
    """Asks for metadata alone."""
    listing = Listing()
    listing.version = await _list(client, Collection(replace(resource, metadata_only=True), namespace), listing)
    return listing


async def _list(client: ApiClient, collection: Collection, sink: Sink) -> str:
    slots = ListSlots(client.timings.slot_patience)
    return await Lister(client, collection, GuardedSink(sink, str(collection)), slots).list_all()


class CatchUp(Observer):
    """What the API server held at one moment, and whether the watches have got that far."""

    def __init__(self, index: Index) -> None:
        self._index = index
        # The resourceVersion of each record, and of each stream's last deletion.
        self._versions: dict[Record, str] = {}
        self._deletions: dict[Stream, str] = {}
        self._listings: dict[Stream, Listing] = {}
        self._kinds: list[Resource] = []

    def sighted(self, seen: ObjectVersion) -> None:
        self._versions[seen.record] = seen.item.metadata.resource_version

    def deleted(self, event: Event) -> None:
        self._deletions[event.record.stream] = event.version

    def forgotten(self, record: Record) -> None:
        self._versions.pop(record, None)

    async def list_afresh(self, client: ApiClient, selection: Selection) -> None:
        """Lists the CRDs, the custom kinds and the kinds of their children. Raises a `Failure` if it cannot."""
        crds = CrdIndex(selection, changed=lambda: None, contact=lambda: None)
        try:
            await _list(client, Collection(CRDS), crds)
        except Failure as failure:
            if failure.reason is not Reason.FORBIDDEN:
                raise
        self._kinds = [each.resource for each in crds.definitions.values()]
        custom = self._index.custom_kinds()
        kinds = {*custom, *(child for kind in custom for child in self._index.child_kinds_of(kind))}
        streams = [stream for kind in kinds for stream in kind.streams.values()]
        lists = (list_names(client, stream.kind.resource, stream.namespace) for stream in streams)
        self._listings = dict(zip(streams, await asyncio.gather(*lists), strict=True))

    def kinds_behind(self) -> list[str]:
        unseen = {each.name for each in self._kinds if (each.group, each.kind) not in self._index.kinds}
        self._listings = {stream: each for stream, each in self._listings.items() if self._is_behind(stream, each)}
        return sorted(unseen | {stream.kind.name for stream in self._listings})

    def _is_behind(self, stream: Stream, listing: Listing) -> bool:
        seen = {(record.namespace, record.name): self._versions[record] for record in stream.records()}
        # A watch delivers in order, so anything that is newer than the list proves all of it.
        has_passed = any(
            stored_later(each, listing.version) for each in (*seen.values(), self._deletions.get(stream, ""))
        )
        return not has_passed and seen != listing.versions and stream in stream.kind.streams.values()
