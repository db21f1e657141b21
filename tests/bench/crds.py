"""Starting on a cluster with many CRDs: how long until all are watched, and what that asks of the API server."""

import time
from concurrent.futures import ThreadPoolExecutor

from tests.bench.figures import Figure
from tests.bench.rig import widget
from tests.bench.usage import cpu_seconds, peak_mib
from tests.lab import ControlPlane, Exporter, Kind, Scrape, kinds, wait_for
from tests.lab.client import ANYTHING

KINDS_A_GROUP = 20
_DOMAIN = ".bench.example.com"


def run(crds=1000):
    defined = [Kind(f"g{n // KINDS_A_GROUP}{_DOMAIN}", "v1", f"Thing{n}", f"thing{n}s") for n in range(crds)]
    with ControlPlane() as plane:
        admin = plane.client()
        # A running API server can lose track of so many CRDs put into etcd at once.
        plane.stop_apiserver()
        plane.etcd.load(kinds.CRD, map(established, defined))
        for kind in defined:
            plane.etcd.load(kind, [widget(kind, "one")])
        plane.start_apiserver()
        # The API server sets up a kind's storage at its first request: in a cluster, an operator made that long ago.
        with ThreadPoolExecutor(16) as pool:
            list(pool.map(lambda kind: admin.resource(kind).list(), defined))

        before, started = _requests(admin), time.monotonic()
        with Exporter(plane.kubeconfig(), ready=False) as exporter:
            exporter.wait_ready(300)
            wait_for(lambda: _watched(exporter), lambda count: count == crds, timeout=300, interval=1)
            took, requests = time.monotonic() - started, _requests(admin) - before
            yield Figure(f"from start until {crds:,} CRDs are watched", took, "s", at_most=30)
            yield Figure("requests a CRD (one list and one watch are needed)", requests / crds, at_most=2.5)
            yield Figure("CPU", cpu_seconds(exporter.process.pid), "s")
            yield Figure("peak memory", peak_mib(exporter.process.pid), "MiB")


def _watched(exporter):
    watches = exporter.scrape().series("reconcile_exporter_watch_up")
    return sum(sample.value for sample in watches if sample.labels["group"].endswith(_DOMAIN))


def _requests(admin):
    """For these kinds, by the API server's own count: those that ended, and the watches still open."""
    counters = ("apiserver_request_total{", "apiserver_longrunning_requests{")
    lines = admin.send("GET", "/metrics").data.decode().splitlines()
    ours = [text for text in lines if text.startswith(counters) and _DOMAIN in text]
    return sum(sample.value for sample in Scrape("\n".join(ours)).samples)


def established(kind):
    names = {"kind": kind.name, "listKind": f"{kind.name}List", "plural": kind.plural, "singular": kind.name.lower()}
    version = {"name": kind.version, "served": True, "storage": True, "schema": {"openAPIV3Schema": ANYTHING}}
    versions = [version | {"subresources": {"status": {}}}]
    conditions = [{"type": name, "status": "True"} for name in ("NamesAccepted", "Established")]
    return {
        "apiVersion": kinds.CRD.api_version,
        "kind": kinds.CRD.name,
        "metadata": {"name": f"{kind.plural}.{kind.group}"},
        "spec": {"group": kind.group, "scope": "Namespaced", "names": names, "versions": versions},
        "status": {"acceptedNames": names, "conditions": conditions, "storedVersions": [kind.version]},
    }
