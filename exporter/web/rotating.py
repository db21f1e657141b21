"""Values that are read again when their files change."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Generic, TypeVar

from exporter.common.errors import UserError
from exporter.common.text import printable

log = logging.getLogger(__name__)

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
