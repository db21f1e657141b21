"""Writes an OIDC user's new tokens back into the kubeconfig, where kubectl and the next start will look for them.

Many issuers take a refresh token only once. From then on, the one that they gave in return is the only way in.
"""

import asyncio
import codecs
import fcntl
import json
import os
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import yaml
from yaml import MappingNode, Node, SequenceNode

from exporter.common.errors import UserError
from exporter.kube.kubeconfig import without_json_tabs

ID_TOKEN = "id-token"
REFRESH_TOKEN = "refresh-token"
_POLL_SECONDS = 0.05


class TokenStore:
    """The `auth-provider` settings of one user, in the kubeconfig file that defines that user."""

    def __init__(self, path: Path, user: str, lock_patience: float) -> None:
        self._path = path
        self._user = user
        self._lock_patience = lock_patience
        # kubectl creates this file while it edits the kubeconfig, and fails if it finds one there.
        self._kubectl_lock = Path(f"{path}.lock")

    @asynccontextmanager
    async def sole_refresher(self, patience: float) -> AsyncIterator[None]:
        """Keeps two exporters from spending one refresh token, which an issuer may take for theft.

        This is not kubectl's lock: were that held for a whole refresh, kubectl could not save tokens of its own.
        """
        with self._path.open("rb") as file:
            if not await _poll(lambda: _try_flock(file.fileno()), patience):
                raise UserError(f"another process keeps {self._path} locked")
            yield

    async def check_writable(self) -> None:
        """Rehearses `save`, so that no refresh token is spent whose successor could not be kept."""
        self._path.open("r+b").close()
        self._edited({ID_TOKEN: "-", REFRESH_TOKEN: "-"})
        if not await _poll(self._try_kubectl_lock, self._lock_patience):
            raise UserError(f"{self._kubectl_lock} is in the way: delete it if no kubectl is running")
        self._kubectl_lock.unlink()

    async def save(self, tokens: Mapping[str, str]) -> None:
        # A lock that appeared since the rehearsal and stays is stale, and no reason to lose the tokens.
        locked = await _poll(self._try_kubectl_lock, self._lock_patience)
        try:
            _overwrite(self._path, self._edited(tokens))
        finally:
            if locked:
                self._kubectl_lock.unlink(missing_ok=True)

    def _try_kubectl_lock(self) -> bool:
        try:
            self._kubectl_lock.touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            return False
        return True

    def _edited(self, tokens: Mapping[str, str]) -> bytes:
        """The file with these tokens in it. All else stays as it was typed, comments included."""
        content = self._path.read_bytes()
        try:
            text = content.decode("utf-8-sig")
            for key, token in tokens.items():
                text = _with_setting(text, self._settings_node(text), key, token)
            self._settings_node(text)  # Only to prove that the result is still YAML.
        except (yaml.YAMLError, ValueError, LookupError):
            cause = "write its auth-provider out in full, without YAML aliases"
            raise UserError(f"cannot edit the user {self._user!r} in {self._path}: {cause}") from None
        return text.encode("utf-8-sig" if content.startswith(codecs.BOM_UTF8) else "utf-8")

    def _settings_node(self, text: str) -> MappingNode:
        for document in list(yaml.compose_all(without_json_tabs(text), yaml.SafeLoader)):
            users = _child(document, "users")
            for entry in users.value if isinstance(users, SequenceNode) else ():
                if (name := _child(entry, "name")) and name.value == self._user:
                    settings = _child(_child(_child(entry, "user"), "auth-provider"), "config")
                    if isinstance(settings, MappingNode):
                        return settings
                    raise LookupError(self._user)
        raise LookupError(self._user)


def _child(node: Node | None, key: str) -> Node | None:
    return {name.value: value for name, value in node.value}.get(key) if isinstance(node, MappingNode) else None


def _with_setting(text: str, settings: MappingNode, key: str, token: str) -> str:
    """The text with one setting replaced, or else added before the refresh token."""
    entries = {name.value: (name, value) for name, value in settings.value}
    entry = f"{json.dumps(key) if settings.flow_style else key}: {json.dumps(token)}"
    name, value = entries.get(key) or entries[REFRESH_TOKEN]
    start = name.start_mark.index
    if key not in entries:
        line_break = "\r\n" if "\r\n" in text else "\n"
        separator = ", " if settings.flow_style else line_break + " " * name.start_mark.column
        return text[:start] + entry + separator + text[start:]
    if value.start_mark.index < start:
        raise ValueError("the value is an alias")
    # A block scalar ends after its line break, which must stay.
    end = start + len(text[start : value.end_mark.index].rstrip())
    return text[:start] + entry + text[end:]


def _overwrite(path: Path, content: bytes) -> None:
    """Writes in place, as kubectl does, which keeps the owner, the mode, links and a container's mount of the file."""
    with path.open("r+b") as file:
        # Blank lines claim the room first, so that a full disk leaves the old content whole.
        file.write(b"\n" * (len(content) - file.seek(0, os.SEEK_END)))
        file.flush()
        file.seek(0)
        file.write(content)
        file.truncate()
        os.fsync(file.fileno())


def _try_flock(descriptor: int) -> bool:
    # Some network file systems have no such locks. kubectl does without one everywhere.
    with suppress(OSError):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True


async def _poll(attempt: Callable[[], bool], patience: float) -> bool:
    for _ in range(round(patience / _POLL_SECONDS)):
        if attempt():
            return True
        await asyncio.sleep(_POLL_SECONDS)
    return attempt()
