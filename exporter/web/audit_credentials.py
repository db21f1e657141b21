"""The receiver's token and certificate, read again when their files change."""

import logging
import re
import ssl
from collections.abc import Callable
from pathlib import Path
from typing import Generic, NoReturn, TypeVar

from exporter.errors import UserError
from exporter.text import printable

log = logging.getLogger(__name__)

_LONGEST_TOKEN = 4096
_LARGEST_FILE = 1 << 20

Value = TypeVar("Value")


class Rotating(Generic[Value]):
    """What `load` makes of some files' contents. They must be good at the start; later, the last good value stays."""

    def __init__(self, files: dict[str, str], load: Callable[[list[bytes]], Value]) -> None:
        self._files = files
        self._load = load
        self._contents = self._read()
        self._value = load(self._contents)
        self._complaint = ""

    def current(self) -> Value:
        try:
            contents = self._read()
            if contents != self._contents:
                self._value, self._contents = self._load(contents), contents
                log.info("Reloaded %s", " and ".join(self._files))
            self._complaint = ""
        except UserError as error:
            if str(error) != self._complaint:
                self._complaint = str(error)
                log.warning("Keeping the earlier value: %s", error)
        return self._value

    def _read(self) -> list[bytes]:
        contents = []
        for flag, path in self._files.items():
            try:
                with Path(path).open("rb") as file:
                    contents.append(file.read(_LARGEST_FILE))
            except OSError as error:
                raise UserError(f"{flag} {printable(path)}: {error.strerror}") from None
        return contents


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
