"""Checks basic authentication against bcrypt hashes."""

import asyncio
import base64
import hmac
import secrets
from collections.abc import Mapping

import bcrypt

from exporter.common.threads import in_daemon_thread

MAX_WAITING = 32
# bcrypt reads no further, and the tools that make hashes cut a password there.
_PASSWORD_BYTES = 72


class TooManyChecks(Exception):
    pass


class Passwords:
    """Hashes one password at a time, in a thread. A password that has passed once is not hashed again."""

    def __init__(self, hashes: Mapping[bytes, bytes]) -> None:
        self.hashes = hashes
        # An unknown user costs as much as the costliest known one, so that timing does not tell who exists.
        self._decoy = max(hashes.values(), key=lambda hashed: hashed.split(b"$")[2], default=b"")
        self._pepper = secrets.token_bytes(32)
        self._passed: set[bytes] = set()
        self._hashing = asyncio.Lock()
        self._waiting = 0

    async def admit(self, authorization: str) -> bool:
        scheme, _, encoded = authorization.partition(" ")
        try:
            user, colon, password = base64.b64decode(encoded.strip(), validate=True).partition(b":")
        except ValueError:
            return False
        if scheme.lower() != "basic" or not colon:
            return False
        password = password[:_PASSWORD_BYTES]
        digest = hmac.digest(self._pepper, user + colon + password, "sha256")
        if digest not in self._passed:
            await self._check(user, password, digest)
        return digest in self._passed

    async def _check(self, user: bytes, password: bytes, digest: bytes) -> None:
        if self._waiting >= MAX_WAITING:
            raise TooManyChecks
        self._waiting += 1
        try:
            async with self._hashing:
                if digest not in self._passed:
                    matches = await in_daemon_thread(
                        lambda: bcrypt.checkpw(password, self.hashes.get(user, self._decoy))
                    )
                    if matches and user in self.hashes:
                        self._passed.add(digest)
        finally:
            self._waiting -= 1
