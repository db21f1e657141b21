"""The `explain` command: shows the state that the daemon would give objects in files, and why, with no cluster."""

import json
import math
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from exporter.cli.dumps import Dump, Object, read_dump
from exporter.cli.dumps.contents import text_of, type_of
from exporter.cli.dumps.kinds import is_status_written_with_spec
from exporter.cli.explain_times import described_times, sentence, time_fields
from exporter.cli.explanations import explanation
from exporter.cli.flags import PROGRAM
from exporter.cli.output import print_lines, warn
from exporter.cli.report.progress import ProgressBar
from exporter.common.api_groups import COMMON_CHILD_GROUPS
from exporter.common.text import printable
from exporter.state.columns import Column
from exporter.state.disputes import Clue
from exporter.state.judge import ROLLOUT_KINDS, Judge, KindJudge, with_children
from exporter.state.profile import Profile
from exporter.state.values import dig, find_all, moment
from exporter.state.verdict import UNCONVERGED, State, Verdict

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
    # The ownerReferences of a workload that has not finished rolling out. No other object's are needed.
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
    with ProgressBar(sys.stderr) as progress, read_dump(files or ["-"], progress=progress.reading) as dump:
        entries = _judge_all(dump, judge)
    _weigh_children(entries)
    print_lines(map(_json_line, entries) if output == "json" else _table(entries))
    for problem in dump.problem_lines():
        warn(problem)
    if dump.audit_logs:
        warn(f"{dump.audit_logs[0]} is an audit log, which holds no states: read it with `{PROGRAM} report --from`")
    elif not entries and not dump.problems:
        warn("the input holds no objects")
    return 1 if dump.problems or (dump.audit_logs and not entries) else 0


def _mapping(value: Any) -> Object:
    return value if isinstance(value, dict) else {}


def _judge_all(dump: Dump, judge: Judge) -> list[_JudgedObject]:
    for_kind = cache(judge.for_kind)
    declared = dict(_declared_versions(_crds(dump)))
    descriptions = dict(_described_times(_crds(dump)))
    entries = []
    for found in dump.in_order():
        group, version, kind = type_of(found)
        metadata = _mapping(found.get("metadata"))
        has_subresource, columns = declared.get((group, kind, version), (None, ()))
        if has_subresource is None:
            has_subresource = group in COMMON_CHILD_GROUPS or not is_status_written_with_spec(found)
        verdict, clues, profile = _judge_one(for_kind(group, kind, columns), found, metadata, has_subresource)
        described = descriptions.get((group, kind, version), {})
        times = [] if group in COMMON_CHILD_GROUPS else time_fields(found, verdict, profile, described)
        namespace, name, uid = (text_of(metadata.get(key)) for key in ("namespace", "name", "uid"))
        is_rolling = (group, kind) in ROLLOUT_KINDS and verdict.state in UNCONVERGED
        owners = find_all(metadata, ("ownerReferences", "[]")) if is_rolling else []
        entries.append(_JudgedObject(group, kind, namespace, name, uid, owners, verdict, clues, times))
    return entries


def _judge_one(
    judge: KindJudge, found: Object, metadata: Object, has_subresource: bool
) -> tuple[Verdict, list[Clue], Profile | None]:
    body = {key: value for key, value in found.items() if key not in _NOT_IN_BODY}
    intent = judge.read_intent(body, _mapping(metadata.get("labels")), _mapping(metadata.get("annotations")))
    digits = text_of(metadata.get("generation"))
    generation = int(digits) if digits.isdecimal() and len(digits) < 20 else 0
    status, terminating = found.get("status"), bool(metadata.get("deletionTimestamp"))
    verdict = judge.judge(intent, status, generation, terminating, lag_counts=has_subresource)
    clues = judge.clues(intent, status, generation) if verdict.state is State.UNKNOWN else []
    return verdict, clues, None if intent.profile is None else judge.profiles[intent.profile]


def _crds(dump: Dump) -> Iterator[Object]:
    for group, kind in dump.kinds():
        if kind == "CustomResourceDefinition":
            yield from dump.objects(group, kind)


def _declared_versions(
    crds: Iterable[Object],
) -> Iterator[tuple[tuple[str, str, str], tuple[bool, tuple[Column, ...]]]]:
    """Yields ((group, kind, version), (whether it has a status subresource, its columns))."""
    for found in crds:
        group, kind = text_of(dig(found, "spec", "group")), text_of(dig(found, "spec", "names", "kind"))
        for version in find_all(found, ("spec", "versions", "[]")):
            subresources = dig(version, "subresources") or dig(found, "spec", "subresources")
            listed = find_all(version, ("additionalPrinterColumns", "[]"))
            columns = tuple((text_of(dig(each, "name")), text_of(dig(each, "jsonPath"))) for each in listed)
            yield (group, kind, text_of(dig(version, "name"))), ("status" in _mapping(subresources), columns)


def _described_times(crds: Iterable[Object]) -> Iterator[tuple[tuple[str, str, str], dict[str, str]]]:
    """Yields ((group, kind, version), the descriptions of its status times by path)."""
    for found in crds:
        group, kind = text_of(dig(found, "spec", "group")), text_of(dig(found, "spec", "names", "kind"))
        for version in find_all(found, ("spec", "versions", "[]")):
            status = dig(version, "schema", "openAPIV3Schema", "properties", "status")
            yield (group, kind, text_of(dig(version, "name"))), dict(described_times(status))


def _weigh_children(entries: list[_JudgedObject]) -> None:
    """Gives an otherwise converged or unknown owner the state of its longest-unconverged workload in the input."""
    owners: dict[tuple[str, str, str], list[_JudgedObject]] = {}
    for entry in entries:
        if entry.group not in COMMON_CHILD_GROUPS:
            owners.setdefault((entry.group, entry.kind, entry.name), []).append(entry)
    children = [each for each in entries if each.owners]
    for child in sorted(children, key=lambda each: moment(each.verdict.since) or math.inf):
        for reference in child.owners:
            api_version, kind, name, uid = (
                text_of(dig(reference, key)) for key in ("apiVersion", "kind", "name", "uid")
            )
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
