"""Holds requests back just after the process stood still, as in a paused VM, until the watches have caught up."""

import asyncio
import time

from aiohttp import web
from aiohttp.typedefs import Handler

_STALL = 3.0
_CATCH_UP = 1.0


class StallGuard:
    def __init__(self) -> None:
        self._last_beat = time.monotonic()
        self._hold_until = 0.0

    def beat(self) -> None:
        """Call it about once a second."""
        now = time.monotonic()
        if now - self._last_beat > _STALL:
            self._hold_until = now + _CATCH_UP
        self._last_beat = now

    @web.middleware
    async def middleware(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        self.beat()
        if (wait := self._hold_until - time.monotonic()) > 0:
            await asyncio.sleep(wait)
        return await handler(request)
