"""Reads a watch response in few, large chunks: waking up for each event costs more than handling it."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import ClientResponse

# A chunk this large means that buffers are filling, and a pause could hold the server back.
_BACKLOG_BYTES = 128 << 10
# The size of chunk that the length of the pause is tuned to give.
_TARGET_BYTES = 96 << 10
# In seconds: what the pause drops to after a backlog.
_SHORTEST_PAUSE = 0.05
# If even the shortest pause builds a backlog, the stream is read without pauses for this long.
_NO_PAUSE_SECONDS = 0.25


class ChunkReader:
    """A reader of a watch's body that pauses between reads of a busy stream, so that events arrive in batches.

    `gather` is the longest pause, in seconds. A stream is busy if its last read had to wait for less than that.
    """

    def __init__(self, response: ClientResponse, gather: float) -> None:
        self._response = response
        self._longest_pause = self._pause = gather
        self._busy = False
        self._no_pause_until = 0.0

    async def read(self, *, gather: bool = True) -> bytes:
        """The next chunk, or empty bytes at a clean end. `gather=False` skips the pause. Cancelling loses no data."""
        started = time.monotonic()
        if started < self._no_pause_until:
            await asyncio.sleep(0)  # A full buffer is read without ever yielding to the loop.
        elif self._busy and gather and self._response.connection is not None:
            await self.pause_during(partial(asyncio.sleep, self._pause))
            started = time.monotonic()
        chunk = await self._response.content.readany()
        now = time.monotonic()
        self._busy = now - started < self._longest_pause
        if len(chunk) >= _BACKLOG_BYTES:
            if self._pause <= _SHORTEST_PAUSE:
                self._no_pause_until = now + _NO_PAUSE_SECONDS
            self._pause = min(self._longest_pause, _SHORTEST_PAUSE)
        elif chunk and now >= self._no_pause_until:
            self._pause = min(self._longest_pause, self._pause * min(_TARGET_BYTES / len(chunk), 2))
        return chunk

    async def pause_during(self, wait: Callable[[], Awaitable[None]]) -> None:
        """Stops reading for a wait, so that events collect in the kernel: not in our memory, and waking nobody."""
        connection = self._response.connection
        if connection is None or (transport := connection.transport) is None or transport.is_closing():
            await wait()
            return
        # A paused TLS transport goes on reading its socket until its own buffer is full, so leave it no room.
        set_tls_buffer = getattr(transport, "set_read_buffer_limits", lambda *_: None)
        transport.pause_reading()
        set_tls_buffer(0)
        try:
            await wait()
        finally:
            if not transport.is_closing():
                set_tls_buffer()
                transport.resume_reading()
