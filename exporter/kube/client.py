"""HTTP requests to the API server. Whatever goes wrong comes out as a `Failure`."""

import asyncio
import logging
import resource
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Self

from aiohttp import ClientResponse

from exporter.common.bugs import log_once
from exporter.kube.auth import RequestAuth
from exporter.kube.clock import ServerClock
from exporter.kube.connections import CONNECTION_ERRORS, as_failure, open_session
from exporter.kube.failures import Failure, Reason, failure_from_status
from exporter.kube.renewal import Credentials
from exporter.kube.timings import DEFAULT_TIMINGS, Timings

log = logging.getLogger(__name__)

JSON = "application/json"
TEXT = "text/plain"
# For a Pod's log.
ANY_TYPE = "*/*"
MAX_BODY_BYTES = 64 << 20
_MAX_ERROR_BODY_BYTES = 1 << 20
_WANTED_OPEN_FILES = 65_536


class ResponseTooLarge(Failure):
    """The failure for a response body that is larger than the caller's limit."""

    def __init__(self, limit: int) -> None:
        super().__init__(Reason.MALFORMED, f"an answer is larger than {limit >> 20} MiB")


class ApiClient:
    """The HTTP client for the API server, used with `async with`.

    It authenticates each request, tries once more with new credentials after a 401, and sets the `ServerClock` from the
    responses.
    """

    def __init__(self, credentials: Credentials, clock: ServerClock, timings: Timings = DEFAULT_TIMINGS) -> None:
        self.timings = timings
        self._credentials = credentials
        self.clock = clock

    async def __aenter__(self) -> Self:
        _raise_open_file_limit()
        self._session = open_session(self._credentials.endpoint.proxy, self.timings.connect)
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._credentials.close()
        await self._session.close()

    async def request(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str] | None = None,
        body: bytes | None = None,
        content_type: str = JSON,
        accept: str = JSON,
        limit: int = MAX_BODY_BYTES,
    ) -> bytes:
        """The body of a successful answer, of at most `limit` bytes."""
        async with (
            self.open(method, path, params=params, body=body, content_type=content_type, accept=accept) as response,
            asyncio.timeout(self.timings.response),
        ):
            return await _read(response, limit)

    @asynccontextmanager
    async def open(
        self,
        method: str,
        path: str,
        *,
        params: Mapping[str, str] | None = None,
        body: bytes | None = None,
        content_type: str = JSON,
        accept: str = JSON,
    ) -> AsyncIterator[ClientResponse]:
        """A successful answer with its body unread. Errors and timeouts while it is read become failures too."""
        headers = [("Accept", accept)] + ([] if body is None else [("Content-Type", content_type)])
        try:
            auth = await self._credentials.current()
            try:
                response = await self._send(auth, method, path, params, headers, body)
            except Failure as failure:
                # After a 401, retry once if reloading gives other credentials: a rotated token is no outage.
                if failure.reason is not Reason.UNAUTHORIZED or (renewed := await self._credentials.current()) == auth:
                    raise
                response = await self._send(renewed, method, path, params, headers, body)
            try:
                if accept not in (TEXT, ANY_TYPE) and response.content_type != JSON:
                    raise Failure(Reason.MALFORMED, "the answer is not JSON: is this an API server?")
                yield response
            finally:
                _close_response(response)
        except CONNECTION_ERRORS as error:
            raise as_failure(error) from None

    async def _send(
        self,
        auth: RequestAuth,
        method: str,
        path: str,
        params: Mapping[str, str] | None,
        headers: list[tuple[str, str]],
        body: bytes | None,
    ) -> ClientResponse:
        endpoint = self._credentials.endpoint
        started = time.monotonic()
        async with asyncio.timeout(self.timings.response):
            response = await self._session.request(
                method,
                endpoint.server + path,
                params=params,
                data=body,
                headers=[*headers, *auth.headers],
                ssl=auth.tls,
                server_hostname=endpoint.tls_server_name if endpoint.server.startswith("https:") else None,
                allow_redirects=False,
            )
            # A 5xx may come from a load balancer, whose clock is not the API server's.
            if response.status < 500:
                self.clock.observe(response.headers.get("Date", ""), time.monotonic() - started)
            if response.status < 300:
                return response
            if response.status == 401:
                self._credentials.mark_rejected(auth)
            try:
                status = await _read(response, _MAX_ERROR_BODY_BYTES)
            except ResponseTooLarge:
                status = b""  # Too large to be a Status. It is logged as such below, and the HTTP code decides.
            finally:
                _close_response(response)
        raise failure_from_status(status, response.status, response.headers.get("Retry-After", ""))


async def _read(response: ClientResponse, limit: int) -> bytes:
    chunks = []
    size = 0
    while chunk := await response.content.readany():
        chunks.append(chunk)
        size += len(chunk)
        if size > limit:
            raise ResponseTooLarge(limit)
    return b"".join(chunks)


def _close_response(response: ClientResponse) -> None:
    """Resets a connection whose body was not read to the end: a TLS shutdown could wait for a dead peer."""
    if response.connection is not None and response.connection.transport is not None:
        response.connection.transport.abort()
    response.close()


def _raise_open_file_limit() -> None:
    """Each stream holds a connection, and the usual soft limit is 1,024 files."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _WANTED_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _WANTED_OPEN_FILES)
    if 0 <= soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OSError) as error:
            consequence = f"Cannot raise the limit of {soft} open files, and each watch needs one"
            log_once(log, consequence, error, logging.WARNING)
