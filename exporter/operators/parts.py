"""Typed decoding of one part of a built-in object."""

from typing import Generic, TypeVar

import msgspec
from msgspec import Raw

Shape = TypeVar("Shape")


class PartReader(Generic[Shape]):
    """A part that is absent, null or of another shape reads as `empty`."""

    def __init__(self, shape: type[Shape], empty: Shape) -> None:
        self._decode = msgspec.json.Decoder(shape).decode
        self._empty = empty

    def read(self, raw: Raw | None) -> Shape:
        try:
            return self._decode(raw) if raw else self._empty
        except (ValueError, RecursionError):
            return self._empty
