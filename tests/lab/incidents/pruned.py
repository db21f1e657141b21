"""A GitOps tool prunes a part of an operator's install, and the upgrade that looks like it."""

from tests.lab import kinds
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.workloads import workload

NAME = "broker-operator"


def _working_operator(stage, manager="operator"):
    """The Brokers, their operator, and the Deployments in its namespace."""
    brokers = stage.define("Broker")
    operator = stage.operator(brokers, manager)
    operator.ready(brokers.create("main", spec={"size": 1}))
    stage.wait_for_exporter()
    return brokers, operator, stage.builtin(kinds.DEPLOYMENT).within(operator.deployment.namespace)


@row(fires("OperatorDown"), operator=NAME)
def pruned_operator(stage):
    """The operator's Deployment is deleted. Its objects stay, and so do its rights and its Lease."""
    _, _, deployments = _working_operator(stage)
    deployments.delete(NAME)


@row(fires("OperatorUnresponsive", "Broker", "main"), operator="unbound-operator")
def pruned_binding(stage):
    """The operator's ClusterRoleBinding is deleted, so the next edit goes unanswered. It keeps its Lease."""
    brokers, operator, _ = _working_operator(stage, "unbound-operator")
    namespace, rbac = operator.deployment.namespace, kinds.ROLE.group
    leases = {"apiGroups": [kinds.LEASE.group], "resources": [kinds.LEASE.plural], "verbs": ["*"]}
    stage.builtin(kinds.ROLE).within(namespace).create("election", rules=[leases])
    stage.builtin(kinds.ROLE_BINDING).within(namespace).create(
        "election",
        roleRef={"apiGroup": rbac, "kind": "Role", "name": "election"},
        subjects=[{"kind": "ServiceAccount", "name": operator.deployment.name}],
    )
    stage.builtin(kinds.CLUSTER_ROLE_BINDING).delete(namespace)
    brokers.patch("main", spec={"size": 2})


@row(operator=NAME)
def operator_renamed(stage):
    """One upgrade deletes the operator's Deployment and makes it again, and the next gives it another name."""
    _, operator, deployments = _working_operator(stage)
    for old, new in ((NAME, NAME), (NAME, "broker-controller-manager")):
        leader = operator.deployment.leader()
        deployments.delete(old)
        stage.sleep(3)
        spec = workload(new, "app:2")
        spec["template"]["spec"]["serviceAccountName"] = NAME
        deployments.create(new, spec=spec)
        operator.deployment.leader(other_than=leader)
    stage.must_show(f'reconcile_operator_info{{group="{stage.group}", operator="broker-controller-manager"}}')
