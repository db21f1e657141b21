"""The incidents that the exporter was made for, each retold from a public bug report."""

import itertools

from tests.lab import kinds
from tests.lab.incidents.noops import NoopLedger
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, name_of, refused
from tests.lab.incidents.tiers import AUDIT, PLAIN
from tests.lab.incidents.workloads import NETWORK_POLICY, run_kubelet, wait_for_status, workload
from tests.lab.waiting import wait_for
from tests.lab.webhook import Webhook


@row(
    fires("OperatorUnresponsive", "Database", "orders", evidence="silence", needs_history=True),
    fires("OperatorRequestsFailing", cluster=AUDIT, form="audit", verb="list", resource="pods", code="403"),
    fires("OperatorRequestsFailing", cluster=PLAIN, form="client", code="403"),
    operator="database-operator",
)
def forbidden_loop(stage):
    """An operator that reports no generation answers edits, then does nothing but collect 403s."""
    databases = stage.define("Database")
    operator = stage.operator(databases)
    operator.deployment.serve_metrics()

    @operator.reconciles
    def upgrade(database):
        database = operator.status(database, conditions=[condition(database, "UpToDate", "False")])
        operator.status(database, conditions=[condition(database, "UpToDate")], image=database["spec"]["image"])

    databases.create("orders", spec={"image": "db:1"})
    operator.settle()
    stage.wait_for_exporter()
    for image in ("db:2", "db:3", "db:4"):
        databases.patch("orders", spec={"image": image})
        operator.settle()
        stage.sleep(2)
    operator.goes_deaf()
    stage.every(0.25, lambda: refused(403, operator.children(kinds.POD).within(None).list))
    databases.patch("orders", spec={"image": "db:5"})


@row(
    fires(
        "OperatorChildMissing",
        "TenantConfig",
        "tenants",
        object_namespace="",
        target_kind="LimitRange",
        target_namespace="vanishing-child",
        target_name="tenant-limits",
        needs_history=True,
    ),
    operator="tenant-operator",
)
def vanishing_child(stage):
    """After an edit, the operator deletes a LimitRange that only its template text names, and never remakes it."""
    configs = stage.define("TenantConfig", namespaced=False)
    operator = stage.operator(configs, "manager")
    limits = operator.children(kinds.LIMIT_RANGE)
    template = "kind: LimitRange\nmetadata:\n  name: tenant-limits\nspec:\n  limits:\n  - max: {{cpu: {}}}\n"

    @operator.reconciles
    def create(config):
        limits.create("tenant-limits", spec={"limits": [{"type": "Container", "max": {"cpu": "1"}}]})
        operator.status(config, conditions=[condition(config, "ReconcileSuccess")])

    stale = configs.create("tenants", spec={"templates": [{"text": template.format(1)}]})
    operator.settle()
    stage.wait_for_exporter()

    @operator.reconciles
    def delete_and_fail(_):
        limits.delete("tenant-limits")
        refused(409, lambda: operator.resource.put(stale, subresource="status"))

    configs.patch("tenants", spec={"templates": [{"text": template.format(2)}]})
    operator.settle()


@row(
    fires("OperatorUnresponsive", "Topic", "orders", evidence="generation"),
    fires("OperatorUnresponsive", "Topic", "refunds", object_namespace="deaf-watch-other"),
    operator="topic-operator",
)
def deaf_watch(stage):
    """The operator keeps running while its watch delivers nothing: an edit and a new object go unanswered."""
    topics = stage.define("Topic")
    elsewhere = topics.within(stage.user.namespace("deaf-watch-other"))
    operator = stage.operator(topics)
    operator.reconciles(operator.ready)
    for name in ("orders", "payments", "invoices"):
        topics.create(name, spec={"partitions": 1})
    operator.settle()
    stage.wait_for_exporter()
    operator.goes_deaf()
    topics.patch("orders", spec={"partitions": 2})
    elsewhere.create("refunds", spec={"partitions": 1})
    operator.deployment.must_look_alive()


@row(fires("OperatorUnresponsive", "Topic", "orders", evidence="generation"), operator="topic-operator")
def deaf_watch_one_namespace(stage):
    """The watch of one namespace delivers nothing, while the same edits in another keep being answered."""
    topics = stage.define("Topic")
    elsewhere = topics.within(stage.user.namespace("deaf-watch-heard"))
    operator = stage.operator(topics)
    operator.reconciles(operator.ready)
    topics.create("orders", spec={"partitions": 1})
    elsewhere.create("orders", spec={"partitions": 1})
    operator.settle()
    stage.wait_for_exporter()
    operator.goes_deaf(stage.namespace)
    topics.patch("orders", spec={"partitions": 2})
    partitions = itertools.count(2)
    stage.every(10, lambda: elsewhere.patch("orders", spec={"partitions": next(partitions)}))
    operator.deployment.must_look_alive()


@row(fires("OperatorUnresponsive", "Topic", "canary", evidence="canary", needs_history=True), operator="topic-operator")
def deaf_watch_unedited(stage):
    """The watch dies while nobody edits anything, so only the exporter's canary can tell."""
    topics = stage.define("Topic")
    operator = stage.operator(topics)
    operator.reconciles(operator.ready)
    for name in ("orders", "canary"):
        topics.create(name, spec={"partitions": 1})
    operator.settle()
    stage.canary(topics, "canary", "spec.note")
    stage.wait_for_exporter()
    wait_for(lambda: topics.get("canary")["status"]["observedGeneration"] > 1, what="an answer to the canary")
    operator.goes_deaf()
    operator.deployment.must_look_alive()


@row(
    fires(
        "OperatorFieldFight",
        "Cluster",
        "permissions",
        target_kind="Deployment",
        target_name="permissions-server",
        field="spec.revisionHistoryLimit",
        between=("operator", "policy-engine"),
    ),
    # Each reconcile also sends the same status again.
    fires("OperatorNoopWrites", "Cluster", cluster=PLAIN, form="apiserver"),
    fires("OperatorNoopWrites", "Cluster", cluster=AUDIT, form="audit"),
    operator="permissions-operator",
)
def policy_fight(stage):
    """A policy engine rewrites a field of the operator's Deployment, and the operator puts it back every second."""
    run_kubelet(stage)
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)
    policy = stage.builtin(kinds.DEPLOYMENT, "policy-engine")

    @operator.reconciles
    def reconcile(cluster):
        operator.own(cluster, kinds.DEPLOYMENT, "permissions-server", spec=workload("server", revisionHistoryLimit=10))
        operator.ready(cluster)

    def enforce(deployment):
        if deployment["spec"]["revisionHistoryLimit"] != 2:
            policy.patch(deployment, spec={"revisionHistoryLimit": 2})

    clusters.create("permissions", spec={"replicas": 1})
    wait_for_status(stage, kinds.DEPLOYMENT, "permissions-server", readyReplicas=1)
    stage.wait_for_exporter()
    stage.follow(policy, enforce)
    stage.every(1, lambda: reconcile(clusters.get("permissions")))


@row(
    fires("OperatorNoopWrites", "Cluster", cluster=PLAIN, form="apiserver"),
    fires("OperatorNoopWrites", "Cluster", cluster=AUDIT, form="audit"),
    # Only the audit log can tell who writes a built-in kind.
    fires(
        "OperatorNoopWrites", "NetworkPolicy", group=NETWORK_POLICY.group, cluster=PLAIN, form="apiserver", operator=""
    ),
    fires("OperatorNoopWrites", "NetworkPolicy", group=NETWORK_POLICY.group, cluster=AUDIT, form="audit"),
    operator="permissions-operator",
)
def policy_fight_webhook(stage):
    """Each second a mutating webhook turns back the operator's write to its child, and no watch sees a thing."""
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)
    # The API server counts by kind, so the child is of a kind that no other row writes.
    policies = stage.builtin(NETWORK_POLICY)
    cluster = operator.ready(clusters.create("permissions", spec={"replicas": 1}))

    def apply_child():
        return operator.own(cluster, NETWORK_POLICY, "server", spec={"podSelector": {}, "policyTypes": ["Ingress"]})

    def deny_egress(policy, _):
        policy["spec"]["policyTypes"] = ["Ingress", "Egress"]

    apply_child()
    stage.cleanup.enter_context(Webhook(stage.plane, policies, deny_egress)).wait_until_called(apply_child)
    ledger = NoopLedger(stage, operator, [(policies, "server"), (clusters, "permissions")])

    def reconcile():
        assert "Egress" in ledger.send(apply_child)["spec"]["policyTypes"]
        ledger.send(lambda: operator.ready(cluster))

    stage.wait_for_exporter()
    stage.every(1, reconcile)


@row(
    fires("OperatorRolloutStuck", "Installation", "events"),
    operator="warehouse-operator",
    lasting_age="reconcile_object_rollout_age_seconds",
)
def half_rollout(stage):
    """The operator is cut off after two of four StatefulSets and never resumes; its status stays InProgress."""
    run_kubelet(stage)
    installations = stage.define("Installation")
    operator = stage.operator(installations)

    @operator.reconciles
    def roll_out_half(installation):
        operator.status(installation, status="InProgress", hostsCompleted=0)
        for shard in range(installation["spec"]["shards"] // 2):
            name = f"{name_of(installation)}-shard{shard}"
            operator.own(installation, kinds.STATEFUL_SET, name, spec=workload(name, replicas=1, serviceName=name))
            wait_for_status(stage, kinds.STATEFUL_SET, name, readyReplicas=1)
            operator.status(installation, hostsCompleted=shard + 1)

    stage.wait_for_exporter()
    installations.create("events", spec={"shards": 4})
    operator.settle()
