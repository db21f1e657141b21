"""Reads a dump, prints what it shows, and chooses the exit status."""

import os
import sys
from collections.abc import Iterator, Sequence

import msgspec
from msgspec.structs import replace

from exporter.cli.dumps import read_dump, resources_of
from exporter.cli.dumps.files import STANDARD_INPUT
from exporter.cli.output import as_json, print_lines, warn
from exporter.cli.report import table
from exporter.cli.report.from_dump import notes
from exporter.cli.report.from_dump.audit_log import AuditLog
from exporter.cli.report.from_dump.snapshot import Snapshot
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.statuses import BAD_INPUT, FAULT, SAW_NOTHING
from exporter.common import logs
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.findings import wording
from exporter.findings.model import Overview
from exporter.findings.overview import of_team
from exporter.kube.selection import Selection
from exporter.state.judge import Judge


def report_from(
    paths: Sequence[str],
    at: float | None,
    selection: Selection,
    judge: Judge,
    config: Config,
    output: str,
    team: str | None = None,
) -> int:
    logs.configure("warn", "logfmt")
    for path in paths:
        if path != STANDARD_INPUT and not os.path.exists(path):  # noqa: PTH110 - Path would take "" for ".".
            raise UserError(f"{printable(path)}: no such file or folder")
    with ProgressBar(sys.stderr) as progress, read_dump(paths, at=at, progress=progress.reading) as dump:
        resources = resources_of(dump)
        snapshot = Snapshot(dump, resources, selection, judge, config)
        overview, audit = snapshot.judge(progress), None
        if span := dump.audit_span():
            overview, audit = AuditLog(dump, span, resources, progress).judge(
                snapshot, overview, selection, judge, config
            )
        saw_nothing = not (notes.custom_resources(overview) or (audit and audit.operators) or overview.faults)
        overview = replace(overview, saw_nothing=saw_nothing)
        read = list(notes.what_was_read(dump, overview, audit))
        gaps = list(notes.cannot_show(dump, snapshot, overview, audit))
        is_out_of_scope = any(resources[kind].custom for kind in dump.kinds() if kind in resources)

    if team is not None:
        overview = of_team(overview, team)
    if output == "json":
        about = {
            "time_basis": dump.time.basis,
            "files_read": dump.files_read,
            "files_skipped": dump.files_skipped,
            "problems": dump.problem_lines(),
            "cannot_show": gaps,
            "audit_log": audit._asdict() if audit else None,
        }
        summary = {"faults": overview.faults, "watched_seconds": 0, "interrupted": False, "note": wording.ABOUT_WAITS}
        print_lines([as_json(summary | msgspec.to_builtins(overview) | {"dump": about})])
    else:
        print_lines(_lines(overview, read, gaps, is_whole=not dump.problems))
    for problem in dump.problem_lines():
        warn(problem)

    if overview.faults:
        return FAULT
    if not saw_nothing:
        return 0
    if dump.problems and not dump.files_read:
        return BAD_INPUT
    cause = "none is within --namespaces, --include and --exclude" if is_out_of_scope else "the dump has none"
    cause += ", and its audit log shows no operator" if audit else ""
    warn(f"saw no custom resource, so this is no sign of health: {cause}")
    return SAW_NOTHING


def _lines(overview: Overview, read: list[str], gaps: list[str], *, is_whole: bool) -> Iterator[str]:
    headline = wording.headline(overview)
    if overview.saw_nothing:
        headline = "No custom resource to judge"
    elif not (overview.faults or overview.blind or overview.failed_signals):
        headline = "No fault in this dump" if is_whole else "No fault in what could be read"
    yield from table.findings(overview, headline)
    yield from read
    yield "This dump cannot show:"
    for gap in gaps:
        yield from table.wrapped(gap, "  - ")
