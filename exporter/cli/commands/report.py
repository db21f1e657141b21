"""The flags of `reconcile-exporter report`."""

import argparse

from exporter.cli.commands import Command
from exporter.cli.flags import add_cluster_flags, add_config_flags, add_output_flag, moment, seconds, selection_of
from exporter.common.errors import UserError
from exporter.config import Config
from exporter.state.judge import Judge

_DEFAULT_DURATION = 60.0


def _add_flags(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--duration", type=seconds, help="how long to watch once the lists are done (default: 1m)")
    source.add_argument(
        "--from",
        dest="paths",
        metavar="PATH",
        nargs="+",
        action="extend",
        help="judge a dump, with no cluster: kubectl's YAML or JSON, an audit log, a folder or archive of them, or -",
    )
    parser.add_argument(
        "--at",
        metavar="TIME",
        type=moment,
        help="when the dump was taken, as 2026-03-01T12:00:00Z or now (default: worked out from the dump)",
    )
    parser.add_argument("--team", metavar="NAME", help="only this team's suspects, by the config's team_keys")
    add_output_flag(parser)
    add_config_flags(parser)
    add_cluster_flags(parser)


def _run(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    if flags.team is not None and not config.team_keys:
        raise UserError("--team needs team_keys in the --config.file, which say where a team's name is found")
    if flags.paths:
        from exporter.cli.report.from_dump.command import report_from

        return report_from(flags.paths, flags.at, selection_of(flags, config), judge, config, flags.output, flags.team)
    if flags.at is not None:
        raise UserError("--at is the time of a dump, so it needs --from")

    from exporter.cli.report.command import report
    from exporter.kube.credentials import load_credentials

    credentials = load_credentials(flags.kubeconfig, flags.context)
    duration = _DEFAULT_DURATION if flags.duration is None else flags.duration
    return report(credentials, selection_of(flags, config), judge, config, duration, flags.output, flags.team)


COMMAND = Command(
    name="report",
    summary="watch for a minute, or read a dump, and print the suspects; needs no Prometheus",
    description="Watches the cluster or reads a dump, and prints the suspects, worst first. It only reads.",
    epilog="Exits 1 if a suspect is past its alert's threshold, 2 after a mistake in flags or files, "
    "3 if no custom resource could be seen, else 0.",
    add_flags=_add_flags,
    run=_run,
    # 1 means that the cluster has a fault.
    error_status=2,
)
