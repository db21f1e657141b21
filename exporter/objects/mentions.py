"""Which names a spec mentions, remembered as hashes."""

import re
from array import array

from exporter.objects.digest import Columns

_TOKEN = re.compile(r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?", re.ASCII)
# RBAC names may hold colons.
_TOKEN_WITH_COLONS = re.compile(r"(?<![\w.:-])[\w.-]+(?::[\w.-]+)+", re.ASCII)
_WORD = 0xFFFF_FFFF


def mentions_in(columns: Columns) -> bytes:
    text = " ".join([value for values in columns.values() for value in values if type(value) is str])
    tokens = set(_TOKEN.findall(text))
    if ":" in text:
        tokens.update(_TOKEN_WITH_COLONS.findall(text))
    return array("I", [hash(token) & _WORD for token in tokens]).tobytes()


def mention_of(name: str) -> bytes:
    """What `mentions_in` holds, as a substring, where the name is a whole token of a string value."""
    return array("I", [hash(name) & _WORD]).tobytes()
