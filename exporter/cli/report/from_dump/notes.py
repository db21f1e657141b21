"""What a report from a dump says below its suspects: what was read, and what could not be seen in it."""

from collections.abc import Iterator

from exporter.cli.dumps import Dump
from exporter.cli.dumps.taken_at import in_utc
from exporter.cli.report.from_dump.audit_log import AuditSummary
from exporter.cli.report.from_dump.snapshot import Snapshot
from exporter.common.text import printable
from exporter.findings import wording
from exporter.findings.model import Overview
from exporter.findings.wording import count
from exporter.objects.records import LEASE

_NAMES_SHOWN = 5


def custom_resources(overview: Overview) -> int:
    return sum(kind.objects or 0 for kind in overview.kinds if kind.custom)


def what_was_read(dump: Dump, overview: Overview, audit: AuditSummary | None) -> Iterator[str]:
    skipped = f", and skipped {dump.files_skipped:,} that hold no objects" if dump.files_skipped else ""
    broken = f" {count(dump.problem_count, 'part')} of the dump could not be read." if dump.problem_count else ""
    yield f"Read {count(dump.files_read, 'file')}{skipped}.{broken}"
    if dump.kinds():
        yield f"Objects: {wording.coverage(overview)}."
        yield f"Ages are as of {dump.time}."
    if audit:
        span = f"{wording.age(audit.ended_at - audit.began_at)} up to {in_utc(audit.ended_at)}"
        yield f"Audit log: {count(audit.events, 'event')} in {span}, from {count(len(audit.operators), 'operator')}."
        if audit.named_by_account:
            yield "Where the dump lacks an operator's workload, it is named after its ServiceAccount."


def cannot_show(dump: Dump, snapshot: Snapshot, overview: Overview, audit: AuditSummary | None) -> Iterator[str]:
    if not custom_resources(overview):
        yield "stuck rollouts, finalizers and unanswered edits: it has no custom resources"
    else:
        yield from _gaps_in_objects(dump, snapshot, overview)
    if audit is None:
        yield "hot loops, fights, refused requests and no-op writes: add an audit log"
    elif kinds := audit.kinds_without_bodies:
        names = _some(kinds)
        yield f"fights, the field of a loop, and patches that change nothing, on {names}: log at level RequestResponse"
    yield "flapping, restarts, stopped heartbeats, and children that are missing or thrash: those take a live watch"


def _gaps_in_objects(dump: Dump, snapshot: Snapshot, overview: Overview) -> Iterator[str]:
    unnamed = sum(bool(kind.custom and kind.objects and not kind.operator) for kind in overview.kinds)
    if unnamed and not snapshot.has_rbac_and_workloads:
        yield (
            f"who operates {count(unnamed, 'kind')}, and whether that operator is down: "
            "it lacks Deployments or ClusterRoleBindings"
        )
    if any(kind.operator for kind in overview.kinds) and LEASE not in dump.kinds():
        yield "operators without a leader: it has no Leases"
    if snapshot.lacks_managers:
        undated = [
            f"{each.kind.resource.kind} {wording.qualified(each.namespace, each.name)}" for each in snapshot.undated
        ]
        yield (
            "the age of an unanswered edit, or of a rollout with no dated condition: it lacks managedFields, which "
            "kubectl get prints with --show-managed-fields"
            + (f". Unconverged for an unknown time: {_some(undated)}" if undated else "")
        )


def _some(names: list[str]) -> str:
    return wording.first_few(list(map(printable, names)), _NAMES_SHOWN)
