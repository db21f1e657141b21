"""Serves an aiohttp application on an address, with a one-line error if the port cannot be bound."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.http import HttpProcessingError

from exporter.common.address import Address
from exporter.common.bugs import log_once
from exporter.common.errors import UserError

_SHUTDOWN_GRACE_SECONDS = 0.25

log = logging.getLogger(__name__)


def _hide_malformed_requests(record: logging.LogRecord) -> bool:
    """A log filter. aiohttp's report of a malformed request quotes it, password and all, so ours replaces it."""
    error = record.exc_info[1] if record.exc_info else None
    if not isinstance(error, HttpProcessingError):
        return True
    log_once(log, "Refused a request that is not valid HTTP", error, logging.INFO)
    return False


log.addFilter(_hide_malformed_requests)


@asynccontextmanager
async def serving(
    app: web.Application, address: Address, tls: ssl.SSLContext | None = None, *, verb: str = "listen"
) -> AsyncIterator[Address]:
    """Serves `app` for the block, and yields the address really bound, which differs for port 0.

    `verb` says in the error what the port is for: "cannot VERB on ADDRESS".
    """
    runner = web.AppRunner(app, access_log=None, logger=log, shutdown_timeout=_SHUTDOWN_GRACE_SECONDS)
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
