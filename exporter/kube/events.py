"""Turns the bytes of a watch into calls on a sink. No I/O."""

import msgspec
from msgspec import Raw, Struct

from exporter.kube.failures import refusal
from exporter.kube.model import Item, Metadata, Sink
from exporter.kube.nesting import empty_below

LONGEST_LINE = 32 << 20
# What remains of an object that is too deep for the decoder.
KEPT_DEPTH = 64
# msgspec's own errors are ValueErrors, as is that for a key which is not UTF-8.
UNDECODABLE = (ValueError, RecursionError)

_ENVELOPE_SIZE = len(b'{"type":"","object":}')
_NULL = Raw(b"null")


class _Event(Struct, gc=False):
    type: str
    object: dict[str, Raw]


_decode_event = msgspec.json.Decoder(_Event).decode
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_metadata = msgspec.json.Decoder(Metadata).decode


def decode_item(data: bytes | Raw) -> Item:
    """One object from its JSON. Raises ValueError for anything else."""
    try:
        return _item(_decode_fields(data), len(data), True)
    except RecursionError:
        return _item(_decode_fields(empty_below(bytes(data), KEPT_DEPTH)), len(data), False)


def _item(fields: dict[str, Raw], size: int, whole: bool) -> Item:
    fields.pop("apiVersion", None)
    fields.pop("kind", None)
    raw = fields.pop("metadata", _NULL)
    try:
        metadata = _decode_metadata(raw)
    except msgspec.ValidationError:
        metadata = _decode_metadata(_without_nulls(raw))
    return Item(metadata, fields, size, whole)


def _without_nulls(metadata: Raw) -> bytes:
    def present(fields: dict[str, Raw]) -> dict[str, object]:
        return {key: value for key, value in fields.items() if value != _NULL}

    fields = present(_decode_fields(metadata))
    if isinstance(managed := fields.get("managedFields"), Raw):
        entries = msgspec.json.decode(managed, type=list[dict[str, Raw] | None])
        fields["managedFields"] = [present(entry) for entry in entries if entry]
    return msgspec.json.encode(fields)


class EventReader:
    """Reads one watch response. `feed` raises a `Failure` at an ERROR event, and lets a sink's exceptions through."""

    def __init__(self, sink: Sink, resource_version: str = "") -> None:
        # Of the last whole event: where the next watch resumes.
        self.resource_version = resource_version
        self.skipped = 0
        self._sink = sink
        self._handlers = {"ADDED": sink.added, "MODIFIED": sink.modified, "DELETED": sink.deleted}
        self._pieces: list[bytes] = []
        self._pending_size = 0

    @property
    def mid_line(self) -> bool:
        return self._pending_size > 0

    def feed(self, chunk: bytes) -> None:
        start = 0
        alive = False
        while (end := chunk.find(b"\n", start)) >= 0:
            line = chunk[start:end]
            if self._pending_size:
                line = self._complete(line)
            if line:
                alive |= self._deliver(line)
            start = end + 1
        if start < len(chunk):
            self._hold(chunk[start:])
        if alive:
            self._sink.contact()

    def _hold(self, piece: bytes) -> None:
        self._pending_size += len(piece)
        if self._pending_size <= LONGEST_LINE:
            self._pieces.append(piece)
        else:
            self._pieces.clear()

    def _complete(self, last_piece: bytes) -> bytes:
        self._hold(last_piece)
        line = b"".join(self._pieces)
        self.skipped += not line
        self._pieces.clear()
        self._pending_size = 0
        return line

    def _deliver(self, line: bytes) -> bool:
        try:
            try:
                event, item = _decode_line(line, len(line), True)
            except RecursionError:
                event, item = _decode_line(empty_below(line, KEPT_DEPTH + 1), len(line), False)
        except UNDECODABLE:
            self.skipped += 1
            return False
        self.resource_version = item.metadata.resource_version or self.resource_version
        if handler := self._handlers.get(event):
            handler(item)
        return True


def _decode_line(line: bytes, size: int, whole: bool) -> tuple[str, Item]:
    event = _decode_event(line)
    if event.type == "ERROR":
        raise refusal(msgspec.json.encode(event.object))
    return event.type, _item(event.object, size - _ENVELOPE_SIZE - len(event.type), whole)
