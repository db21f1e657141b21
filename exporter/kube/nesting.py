"""A custom resource can be nested more deeply than the JSON decoder recurses. This trims it without recursion."""

import re
from collections.abc import Callable

# Skips text and whole strings up to the next bracket. It matches at every position, so time is linear on any input.
_NEXT_BRACKET = re.compile(rb'(?:[^"\[\]{}]++|"(?:[^"\\]++|\\.?)*+"?)*+(?:([\[{])|([\]}])|\Z)', re.DOTALL)
# The pattern's two groups.
_OPENING, _CLOSING = 1, 2


def replace_below(data: bytes, depth: int, substitute: Callable[[bytes], bytes]) -> bytes:
    """`data` with a substitute for each object or array that lies inside `depth` others."""
    pieces = []
    level = position = 0
    for match in _NEXT_BRACKET.finditer(data):
        if match.lastindex == _OPENING:
            if level == depth:
                pieces.append(data[position : match.end() - 1])
                position = match.end() - 1
            level += 1
        elif match.lastindex == _CLOSING:
            level -= 1
            if level == depth:
                pieces.append(substitute(data[position : match.end()]))
                position = match.end()
    pieces.append(data[position:])
    return b"".join(pieces)


def empty_below(data: bytes, depth: int) -> bytes:
    """`data` with `{}` or `[]` in place of each object or array that lies inside `depth` others."""
    return replace_below(data, depth, lambda container: container[:1] + container[-1:])
