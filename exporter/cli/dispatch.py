"""Reads the flags and the config file, and runs the command that was asked for."""

import signal
from collections.abc import Sequence

from exporter.cli.commands import all_commands
from exporter.cli.flags import selection_of
from exporter.cli.output import print_lines, warn
from exporter.cli.parser import build_parser
from exporter.cli.serve import serve
from exporter.common.errors import UserError
from exporter.config import load_config
from exporter.state.judge import Judge
from exporter.state.profile import load_profiles

_INTERRUPTED = 128 + signal.SIGINT


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs the command that the arguments name, by default the process's own, and returns its exit status."""
    try:
        flags = build_parser().parse_args(arguments)
    finally:
        # For --help and --version, which print and exit.
        print_lines(())
    command = all_commands().get(flags.command)
    try:
        config = load_config(flags.config_file)
        if config.severities:
            # The rules take a while to import.
            from exporter.findings.severities import check_alert_names

            check_alert_names(config.severities, flags.config_file)
        judge = Judge(load_profiles(config.profiles, builtin=not flags.no_builtin_profiles))
        if command is not None:
            return command.run(flags, config, judge)
        return serve(flags, selection_of(flags, config), config, judge)
    except UserError as error:
        warn(str(error))
        return command.error_status if command else 1
    except KeyboardInterrupt:
        return _INTERRUPTED
