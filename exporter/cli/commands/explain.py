"""The flags of `reconcile-exporter explain`."""

import argparse

from exporter.cli.commands import Command
from exporter.cli.flags import add_config_flags, add_output_flag
from exporter.config import Config
from exporter.state.judge import Judge


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="*", metavar="PATH", help="YAML or JSON, or a folder or archive of it (default: standard input)"
    )
    add_output_flag(parser, "json is one line an object")
    add_config_flags(parser)


def _run(flags: argparse.Namespace, _: Config, judge: Judge) -> int:
    from exporter.cli.explain import explain

    return explain(flags.files, flags.output, judge)


COMMAND = Command(
    name="explain",
    summary="say what state objects are in, and why; needs no cluster",
    description="Says what state objects are in, and why, by the rules that the exporter uses. Needs no cluster.",
    add_flags=_add_flags,
    run=_run,
)
