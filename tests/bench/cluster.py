"""The daemon's memory and CPU on a realistic cluster, with the audit receiver and the history on."""

import asyncio
import itertools
import tempfile
import time
from pathlib import Path

from tests.bench import big, cluster_objects
from tests.bench.cluster_objects import LONG_AGO
from tests.bench.crds import established
from tests.bench.databases import OPERATOR, stamp
from tests.bench.figures import Figure, require
from tests.bench.stand_in import StandIn, Template
from tests.bench.usage import cpu_seconds, peak_mib, resident_mib
from tests.lab import Exporter, Kind, wait_for
from tests.lab.audit import Audit
from tests.lab.kinds import CRD
from tests.unit.signals.requests.events import event, event_list

KINDS_AN_OPERATOR = 10
PODS_A_DEPLOYMENT, PODS_A_NODE, PODS_A_NAMESPACE = 10, 30, 100
# The seconds between two writes to one object of each sort.
POD_PERIOD, RESOURCE_PERIOD, APPLICATION_PERIOD, NODE_PERIOD, LEADER_PERIOD = 600, 300, 180, 10, 2
SCRAPE_PERIOD = 15
READS_A_WRITE = 3
UPGRADED_A_SECOND = 500

_STEPS_A_SECOND = 10
_PATIENCE = 600


def run(kinds=300, resources=10_000, pods=30_000, applications=500, seconds=45, store=1):
    with tempfile.TemporaryDirectory() as directory, Audit() as audit:
        cluster = _Cluster(kinds, resources, pods, applications)
        return asyncio.run(_measure(cluster, seconds, Path(directory), audit, store))


async def _measure(cluster, seconds, directory, audit, has_store):
    flags = [*audit.exporter_flags, *([f"--storage.path={directory / 'store'}"] if has_store else [])]
    async with cluster.server.serving(directory / "kubeconfig"):
        started = time.monotonic()
        # Starting it waits only for /healthz, which needs nothing of the server.
        with Exporter(directory / "kubeconfig", *flags, ready=False) as exporter:
            pid, driver = exporter.process.pid, _Driver(cluster, exporter, audit)
            await asyncio.to_thread(exporter.wait_ready, _PATIENCE)
            figures = [
                Figure(f"until ready, with {cluster.size:,} objects", time.monotonic() - started, "s"),
                Figure("CPU until ready", cpu_seconds(pid), "s"),
                Figure("peak until ready", peak_mib(pid), "MiB"),
            ]
            for name, writes in (("an ordinary day", cluster.day(seconds)), ("an upgrade", cluster.upgrade())):
                cpu, events = cpu_seconds(pid), cluster.server.events
                took, scrape = await driver.play(writes)
                figures += [
                    Figure(f"{name}: events a second", (cluster.server.events - events) / took),
                    Figure("  CPU, in thousandths of a core", (cpu_seconds(pid) - cpu) / took * 1000, "m"),
                    Figure("  resident at its end", resident_mib(pid), "MiB"),
                ]
            require("kinds with an operator", len(scrape.series("reconcile_operator_info")), len(cluster.kinds))
            require("signals that failed", scrape.series("reconcile_exporter_signal_errors_total"), [])
            require("status of the history", exporter.get("/api/v1/findings").status, 200)
            stored = sum(file.stat().st_size for file in (directory / "store").rglob("*"))
            return [
                *figures,
                Figure("series in a scrape", len(scrape.samples)),
                Figure("remembered", scrape.total("reconcile_exporter_remembered_bytes") / 2**20, "MiB"),
                Figure("the store", stored / 2**20, "MiB"),
                Figure("peak", peak_mib(pid), "MiB", at_most=400),
            ]


class _Driver:
    """Makes a cluster's writes at their pace, while it posts their audit events and scrapes."""

    def __init__(self, cluster, exporter, audit):
        self._cluster, self._exporter, self._audit = cluster, exporter, audit
        self._posted = 0

    async def play(self, steps):
        """Returns the seconds that the writes take at their pace, and a scrape that has counted everything."""
        started, errands, number = time.monotonic(), [], 0
        for number, _ in enumerate(steps):
            if number % _STEPS_A_SECOND == 0:
                errands.append(self._post())
            if number % (SCRAPE_PERIOD * _STEPS_A_SECOND) == 0:
                errands.append(asyncio.create_task(asyncio.to_thread(self._exporter.get, "/metrics")))
            await asyncio.sleep(max(started + (number + 1) / _STEPS_A_SECOND - time.monotonic(), 0))
        for response in await asyncio.gather(*errands, self._post()):
            require("status of a request", response.status, 200)
        return (number + 1) / _STEPS_A_SECOND, await asyncio.to_thread(
            wait_for, self._exporter.scrape, self._has_everything, timeout=_PATIENCE, interval=2, what="every event"
        )

    def _post(self):
        requests, self._cluster.requests = self._cluster.requests, []
        self._posted += len(requests)
        return asyncio.create_task(asyncio.to_thread(self._audit.post, event_list(*requests)))

    def _has_everything(self, scrape):
        counted = scrape.total("reconcile_exporter_audit_events_total", result="counted")
        watched = scrape.total("reconcile_exporter_watch_events_total")
        return (counted, watched) == (self._posted, self._cluster.server.events)


class _Cluster:
    """Its generators make a tenth of a second's writes at each step."""

    def __init__(self, kinds, resources, pods, applications):
        self.server, self.requests, self.size = StandIn(), [], 0
        self.kinds = [
            Kind(f"team{number // KINDS_AN_OPERATOR}.example.com", "v1", f"Thing{number}", f"thing{number}s")
            for number in range(kinds - 1)
        ]
        self._namespaces = pods // PODS_A_NAMESPACE + 1
        self._status = {kind: cluster_objects.resource(kind, edited=False) for kind in self.kinds}
        self._spec = {kind: cluster_objects.resource(kind, edited=True) for kind in self.kinds}
        self._pod, self._lease = cluster_objects.pod(), cluster_objects.lease()
        self._deployment = cluster_objects.deployment()
        self._resources = [self._add_resource(number) for number in range(resources)]
        self._pods = self._add_pods(pods)
        sizes = list(map(cluster_objects.application, big.RESOURCES))
        self._applications = [self._add(sizes[n % len(sizes)], f"app-{n}", "argocd") for n in range(applications)]
        nodes = (f"node-{number}" for number in range(pods // PODS_A_NODE + 1))
        self._nodes = [self._add(self._lease, node, "kube-node-lease", holder=node) for node in nodes]
        self.kinds.append(big.APPLICATION)
        self._leaders = [self._add_operator(group) for group in dict.fromkeys(kind.group for kind in self.kinds)]
        for kind in self.kinds:
            crd = established(kind)
            self._add(Template(CRD, crd), crd["metadata"]["name"], "")

    def day(self, seconds):
        rhythms = [
            _due(self._pods, POD_PERIOD),
            _due(self._resources, RESOURCE_PERIOD),
            _due(self._applications, APPLICATION_PERIOD),
            _due(self._nodes, NODE_PERIOD),
            _due(self._leaders, LEADER_PERIOD),
        ]
        for _ in range(seconds * _STEPS_A_SECOND):
            for template, values in itertools.chain(*map(next, rhythms)):
                self._write(template, values)
            yield

    def upgrade(self):
        """Every custom resource is edited and answered, and a Pod is replaced for each, as an ordinary day goes on."""
        day, pods = self.day(_PATIENCE), itertools.cycle(self._pods)
        for number, (template, values) in enumerate(self._resources):
            values |= {"release": "17.0", "generation": 2}
            self.server.write("MODIFIED", self._spec[template.kind], **values | {"at": stamp(time.time())})
            values["observed"] = 2
            self._write(template, values)
            pod, of_pod = next(pods)
            self.server.write("DELETED", pod, **of_pod)
            of_pod["name"] += "n"
            self.server.write("ADDED", pod, **of_pod)
            if number % (UPGRADED_A_SECOND // _STEPS_A_SECOND) == 0:
                yield next(day)

    def _write(self, template, values):
        kind, now = template.kind, time.time()
        values |= {"at": stamp(now), "count": values.get("count", 0) + 1}
        self.server.write("MODIFIED", template, **values)
        if kind in self._status or kind is big.APPLICATION:
            target = {"apiGroup": kind.group, "resource": kind.plural, "namespace": values["namespace"]}
            target |= {"name": values["name"], "at": now, "query": f"fieldManager={OPERATOR}"}
            user = {"user": {"username": f"system:serviceaccount:operators:{_operator_of(kind.group)}"}}
            self.requests.append(event("update", subresource="status", **target) | user)
            self.requests += [event("get", **target) | user for _ in range(READS_A_WRITE)]

    def _add(self, template, name, namespace, **values):
        values |= {"name": name, "namespace": namespace, "at": LONG_AGO}
        self.server.store(template, **values)
        self.size += 1
        return template, values

    def _add_resource(self, number):
        """Half are of the first ten kinds. Of the other kinds, two in three are empty, as in most clusters."""
        kinds = self.kinds[:10] if number % 2 else self.kinds[::3]
        kind, values = kinds[number // 2 % len(kinds)], {"release": "16.1", "generation": 1, "observed": 1, "count": 0}
        return self._add(self._status[kind], f"thing-{number}", f"team-{number % self._namespaces}", **values)

    def _add_pods(self, count):
        """One Pod in ten is a custom resource's own. The rest are those of Deployments, each with its Service."""
        pods, service = [], cluster_objects.service()
        owned = {kind: cluster_objects.pod(kind) for kind in self.kinds}
        for number in range(count):
            group, place = divmod(number, PODS_A_DEPLOYMENT)
            template, owner, namespace = self._pod, f"web-{group}", f"team-{group % self._namespaces}"
            if place == 0:
                for each in (self._deployment, service):
                    self._add(each, owner, namespace, owner=owner)
                of_owner, values = self._resources[group % len(self._resources)]
                template, owner, namespace = owned[of_owner.kind], values["name"], values["namespace"]
            pods.append(self._add(template, f"{owner}-5d4f-{number}", namespace, owner=owner))
        return pods

    def _add_operator(self, group):
        """Returns its Lease."""
        name = _operator_of(group)
        self._add(self._deployment, name, "operators", owner=name)
        self._add(self._pod, pod := f"{name}-5d4f-bcdfg", "operators", owner=name)
        self._add(cluster_objects.role(), name, "", group=group)
        self._add(cluster_objects.binding(), name, "operators")
        return self._add(self._lease, name, "operators", holder=f"{pod}_1")


def _operator_of(group):
    return f"{group.partition('.')[0]}-operator"


def _due(objects, period):
    """For each step, the objects whose turn it is."""
    turns, steps = itertools.cycle(objects), period * _STEPS_A_SECOND
    for step in itertools.count():
        yield itertools.islice(turns, (step + 1) * len(objects) // steps - step * len(objects) // steps)
