"""Splits a body that was posted to /audit into its events, undecoded. No error message quotes the body."""

import codecs
import re
from collections.abc import Iterator

import msgspec
from msgspec import UNSET, Raw, Struct, UnsetType

from exporter.kube.nesting import empty_below

MAX_BYTES = 16 << 20
MAX_EVENTS = 50_000
# A list of tiny values takes thirty times its size once split. Real events have a comma in about 30 bytes.
MAX_COMMAS = 1_000_000
# Taking apart what is too deep for the decoder costs a step in Python for each bracket.
MAX_BRACKETS_IF_DEEP = 100_000
_KEPT_DEPTH = 16
# The decoder gives up on a whole document at half a surrogate pair. Nothing that we read needs one.
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")


class TruncatedBatch(Exception):
    """The posted body is cut short or malformed, so none of it is counted."""


class OversizedBatch(Exception):
    """The posted body is past a limit of size, events or nesting."""


class _Document(Struct, gc=False):
    """One JSON document of the body: an EventList if it has `items`, else perhaps a single event."""

    items: list[Raw] | UnsetType | None = UNSET


_decode_raw = msgspec.json.Decoder(Raw).decode
_decode_document = msgspec.json.Decoder(_Document | list[Raw]).decode


def split(body: bytes) -> Iterator[Raw | None]:
    """The events of an EventList, an array or JSON lines, with a None for each line as a chance to pause.

    It can raise after it has yielded, so count nothing before it ends.
    """
    body = _SURROGATE.sub(rb"\\uff", body.removeprefix(codecs.BOM_UTF8).strip())
    if body.count(b",") > MAX_COMMAS:
        raise OversizedBatch(f"more than {MAX_COMMAS} JSON values")
    count = 0
    for document in _documents(body):
        events = _events_of(document)
        count += len(events)
        if count > MAX_EVENTS:
            raise OversizedBatch(f"more than {MAX_EVENTS} events")
        yield from events
        yield None


def _documents(body: bytes) -> Iterator[Raw]:
    try:
        yield from _whole_or_lines(body)
    except RecursionError:
        raise OversizedBatch("nested too deeply") from None


def _whole_or_lines(body: bytes) -> Iterator[Raw]:
    may_flatten = body.count(b"[") + body.count(b"{") <= MAX_BRACKETS_IF_DEEP
    if whole := _well_formed(body, may_flatten):
        yield whole
        return
    lines = body.split(b"\n", 2 * MAX_EVENTS)
    if len(lines) > 2 * MAX_EVENTS:
        raise OversizedBatch(f"more than {2 * MAX_EVENTS} lines")
    for number, line in enumerate(lines, 1):
        if document := _well_formed(line, may_flatten):
            yield document
        elif line.strip() or not body:
            raise TruncatedBatch(f"neither one JSON document nor JSON lines: line {number} is not a whole value")


def _well_formed(text: bytes, may_flatten: bool) -> Raw | None:
    """The text if it is one JSON value, else None. With `may_flatten`, what is nested too deeply is cut off first."""
    try:
        return _decode_raw(text)
    except msgspec.DecodeError:
        return None
    except RecursionError:
        if not may_flatten:
            raise
        return _well_formed(empty_below(text, _KEPT_DEPTH), may_flatten=False)


def _events_of(document: Raw) -> list[Raw]:
    try:
        decoded: _Document | list[Raw] = _decode_document(document)
    except (ValueError, RecursionError):
        # The feed will count it as an unreadable event.
        return [document]
    if isinstance(decoded, list):
        return decoded
    return [document] if decoded.items is UNSET else decoded.items or []
