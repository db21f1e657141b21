"""More ways in which operators fail."""

import itertools

from tests.lab import kinds
from tests.lab.incidents.deployment import LEASE_NAME
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, generation_of, name_of, now, refused
from tests.lab.incidents.tiers import AUDIT
from tests.lab.incidents.workloads import SERVICE_SPEC, run_kubelet, stateful_cluster, wait_for_status, workload


def _ready_as_of_now():
    return [{"type": "Ready", "status": "True", "reason": "Reconciled", "lastTransitionTime": now()}]


@row(
    fires("OperatorHotLoop", "Certificate", "web", field="status.conditions[].lastTransitionTime", needs_history=True),
    operator="certificate-operator",
)
def timestamp_loop(stage):
    """Each reconcile stamps the Ready condition anew, and that write sets off the next reconcile."""
    certificates = stage.define("Certificate")
    operator = stage.operator(certificates)

    def reconcile(certificate):
        stage.sleep(1)
        operator.ready(certificate, conditions=_ready_as_of_now())

    stage.wait_for_exporter()
    stage.follow(certificates, reconcile)
    certificates.create("web", spec={"host": "web.example"})


@row(fires("OperatorHotLoop", "Record", needs_history=True))
def fleet_loop(stage):
    """Two hundred objects each get a new transition time every 15 s, too slowly for any one to stand out."""
    records = stage.define("Record")
    operator = stage.operator(records)
    operator.ready(records.create("host", spec={"ttl": 60}))
    names = stage.clone(records, "host", 200)
    stage.wait_for_exporter()
    stage.in_turn(15, names, lambda name: operator.status(name, conditions=_ready_as_of_now()))


@row(fires("OperatorHotLoop", "Pool", "workers", needs_history=True))
def shuffled_list(stage):
    """The operator lists the same members in another order each time, and wakes itself by it."""
    pools = stage.define("Pool")
    operator = stage.operator(pools)
    orders = itertools.cycle(itertools.permutations(["alpha", "beta", "gamma", "delta"]))

    def reconcile(pool):
        stage.sleep(0.7)
        operator.ready(pool, members=next(orders))

    stage.wait_for_exporter()
    stage.follow(pools, reconcile)
    pools.create("workers", spec={"size": 4})


@row(
    fires(
        "OperatorFieldFight",
        "ValidatingWebhookConfiguration",
        "contested",
        group="admissionregistration.k8s.io",
        object_namespace="",
        field="webhooks[].namespaceSelector*",
        between=("operator", "cloud-addon"),
    )
)
def webhook_config_fight(stage):
    """A cloud add-on and an operator each restore their own selector in a webhook configuration that nobody owns."""
    webhook = {
        "name": f"check.{stage.group}",
        "clientConfig": {"service": {"namespace": stage.namespace, "name": "unused"}},
        "admissionReviewVersions": ["v1"],
        "sideEffects": "None",
    }  # It has no rules, so it is never called.
    not_the_system = {"matchExpressions": [{"key": "control-plane", "operator": "DoesNotExist"}]}

    def insist(manager, selector):
        configurations = stage.builtin(kinds.VALIDATING_WEBHOOK, manager)

        def restore(seen):
            if name_of(seen) == "contested" and seen["webhooks"][0]["namespaceSelector"] != selector:
                stage.sleep(0.3)
                configurations.patch(seen, webhooks=[webhook | {"namespaceSelector": selector}])

        stage.follow(configurations, restore)

    stage.builtin(kinds.VALIDATING_WEBHOOK, "operator").create("contested", webhooks=[webhook])
    stage.wait_for_exporter()
    insist("operator", {})
    insist("cloud-addon", not_the_system)


@row(
    fires(
        "OperatorFieldFight", "Bucket", "assets", field="spec.path", between=("gitops", "operator"), needs_history=True
    )
)
def slow_fight(stage):
    """A GitOps tool adds a slash at each sync and the operator trims it: every 10 s here, for ten minutes there."""
    buckets = stage.define("Bucket").by("gitops")
    operator = stage.operator(buckets)

    @operator.reconciles
    def normalise(bucket):
        if bucket["spec"]["path"].endswith("/"):
            operator.resource.patch(bucket, spec={"path": bucket["spec"]["path"].rstrip("/")})
        else:
            operator.ready(bucket)

    stage.wait_for_exporter()
    stage.every(10, lambda: buckets.apply("assets", spec={"path": "static/"}))


@row(fires("OperatorNoopWrites", "ServiceAccount", group="", cluster=AUDIT, form="audit"), operator="team-operator")
def empty_patches(stage):
    """Thirty children each get an unchanged update four times a minute, lost among the others of their kind."""
    teams = stage.define("Team")
    operator = stage.operator(teams)
    team = operator.ready(teams.create("platform", spec={"members": 30}))
    children = [operator.own(team, kinds.SERVICE_ACCOUNT, f"member-{number}") for number in range(30)]
    for number in range(60):
        stage.builtin(kinds.SERVICE_ACCOUNT).create(f"unrelated-{number}")

    def resend(child):
        assert operator.children(kinds.SERVICE_ACCOUNT).patch(child) == child

    stage.wait_for_exporter()
    stage.in_turn(15, children, resend)


@row(fires("OperatorUnresponsive", "Queue", "newest", evidence="silence"))
def no_first_status(stage):
    """A new object gets no status and no children, while the older ones look fine."""
    queues = stage.define("Queue")
    operator = stage.operator(queues)

    @operator.reconciles
    def reconcile(queue):
        operator.own(queue, kinds.SERVICE, name_of(queue), spec=SERVICE_SPEC)
        operator.status(queue, phase="Running")

    for name in ("first", "second", "third"):
        queues.create(name, spec={"durable": True})
    operator.settle()
    stage.wait_for_exporter()
    operator.goes_deaf()
    queues.create("newest", spec={"durable": True})


@row(fires("OperatorRolloutStuck", "Cluster", "main"))
def stuck_phase(stage):
    """The phase is a sentence about waiting for instances, and stays so."""
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)
    operator.reconciles(lambda cluster: operator.status(cluster, phase="Waiting for the instances to come up"))
    stage.wait_for_exporter()
    clusters.create("main", spec={"instances": 3})
    operator.settle()


@row(fires("OperatorRolloutStuck", "Cluster", "main"))
def ondelete_stall(stage):
    """One of three Pods of an OnDelete StatefulSet is replaced and the others never are, under a Ready owner."""
    stateful_cluster(stage, {"type": "OnDelete"})
    stage.builtin(kinds.POD, "operator").delete("main-2")
    wait_for_status(stage, kinds.STATEFUL_SET, "main", updatedReplicas=1, readyReplicas=3)


@row(
    fires(
        "OperatorChildMissing",
        "Cache",
        "sessions",
        target_kind="StatefulSet",
        target_name="sessions-nodes",
        needs_history=True,
    )
)
def deleted_by_hand(stage):
    """Somebody deletes a StatefulSet, and its operator, which watches only its own kind, never notices."""
    run_kubelet(stage)
    caches = stage.define("Cache")
    operator = stage.operator(caches)

    @operator.reconciles
    def reconcile(cache):
        operator.own(cache, kinds.STATEFUL_SET, "sessions-nodes", spec=workload("nodes", serviceName="nodes"))
        operator.ready(cache)

    caches.create("sessions", spec={"memory": "1Gi"})
    wait_for_status(stage, kinds.STATEFUL_SET, "sessions-nodes", readyReplicas=1)
    stage.wait_for_exporter()
    stage.builtin(kinds.STATEFUL_SET).delete("sessions-nodes")


@row(fires("OperatorChildThrashing", "Gateway", "edge", child_kind="Service", needs_history=True))
def recreate_loop(stage):
    """The operator finds its Service wrong at each reconcile, deletes it and makes it again."""
    gateways = stage.define("Gateway")
    operator = stage.operator(gateways)
    gateway = operator.ready(gateways.create("edge", spec={"port": 80}))
    operator.own(gateway, kinds.SERVICE, "edge", spec=SERVICE_SPEC)

    def replace():
        operator.children(kinds.SERVICE).delete("edge")
        operator.own(gateway, kinds.SERVICE, "edge", spec=SERVICE_SPEC)

    stage.wait_for_exporter()
    stage.every(3, replace)


@row(fires("OperatorChildThrashing", "Gateway", "edge", child_kind="ConfigMap", needs_history=True))
def growing_children(stage):
    """The operator never finds the ConfigMap that it made, so it makes another at each reconcile."""
    gateways = stage.define("Gateway")
    operator = stage.operator(gateways)
    gateway = operator.ready(gateways.create("edge", spec={"port": 80}))
    stage.wait_for_exporter()
    stage.every(0.7, lambda: operator.own(gateway, kinds.CONFIG_MAP, None, data={"port": "80"}))


@row(fires("OperatorFinalizerStuck", "Volume", "scratch"))
def stuck_finalizer(stage):
    """An object is deleted, and the operator never takes its finalizer off."""
    volumes = stage.define("Volume")
    operator = stage.operator(volumes)
    operator.ready(volumes.create("scratch", spec={"size": "1Gi"}))
    operator.resource.patch("scratch", metadata={"finalizers": [f"{stage.group}/detach"]})
    stage.wait_for_exporter()
    volumes.delete("scratch")


@row(fires("OperatorFinalizerStuck", "Release", "retired"))
def suspended_delete(stage):
    """A suspended object is deleted and keeps its finalizer. Suspension stops its workload, not its clean-up."""
    releases = stage.define("Release")
    operator = stage.operator(releases)
    operator.ready(releases.create("retired", spec={"version": 1}))
    operator.resource.patch("retired", metadata={"finalizers": [f"{stage.group}/uninstall"]})
    stage.wait_for_exporter()
    releases.patch("retired", spec={"suspend": True})
    releases.delete("retired")


@row(fires("OperatorRolloutStuck", "Release", "shop"))
def retries_exhausted(stage):
    """The operator runs into one conflict after another, sets an error condition and gives up."""
    releases = stage.define("Release")
    operator = stage.operator(releases)
    operator.reconciles(operator.ready)
    stale = releases.create("shop", spec={"version": 1})
    operator.settle()
    stage.wait_for_exporter()

    @operator.reconciles
    def give_up(release):
        for _ in range(10):
            refused(409, lambda: operator.resource.put(stale, subresource="status"))
        error = condition(release, "Error", reason="RetriesExhausted")
        operator.status(release, observedGeneration=generation_of(release), conditions=[error])

    releases.patch("shop", spec={"version": 2})
    operator.settle()


def _idle_operator(stage):
    """The Deployment of an operator that has nothing left to do."""
    brokers = stage.define("Broker")
    operator = stage.operator(brokers)
    operator.ready(brokers.create("main", spec={"size": 1}))
    stage.wait_for_exporter()
    return operator.deployment


@row(fires("OperatorRestarting"), operator="broker-operator")
def lease_timeout(stage):
    """A renewal of the Lease fails, so the operator exits and is restarted, again and again."""
    deployment = _idle_operator(stage)

    def crash():
        deployment.lose_the_lease()
        deployment.exit()
        stage.sleep(1)
        deployment.start_again()

    stage.every(7, crash)


@row(fires("OperatorLeaderLost", lease=LEASE_NAME), operator="broker-operator")
def lease_timeout_no_leader(stage):
    """A renewal of the Lease fails and nobody takes it over, while the Pod stays Ready."""
    _idle_operator(stage).lose_the_lease()


@row(fires("OperatorDown"), operator="broker-operator")
def operator_down(stage):
    """The operator's only container exits, and does not come back."""
    _idle_operator(stage).exit()


@row(fires("OperatorObjectTooLarge", "Sync", "repository"))
def endless_conditions(stage):
    """The operator appends conditions and never drops one; here a week's worth at a time, up to 1.2 MB."""
    syncs = stage.define("Sync")
    operator = stage.operator(syncs)
    sync = operator.ready(syncs.create("repository", spec={"branch": "main"}))
    stage.wait_for_exporter()
    for count in (2000, 3000, 4000):
        operator.status(
            sync, conditions=[condition(sync, "Ready", message=f"sync {n} ".ljust(215, ".")) for n in range(count)]
        )
        stage.sleep(3)


@row(fires("OperatorObjectTooLarge", "Router", "table"))
def endless_managed_fields(stage):
    """Each run of a tool applies the same spec under a new manager name, and managedFields grows to 1.2 MB."""
    tables = stage.define("Router")
    operator = stage.operator(tables)
    spec = {"hosts": {f"host-{number}".ljust(90, "x"): 1 for number in range(2000)}}
    operator.ready(tables.by("deploy-0").apply("table", spec=spec))
    stage.wait_for_exporter()
    for run in range(1, 5):
        tables.by(f"deploy-{run}").apply("table", spec=spec)
        stage.sleep(2)
