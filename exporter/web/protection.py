"""Applies `--web.config.file` to the server, and follows changes to it."""

import logging
import ssl
from typing import NamedTuple

from aiohttp import hdrs, web
from aiohttp.typedefs import Handler

from exporter.common.bugs import log_once
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.web.config_file import TlsServerConfig, WebConfig, parse
from exporter.web.passwords import BasicAuthChecker, TooManyChecks
from exporter.web.rotating import ReloadingValue
from exporter.web.tls import rotating_context

log = logging.getLogger(__name__)

# These need no password, because the kubelet's probes have none.
_PROBE_PATHS = ("/healthz", "/readyz")
_CHALLENGE = {hdrs.WWW_AUTHENTICATE: 'Basic realm="reconcile-exporter", charset="UTF-8"'}


class _LoadedConfig(NamedTuple):
    """One version of the web config, with the password checker and the TLS context that were built from it."""

    config: WebConfig
    passwords: BasicAuthChecker
    contexts: ReloadingValue[ssl.SSLContext] | None


class WebSecurity:
    """The TLS, basic authentication and response headers that `--web.config.file` asks for.

    It reads its files when it is created, so that a bad one stops the exporter before it starts.
    """

    def __init__(self, path: str) -> None:
        self._path = path
        self._last_config: WebConfig | None = None
        self._file = ReloadingValue({"--web.config.file": path}, self._load)

    def guard(self, app: web.Application) -> ssl.SSLContext | None:
        """Adds authentication and the headers to `app`, and returns the TLS context to serve it with, if any."""
        app.middlewares.insert(0, self._authenticate)
        app.on_response_prepare.append(self._add_headers)
        tls = self._current_context()
        if tls is not None:
            # The SNI callback runs in every handshake, whether or not the client names a server.
            tls.sni_callback = self._switch_context
        return tls

    def _load(self, contents: list[bytes]) -> _LoadedConfig:
        config, source = parse(contents[0], self._path), printable(self._path)
        if self._last_config is not None:
            if _fixed_at_start(config.tls) != _fixed_at_start(self._last_config.tls):
                raise UserError(f"{source}: turning TLS on or off, client_auth_type and versions need a restart")
            # A file that is read while half written may have no users yet, and must not turn authentication off.
            if self._last_config.users and not config.users:
                raise UserError(f"{source}: removing the last of basic_auth_users needs a restart")
        contexts = rotating_context(config.tls, self._path) if config.tls.is_on else None
        if not contexts and not config.users:
            log.warning("%s turns on neither TLS nor basic authentication", source)
        self._last_config = config
        return _LoadedConfig(config, BasicAuthChecker(config.users), contexts)

    def _current_context(self) -> ssl.SSLContext | None:
        contexts = self._file.current().contexts
        return contexts.current() if contexts else None

    def _switch_context(self, connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = self._current_context() or connection.context

    @web.middleware
    async def _authenticate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        passwords = self._file.current().passwords
        if passwords.hashes and request.path not in _PROBE_PATHS:
            try:
                if not await passwords.is_authorized(request.headers.get(hdrs.AUTHORIZATION, "")):
                    return web.Response(status=401, text="a wrong or missing password\n", headers=_CHALLENGE)
            except TooManyChecks as error:
                log_once(log, "Answering 429 while too many passwords wait to be checked", error, logging.WARNING)
                return web.Response(status=429, text="too many passwords to check\n", headers={hdrs.RETRY_AFTER: "1"})
        return await handler(request)

    async def _add_headers(self, _: web.Request, response: web.StreamResponse) -> None:
        for name, value in self._file.current().config.headers.items():
            # Browsers enforce every policy that they get, so the page's own cannot be loosened.
            if name == "Content-Security-Policy":
                response.headers.add(name, value)
            else:
                response.headers[name] = value


def _fixed_at_start(tls: TlsServerConfig) -> object:
    """The TLS settings that a reload cannot change.

    A connection takes them from the listening socket's context, before the SNI callback hands it the current one.
    """
    return tls.is_on and (tls.verify_mode, tls.versions)
