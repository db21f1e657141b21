"""Lists a collection into a sink, page by page."""

import asyncio
import time

from msgspec import Raw

from exporter.kube.client import LONGEST_BODY, ApiClient, TooLarge
from exporter.kube.collection import Collection
from exporter.kube.events import UNDECODABLE, decode_item
from exporter.kube.guard import GuardedSink
from exporter.kube.pages import ABANDON_BYTES, FIRST_PAGE_ITEMS, ListMetadata, decode_page, next_page_items
from exporter.kube.slots import ListSlots

# How long one list may keep the loop from scrapes, signals and watches.
_BATCH_SECONDS = 0.002


class Lister:
    def __init__(self, client: ApiClient, collection: Collection, sink: GuardedSink, slots: ListSlots) -> None:
        self._client = client
        self._collection = collection
        self._sink = sink
        self._slots = slots
        self._page_items = FIRST_PAGE_ITEMS
        self._retrying = False

    async def list_all(self) -> str:
        """Returns the version to watch from."""
        metadata = await self._list_page("")
        while metadata.next_page:
            metadata = await self._list_page(metadata.next_page)
        self._sink.list_finished()
        return metadata.resource_version

    async def current_version(self) -> str:
        async with self._slots.hold(retrying=False):
            return decode_page(await self._get(1, "")).metadata.resource_version

    async def _list_page(self, token: str) -> ListMetadata:
        async with self._slots.hold(self._retrying) as keep_slot:
            self._retrying = True
            data = await self._fetch(token)
            keep_slot()
            page = decode_page(data)
            self._retrying = False
            items = page.items or []
            self._page_items = next_page_items(self._page_items, len(items), len(data))
            if not token:
                self._sink.list_started()
            await self._deliver(items)
            return page.metadata

    async def _fetch(self, token: str) -> bytes:
        while True:
            try:
                return await self._get(self._page_items, token)
            except TooLarge:
                if self._page_items == 1:
                    raise
                self._page_items = max(1, self._page_items // 8)

    async def _get(self, items: int, token: str) -> bytes:
        # No resourceVersion: with "0" the server may answer from a stale cache, and in one piece.
        return await self._client.request(
            "GET",
            self._collection.path,
            params={"limit": str(items)} | ({"continue": token} if token else {}),
            accept=self._collection.list_type,
            limit=ABANDON_BYTES if items > 1 else LONGEST_BODY,
        )

    async def _deliver(self, items: list[Raw]) -> None:
        pause_at = time.monotonic() + _BATCH_SECONDS
        for raw in items:
            try:
                item = decode_item(raw)
            except UNDECODABLE:
                self._sink.skipped()
            else:
                self._sink.listed(item)
            if time.monotonic() >= pause_at:
                await asyncio.sleep(0)
                pause_at = time.monotonic() + _BATCH_SECONDS
