"""Decodes one part of a built-in object, such as a Pod's status, so that a malformed object cannot stop the rest."""

import logging
from typing import Generic, TypeVar

import msgspec
from msgspec import Raw

from exporter.common.bugs import log_once

log = logging.getLogger(__name__)

Shape = TypeVar("Shape")


class PartReader(Generic[Shape]):
    """A decoder that gives `empty` for a part that is absent, null or malformed. Only a malformed one is logged."""

    def __init__(self, description: str, shape: type[Shape], empty: Shape) -> None:
        self._consequence = f"{description} could not be decoded, and was read as empty"
        self._decode = msgspec.json.Decoder(shape | None).decode
        self._empty = empty

    def read(self, raw: Raw | None) -> Shape:
        try:
            part: Shape | None = self._decode(raw) if raw else None
        except (ValueError, RecursionError) as error:
            log_once(log, self._consequence, error, logging.WARNING)
            return self._empty
        return self._empty if part is None else part
