"""Series for a healthy, busy fleet and for one ten times as large."""

from tests.bench import databases
from tests.bench.databases import DATABASE, WRITES_A_ROLLOUT
from tests.bench.figures import Figure, require
from tests.bench.rig import Rig


def run(objects=2000):
    few, many = _series(objects), _series(10 * objects)
    yield Figure(f"series with {objects:,} objects", few)
    yield Figure(f"series with {10 * objects:,} objects", many, at_most=few)


def _series(objects):
    """Each object goes through a whole rollout, within the time that makes no suspect."""
    rig = Rig()
    fleet = [databases.database(number, rig.now) for number in range(objects)]
    rig.list(DATABASE, fleet)
    for step in range(WRITES_A_ROLLOUT):
        for obj in fleet:
            databases.store(obj, *databases.next_write(obj, step, rig.now), rig.now)
            rig.send(DATABASE, "MODIFIED", obj)
        rig.wait(5)
    rig.wait(60)
    scrape = rig.scrape()
    require("converged objects", scrape.total("reconcile_objects", state="converged"), objects)
    require("writes", scrape.total("reconcile_writes_total"), objects * WRITES_A_ROLLOUT)
    return len(scrape.samples)
