"""Builds the server's TLS context from `tls_server_config`, and again when its certificate files are rotated."""

import os
import ssl
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import NoReturn

from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.web.config_file import TlsServerConfig
from exporter.web.rotating import ReloadingValue

# A longer path that names no file is left out of the error: it may be a private key, pasted in the wrong setting.
_LONGEST_PATH_QUOTED = 120


def rotating_context(config: TlsServerConfig, source: str) -> ReloadingValue[ssl.SSLContext]:
    """A TLS context that follows its files. Their paths are relative to `source`, the web config file."""
    where = f"{printable(source)}: tls_server_config"
    paths = {}
    for key in ("cert", "key", "client_ca"):
        if given := getattr(config, f"{key}_file"):
            paths[key] = str(Path(source).parent / given)
            if len(given) > _LONGEST_PATH_QUOTED and not os.access(paths[key], os.F_OK):
                raise UserError(f"{where}.{key}_file: no such file")
    files = {f"{where}.{key}_file": path for key, path in paths.items()}
    return ReloadingValue(files, lambda _: _build_context(config, paths, where))


def _build_context(config: TlsServerConfig, paths: dict[str, str], where: str) -> ssl.SSLContext:
    def refuse_passphrase() -> NoReturn:
        raise UserError(f"{where}: the key must not have a passphrase")

    def setting_name(key: str) -> str:
        return f"{key}_file" if key in paths else key

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version, context.maximum_version = config.versions
    context.verify_mode = config.verify_mode
    # No session resumption: it would let a client back in after the CA that signed its certificate was replaced.
    context.options |= ssl.OP_NO_TICKET
    context.num_tickets = 0
    try:
        with ExitStack() as stack:
            certificate, key = (
                paths.get(key) or _as_temporary_file(getattr(config, key), stack) for key in ("cert", "key")
            )
            context.load_cert_chain(certificate, key, refuse_passphrase)
    except ssl.SSLError:
        expected = "expected a certificate and its own key, in PEM"
        raise UserError(f"{where}: {setting_name('cert')} and {setting_name('key')}: {expected}") from None
    except OSError as error:
        raise UserError(
            f"{where}: cannot load {setting_name('cert')} and {setting_name('key')}: {error.strerror}"
        ) from None
    if config.verify_mode is not ssl.CERT_NONE:
        try:
            context.load_verify_locations(paths.get("client_ca"), cadata=config.client_ca or None)
        except (OSError, TypeError, ValueError):
            raise UserError(f"{where}.{setting_name('client_ca')}: expected certificates in PEM") from None
    return context


def _as_temporary_file(text: str, stack: ExitStack) -> str:
    """Writes inline PEM to a file that lasts as long as `stack`: the ssl module loads keys only from files."""
    path = Path(stack.enter_context(tempfile.TemporaryDirectory())) / "inline.pem"
    path.write_text(text, encoding="utf-8", errors="replace")
    return str(path)
