"""Tells `explain` which time fields of an object are read, and how. It names fields, and never a value."""

from collections.abc import Iterator, Mapping
from typing import Any

from exporter.common.text import printable
from exporter.kube.crds import MAX_DESCRIPTION
from exporter.state.profile import Profile
from exporter.state.timing.cadence import Cadence, cadence_of, read_settings
from exporter.state.timing.duty import is_taken_up, owes_work
from exporter.state.timing.time_fields import Role, Source, TimeField, fields_to_read, guess_fields
from exporter.state.timing.words import RUNS
from exporter.state.values import dig
from exporter.state.verdict import Verdict

_MAX_DEPTH = 8


def time_fields(
    found: dict[str, Any], verdict: Verdict, profile: Profile | None, descriptions: Mapping[str, str]
) -> list[dict[str, str]]:
    """For each deadline and heartbeat: its path, its role, what gave it that, and when it would be overdue."""
    status, annotations = found.get("status"), dig(found, "metadata", "annotations")
    if not isinstance(status, dict):
        return []
    fields = fields_to_read(guess_fields(dict.fromkeys(_paths(status, "status", 0)), descriptions), profile)
    times = {field: value for field in fields if (value := field.latest_in(status))}
    settings = read_settings(found.get("spec"), annotations if isinstance(annotations, dict) else {}) if times else ()
    lines = []
    for field in times:
        if field.role in (Role.DEADLINE, Role.HEARTBEAT):
            how = _how(field, cadence_of(field, settings), verdict, is_taken_up(field, times, status))
            lines.append({"field": field.path, "evidence": field.role.value, "by": field.source.value, "how": how})
    return lines


def sentence(line: Mapping[str, str]) -> str:
    return f"{printable(line['field'])} is a {line['evidence']} by its {line['by']}: {printable(line['how'])}"


def _paths(value: Any, path: str, depth: int) -> Iterator[str]:
    if not isinstance(value, dict | list):
        yield path
    elif depth < _MAX_DEPTH:
        members = ((f".{key}", each) for key, each in value.items()) if isinstance(value, dict) else None
        for step, member in members or (("[]", each) for each in value):
            yield from _paths(member, path + step, depth + 1)


def _how(field: TimeField, cadence: Cadence, verdict: Verdict, taken_up: bool) -> str:
    if cadence.off_by:
        return f"switched off by {cadence.off_by}"
    if not owes_work(verdict, field, cadence):
        return f"not judged while the object is {'idle' if verdict.idle else verdict.state}"
    if taken_up:
        return "the status shows that this work has been taken up"
    if field.role is Role.DEADLINE:
        return "overdue once it is well past"
    if cadence.is_certain:
        return f"expected to move as often as {cadence.set_by} says"
    if field.source is Source.NAME and field.work & RUNS and not cadence.set_by:
        return "not judged, since the spec has no schedule or interval for it"
    return "judged once it has been seen to move regularly" + ("" if field.records_rounds else ", with no other change")


def described_times(schema: Any, path: str = "status", depth: int = 0) -> Iterator[tuple[str, str]]:
    """The path and the description of each date-time in the schema of a status."""
    if dig(schema, "format") == "date-time" and isinstance(description := dig(schema, "description"), str):
        yield path, description[:MAX_DESCRIPTION]
    if isinstance(schema, dict) and depth < _MAX_DEPTH:
        properties = schema.get("properties")
        for name, member in properties.items() if isinstance(properties, dict) else ():
            yield from described_times(member, f"{path}.{name}", depth + 1)
        yield from described_times(schema.get("items"), f"{path}[]", depth + 1)
