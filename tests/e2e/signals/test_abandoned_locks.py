"""Operators that elect a leader for life, with and without a watch on ConfigMaps."""

import pytest
from pytest import approx

from tests.e2e.operators.cluster import OperatorCluster
from tests.e2e.scene import owned_by
from tests.lab import kinds


class Acme:
    """An operator with two Ready Pods, no Lease, and the Widget `a`, which reports no generation."""

    def __init__(self, cluster, widgets):
        self.cluster, self.scene, self.pods = cluster, cluster.scene, cluster.of[kinds.POD]
        self.operator = widgets.by("acme")
        workload = cluster.install("acme")
        self.leader, self.standby = cluster.pod(workload), cluster.pod(workload)
        widgets.create("a", spec={"size": 1})
        self.operator.patch_status("a", phase="Running")
        self.scene.wait(60)
        assert cluster.tracked() == {"acme"}

    def evict(self, pod=None, phase="Failed"):
        self.pods.by("kubelet").patch_status(pod or self.leader, phase=phase, conditions=[])


@pytest.fixture
def acme(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield Acme(cluster, widgets)


@pytest.fixture
def locks(scene, acme):
    config_maps = scene.built_in(kinds.CONFIG_MAP)
    config_maps.create("acme-lock", metadata=owned_by(acme.pods.get(acme.leader)))
    return config_maps


def abandoned(scene):
    scene.wait(40)
    return scene.series("reconcile_operator_lock_abandoned_seconds", "lock")


def pending(scene):
    scene.wait(40)
    return set(scene.series("reconcile_object_pending_seconds", "object_name"))


@pytest.mark.parametrize("end", ["Failed", "Succeeded", "terminating"])
def test_a_dead_holder_shows_until_its_lock_goes(scene, acme, locks, end):
    assert abandoned(scene) == {}
    if end == "terminating":
        acme.pods.patch(acme.leader, metadata={"finalizers": ["example.com/hold"]})
        acme.pods.delete(acme.leader)
    else:
        acme.evict(phase=end)
        assert abandoned(scene) == {"acme-lock": approx(40, abs=1)}
    scene.restart(order=reversed)
    assert abandoned(scene)["acme-lock"] > 80

    locks.delete("acme-lock")
    assert abandoned(scene) == {}


@pytest.mark.parametrize("excuse", ["a lease", "a status write", "a newer lock", "blind"])
def test_what_excuses_it(scene, acme, locks, excuse):
    acme.evict()
    assert abandoned(scene)
    if excuse == "a lease":
        acme.cluster.renew(acme.standby)
    elif excuse == "a status write":
        acme.operator.patch_status("a", members=2)
    elif excuse == "a newer lock":
        locks.create("acme-lock-v2", metadata=owned_by(acme.pods.get(acme.standby)))
    else:
        scene.streams[locks.kind].down("forbidden")
    assert abandoned(scene) == {}


def test_a_dead_standby_and_its_scratch_data_are_nothing(scene, widgets, acme, locks):
    locks.create("scratch", metadata=owned_by(acme.pods.get(acme.standby)), data={"a": "b"})
    locks.delete("acme-lock")
    acme.evict(acme.standby)
    widgets.patch("a", spec={"size": 2})
    assert (abandoned(scene), pending(scene)) == ({}, set())


def test_under_a_dead_lock_any_edit_waits_until_the_lock_goes(scene, widgets, acme, locks):
    acme.evict()
    widgets.patch("a", spec={"note": "new"})
    assert pending(scene) == {"a"}
    locks.delete("acme-lock")
    assert pending(scene) == set()


class TestWithoutConfigMaps:
    @pytest.mark.parametrize(
        ("evicted", "field", "expected"), [(True, "size", {"a"}), (True, "note", set()), (False, "size", set())]
    )
    def test_only_an_edit_that_calls_for_work_waits(self, scene, widgets, acme, evicted, field, expected):
        if evicted:
            acme.evict()
        widgets.patch("a", spec={field: 2})
        assert (abandoned(scene), pending(scene)) == ({}, expected)

    @pytest.mark.parametrize(("field", "answered", "expected"), [("note", True, {"a"}), ("size", False, set())])
    def test_one_earlier_edit_says_which_do(self, scene, widgets, acme, field, answered, expected):
        widgets.patch("a", spec={field: 2})
        if answered:
            acme.operator.patch_status("a", done=2)
        scene.wait(90)
        acme.evict()
        widgets.patch("a", spec={field: 3})
        assert pending(scene) == expected

    @pytest.mark.parametrize("on_a_child", [False, True])
    def test_an_answer_ends_the_wait(self, scene, widgets, acme, on_a_child):
        accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("acme")
        acme.evict()
        owner = widgets.patch("a", spec={"size": 2})
        if on_a_child:
            accounts.create("child", metadata=owned_by(owner))
        else:
            acme.operator.patch_status("a", done=2)
        assert pending(scene) == set()
