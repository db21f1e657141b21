"""The command line's grammar and help."""

import argparse
import re
from typing import NoReturn

from exporter import __version__
from exporter.common import logs
from exporter.common.address import Address
from exporter.common.durations import Duration
from exporter.common.text import printable
from exporter.config.model import NAMESPACE_NAME

PROGRAM = "reconcile-exporter"
GRANT_COMMAND = f"{PROGRAM} rbac | kubectl apply -f -"

_DESCRIPTION = """\
Watches every custom resource in a cluster, and tells Prometheus which operator
loops, ignores changes, fights another controller or leaves a rollout half done.
With no command, it serves metrics. It only reads, and needs no configuration."""

_EXAMPLES = """\
examples:
  reconcile-exporter report
  reconcile-exporter
  reconcile-exporter --context staging --exclude '*.crossplane.io'
  kubectl get certificates -A -o yaml | reconcile-exporter explain"""


class _Parser(argparse.ArgumentParser):
    """An argument parser whose errors are one line, without the whole usage text."""

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{PROGRAM}: {printable(message, 400)} (see {self.prog} --help)\n")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM,
        usage="%(prog)s [FLAG...]\n       %(prog)s COMMAND [FLAG...]",
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"{PROGRAM} {__version__}")
    _add_config_flags(parser, default=None)
    _add_cluster_flags(parser, default=None)
    _add_serving_flags(parser)
    _add_audit_flags(parser)

    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog=PROGRAM)
    explain = commands.add_parser(
        "explain",
        help="say what state objects are in, and why; needs no cluster",
        description="Says what state objects are in, and why, by the rules that the exporter uses. Needs no cluster.",
        allow_abbrev=False,
    )
    explain.add_argument("files", nargs="*", metavar="FILE", help="YAML or JSON (default: standard input)")
    explain.add_argument(
        "-o", "--output", type=str.lower, choices=("text", "json"), default="text", help="json is one line an object"
    )
    _add_config_flags(explain, default=argparse.SUPPRESS)
    rbac = commands.add_parser(
        "rbac",
        help="print the least-privilege role for this cluster's CRDs, and its binding",
        description="Prints the least-privilege role for these flags and this cluster's CRDs, and its binding. "
        "It changes nothing: pipe it into `kubectl apply -f -`.",
        allow_abbrev=False,
    )
    _add_config_flags(rbac, default=argparse.SUPPRESS)
    _add_cluster_flags(rbac, default=argparse.SUPPRESS)
    _add_release_flags(rbac)
    report = commands.add_parser(
        "report",
        help="watch for a minute and print the suspects; needs no Prometheus",
        description="Watches the cluster, and prints the suspects, worst first. It only reads.",
        epilog="Exits 1 if a suspect is past its alert's threshold, 2 after a mistake in flags or files, "
        "3 if no custom resource could be seen, else 0.",
        allow_abbrev=False,
    )
    report.add_argument(
        "--duration", type=_seconds, default="1m", help="how long to watch once the lists are done (default: 1m)"
    )
    report.add_argument(
        "-o", "--output", type=str.lower, choices=("text", "json"), default="text", help="default: text"
    )
    _add_config_flags(report, default=argparse.SUPPRESS)
    _add_cluster_flags(report, default=argparse.SUPPRESS)
    return parser


def _add_config_flags(parser: argparse.ArgumentParser, default: str | None) -> None:
    """A command's parser must not reset a flag that came before the command."""
    parser.add_argument(
        "--config.file",
        dest="config_file",
        metavar="FILE",
        default=default,
        help="YAML with silences, thresholds and profiles",
    )
    parser.add_argument(
        "--no-builtin-profiles",
        action="store_true",
        default=default,
        help="judge states by the generic rules and your own profiles alone",
    )


def _add_cluster_flags(parser: argparse.ArgumentParser, default: str | None) -> None:
    group = parser.add_argument_group("what to watch (lists take commas, or repeat the flag)", argument_default=default)
    group.add_argument(
        "--kubeconfig", metavar="FILE", help="default: $KUBECONFIG, else the pod's ServiceAccount, else ~/.kube/config"
    )
    group.add_argument("--context", metavar="NAME", help="default: the kubeconfig's current context")
    group.add_argument(
        "--namespaces",
        metavar="LIST",
        type=_namespaces,
        action="extend",
        help="only these namespaces, and no cluster-scoped kind (default: the whole cluster)",
    )
    group.add_argument(
        "--include",
        metavar="GLOBS",
        type=_words,
        action="extend",
        help="only the custom kinds that match, such as Certificate or '*.cert-manager.io'",
    )
    group.add_argument(
        "--exclude", metavar="GLOBS", type=_words, action="extend", help="no kind, custom or built in, that matches"
    )


def _add_serving_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("serving")
    group.add_argument(
        "--web.listen-address",
        dest="listen_address",
        metavar="HOST:PORT",
        type=_address,
        default="127.0.0.1:9741",
        help="default: %(default)s; leave out HOST for all interfaces",
    )
    group.add_argument(
        "--web.config.file",
        dest="web_config_file",
        metavar="FILE",
        help="TLS and basic authentication, in the format of other Prometheus exporters",
    )
    group.add_argument(
        "--web.grant-command",
        dest="grant_command",
        metavar="TEXT",
        default=GRANT_COMMAND,
        help="what the page tells people to run for a forbidden kind; the chart sets it (default: %(default)s)",
    )
    group.add_argument(
        "--log.level", dest="log_level", type=str.lower, choices=logs.LEVELS, default="info", help="default: info"
    )
    group.add_argument(
        "--log.format",
        dest="log_format",
        type=str.lower,
        choices=logs.FORMATS,
        default="logfmt",
        help="default: logfmt",
    )


def _add_audit_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the audit log, which shows refused requests and writes that change nothing")
    group.add_argument(
        "--audit.listen-address",
        dest="audit_address",
        metavar="HOST:PORT",
        type=_address,
        help="take audit events at POST /audit there (default: off)",
    )
    for name, text in (
        ("token-file", "the bearer token that senders must show; required"),
        ("tls-cert-file", "serve TLS, without which the API server sends no token"),
        ("tls-key-file", "the certificate's key"),
    ):
        group.add_argument(f"--audit.{name}", dest=f"audit_{name.replace('-', '_')}", metavar="FILE", help=text)


def _add_release_flags(parser: argparse.ArgumentParser) -> None:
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


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _namespaces(text: str) -> list[str]:
    names = _words(text.lower())
    for name in names:
        if not re.match(NAMESPACE_NAME, name):
            raise argparse.ArgumentTypeError(f"{name!r} is not the name of a namespace")
    return names


def _seconds(text: str) -> float:
    try:
        return Duration.parse(f"{text}s" if text.replace(".", "").isdecimal() else text).seconds
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {str(error).lower()}") from None


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None
