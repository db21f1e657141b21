"""Reads the flags and the config file, and runs the command that was asked for."""

import argparse
import signal
from collections.abc import Sequence

from exporter.cli.explain import explain
from exporter.cli.flags import build_parser
from exporter.cli.output import print_lines, warn
from exporter.cli.serve import serve
from exporter.common.errors import UserError
from exporter.config import Config, load_config
from exporter.kube.selection import Selection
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
    try:
        config = load_config(flags.config_file)
        judge = Judge(load_profiles(config.profiles, builtin=not flags.no_builtin_profiles))
        if flags.command == "explain":
            return explain(flags.files, flags.output, judge)
        if flags.command == "rbac":
            return _print_roles(flags, config)
        if flags.command == "report":
            return _report(flags, config, judge)
        return serve(flags, _selection(flags, config), config, judge)
    except UserError as error:
        warn(str(error))
        # From `report`, 1 means that the cluster has a fault.
        return 2 if flags.command == "report" else 1
    except KeyboardInterrupt:
        return _INTERRUPTED


def _print_roles(flags: argparse.Namespace, config: Config) -> int:
    from exporter.cli.rbac import Release, print_roles
    from exporter.kube.credentials import load_credentials

    release = Release(flags.release, flags.release_namespace, flags.service_account)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    return print_roles(credentials, _selection(flags, config), config, release)


def _report(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    from exporter.cli.report.command import report
    from exporter.kube.credentials import load_credentials

    credentials = load_credentials(flags.kubeconfig, flags.context)
    return report(credentials, _selection(flags, config), judge, config, flags.duration, flags.output)


def _selection(flags: argparse.Namespace, config: Config) -> Selection:
    """A flag replaces the config file's list of the same name."""
    watch = config.watch
    return Selection(
        namespaces=tuple(flags.namespaces or watch.namespaces),
        include=tuple(flags.include or watch.include),
        exclude=tuple(flags.exclude or watch.exclude),
        config_maps=watch.config_maps,
        secrets=watch.secrets,
    )
