"""Reads a large status without walking what has not changed.

An Argo CD Application holds lists of thousands of resources, and most writes move one timestamp beside them. So each
large list or map in a status is remembered as a *block*: a hash of its text, and its share of the digest. A block whose
text comes again is cut out before the rest is decoded. The digest and the verdict are those of the whole status.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec import Raw, Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.digest import FieldHasher, Subdigest
from exporter.objects.facts import Observer
from exporter.objects.fields import Field
from exporter.objects.records import Kind, Record
from exporter.state.judge import ITEMS_READ

BIG_STATUS = 16_000
SMALLEST_BLOCK = 4000
# The search for blocks reads the text once for each level.
_DEEPEST_BLOCK = 4
# How many places with a block's key are tried, and how many bytes of each are compared first.
_MAX_TRIES, _OPENING = 16, 64

_encode = msgspec.json.Encoder().encode
_decode = msgspec.json.Decoder().decode
_split_map = msgspec.json.Decoder(dict[str, Raw]).decode
_split_list = msgspec.json.Decoder(list[Raw]).decode

# The keys that lead from the status to a value.
_Path = tuple[str, ...]


class _Block(Struct, frozen=True, gc=False):
    """A large list, or a large map of small members."""

    path: _Path
    length: int
    text_hash: int
    opening_hash: int
    # For a list of which the judge reads only the first items, where those end in its text.
    head_ends: int | None
    subdigest: Subdigest


class DecodedStatus(Struct, frozen=True, gc=False):
    """A status, and the hashes of its values."""

    value: Any
    hasher: FieldHasher
    # The top-level keys under which a list holds only the items that the judge reads.
    abridged: frozenset[str]


class BigStatuses(Observer):
    """The blocks of each custom resource that has any. To forget them costs time, and changes no result."""

    def __init__(self) -> None:
        self._blocks: ExpiringCache[Record, Sequence[_Block]] = ExpiringCache(math.inf, weigh=_weigh)

    def forgotten(self, record: Record) -> None:
        self._blocks.pop(record)

    def read(self, record: Record, text: bytes) -> DecodedStatus:
        rest, known = _cut_out(self._blocks.pop(record) or (), text)
        status = _decode(rest)
        if not all(_value_at(status, block.path) == block.text_hash for block, _ in known):
            # The same text has moved to another place.
            rest, known, status = text, [], _decode(text)
        blocks = [block for block, _ in known]
        values = [_decode_head(block, text, start) for block, start in known]
        for path, field, block_text in _find_blocks(rest, (), record.kind.tree.status):
            if any(block.path[: len(path)] == path for block, _ in known):
                # A map of small members, now that a block is cut out of it.
                continue
            value = _value_at(status, path)
            if (subdigest := FieldHasher(value, field).subdigest(field)) is not None:
                blocks.append(_new_block(record.kind, path, block_text, subdigest))
                values.append(value)

        for block in blocks:
            _value_at(status, block.path[:-1])[block.path[-1]] = block.subdigest
        hasher = FieldHasher(status, record.kind.tree.status)
        for block, value in zip(blocks, values, strict=True):
            _value_at(status, block.path[:-1])[block.path[-1]] = value
        if blocks:
            self._blocks.put(record, sorted(blocks, key=lambda block: _place_of(block.path, status)), 0.0)
        return DecodedStatus(status, hasher, frozenset(block.path[0] for block, _ in known if block.head_ends))


def _weigh(blocks: Sequence[_Block]) -> int:
    return sum(650 + len(block.subdigest.words) for block in blocks)


def _cut_out(blocks: Sequence[_Block], text: bytes) -> tuple[bytes, list[tuple[_Block, int]]]:
    """The text with each unchanged block replaced by its hash, and where those blocks started."""
    pieces: list[bytes] = []
    found, done = [], 0
    for block in blocks:
        if (start := _locate(block, text, done)) is not None:
            pieces += (text[done:start], b"%d" % block.text_hash)
            found.append((block, start))
            done = start + block.length
    return b"".join([*pieces, text[done:]]), found


def _locate(block: _Block, text: bytes, start: int) -> int | None:
    key, view = _encode(block.path[-1]) + b":", memoryview(text)
    for _ in range(_MAX_TRIES):
        if (found := text.find(key, start)) < 0:
            break
        start = found + len(key)
        candidate = view[start : start + block.length]
        if hash(candidate[:_OPENING]) == block.opening_hash and hash(candidate) == block.text_hash:
            return start
    return None


def _decode_head(block: _Block, text: bytes, start: int) -> Any:
    if block.head_ends is None:
        return _decode(text[start : start + block.length])
    return _decode(text[start : start + block.head_ends] + b"]")


def _find_blocks(text: bytes, path: _Path, field: Field) -> Iterator[tuple[_Path, Field, bytes]]:
    """The innermost large lists and maps that are reached by keys alone, in the order of the text."""
    if len(text) < SMALLEST_BLOCK or not field.single or not text.startswith((b"{", b"[")):
        return
    inner: list[tuple[_Path, Field, bytes]] = []
    if text.startswith(b"{") and len(path) < _DEEPEST_BLOCK:
        for key, member in _split_map(text).items():
            if len(member) >= SMALLEST_BLOCK:
                inner += _find_blocks(bytes(member), (*path, key), field.member(key))
    yield from inner or ([(path, field, text)] if path else [])


def _new_block(kind: Kind, path: _Path, text: bytes, subdigest: Subdigest) -> _Block:
    head_ends = None
    if text.startswith(b"[") and not kind.judge.reads_every_item(("status", *path)):
        head_ends = 1
        for item in _split_list(text)[:ITEMS_READ]:
            head_ends = text.index(bytes(item), head_ends) + len(item)
    return _Block(path, len(text), hash(text), hash(text[:_OPENING]), head_ends, subdigest)


def _value_at(value: Any, path: _Path) -> Any:
    for key in path:
        value = value.get(key) if type(value) is dict else None
    return value


def _place_of(path: _Path, status: Any) -> list[int]:
    """Sorts paths in the order of the text."""
    return [list(_value_at(status, path[:depth])).index(key) for depth, key in enumerate(path)]
