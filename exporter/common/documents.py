"""Reads YAML or JSON, as people save it, into plain JSON values. Errors never quote the input."""

import json
import re
from dataclasses import dataclass
from typing import Any

import yaml

from exporter.common.errors import UserError
from exporter.common.text import printable

MAX_BYTES = 256 * 2**20
MAX_DEPTH = 200
# How many values YAML aliases may expand to: a few nested ones can stand for billions.
MAX_ALIASED_VALUES = 1_000_000

TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
# What may stand between JSON documents: white space, byte-order marks, comments and `---`.
BETWEEN_JSON = re.compile(r"(?:[\s\ufeff]+|(?:#|//)[^\r\n]*|---(?!\S))*+")
# A line that holds only a comment. No JSON string spans lines, so this cannot match inside one.
COMMENT_LINE = re.compile(r"([\r\n])[ \t]*+(?:#|//)[^\r\n]*")
_LINE_END = re.compile(r"\r\n?|\n")
# YAML 1.1's booleans and nulls, as kubectl reads them. Its times and base-60 numbers stay text.
_CONSTANTS = {
    spelling: value
    for words, value in (("true yes on", True), ("false no off", False), ("null ~", None))
    for word in words.split()
    for spelling in (word, word.title(), word.upper())
} | {"": None}
_INTEGER = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,30}|0x[0-9a-fA-F]{1,30})")
_FLOAT = re.compile(r"[-+]?(?:(?:[0-9]+\.[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?|[0-9]+[eE][-+][0-9]+)")


class ParseError(Exception):
    """A mistake in the input, with its line number and a cause that does not quote it."""

    def __init__(self, line: int, cause: str) -> None:
        self.line = line
        self.cause = cause


def load_documents(data: bytes, source: str) -> list[Any]:
    """Every document that is not empty, in order. `source` names the input in errors."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{printable(source)}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        documents = parse_documents(_decode(data))
    except ParseError as error:
        raise UserError(f"{printable(source)}: line {error.line}: {error.cause}") from None
    return [document for document in documents if document is not None]


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise ParseError(data.count(b"\n", 0, error.start) + 1, "not UTF-8 or UTF-16 text") from None


def parse_documents(text: str) -> list[Any]:
    """Every document, with None for an empty one. Raises ParseError."""
    if not text.startswith(("{", "["), _skip_to_json(text, 0)):
        return _parse_yaml(text)
    try:
        return _parse_json(COMMENT_LINE.sub(r"\1", text))
    except json.JSONDecodeError as error:
        as_json = ParseError(error.lineno, json_cause(error))
    # YAML's flow style starts with a bracket too. If both parsers fail, report the one that got further.
    try:
        return _parse_yaml(text)
    except ParseError as as_yaml:
        raise (as_yaml if as_yaml.line > as_json.line + 1 else as_json) from None


def _line_at(text: str, position: int) -> int:
    return len(_LINE_END.findall(text, 0, position)) + 1


def _skip_to_json(text: str, position: int) -> int:
    gap = BETWEEN_JSON.match(text, position)
    return gap.end() if gap else position


def json_decoder() -> json.JSONDecoder:
    return json.JSONDecoder(
        parse_float=_parse_decimal, parse_int=lambda digits: int(digits) if len(digits) <= 32 else digits
    )


def json_cause(error: json.JSONDecodeError) -> str:
    return f"invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}"


def _parse_json(text: str) -> list[Any]:
    decoder = json_decoder()
    documents = []
    end = 0
    while (start := _skip_to_json(text, end)) < len(text):
        try:
            document, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise ParseError(_line_at(text, start), TOO_DEEP) from None
        if is_too_deep(document):
            raise ParseError(_line_at(text, start), TOO_DEEP)
        documents.append(document)
    return documents


def is_too_deep(document: Any) -> bool:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_DEPTH):
        level = [
            value
            for parent in level
            for value in (parent.values() if type(parent) is dict else parent)
            if type(value) is dict or type(value) is list
        ]
        if not level:
            return False
    return True


def _parse_yaml(text: str) -> list[Any]:
    # Files that were joined with `cat` keep their byte-order marks.
    text = text.replace("\n\ufeff", "\n")
    builder = YamlBuilder()
    try:
        # libyaml's messages are fixed phrases, where those of the pure Python parser quote the input.
        for event in yaml.parse(text, yaml.CSafeLoader):
            builder.add(event)
    except yaml.MarkedYAMLError as error:
        raise yaml_mistake(error, text) from None
    except yaml.reader.ReaderError as error:
        raise ParseError(text.encode().count(b"\n", 0, error.position) + 1, f"invalid YAML: {error.reason}") from None
    return builder.documents


def yaml_mistake(error: yaml.MarkedYAMLError, text: str, lines_before: int = 0) -> ParseError:
    """`text` is the part of the input that follows its first `lines_before` lines."""
    line = error.problem_mark.line if error.problem_mark else 0
    own = line - lines_before
    cause = f"invalid YAML: {error.problem}"
    if error.context == "while scanning an alias":
        return ParseError(line + 1, 'put text that starts with * in quotes, as in "*.example.com"')
    if own >= 0 and re.match(r" *\t", "".join(_LINE_END.split(text, own + 1)[own : own + 1])):
        cause = "invalid YAML: indented with a tab; use spaces"
    elif error.context and error.context_mark and error.context_mark.line != line:
        cause += f" {error.context} that starts on line {error.context_mark.line + 1}"
    return ParseError(line + 1, cause)


@dataclass(slots=True)
class _YamlNode:
    """A YAML value that is built or being built, with the counts that the limits are checked against."""

    value: Any
    anchor: str | None
    # The number of values in it and its levels of nesting, both with aliases expanded.
    size: int = 1
    height: int = 0
    # In a mapping, the key that has been read and whose value has not.
    key: str | None = None


class YamlBuilder:
    """A builder of plain values from YAML parser events, which checks the limits before memory or stack runs out."""

    def __init__(self) -> None:
        self.documents: list[Any] = []
        # The mappings and sequences that have begun and not ended, outermost first.
        self._open_nodes = [_YamlNode(self.documents, None)]
        self._anchors: dict[str, _YamlNode] = {}
        self._aliased_values = 0

    @property
    def open_list(self) -> list[Any] | None:
        """The unfinished document if it is a sequence, or its `items`, at a moment between two of the elements."""
        nodes = self._open_nodes
        is_outermost = len(nodes) == 2 or (len(nodes) == 3 and nodes[1].key == "items")
        return nodes[-1].value if is_outermost and type(nodes[-1].value) is list else None

    def add(self, event: Any) -> None:
        if type(event) is yaml.ScalarEvent:
            self._add_scalar(event)
        else:
            self._add_structure(event, event.start_mark.line + 1)

    def _add_scalar(self, event: Any) -> None:
        parent, value = self._open_nodes[-1], event.value
        key = parent.key
        is_key = key is None and type(parent.value) is dict
        if not (is_key or (event.tag == "tag:yaml.org,2002:str" if event.tag else event.style)):
            value = _parse_plain_scalar(value)
        # Most of a document is a mapping's plain keys and values, which need no node.
        if is_key and not event.anchor and value not in parent.value:
            parent.key = value
            parent.size += 1
        elif key is not None and not event.anchor:
            parent.value[key], parent.key = value, None
            parent.size += 1
        else:
            self._attach_to_parent(_YamlNode(value, event.anchor), event.start_mark.line + 1)

    def _add_structure(self, event: Any, line: int) -> None:
        if isinstance(event, yaml.CollectionStartEvent):
            if len(self._open_nodes) > MAX_DEPTH:
                raise ParseError(line, TOO_DEEP)
            self._open_nodes.append(
                _YamlNode({} if isinstance(event, yaml.MappingStartEvent) else [], event.anchor, height=1)
            )
        elif isinstance(event, yaml.CollectionEndEvent):
            node = self._open_nodes.pop()
            if type(node.value) is dict and "<<" in node.value:
                node.value = _apply_merge_key(node.value)
            self._attach_to_parent(node, line)
        elif isinstance(event, yaml.AliasEvent):
            self._attach_to_parent(self._resolve_alias(str(event.anchor), line), line)
        elif isinstance(event, yaml.DocumentEndEvent):
            self._anchors.clear()

    def _resolve_alias(self, anchor: str, line: int) -> _YamlNode:
        node = self._anchors.get(anchor)
        if node is None:
            raise ParseError(line, "an alias names no finished anchor; quote text that starts with *")
        self._aliased_values += node.size
        if self._aliased_values > MAX_ALIASED_VALUES:
            raise ParseError(line, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values")
        if len(self._open_nodes) - 1 + node.height > MAX_DEPTH:
            raise ParseError(line, TOO_DEEP)
        return node

    def _attach_to_parent(self, node: _YamlNode, line: int) -> None:
        if node.anchor:
            self._anchors[node.anchor] = node
        parent = self._open_nodes[-1]
        parent.size += node.size
        parent.height = max(parent.height, node.height + 1)
        if type(parent.value) is list:
            parent.value.append(node.value)
        elif parent.key is not None:
            parent.value[parent.key] = node.value
            parent.key = None
        elif type(node.value) is not str:
            raise ParseError(line, "a key is not text; is this a template that has not been rendered?")
        elif node.value in parent.value:
            raise ParseError(line, "a key is repeated; is a --- missing between two documents?")
        else:
            parent.key = node.value


def _parse_plain_scalar(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if text[0].isalpha():
        return text
    if _INTEGER.fullmatch(text):
        return int(text, 0)
    return _parse_decimal(text) if _FLOAT.fullmatch(text) else text


def _parse_decimal(text: str) -> int | float:
    """A float, or an int if it is whole: tools that know only one sort of number write 2.0 for 2."""
    number = float(text)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _apply_merge_key(mapping: dict[str, Any]) -> dict[str, Any]:
    """Applies YAML's merge key: own keys win, then the earlier base."""
    bases = mapping["<<"] if isinstance(mapping["<<"], list) else [mapping["<<"]]
    if not all(isinstance(base, dict) for base in bases):
        return mapping
    del mapping["<<"]
    return {key: value for source in (*reversed(bases), mapping) for key, value in source.items()}
