"""Lists a collection page by page, so that a large kind neither fills the memory nor blocks the event loop."""

import asyncio
import time

from msgspec import Raw

from exporter.kube.client import MAX_BODY_BYTES, ApiClient, ResponseTooLarge
from exporter.kube.collection import Collection
from exporter.kube.events import DECODE_ERRORS, decode_item
from exporter.kube.guard import GuardedSink
from exporter.kube.pages import FIRST_PAGE_ITEMS, MAX_PAGE_BYTES, ListMetadata, decode_page, next_page_items
from exporter.kube.slots import ListSlots

# How long a list may hand over objects before it yields the event loop to scrapes, signals and watches.
_BATCH_SECONDS = 0.002


class Lister:
    """The list half of list-and-watch: it pages through one collection and passes each object to the sink."""

    def __init__(self, client: ApiClient, collection: Collection, sink: GuardedSink, slots: ListSlots) -> None:
        # By the monotonic clock: when the first page was asked for, which is the moment that the whole list shows.
        self.listed_at = 0.0
        self._client = client
        self._collection = collection
        self._sink = sink
        self._slots = slots
        self._page_items = FIRST_PAGE_ITEMS
        self._last_page_failed = False

    async def list_all(self) -> str:
        """Lists every object, and returns the resourceVersion to watch from."""
        metadata = await self._list_page("")
        while metadata.next_page:
            metadata = await self._list_page(metadata.next_page)
        self._sink.list_finished()
        return metadata.resource_version

    async def current_version(self) -> str:
        """The collection's latest resourceVersion, from a list of one object."""
        async with self._slots.hold(retrying=False):
            return decode_page(await self._get(1, "")).metadata.resource_version

    async def _list_page(self, continue_token: str) -> ListMetadata:
        async with self._slots.hold(self._last_page_failed) as keep_slot:
            if not continue_token:
                self.listed_at = time.monotonic()
            self._last_page_failed = True  # Stays set if the fetch or the decoding raises.
            data = await self._fetch_page(continue_token)
            keep_slot()
            page = decode_page(data)
            self._last_page_failed = False
            items = page.items or []
            self._page_items = next_page_items(self._page_items, len(items), len(data))
            if not continue_token:
                self._sink.list_started()
            await self._deliver(items)
            return page.metadata

    async def _fetch_page(self, continue_token: str) -> bytes:
        while True:
            try:
                return await self._get(self._page_items, continue_token)
            except ResponseTooLarge:
                # The objects are larger than expected: ask for the same page again, with fewer of them.
                if self._page_items == 1:
                    raise
                self._page_items = max(1, self._page_items // 8)

    async def _get(self, items: int, continue_token: str) -> bytes:
        # No resourceVersion: with "0" the server may answer from a stale cache, and in one piece.
        return await self._client.request(
            "GET",
            self._collection.path,
            params={"limit": str(items)} | ({"continue": continue_token} if continue_token else {}),
            accept=self._collection.list_media_type,
            limit=MAX_PAGE_BYTES if items > 1 else MAX_BODY_BYTES,
        )

    async def _deliver(self, items: list[Raw]) -> None:
        pause_at = time.monotonic() + _BATCH_SECONDS
        for raw in items:
            try:
                item = decode_item(raw)
            except DECODE_ERRORS:
                self._sink.skipped()  # Logs it.
            else:
                self._sink.listed(item)
            if time.monotonic() >= pause_at:
                await asyncio.sleep(0)
                pause_at = time.monotonic() + _BATCH_SECONDS
