"""Behaviour that looks like a fault and is none. Nothing may fire."""

import hashlib
import itertools
import json
from collections import deque

from tests.lab import kinds
from tests.lab.fast import FAST
from tests.lab.incidents.row import row
from tests.lab.incidents.scripted import condition, generation_of, name_of, now
from tests.lab.incidents.tiers import AUDIT
from tests.lab.incidents.workloads import SERVICE_SPEC, run_kubelet, stateful_cluster, wait_for_status, workload
from tests.lab.waiting import wait_for

# Long enough for lagging generations to fire if they were counted, and short of a stuck finalizer.
DRAIN_SECONDS = (FAST.unresponsive_after + FAST.finalizer_after) / 2


def _digest(value):
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:10]


@row(operator="shop-operator")
def well_behaved(stage):
    """An operator rolls out a real Deployment for each edit, and reports Ready when that is done."""
    run_kubelet(stage)
    apps = stage.define("App")
    operator = stage.operator(apps)

    @operator.reconciles
    def roll_out(app):
        app = operator.ready(app, conditions=[condition(app, "Ready", "False", reason="RollingOut")])
        operator.own(app, kinds.DEPLOYMENT, "shop", spec=workload("shop", app["spec"]["image"]))
        wait_for_status(stage, kinds.DEPLOYMENT, "shop", replicas=1, updatedReplicas=1, readyReplicas=1)
        operator.ready(app)

    stage.wait_for_exporter()
    versions = itertools.count(1)
    stage.every(60, lambda: apps.apply("shop", spec={"image": f"shop:{next(versions)}"}))


@row(operator="topic-operator")
def leader_change(stage):
    """An operator answers every change of its canary, before and after a new Pod takes its Lease over."""
    topics = stage.define("Topic")
    operator = stage.operator(topics)
    deployment = operator.deployment
    deployment.serve_metrics()
    operator.reconciles(operator.ready)
    topics.create("canary", spec={"partitions": 1})
    operator.settle()
    stage.canary(topics, "canary", "spec.note")
    stage.wait_for_exporter()
    first = deployment.leader()
    stage.builtin(kinds.POD).within(deployment.namespace).delete(first)
    deployment.leader(other_than=first)
    stage.must_show(f"max_over_time(reconcile_operator_leader_changes_total{{{deployment.selector}}}[1h]) == 1")
    stage.must_show(f'reconcile_reaction_seconds_count{{group="{stage.group}"}} >= 3')


@row()
def heartbeat(stage):
    """A status timestamp moves by design: every 15 s in a condition, every 30 s in a field."""
    agents = stage.define("Agent")
    operator = stage.operator(agents)
    quick, slow = (operator.ready(agents.create(name, spec={"zone": "a"})) for name in ("quick", "slow"))
    stage.wait_for_exporter()
    stage.every(15, lambda: operator.status(quick, conditions=[condition(quick, "Ready", lastHeartbeatTime=now())]))
    stage.every(30, lambda: operator.status(slow, lastSyncTime=now()))


@row()
def heartbeat_fleet(stage):
    """Two thousand objects each have a timestamp moved every 30 s."""
    agents = stage.define("Agent")
    operator = stage.operator(agents)
    operator.ready(agents.create("node", spec={"zone": "a"}), lastSyncTime=now(days_ago=1))
    names = stage.clone(agents, "node", 2000)
    stage.wait_for_exporter()
    stage.in_turn(30, names, lambda name: operator.status(name, lastSyncTime=now()))


@row()
def no_subresource(stage):
    """The CRD has no status subresource, so each status write leaves observedGeneration one behind."""
    backends = stage.define("Backend", status=False)
    operator = stage.operator(backends)

    @operator.reconciles
    def reconcile(backend):
        status = {"observedGeneration": generation_of(backend), "conditions": [condition(backend, "Ready")]}
        operator.resource.patch(backend, status=status)

    for name in ("untouched", "edited", "counting"):
        backends.create(name, spec={"port": 80})
    operator.settle()
    stage.wait_for_exporter()
    backends.patch("edited", spec={"port": 81})
    operator.settle()
    served = itertools.count()
    stage.every(10, lambda: operator.resource.patch("counting", status={"served": next(served)}))


@row()
def autoscaled(stage):
    """An autoscaler moves a resource, and another's Deployment, up and down through /scale. Nobody undoes it."""
    run_kubelet(stage)
    pools = stage.define("Pool", scale=True)
    operator = stage.operator(pools)
    operator.reconciles(lambda pool: operator.ready(pool, replicas=pool["spec"]["replicas"]))
    pools.create("scaled", spec={"replicas": 1})
    operator.own(pools.create("owner", spec={"replicas": 1}), kinds.DEPLOYMENT, "web", spec=workload("web"))
    wait_for_status(stage, kinds.DEPLOYMENT, "web", readyReplicas=1)
    stage.wait_for_exporter()
    deployments = stage.builtin(kinds.DEPLOYMENT, "autoscaler")
    stage.in_turn(24, [2, 1, 3, 1], lambda replicas: pools.by("autoscaler").scale("scaled", replicas))
    stage.in_turn(20, [2, 1], lambda replicas: deployments.scale("web", replicas))


@row()
def suspended(stage):
    """Suspended objects are left alone: one's observedGeneration lags, and another's is still -1."""
    releases = stage.define("Release")
    operator = stage.operator(releases)

    @operator.reconciles
    def reconcile(release):
        if not release["spec"].get("suspend"):
            operator.ready(release)
        elif "status" not in release:
            operator.status(release, observedGeneration=-1)

    releases.create("lagging", spec={"version": 1})
    operator.settle()
    stage.wait_for_exporter()
    releases.patch("lagging", spec={"suspend": True, "version": 2})
    releases.create("never-run", spec={"suspend": True, "version": 1})
    operator.settle()


@row()
def paused_delete(stage):
    """A pause annotation holds a deletion back on purpose."""
    volumes = stage.define("Volume")
    operator = stage.operator(volumes)
    operator.ready(volumes.create("kept", spec={"size": "1Gi"}))
    operator.resource.patch("kept", metadata={"finalizers": [f"{stage.group}/detach"]})
    stage.wait_for_exporter()
    volumes.patch("kept", metadata={"annotations": {f"{stage.group}/paused": "true"}})
    volumes.delete("kept")


@row()
def ondelete_done(stage):
    """Every Pod of an OnDelete StatefulSet has been replaced, while its currentRevision stays behind."""
    stateful_cluster(stage, {"type": "OnDelete"})
    for updated, pod in enumerate(("main-2", "main-1", "main-0"), start=1):
        stage.builtin(kinds.POD, "operator").delete(pod)
        status = wait_for_status(stage, kinds.STATEFUL_SET, "main", updatedReplicas=updated, readyReplicas=3)
    assert status["currentRevision"] != status["updateRevision"]


@row()
def canary_partition(stage):
    """A partition holds a StatefulSet part-way on purpose, with all Pods ready."""
    stateful_cluster(stage, {"type": "RollingUpdate", "rollingUpdate": {"partition": 2}})
    wait_for_status(stage, kinds.STATEFUL_SET, "main", updatedReplicas=1, readyReplicas=3)


@row()
def config_only(stage):
    """No object of the kind ever gets a status, however it is created or edited."""
    settings = stage.define("Setting")
    for name in ("first", "second", "third"):
        settings.create(name, spec={"level": 0})
    stage.wait_for_exporter()
    settings.create("fourth", spec={"level": 0})
    for level in (1, 2, 3):
        settings.patch("first", spec={"level": level})
        stage.sleep(2)


def _sources(stage, *, older_static=()):
    """A kind whose operator answers three objects, and ignores any whose `spec.type` is `static`."""
    sources = stage.define("Source")
    operator = stage.operator(sources)
    operator.reconciles(lambda source: source["spec"]["type"] == "static" or operator.status(source, phase="Ready"))
    for name in older_static:
        sources.create(name, spec={"type": "static"})
    for name in ("first", "second", "third"):
        sources.create(name, spec={"type": "polled"})
    operator.settle()
    return sources


@row()
def config_only_some(stage):
    """Some objects of a kind never get a status, and an older one shows that this is normal."""
    # Made after the three, it would itself be the first such object, as in the next row.
    sources = _sources(stage, older_static=["old-static"])
    stage.wait_for_exporter()
    sources.create("new-static", spec={"type": "static"})


@row()
def config_only_first(stage):
    """The first object of a kind that rightly gets no status, which only a profile can excuse."""
    sources = _sources(stage)
    static = [{"field": "spec.type", "equals": "static"}]
    stage.profiles.append({"group": stage.group, "kind": "Source", "match": static, "expects_status": False})
    stage.wait_for_exporter()
    sources.create("new-static", spec={"type": "static"})


@row()
def quiet_edit(stage):
    """On a kind that reports no generation, edits of the image are answered; one of the description needs no answer."""
    databases = stage.define("Database")
    operator = stage.operator(databases)
    operator.reconciles(lambda database: operator.status(database, phase="Running", image=database["spec"]["image"]))
    databases.create("orders", spec={"image": "db:1", "description": "old"})
    operator.settle()
    stage.wait_for_exporter()
    for edit in ({"image": "db:2"}, {"image": "db:3"}, {"image": "db:4"}, {"description": "new"}):
        stage.sleep(2)
        databases.patch("orders", spec=edit)
        operator.settle()


@row()
def odd_generation(stage):
    """observedGeneration is a numeric string, or a hash of the spec in letters or in digits."""
    rollouts = stage.define("Rollout")
    operator = stage.operator(rollouts)
    styles = {
        "string": lambda rollout: str(generation_of(rollout)),
        "hash": lambda rollout: _digest(rollout["spec"]),
        "digits": lambda rollout: str(int(_digest(rollout["spec"]), 16)),
    }
    operator.reconciles(lambda rollout: operator.ready(rollout, observedGeneration=styles[name_of(rollout)](rollout)))
    for name in styles:
        rollouts.create(name, spec={"version": 1})
    operator.settle()
    stage.wait_for_exporter()
    for name in styles:
        rollouts.patch(name, spec={"version": 2})
    operator.settle()


@row()
def blinking_ready(stage):
    """Ready goes Unknown for a moment at each periodic reconcile."""
    repositories = stage.define("Repository")
    operator = stage.operator(repositories)
    repository = operator.ready(repositories.create("charts", spec={"interval": "10s"}))

    def reconcile():
        blinking = operator.status(repository, conditions=[condition(repository, "Ready", "Unknown")])
        stage.sleep(0.5)
        operator.ready(blinking)

    stage.wait_for_exporter()
    stage.every(10, reconcile)


@row()
def still_progressing(stage):
    """Progressing stays True after success, as it does on a Deployment."""
    apps = stage.define("App")
    operator = stage.operator(apps)

    @operator.reconciles
    def reconcile(app):
        progressing = condition(app, "Progressing", reason="NewRevisionAvailable")
        operator.ready(app, conditions=[condition(app, "Available"), progressing])

    stage.wait_for_exporter()
    apps.create("shop", spec={"version": 1})
    operator.settle()


@row()
def scale_down(stage):
    """An edit removes one owner's child for good; another owner is deleted, and its children are collected."""
    meshes = stage.define("Mesh")
    operator = stage.operator(meshes)
    services = operator.children(kinds.SERVICE)

    @operator.reconciles
    def reconcile(mesh):
        for member in mesh["spec"]["members"]:
            operator.own(mesh, kinds.SERVICE, member, spec=SERVICE_SPEC)
        for member in set(mesh.get("status", {}).get("members", [])) - set(mesh["spec"]["members"]):
            services.delete(member)
        operator.ready(mesh, members=mesh["spec"]["members"])

    meshes.create("shrinking", spec={"members": ["east", "west"]})
    meshes.create("leaving", spec={"members": ["north"]})
    operator.settle()
    stage.wait_for_exporter()
    meshes.patch("shrinking", spec={"members": ["east"]})
    meshes.delete("leaving")
    wait_for(
        lambda: [name_of(each) for each in services.list()], lambda left: left == ["east"], interval=1, timeout=120
    )


@row()
def busy_rollout(stage):
    """A rollout reports each of its twenty steps, and converges. Its minute is cut to 10 s, as the windows are cut."""
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)
    operator.reconciles(operator.ready)
    clusters.create("main", spec={"version": 1})
    operator.settle()
    stage.wait_for_exporter()

    @operator.reconciles
    def roll_out(cluster):
        for step in range(20):
            cluster = operator.ready(cluster, conditions=[condition(cluster, "Ready", "False")], nodesUpgraded=step)
            stage.sleep(0.5)
        operator.ready(cluster, nodesUpgraded=20)

    clusters.patch("main", spec={"version": 2})
    operator.settle()


@row()
def finished_run(stage):
    """Pipeline runs and backups succeeded or failed days ago, and their children are now cleaned up."""
    ended = now(days_ago=3)
    succeeded = {"type": "Succeeded", "lastTransitionTime": ended}
    outcomes = [
        ("PipelineRun", "passed", {"conditions": [succeeded | {"status": "True", "reason": "Succeeded"}]}),
        ("PipelineRun", "broke", {"conditions": [succeeded | {"status": "False", "reason": "Failed"}]}),
        ("Backup", "saved", {"phase": "Completed"}),
        ("Backup", "lost", {"phase": "Failed"}),
    ]
    for kind, name, outcome in outcomes:
        runs = stage.define(kind)
        operator = stage.operator(runs)
        run = runs.create(name, spec={"source": "main"})
        operator.own(run, kinds.SERVICE_ACCOUNT, f"{name}-runner")
        operator.status(run, startTime=ended, completionTime=ended, **outcome)
    stage.wait_for_exporter()
    for _, name, _ in outcomes:
        operator.children(kinds.SERVICE_ACCOUNT).delete(f"{name}-runner")


@row()
def pruned_history(stage):
    """Each renewal makes a new request and deletes the one before it, under an owner that nobody edits."""
    certificates, requests = stage.define("Certificate"), stage.define("Request")
    operator = stage.operator(certificates)
    certificate = operator.ready(certificates.create("web", spec={"host": "web.example"}))
    revisions = itertools.count(1)

    def issue(revision):
        request = operator.own(certificate, requests.kind, f"web-{revision}", spec={"revision": revision})
        stage.operator(requests).ready(request)

    def renew():
        revision = next(revisions)
        issue(revision)
        operator.children(requests.kind).delete(f"web-{revision - 1}")
        operator.ready(certificate, revision=revision)

    issue(0)
    stage.wait_for_exporter()
    stage.every(20, renew)


@row()
def busy_fleet(stage):
    """An autoscaler's resource makes a uniquely named runner more than once a second, and removes the oldest."""
    fleets, runners = stage.define("Fleet"), stage.define("Runner")
    operator = stage.operator(fleets)
    fleet = operator.ready(fleets.create("builds", spec={"maxRunners": 10}))
    jobs, running = itertools.count(), deque()

    def take_job():
        job = next(jobs)
        running.append(operator.own(fleet, runners.kind, f"builds-{_digest(job)}", spec={"job": job}))
        if len(running) > fleet["spec"]["maxRunners"]:
            operator.children(runners.kind).delete(running.popleft())

    stage.wait_for_exporter()
    stage.every(0.7, take_job)


@row()
def request_field(stage):
    """A server asks for each sync through a top-level field, which the operator removes when it is done."""
    applications = stage.define("Application")
    operator = stage.operator(applications)

    @operator.reconciles
    def sync(application):
        if "operation" in application:
            operator.resource.patch(application, operation=None)
        else:
            operator.ready(application)

    applications.create("shop", spec={"branch": "main"})
    operator.settle()
    stage.wait_for_exporter()
    stage.every(10, lambda: applications.by("sync-server").patch("shop", operation={"sync": {"revision": "main"}}))


@row()
def draining(stage):
    """A deleted object drains for a while, and its conditions keep the generation from before the deletion."""
    machines = stage.define("Machine")
    operator = stage.operator(machines)
    machine = machines.create("node", spec={"size": "large"})
    operator.resource.patch(machine, metadata={"finalizers": [f"{stage.group}/drain"]})
    operator.status(machine, conditions=[condition(machine, "Ready", observedGeneration=generation_of(machine))])

    def drain():
        stage.sleep(DRAIN_SECONDS)
        operator.resource.patch(machine, metadata={"finalizers": None})

    stage.wait_for_exporter()
    assert generation_of(machines.delete(machine)) > generation_of(machine)
    stage.spawn(drain)


@row(operator="stack-operator")
def polling(stage):
    """An operator dry-runs an apply each second, and sends each object's unchanged status once a minute."""
    stacks = stage.define("Stack")
    operator = stage.operator(stacks)
    stack = operator.ready(stacks.create("stack", spec={"version": 1}))
    operator.own(stack, kinds.CONFIG_MAP, "rendered", data={"version": "1"})
    names = stage.clone(stacks, "stack", 60)
    stage.wait_for_exporter()

    def resend(name):
        unchanged = stacks.get(name)
        assert operator.resource.put(unchanged, subresource="status") == unchanged

    stage.every(1, lambda: operator.own(stack, kinds.CONFIG_MAP, "rendered", data={"version": "2"}, dry_run=True))
    stage.in_turn(60, names, resend)
    # Quiet although both tiers see these writes.
    stage.must_show(f'max_over_time(kind:reconcile_noop_writes:rate{{group="{stage.group}"}}[1h]) > {FAST.noop_rate}')
    stage.must_show(f'reconcile_noop_writes_total{{{operator.deployment.selector}, kind="Stack"}}', [AUDIT])


@row()
def leader_lock(stage):
    """A Lease, and a lock in a ConfigMap's annotation, are renewed every two seconds."""
    leases, locks = stage.builtin(kinds.LEASE, "operator"), stage.builtin(kinds.CONFIG_MAP, "operator")
    holder = {"holderIdentity": "operator-0", "leaseDurationSeconds": 15}
    leases.create("leader", spec=holder)
    locks.create("leader")

    def renew():
        leases.patch("leader", spec={"renewTime": now().replace("Z", ".000000Z")})
        record = json.dumps(holder | {"renewTime": now()})
        locks.patch("leader", metadata={"annotations": {"control-plane.alpha.kubernetes.io/leader": record}})

    stage.wait_for_exporter()
    stage.every(2, renew)
