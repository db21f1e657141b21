"""Decodes a watch response, one JSON event a line, into calls on a sink. Does no I/O."""

import logging

import msgspec
from msgspec import Raw, Struct

from exporter.common.bugs import log_once
from exporter.kube.failures import failure_from_status
from exporter.kube.model import Item, Metadata, Sink
from exporter.kube.nesting import empty_below
from exporter.kube.surrogates import mend_surrogates

log = logging.getLogger(__name__)

# A longer line is skipped without being held in memory.
MAX_EVENT_BYTES = 32 << 20
# The levels of nesting that are kept of an object that is too deep for the decoder.
KEPT_DEPTH = 64
# What decoding bad JSON raises. msgspec's own errors are ValueErrors, as is that for a key which is not UTF-8.
DECODE_ERRORS = (ValueError, RecursionError)

# The bytes of an event's line that are neither its type nor its object.
_ENVELOPE_SIZE = len(b'{"type":"","object":}')
_NULL = Raw(b"null")


class _WatchEvent(Struct, gc=False):
    """One line of a watch: ADDED, MODIFIED, DELETED, BOOKMARK or ERROR, and its object with the fields undecoded."""

    type: str
    object: dict[str, Raw]


_decode_event = msgspec.json.Decoder(_WatchEvent).decode
_decode_fields = msgspec.json.Decoder(dict[str, Raw]).decode
_decode_metadata = msgspec.json.Decoder(Metadata).decode


def decode_item(data: bytes | Raw) -> Item:
    """One object from its JSON. Raises ValueError for anything else."""
    try:
        return _build_item(_decode_fields(data), len(data), True)
    except RecursionError as error:
        _log_too_deep(error)
        return _build_item(_decode_fields(empty_below(bytes(data), KEPT_DEPTH)), len(data), False)


def _log_too_deep(error: RecursionError) -> None:
    log_once(
        log, f"An object is nested too deeply, so only its first {KEPT_DEPTH} levels are read", error, logging.INFO
    )


def _build_item(fields: dict[str, Raw], size: int, whole: bool) -> Item:
    fields.pop("apiVersion", None)
    fields.pop("kind", None)
    raw = fields.pop("metadata", _NULL)
    try:
        metadata = _decode_metadata(raw)
    except msgspec.ValidationError:
        # Go writes some unset fields as null. That is rare, so it takes this slower path; a second error is raised.
        metadata = _decode_metadata(_without_nulls(raw))
    return Item(metadata, fields, size, whole)


def _without_nulls(metadata: Raw) -> bytes:
    def non_null(fields: dict[str, Raw]) -> dict[str, object]:
        return {key: value for key, value in fields.items() if value != _NULL}

    fields = non_null(_decode_fields(metadata))
    if isinstance(managed := fields.get("managedFields"), Raw):
        entries = msgspec.json.decode(managed, type=list[dict[str, Raw] | None])
        fields["managedFields"] = [non_null(entry) for entry in entries if entry]
    return msgspec.json.encode(fields)


class EventReader:
    """A parser for one watch response: it is fed chunks of bytes, and calls the sink for each complete event.

    `feed` raises a `Failure` at an ERROR event, and lets the sink's exceptions through.
    """

    def __init__(self, sink: Sink, resource_version: str = "") -> None:
        # The resourceVersion of the last complete event, from which the next watch resumes.
        self.resource_version = resource_version
        # How many lines were too long or could not be decoded.
        self.skipped = 0
        # The newest time in the managedFields of the last event, if it had any.
        self.written_at = ""
        self._sink = sink
        self._handlers = {"ADDED": sink.added, "MODIFIED": sink.modified, "DELETED": sink.deleted}
        # The start of a line whose end has not arrived yet.
        self._pieces: list[bytes] = []
        self._pending_size = 0

    @property
    def mid_line(self) -> bool:
        """Whether the bytes so far end in the middle of an event."""
        return self._pending_size > 0

    def feed(self, chunk: bytes) -> None:
        start = 0
        last = None
        while (end := chunk.find(b"\n", start)) >= 0:
            line = chunk[start:end]
            if self._pending_size:
                line = self._finish_line(line)
            if line:
                last = self._deliver(line) or last
            start = end + 1
        if start < len(chunk):
            self._buffer(chunk[start:])
        if last is not None:
            self.written_at = max([entry.time or "" for entry in last.metadata.managed_fields], default="")
            self._sink.contact()

    def _buffer(self, piece: bytes) -> None:
        self._pending_size += len(piece)
        if self._pending_size <= MAX_EVENT_BYTES:
            self._pieces.append(piece)
        else:
            self._pieces.clear()

    def _finish_line(self, last_piece: bytes) -> bytes:
        """The buffered line with its last piece, or empty bytes if it was too long."""
        self._buffer(last_piece)
        line = b"".join(self._pieces)
        self.skipped += not line
        self._pieces.clear()
        self._pending_size = 0
        return line

    def _deliver(self, line: bytes) -> Item | None:
        """Passes a line's event to the sink; a bookmark only moves the version. None if it cannot be decoded."""
        try:
            try:
                event, item = _decode_line(line, len(line), True)
            except RecursionError as error:
                _log_too_deep(error)
                event, item = _decode_line(empty_below(line, KEPT_DEPTH + 1), len(line), False)
        except DECODE_ERRORS:
            self.skipped += 1  # The stream logs this, with the kind's name.
            return None
        self.resource_version = item.metadata.resource_version or self.resource_version
        if handler := self._handlers.get(event):
            handler(item)
        return item


def _decode_line(line: bytes, size: int, whole: bool) -> tuple[str, Item]:
    try:
        event = _decode_event(line)
    except msgspec.DecodeError:
        event = _decode_event(mend_surrogates(line))
    if event.type == "ERROR":
        raise failure_from_status(msgspec.json.encode(event.object))
    return event.type, _build_item(event.object, size - _ENVELOPE_SIZE - len(event.type), whole)
