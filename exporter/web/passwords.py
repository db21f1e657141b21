"""Checks basic authentication. bcrypt is slow by design, and must hold up neither scrapes nor the event loop."""

import asyncio
import base64
import hmac
import secrets
from collections.abc import Mapping

import bcrypt

from exporter.common.threads import in_daemon_thread

# How many requests may queue for a bcrypt check before more are turned away.
MAX_WAITING = 32
# bcrypt reads only this much of a password, and the tools that make hashes cut it there.
_BCRYPT_MAX_BYTES = 72


class TooManyChecks(Exception):
    """Raised instead of queueing a password when `MAX_WAITING` others already wait to be checked."""


class BasicAuthChecker:
    """A checker of Authorization headers against each user's bcrypt hash.

    It hashes one password at a time, in a thread. A password that has been accepted once is not hashed again.
    """

    def __init__(self, hashes: Mapping[bytes, bytes]) -> None:
        self.hashes = hashes
        # An unknown user is checked against the costliest hash, so that timing does not tell which users exist.
        self._decoy_hash = max(hashes.values(), key=lambda hashed: hashed.split(b"$")[2], default=b"")
        # Accepted passwords are remembered only as HMACs under this random key.
        self._digest_key = secrets.token_bytes(32)
        self._accepted_digests: set[bytes] = set()
        self._hashing = asyncio.Lock()
        self._waiting = 0

    async def is_authorized(self, authorization: str) -> bool:
        scheme, _, encoded = authorization.partition(" ")
        try:
            user, colon, password = base64.b64decode(encoded.strip(), validate=True).partition(b":")
        except ValueError:
            return False  # Not base64: the client gets a 401, as for any wrong password.
        if scheme.lower() != "basic" or not colon:
            return False
        password = password[:_BCRYPT_MAX_BYTES]
        digest = hmac.digest(self._digest_key, user + colon + password, "sha256")
        if digest not in self._accepted_digests:
            await self._check(user, password, digest)
        return digest in self._accepted_digests

    async def _check(self, user: bytes, password: bytes, digest: bytes) -> None:
        if self._waiting >= MAX_WAITING:
            raise TooManyChecks
        self._waiting += 1
        try:
            async with self._hashing:
                if digest not in self._accepted_digests:
                    matches = await in_daemon_thread(
                        lambda: bcrypt.checkpw(password, self.hashes.get(user, self._decoy_hash))
                    )
                    if matches and user in self.hashes:
                        self._accepted_digests.add(digest)
        finally:
            self._waiting -= 1
