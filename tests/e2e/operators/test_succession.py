"""An operator that is deleted or loses its rights keeps its kinds, until another really takes over."""

import pytest

from exporter.findings.rules.operator_down import RULES
from exporter.findings.sample_history import SampleHistory
from exporter.operators.inference import RECENTLY_DELETED_SECONDS
from exporter.operators.succession import LAST_WRITES_SECONDS
from exporter.thresholds import Thresholds
from tests.e2e.operators.cluster import STATUS, OperatorCluster, rule
from tests.e2e.scene import GROUP, stamp
from tests.lab import kinds

NAMED = {"Widget": "acme"}
OTHER_PROGRAM = [{"name": "app", "image": "other:1"}]


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


@pytest.fixture
def binding(cluster, widgets):
    """That of the operator acme, which leads, has a ready Pod, and has answered a Widget as `manager`."""
    binding = cluster.bind(cluster.role(STATUS), "acme")
    cluster.renew(cluster.pod(cluster.workload("acme")), manager="manager")
    widgets.by("manager").patch_status(widgets.create("main", spec={"size": 1}), phase="Ready")
    assert cluster.operators() == NAMED
    return binding


def is_down(scene):
    scene.index.tick()
    return scene.assembly.operators.is_down(scene.index.kinds[GROUP, "Widget"])


def on_page(scene):
    history = SampleHistory({})
    history.add(scene.assembly.read(), scene.now)
    return {each.labels["operator"]: each.detail for each in RULES[0].measure(history, Thresholds())}


@pytest.mark.parametrize("end", ["objects", "definition"])
@pytest.mark.parametrize("stated", [False, True])
def test_a_deleted_operator_is_down_while_its_objects_remain(scene, widgets, cluster, binding, stated, end):
    scene.restart(operators=[{"kind": "Widget", "namespace": scene.namespace, "name": "acme"}] * stated)
    assert not is_down(scene)
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    scene.wait(3600)
    scene.relist()
    assert (cluster.operators(), is_down(scene)) == (NAMED, True)
    assert scene.series("reconcile_operator_pods", "ready") == {"true": 0, "false": 0}
    assert on_page(scene) == {"acme": "It has been deleted, and its custom resources remain"}
    if end == "objects":
        widgets.delete("main")
    else:
        scene.streams[widgets.kind].close()
    assert (cluster.operators(), on_page(scene)) == ({}, {})


@pytest.mark.parametrize("blind", [kinds.DEPLOYMENT, kinds.POD], ids=lambda kind: kind.name)
def test_an_operator_without_a_ready_pod_is_down_only_while_that_can_be_seen(scene, cluster, blind):
    assert not is_down(scene)
    cluster.pod(cluster.install("acme"), ready=False)
    assert is_down(scene)
    scene.streams[blind].down("forbidden")
    assert not is_down(scene)


def test_a_deleted_operator_is_not_down_while_its_objects_cannot_be_seen(scene, widgets, cluster, binding):
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    scene.streams[widgets.kind].down("forbidden")
    assert (is_down(scene), on_page(scene)) == (False, {})


@pytest.mark.parametrize("name", ["acme", "renamed"])
def test_an_upgrade_that_deletes_it_first_ends_with_the_successor(scene, cluster, binding, name):
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert is_down(scene)
    cluster.pod(cluster.workload(name, account="acme", containers=OTHER_PROGRAM))
    assert (cluster.operators(), on_page(scene)) == ({"Widget": name}, {})


@pytest.mark.parametrize("rules", [STATUS, [rule("*")]], ids=["same rights", "ranks lower"])
def test_so_does_one_that_makes_the_successor_first(scene, cluster, binding, rules):
    cluster.pod(cluster.install("renamed", rules))
    assert cluster.operators() == NAMED
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert (cluster.operators(), on_page(scene)) == ({"Widget": "renamed"}, {})


@pytest.mark.parametrize(("overlap", "expected"), [(60, "renamed"), (7200, "acme")])
def test_another_program_is_the_successor_if_it_came_just_before(scene, cluster, binding, overlap, expected):
    scene.wait(7200)
    cluster.install("renamed", [rule("*")], containers=OTHER_PROGRAM)
    scene.wait(overlap)
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert cluster.operators() == {"Widget": expected}


@pytest.mark.parametrize("loss", ["workload", "binding", "verb"])
def test_a_bystander_takes_over_only_by_writing(scene, widgets, cluster, binding, loss):
    cluster.install("sibling", [rule("*")], containers=OTHER_PROGRAM)
    assert cluster.operators() == NAMED
    if loss == "workload":
        cluster.of[kinds.DEPLOYMENT].delete("acme")
    elif loss == "binding":
        cluster.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    else:
        cluster.of[kinds.CLUSTER_ROLE].patch(binding["roleRef"]["name"], rules=STATUS[1:])
    scene.wait(3600)
    assert cluster.operators() == NAMED
    widgets.by("sibling").patch_status("main", phase="Mine")
    assert cluster.operators() == {"Widget": "sibling"}


def test_an_operator_without_rights_keeps_its_name_and_its_pods(scene, cluster, binding):
    cluster.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    scene.wait(7200)
    assert (cluster.operators(), is_down(scene)) == (NAMED, False)
    assert scene.value("reconcile_operator_pods", ready="true") == 1


@pytest.mark.parametrize(("after", "down"), [(5, True), (LAST_WRITES_SECONDS + 60, False)])
def test_status_written_long_after_the_deletion_shows_an_unseen_successor(
    scene, widgets, cluster, binding, after, down
):
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert is_down(scene)
    scene.wait(after)
    written = widgets.by("manager").patch_status("main", phase="Again")
    # The server's clock does not follow the scene's.
    entries = [entry | {"time": stamp(scene.now)} for entry in written["metadata"]["managedFields"]]
    metadata = written["metadata"] | {"managedFields": entries, "resourceVersion": "0"}
    scene.saw(widgets.kind, written | {"metadata": metadata})
    assert is_down(scene) == down


@pytest.mark.parametrize("lacking", [None, "lease", "binding", "recency", "same manager"])
def test_after_a_restart_only_a_leftover_lease_and_rights_together_tell(scene, widgets, cluster, binding, lacking):
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    if lacking == "lease":
        cluster.of[kinds.LEASE].delete("lock")
    elif lacking == "binding":
        cluster.of[kinds.CLUSTER_ROLE_BINDING].delete(binding["metadata"]["name"])
    elif lacking == "recency":
        scene.now += RECENTLY_DELETED_SECONDS + 60
    elif lacking == "same manager":
        widgets.by("laptop").patch_status("main", phase="Mine")
    scene.restart()
    assert (cluster.operators(), is_down(scene)) == (({}, False) if lacking else (NAMED, True))


@pytest.mark.parametrize(("name", "found"), [("acme-operator", True), ("postgres", False), ("manager", False)])
def test_after_a_restart_an_operator_without_rights_is_known_by_its_name(widgets, cluster, name, found):
    cluster.workload(name)
    widgets.by(name).patch_status(widgets.create("main", spec={"size": 1}), phase="Ready")
    assert cluster.operators() == ({"Widget": name} if found else {})


def test_a_namesake_in_another_namespace_is_no_successor(scene, widgets, cluster):
    cluster.install("acme-operator")
    cluster.workload("acme-operator", namespace=scene.client.namespace(f"{scene.namespace}-other"))
    widgets.by("acme-operator").patch_status(widgets.create("main", spec={"size": 1}), phase="Ready")
    assert cluster.operators() == {"Widget": "acme-operator"}
    cluster.of[kinds.DEPLOYMENT].delete("acme-operator")
    assert scene.series("reconcile_operator_info", "operator_namespace") == {scene.namespace: 1}
    scene.restart()
    assert cluster.operators() == {}
