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

_TOO_DEEP = f"nested deeper than the limit of {MAX_DEPTH} levels"
# What may stand between JSON documents: white space, byte-order marks, comments and `---`.
_BETWEEN_JSON = re.compile(r"(?:[\s\ufeff]+|(?:#|//)[^\r\n]*|---(?!\S))*+")
# A line that holds only a comment. No JSON string spans lines, so this cannot match inside one.
_COMMENT_LINE = re.compile(r"([\r\n])[ \t]*+(?:#|//)[^\r\n]*")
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


class _ParseError(Exception):
    """A mistake in the input, with its line number and a cause that does not quote it."""

    def __init__(self, line: int, cause: str) -> None:
        self.line = line
        self.cause = cause


def load_documents(data: bytes, source: str) -> list[Any]:
    """Every document that is not empty, in order. `source` names the input in errors."""
    if len(data) > MAX_BYTES:
        raise UserError(f"{printable(source)}: larger than the limit of {MAX_BYTES // 2**20} MiB")
    try:
        documents = _parse(_decode(data))
    except _ParseError as error:
        raise UserError(f"{printable(source)}: line {error.line}: {error.cause}") from None
    return [document for document in documents if document is not None]


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        raise _ParseError(data.count(b"\n", 0, error.start) + 1, "not UTF-8 or UTF-16 text") from None


def _parse(text: str) -> list[Any]:
    if not text.startswith(("{", "["), _skip_to_json(text, 0)):
        return _parse_yaml(text)
    try:
        return _parse_json(_COMMENT_LINE.sub(r"\1", text))
    except json.JSONDecodeError as error:
        as_json = _ParseError(error.lineno, f"invalid JSON: {error.msg.removesuffix(' at').removesuffix(' starting')}")
    # YAML's flow style starts with a bracket too. If both parsers fail, report the one that got further.
    try:
        return _parse_yaml(text)
    except _ParseError as as_yaml:
        raise (as_yaml if as_yaml.line > as_json.line + 1 else as_json) from None


def _line_at(text: str, position: int) -> int:
    return len(_LINE_END.findall(text, 0, position)) + 1


def _skip_to_json(text: str, position: int) -> int:
    gap = _BETWEEN_JSON.match(text, position)
    return gap.end() if gap else position


def _parse_json(text: str) -> list[Any]:
    decoder = json.JSONDecoder(
        parse_float=_parse_decimal, parse_int=lambda digits: int(digits) if len(digits) <= 32 else digits
    )
    documents = []
    end = 0
    while (start := _skip_to_json(text, end)) < len(text):
        try:
            document, end = decoder.raw_decode(text, start)
        except RecursionError:
            raise _ParseError(_line_at(text, start), _TOO_DEEP) from None
        if _is_too_deep(document):
            raise _ParseError(_line_at(text, start), _TOO_DEEP)
        documents.append(document)
    return documents


def _is_too_deep(document: Any) -> bool:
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
    builder = _YamlBuilder()
    try:
        # libyaml's messages are fixed phrases, where those of the pure Python parser quote the input.
        for event in yaml.parse(text, yaml.CSafeLoader):
            builder.add(event)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line if error.problem_mark else 0
        cause = f"invalid YAML: {error.problem}"
        if "\t" in re.split(r"[^\s]", "".join(_LINE_END.split(text, line + 1)[line : line + 1]), maxsplit=1)[0]:
            cause = "invalid YAML: indented with a tab; use spaces"
        elif error.context and error.context_mark and error.context_mark.line != line:
            cause += f" {error.context} that starts on line {error.context_mark.line + 1}"
        raise _ParseError(line + 1, cause) from None
    except yaml.reader.ReaderError as error:
        raise _ParseError(text.encode().count(b"\n", 0, error.position) + 1, f"invalid YAML: {error.reason}") from None
    return builder.documents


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


class _YamlBuilder:
    """A builder of plain values from YAML parser events, which checks the limits before memory or stack runs out."""

    def __init__(self) -> None:
        self.documents: list[Any] = []
        # The mappings and sequences that have begun and not ended, outermost first.
        self._open_nodes = [_YamlNode(self.documents, None)]
        self._anchors: dict[str, _YamlNode] = {}
        self._aliased_values = 0

    def add(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.ScalarEvent):
            parent = self._open_nodes[-1]
            is_key = parent.key is None and type(parent.value) is dict
            is_text = is_key or event.tag == "tag:yaml.org,2002:str" or (event.style and not event.tag)
            self._attach_to_parent(
                _YamlNode(event.value if is_text else _parse_plain_scalar(event.value), event.anchor), line
            )
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(self._open_nodes) > MAX_DEPTH:
                raise _ParseError(line, _TOO_DEEP)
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
            raise _ParseError(line, "an alias names no finished anchor; quote text that starts with *")
        self._aliased_values += node.size
        if self._aliased_values > MAX_ALIASED_VALUES:
            raise _ParseError(line, f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values")
        if len(self._open_nodes) - 1 + node.height > MAX_DEPTH:
            raise _ParseError(line, _TOO_DEEP)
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
            raise _ParseError(line, "a key is not text; is this a template that has not been rendered?")
        elif node.value in parent.value:
            raise _ParseError(line, "a key is repeated; is a --- missing between two documents?")
        else:
            parent.key = node.value


def _parse_plain_scalar(text: str) -> Any:
    if text in _CONSTANTS:
        return _CONSTANTS[text]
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
