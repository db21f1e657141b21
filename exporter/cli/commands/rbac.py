"""The flags of `reconcile-exporter rbac`."""

import argparse
import re

from msgspec.structs import replace

from exporter.cli.commands import Command
from exporter.cli.flags import PROGRAM, add_cluster_flags, add_config_flags, selection_of
from exporter.config import Config
from exporter.config.model import NAMESPACE_NAME
from exporter.state.judge import Judge


def _add_flags(parser: argparse.ArgumentParser) -> None:
    add_config_flags(parser)
    add_cluster_flags(parser)
    parser.add_argument(
        "--output",
        "-o",
        type=str.lower,
        choices=("manifests", "values"),
        default="manifests",
        help="roles and bindings to apply, or the chart's values that grant the same kinds (default: %(default)s)",
    )
    parser.add_argument(
        "--also",
        action="append",
        type=str.lower,
        choices=("configmaps", "secrets", "namespaces"),
        default=[],
        help="also grant these, as the config's watch.config_maps, watch.secrets or team_keys would; can be repeated",
    )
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
    from exporter.cli.rbac import Release, print_roles, print_values
    from exporter.kube.credentials import load_credentials

    release = Release(flags.release, flags.release_namespace, flags.service_account)
    credentials = load_credentials(flags.kubeconfig, flags.context)
    selection = selection_of(flags, config)
    selection = replace(
        selection,
        config_maps=selection.config_maps or "configmaps" in flags.also,
        secrets=selection.secrets or "secrets" in flags.also,
        namespace_objects=selection.namespace_objects or "namespaces" in flags.also,
    )
    if flags.output == "values":
        return print_values(credentials, selection, config, release)
    return print_roles(credentials, selection, config, release)


COMMAND = Command(
    name="rbac",
    summary="print the least-privilege role for this cluster's CRDs, and its binding",
    description="Prints the least-privilege role for these flags and this cluster's CRDs, and its binding. "
    "It changes nothing: pipe it into `kubectl apply -f -`, or keep the chart's values from `--output values` in Git.",
    add_flags=_add_flags,
    run=_run,
)
