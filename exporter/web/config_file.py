"""Reads `--web.config.file`, whose format is that of Prometheus's exporter-toolkit. Errors quote no hash or key."""

import re
import ssl
from collections.abc import Mapping
from typing import Any, TypeVar

import bcrypt
from msgspec import Struct

from exporter.common.documents import load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config.file import MAX_BYTES
from exporter.config.validation import Invalid, validate

# Each step of the cost doubles the time of a password check, which at this one takes many seconds.
MAX_BCRYPT_COST = 18

_TLS_VERSIONS = {"TLS12": ssl.TLSVersion.TLSv1_2, "TLS13": ssl.TLSVersion.TLSv1_3}
# Python cannot ask for a certificate without verifying it, as the toolkit's other two policies do.
_CLIENT_AUTH = {
    "NoClientCert": ssl.CERT_NONE,
    "VerifyClientCertIfGiven": ssl.CERT_OPTIONAL,
    "RequireAndVerifyClientCert": ssl.CERT_REQUIRED,
}
# The response headers that the file may set, and the values that each may have. No values means any.
_ALLOWED_HEADERS = {
    "Content-Security-Policy": (),
    "Strict-Transport-Security": (),
    "X-Content-Type-Options": ("nosniff",),
    "X-Frame-Options": ("deny", "sameorigin"),
    "X-XSS-Protection": (),
}
# The toolkit's settings that this exporter lacks. They are refused, since ignoring one would protect less than it says.
_UNSUPPORTED_KEYS = (
    "rate_limit",
    "tls_server_config.cipher_suites",
    "tls_server_config.client_allowed_sans",
    "tls_server_config.curve_preferences",
    "tls_server_config.prefer_server_cipher_suites",
)
_BCRYPT_HASH = re.compile(r"\$2[aby]\$(?P<cost>[0-9]{2})\$(?P<rest>[./A-Za-z0-9]{53})")
# Hashes and keys, to be masked in errors. Errors name YAML keys, and in `alice:$2y$...`, which lacks the space after
# its colon, the hash is part of the key.
_SECRET = re.compile(r"\$2[a-z]?\$[^\s:]*|-----BEGIN.*|[A-Za-z0-9+/]{40,}")

Choice = TypeVar("Choice")


class TlsServerConfig(Struct, frozen=True):
    """The file's `tls_server_config` section. Each of cert, key and client CA is either a path or inline PEM."""

    cert_file: str = ""
    key_file: str = ""
    client_ca_file: str = ""
    cert: str = ""
    key: str = ""
    client_ca: str = ""
    client_auth_type: str = ""
    min_version: str = ""
    max_version: str = ""

    @property
    def is_on(self) -> bool:
        """Whether TLS is turned on. As in the toolkit, setting only the versions does not do that."""
        return self != TlsServerConfig(min_version=self.min_version, max_version=self.max_version)

    @property
    def verify_mode(self) -> ssl.VerifyMode:
        return _choose(_CLIENT_AUTH, self.client_auth_type or "NoClientCert", "tls_server_config.client_auth_type")

    @property
    def versions(self) -> tuple[ssl.TLSVersion, ssl.TLSVersion]:
        return (
            _choose(_TLS_VERSIONS, self.min_version or "TLS12", "tls_server_config.min_version"),
            _choose(_TLS_VERSIONS, self.max_version or "TLS13", "tls_server_config.max_version"),
        )


class _HttpServerConfig(Struct, frozen=True):
    """The file's `http_server_config` section."""

    http2: bool = False
    headers: dict[str, Any] = {}


class _WebConfigFile(Struct, frozen=True):
    """The file as it is written, before its headers and users are checked."""

    tls_server_config: TlsServerConfig = TlsServerConfig()
    http_server_config: _HttpServerConfig = _HttpServerConfig()
    basic_auth_users: dict[str, Any] = {}


class WebConfig(Struct, frozen=True):
    """A checked web config: the TLS settings, the headers to add to responses, and the users for basic auth."""

    tls: TlsServerConfig
    headers: dict[str, str]
    # Each user's bcrypt hash.
    users: dict[bytes, bytes]


def parse(data: bytes, source: str) -> WebConfig:
    if len(data) >= MAX_BYTES:
        raise UserError(f"{printable(source)}: larger than the limit of 1 MiB")
    documents = load_documents(data, source)
    if len(documents) > 1:
        raise UserError(f"{printable(source)}: expected one document, found {len(documents)}")
    try:
        return _validated_config(documents[0] if documents else {})
    except Invalid as error:
        raise UserError(f"{printable(source)}: {_SECRET.sub('<secret>', str(error))}") from None


def _validated_config(document: Any) -> WebConfig:
    for path in _UNSUPPORTED_KEYS:
        value = document
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value is not None:
            raise Invalid(path, "not supported by this exporter")
    file = validate(document, _WebConfigFile)
    if file.http_server_config.http2:
        raise Invalid("http_server_config.http2", "not supported by this exporter, which speaks HTTP/1.1")
    _check_tls(file.tls_server_config)
    headers = (_validated_header(*header) for header in file.http_server_config.headers.items())
    return WebConfig(
        file.tls_server_config,
        {name: value for name, value in headers if value},
        dict(_validated_user(*user) for user in file.basic_auth_users.items()),
    )


def _check_tls(tls: TlsServerConfig) -> None:
    lowest, highest = tls.versions
    if lowest > highest:
        raise Invalid("tls_server_config.min_version", "higher than max_version")
    verifies = tls.verify_mode is not ssl.CERT_NONE
    for key, is_needed in (("cert", tls.is_on), ("key", tls.is_on), ("client_ca", verifies)):
        text, path = getattr(tls, key), getattr(tls, f"{key}_file")
        if (text and path) or (is_needed and not text and not path):
            raise Invalid("tls_server_config", f"expected exactly one of {key}_file and {key}")
        if "-----" in path or not path.isprintable():
            raise Invalid(f"tls_server_config.{key}_file", f"expected a path; PEM text goes in {key}")
    if (tls.client_ca or tls.client_ca_file) and not verifies:
        raise Invalid("tls_server_config.client_auth_type", "a client CA needs RequireAndVerifyClientCert here")


def _validated_header(given_name: str, given_value: Any) -> tuple[str, str]:
    path = f"http_server_config.headers.{given_name}"
    name = _choose({name: name for name in _ALLOWED_HEADERS}, given_name, path)
    if given_value is not None and type(given_value) not in (str, int):
        raise Invalid(path, "expected text; put it in quotes")
    # A long policy is often folded over several lines.
    value = "" if given_value is None else " ".join(str(given_value).split())
    if not (value.isascii() and value.isprintable()):
        raise Invalid(path, "expected printable ASCII")
    return name, _choose({each: each for each in _ALLOWED_HEADERS[name]}, value, path) if value and _ALLOWED_HEADERS[
        name
    ] else value


def _validated_user(name: str, hashed: Any) -> tuple[bytes, bytes]:
    if ":" in name:
        raise Invalid("basic_auth_users", "a user's name holds a colon; is a space missing after it?")
    path = f"basic_auth_users.{name}"
    match = _BCRYPT_HASH.fullmatch(hashed.strip()) if isinstance(hashed, str) else None
    if match is None or not _has_valid_salt(match["rest"]):
        raise Invalid(path, "expected a bcrypt hash, as `htpasswd -nBC 10 USER` prints after the colon")
    if not 4 <= int(match["cost"]) <= MAX_BCRYPT_COST:
        raise Invalid(path, f"expected a bcrypt cost from 4 to {MAX_BCRYPT_COST}")
    return name.encode(errors="replace"), match[0].encode()


def _has_valid_salt(salt_and_digest: str) -> bool:
    try:
        bcrypt.checkpw(b"", f"$2b$04${salt_and_digest}".encode())
    except ValueError:
        return False  # bcrypt's way of saying that the salt is malformed. The caller reports it.
    return True


def _choose(choices: Mapping[str, Choice], word: str, path: str) -> Choice:
    """The choice that `word` names, in any letter case. `path` names the setting in the error."""
    for name, choice in choices.items():
        if name.lower() == word.lower():
            return choice
    raise Invalid(path, f"not supported; expected one of {', '.join(choices)}")
