"""Makes the HTTP sessions for the API server and for an OIDC issuer, and puts their errors into words."""

import logging
import os
import ssl

import aiohttp
from aiohttp.http_exceptions import HttpProcessingError
from yarl import URL

from exporter import __version__
from exporter.common.bugs import log_once
from exporter.kube.failures import Failure, Reason
from exporter.kube.proxies import SOCKS_SCHEMES
from exporter.kube.resolver import DaemonResolver
from exporter.kube.socks import SocksConnector

log = logging.getLogger(__name__)

# What `as_failure` translates.
CONNECTION_ERRORS = (aiohttp.ClientError, HttpProcessingError, OSError)


def open_session(proxy: str | None, connect_timeout: float) -> aiohttp.ClientSession:
    """A session with no limit on its connections, all of which go through `proxy` if there is one."""
    connector: aiohttp.TCPConnector
    if proxy and URL(proxy).scheme in SOCKS_SCHEMES:
        connector, proxy = SocksConnector(URL(proxy), limit=0, resolver=DaemonResolver()), None
    else:
        connector = aiohttp.TCPConnector(limit=0, resolver=DaemonResolver())
    return aiohttp.ClientSession(
        connector=connector,
        proxy=proxy,
        timeout=aiohttp.ClientTimeout(total=None, connect=connect_timeout),
        headers={"User-Agent": f"reconcile-exporter/{__version__}", "Accept-Encoding": "identity"},
        cookie_jar=aiohttp.DummyCookieJar(),
    )


def as_failure(error: Exception) -> Failure:
    """Translates an aiohttp or socket error into a reason and words of our own."""
    if isinstance(error, aiohttp.ClientConnectorCertificateError):
        cause = getattr(error.certificate_error, "verify_message", "it is not valid")
        return Failure(Reason.TLS, f"the certificate of {error.host}:{error.port} is not trusted: {cause}")
    if isinstance(error, ssl.SSLError) or isinstance(error.__cause__, ssl.SSLError):
        return Failure(Reason.TLS, f"TLS failed: {getattr(error.__cause__ or error, 'reason', None)}")
    if isinstance(error, aiohttp.ClientConnectorDNSError):
        return Failure(Reason.UNREACHABLE, f"cannot resolve {error.host}")
    if isinstance(error, aiohttp.ClientConnectorError):
        cause = os.strerror(error.errno) if error.errno else "the connection failed"
        whom = "the proxy " if isinstance(error, aiohttp.ClientProxyConnectionError) else ""
        return Failure(Reason.UNREACHABLE, f"cannot connect to {whom}{error.host}:{error.port}: {cause}")
    if isinstance(error, aiohttp.ClientHttpProxyError):
        return Failure(
            Reason.UNREACHABLE, f"the proxy answered HTTP {error.status}: see proxy-url, HTTPS_PROXY and NO_PROXY"
        )
    if isinstance(error, aiohttp.ConnectionTimeoutError):
        return Failure(Reason.UNREACHABLE, "connecting timed out")
    if isinstance(error, TimeoutError):
        return Failure(Reason.TIMEOUT, "the server did not answer in time")
    if isinstance(error, aiohttp.ClientResponseError | HttpProcessingError):
        return Failure(Reason.MALFORMED, "the answer is not HTTP")
    log_once(log, "An error is reported as a lost connection", error, logging.DEBUG)
    return Failure(Reason.DISCONNECTED, "the connection was lost")
