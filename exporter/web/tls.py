"""Turns `tls_server_config` into a TLS context that follows its files."""

import os
import ssl
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.web.config_file import TlsServerConfig
from exporter.web.rotating import Rotating

# Anything longer that names no file may be a key in the wrong place.
_LONGEST_PATH_QUOTED = 120


def rotating_context(config: TlsServerConfig, source: str) -> Rotating[ssl.SSLContext]:
    """Paths are relative to `source`, the file that the config came from."""
    where = f"{printable(source)}: tls_server_config"
    paths = {}
    for key in ("cert", "key", "client_ca"):
        if given := getattr(config, f"{key}_file"):
            paths[key] = str(Path(source).parent / given)
            if len(given) > _LONGEST_PATH_QUOTED and not os.access(paths[key], os.F_OK):
                raise UserError(f"{where}.{key}_file: no such file")
    files = {f"{where}.{key}_file": path for key, path in paths.items()}
    return Rotating(files, lambda _: _context(config, paths, where))


def _context(config: TlsServerConfig, paths: dict[str, str], where: str) -> ssl.SSLContext:
    def refuse_passphrase() -> NoReturn:
        raise UserError(f"{where}: the key must not have a passphrase")

    def named(key: str) -> str:
        return f"{key}_file" if key in paths else key

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version, context.maximum_version = config.versions
    context.verify_mode = config.verify_mode
    # A resumed session would outlive the CA that admitted its client.
    context.options |= ssl.OP_NO_TICKET
    context.num_tickets = 0
    try:
        with ExitStack() as stack:
            certificate, key = (paths.get(key) or _as_file(getattr(config, key), stack) for key in ("cert", "key"))
            context.load_cert_chain(certificate, key, refuse_passphrase)
    except ssl.SSLError:
        expected = "expected a certificate and its own key, in PEM"
        raise UserError(f"{where}: {named('cert')} and {named('key')}: {expected}") from None
    except OSError as error:
        raise UserError(f"{where}: cannot load {named('cert')} and {named('key')}: {error.strerror}") from None
    if config.verify_mode is not ssl.CERT_NONE:
        try:
            context.load_verify_locations(paths.get("client_ca"), cadata=config.client_ca or None)
        except (OSError, TypeError, ValueError):
            raise UserError(f"{where}.{named('client_ca')}: expected certificates in PEM") from None
    return context


def _as_file(text: str, stack: ExitStack) -> str:
    """The ssl module loads keys from files only."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "inline.pem"
    path.write_text(text, encoding="utf-8", errors="replace")
    return str(path)
