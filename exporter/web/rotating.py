"""Certificates, tokens and passwords are rotated on disk, and must take effect without a restart."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from exporter.common.errors import UserError
from exporter.common.text import printable

log = logging.getLogger(__name__)

_MAX_READ_BYTES = 1 << 20

Value = TypeVar("Value")


class ReloadingValue(Generic[Value]):
    """A value that is loaded from files, and loaded again when their contents change.

    A bad file raises `UserError` at the start. Later it is logged, and the last good value stays in use.
    """

    def __init__(self, files: dict[str, str], load: Callable[[list[bytes]], Value]) -> None:
        """`files` maps the name of a flag or setting, for messages, to its path. `load` gets the contents in order."""
        self._files = files
        self._load = load
        self._contents = self._read()
        self._value = load(self._contents)
        self._logged_error = ""

    def current(self) -> Value:
        try:
            contents = self._read()
            if contents != self._contents:
                self._value, self._contents = self._load(contents), contents
                log.info("Reloaded %s", " and ".join(self._files))
            self._logged_error = ""
        except UserError as error:
            if str(error) != self._logged_error:
                self._logged_error = str(error)
                log.warning("Keeping the earlier value: %s", error)
        return self._value

    def _read(self) -> list[bytes]:
        contents = []
        for flag, path in self._files.items():
            try:
                with Path(path).open("rb") as file:
                    contents.append(file.read(_MAX_READ_BYTES))
            except OSError as error:
                raise UserError(f"{flag} {printable(path)}: {error.strerror}") from None
        return contents
