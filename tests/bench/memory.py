"""The daemon's peak memory: idle, through its first list of a large fleet, and through a relist."""

import time

from tests.bench import databases
from tests.bench.databases import DATABASE
from tests.bench.figures import Figure, require
from tests.bench.usage import cpu_seconds, peak_mib
from tests.lab import ControlPlane, Exporter, LabError, wait_for

_PATIENCE = 900
_BATCH = 1024


def run(objects=200_000):
    # Without its watch cache the API server holds no copy of the fleet, and forgets what etcd forgets.
    with ControlPlane(flags=["--watch-cache=false"]) as plane:
        plane.client().define(DATABASE.name, DATABASE.group)
        with Exporter(plane.kubeconfig()) as exporter:
            exporter.scrape()
            yield Figure("peak, idle", peak_mib(exporter.process.pid), "MiB", at_most=60)

        now = time.time()
        _load(plane, objects, now)
        with Exporter(plane.kubeconfig(), ready=False) as exporter:
            pid = exporter.process.pid
            started = cpu_seconds(pid)
            exporter.wait_ready(_PATIENCE)
            listed = cpu_seconds(pid)
            require("converged objects", _converged(exporter), objects)
            yield Figure(f"peak, first list of {objects:,} objects", peak_mib(pid), "MiB", at_most=300)
            yield Figure("CPU an object, first list", (listed - started) / objects * 1e6, "µs")

            # Only a list can tell the exporter of this object.
            plane.stop_apiserver()
            plane.etcd.load(DATABASE, [databases.database(objects, now)])
            plane.etcd.compact()
            plane.start_apiserver()
            wait_for(lambda: _converged(exporter), lambda count: count == objects + 1, timeout=_PATIENCE, interval=1)
            events = exporter.scrape().total("reconcile_exporter_watch_events_total", resource=DATABASE.plural)
            require("events that the lists invented", events, 0)
            yield Figure("peak, after a relist", peak_mib(pid), "MiB", at_most=300)
            yield Figure("CPU an object, relist", (cpu_seconds(pid) - listed) / objects * 1e6, "µs")
            delay = _longest_delay_while_scraped(plane, exporter, databases.database(0, now))
            yield Figure("longest from a write to its count, under ceaseless scrapes", delay * 1e3, "ms", at_most=1000)


def _load(plane, objects, now):
    """On a busy machine etcd can time a transaction out. Putting the same objects again does no harm."""
    for first in range(0, objects, _BATCH):
        batch = [databases.database(number, now) for number in range(first, min(first + _BATCH, objects))]
        try:
            plane.etcd.load(DATABASE, batch)
        except LabError:
            plane.etcd.load(DATABASE, batch)


def _longest_delay_while_scraped(plane, exporter, obj):
    """Whether scrapes starve a watch."""
    client, delays = plane.client(), []
    client.namespace(obj["metadata"]["namespace"])
    for count in range(1, 11):
        client.resource(DATABASE).patch_status(obj, readyReplicas=3 + count)
        written = time.monotonic()
        wait_for(exporter.scrape, lambda scrape, count=count: _writes(scrape) == count, interval=0)
        delays.append(time.monotonic() - written)
    return max(delays)


def _writes(scrape):
    return scrape.total("reconcile_writes_total", kind=DATABASE.name)


def _converged(exporter):
    return exporter.scrape().total("reconcile_objects", kind=DATABASE.name, state="converged")
