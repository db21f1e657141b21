"""Measures the exporter against its targets. Exits 1 if one is missed."""

import argparse
import inspect

from tests.bench import (
    big,
    churn,
    cluster,
    crds,
    dumps,
    history,
    live,
    memory,
    replay,
    scaling,
    scrape,
    series,
    strain,
    upgrade,
)
from tests.lab.incidents.terminal import run_command, say

_IN_ORDER = (live, memory, cluster, replay, big, history, scrape, series, crds, upgrade, strain, churn, scaling, dumps)
BENCHMARKS = {module.__name__.rpartition(".")[2]: module for module in _IN_ORDER}


def size(text):
    name, _, number = text.partition("=")
    return name, int(number)


def main():
    listing = "\n".join(f"  {name:<8} {module.__doc__}" for name, module in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        prog="python -m tests.bench",
        description=__doc__,
        epilog=f"benchmarks:\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", metavar="BENCHMARK", help="run only these")
    parser.add_argument(
        "--size", action="append", default=[], type=size, metavar="NAME=NUMBER", help="such as pods=5000 for cluster"
    )
    arguments = parser.parse_args()
    names, sizes = arguments.names or BENCHMARKS, dict(arguments.size)
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no benchmark is named {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}")
    for name in names:
        parameters = inspect.signature(BENCHMARKS[name].run).parameters.values()
        known = [parameter.name for parameter in parameters if type(parameter.default) is int]
        if unknown := sizes.keys() - known:
            parser.error(f"{name} has no size named {', '.join(unknown)}; it has {', '.join(known) or 'none'}")

    missed = []
    for name in names:
        say(f"{name}: {BENCHMARKS[name].__doc__}")
        for figure in BENCHMARKS[name].run(**sizes):
            say(str(figure))
            if figure.missed:
                missed.append(f"{name}: {figure.measure}")
        say("")
    say("\n  ".join(["Missed:", *missed]) if missed else "Every target is met.")
    return 1 if missed else 0


run_command(main, interrupted_status=130)
