"""Plays faulty and healthy operators side by side, and compares what fired with what should."""

import argparse

from tests.lab.incidents import ROWS
from tests.lab.incidents.run import run_suite
from tests.lab.incidents.terminal import run_command, say
from tests.lab.incidents.verdict import table


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lab.incidents", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="play only these rows")
    parser.add_argument("--list", action="store_true", help="print each row's name and story")
    parser.add_argument("--no-storage", action="store_true", help="run the exporters without --storage.path")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.rows if name not in ROWS]:
        parser.error(f"no row is named {', '.join(unknown)}; see --list")
    rows = [ROWS[name] for name in dict.fromkeys(arguments.rows or ROWS)]
    if arguments.list:
        for row in rows:
            say(f"{row.name}: {row.story}")
        return 0

    verdicts = run_suite(rows, say, stored=not arguments.no_storage)
    say(f"\n{table(verdicts)}\n")
    wrong = [verdict.name for verdict in verdicts.values() if verdict.problems or verdict.disagreements]
    say(f"Wrong: {', '.join(wrong)}" if wrong else f"All {len(rows)} rows are right.")
    return 1 if wrong else 0


run_command(main, interrupted_status=130)
