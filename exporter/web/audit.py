"""`POST /audit`, on an address of its own. Nothing that a client sends is logged or quoted back."""

import asyncio
import hmac
import logging
import zlib
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import TypeVar

from aiohttp import hdrs, web
from aiohttp.http import HttpProcessingError

from exporter.common.address import Address
from exporter.common.bugs import describe_bug
from exporter.signals.requests.batch import MAX_BYTES, OversizedBatch, TruncatedBatch, split
from exporter.signals.requests.feed import AuditFeed, BatchResult, EventResult
from exporter.web.audit_credentials import rotating_tls, rotating_token
from exporter.web.listening import serving

log = logging.getLogger(__name__)

# Others wait their turn unread, which bounds memory.
_BODIES_AT_ONCE = 3
_UPLOAD_SECONDS = 30
_STEPS_A_TURN = 200
# Small, because zlib copies what is left of its input at the end of each gzip member.
_INFLATED_AT_ONCE = 1024
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32
_TOO_MANY_BYTES = f"more than {MAX_BYTES >> 20} MiB"

# aiohttp's reports of a broken request quote it.
_SILENT = logging.Logger("audit", logging.CRITICAL + 1)

Step = TypeVar("Step")


class AuditReceiver:
    """The HTTP endpoint of the API server's audit webhook. It checks the token, and hands the events to the feed.

    It reads its files at once, so that a bad one stops the exporter before it starts.
    """

    def __init__(self, address: Address, token_file: str, tls_files: tuple[str, str] | None) -> None:
        self._address = address
        self._tls = rotating_tls(*tls_files) if tls_files else None
        self._token = rotating_token(token_file)
        self._bodies = asyncio.Semaphore(_BODIES_AT_ONCE)
        self._decoding = asyncio.Lock()
        self._logged: set[str] = set()

    @asynccontextmanager
    async def serving(self, feed: AuditFeed) -> AsyncIterator[str]:
        """Yields the URL to post to."""
        async with serving(self._build_app(feed), self._address, self._tls, verb="listen for audit events") as bound:
            yield f"{'https' if self._tls else 'http'}://{bound}/audit"

    def _build_app(self, feed: AuditFeed) -> web.Application:
        async def audit(request: web.Request) -> web.Response:
            try:
                result, response = await self._answer(request, feed)
            except Exception as error:
                self._warn_once("bug", f"Carrying on after a bug in handling an audit batch: {describe_bug(error)}")
                return web.Response(status=500)
            feed.batches[result] += 1
            if result is not BatchResult.ACCEPTED:
                self._warn_once(result, f"Refused an audit batch, and will only count others like it: {response.text}")
            return response

        # aiohttp would go on inflating a body that has been refused.
        app = web.Application(handler_args={"logger": _SILENT, "auto_decompress": False})
        app.add_routes([web.post("/audit", audit)])
        return app

    async def _answer(self, request: web.Request, feed: AuditFeed) -> tuple[BatchResult, web.Response]:
        if not self._has_token(request):
            text = "a wrong or missing bearer token; the API server sends its own over https only"
            return BatchResult.UNAUTHORIZED, web.Response(status=401, text=text, headers={"WWW-Authenticate": "Bearer"})
        try:
            if (request.content_length or 0) > MAX_BYTES:
                raise OversizedBatch(_TOO_MANY_BYTES)
            async with self._bodies:
                body = await _read(request)
                async with self._decoding:
                    encoding = request.headers.get(hdrs.CONTENT_ENCODING, "identity")
                    await _feed_events(await _inflated(body, encoding), feed)
        except OversizedBatch as error:
            return BatchResult.TOO_LARGE, web.Response(status=413, text=str(error))
        except TruncatedBatch as error:
            return BatchResult.MALFORMED, web.Response(status=400, text=str(error))
        return BatchResult.ACCEPTED, web.Response()

    def _has_token(self, request: web.Request) -> bool:
        scheme, _, token = request.headers.get(hdrs.AUTHORIZATION, "").partition(" ")
        given = token.strip().encode(errors="replace")
        return scheme.lower() == "bearer" and hmac.compare_digest(given, self._token.current())

    def _warn_once(self, topic: str, message: str) -> None:
        if topic not in self._logged:
            self._logged.add(topic)
            log.warning("%s", message)


async def _read(request: web.Request) -> bytes:
    chunks, size = [], 0
    try:
        async with asyncio.timeout(_UPLOAD_SECONDS):
            async for chunk in request.content.iter_any():
                size += len(chunk)
                if size > MAX_BYTES:
                    raise OversizedBatch(_TOO_MANY_BYTES)
                chunks.append(chunk)
    except (OSError, HttpProcessingError, web.RequestPayloadError):
        raise TruncatedBatch(f"the body broke off, or took more than {_UPLOAD_SECONDS} s") from None
    return b"".join(chunks)


async def _inflated(body: bytes, encoding: str) -> bytes:
    if encoding.lower() == "identity":
        return body
    inflated = bytearray()
    # A gzip body is a series of members, as `cat` of several files gives, or a sender that compresses each event.
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    async for start in _yielding_to_loop(range(0, len(body), _INFLATED_AT_ONCE)):
        unread = body[start : start + _INFLATED_AT_ONCE]
        while unread:
            if inflater.eof:
                inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
            try:
                inflated += inflater.decompress(unread, MAX_BYTES + 1 - len(inflated))
            except zlib.error:
                raise TruncatedBatch("a compressed body must be gzip or deflate") from None
            if len(inflated) > MAX_BYTES:
                raise OversizedBatch(f"{_TOO_MANY_BYTES} once inflated")
            unread = inflater.unused_data
    if not inflater.eof:
        raise TruncatedBatch("the compressed body breaks off")
    return bytes(inflated)


async def _feed_events(body: bytes, feed: AuditFeed) -> None:
    events = [event async for event in _yielding_to_loop(split(body)) if event is not None]
    results = {feed.take(event) async for event in _yielding_to_loop(events)}
    if results == {EventResult.UNREADABLE}:
        raise TruncatedBatch("no audit event in it: each needs auditID, stage and verb at its top level")


async def _yielding_to_loop(steps: Iterable[Step]) -> AsyncIterator[Step]:
    """Lets the watches run in between."""
    for number, step in enumerate(steps):
        if number % _STEPS_A_TURN == 0:
            await asyncio.sleep(0)
        yield step
