"""The demo's rows, and what must be added for every panel to have data and every runbook an alert."""

from prometheus_client import CollectorRegistry, Counter, Gauge, start_http_server

from tests.bench.databases import OPERATOR
from tests.bench.rig import Rig, ready, widget
from tests.lab import Kind, demo, kinds
from tests.lab.fast import FAST
from tests.lab.incidents import ROWS
from tests.lab.incidents.row import fires, row

TEAMS = ("dead-operator-a", "dead-operator-b", "dead-operator-c")
# More of each kind than the exporter names.
OBJECTS_PER_TEAM = 8


def _serve(stage, registry, **labels):
    server, _ = start_http_server(0, "127.0.0.1", registry)
    stage.cleanup.callback(server.server_close)
    stage.cleanup.callback(server.shutdown)
    stage.scrape_targets.append((f"127.0.0.1:{server.server_port}", labels))


@row(fires("OperatorDown"), operator="queue-operator")
def dead_operator(stage):
    """An operator of two kinds hangs, edits pile up in three namespaces, and only then does its container exit."""
    queues, exchanges = stage.define("Queue"), stage.define("Exchange")
    operator = stage.operator(queues)
    deployment = operator.deployment
    account = f"system:serviceaccount:{deployment.namespace}:{deployment.name}"
    stage.plane.grant(account, [stage.group], ["exchanges", "exchanges/status"], ["list", "watch", "patch"])
    teams = [stage.user.namespace(team) for team in TEAMS]
    stage.user.resource(kinds.NAMESPACE).patch(TEAMS[0], metadata={"labels": {"team": "tenants"}})
    stage.user.resource(kinds.NAMESPACE).patch(deployment.namespace, metadata={"labels": {"team": "queues"}})
    # Team by team in turn. A team that came late would take slots from objects whose alerts had already fired.
    objects = [
        (resource, resource.within(team).create(f"item-{number}", spec={"size": 1}))
        for number in range(OBJECTS_PER_TEAM)
        for team in teams
        for resource in (queues, exchanges)
    ]
    for resource, obj in objects:
        resource.by("operator").patch_status(obj, observedGeneration=1)
    stage.wait_for_exporter()
    for resource, obj in objects:
        resource.patch(obj, spec={"size": 2})
    stage.sleep(FAST.unresponsive_after)
    deployment.exit()


@row(operator="cache-operator")
def self_counting(stage):
    """A healthy operator counts its own reconciles, under controller-runtime's name and labels."""
    caches = stage.define("Cache")
    operator = stage.operator(caches)
    cache = operator.ready(caches.create("main", spec={"size": 1}))
    registry = CollectorRegistry()
    reconciles = Counter("controller_runtime_reconcile", "Reconciles.", ["controller", "result"], registry=registry)
    _serve(stage, registry, namespace=operator.deployment.namespace, pod=operator.deployment.leader())
    stage.wait_for_exporter()

    def resync():
        operator.resource.get(cache)
        reconciles.labels("cache", "success").inc()

    stage.every(2, resync)
    # The other rows open their watches before the audit log has a receiver.
    stage.follow(operator.resource, lambda _: None)


@row()
def slow_reorders(stage):
    """A Pod template gets a new order every 20 minutes. That takes hours, so this one series has a simulated clock."""
    # The objects of another row, since runbooks look up whatever an alert names.
    home, env = ROWS["endless-roll"], [{"name": "A"}, {"name": "B"}]
    rig, kind = Rig(), Kind(home.group, "v1", "Broker", "brokers")
    owner = widget(kind, "events", status=ready(), namespace=home.name)
    rig.list(kind, [owner])
    rig.list(kinds.DEPLOYMENT)
    for _ in range(6):
        env.reverse()
        spec = {"template": {"spec": {"containers": [{"name": "app", "env": env}]}}}
        written = {"author": OPERATOR, "at": rig.now, "owner": owner, "namespace": home.name}
        rig.send(kinds.DEPLOYMENT, "MODIFIED", widget(kinds.DEPLOYMENT, "events", spec=spec, **written))
        rig.wait(1200)
    name, registry = "reconcile_child_reorders", CollectorRegistry()
    (series,) = rig.scrape().series(name)
    Gauge(name, "Replayed.", series.labels, registry=registry).labels(**series.labels).set(series.value)
    _serve(stage, registry)


_BORROWED = (
    "kind-breaks",
    "ready-flaps",
    "archiving-broken",
    "stuck-finalizer",
    "recreate-loop",
    "endless-roll",
    "node-churn",
    "orphan-loop",
    "mass-delete",
    "report-flood",
    "endless-conditions",
    "lease-timeout",
    "lease-timeout-no-leader",
    "expired-webhook",
    "oversize-status",
    "evicted-leader-idle",
)
CAST = [*(ROWS[name] for name in (*demo.CAST, *_BORROWED)), dead_operator, self_counting, slow_reorders]
