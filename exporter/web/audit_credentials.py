"""The receiver's token and certificate, read again when their files change."""

import re
import ssl
from typing import NoReturn

from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.web.rotating import Rotating

_LONGEST_TOKEN = 4096


def rotating_token(path: str) -> Rotating[bytes]:
    def load(contents: list[bytes]) -> bytes:
        token = contents[0].decode("utf-8-sig", "replace").strip()
        if not token:
            raise UserError(f"--audit.token-file {printable(path)}: the file is empty")
        if len(token) > _LONGEST_TOKEN or not re.fullmatch("[!-~]+", token):
            expected = f"one word of at most {_LONGEST_TOKEN} ASCII characters, saved as UTF-8"
            raise UserError(f"--audit.token-file {printable(path)}: expected {expected}")
        return token.encode()

    return Rotating({"--audit.token-file": path}, load)


def rotating_tls(certificate: str, key: str) -> ssl.SSLContext:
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

    def switch(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = contexts.current()

    contexts = Rotating({"--audit.tls-cert-file": certificate, "--audit.tls-key-file": key}, load)
    first = contexts.current()
    # Called in every handshake, whether or not the client names a server.
    first.sni_callback = switch
    return first
