"""Runs the check that the flags ask for, and prints its result."""

import argparse
import sys
from pathlib import Path

from msgspec.structs import replace

from exporter.cli.check import render
from exporter.cli.check.process import CommandLine
from exporter.cli.check.result import Outcome, Result
from exporter.cli.check.run import EXIT_STATUSES, Run
from exporter.cli.check.settings import Settings, for_a_pipeline
from exporter.cli.flags import selection_of
from exporter.cli.output import as_json, print_lines
from exporter.cli.report.command import log_little
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.watch import LiveCluster
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.kube.credentials import load_credentials
from exporter.state.judge import Judge


def check(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    # A bad path shows before the command has run, and a run that is killed leaves no green file of an earlier one.
    _write_junit(flags.junit, _could_not_check("The check did not finish."))
    log_little()
    try:
        result = _run(flags, config, judge)
    except UserError as error:
        result = _could_not_check(str(error))
    print_lines([as_json(result)] if flags.output == "json" else render.text(result))
    _write_junit(flags.junit, result)
    return result.exit_status


def _run(flags: argparse.Namespace, config: Config, judge: Judge) -> Result:
    settings = Settings(converge_within=flags.converge_within, quiet_for=flags.quiet_for, ignore=tuple(flags.ignore))
    selection = replace(selection_of(flags, config), config_maps=True)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    cluster = LiveCluster(credentials, selection, judge, for_a_pipeline(config, settings))
    command = CommandLine(flags.words, flags.kubeconfig, prints_to_stderr=flags.output == "json")
    return Run(cluster, settings, flags.audit_log, ProgressBar(sys.stderr)).run(command)


def _could_not_check(why: str) -> Result:
    return Result(outcome=Outcome.COULD_NOT_CHECK, exit_status=EXIT_STATUSES[Outcome.COULD_NOT_CHECK], summary=why)


def _write_junit(name: str | None, result: Result) -> None:
    if name is not None:
        try:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(render.junit(result))
        except OSError as error:
            raise UserError(f"--junit: {printable(name)}: {error.strerror}") from None
