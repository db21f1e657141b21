"""The routes, and the socket that they are served on."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.resources import files

from aiohttp import web
from aiohttp.http import HttpProcessingError
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4

from exporter.address import Address
from exporter.errors import UserError
from exporter.overview.model import Overview
from exporter.web import page
from exporter.web.exposition import Registry

_SHUTDOWN_GRACE = 0.25
# In the repository, a link to alerts/runbooks.
_RUNBOOKS = files(__package__) / "runbooks"
_FOR_BROWSERS = {
    "Content-Security-Policy": page.CONTENT_SECURITY_POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}

log = logging.getLogger(__name__)
# aiohttp's report of a broken request quotes it, password and all.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


def build_app(registry: Registry, is_ready: Callable[[], bool], overview: Callable[[], Overview]) -> web.Application:
    async def metrics(_: web.Request) -> web.Response:
        # On the event loop, so that a scrape never sees an event half taken in.
        response = web.Response(body=registry.render(), headers={"Content-Type": CONTENT_TYPE_PLAIN_0_0_4})
        response.enable_compression()
        return response

    async def healthz(_: web.Request) -> web.Response:
        return web.Response(text="ok\n")

    async def readyz(_: web.Request) -> web.Response:
        if is_ready():
            return web.Response(text="ready\n")
        return web.Response(status=503, text="the first lists are still running\n")

    async def root(_: web.Request) -> web.Response:
        ready = is_ready()
        text = page.render(overview(), ready=ready)
        response = web.Response(text=text, content_type="text/html", headers=_FOR_BROWSERS)
        response.enable_compression()
        return response

    async def runbook(request: web.Request) -> web.Response:
        file = _RUNBOOKS / f"{request.match_info['alert']}.md"
        if not file.is_file():
            raise web.HTTPNotFound(text="no alert has that name\n")
        # Some browsers would download text/markdown instead of showing it.
        return web.Response(text=file.read_text(encoding="utf-8"), headers=_FOR_BROWSERS)

    app = web.Application()
    app.add_routes(
        [web.get("/metrics", metrics), web.get("/healthz", healthz), web.get("/readyz", readyz), web.get("/", root)]
    )
    app.router.add_get("/runbooks/{alert:[A-Za-z]{1,64}}.md", runbook)
    return app


@asynccontextmanager
async def serving(app: web.Application, address: Address, tls: ssl.SSLContext | None = None) -> AsyncIterator[Address]:
    """Yields the address really bound, which differs for port 0."""
    runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=_SHUTDOWN_GRACE)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, address.host or None, address.port, ssl_context=tls).start()
        except OSError as error:
            cause = (
                error.strerror if isinstance(error, socket.gaierror) or not error.errno else os.strerror(error.errno)
            )
            raise UserError(f"cannot listen on {address}: {str(cause or error).lower()}") from error
        yield Address(address.host, runner.addresses[0][1])
    finally:
        await runner.cleanup()
