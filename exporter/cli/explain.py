"""The `explain` command: the state of objects in files, and why, by the daemon's own rules."""

import json
import math
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from exporter.common.api_groups import COMMON_CHILD_GROUPS
from exporter.common.documents import MAX_BYTES, load_documents
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS, Judge, KindJudge, with_children
from exporter.state.values import dig, find_all, moment
from exporter.state.verdict import UNCONVERGED, State, Verdict

Object = dict[str, Any]

_ENVELOPE = ("apiVersion", "kind", "metadata", "status")
_WIDEST_PADDING = 60
_SAYS = {
    State.PAUSED: "says that it is paused or stopped",
    State.FINISHED: "says that it has ended",
    State.FAILING: "reports a fault",
    State.PROGRESSING: "says that it is not there yet",
    State.CONVERGED: "reports nothing amiss",
    State.UNKNOWN: "does not tell",
}
_WHY = {
    reasons.PAUSE_REQUESTED: "{field} asks for a pause",
    reasons.DELETING: "it has been deleted and is not gone yet",
    reasons.SUCCEEDED: "{field} says that its run ended well",
    reasons.FAILED: "{field} says that its run ended badly",
    reasons.ENDED: "{field} says that its run has ended",
    reasons.RUNNING: "it runs once and has not ended",
    reasons.PHASE: "{field} {says}",
    reasons.FLAG: "{field} {says}",
    reasons.ERROR_REPORTED: "{field} holds an error",
    reasons.REPLICAS_OUTDATED: "its replicas are not yet the ones asked for ({field})",
    reasons.REPLICAS_UNREADY: "too few replicas are ready ({field})",
    reasons.REPLICAS_READY: "enough replicas are ready ({field})",
    reasons.SCALED_TO_ZERO: "it is scaled to zero and reports no fault",
    reasons.GENERATION_LAG: "its status describes an earlier generation of its spec",
    reasons.GENERATION_CURRENT: "its status is of the current generation and reports nothing amiss",
    reasons.CHILD_ROLLOUT: "its {child} has not finished rolling out",
    reasons.PROFILE: "by its profile, {field} {says}",
    reasons.NO_STATUS: "it has no status",
    reasons.NO_EVIDENCE: "nothing in its status tells",
}


@dataclass(slots=True)
class _Entry:
    group: str
    kind: str
    namespace: str
    name: str
    uid: str
    owners: list[Any]
    verdict: Verdict
    # The child that decided, if one did.
    child: "_Entry | None" = None


def explain(files: Sequence[str], output: str, judge: Judge) -> int:
    """Prints a line an object. Returns 1 if some input could not be read, whatever the states are."""
    problems: list[str] = []
    objects = [found for file in files or ["-"] for found in _read_objects(file, problems)]
    entries = _judge_all(objects, judge)
    _weigh_children(entries)
    _print(map(_json_line, entries) if output == "json" else _table(entries))
    for problem in problems:
        print(f"reconcile-exporter: {problem}", file=sys.stderr)
    if not entries and not problems:
        print("reconcile-exporter: the input holds no objects", file=sys.stderr)
    return 1 if problems else 0


def _read_objects(file: str, problems: list[str]) -> Iterator[Object]:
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
    """A custom kind may be called AccessList, but then it has a name."""
    kind = _text(value.get("kind"))
    listlike = kind == "List" or ((not kind or kind.endswith("List")) and not dig(value, "metadata", "name"))
    return listlike and isinstance(value.get("items", False), list | None)


def _text(value: Any) -> str:
    """A name such as 2024 is a number to YAML unless it is quoted."""
    return value if isinstance(value, str) else json.dumps(value) if isinstance(value, int | float) else ""


def _mapping(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _judge_all(objects: list[Object], judge: Judge) -> list[_Entry]:
    for_kind = cache(judge.for_kind)
    declared = dict(_declared_subresources(objects))
    entries = []
    for found in objects:
        group, _, version = _text(found.get("apiVersion")).rpartition("/")
        if not group and version != "v1":
            # With no version, or no apiVersion at all, it is no object of the core group.
            group = version or "unknown"
        kind, metadata = _text(found.get("kind")), _mapping(found.get("metadata"))
        has_subresource = declared.get((group, kind, version))
        if has_subresource is None:
            has_subresource = group in COMMON_CHILD_GROUPS or not _status_written_with_spec(metadata)
        verdict = _judge_one(for_kind(group, kind), found, metadata, has_subresource)
        namespace, name, uid = (_text(metadata.get(key)) for key in ("namespace", "name", "uid"))
        entries.append(
            _Entry(group, kind, namespace, name, uid, find_all(metadata, ("ownerReferences", "[]")), verdict)
        )
    return entries


def _judge_one(judge: KindJudge, found: Object, metadata: Object, has_subresource: bool) -> Verdict:
    body = {key: value for key, value in found.items() if key not in _ENVELOPE}
    intent = judge.read_intent(body, _mapping(metadata.get("labels")), _mapping(metadata.get("annotations")))
    generation = _text(metadata.get("generation"))
    return judge.judge(
        intent,
        found.get("status"),
        int(generation) if generation.isdecimal() and len(generation) < 20 else 0,
        terminating=bool(metadata.get("deletionTimestamp")),
        lag_counts=has_subresource,
    )


def _declared_subresources(objects: list[Object]) -> Iterator[tuple[tuple[str, str, str], bool]]:
    for found in objects:
        if found.get("kind") == "CustomResourceDefinition":
            group, kind = _text(dig(found, "spec", "group")), _text(dig(found, "spec", "names", "kind"))
            for version in find_all(found, ("spec", "versions", "[]")):
                subresources = dig(version, "subresources") or dig(found, "spec", "subresources")
                yield (group, kind, _text(dig(version, "name"))), "status" in _mapping(subresources)


def _status_written_with_spec(metadata: Object) -> bool:
    """Only without a status subresource can a write to the object itself own a field of its status."""
    entries = find_all(metadata, ("managedFields", "[]"))
    return all(dig(entry, "subresource") != "status" for entry in entries) and any(
        dig(entry, "fieldsV1", "f:status") for entry in entries
    )


def _weigh_children(entries: list[_Entry]) -> None:
    owners: dict[tuple[str, str, str], list[_Entry]] = {}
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


def _why(entry: _Entry) -> str:
    verdict = entry.verdict
    says = _SAYS.get(verdict.state, "")
    ending = verdict.state is State.FINISHED and verdict.reason in (reasons.SUCCEEDED, reasons.FAILED)
    by_condition = bool(verdict.field) and verdict.field[-1].lower() in ("conditions", "condition")
    if verdict.reason not in _WHY or (by_condition and not ending and verdict.reason != reasons.PROFILE):
        return f"{'a condition' if verdict.reason == reasons.OTHER else f'condition {verdict.reason}'} {says}"
    child = f"{entry.child.kind} {printable(entry.child.name)}" if entry.child else ""
    return _WHY[verdict.reason].format(field=printable(".".join(verdict.field)), says=says, child=child)


def _json_line(entry: _Entry) -> str:
    return json.dumps(
        {
            "kind": entry.kind,
            "namespace": entry.namespace,
            "name": entry.name,
            "state": entry.verdict.state,
            "reason": entry.verdict.reason,
            "why": _why(entry),
        }
    )


def _table(entries: list[_Entry]) -> Iterator[str]:
    if not entries:
        return
    rows = [("KIND", "NAMESPACE", "NAME", "STATE", "REASON", "WHY")]
    for entry in entries:
        kind, namespace, name = (printable(text) or "-" for text in (entry.kind, entry.namespace, entry.name))
        rows.append((kind, namespace, name, entry.verdict.state, entry.verdict.reason, _why(entry)))
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _print(lines: Iterable[str]) -> None:
    encoding = sys.stdout.encoding
    try:
        for line in lines:
            print(line.encode(encoding, "backslashreplace").decode(encoding))
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more on its way out, and would complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
