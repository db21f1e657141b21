"""The command line's grammar and help."""

import argparse
from typing import NoReturn

from exporter import __version__
from exporter.cli.commands import all_commands
from exporter.cli.flags import PROGRAM, add_cluster_flags, add_config_flags
from exporter.cli.serve_flags import add_serve_flags
from exporter.common.text import printable

_DESCRIPTION = """\
Watches every custom resource in a cluster, and tells Prometheus which operator
loops, ignores changes, fights another controller or leaves a rollout half done.
With no command, it serves metrics. It only reads, and needs no configuration."""

_EXAMPLES = """\
examples:
  reconcile-exporter report
  reconcile-exporter why certificate/web -n shop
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
    add_config_flags(parser, default=None)
    add_cluster_flags(parser, default=None)
    add_serve_flags(parser)

    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND", prog=PROGRAM)
    for name, command in all_commands().items():
        its_parser = commands.add_parser(
            name, help=command.summary, description=command.description, epilog=command.epilog, allow_abbrev=False
        )
        command.add_flags(its_parser)
    return parser
