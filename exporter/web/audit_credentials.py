"""Loads the audit receiver's bearer token and TLS certificate, and follows their files as they are rotated."""

import re
import ssl
from typing import NoReturn

from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.web.rotating import ReloadingValue

_MAX_TOKEN_LENGTH = 4096


def rotating_token(path: str) -> ReloadingValue[bytes]:
    """The token that the API server must send with its audit batches."""

    def load(contents: list[bytes]) -> bytes:
        token = contents[0].decode("utf-8-sig", "replace").strip()
        if not token:
            raise UserError(f"--audit.token-file {printable(path)}: the file is empty")
        if len(token) > _MAX_TOKEN_LENGTH or not re.fullmatch("[!-~]+", token):
            expected = f"one word of at most {_MAX_TOKEN_LENGTH} ASCII characters, saved as UTF-8"
            raise UserError(f"--audit.token-file {printable(path)}: expected {expected}")
        return token.encode()

    return ReloadingValue({"--audit.token-file": path}, load)


def rotating_tls(certificate: str, key: str) -> ssl.SSLContext:
    """A context to listen with, which hands each new connection the certificate that is on disk at that time."""

    def refuse_passphrase() -> NoReturn:
        raise UserError(f"--audit.tls-key-file {printable(key)}: the key must not have a passphrase")

    def load(_: list[bytes]) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        try:
            context.load_cert_chain(certificate, key, refuse_passphrase)
        except OSError:
            files = f"--audit.tls-cert-file {printable(certificate)} and --audit.tls-key-file {printable(key)}"
            raise UserError(f"{files}: expected a certificate and its own key, in PEM") from None
        return context

    def use_current_context(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = contexts.current()

    contexts = ReloadingValue({"--audit.tls-cert-file": certificate, "--audit.tls-key-file": key}, load)
    listening_context = contexts.current()
    # The SNI callback runs in every handshake, whether or not the client names a server.
    listening_context.sni_callback = use_current_context
    return listening_context
