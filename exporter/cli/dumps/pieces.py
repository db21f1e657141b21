"""Parses YAML or JSON of any length. A list comes out one element at a time, so that it is never in memory whole."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import Any, NamedTuple

import yaml

from exporter.cli.dumps.text import CHUNK
from exporter.common import documents
from exporter.common.documents import BETWEEN_JSON, COMMENT_LINE, TOO_DEEP, ParseError, YamlBuilder

# Of one object's text. etcd stores 1.5 MiB, which indented JSON can make several times as long.
MAX_OBJECT_CHARACTERS = 16 * 2**20

# YAML's flow style, as in `kubectl get -o kyaml`, starts with a bracket too, but leaves its keys unquoted.
_JSON_START = re.compile(r'[\[\s]*+(?:\{\s*["}]|\])')
# An error this close to the end of the text so far may only mean that a word or a number goes on.
_LONGEST_TOKEN = 64


class Piece(NamedTuple):
    """A document, or one element of a document that is an array or has `items`. The document follows its elements."""

    value: Any
    is_element: bool = False


def pieces(chunks: Iterator[str]) -> Iterator[Piece]:
    """Raises ParseError at the first mistake, after yielding what came before it."""
    start = list(islice(chunks, 2))
    if len(start) == 1:
        # A short file may be one that a person typed, such as JSON with liberties that only YAML allows.
        with suppress(ParseError):
            return (Piece(document) for document in documents.parse_documents(start[0]) if document is not None)
    return _JsonReader(chain(start, chunks)).pieces()


def _too_large(line: int) -> ParseError:
    return ParseError(line, f"an object is larger than the limit of {MAX_OBJECT_CHARACTERS // 2**20} MiB")


class _JsonReader:
    """Reads JSON documents through a sliding window, and hands the rest to the YAML parser at the first other one."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        self._decode = documents.json_decoder().raw_decode
        self._text = ""
        self._position = 0
        self._lines_dropped = 0
        # The characters of the last value.
        self._last_size = 0

    def pieces(self) -> Iterator[Piece]:
        while self._skip_gap():
            if len(self._text) - self._position < CHUNK // 16:
                self._read_more()
            if not _JSON_START.match(COMMENT_LINE.sub(r"\1", self._text[self._position : self._position + 4096])):
                # The padding keeps line numbers and the first line's indentation.
                column = self._position - self._text.rfind("\n", 0, self._position) - 1
                rest = " " * column + self._text[self._position :]
                yield from _YamlReader(chain(_line_breaks(self._line() - 1), [rest], self._chunks)).pieces()
                return
            yield from self._document()

    def _document(self) -> Iterator[Piece]:
        if self._take("["):
            yield from self._elements()
            yield Piece([])
            return
        self._take("{")
        document: dict[str, Any] = {}
        size = 0
        for _ in self._until("}"):
            key = self._value()
            if not isinstance(key, str) or not self._take(":"):
                raise ParseError(self._line(), "invalid JSON: Expecting a key and ':'")
            if key == "items" and self._take("["):
                yield from self._elements()
                document[key] = []
            else:
                document[key] = self._value()
                size += len(key) + self._last_size
                if size > MAX_OBJECT_CHARACTERS:
                    raise _too_large(self._line())
        yield Piece(document)

    def _elements(self) -> Iterator[Piece]:
        for _ in self._until("]"):
            yield Piece(self._value(), is_element=True)

    def _until(self, closing: str) -> Iterator[None]:
        """Yields once for each member of an array or an object."""
        if self._take(closing):
            return
        yield
        while self._take(","):
            yield
        if not self._take(closing):
            is_cut = self._position >= len(self._text)
            raise ParseError(self._line(), f"invalid JSON: {'it is cut short' if is_cut else 'Expecting a comma'}")

    def _value(self) -> Any:
        self._skip_gap()
        while True:
            try:
                value, end = self._decode(self._text, self._position)
            except RecursionError:
                raise ParseError(self._line(), TOO_DEEP) from None
            except json.JSONDecodeError as error:
                line, cause = self._lines_dropped + error.lineno, documents.json_cause(error)
                may_go_on = len(self._text) - error.pos < _LONGEST_TOKEN or "Unterminated" in cause
                if may_go_on and len(self._text) - self._position > MAX_OBJECT_CHARACTERS:
                    raise _too_large(self._line()) from None
                if not (may_go_on and self._read_more()) and not self._drop_comments():
                    raise ParseError(line, cause) from None
                continue
            if end < len(self._text) or not self._read_more():
                break
        # Counting brackets is much quicker than measuring the depth.
        brackets = self._text.count("{", self._position, end) + self._text.count("[", self._position, end)
        if brackets > documents.MAX_DEPTH and documents.is_too_deep(value):
            raise ParseError(self._line(), TOO_DEEP)
        self._position, self._last_size = end, end - self._position
        return value

    def _drop_comments(self) -> bool:
        rest, count = COMMENT_LINE.subn(r"\1", self._text[self._position :])
        self._text = self._text[: self._position] + rest
        return count > 0

    def _take(self, character: str) -> bool:
        is_there = self._skip_gap() and self._text[self._position] == character
        self._position += is_there
        return is_there

    def _skip_gap(self) -> bool:
        """Moves past white space and comments. Returns False at the end of the input."""
        while True:
            if match := BETWEEN_JSON.match(self._text, self._position):
                self._position = match.end()
            if self._position < len(self._text):
                return True
            if not self._read_more():
                return False

    def _read_more(self) -> bool:
        chunk = next(self._chunks, "")
        if not chunk:
            return False
        # The start of the line is kept if it is near, for its indentation.
        keep = max(self._text.rfind("\n", 0, self._position) + 1, self._position - 1024)
        self._lines_dropped += self._text.count("\n", 0, keep)
        self._text, self._position = self._text[keep:] + chunk, self._position - keep
        return True

    def _line(self) -> int:
        return self._lines_dropped + self._text.count("\n", 0, self._position) + 1


def _line_breaks(count: int) -> Iterator[str]:
    for start in range(0, count, CHUNK):
        yield "\n" * min(CHUNK, count - start)


class _YamlReader:
    """Feeds libyaml with chunks, and takes each element and document from the builder as soon as it is whole."""

    def __init__(self, chunks: Iterator[str]) -> None:
        self._chunks = chunks
        # The chunk that libyaml is in, and the lines and bytes before it, to place a mistake.
        self._chunk = b""
        self._lines_before = self._bytes_before = 0
        self._since_last_piece = 0

    def read(self, _size: int = 0) -> bytes:
        if self._since_last_piece > MAX_OBJECT_CHARACTERS + 2 * CHUNK:
            raise _too_large(self._lines_before + 1)
        chunk = next(self._chunks, "").encode()
        if chunk:
            self._lines_before += self._chunk.count(b"\n")
            self._bytes_before += len(self._chunk)
            self._chunk = chunk
            self._since_last_piece += len(chunk) - chunk.count(b"\n")
        return chunk

    def pieces(self) -> Iterator[Piece]:
        builder, next_event = YamlBuilder(), yaml.CSafeLoader(self).get_event
        try:
            while event := next_event():
                builder.add(event)
                if type(event) is yaml.ScalarEvent:
                    continue
                is_element = not builder.documents
                if ready := builder.open_list if is_element else builder.documents:
                    yield from (Piece(value, is_element) for value in ready if is_element or value is not None)
                    ready.clear()
                    self._since_last_piece = 0
        except yaml.MarkedYAMLError as error:
            raise documents.yaml_mistake(error, self._chunk.decode(), self._lines_before) from None
        except yaml.reader.ReaderError as error:
            line = self._lines_before + self._chunk.count(b"\n", 0, max(error.position - self._bytes_before, 0)) + 1
            raise ParseError(line, f"invalid YAML: {error.reason}") from None
