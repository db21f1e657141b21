"""Scripted operators that re-enact faults and healthy behaviour, and what Prometheus must say about each."""

from tests.lab.incidents import (
    clusters,
    faults,
    first_day,
    founding,
    healthy,
    hidden,
    populations,
    pruned,
    refusals,
    relatives,
    rivals,
    timed_work,
    unheard,
    waiting,
)
from tests.lab.incidents.row import Row

_MODULES = (
    founding,
    faults,
    healthy,
    waiting,
    relatives,
    first_day,
    pruned,
    clusters,
    hidden,
    populations,
    refusals,
    rivals,
    timed_work,
    unheard,
)
ROWS = {row.name: row for module in _MODULES for row in vars(module).values() if type(row) is Row}
