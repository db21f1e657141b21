"""After the process stood still, as in a paused VM, a scrape would see stale objects until the watches catch up."""

import asyncio
import time

from aiohttp import web
from aiohttp.typedefs import Handler

# A longer gap between two beats means that the process was not running.
_STALL_SECONDS = 3.0
# How long requests are held back after a stall: time enough for each watch to catch up, or to be found behind.
_CATCH_UP_SECONDS = 2.5
# These tell nothing about any object, and the kubelet gives them one second.
_PROBES = ("/healthz", "/readyz")


class StallGuard:
    """A middleware that delays requests briefly after the process has stalled, which it notices by a heartbeat."""

    def __init__(self) -> None:
        self._last_beat = time.monotonic()
        self._hold_until = 0.0

    def beat(self) -> None:
        """Notes that the process is running. Call it about once a second."""
        now = time.monotonic()
        if now - self._last_beat > _STALL_SECONDS:
            self._hold_until = now + _CATCH_UP_SECONDS
        self._last_beat = now

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.beat()
        if request.path not in _PROBES and (wait := self._hold_until - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        return await handler(request)
