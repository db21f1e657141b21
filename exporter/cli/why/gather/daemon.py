"""Asks a running exporter what it remembers of an object and of its operator."""

import re
import ssl
from pathlib import Path
from typing import NamedTuple, TypeVar
from urllib.parse import quote

import aiohttp
import msgspec
from yarl import URL

from exporter.cli.why.objects import Obj
from exporter.cli.why.sources import Unavailable
from exporter.common.errors import UserError
from exporter.history.model import FindingPage, PastFinding, Timeline
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.resolver import DaemonResolver

_Document = TypeVar("_Document")

_MAX_BYTES = 16 << 20
_BY_STATUS = {
    401: "it wants a user and a password: see --url.password-file",
    404: "it has no history of that, or is not a reconcile-exporter that keeps any",
}


class DaemonFlags(NamedTuple):
    """How to reach the exporter. The URL may hold a user."""

    url: str
    password_file: str | None
    ca_file: str | None
    cert_file: str | None
    key_file: str | None


class Daemon:
    """A client of the exporter's JSON routes. A mistake in the flags is a `UserError` at once."""

    def __init__(self, flags: DaemonFlags, timeout: float) -> None:
        self._timeout = aiohttp.ClientTimeout(total=timeout)
        try:
            url = URL(flags.url.strip() if "://" in flags.url else f"http://{flags.url.strip()}")
        except ValueError:
            url = URL()
        if url.scheme not in ("http", "https") or not url.host:
            raise UserError("--url must be like http://localhost:9741")
        if flags.password_file and not url.user:
            raise UserError("--url.password-file needs a user in --url, as in https://USER@HOST:9741")
        self._base = str(url.with_user(None).with_query(None).with_fragment(None)).rstrip("/")
        # An alert's `page_url` will do too.
        self._base = re.sub(r"/objects(/[^/]+){4}$", "", self._base)
        try:
            password = url.password or ""
            if flags.password_file:
                password = Path(flags.password_file).read_text(encoding="utf-8-sig").rstrip("\r\n")
            self._headers = {"Authorization": aiohttp.encode_basic_auth(url.user, password)} if url.user else {}
            self._tls = ssl.create_default_context(cafile=flags.ca_file)
            if flags.cert_file:
                self._tls.load_cert_chain(flags.cert_file, flags.key_file, password=b"")
        except (OSError, ValueError) as error:
            cause = error.strerror if isinstance(error, OSError) else "it is not UTF-8 text, or the user has a colon"
            raise UserError(f"cannot use a file of the --url.* flags: {cause}") from None

    async def timeline(self, obj: Obj) -> Timeline:
        return await self._get("/api/v1/objects/" + "/".join(quote(part or "_", safe="") for part in obj.key), Timeline)

    async def findings_of(self, operator: str) -> list[PastFinding]:
        return (await self._get(f"/api/v1/findings?operator={quote(operator, safe='')}", FindingPage)).findings

    async def _get(self, path: str, document: type[_Document]) -> _Document:
        connector = aiohttp.TCPConnector(ssl=self._tls, resolver=DaemonResolver())
        try:
            async with (
                aiohttp.ClientSession(connector=connector, timeout=self._timeout, headers=self._headers) as session,
                session.get(URL(self._base + path, encoded=True), allow_redirects=False) as response,
            ):
                if response.status != 200:
                    raise Unavailable(_BY_STATUS.get(response.status, f"it answers HTTP {response.status}"))
                body = bytearray()
                while len(body) <= _MAX_BYTES and (chunk := await response.content.readany()):
                    body += chunk
        except aiohttp.ClientSSLError:
            raise Unavailable(f"TLS with {self._base} failed: see --url.ca-file") from None
        except (aiohttp.ClientError, OSError):
            raise Unavailable(f"{self._base} does not answer") from None
        try:
            return msgspec.json.decode(body, type=document)
        except DECODE_ERRORS:
            raise Unavailable(f"the answer of {self._base} is not a history") from None
