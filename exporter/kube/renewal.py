"""Keeps credentials current: one reload at a time, shared by every request."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable

from exporter.common.errors import UserError
from exporter.kube.access import Access, Endpoint
from exporter.kube.backoff import Backoff
from exporter.kube.failures import Failure, Reason
from exporter.kube.timings import Timings

log = logging.getLogger(__name__)


class Credentials:
    def __init__(
        self, endpoint: Endpoint, load: Callable[[], Awaitable[tuple[Access, float]]], timings: Timings
    ) -> None:
        """`load` gives an access and the seconds for which it may be used."""
        self.endpoint = endpoint
        self._load = load
        self._timings = timings
        self._backoff = Backoff(timings)
        self._access: Access | None = None
        self._refused = False
        self._problem = ""
        self._stale_at = -math.inf
        self._next_reload_at = -math.inf
        self._reload: asyncio.Task[None] | None = None

    async def access(self) -> Access:
        now = time.monotonic()
        if self._reload is None and now >= self._stale_at and now >= self._next_reload_at:
            self._reload = asyncio.create_task(self._renew(), name="credentials")
        # Until the server refuses the old access, nobody waits for a plugin that may hang.
        if self._reload is not None and (self._access is None or self._refused):
            await asyncio.shield(self._reload)
        if self._access is None or (self._refused and self._problem):
            raise Failure(Reason.CREDENTIALS, self._problem)
        return self._access

    def refuse(self, access: Access) -> None:
        """The server turned `access` down."""
        if access is self._access:
            self._refused = True
            self._stale_at = -math.inf

    async def close(self) -> None:
        if self._reload is not None:
            self._reload.cancel()
            await asyncio.wait([self._reload])
            self._reload = None

    async def _renew(self) -> None:
        if time.monotonic() > self._next_reload_at + self._timings.longest_retry:
            self._backoff.reset()
        try:
            self._access, lifetime = await self._load()
        except (Failure, UserError) as error:
            problem = error.detail if isinstance(error, Failure) else str(error)
            if problem != self._problem and self._access is not None and not self._refused:
                log.warning("Keeping the old credentials: %s", problem)
            self._problem = problem
        else:
            self._refused, self._problem = False, ""
            self._stale_at = time.monotonic() + lifetime
        finally:
            self._next_reload_at = time.monotonic() + self._backoff.next_delay()
            self._reload = None
