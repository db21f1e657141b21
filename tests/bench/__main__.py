"""Measures the exporter against its targets. Exits 1 if one is missed."""

import argparse

from tests.bench import big, churn, crds, dumps, history, live, memory, replay, scaling, scrape, series, upgrade
from tests.lab.incidents.terminal import run_command, say

_IN_ORDER = (live, memory, replay, big, history, scrape, series, crds, upgrade, churn, scaling, dumps)
BENCHMARKS = {module.__name__.rpartition(".")[2]: module for module in _IN_ORDER}


def main():
    listing = "\n".join(f"  {name:<8} {module.__doc__}" for name, module in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="python -m tests.bench",
        description=__doc__,
        epilog=f"benchmarks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help="run only these")
    names = parser.parse_args().names or BENCHMARKS
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is named {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")

    missed = []
    for name in names:
        say(f"{name}: {BENCHMARKS[name].__doc__}")
        for figure in BENCHMARKS[name].run():
            say(str(figure))
            if figure.missed:
                missed.append(f"{name}: {figure.measure}")
        say("")
    say("\n  ".join(["Missed:", *missed]) if missed else "Every target is met.")
    return 1 if missed else 0


run_command(main, interrupted_status=130)
