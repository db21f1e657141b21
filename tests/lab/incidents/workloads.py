"""Real Deployments and StatefulSets, whose Pods a stand-in for the kubelet reports as running."""

from tests.lab import kinds
from tests.lab.client import ApiError
from tests.lab.incidents.scripted import condition, name_of
from tests.lab.waiting import wait_for

NETWORK_POLICY = kinds.Kind("networking.k8s.io", "v1", "NetworkPolicy", "networkpolicies")
SERVICE_SPEC = {"clusterIP": "None", "ports": [{"port": 80}]}


def run_kubelet(stage, namespace=None):
    pods = stage.builtin(kinds.POD, "kubelet").within(namespace or stage.namespace)

    def start(pod):
        if pod["status"]["phase"] == "Pending":
            try:
                pods.patch_status(pod, phase="Running", conditions=[condition(pod, "Ready")])
            except ApiError as error:
                if error.code != 404:  # Its controller may have deleted it already.
                    raise

    stage.follow(pods, start)


def workload(name, image="app:1", **spec):
    """The spec of a Deployment or a StatefulSet."""
    labels = {"app": name}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "app", "image": image}]}}
    return {"selector": {"matchLabels": labels}, "template": template, **spec}


def wait_for_status(stage, kind, name, **counts):
    """Wait until a workload's controller has seen its spec and reports these counts. Returns the status."""

    def reached(obj):
        status = obj["status"] if obj else {}
        current = obj and status.get("observedGeneration") == obj["metadata"]["generation"]
        return current and all(status.get(field, 0) == count for field, count in counts.items())

    workloads = stage.builtin(kind)
    return wait_for(lambda: workloads.find(name), reached, interval=0.3, timeout=120, what=f"{name} {counts}")["status"]


def stateful_cluster(stage, strategy):
    """The Cluster `main` after an edit of its image: it is Ready, and its three Pods update by `strategy`."""
    run_kubelet(stage)
    clusters = stage.define("Cluster")
    operator = stage.operator(clusters)

    @operator.reconciles
    def reconcile(cluster):
        name = name_of(cluster)
        spec = workload(name, cluster["spec"]["image"], replicas=3, serviceName=name, updateStrategy=strategy)
        operator.own(cluster, kinds.STATEFUL_SET, name, spec=spec)
        operator.ready(cluster)

    clusters.create("main", spec={"image": "app:1"})
    wait_for_status(stage, kinds.STATEFUL_SET, "main", readyReplicas=3)
    stage.wait_for_exporter()
    clusters.patch("main", spec={"image": "app:2"})
    operator.settle()
    wait_for_status(stage, kinds.STATEFUL_SET, "main")
