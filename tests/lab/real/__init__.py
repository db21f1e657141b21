"""Rows in which other people's operators run as real processes. See docs/real-operators.md."""

from tests.lab.incidents.row import Row
from tests.lab.incidents.run import run_suite
from tests.lab.real import dask, oper8, traefik

OPERATORS = {"traefik": traefik, "oper8": oper8, "dask": dask}


def rows_of(operators):
    modules = (OPERATORS[name] for name in operators)
    return {row.name: row for module in modules for row in vars(module).values() if type(row) is Row}


def play(rows, say):
    """Like `run_suite`, after fetching the operators, so that a slow download is no part of a row's time."""
    for name, module in OPERATORS.items():
        if any(row.name in rows_of([name]) for row in rows):
            module.fetch()
    return run_suite(rows, say)
