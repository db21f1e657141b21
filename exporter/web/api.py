"""The history as JSON: /api/v1/findings, and one object's timeline."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
from aiohttp import web

from exporter.common.text import printable
from exporter.history.keeper import History, HistoryUnavailable
from exporter.history.model import FindingFilter, ObjectName
from exporter.signals.rollouts.blame import Blame

OBJECT_PATH = "/objects/{group}/{kind}/{namespace}/{name:[^/]+}"
# Stands in a path for an empty group or namespace.
NONE = "_"
MAX_LIMIT = 1000

_LONGEST_VALUE = 600
_WORDS = {"status": ("open", "ended"), "blame": tuple(Blame)}
_RANGES = {"limit": (1, MAX_LIMIT), "offset": (0, 10**9)}
_HEADERS = {"X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}


class BadParameter(Exception):
    """A query parameter that cannot be used. The message names it."""

    def __init__(self, name: str, problem: str) -> None:
        self.name = printable(name, 60)
        super().__init__(f"the parameter {self.name} {problem}")


def add_routes(app: web.Application, history: History) -> None:
    async def findings(request: web.Request) -> web.Response:
        try:
            wanted = filter_of(request.query.items())
            page = await history.findings(wanted)
        except BadParameter as error:
            return _answer({"error": str(error), "parameter": error.name}, 400)
        except HistoryUnavailable:
            return _unavailable()
        following = wanted.offset + wanted.limit
        return _answer({**msgspec.structs.asdict(page), "next_offset": following if following < page.total else None})

    async def timeline(request: web.Request) -> web.Response:
        try:
            found = await history.timeline(object_of(request))
        except HistoryUnavailable:
            return _unavailable()
        return _answer(found) if found else _answer({"error": "nothing is known of that object"}, 404)

    app.add_routes([web.get("/api/v1/findings", findings), web.get(f"/api/v1{OBJECT_PATH}", timeline)])


def object_of(request: web.Request) -> ObjectName:
    """The object that a request for `OBJECT_PATH` names."""
    return object_named(request.match_info)


def object_named(parts: Mapping[str, str]) -> ObjectName:
    """A Role's name may hold any character, so only bytes that are no text are replaced."""
    texts = (parts.get(key, "").encode(errors="replace").decode() for key in ObjectName.__struct_fields__)
    group, kind, namespace, name = texts
    return ObjectName("" if group == NONE else group, kind, "" if namespace == NONE else namespace, name)


def filter_of(parameters: Iterable[tuple[str, str]]) -> FindingFilter:
    """An empty value, as a form sends for a field that was left alone, is no filter."""
    values: dict[str, Any] = {}
    for name, text in parameters:
        if name not in FindingFilter.__struct_fields__:
            raise BadParameter(name, f"is not one of {', '.join(FindingFilter.__struct_fields__)}")
        if name in values:
            raise BadParameter(name, "is given twice")
        if text := text.strip():
            values[name] = _value_of(name, text)
    return FindingFilter(**values)


def _value_of(name: str, text: str) -> str | float:
    if len(text) > _LONGEST_VALUE or not text.isprintable():
        raise BadParameter(name, f"must be at most {_LONGEST_VALUE} printable characters")
    if name in _WORDS and text.lower() not in _WORDS[name]:
        raise BadParameter(name, f"must be one of {', '.join(_WORDS[name])}")
    if name in _RANGES:
        least, most = _RANGES[name]
        if not text.isdecimal() or not least <= int(text) <= most:
            raise BadParameter(name, f"must be a whole number from {least} to {most}")
        return int(text)
    return _time_of(text) if name == "since" else text.lower() if name in _WORDS else text


def _time_of(text: str) -> float:
    try:
        if text.replace(".", "", 1).isdecimal():
            return float(text)
        moment = datetime.fromisoformat(text.upper())
    except ValueError:
        raise BadParameter("since", "must be epoch seconds, or a time such as 2026-01-31T08:00:00Z") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _unavailable() -> web.Response:
    return _answer({"error": "the disk that holds the history does not answer"}, 503)


def _answer(body: object, status: int = 200) -> web.Response:
    # Unlike msgspec, this escapes everything outside ASCII, and so whatever could steer the terminal behind a curl.
    response = web.Response(
        text=json.dumps(msgspec.to_builtins(body)) + "\n", status=status, content_type="application/json"
    )
    response.headers.update(_HEADERS)
    response.enable_compression()
    return response
