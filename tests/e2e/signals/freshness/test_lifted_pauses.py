import pytest

from tests.e2e.scene import owned_by, ready, stamp
from tests.lab import kinds

IGNORED = {("a", "pause")}
RUNNING = {"phase": "Running", "conditions": [ready()]}


def pending(scene):
    scene.wait(40)
    return set(scene.series("reconcile_object_pending_seconds", "object_name", "evidence"))


def annotate(widgets, value, key="paused"):
    widgets.patch("a", metadata={"annotations": {f"example.com/{key}": value}})


def with_condition(name, status, reason):
    return {"conditions": [ready(), {"type": name, "status": status, "reason": reason}]}


@pytest.fixture
def operator(widgets):
    widgets.create("a", spec={"size": 1})
    widgets.by("operator").patch_status("a", **RUNNING)
    return widgets.by("operator")


@pytest.fixture
def acknowledged(widgets, operator):
    annotate(widgets, "true")
    operator.patch_status("a", phase="Paused")


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ({"phase": "Paused"}, IGNORED),
        ({"paused": True}, IGNORED),
        (with_condition("ReconciliationPaused", "True", "Asked"), IGNORED),
        (with_condition("Synced", "False", "ReconcilePaused"), IGNORED),
        ({}, set()),
        ({"members": 3}, set()),
        ({"pauseCount": 1, "lastPausedTime": stamp(1_700_000_000), "lastState": "Paused", "paused": False}, set()),
        (with_condition("Paused", "False", "Paused"), set()),
        (with_condition("Synced", "False", "NotPaused"), set()),
        ({"conditions": [7, {"type": 7}, {"type": "Odd", "reason": ["Paused"]}]}, set()),
    ],
)
def test_an_answer_is_due_only_where_the_status_names_the_pause(scene, widgets, operator, status, expected, restarts):
    annotate(widgets, "true")
    operator.patch_status("a", **status)
    if restarts:
        scene.restart()
    assert pending(scene) == set()
    annotate(widgets, None)
    assert pending(scene) == expected
    assert not scene.index.observer_errors.counts

    operator.patch_status("a", paused=None, resumed=1, **RUNNING)
    assert pending(scene) == set()


@pytest.mark.parametrize("profiled", [False, True])
def test_an_annotation_that_no_convention_knows(scene, widgets, operator, profiled):
    profile = {"group": "*", "kind": "Widget", "paused": [{"annotation": "example.com/paused-replicas"}]}
    scene.restart(profiles=[profile] * profiled)
    annotate(widgets, "0", "paused-replicas")
    operator.patch_status("a", pausedReplicaCount=0)
    assert pending(scene) == set()
    annotate(widgets, None, "paused-replicas")
    assert pending(scene) == IGNORED


@pytest.mark.parametrize(
    ("field", "paused", "resumed", "expected"),
    [("suspend", True, False, IGNORED), ("runStrategy", "Halted", "Manual", set())],
)
def test_a_switch_in_the_spec_counts_and_a_mode_does_not(scene, widgets, operator, field, paused, resumed, expected):
    widgets.patch("a", spec={field: paused})
    operator.patch_status("a", phase="Stopped")
    widgets.patch("a", spec={field: resumed})
    assert pending(scene) == expected


@pytest.mark.parametrize(("phase", "restarts"), [("Paused", False), ("Stopped", True)])
def test_not_where_the_status_has_another_reason_to_say_so(scene, widgets, operator, phase, restarts):
    operator.patch_status("a", phase=phase)
    annotate(widgets, "true")
    if restarts:
        scene.restart()
    annotate(widgets, None)
    assert pending(scene) == set()


def test_a_current_generation_does_not_hide_it_and_nor_do_heartbeats_or_nudges(scene, widgets, operator, acknowledged):
    operator.patch_status("a", observedGeneration=1, seen=stamp(scene.now))
    annotate(widgets, "false")
    operator.patch_status("a", seen=stamp(scene.now + 9))
    annotate(widgets.by("kubectl-annotate"), "1", "nudge")
    assert pending(scene) == IGNORED


def test_not_while_another_pause_remains(scene, widgets, acknowledged):
    annotate(widgets, "2", "paused-replicas")
    annotate(widgets, None)
    assert pending(scene) == set()


def test_not_under_a_paused_owner(scene, widgets, acknowledged):
    widgets.patch("a", metadata=owned_by(scene.define("Pool").create("all", spec={"paused": True})))
    annotate(widgets, None)
    assert pending(scene) == set()


@pytest.mark.parametrize("ending", ["child", "paused again", "unseen write", "deleted"])
def test_what_else_ends_the_wait(scene, widgets, operator, acknowledged, ending):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    annotate(widgets, None)
    assert pending(scene) == IGNORED
    if ending == "child":
        accounts.create("child", metadata=owned_by(widgets.get("a")))
    elif ending == "paused again":
        annotate(widgets, "true")
    elif ending == "deleted":
        widgets.delete("a")
    else:
        scene.away = True
        operator.patch_status("a", members=2)
        scene.relist()
    assert pending(scene) == set()
