"""What a timeline holds, and that it stays short."""

import logging

from exporter.history.database import FIRST_ENTRIES, LAST_ENTRIES, Retention
from exporter.history.model import Ending, EntryType
from tests.lab import kinds
from tests.unit.history.test_memories import HOUR, MINUTE, ready, started
from tests.unit.history.world import WIDGET, World


def fight(world, rounds, apart):
    for _ in range(rounds):
        for manager, size in (("policy", 1), ("helm", 0)):
            world.put("a", by=manager, spec={"size": size})
            world.wait(apart, step=apart)


def test_it_begins_before_the_fault_and_goes_on_after_it(world):
    started(world)
    world.put("a", by="kubectl-edit", spec={"size": 1})
    world.put("a", status=ready(world, False, "Upgrading"))
    world.wait(10 * MINUTE, step=MINUTE)
    world.put("a", status=ready(world, False, "BackendFailed"))
    world.wait(HOUR, step=MINUTE)
    world.put("a", status=ready(world))
    world.wait(2 * HOUR, step=10 * MINUTE)
    world.restart()

    timeline = world.timeline("a")
    told = [(each.type, each.by or each.cause) for each in timeline.entries if each.part != "status"]
    assert told == [
        (EntryType.CREATED, ""),
        (EntryType.STATE, ""),
        (EntryType.WRITE, "kubectl-edit"),
        (EntryType.STATE, "Upgrading"),
        (EntryType.STATE, "BackendFailed"),
        (EntryType.STATE, ""),
        (EntryType.GAP, ""),
    ]
    (finding,) = timeline.findings
    assert (finding.cause, finding.ending, finding.ended - finding.began) == ("BackendFailed", Ending.CLEARED, 70 * 60)


def test_a_suspect_that_never_became_a_fault_is_forgotten_within_hours(world):
    started(world).put("a", status=ready(world, False, "Upgrading"))
    world.wait(MINUTE)
    world.put("a", status=ready(world))
    world.wait(5 * MINUTE, step=MINUTE)
    world.delete("a")
    assert world.timeline("a") is not None
    world.wait(2 * HOUR, step=HOUR)
    assert world.timeline("a") is None


def test_what_has_ended_expires_and_what_is_open_does_not(tmp_path):
    world = started(World(tmp_path, Retention(seconds=2 * HOUR)))
    fight(world, 3, apart=10)
    world.put("b", spec={}, status=ready(world))
    world.put("b-web", kind=kinds.SERVICE, owner="b", spec={})
    world.delete("b-web", kinds.SERVICE)
    world.wait(2 * HOUR, step=10 * MINUTE)
    assert {each.name: each.ending for each in world.findings()} == {"a": Ending.CLEARED, "b": None}
    world.wait(2 * HOUR, step=10 * MINUTE)
    assert [each.name for each in world.findings()] == ["b"]
    assert EntryType.CHILD_DELETED in [each.type for each in world.timeline("b").entries]
    assert all(each.is_inferred for each in world.timeline("a").entries)


def test_a_long_fight_keeps_its_beginning_and_its_end(world):
    began = started(world).now
    fight(world, 150, apart=6)
    entries = world.timeline("a").entries
    writes = [each for each in entries if each.type is EntryType.WRITE]
    (omitted,) = (each for each in entries if each.type is EntryType.OMITTED)
    assert len(entries) == FIRST_ENTRIES + LAST_ENTRIES + 1
    assert len(writes) + omitted.count == 300
    assert (writes[0].at, writes[-1].at) == (began, world.now - 6)


def test_a_heartbeat_is_one_entry(world):
    started(world).delete("a-web", kinds.SERVICE)
    for _ in range(50):
        world.wait(MINUTE, step=MINUTE)
        world.put("a", status=ready(world))
    assert [each.count for each in world.timeline("a").entries if each.type is EntryType.WRITE] == [50]


def test_a_finding_outlasts_a_short_blindness_and_says_so_after_a_long_one(world, caplog):
    caplog.set_level(logging.INFO)
    started(world).delete("a-web", kinds.SERVICE)
    world.wait(20 * MINUTE, step=MINUTE)
    for blind_for in (MINUTE, 10 * MINUTE):
        world.rig.break_watch(WIDGET)
        world.wait(blind_for, step=MINUTE)
        world.relist(WIDGET)
        world.wait(5 * MINUTE, step=MINUTE)
    assert [each.ending for each in world.findings()] == [None, Ending.OUT_OF_SIGHT]
    lines = [each.message for each in caplog.records if each.message.startswith("A finding")]
    assert lines == ["A finding began", "A finding ended", "A finding began"]


def test_without_a_folder_the_history_is_in_memory():
    world = started(World(None))
    fight(world, 3, apart=10)
    assert [each.alert for each in world.findings()] == ["OperatorFieldFight"]
    world.restart()
    assert world.findings() == []
