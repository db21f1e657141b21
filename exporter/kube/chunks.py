"""Reads a watch response in few, large chunks: waking up for each event costs more than handling it."""

import asyncio
import time

from aiohttp import ClientResponse

# A chunk this large means that buffers are filling, and a pause could hold the server back.
_FULL_BYTES = 128 << 10
_IDEAL_BYTES = 96 << 10
# Where even a pause this short fills them, none is made for a while.
_SHORTEST_PAUSE = 0.05
_FLOOD_SECONDS = 0.25


class ChunkReader:
    def __init__(self, response: ClientResponse, gather: float) -> None:
        self._response = response
        self._gather = self._pause = gather
        self._busy = False
        self._flood_until = 0.0

    async def read(self, *, gather: bool = True) -> bytes:
        """The next chunk, or none at a clean end. Cancelling it loses nothing."""
        started = time.monotonic()
        if started < self._flood_until:
            await asyncio.sleep(0)  # A full buffer is read without ever yielding to the loop.
        elif self._busy and gather:
            await self._let_gather()
            started = time.monotonic()
        chunk = await self._response.content.readany()
        now = time.monotonic()
        self._busy = now - started < self._gather
        if len(chunk) >= _FULL_BYTES:
            if self._pause <= _SHORTEST_PAUSE:
                self._flood_until = now + _FLOOD_SECONDS
            self._pause = min(self._gather, _SHORTEST_PAUSE)
        elif chunk and now >= self._flood_until:
            self._pause = min(self._gather, self._pause * min(_IDEAL_BYTES / len(chunk), 2))
        return chunk

    async def _let_gather(self) -> None:
        connection = self._response.connection
        if connection is None or (transport := connection.transport) is None or transport.is_closing():
            return
        # A paused TLS transport goes on reading its socket until its own buffer is full, so leave it no room.
        set_tls_buffer = getattr(transport, "set_read_buffer_limits", lambda *_: None)
        transport.pause_reading()
        set_tls_buffer(0)
        try:
            await asyncio.sleep(self._pause)
        finally:
            if not transport.is_closing():
                set_tls_buffer()
                transport.resume_reading()
