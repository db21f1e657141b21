"""What the signals have learnt outlasts a kill, under the shipped thresholds. The incident suite has further cases."""

import asyncio

import pytest

from exporter.history.model import Ending, EntryType
from exporter.objects.fields import FieldTree
from tests.bench.databases import stamp
from tests.lab import kinds
from tests.unit.history.world import WIDGET, World

MINUTE, HOUR = 60, 3600
PENDING = "reconcile_object_pending_seconds"
MISSING = "reconcile_child_missing_seconds"


def ready(world, holds=True, reason="Done", **more):
    condition = {"type": "Ready", "status": str(holds), "reason": reason, "lastTransitionTime": stamp(world.now)}
    return {"conditions": [condition], **more}


def started(world, **status):
    world.put("a", spec={"size": 0}, status=status or ready(world))
    world.put("a-web", kind=kinds.SERVICE, owner="a", spec={"ports": [80]})
    world.wait(HOUR)
    return world.start()


def teach_that_edits_are_answered(world):
    for size in (1, 2):
        world.put("a", spec={"size": size})
        world.wait(1)
        world.put("a", status={"phase": "Ready", "size": size})
        world.wait(20)


def ignored_edit(world):
    started(world, phase="Ready")
    teach_that_edits_are_answered(world)
    world.put("a", spec={"size": 3})
    world.wait(15 * MINUTE, step=MINUTE)
    (finding,) = world.findings(status="open")
    return finding


def test_an_ignored_edit_goes_on_ageing(world):
    finding = ignored_edit(world)
    world.restart(after=2 * HOUR)
    assert world.values(PENDING) == {"a": pytest.approx(2 * HOUR + 15 * MINUTE, abs=2)}
    assert [(each.id, each.began) for each in world.findings(status="open")] == [(finding.id, finding.began)]


@pytest.mark.parametrize(
    "answer",
    [
        lambda world: world.put("a", status={"phase": "Ready", "size": 3}),
        lambda world: world.put("a-web", kind=kinds.SERVICE, owner="a", spec={"ports": [81]}),
        lambda world: world.delete("a-web", kinds.SERVICE),
        lambda world: world.put("a", spec={"size": 2}),
    ],
    ids=["status", "child written", "child deleted", "taken back"],
)
def test_an_edit_that_may_have_been_answered_in_the_gap_ends(world, answer):
    ignored_edit(world)
    world.kill()
    world.wait(5)
    answer(world)
    world.start()
    assert world.values(PENDING) == {}
    assert [each.ending for each in world.findings()] == [Ending.IN_GAP]


def test_which_edits_are_answered_need_not_be_learnt_again(world):
    started(world, phase="Ready")
    teach_that_edits_are_answered(world)
    world.restart()
    world.put("a", spec={"size": 3})
    world.wait(MINUTE)
    assert world.values(PENDING) == {"a": MINUTE}


def test_a_lag_dates_from_the_first_edit_and_not_the_last(world):
    started(world, phase="Ready", observedGeneration=1)
    for size in (1, 2):
        world.put("a", spec={"size": size})
        world.wait(4 * MINUTE, step=MINUTE)
    world.restart(after=19)
    assert world.values(PENDING) == {"a": 8 * MINUTE + 20}


@pytest.mark.parametrize(("gap", "age"), [(19, 30 * MINUTE + 20), (5 * HOUR, 1)])
def test_an_age_that_the_operator_restamps_outlasts_only_a_brief_gap(world, gap, age):
    started(world)
    for _ in range(30):
        world.put("a", status=ready(world, False, "ReconcileError"))
        world.wait(MINUTE, step=MINUTE)
    world.kill()
    world.wait(gap)
    world.put("a", status=ready(world, False, "ReconcileError"))
    world.start()
    assert world.rig.scrape().value("reconcile_rollout_age_seconds") == age


def test_a_wait_goes_on_through_a_restart_and_is_not_skipped(world):
    started(world)

    def flap(turns):
        for _ in range(turns):
            world.put("a", status=ready(world, False, "ReconcileError"))
            world.wait(MINUTE, step=30)
            world.put("a", status=ready(world))
            world.wait(2 * MINUTE, step=30)

    # The fifth relapse comes after 12 minutes, and the alert waits for 30 more.
    flap(10)
    world.restart()
    assert world.values("reconcile_object_recent_relapses") == {"a": 10}
    flap(3)
    assert world.findings() == []
    flap(2)
    assert [each.alert for each in world.findings()] == ["OperatorFlapping"]


def test_a_heartbeats_pace_need_not_be_learnt_again(world):
    started(world, phase="Ready", reconciledAt=stamp(world.now))
    for _ in range(8):
        world.put("a", status={"phase": "Ready", "reconciledAt": stamp(world.now)})
        world.wait(3 * MINUTE, step=MINUTE)
    world.restart()
    world.wait(HOUR, step=MINUTE)
    assert [(each.alert, each.labels["field"]) for each in world.findings()] == [
        ("OperatorOverdue", "status.reconciledAt")
    ]


def test_a_loop_is_a_fault_at_once_after_a_restart(world):
    started(world)

    def loop(seconds):
        for second in range(seconds):
            world.now += 1
            world.put("a", status=ready(world))
            if second % 10 == 9:
                world.wait(0.001)

    loop(MINUTE)
    world.kill()
    loop(20)
    world.start()
    assert [(each.rule.alert, each.standing) for each in world.evaluator.findings] == [("OperatorHotLoop", "fault")]


def lost_child(world):
    started(world).delete("a-web", kinds.SERVICE)
    world.wait(20 * MINUTE, step=MINUTE)
    world.kill()
    world.wait(MINUTE)


def test_a_child_that_was_replaced_under_another_name_is_not_missing(world):
    lost_child(world)
    world.put("a-www", kind=kinds.SERVICE, owner="a", spec={"ports": [80]})
    assert world.start().values(MISSING) == {}


def test_a_note_waits_for_its_kind_even_through_another_restart(world):
    lost_child(world)
    world.start(blind_to=[WIDGET]).wait(MINUTE)
    assert [each.ended for each in world.findings()] == [None]
    world.kill()
    world.start(blind_to=[WIDGET]).wait(MINUTE)
    world.relist(WIDGET)
    world.wait(20)
    assert world.values(MISSING)["a"] > 23 * MINUTE
    assert [each.ended for each in world.findings()] == [None]
    spans = [each.type for each in world.timeline("a").entries if each.type in (EntryType.GAP, EntryType.BLIND)]
    assert spans == [EntryType.GAP, EntryType.BLIND, EntryType.GAP, EntryType.BLIND]


def test_a_silence_that_was_added_meanwhile_holds(world):
    lost_child(world)
    world.configure(silences=[{"kind": "Service"}])
    assert world.start().values(MISSING) == {}


@pytest.mark.parametrize(
    "keys",
    [
        ("spec", "replicas"),
        ("metadata", "annotations", "example.com/a.b"),
        ("spec", "selector", "matchLabels", "app.kubernetes.io/name"),
        ("spec", "containers", None, "args", None),
        ("status", "nodes", "10.0.0.1", "phase"),
    ],
)
def test_a_stored_path_leads_to_its_field_whether_or_not_an_object_has_it_yet(keys):
    def walk(tree):
        field = tree.root
        for key in keys:
            field = field.member(key) if key else field.element()
        return field

    seen, unseen = FieldTree(), FieldTree()
    field = walk(seen)
    assert seen.field_at(field.path) is field
    assert unseen.field_at(field.path) is walk(unseen)


def test_a_store_that_is_still_locked_at_the_start_is_taken_over_whole(world):
    finding, old = ignored_edit(world), world.history
    world.start().wait(MINUTE)
    assert (world.history.status.problem, world.values(PENDING)) == ("locked", {})
    asyncio.run(old.close())
    world.wait(20 * MINUTE, step=MINUTE)
    assert world.values(PENDING)["a"] > 36 * MINUTE
    assert [(each.id, each.ended) for each in world.findings()] == [(finding.id, None)]


def test_what_two_processes_both_saw_is_stored_once(tmp_path):
    both = [started(World(tmp_path)), started(World(tmp_path))]
    for late, each in enumerate(both):
        each.wait(late)
        each.put("a", status=ready(each, False, "BackendFailed"))
        each.wait(2 * HOUR, step=10 * MINUTE)
        each.put("a", status=ready(each))
        each.wait(20 * MINUTE, step=10 * MINUTE)
    both[0].kill()
    both[1].wait(30)
    assert (both[1].history.status.problem, len(both[1].findings())) == (None, 1)
    assert [each.cause for each in both[1].timeline("a").entries if each.cause] == ["BackendFailed"]


def test_an_open_findings_timeline_does_not_expire_while_its_kind_is_out_of_sight(world):
    ignored_edit(world)
    world.wait(8 * 24 * HOUR, step=24 * HOUR)
    world.kill()
    world.start(blind_to=[WIDGET]).wait(2 * MINUTE, step=MINUTE)
    assert ("spec.size",) in [each.paths for each in world.timeline("a").entries]


def test_a_fault_that_is_back_just_after_a_restart_is_the_same_finding(world):
    started(world).delete("a-web", kinds.SERVICE)
    world.wait(20 * MINUTE, step=MINUTE)
    (finding,) = world.findings()
    world.put("a", annotations={"reconcile-exporter/silence": "true"})
    world.wait(20)
    assert [each.ending for each in world.findings()] == [Ending.CLEARED]
    world.restart()
    world.put("a", annotations={})
    world.wait(20)
    assert [(each.id, each.ended) for each in world.findings()] == [(finding.id, None)]
