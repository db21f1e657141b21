"""The socket that an application is served on."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from exporter.common.address import Address
from exporter.common.errors import UserError

_SHUTDOWN_GRACE = 0.25

log = logging.getLogger(__name__)
# aiohttp's report of a broken request quotes it, password and all.
log.addFilter(lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError)))


@asynccontextmanager
async def serving(
    app: web.Application, address: Address, tls: ssl.SSLContext | None = None, *, verb: str = "listen"
) -> AsyncIterator[Address]:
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
            raise UserError(f"cannot {verb} on {address}: {str(cause or error).lower()}") from error
        yield Address(address.host, runner.addresses[0][1])
    finally:
        await runner.cleanup()
