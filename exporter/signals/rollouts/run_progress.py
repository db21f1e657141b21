"""Reads from the status of a run how far it has got, and whether it may be waiting on purpose."""

import re
from collections.abc import Iterator

import msgspec
from msgspec import Raw, Struct

from exporter.state import vocabulary
from exporter.state.cache import BoundedCache

# Things of which a run gets through many. Steps, tasks and Pods are not among them: one of those may take days.
_UNITS = frozenset({"bytes", "items", "files", "rows", "records", "objects", "documents", "blocks", "keys"})
_SHARES = frozenset({"progress", "percent", "percentage"})
_BOUNDS = frozenset({"total", "size", "limit", "max", "estimated", "expected"})
_PERCENT = re.compile(r"([0-9]{1,3}(?:\.[0-9]{1,9})?) ?%")
# Anywhere in the status, since a step that waits is deep inside it: a Workflow at an approval still says Running.
_WAITS = (b"suspend", b"pause", b"approv", b"waiting", b"pending", b"queued", b"sleep", b"backoff")

_decode_shallowly = msgspec.json.Decoder(dict[str, Raw]).decode
_WORDS: BoundedCache[str, frozenset[str]] = BoundedCache(lambda key: frozenset(vocabulary.words(key)))
_COUNTER_WORDS = _UNITS | _SHARES


class Progress(Struct, frozen=True, gc=False):
    """What a run's status says of its progress, without the values."""

    # A hash of its counters that are above zero. None if it has none.
    counters: int | None = None
    # Whether one of them counts bytes or the like. A percentage may only count steps.
    is_fine_grained: bool = False
    may_be_waiting: bool = False


def read_progress(status: Raw) -> Progress:
    text = bytes(status)
    lowered = text.lower()
    counters = tuple(_counters(text, is_top=True))
    return Progress(
        hash(counters) if counters else None,
        any(not _UNITS.isdisjoint(_WORDS[key]) for key, _ in counters),
        any(word in lowered for word in _WAITS),
    )


def _counters(text: bytes, *, is_top: bool) -> Iterator[tuple[str, float]]:
    """Those at the top of the status, and in a map there such as `progress`."""
    for key, raw in _decode_shallowly(text).items():
        words = _WORDS[key]
        if _COUNTER_WORDS.isdisjoint(words) or not _BOUNDS.isdisjoint(words):
            continue
        value = bytes(raw)
        if value.startswith(b"{"):
            yield from _counters(value, is_top=False) if is_top else ()
        elif number := _as_number(value):
            yield key, number


def _as_number(value: bytes) -> float:
    """0 for anything but a number or a percentage."""
    text = value[:40].decode(errors="replace").strip('"')
    if match := _PERCENT.fullmatch(text):
        return float(match[1])
    return float(text) if text.isascii() and text.replace(".", "", 1).isdecimal() else 0.0
