"""The lab has no controllers or kubelet, so this creates the RBAC, workloads, Pods and Leases of an operator itself."""

import itertools
from email.utils import parsedate_to_datetime

from tests.e2e.scene import GROUP, owned_by, stamp
from tests.lab import kinds, wait_for

WORKLOADS = (kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.DAEMON_SET)
RBAC_AND_WORKLOADS = (kinds.ROLE, kinds.ROLE_BINDING, kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING, *WORKLOADS)
READ = ["get", "list", "watch"]
HASH = "7d9c5b6f48"
CONTAINERS = [{"name": "manager", "image": "operator:1"}]


def rule(*resources, group=GROUP, verbs=(*READ, "create", "update", "patch"), **more):
    return {"apiGroups": [group], "resources": list(resources), "verbs": list(verbs), **more}


STATUS = [rule("widgets"), rule("widgets/status", verbs=["get", "update", "patch"])]


class OperatorCluster:
    """Installs operators and lookalikes in a scene's cluster, and reads what the exporter makes of them.

    On exit it deletes its bindings, because other tests' exporters watch the same API server.
    """

    def __init__(self, scene):
        self.scene = scene
        self.of = {kind: scene.built_in(kind) for kind in (*RBAC_AND_WORKLOADS, kinds.POD, kinds.LEASE)}
        self._names = (f"{scene.namespace}-{n}" for n in itertools.count())
        self._bindings = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for kind, binding in self._bindings:
            if self.of[kind].find(binding):
                self.scene.client.resource(kind).delete(binding)

    def install(self, name, rules=STATUS, *, cluster_wide=True, **options):
        self.bind(self.role(rules, cluster_wide=cluster_wide), name, cluster_wide=cluster_wide)
        return self.workload(name, **options)

    def workload(self, name, *, kind=kinds.DEPLOYMENT, account=None, namespace=None, containers=CONTAINERS, **spec):
        labels = {"app": name}
        pod = {"containers": containers, "serviceAccountName": name if account is None else account}
        spec |= {"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}}
        return self.of[kind].within(namespace or self.scene.namespace).create(name, spec=spec)

    def role(self, rules, *, cluster_wide=True, **fields):
        kind = kinds.CLUSTER_ROLE if cluster_wide else kinds.ROLE
        return self.of[kind].create(next(self._names), rules=rules, **fields)

    def bind(self, role, subject, *, cluster_wide=True):
        if isinstance(subject, str):
            # A RoleBinding's subject defaults to the binding's namespace.
            subject = {"kind": "ServiceAccount", "name": subject, "namespace": self.scene.namespace * cluster_wide}
        kind = kinds.CLUSTER_ROLE_BINDING if cluster_wide else kinds.ROLE_BINDING
        reference = {"apiGroup": kind.group, "kind": role["kind"], "name": role["metadata"]["name"]}
        binding = self.of[kind].create(next(self._names), roleRef=reference, subjects=[subject])
        self._bindings.append((kind, binding))
        return binding

    def pod(self, workload, name=None, *, ready=True, **metadata):
        """Creates a Pod, named and owned as the workload's controller would, and returns its name."""
        owner, labels = workload, {}
        if workload["kind"] == "Deployment":
            replica_set = workload["metadata"] | {"name": f"{workload['metadata']['name']}-{HASH}"}
            owner, labels = workload | {"kind": "ReplicaSet", "metadata": replica_set}, {"pod-template-hash": HASH}
        metadata = {"generateName": f"{owner['metadata']['name']}-", "labels": labels, **owned_by(owner), **metadata}
        pods = self.of[kinds.POD].within(workload["metadata"]["namespace"])
        pod = pods.create(name, metadata=metadata, spec={"containers": CONTAINERS})
        pods.by("kubelet").patch_status(pod, phase="Running", conditions=[{"type": "Ready", "status": str(ready)}])
        return pod["metadata"]["name"]

    def restarted(self, pod, count, reason="Error"):
        container = {**CONTAINERS[0], "restartCount": count, "lastState": {"terminated": {"reason": reason}}}
        self.of[kinds.POD].by("kubelet").patch_status(pod, containerStatuses=[container])

    def renew(self, holder, lease="lock", namespace=None, manager="user", skew=0):
        """Renews a Lease as this holder, whose clock is `skew` seconds ahead, and returns the renewTime."""
        now = int(self.scene.now) + skew
        spec = {"holderIdentity": holder, "leaseDurationSeconds": 15, "renewTime": stamp(now).replace("Z", ".000000Z")}
        self.of[kinds.LEASE].within(namespace or self.scene.namespace).by(manager).apply(lease, spec=spec)
        return now

    def operators(self):
        return dict(self.scene.series("reconcile_operator_info", "kind", "operator").keys())

    def tracked(self):
        return set(self.scene.series("reconcile_operator_desired_pods", "operator"))

    def user(self, account):
        operator = self.scene.assembly.operators.of_user(self._username(account))
        return operator and operator.name

    def server_allows_status(self, account, *, wait=True):
        attributes = {"verb": "patch", "group": GROUP, "resource": "widgets", "subresource": "status"}
        review = {"spec": {"user": self._username(account), "resourceAttributes": attributes}}

        def allowed():
            path = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
            return self.scene.client.request("POST", path, review)["status"]["allowed"]

        return wait_for(allowed) if wait else allowed()

    def wait_until_later_than(self, obj):
        """Waits until a new object would be younger than this one: creationTimestamp has only whole seconds."""

        def server_time():
            return stamp(parsedate_to_datetime(self.scene.client.send("GET", "/version").headers["Date"]).timestamp())

        wait_for(server_time, lambda time: time > obj["metadata"]["creationTimestamp"])

    def _username(self, account):
        return f"system:serviceaccount:{self.scene.namespace}:{account}"
