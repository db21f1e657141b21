"""Scripted operators that re-enact faults and healthy behaviour, and what Prometheus must say about each."""

from tests.lab.incidents import faults, founding, healthy
from tests.lab.incidents.row import Row

ROWS = {row.name: row for module in (founding, faults, healthy) for row in vars(module).values() if type(row) is Row}
