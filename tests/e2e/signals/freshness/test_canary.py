"""What a canary's change and its answer mean. tests/e2e/daemon has the daemon make the change."""

import itertools

import pytest
from pytest import approx

from exporter.config.canary import CANARY_MANAGER
from tests.e2e.scene import GROUP, owned_by, ready, stamp
from tests.lab import kinds


@pytest.fixture
def operator(widgets):
    widgets.create("canary", spec={"size": 1})
    widgets.by("operator").patch_status("canary", conditions=[ready()], seen=stamp(1_700_000_000))
    return widgets.by("operator")


@pytest.fixture
def configure(scene, widgets, operator):
    def configure(**change):
        scene.restart(canaries=[{"kind": f"widget.{GROUP}", "namespace": scene.namespace, "name": "canary", **change}])
        (probe,) = scene.assembly.canaries
        return lambda: widgets.by(CANARY_MANAGER).patch("canary", **probe.patch(scene.now))

    return configure


def pending(scene):
    return scene.series("reconcile_object_pending_seconds", "evidence")


@pytest.mark.parametrize("change", [{"field": "spec.note"}, {"annotation": "example.com/poke"}])
def test_it_waits_from_the_first_unanswered_change(scene, operator, configure, change):
    poke = configure(**change)
    for _ in range(2):
        poke()
        scene.wait(120)
    assert pending(scene) == {"canary": approx(240, abs=1)}

    operator.patch_status("canary", handled=1)
    assert pending(scene) == {}
    assert scene.value("reconcile_last_answer_timestamp_seconds") == scene.now
    assert scene.value("reconcile_reaction_seconds").sum == approx(240, abs=1)


def test_a_reported_generation_is_the_answer_and_is_timed_once(scene, operator, configure):
    operator.patch_status("canary", observedGeneration=1)
    configure(field="spec.note")()
    scene.wait(60)
    assert set(pending(scene)) == {"canary"}

    operator.patch_status("canary", observedGeneration=2)
    assert pending(scene) == {}
    assert scene.value("reconcile_reaction_seconds").sum == approx(60, abs=1)


def test_a_change_to_a_child_is_an_answer(scene, operator, configure):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    accounts.create("child", metadata=owned_by(configure(field="spec.note")()))
    scene.wait(60)
    assert pending(scene) == {}


@pytest.mark.parametrize("beats", [False, True])
def test_a_time_that_moves_is_an_answer_unless_it_also_moves_unasked(scene, operator, configure, beats):
    poke = configure(annotation="example.com/poke")
    if beats:
        operator.patch_status("canary", seen=stamp(scene.now - 30))
    poke()
    operator.patch_status("canary", seen=stamp(scene.now))
    scene.wait(60)
    assert bool(pending(scene)) is beats


@pytest.mark.parametrize("delay", [1, 20])
def test_one_unasked_write_does_not_discredit_later_answers(scene, operator, configure, delay):
    poke = configure(annotation="example.com/poke")
    operator.patch_status("canary", seen=stamp(scene.now))
    for _ in range(2):
        poke()
        scene.wait(delay)
        operator.patch_status("canary", seen=stamp(scene.now))
        scene.wait(120 - delay)
    assert pending(scene) == {}


@pytest.mark.parametrize("listens", [False, True])
def test_a_status_that_moves_anyway_answers_only_by_keeping_time(scene, operator, configure, listens):
    poke = configure(annotation="example.com/poke")
    counts = itertools.count()
    operator.patch_status("canary", load=next(counts))
    for _ in range(3):
        poke()
        if listens:
            operator.patch_status("canary", load=next(counts))
        for _ in range(4):
            scene.wait(25)
            operator.patch_status("canary", load=next(counts))
    assert pending(scene) == ({} if listens else {"canary": approx(300, abs=1)})


def test_an_answer_may_come_in_slow_steps(scene, operator, configure):
    poke = configure(field="spec.note")
    for _ in range(3):
        poke()
        for phase in ("Updating", "Ready"):
            scene.wait(20)
            operator.patch_status("canary", phase=phase)
        scene.wait(80)
        assert pending(scene) == {}


def test_a_childs_event_may_overtake_the_change_that_it_answers(scene, operator, configure):
    accounts = scene.built_in(kinds.SERVICE_ACCOUNT).by("operator")
    accounts.create("child", metadata=owned_by(operator.get("canary")))
    poke = configure(field="spec.note")
    scene.held = held = []
    poke()
    accounts.patch("child", metadata={"labels": {"seen": "1"}})
    scene.held = None
    for deliver in reversed(held):
        deliver()
    scene.wait(60)
    assert pending(scene) == {}

    poke()
    scene.wait(60)
    assert set(pending(scene)) == {"canary"}


def test_values_are_set_in_turn_and_undoing_them_is_no_fight(scene, widgets, configure):
    poke = configure(field="spec.size", values=[1, 2, 3])
    assert [poke()["spec"]["size"] for _ in range(4)] == [2, 3, 1, 2]

    for _ in range(30):
        widgets.by("gitops").patch("canary", spec={"size": 1})
        poke()
        scene.wait(5)
    assert scene.series("reconcile_field_recent_reverts", "manager") == {}
    assert CANARY_MANAGER not in scene.series("reconcile_field_changes_total", "manager")
