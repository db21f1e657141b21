"""What a request needs in order to be let in: an address, headers and a TLS context."""

import hashlib
import ssl
from pathlib import Path

from msgspec import Struct
from yarl import URL

from exporter.common.errors import UserError


class Endpoint(Struct, frozen=True):
    server: str
    tls_server_name: str | None = None
    proxy: str | None = None


class Access(Struct, frozen=True):
    headers: tuple[tuple[str, str], ...]
    tls: ssl.SSLContext

    def __repr__(self) -> str:
        return "Access(...)"


def checked_url(text: str | None, what: str) -> str:
    try:
        url = URL(text or "")
    except ValueError:
        url = URL()
    if url.scheme not in ("http", "https") or not url.host:
        raise UserError(f"{what} must be an https:// or http:// address")
    return str(url).rstrip("/")


def checked_header(value: str, what: str) -> str:
    if not value.isprintable():
        raise UserError(f"{what} holds a line break or another control character")
    return value


class TlsContexts:
    """Hands out the same context until a file's content changes, so that connections are reused until then."""

    def __init__(self) -> None:
        self._last: tuple[object, ssl.SSLContext] | None = None

    def get(self, authority: str | None, certificate: str | None, key: str | None, verify: bool) -> ssl.SSLContext:
        digests = [file and hashlib.sha256(Path(file).read_bytes()).digest() for file in (authority, certificate, key)]
        if self._last is None or self._last[0] != (digests, verify):
            self._last = (digests, verify), _context(authority, certificate, key, verify)
        return self._last[1]


def _context(authority: str | None, certificate: str | None, key: str | None, verify: bool) -> ssl.SSLContext:
    # Not create_default_context: from Python 3.13 it refuses certificates that kubectl accepts.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif authority:
        try:
            context.load_verify_locations(authority)
        except ssl.SSLError:
            raise UserError("the certificate-authority is not a PEM certificate") from None
    else:
        context.load_default_certs()
    if bool(certificate) != bool(key):
        raise UserError("client-certificate and client-key must be given together")
    if certificate:
        try:
            # Without a password, OpenSSL would ask the terminal for that of an encrypted key.
            context.load_cert_chain(certificate, key, password="")
        except ssl.SSLError:
            raise UserError("client-certificate and client-key are not a matching, unencrypted PEM pair") from None
    return context
