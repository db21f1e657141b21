"""An operator's version, and when it was last rolled out."""

import pytest

from exporter.objects.times import parse_time
from tests.e2e.operators.cluster import OperatorCluster
from tests.e2e.scene import stamp
from tests.lab import kinds

LABEL = "app.kubernetes.io/version"
NEW_IMAGE = {"template": {"spec": {"containers": [{"name": "manager", "image": "operator:2"}]}}}


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


def version(scene):
    (only,) = scene.series("reconcile_operator_version_info", "version")
    return only


def updated(scene):
    return scene.value("reconcile_operator_updated_timestamp_seconds")


def seconds(time):
    return parse_time(time, float("inf"))


def wait_a_second(cluster, time):
    cluster.wait_until_later_than({"metadata": {"creationTimestamp": time}})
    cluster.scene.wait(10)


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ("registry:5000/team/acme:v1.2@sha256:0123", "v1.2"),
        ("registry:5000/acme", ""),
        ("acme@sha256:0123", ""),
        ("acme:" + "9" * 100, "9" * 60 + "..."),
    ],
)
def test_the_version_is_the_tag_of_the_main_container(scene, cluster, image, expected):
    cluster.install("acme", containers=[{"name": "rbac-proxy", "image": "proxy:7"}, {"name": "app", "image": image}])
    assert version(scene) == expected


def test_a_label_goes_before_the_tag_and_the_workloads_before_the_templates(scene, cluster):
    cluster.install("acme")
    cluster.of[kinds.DEPLOYMENT].patch("acme", spec={"template": {"metadata": {"labels": {LABEL: "2.0"}}}})
    assert version(scene) == "2.0"
    cluster.of[kinds.DEPLOYMENT].patch("acme", metadata={"labels": {LABEL: "3.0"}})
    assert version(scene) == "3.0"


def test_only_a_new_template_moves_the_time(scene, cluster):
    acme, deployments = cluster.install("acme"), cluster.of[kinds.DEPLOYMENT]
    created = acme["metadata"]["creationTimestamp"]
    assert updated(scene) == seconds(created)
    cluster.wait_until_later_than(acme)
    scene.now = seconds(created) + 3
    changed = max(entry["time"] for entry in deployments.patch("acme", spec=NEW_IMAGE)["metadata"]["managedFields"])
    at = updated(scene)
    assert at > seconds(created)
    wait_a_second(cluster, changed)
    deployments.by("autoscaler").scale("acme", replicas=3)
    cluster.pod(acme)
    assert updated(scene) == at
    scene.now = max(scene.now, seconds(changed))
    scene.restart()
    assert updated(scene) == seconds(changed)


@pytest.mark.parametrize("proof", ["pod", "condition", "first revision", "none: the rollout is stuck"])
def test_after_a_restart_scaling_by_the_templates_own_manager_is_seen_through(scene, cluster, proof):
    acme, deployments = cluster.install("acme"), cluster.of[kinds.DEPLOYMENT]
    pod = cluster.pod(acme)
    pod_created = cluster.of[kinds.POD].get(pod)["metadata"]["creationTimestamp"]
    wait_a_second(cluster, pod_created)
    revision = {"deployment.kubernetes.io/revision": "1" if proof == "first revision" else "2"}
    scaled = deployments.patch("acme", spec={"replicas": 2}, metadata={"annotations": revision})
    finished = {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}
    deployments.by("kube-controller-manager").patch_status(
        "acme",
        observedGeneration=scaled["metadata"]["generation"],
        replicas=2,
        updatedReplicas=1 if proof.startswith("none") else 2,
        conditions=[finished | {"lastUpdateTime": pod_created}] * (proof == "condition"),
    )
    if proof in ("condition", "first revision"):
        cluster.of[kinds.POD].delete(pod)
    scene.wait(60)
    scene.restart()
    at = updated(scene)
    assert (stamp(at) <= pod_created) == (not proof.startswith("none"))
    if proof == "pod":
        cluster.of[kinds.POD].delete(pod)
        cluster.pod(acme)
        assert updated(scene) == at
