"""The flags of `reconcile-exporter rbac`."""

import argparse
import re

from exporter.cli.commands import Command
from exporter.cli.flags import PROGRAM, add_cluster_flags, add_config_flags, selection_of
from exporter.config import Config
from exporter.config.model import NAMESPACE_NAME
from exporter.state.judge import Judge


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add_config_flags(parser)
    add_cluster_flags(parser)
    group = parser.add_argument_group("whom to grant it to")
    for flag, default, text in (
        ("--release", PROGRAM, "the Helm release (default: %(default)s)"),
        ("--release-namespace", "monitoring", "where the exporter runs (default: %(default)s)"),
        ("--service-account", None, "default: the one that the chart makes for that release"),
    ):
        group.add_argument(flag, metavar="NAME", type=_object_name, default=default, help=text)


def _object_name(text: str) -> str:
    name = text.strip().lower()
    if not all(re.match(NAMESPACE_NAME, part) for part in name.split(".")):
        raise argparse.ArgumentTypeError(f"{text!r} is not a name that Kubernetes allows")
    return name


def _run(flags: argparse.Namespace, config: Config, _: Judge) -> int:
    from exporter.cli.rbac import Release, print_roles
    from exporter.kube.credentials import load_credentials

    release = Release(flags.release, flags.release_namespace, flags.service_account)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    return print_roles(credentials, selection_of(flags, config), config, release)


COMMAND = Command(
    name="rbac",
    summary="print the least-privilege role for this cluster's CRDs, and its binding",
    description="Prints the least-privilege role for these flags and this cluster's CRDs, and its binding. "
    "It changes nothing: pipe it into `kubectl apply -f -`.",
    add_flags=_add_flags,
    run=_run,
)
