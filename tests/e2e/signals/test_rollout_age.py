import pytest
from pytest import approx

from tests.e2e.scene import owned_by, ready
from tests.lab import kinds


def age(scene):
    return scene.value("reconcile_rollout_age_seconds")


def states(scene):
    return {state: count for state, count in scene.series("reconcile_objects", "state").items() if count}


def suspects(scene):
    return set(scene.series("reconcile_object_state_info", "object_name", "state", "reason"))


@pytest.fixture
def operator(widgets):
    widgets.create("a", spec={})
    return widgets.by("operator")


def test_a_kind_without_objects_has_only_its_watch_series(scene, widgets):
    assert scene.value("reconcile_exporter_watch_up") == 1
    assert (age(scene), states(scene), scene.value("reconcile_passes_total")) == (None, {}, None)


def test_the_age_runs_from_the_witnessed_transition_until_it_converges(scene, operator):
    operator.patch_status("a", conditions=[ready()])
    assert (age(scene), states(scene)) == (0, {"converged": 1})

    # The condition's own time is years old: this operator does not keep it up.
    operator.patch_status("a", conditions=[ready("Unknown")])
    scene.wait(20)
    assert suspects(scene) == set()
    operator.patch_status("a", conditions=[ready("False", reason="Failed")])
    scene.wait(20)
    assert (age(scene), suspects(scene)) == (approx(40, abs=0.1), {("a", "failing", "Ready")})

    operator.patch_status("a", conditions=[ready()])
    assert (age(scene), suspects(scene), states(scene)) == (0, set(), {"converged": 1})


def test_after_a_restart_the_condition_dates_it(scene, operator):
    operator.patch_status("a", conditions=[ready("False", at=scene.now - 5000)])
    scene.restart()
    assert age(scene) == approx(5000, abs=2)


@pytest.mark.parametrize(
    "status",
    [
        {"status": "InProgress"},
        {"conditions": [{"type": "Ready", "status": "False"}]},
        {"conditions": [ready("False", lastTransitionTime="1970-01-01T00:00:00Z")]},
        {"conditions": [ready("False", lastTransitionTime="yesterday")]},
    ],
)
def test_else_the_manager_of_the_deciding_field_does(scene, operator, status):
    operator.patch_status("a", **status)
    scene.wait(5000)
    scene.restart()
    assert age(scene) == approx(5000, abs=10)


def test_a_time_in_the_future_makes_no_negative_age(scene, operator):
    operator.patch_status("a", conditions=[ready("False", lastTransitionTime="9999-01-01T00:00:00Z")])
    scene.restart()
    scene.wait(40)
    assert age(scene) == approx(40)


def test_a_relist_brings_the_state_up_to_date_and_keeps_ages(scene, widgets, operator):
    for name in ("b", "c", "d"):
        widgets.create(name, spec={})
    for name in "abcd":
        operator.patch_status(name, phase="Provisioning")
    scene.wait(100)
    scene.away = True
    operator.patch_status("a", attempts=2)
    operator.patch_status("b", phase="Ready")
    widgets.delete("c")
    widgets.delete("d")
    widgets.create("d", spec={})
    scene.relist()

    assert states(scene) == {"progressing": 1, "converged": 1, "unknown": 1}
    assert scene.series("reconcile_object_rollout_age_seconds", "object_name") == {"a": approx(100, abs=0.1)}


def test_a_run_that_is_simply_running_has_no_rollout_age(scene):
    runs = scene.define("TrainingJob")
    for name, phase in (("busy", "Running"), ("queued", "Pending")):
        runs.create(name, spec={})
        runs.by("operator").patch_status(name, phase=phase)
    scene.wait(7200)

    assert states(scene) == {"progressing": 2}
    assert {name for name, *_ in suspects(scene)} == {"queued"}


def test_a_held_deletion_ages_unless_it_is_paused(scene, widgets):
    finalizers = {"finalizers": ["example.com/cleanup"]}
    widgets.create("stuck", metadata=finalizers, spec={})
    widgets.create("held", metadata=finalizers | {"annotations": {"example.com/paused": "true"}}, spec={})
    widgets.delete("stuck")
    widgets.delete("held")
    scene.wait(5000)
    scene.restart()

    assert scene.series("reconcile_object_terminating_seconds", "object_name") == {"stuck": approx(5000, abs=10)}


def test_a_stopped_workload_does_not_excuse_a_stuck_deletion(scene, widgets):
    finalizers = {"finalizers": ["example.com/cleanup"]}
    paused = finalizers | {"annotations": {"example.com/paused": "true"}}
    widgets.create("disabled", metadata=finalizers, spec={"enabled": False})
    widgets.create("suspended", metadata=finalizers, spec={"suspend": True})
    widgets.create("stopped", metadata=finalizers, spec={})
    widgets.by("operator").patch_status("stopped", phase="Stopped")
    widgets.create("held", metadata=paused, spec={"suspend": True})
    assert states(scene) == {"paused": 4}

    stuck = ("disabled", "suspended", "stopped")
    for name in (*stuck, "held"):
        widgets.delete(name)
    scene.wait(5000)
    assert states(scene) == {"terminating": 3, "paused": 1}
    ages = scene.series("reconcile_object_terminating_seconds", "object_name")
    assert ages == dict.fromkeys(stuck, approx(5000, abs=10))

    widgets.patch("held", metadata={"annotations": {"example.com/paused": None}})
    assert states(scene) == {"terminating": 4}


def test_suspects_are_capped_worst_first_and_every_kind_gets_a_turn(scene, widgets):
    gadgets = scene.define("Gadget")
    scene.restart(suspects={"per_kind": 3, "in_all": 3})
    for resource, names in ((widgets, "abcde"), (gadgets, "z")):
        for name in names:
            resource.create(name, spec={})
            resource.by("operator").patch_status(name, phase="Failed")
    scene.wait(31)

    assert set(scene.series("reconcile_object_rollout_age_seconds", "object_name")) == {"a", "b", "z"}
    assert scene.series("reconcile_exporter_suspects_dropped", "kind") == {"Widget": 3, "Gadget": 0}


def test_patience_and_silences(scene, widgets, operator):
    scene.restart(
        patience=[{"kind": "widget.*", "wait": "3h", "faults": ["rollout"]}], silences=[{"name": "scratch-*"}]
    )
    widgets.create("scratch-1", spec={})
    for name in ("a", "scratch-1"):
        operator.patch_status(name, phase="Provisioning")
    scene.wait(3 * 3600 - 1)
    assert suspects(scene) == set()
    scene.wait(2)
    assert {name for name, *_ in suspects(scene)} == {"a"}


class TestChildRollout:
    @pytest.fixture
    def sets(self, scene, operator):
        sets = scene.built_in(kinds.STATEFUL_SET)
        template = {"metadata": {"labels": {"app": "a"}}, "spec": {"containers": [{"name": "db", "image": "db"}]}}
        spec = {"replicas": 2, "selector": {"matchLabels": {"app": "a"}}, "template": template}
        owner = operator.patch_status("a", conditions=[ready()])
        sets.by("operator").create("db", metadata=owned_by(owner), spec=spec)
        self.report(sets, updated=1)
        scene.wait(600)
        return sets

    def report(self, sets, updated):
        counts = {"replicas": 2, "readyReplicas": 2, "availableReplicas": 2, "updatedReplicas": updated}
        sets.by("kube-controller-manager").patch_status("db", observedGeneration=1, **counts)

    def test_holds_back_a_ready_owner_until_it_is_done(self, scene, sets):
        assert (age(scene), suspects(scene)) == (approx(600, abs=1), {("a", "progressing", "ChildRollout")})
        self.report(sets, updated=2)
        assert states(scene) == {"converged": 1}

    @pytest.mark.parametrize("child_listed_first", [False, True])
    def test_outlasts_a_restart(self, scene, sets, child_listed_first):
        scene.restart(order=reversed if child_listed_first else list)
        assert age(scene) == approx(600, abs=10)

    def test_ends_with_the_child(self, scene, sets):
        sets.delete("db")
        assert states(scene) == {"converged": 1}

    def test_is_withheld_while_the_child_cannot_be_seen(self, scene, sets):
        scene.streams[sets.kind].down("forbidden")
        assert (age(scene), states(scene)) == (0, {"unknown": 1})
        scene.relist()
        assert age(scene) == approx(600, abs=10)
