"""Which names a spec mentions, remembered as hashes."""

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
    """An owner that names thousands of children would otherwise be read through once for each of them."""

    @cached_property
    def _sorted(self) -> Sequence[int]:
        return array("I", sorted(memoryview(self).cast("I")))

    def __contains__(self, mention: object) -> bool:
        assert isinstance(mention, bytes)
        hashes, wanted = self._sorted, array("I", mention)[0]
        place = bisect_left(hashes, wanted)
        return place < len(hashes) and hashes[place] == wanted


def mentions_in(texts: Iterable[str]) -> bytes:
    words = " ".join(texts).encode().translate(_BLANK_THE_REST)
    hashes = {hash(piece.strip(_PUNCTUATION)) & _WORD for piece in words.replace(b":", b" ").split()}
    if _COLON in words:
        for word in words.split():
            if _COLON in word and (name := _NAME_WITH_COLONS.match(word)):
                hashes.add(hash(name[0]) & _WORD)
    packed = array("I", list(hashes)).tobytes()
    return _ManyMentions(packed) if len(hashes) > _FEW else packed


def mention_of(name: str) -> bytes:
    """What is `in` the result of `mentions_in` where the name is a whole token of one of the texts."""
    return array("I", [hash(name.encode()) & _WORD]).tobytes()
