"""Connects the API client to the index. There is one `Intake` for each list-and-watch loop."""

from exporter.kube.model import Item, Resource
from exporter.objects.index import Index


class Intake:
    """Feeds the lists, events and failures of one watch into the index. It implements `kube.model.Sink`.

    A relist updates records in place, so that memory does not double. The stream counts as down until that is done.
    """

    def __init__(self, index: Index, resource: Resource, namespace: str) -> None:
        self._index = index
        self._stream = index.open_stream(resource, namespace)
        self._events = self._stream.kind.events
        # Each listed record is marked with this number. Those without it at the end of a list are gone.
        self._list_number = 0

    def list_started(self) -> None:
        self._list_number += 1
        self._index.listing.add(self._stream)
        self._index.set_live(self._stream, False)

    def listed(self, item: Item) -> None:
        self._index.listed(self._stream, item).last_list = self._list_number

    def list_finished(self) -> None:
        for record in [record for record in self._stream.records() if record.last_list != self._list_number]:
            self._index.forget(record)
        self._index.listing.discard(self._stream)
        self._stream.listed_at = self._index.clock()

    def added(self, item: Item) -> None:
        self._events["added"] += 1
        self._index.changed(self._stream, item, added=True)

    def modified(self, item: Item) -> None:
        self._events["modified"] += 1
        self._index.changed(self._stream, item, added=False)

    def deleted(self, item: Item) -> None:
        self._events["deleted"] += 1
        self._index.deleted(self._stream, item)

    def up(self) -> None:
        self._stream.failure = None
        self._index.set_live(self._stream, True)
        self.contact()

    def contact(self) -> None:
        self._stream.last_contact = self._index.clock()

    def delayed(self, seconds: float) -> None:
        self._stream.delay = seconds

    def down(self, reason: str) -> None:
        self._stream.failure = reason
        self._stream.kind.errors[reason] += 1
        self._index.listing.discard(self._stream)
        self._index.set_live(self._stream, False)

    def close(self) -> None:
        self._index.close_stream(self._stream)
