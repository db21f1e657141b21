"""The `explain` command: shows the state that the daemon would give objects in files, and why, with no cluster."""

import json
import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from exporter.cli.explain_times import described_times, sentence, time_fields
from exporter.cli.explanations import explanation
from exporter.cli.output import print_lines, warn
from exporter.common.api_groups import COMMON_CHILD_GROUPS
from exporter.common.documents import MAX_BYTES, load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.state.columns import Column
from exporter.state.disputes import Clue
from exporter.state.judge import ROLLOUT_KINDS, Judge, KindJudge, with_children
from exporter.state.profile import Profile
from exporter.state.values import dig, find_all, moment
from exporter.state.verdict import UNCONVERGED, State, Verdict

Object = dict[str, Any]

_NOT_IN_BODY = ("apiVersion", "kind", "metadata", "status")
_MAX_COLUMN_WIDTH = 60


@dataclass(slots=True)
class _JudgedObject:
    """One object of the input, with its verdict: a line of the output."""

    group: str
    kind: str
    namespace: str
    name: str
    uid: str
    owners: list[Any]
    verdict: Verdict
    # For an `unknown` object, the conditions and fields that disagree.
    clues: list[Clue]
    # Its deadlines and heartbeats, and how each is read.
    times: list[dict[str, str]]
    # The workload whose unfinished rollout decided the verdict, if one did.
    child: "_JudgedObject | None" = None


def explain(files: Sequence[str], output: str, judge: Judge) -> int:
    """Prints a line an object. Returns 1 if some input could not be read, whatever the states are."""
    problems: list[str] = []
    objects = [found for file in files or ["-"] for found in _read_objects(file, problems)]
    entries = _judge_all(objects, judge)
    _weigh_children(entries)
    print_lines(map(_json_line, entries) if output == "json" else _table(entries))
    for problem in problems:
        warn(problem)
    if not entries and not problems:
        warn("the input holds no objects")
    return 1 if problems else 0


def _read_objects(file: str, problems: list[str]) -> Iterator[Object]:
    """Yields the objects in a file, or in standard input for "-". What cannot be read is added to `problems`."""
    source = "standard input" if file == "-" else printable(file)
    try:
        documents = load_documents(_read(file), source)
    except OSError as error:
        problems.append(f"{source}: {error.strerror}")
        return
    except UserError as error:
        problems.append(str(error))
        return
    for number, document in enumerate(documents, 1):
        yield from _unpack(document, f"{source}: document {number}", problems)


def _read(file: str) -> bytes:
    if file != "-":
        with Path(file).open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    if sys.stdin is None:
        raise UserError("standard input is closed: name a file")
    if sys.stdin.isatty():
        print("Reading YAML or JSON from the terminal: paste it and press Ctrl-D, or name a file.", file=sys.stderr)
    return sys.stdin.buffer.read(MAX_BYTES + 1)


def _unpack(value: Any, place: str, problems: list[str]) -> Iterator[Object]:
    """Yields the objects in a document, which may be one object, a List or an array. `place` names it in errors."""
    inherited = {}
    if isinstance(value, dict) and _is_list(value):
        # The API server leaves kind and apiVersion out of the items of a typed list.
        if kind := _text(value.get("kind")).removesuffix("List"):
            inherited = {"kind": kind, "apiVersion": value.get("apiVersion")}
        value = value["items"] or []
    if isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _unpack(
                inherited | item if isinstance(item, dict) else item, f"{place}, item {number}", problems
            )
    elif isinstance(value, dict) and (value.get("kind") or isinstance(value.get("metadata"), dict)):
        yield value
    else:
        problems.append(f"{place} is not a Kubernetes object; kubectl prints those with -o yaml or -o json")


def _is_list(value: Object) -> bool:
    """Whether this is a list of objects. An object of a custom kind such as AccessList is not: it has a name."""
    kind = _text(value.get("kind"))
    listlike = kind == "List" or ((not kind or kind.endswith("List")) and not dig(value, "metadata", "name"))
    return listlike and isinstance(value.get("items", False), list | None)


def _text(value: Any) -> str:
    """A scalar as text, or "" for anything else. YAML reads an unquoted name such as 2024 as a number."""
    return value if isinstance(value, str) else json.dumps(value) if isinstance(value, int | float) else ""


def _mapping(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _judge_all(objects: list[Object], judge: Judge) -> list[_JudgedObject]:
    for_kind = cache(judge.for_kind)
    declared = dict(_declared_versions(objects))
    descriptions = dict(_described_times(objects))
    entries = []
    for found in objects:
        group, _, version = _text(found.get("apiVersion")).rpartition("/")
        if not group and version != "v1":
            # Only "v1" means the core group. An apiVersion of "example.com", or none at all, does not.
            group = version or "unknown"
        kind, metadata = _text(found.get("kind")), _mapping(found.get("metadata"))
        has_subresource, columns = declared.get((group, kind, version), (None, ()))
        if has_subresource is None:
            has_subresource = group in COMMON_CHILD_GROUPS or not _status_written_with_spec(metadata)
        verdict, clues, profile = _judge_one(for_kind(group, kind, columns), found, metadata, has_subresource)
        described = descriptions.get((group, kind, version), {})
        times = [] if group in COMMON_CHILD_GROUPS else time_fields(found, verdict, profile, described)
        namespace, name, uid = (_text(metadata.get(key)) for key in ("namespace", "name", "uid"))
        owners = find_all(metadata, ("ownerReferences", "[]"))
        entries.append(_JudgedObject(group, kind, namespace, name, uid, owners, verdict, clues, times))
    return entries


def _judge_one(
    judge: KindJudge, found: Object, metadata: Object, has_subresource: bool
) -> tuple[Verdict, list[Clue], Profile | None]:
    body = {key: value for key, value in found.items() if key not in _NOT_IN_BODY}
    intent = judge.read_intent(body, _mapping(metadata.get("labels")), _mapping(metadata.get("annotations")))
    digits = _text(metadata.get("generation"))
    generation = int(digits) if digits.isdecimal() and len(digits) < 20 else 0
    status, terminating = found.get("status"), bool(metadata.get("deletionTimestamp"))
    verdict = judge.judge(intent, status, generation, terminating, lag_counts=has_subresource)
    clues = judge.clues(intent, status, generation) if verdict.state is State.UNKNOWN else []
    return verdict, clues, None if intent.profile is None else judge.profiles[intent.profile]


def _declared_versions(objects: list[Object]) -> Iterator[tuple[tuple[str, str, str], tuple[bool, tuple[Column, ...]]]]:
    """Yields ((group, kind, version), (whether it has a status subresource, its columns)) for the CRDs in the input."""
    for found in objects:
        if found.get("kind") == "CustomResourceDefinition":
            group, kind = _text(dig(found, "spec", "group")), _text(dig(found, "spec", "names", "kind"))
            for version in find_all(found, ("spec", "versions", "[]")):
                subresources = dig(version, "subresources") or dig(found, "spec", "subresources")
                listed = find_all(version, ("additionalPrinterColumns", "[]"))
                columns = tuple((_text(dig(each, "name")), _text(dig(each, "jsonPath"))) for each in listed)
                yield (group, kind, _text(dig(version, "name"))), ("status" in _mapping(subresources), columns)


def _described_times(objects: list[Object]) -> Iterator[tuple[tuple[str, str, str], dict[str, str]]]:
    """Yields ((group, kind, version), the descriptions of its status times by path) for the CRDs in the input."""
    for found in objects:
        if found.get("kind") == "CustomResourceDefinition":
            group, kind = _text(dig(found, "spec", "group")), _text(dig(found, "spec", "names", "kind"))
            for version in find_all(found, ("spec", "versions", "[]")):
                status = dig(version, "schema", "openAPIV3Schema", "properties", "status")
                yield (group, kind, _text(dig(version, "name"))), dict(described_times(status))


def _status_written_with_spec(metadata: Object) -> bool:
    """Whether managedFields show a status written through the object itself, so with no status subresource."""
    entries = find_all(metadata, ("managedFields", "[]"))
    return all(dig(entry, "subresource") != "status" for entry in entries) and any(
        dig(entry, "fieldsV1", "f:status") for entry in entries
    )


def _weigh_children(entries: list[_JudgedObject]) -> None:
    """Gives an otherwise converged or unknown owner the state of its longest-unconverged workload in the input."""
    owners: dict[tuple[str, str, str], list[_JudgedObject]] = {}
    for entry in entries:
        if entry.group not in COMMON_CHILD_GROUPS:
            owners.setdefault((entry.group, entry.kind, entry.name), []).append(entry)
    children = [
        each for each in entries if (each.group, each.kind) in ROLLOUT_KINDS and each.verdict.state in UNCONVERGED
    ]
    for child in sorted(children, key=lambda each: moment(each.verdict.since) or math.inf):
        for reference in child.owners:
            api_version, kind, name, uid = (_text(dig(reference, key)) for key in ("apiVersion", "kind", "name", "uid"))
            for owner in owners.get((api_version.rpartition("/")[0], kind, name), ()):
                if uid == owner.uid if uid and owner.uid else owner.namespace in ("", child.namespace):
                    verdict = with_children(owner.verdict, child.verdict)
                    if verdict is not owner.verdict:
                        owner.verdict, owner.child = verdict, child


def _explanation(entry: _JudgedObject) -> str:
    child = f"{entry.child.kind} {printable(entry.child.name)}" if entry.child else ""
    return explanation(entry.verdict, entry.clues, child)


def _json_line(entry: _JudgedObject) -> str:
    return json.dumps(
        {
            "kind": entry.kind,
            "namespace": entry.namespace,
            "name": entry.name,
            "state": entry.verdict.state,
            "reason": entry.verdict.reason,
            "cause": entry.verdict.cause,
            "why": _explanation(entry),
        }
        | ({"times": entry.times} if entry.times else {})
    )


def _table(entries: list[_JudgedObject]) -> Iterator[str]:
    if not entries:
        return
    rows = [("KIND", "NAMESPACE", "NAME", "STATE", "REASON", "WHY")]
    for entry in entries:
        kind, namespace, name = (printable(text) or "-" for text in (entry.kind, entry.namespace, entry.name))
        why = "; ".join([_explanation(entry), *map(sentence, entry.times)])
        rows.append((kind, namespace, name, entry.verdict.state, entry.verdict.reason, why))
    widths = [min(max(map(len, column)), _MAX_COLUMN_WIDTH) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()
