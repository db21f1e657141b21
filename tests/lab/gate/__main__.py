"""Plays the cases round after round, each on a new control plane, and counts the right verdicts."""

import argparse
import sys
from collections import Counter

from tests.lab import real
from tests.lab.gate import scripted
from tests.lab.gate.case import cases_in
from tests.lab.gate.play import TIMES, audited_plane, play
from tests.lab.gate.real import OPERATORS


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.lab.gate", description=__doc__)
    parser.add_argument("--real", nargs="+", choices=OPERATORS, default=[], help="these, and no scripted operator")
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument("--default-times", action="store_true", help=f"in place of {' '.join(TIMES)}")
    flags = parser.parse_args()
    cases = [case for name in flags.real for case in OPERATORS[name]] or list(cases_in(scripted).values())
    for name in flags.real:
        real.OPERATORS[name].fetch()

    right = Counter()
    for number in range(1, flags.rounds + 1):
        with audited_plane(controllers=bool(flags.real)) as plane:
            results = play(plane, cases, () if flags.default_times else TIMES)
        for case in cases:
            result = results[case.row.name]
            problems = case.problems(result)
            right[case.row.name] += not problems
            said = [f"WRONG: {each}" for each in problems] or [each["detail"] for each in result["failures"]]
            print(f"{number:2} {case.row.name:24} {result['outcome']:7} {result['seconds']:5}s", *said, flush=True)
    print(f"{right.total()} of {flags.rounds * len(cases)} verdicts were right")
    return right.total() < flags.rounds * len(cases)


sys.exit(main())
