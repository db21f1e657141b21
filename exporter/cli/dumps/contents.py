"""Finds the objects in one file's documents: alone, in Lists, in typed lists and in bare arrays."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from exporter.cli.dumps.pieces import MAX_OBJECT_CHARACTERS, Piece
from exporter.state.values import dig

Object = dict[str, Any]

_HELD_IN_MEMORY = 8 * 2**20


class Stray(NamedTuple):
    """A value that is no object, and where in the file it stands."""

    place: str


def objects_in(pieces: Iterable[Piece], by_path: Mapping[str, str]) -> Iterator[Object | Stray]:
    """`by_path` has the apiVersion and kind of the objects that do not say theirs."""
    number, elements = 1, 0
    # kubectl sorts keys, so a typed list says what its items are only after the last of them. They wait here.
    with tempfile.SpooledTemporaryFile(_HELD_IN_MEMORY) as held:
        for value, is_element in pieces:
            place = f"document {number}"
            if is_element:
                elements += 1
                if not held.tell() and dig(value, "kind") and dig(value, "apiVersion") and dig(value, "metadata"):
                    yield from _unpack(value, f"{place}, item {elements}", by_path)
                else:
                    held.write(json.dumps([elements, value]).encode() + b"\n")
                continue
            if held.tell() > MAX_OBJECT_CHARACTERS and isinstance(value, dict) and not _is_list(value):
                # No object has this many items of its own.
                value = None
            if held.tell():
                held.seek(0)
                yield from _release(value, map(json.loads, held), place, by_path)
                held.seek(0)
                held.truncate()
            yield from _unpack(value, place, by_path)
            number, elements = number + 1, 0


def _release(document: Any, held: Iterable[Any], place: str, by_path: Mapping[str, str]) -> Iterator[Object | Stray]:
    if isinstance(document, dict) and not _is_list(document):
        document["items"] = [value for _, value in held] + document["items"]
        return
    inherited = _type_of_items(document) or by_path
    for number, value in held:
        yield from _unpack(value, f"{place}, item {number}", inherited)


def _unpack(value: Any, place: str, inherited: Mapping[str, str]) -> Iterator[Object | Stray]:
    if isinstance(value, dict) and _is_list(value):
        inherited, value = _type_of_items(value) or inherited, value["items"] or []
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _unpack(item, f"{place}, item {number}", inherited)
    elif isinstance(value, dict) and (value.get("kind") or "auditID" in value or type(value.get("metadata")) is dict):
        yield value if value.get("kind") and value.get("apiVersion") else {**inherited, **_without_blanks(value)}
    else:
        yield Stray(place)


def _without_blanks(found: Object) -> Object:
    return {key: value for key, value in found.items() if value or key not in ("apiVersion", "kind")}


def _type_of_items(document: Any) -> dict[str, str]:
    """The API server leaves kind and apiVersion out of the items of a typed list."""
    kind = text_of(dig(document, "kind")).removesuffix("List")
    return {"kind": kind, "apiVersion": text_of(document.get("apiVersion"))} if kind else {}


def _is_list(value: Object) -> bool:
    """Whether this is a list of objects. An object of a custom kind such as AccessList is not: it has a name."""
    kind = text_of(value.get("kind"))
    listlike = kind == "List" or ((not kind or kind.endswith("List")) and not dig(value, "metadata", "name"))
    return listlike and isinstance(value.get("items", False), list | None)


def text_of(value: Any) -> str:
    """A scalar as text, or "" for anything else. YAML reads an unquoted name such as 2024 as a number."""
    return value if isinstance(value, str) else json.dumps(value) if isinstance(value, int | float) else ""


def type_of(found: Object) -> tuple[str, str, str]:
    """An object's group, version and kind."""
    group, _, version = text_of(found.get("apiVersion")).rpartition("/")
    if not group and version != "v1":
        # Only "v1" means the core group. An apiVersion of "example.com", or none at all, does not.
        group = version or "unknown"
    return group, version, text_of(found.get("kind"))
