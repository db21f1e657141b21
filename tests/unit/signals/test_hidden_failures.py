"""Slow cycles, failure under good news and hung runs, at their real lengths under a clock that the test moves."""

import json
from functools import partial

import pytest
from msgspec import convert

from exporter.config import Config
from exporter.state.conditions import MAX_TYPES
from exporter.state.judge import Judge
from exporter.state.profile import Profile
from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, custom_kind, widget
from tests.lab import Kind, kinds
from tests.unit.signals.notes import carry_notes

KIND, CHILD = custom_kind(0), custom_kind(1)
BACKUP, UPLOAD = (Kind("bench.example.com", "v1", name, f"{name.lower()}s") for name in ("Backup", "VolumeBackup"))
FINE, BROKEN = ("Ready", "True", "Done"), ("Ready", "False", "ReconcileError")


def thing(*conditions, name="a", kind=KIND, since=START - 9000, generation=1, **metadata):
    listed = [
        {"type": type_, "status": holds, "reason": reason, "lastTransitionTime": stamp(since)}
        for type_, holds, reason in conditions
    ]
    status = {"conditions": listed, "observedGeneration": generation}
    return widget(kind, name, spec={"size": generation}, status=status, generation=generation, **metadata)


def listed(*objects, kind=KIND, **config):
    rig = Rig(convert(config, Config))
    rig.list(kind, objects)
    return rig


def by_name(rig, metric):
    scrape = rig.scrape()
    assert all(each.value for each in scrape.series("reconcile_exporter_signal_up"))
    assert not rig.assembly.index.observer_errors.counts
    return {each.labels["object_name"]: each.value for each in scrape.series(f"reconcile_object_{metric}")}


def ages(rig):
    return by_name(rig, "rollout_age_seconds")


def reason_of(rig):
    (state,) = rig.scrape().series("reconcile_object_state_info")
    return state.labels["reason"]


def cycle(rig, bad, broken_for, fine_for, turns, edited=False):
    """Returns the highest age seen at the end of a stretch."""
    highest = 0
    for turn in range(turns):
        generation = 2 + turn if edited else 1
        rig.send(KIND, "MODIFIED", thing(bad, generation=generation))
        rig.wait(broken_for)
        highest = max(highest, ages(rig).get("a", 0))
        rig.send(KIND, "MODIFIED", thing(FINE, generation=generation))
        rig.wait(fine_for)
    return highest


@pytest.mark.parametrize(
    ("bad", "broken_for", "fine_for", "age", "relapses"),
    [
        (BROKEN, 100, 59, 5 * 159 + 100, None),
        (BROKEN, 100, 60, 100, 6),
        (BROKEN, 20, 40, 0, 6),
        (BROKEN, 9, 200, 0, None),
        (("Ready", "False", "PodsNotReady"), 40, 200, 40, 6),
        (("Ready", "False", "Attaching"), 40, 1, 5 * 41 + 40, None),
        (("Ready", "False", "Updating"), 40, 20, 40, None),
        (("Ready", "Unknown", "Progressing"), 40, 1, 40, None),
        (("Ready", "False", "DependencyNotReady"), 40, 200, 40, None),
    ],
)
def test_a_cycle_gives_an_age_or_relapses_or_neither(bad, broken_for, fine_for, age, relapses):
    rig = listed(thing(FINE))
    assert cycle(rig, bad, broken_for, fine_for, 6) == age
    assert by_name(rig, "recent_relapses").get("a") == relapses


@pytest.mark.parametrize("fine_for", [1, 100])
def test_an_object_that_is_edited_each_time_neither_ages_nor_relapses(fine_for):
    rig = listed(thing(FINE))
    assert cycle(rig, BROKEN, 40, fine_for, 6, edited=True) == 40
    assert by_name(rig, "recent_relapses") == {}


def test_an_edit_of_its_workload_clears_an_objects_relapses():
    rig = listed(thing(FINE))
    status = {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "availableReplicas": 1}
    web = partial(widget, kinds.DEPLOYMENT, "web", status=status, owner=thing(FINE))
    rig.list(kinds.DEPLOYMENT, [web()])
    cycle(rig, BROKEN, 20, 100, 3)
    assert by_name(rig, "recent_relapses") == {"a": 3}
    rig.send(kinds.DEPLOYMENT, "MODIFIED", web(spec={"replicas": 2}, generation=2))
    assert by_name(rig, "recent_relapses") == {}


def test_an_age_runs_through_a_brief_convergence_and_ends_once_one_holds():
    rig = listed(thing(FINE))
    cycle(rig, BROKEN, 100, 10, 2)
    assert ages(rig) == {"a": 220}
    assert rig.scrape().value("reconcile_object_blame_info", cause="ReconcileError") == 1
    rig.wait(50)
    assert ages(rig) == {}


def test_relapses_count_for_an_hour_and_show_only_while_they_go_on():
    rig = listed(thing(FINE))
    cycle(rig, BROKEN, 20, 600, 9)
    assert by_name(rig, "recent_relapses") == {"a": 5}
    rig.wait(281)
    assert by_name(rig, "recent_relapses") == {}


def test_relapses_are_withheld_when_silenced_or_blind():
    silenced, blind = listed(thing(FINE), silences=[{"faults": ["flapping"]}]), listed(thing(FINE))
    for rig in (silenced, blind):
        cycle(rig, BROKEN, 20, 100, 3)
    blind.break_watch(KIND)
    assert by_name(silenced, "recent_relapses") == by_name(blind, "recent_relapses") == {}


def test_a_flapping_child_gives_way_to_its_flapping_owner():
    rig = listed(thing(FINE))
    for state in [FINE, BROKEN] * 3:
        rig.send(KIND, "MODIFIED", thing(state))
        rig.list(CHILD, [thing(state, name="child", kind=CHILD, owner=thing(FINE), since=rig.now)])
        rig.wait(100)
    assert by_name(rig, "recent_relapses") == {"a": 3}


WORKS, FAILS = ("Archiving", "True", "Success"), ("Archiving", "False", "ArchivingFailing")
LACKS = ("Archiving", "False", "BucketNotFound")


@pytest.mark.parametrize(
    ("before", "after", "is_reported"),
    [
        ([WORKS], FAILS, True),
        ([WORKS], LACKS, True),
        ([], FAILS, True),
        ([("RenewalFailed", "False", "Renewed")], ("RenewalFailed", "True", "Refused"), True),
        ([], LACKS, False),
        ([LACKS], LACKS, False),
        ([], ("RenewalFailed", "True", "Refused"), False),
        ([WORKS], ("Archiving", "False", "Disabled"), False),
        ([("LastBackupSucceeded", "True", "Done")], ("LastBackupSucceeded", "False", "BackupFailed"), False),
        ([("TestSuccess", "True", "Done")], ("TestSuccess", "False", "TestFailed"), False),
        ([("Upgradeable", "True", "Done")], ("Upgradeable", "False", "CheckFailed"), False),
    ],
)
def test_a_part_must_have_turned(before, after, is_reported):
    rig = listed(thing(FINE, *before))
    rig.send(KIND, "MODIFIED", thing(FINE, after, since=rig.now))
    rig.wait(40)
    assert by_name(rig, "failing_part_seconds") == ({"a": 40} if is_reported else {})
    assert ages(rig) == {}


def test_a_list_shows_a_failing_part_only_by_a_late_time_and_hard_words():
    rig = listed(
        thing(FINE, FAILS, name="turned", since=START - 4000),
        thing(FINE, FAILS, name="from the start"),
        thing(FINE, LACKS, name="warning", since=START - 4000),
    )
    assert by_name(rig, "failing_part_seconds") == {"turned": 4000}


@pytest.mark.parametrize(("nodes", "expected"), [(10, {"a": 4000}), (MAX_TYPES, {})])
def test_a_list_of_very_many_condition_types_is_data_and_has_no_failing_part(nodes, expected):
    data = [(f"node-{number}", "True", "Seen") for number in range(nodes)]
    obj = thing(FINE, FAILS, *data, since=START - 4000)
    # With it, an object whose conditions are not read is converged, and its parts are never looked at.
    del obj["status"]["observedGeneration"]
    assert by_name(listed(obj), "failing_part_seconds") == expected


def test_a_failing_part_outlasts_a_blink_gives_way_to_a_rollout_and_ends_with_its_recovery():
    rig = listed(thing(FINE, LACKS, name="other"), thing(FINE, WORKS))
    for ready, part, expected in (
        (FINE, LACKS, {"a": 40}),
        (BROKEN, LACKS, {}),
        (FINE, LACKS, {"a": 120}),
        (FINE, WORKS, {}),
    ):
        rig.send(KIND, "MODIFIED", thing(ready, part))
        rig.wait(40)
        assert by_name(rig, "failing_part_seconds") == expected


@pytest.mark.parametrize(("ignored", "expected"), [([], {"a": 4000}), (["Archiving"], {})])
def test_a_condition_that_a_profile_ignores_is_no_failing_part(ignored, expected):
    rig = Rig()
    profile = convert({"group": KIND.group, "kind": KIND.name, "ignore_conditions": ignored}, Profile)
    rig.assembly.index._judge = Judge([profile])
    rig.list(KIND, [thing(FINE, FAILS, ("Metrics", "False", "KindMissing"), since=START - 4000)])
    assert by_name(rig, "failing_part_seconds") == expected


def with_entries(ready=FINE, **entries):
    return widget(KIND, "a", status=thing(ready)["status"] | entries)


CONNECTORS = [{"name": "hunter2", "connector": {"state": "FAILED"}}, {"connector": {"state": "RUNNING"}}]


def test_a_listed_part_that_has_failed_counts_until_it_is_mended():
    rig = listed(with_entries(connectors=CONNECTORS))
    assert rig.scrape().value("reconcile_object_failing_part_seconds", condition="status.connectors") == 7200
    assert b"hunter2" not in rig.render()
    rig.send(KIND, "MODIFIED", with_entries(connectors=CONNECTORS[1:]))
    assert by_name(rig, "failing_part_seconds") == {}
    for entries in (CONNECTORS, CONNECTORS[:1]):
        rig.send(KIND, "MODIFIED", with_entries(connectors=entries))
        rig.wait(40)
    assert by_name(rig, "failing_part_seconds") == {"a": 80}


@pytest.mark.parametrize(
    "entries",
    [
        {"connectors": [{"state": "PAUSED"}]},
        {"connectors": [{"state": "Failed", "startTime": stamp(START)}]},
        {"connectors": [{"state": "Failed"}], "ready": BROKEN},
        {"backups": [{"state": "Failed"}]},
        {"lastUpgrade": {"state": "Failed"}},
        {"results": [{"status": "failed"}]},
        {"pods": [{"phase": "Failed"}]},
    ],
    ids=str,
)
def test_a_record_of_a_failure_is_no_failing_part(entries):
    assert by_name(listed(with_entries(**entries)), "failing_part_seconds") == {}


def retrying(prefix="kopf.zalando.org", phase="Created", **changes):
    progress = {"started": stamp(START - 4000), "delayed": stamp(START + 30), "retries": 60, "success": False}
    text = json.dumps(progress | {"failure": False, "message": "hunter2"} | changes)
    return widget(KIND, "a", status={"phase": phase}, annotations={f"{prefix}/create": text, "note": "retries"})


@pytest.mark.parametrize("prefix", ["kopf.zalando.org", "my-operator.example.com"])
def test_a_retried_handler_has_an_age_and_its_text_stays_inside(prefix):
    rig = listed(retrying(prefix))
    assert (ages(rig), reason_of(rig)) == ({"a": 4000}, "HandlerRetrying")
    assert b"hunter2" not in rig.render()
    rig.send(KIND, "MODIFIED", widget(KIND, "a", status={"phase": "Created"}))
    assert ages(rig) == {}


@pytest.mark.parametrize(
    "changes",
    [
        {"success": True},
        {"retries": 1},
        {"delayed": stamp(START - 601)},
        {"delayed": stamp(START + 7200)},
        {"phase": "Paused"},
        {"retries": "many"},
        {"started": "soon"},
    ],
    ids=str,
)
def test_other_progress_records_give_no_age(changes):
    assert ages(listed(retrying(**changes))) == {}


def test_with_no_next_attempt_given_the_retries_must_rise():
    rig = listed(retrying(delayed=None))
    assert ages(rig) == {}
    rig.send(KIND, "MODIFIED", retrying(delayed=None, retries=61))
    assert ages(rig) == {"a": 4000}
    rig.wait(601)
    assert ages(rig) == {}


OF_ORDERS = {"clusterName": "orders", "type": "full"}


def backup(name="a", phase="InProgress", *, kind=BACKUP, owner=None, took=100, **status):
    """Its status was last written two hours ago, `took` seconds after its creation."""
    made = stamp(START - 7200 - took)
    return widget(kind, name, spec=OF_ORDERS, status={"phase": phase, **status}, owner=owner, creationTimestamp=made)


def pod(phase, name="worker"):
    return widget(kinds.POD, name, status={"phase": phase}, owner=backup())


def beside_siblings(run, count=3, took=100):
    return listed(run, *(backup(f"done-{n}", "Completed", took=took) for n in range(count)), kind=BACKUP)


COUNTED = {"progress": {"itemsBackedUp": 412, "totalItems": 900}}


def test_counters_that_stand_still_give_an_age_until_they_move():
    rig = beside_siblings(backup(**COUNTED))
    assert (ages(rig), reason_of(rig)) == ({"a": 7200}, "CountersStill")
    rig.send(BACKUP, "MODIFIED", backup(progress={"itemsBackedUp": 413, "totalItems": 900}))
    # It has now been seen to pause for two hours.
    rig.wait(7200)
    assert ages(rig) == {}


@pytest.mark.parametrize(
    ("status", "siblings"),
    [
        ({}, {}),
        ({"active": 1, "progress": "1/2"}, {}),
        ({"progress": {"completedSteps": 1, "totalItems": 900}}, {}),
        ({"progress": "50%"}, {}),
        (COUNTED | {"message": "waiting for the snapshot"}, {}),
        (COUNTED, {"count": 2}),
        (COUNTED, {"took": 1500}),
    ],
    ids=str,
)
def test_a_long_run_is_not_hung_without_counters_and_quick_siblings(status, siblings):
    assert ages(beside_siblings(backup(**status), **siblings)) == {}


@pytest.mark.parametrize(("delegated", "expected"), [(False, {"a": 600}), (True, {})])
def test_a_percentage_that_moved_and_stopped_is_hung_unless_another_run_does_the_work(delegated, expected):
    rig = beside_siblings(backup(phase="New"))
    rig.list(kinds.POD, [pod("Running")])
    rig.list(UPLOAD, [backup("volume", kind=UPLOAD, owner=backup())] if delegated else [])
    for percent in range(4):
        rig.wait(10)
        rig.send(BACKUP, "MODIFIED", backup(progress=f"{percent}.5%"))
    rig.wait(600)
    assert ages(rig) == expected


@pytest.mark.parametrize(
    ("event", "status", "is_hung"),
    [
        ("MODIFIED", {}, True),
        ("DELETED", {}, True),
        ("MODIFIED", {"nodes": {"gate": {"type": "Suspend", "phase": "Running"}}}, False),
    ],
)
def test_a_run_whose_workers_have_ended_or_vanished_is_hung(event, status, is_hung):
    rig = listed(backup(**status), kind=BACKUP)
    rig.list(kinds.POD, [pod("Running"), pod("Succeeded", "first")] if event == "MODIFIED" else [pod("Running")])
    rig.list(CHILD, [widget(CHILD, "result", owner=backup())])
    rig.wait(100)
    assert ages(rig) == {}
    rig.send(kinds.POD, event, pod("Succeeded"))
    rig.wait(101)
    assert ages(rig) == ({"a": 100} if is_hung else {})
    rig.break_watch(kinds.POD)
    assert ages(rig) == {}


def test_a_new_worker_ends_the_age():
    rig = listed(backup(), kind=BACKUP)
    rig.list(kinds.POD, [pod("Failed")])
    rig.wait(100)
    assert reason_of(rig) == "WorkersEnded"
    rig.send(kinds.POD, "ADDED", pod("Running", "retry"))
    rig.wait(10)
    assert ages(rig) == {}


def application(name, state, **status):
    return widget(KIND, name, status={"applicationState": {"state": state}, **status})


@pytest.mark.parametrize("order", [list, reversed])
@pytest.mark.parametrize(
    ("state", "siblings", "driver", "expected"),
    [
        ("RUNNING", 1, "Succeeded", {"a": 100}),
        ("RUNNING", 1, "Running", {}),
        ("RUNNING", 0, "Succeeded", {}),
        ("READY", 1, "Succeeded", {}),
    ],
)
def test_a_kind_that_is_not_named_like_a_run_is_one_once_a_sibling_has_ended(order, state, siblings, driver, expected):
    done = application("done", "COMPLETED", terminationTime=stamp(START - 7200))
    rig = listed(*order([application("a", state), *[done] * siblings]))
    rig.list(kinds.POD, [widget(kinds.POD, "driver", status={"phase": driver}, owner=application("a", state))])
    rig.wait(101)
    assert ages(rig) == expected


def queued(name="next", phase="Waiting", **fields):
    usual = {"spec": OF_ORDERS, "creationTimestamp": stamp(START - 7200)}
    return widget(BACKUP, name, status={"phase": phase}, **usual | fields)


def test_a_queued_run_ages_only_from_when_its_turn_comes():
    rig = listed(backup(), queued(), kind=BACKUP)
    assert ages(rig) == {}
    rig.wait(1)
    rig.send(BACKUP, "MODIFIED", backup(phase="Completed"))
    rig.wait(100)
    assert ages(rig) == {"next": 100}


def test_a_queue_need_not_keep_its_order():
    rig = listed(backup(), queued(), queued("last", creationTimestamp=stamp(START - 60)), kind=BACKUP)
    rig.wait(1)
    rig.send(BACKUP, "MODIFIED", backup(phase="Completed"))
    rig.send(BACKUP, "MODIFIED", queued("last", "InProgress", creationTimestamp=stamp(START - 60)))
    rig.wait(100)
    assert ages(rig) == {}

    restarted = listed(queued(), queued("last", "InProgress", creationTimestamp=stamp(START - 60)), kind=BACKUP)
    assert ages(restarted) == {"next": 7200}
    carry_notes(rig, restarted)
    assert ages(restarted) == {}


@pytest.mark.parametrize(
    ("ahead", "behind", "pods"),
    [
        pytest.param(backup(took=-100), queued(), [], id="overtaken"),
        pytest.param(backup(took=86_400), queued(), [], id="behind a run of over a day"),
        pytest.param(backup(), queued(namespace="other"), [], id="in another namespace"),
        pytest.param(backup(), queued(spec=OF_ORDERS | {"clusterName": "carts"}), [], id="of another cluster"),
        pytest.param(backup(), queued(), [widget(kinds.POD, "unplaced", owner=queued())], id="with a Pod"),
    ],
)
def test_a_waiting_run_that_is_in_no_queue_keeps_its_age(ahead, behind, pods):
    rig = listed(ahead, behind, kind=BACKUP)
    rig.list(kinds.POD, pods)
    assert ages(rig) == {"next": 7200}
