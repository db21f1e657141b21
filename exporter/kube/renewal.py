"""Tokens and certificates rotate while the exporter runs. This reloads them, once for all requests."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable

from exporter.common.errors import UserError
from exporter.kube.auth import Endpoint, RequestAuth
from exporter.kube.backoff import Backoff
from exporter.kube.failures import Failure, Reason
from exporter.kube.timings import Timings

log = logging.getLogger(__name__)


class Credentials:
    """The API server's address and a cache of the credentials for it, reloaded when they expire or get a 401."""

    def __init__(
        self, endpoint: Endpoint, load: Callable[[], Awaitable[tuple[RequestAuth, float]]], timings: Timings
    ) -> None:
        """`load` reads fresh credentials, and returns them with the seconds for which they may be used."""
        self.endpoint = endpoint
        self._load = load
        self._timings = timings
        self._backoff = Backoff(timings)
        self._auth: RequestAuth | None = None
        self._rejected = False
        self._load_error = ""
        self._stale_at = -math.inf
        self._next_reload_at = -math.inf
        self._reload: asyncio.Task[None] | None = None

    async def current(self) -> RequestAuth:
        """The credentials to send now. Starts a reload if one is due, and raises a `Failure` if none are usable."""
        now = time.monotonic()
        if self._reload is None and now >= self._stale_at and now >= self._next_reload_at:
            self._reload = asyncio.create_task(self._renew(), name="credentials")
        # The old credentials serve until the server rejects them, so that a hanging plugin holds up no request.
        if self._reload is not None and (self._auth is None or self._rejected):
            await asyncio.shield(self._reload)
        if self._auth is None or (self._rejected and self._load_error):
            raise Failure(Reason.CREDENTIALS, self._load_error)
        return self._auth

    def mark_rejected(self, auth: RequestAuth) -> None:
        """Notes a 401 for `auth`. A late 401 for credentials that have since been replaced changes nothing."""
        if auth is self._auth:
            self._rejected = True
            self._stale_at = -math.inf

    async def close(self) -> None:
        if self._reload is not None:
            self._reload.cancel()
            await asyncio.wait([self._reload])
            self._reload = None

    async def _renew(self) -> None:
        # Backoff is for reloads in quick succession, such as when each new token is rejected too.
        if time.monotonic() > self._next_reload_at + self._timings.longest_retry:
            self._backoff.reset()
        try:
            self._auth, lifetime = await self._load()
        except (Failure, UserError) as error:
            message = error.detail if isinstance(error, Failure) else str(error)
            # With no usable credentials, `current` raises this message instead, and its caller logs it.
            if message != self._load_error and self._auth is not None and not self._rejected:
                log.warning("Keeping the old credentials: %s", message)
            self._load_error = message
        else:
            self._rejected, self._load_error = False, ""
            self._stale_at = time.monotonic() + lifetime
        finally:
            self._next_reload_at = time.monotonic() + self._backoff.next_delay()
            self._reload = None
