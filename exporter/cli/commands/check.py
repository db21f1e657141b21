"""The flags of `reconcile-exporter check`."""

import argparse

from exporter.cli.check.leave_out import ObjectGlob
from exporter.cli.commands import Command
from exporter.cli.flags import add_cluster_flags, add_config_flags, add_output_flag, seconds
from exporter.config import Config
from exporter.state.judge import Judge


def _add_flags(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [FLAG...] [-- COMMAND [ARGUMENT...]]"
    parser.add_argument("words", nargs="*", metavar="COMMAND", help="what to run once it is watching, such as tests")
    parser.add_argument(
        "--converge-within",
        metavar="D",
        type=_at_least_a_second,
        default="2m",
        help="how long objects may take to converge once the command has ended (default: 2m)",
    )
    parser.add_argument(
        "--quiet-for",
        metavar="D",
        type=_at_least_a_second,
        default="30s",
        help="how long they must then go unwritten, heartbeats aside (default: 30s)",
    )
    parser.add_argument(
        "--ignore",
        metavar="OBJECTS",
        type=_objects,
        action="extend",
        default=[],
        help="leave out KIND/NAME or KIND/NAMESPACE/NAME, and its children; takes globs and commas",
    )
    parser.add_argument(
        "--audit-log", metavar="FILE", help="the API server's audit log, to name who sends no-op writes"
    )
    parser.add_argument("--junit", metavar="FILE", help="also write the result there, as JUnit XML")
    add_output_flag(parser, "with json, the command's output goes to standard error (default: text)")
    add_config_flags(parser)
    add_cluster_flags(parser)


def _at_least_a_second(text: str) -> float:
    if (value := seconds(text)) < 1:
        raise argparse.ArgumentTypeError(f"{text!r}: expected at least 1s")
    return value


def _objects(text: str) -> list[ObjectGlob]:
    try:
        return [ObjectGlob.parse(word) for word in text.replace(",", " ").split()]
    except ValueError as error:
        raise argparse.ArgumentTypeError(f"{text!r}: {error}") from None


def _run(flags: argparse.Namespace, config: Config, judge: Judge) -> int:
    from exporter.cli.check.command import check

    return check(flags, config, judge)


COMMAND = Command(
    name="check",
    summary="gate a pipeline: run a command, then demand that everything converges and stays quiet",
    description="Starts watching, runs the command if there is one, waits for every custom resource in scope to "
    "converge, and then demands quiet. It only reads.",
    epilog="Exits 0 if sound, 1 if an operator is broken or the command fails, 2 if it could not check, "
    "3 if there was no object to check.",
    add_flags=_add_flags,
    run=_run,
    error_status=2,
)
