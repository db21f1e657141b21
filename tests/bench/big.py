"""CPU an event on objects of 100 to 500 KB in which one timestamp changes, against walking each in full."""

from unittest import mock

from exporter.objects import diffing
from tests.bench.databases import stamp
from tests.bench.figures import Figure, require
from tests.bench.rig import START, Rig, cpu_of, line, widget
from tests.lab import Kind

APPLICATION = Kind("argoproj.io", "v1alpha1", "Application", "applications")
# An Application takes about 350 bytes for each resource that it manages.
RESOURCES = (280, 560, 840, 1120, 1400)


def application(name, resources, at):
    """One whose controller last looked at it at this time."""
    source = {"path": f"apps/{name}", "repoURL": "https://git.example.com/fleet.git", "targetRevision": "main"}
    managed = [
        {"group": "apps", "kind": "Deployment", "name": f"{name}-{number}", "namespace": "production", "version": "v1"}
        for number in range(resources)
    ]
    synced = {"hookPhase": "Running", "status": "Synced", "syncPhase": "Sync"}
    results = [each | synced | {"message": f"deployment.apps/{each['name']} unchanged"} for each in managed]
    status = {
        "health": {"status": "Healthy"},
        "history": [{"deployedAt": stamp(START - 9000), "id": n, "revision": "d" * 40} for n in range(10)],
        "operationState": {"phase": "Succeeded", "syncResult": {"resources": results, "source": source}},
        "reconciledAt": stamp(at),
        "resources": [each | {"health": {"status": "Healthy"}, "status": "Synced"} for each in managed],
        "sync": {"revision": "d" * 40, "status": "Synced"},
    }
    return widget(APPLICATION, name, spec={"project": "default", "source": source}, status=status)


def run(resources=RESOURCES, rounds=40):
    rig, walker = Rig(), Rig()
    for each in (rig, walker):
        each.list(APPLICATION, [application(f"app-{size}", size, START) for size in resources])
    ours = walking = size = 0
    # Turn by turn, so that both meet the same load on the machine.
    for turn in range(1, rounds + 1):
        chunk = b"".join(line("MODIFIED", application(f"app-{size}", size, START + turn)) for size in resources)
        ours += cpu_of(lambda chunk=chunk: rig.feed(APPLICATION, chunk))
        with mock.patch.object(diffing, "BIG_STATUS", len(chunk)):
            walking += cpu_of(lambda chunk=chunk: walker.feed(APPLICATION, chunk))
        size += len(chunk)
    events = rounds * len(resources)
    for each in (rig, walker):
        require("writes of a time", each.scrape().total("reconcile_writes_total", change="timestamps"), events)
    yield Figure("mean size of an object", size // events // 1000, "KB")
    yield Figure("CPU an event", ours / events * 1e3, "ms")
    yield Figure("CPU an event, walking all of it", walking / events * 1e3, "ms")
    yield Figure("the first over the second", ours / walking, "x", at_most=0.25)
