"""The flags of `reconcile-exporter report`."""

import argparse

from exporter.cli.commands import Command
from exporter.cli.flags import add_cluster_flags, add_config_flags, add_output_flag, seconds, selection_of
from exporter.config import Config
from exporter.state.judge import Judge


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--duration", type=seconds, default="1m", help="how long to watch once the lists are done (default: 1m)"
    )
    add_output_flag(parser)
    add_config_flags(parser)
    add_cluster_flags(parser)


def _run(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    from exporter.cli.report.command import report
    from exporter.kube.credentials import load_credentials

    credentials = load_credentials(flags.kubeconfig, flags.context)
    return report(credentials, selection_of(flags, config), judge, config, flags.duration, flags.output)


COMMAND = Command(
    name="report",
    summary="watch for a minute and print the suspects; needs no Prometheus",
    description="Watches the cluster, and prints the suspects, worst first. It only reads.",
    epilog="Exits 1 if a suspect is past its alert's threshold, 2 after a mistake in flags or files, "
    "3 if no custom resource could be seen, else 0.",
    add_flags=_add_flags,
    run=_run,
    # 1 means that the cluster has a fault.
    error_status=2,
)
