"""Runs real operators, healthy and broken, side by side, and compares what fired with what should."""

import argparse

from tests.lab.incidents.terminal import run_command, say
from tests.lab.incidents.verdict import table
from tests.lab.real import OPERATORS, play, rows_of


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lab.real", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="play only these operators or rows")
    parser.add_argument("--list", action="store_true", help="print each row's name and story")
    arguments = parser.parse_args()
    known = rows_of(OPERATORS)
    if unknown := [name for name in arguments.names if name not in known | OPERATORS]:
        parser.error(f"no operator or row is named {', '.join(unknown)}; see --list")
    chosen = {}
    for name in arguments.names or OPERATORS:
        chosen |= rows_of([name]) if name in OPERATORS else {name: known[name]}
    if arguments.list:
        for row in chosen.values():
            say(f"{row.name}: {row.story}")
        return 0

    verdicts = play(chosen.values(), say)
    say(f"\n{table(verdicts)}\n")
    wrong = [verdict.name for verdict in verdicts.values() if verdict.problems or verdict.disagreements]
    say(f"Wrong: {', '.join(wrong)}" if wrong else f"All {len(chosen)} rows are right.")
    return 1 if wrong else 0


run_command(main, interrupted_status=130)
