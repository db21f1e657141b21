"""Prints what a watch found, and chooses the exit status."""

import itertools
import logging
import sys

import msgspec

from exporter.cli.output import as_json, print_lines, warn
from exporter.cli.report import table
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.statuses import FAULT, SAW_NOTHING
from exporter.cli.report.watch import TimedWatch, WatchResult
from exporter.common import logs
from exporter.config import Config
from exporter.findings import wording
from exporter.findings.model import Overview
from exporter.findings.overview import of_team
from exporter.kube import outages
from exporter.kube.credentials import Credentials
from exporter.kube.selection import Selection
from exporter.state.judge import Judge


def report(
    credentials: Credentials,
    selection: Selection,
    judge: Judge,
    config: Config,
    duration: float,
    output: str,
    team: str | None = None,
) -> int:
    log_little()
    watched = TimedWatch(credentials, selection, judge, config).run(duration, ProgressBar(sys.stderr))
    if team is not None:
        watched = watched._replace(overview=of_team(watched.overview, team))
    overview = watched.overview
    print_lines([_json(watched)] if output == "json" else table.lines(overview, watched.seconds))
    for warning in watched.warnings:
        warn(warning)

    if overview.faults:
        return FAULT
    if watched.interrupted_by is not None:
        return 128 + watched.interrupted_by
    if cause := _why_nothing_was_seen(overview, selection):
        warn(f"saw no custom resource, so this is no sign of health: {cause}")
        return SAW_NOTHING
    return 0


def log_little() -> None:
    """The report lists the blind kinds. The first failure's log line adds what exactly went wrong."""
    logs.configure("warn", "logfmt")
    warnings = itertools.count()
    logging.getLogger(outages.__name__).addFilter(lambda _: next(warnings) == 0)


def _why_nothing_was_seen(overview: Overview, selection: Selection) -> str | None:
    if overview.saw_nothing:
        blind = wording.by_reason(overview.blind).items()
        return "blind to " + ", ".join(f"{wording.count(len(kinds), 'kind')} ({reason})" for reason, kinds in blind)
    if selection.include and not any(kind.custom for kind in overview.kinds):
        return "no custom kind matches --include or watch.include"
    return None


def _json(watched: WatchResult) -> str:
    summary = {
        "faults": watched.overview.faults,
        "watched_seconds": round(watched.seconds, 1),
        "interrupted": watched.interrupted_by is not None,
        "note": wording.ABOUT_WAITS,
    }
    return as_json(summary | msgspec.to_builtins(watched.overview))
