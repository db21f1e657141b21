"""Remembers the words of a spec as hashes, to tell later whether the spec names a given child."""

import re
import string
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property

_PUNCTUATION = b"._-"
_IN_NAMES = (string.ascii_letters + string.digits).encode() + _PUNCTUATION
# RBAC names may hold colons, so a word counts both whole and in the pieces between its colons.
_BLANK_THE_REST = bytes(byte if byte in _IN_NAMES + b":" else ord(" ") for byte in range(256))
_NAME_WITH_COLONS = re.compile(rb"[^:]+(?::[^:]+)+")
_COLON = ord(":")
_WORD = 0xFFFF_FFFF
_FEW = 2048


class _ManyMentions(bytes):
    """The hashes of a spec with thousands of words, searched by bisection: it may be asked about as many children."""

    @cached_property
    def _sorted(self) -> Sequence[int]:
        return array("I", sorted(memoryview(self).cast("I")))

    def __contains__(self, mention: object) -> bool:
        assert isinstance(mention, bytes)
        hashes, wanted = self._sorted, array("I", mention)[0]
        place = bisect_left(hashes, wanted)
        return place < len(hashes) and hashes[place] == wanted


def mentions_in(texts: Iterable[str]) -> bytes:
    """The hash of every word in the texts that could be an object's name, packed together."""
    words = " ".join(texts).encode().translate(_BLANK_THE_REST)
    hashes = {hash(piece.strip(_PUNCTUATION)) & _WORD for piece in words.replace(b":", b" ").split()}
    if _COLON in words:
        for word in words.split():
            if _COLON in word and (name := _NAME_WITH_COLONS.match(word)):
                hashes.add(hash(name[0]) & _WORD)
    packed = array("I", list(hashes)).tobytes()
    return _ManyMentions(packed) if len(hashes) > _FEW else packed


def mention_of(name: str) -> bytes:
    """A name's hash. `mention_of(name) in mentions_in(texts)` holds if the name is a whole word of one of the texts."""
    return array("I", [hash(name.encode()) & _WORD]).tobytes()
