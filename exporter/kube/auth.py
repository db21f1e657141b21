"""What a request needs to reach the API server and authenticate: an address, headers and a TLS context."""

import base64
import hashlib
import ssl
import tempfile
from contextlib import ExitStack
from pathlib import Path

from msgspec import Struct
from yarl import URL

from exporter.common.errors import UserError

# Credentials are renewed this long before they expire.
RENEW_EARLY_SECONDS = 10


class Endpoint(Struct, frozen=True):
    """The API server's URL, with the kubeconfig's `tls-server-name`, and the proxy that leads to it."""

    server: str
    tls_server_name: str | None = None
    proxy: str | None = None


class RequestAuth(Struct, frozen=True):
    """The headers and TLS context that authenticate a request. Its repr hides them, since they hold the token."""

    headers: tuple[tuple[str, str], ...]
    tls: ssl.SSLContext

    def __repr__(self) -> str:
        return "RequestAuth(...)"


def checked_url(text: str | None, what: str) -> str:
    """The URL without a trailing slash. `what` names the setting in the error."""
    try:
        url = URL(text or "")
    except ValueError:
        url = URL()  # Refused below, in words that do not quote it: a URL may hold a password.
    if url.scheme not in ("http", "https") or not url.host:
        raise UserError(f"{what} must be an https:// or http:// address")
    return str(url).rstrip("/")


def checked_header(value: str, what: str) -> str:
    """The value, if it is safe to send as an HTTP header. `what` names the setting in the error."""
    if not value.isprintable():
        raise UserError(f"{what} holds a line break or another control character")
    return value


def basic_authorization(user: str, password: str) -> str:
    return "Basic " + base64.b64encode(f"{user}:{password}".encode()).decode()


class Pem(Struct, frozen=True):
    """A certificate or key as a kubeconfig gives it: the name of a file, or base64 `data`, which comes first."""

    file: str | None = None
    data: str | None = None

    def read(self) -> bytes:
        try:
            return base64.b64decode(self.data) if self.data else Path(self.file).read_bytes() if self.file else b""
        except ValueError:
            raise UserError("a certificate's or key's -data field is not base64") from None

    def as_file(self, cleanup: ExitStack) -> str | None:
        """OpenSSL takes keys only from files, so inline data is written to one, which `cleanup` deletes."""
        if not self.data:
            return self.file
        scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "pem"
        scratch.write_bytes(self.read())
        return str(scratch)


_NO_PEM = Pem()


class TlsContextCache:
    """A cache of one client TLS context, rebuilt when the content of its certificate or key files changes.

    aiohttp pools connections by context, so a new context at each reload would also mean new connections.
    """

    def __init__(self) -> None:
        # What the context was built from, and the context.
        self._last: tuple[object, ssl.SSLContext] | None = None

    def get(
        self, authority: Pem, certificate: Pem = _NO_PEM, key: Pem = _NO_PEM, verify: bool = True
    ) -> ssl.SSLContext:
        try:
            digests = [hashlib.sha256(pem.read()).digest() for pem in (authority, certificate, key)]
            if self._last is None or self._last[0] != (digests, verify):
                with ExitStack() as cleanup:
                    files = authority.as_file(cleanup), certificate.as_file(cleanup), key.as_file(cleanup)
                    self._last = (digests, verify), _build_context(*files, verify)
        except OSError as error:
            raise UserError(f"cannot use {error.filename or 'a temporary directory'}: {error.strerror}") from None
        return self._last[1]


def _build_context(authority: str | None, certificate: str | None, key: str | None, verify: bool) -> ssl.SSLContext:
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
