"""The command line's grammar and help."""

import argparse
import re
from typing import NoReturn

from exporter import __version__, logs
from exporter.address import Address
from exporter.config import NAMESPACE_NAME
from exporter.text import printable

PROGRAM = "reconcile-exporter"

_DESCRIPTION = """\
Watches every custom resource in a cluster, and tells Prometheus which operator
loops, ignores changes, fights another controller or leaves a rollout half done.
With no command, it serves metrics. It only reads, and needs no configuration."""

_EXAMPLES = """\
examples:
  reconcile-exporter
  reconcile-exporter --context staging --exclude '*.crossplane.io'
  kubectl get certificates -A -o yaml | reconcile-exporter explain"""


class _Parser(argparse.ArgumentParser):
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
    _add_cluster_flags(parser)
    _add_serving_flags(parser)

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
    return parser


def _add_config_flags(parser: argparse.ArgumentParser, default: str | None) -> None:
    """A command's parser must not reset a flag that came before the command."""
    parser.add_argument(
        "--config.file", dest="config_file", metavar="FILE", default=default, help="YAML with silences and profiles"
    )
    parser.add_argument(
        "--no-builtin-profiles",
        action="store_true",
        default=default,
        help="judge states by the generic rules and your own profiles alone",
    )


def _add_cluster_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("what to watch (lists take commas, or repeat the flag)")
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
        help="only the custom kinds whose Kind.group matches, such as '*.cert-manager.io'",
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


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _namespaces(text: str) -> list[str]:
    names = _words(text.lower())
    for name in names:
        if not re.match(NAMESPACE_NAME, name):
            raise argparse.ArgumentTypeError(f"{name!r} is not the name of a namespace")
    return names


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None
