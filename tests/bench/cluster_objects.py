"""The objects of the `cluster` benchmark, as templates."""

from tests.bench import big, databases
from tests.bench.databases import OPERATOR
from tests.bench.rig import START, widget
from tests.bench.stand_in import Template
from tests.lab import kinds

LONG_AGO = "2025-01-01T00:00:00Z"
_CONTAINERS = ("app", "proxy", "log-shipper")


def _template(kind, obj, written=-1):
    """`@at@` is the time of the last write, which was to the managedFields entry at the place `written`."""
    metadata = obj["metadata"]
    metadata |= {"name": "@name@", "namespace": "@namespace@", "creationTimestamp": LONG_AGO}
    if not kind.namespaced:
        del metadata["namespace"]
    for entry in metadata["managedFields"]:
        entry["time"] = LONG_AGO
    metadata["managedFields"][written]["time"] = "@at@"
    return Template(kind, obj)


def _owned_by(kind, name="@owner@"):
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": {"name": name, "uid": f"{kind.name}/{name}"}}


def _pod_spec():
    def container(name):
        return {
            "name": name,
            "image": f"registry.example.com/{name}:1.4.2",
            "env": [{"name": f"URL_{n}", "value": f"https://backend-{n}.shop.svc.cluster.local"} for n in range(12)],
            "readinessProbe": {"httpGet": {"path": "/ready", "port": 8080}, "periodSeconds": 10},
            "resources": {"limits": {"memory": "512Mi"}, "requests": {"cpu": "100m", "memory": "128Mi"}},
            "volumeMounts": [{"name": each, "mountPath": f"/var/run/{each}"} for each in ("config", "token")],
        }

    return {"containers": list(map(container, _CONTAINERS)), "serviceAccountName": "@owner@"}


def pod(owner_kind=None):
    """Of about 7 KB. With no kind, it is a Deployment's."""
    running = {"ready": True, "restartCount": 0, "state": {"running": {"startedAt": "@at@"}}, "imageID": "a" * 100}
    conditions = ("Initialized", "Ready", "ContainersReady", "PodScheduled")
    status = {
        "phase": "Running",
        "conditions": [{"type": each, "status": "True", "lastTransitionTime": "@at@"} for each in conditions],
        "containerStatuses": [running | {"name": name, "containerID": "b" * 77} for name in _CONTAINERS],
    }
    owner = (
        _owned_by(owner_kind) if owner_kind else _owned_by(kinds.Kind("apps", "v1", "ReplicaSet", ""), "@owner@-5d4f")
    )
    labels = {"app": "@owner@", "pod-template-hash": "5d4f"}
    obj = widget(kinds.POD, "", spec=_pod_spec(), status=status, owner=owner, labels=labels, generateName="@owner@-")
    author, kubelet = obj["metadata"]["managedFields"]
    author["manager"], kubelet["manager"] = OPERATOR if owner_kind else "kube-controller-manager", "kubelet"
    # The server lists the fields of each container, which is a third of a Pod's size.
    owned = databases.entry(kinds.POD, "", START, {"spec": {each["name"]: each for each in obj["spec"]["containers"]}})
    author["fieldsV1"]["f:spec"]["f:containers"] = owned["fieldsV1"]["f:spec"]
    return _template(kinds.POD, obj)


def deployment():
    labels = {"app": "@owner@"}
    spec = {"replicas": 1, "selector": {"matchLabels": labels}}
    spec["template"] = {"metadata": {"labels": labels}, "spec": _pod_spec()}
    status = dict.fromkeys(
        ("observedGeneration", "replicas", "updatedReplicas", "readyReplicas", "availableReplicas"), 1
    )
    return _template(kinds.DEPLOYMENT, widget(kinds.DEPLOYMENT, "", spec=spec, status=status))


def service():
    spec = {"ports": [{"port": 80, "targetPort": 8080}], "selector": {"app": "@owner@"}, "type": "ClusterIP"}
    return _template(kinds.SERVICE, widget(kinds.SERVICE, "", spec=spec))


def lease():
    spec = {"holderIdentity": "@holder@", "leaseDurationSeconds": 15, "renewTime": "@at@"}
    return _template(kinds.LEASE, widget(kinds.LEASE, "", spec=spec, author="manager"))


def _without_spec(kind, **fields):
    obj = widget(kind, "") | fields
    del obj["spec"]
    return _template(kind, obj)


def role():
    return _without_spec(kinds.CLUSTER_ROLE, rules=[{"apiGroups": ["@group@"], "resources": ["*"], "verbs": ["*"]}])


def binding():
    account = {"kind": "ServiceAccount", "name": "@name@", "namespace": "@namespace@"}
    role_ref = {"kind": "ClusterRole", "name": "@name@"}
    return _without_spec(kinds.CLUSTER_ROLE_BINDING, roleRef=role_ref, subjects=[account])


def resource(kind, edited):
    """A custom resource of 2.4 KB, whose last write was to its spec or else to its status."""
    obj = databases.database(0, START, kind)
    obj["metadata"]["generation"] = "@generation@"
    obj["spec"] |= {"image": "registry.example.com/postgres:@release@", "credentialsSecret": "@name@-credentials"}
    obj["status"] |= {"observedGeneration": "@observed@", "storedBytes": "@count@"}
    for condition in obj["status"]["conditions"]:
        condition |= {"lastTransitionTime": LONG_AGO, "observedGeneration": "@observed@"}
    return _template(kind, obj, written=0 if edited else -1)


def application(resources):
    obj = big.application("app", resources, START)
    obj["status"]["reconciledAt"] = "@at@"
    return _template(big.APPLICATION, obj)
