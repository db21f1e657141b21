import time

import pytest

from tests.e2e.scene import names_who_scales, ready, stamp
from tests.lab import wait_for

T = 1_700_000_000


def writes(scene):
    return scene.series("reconcile_writes_total", "manager", "part", "change")


@pytest.mark.parametrize(
    ("before", "after", "change"),
    [
        ({"phase": "A"}, {"phase": "B"}, "content"),
        ({"n": -1}, {"n": -2}, "content"),
        ({"n": 1}, {"n": True}, "content"),
        ({"n": 1}, {"n": "1"}, "content"),
        ({"n": 0}, {"n": ""}, "content"),
        ({"m": {"a": 1}}, {"m": {"a": None, "b": 1}}, "content"),
        ({"l": [1, 4]}, {"l": [2, 3]}, "content"),
        ({"l": ["a", "a"]}, {"l": ["a"]}, "content"),
        ({"l": [{"a": 1, "b": 1}, {"a": 2, "b": 2}]}, {"l": [{"a": 1, "b": 2}, {"a": 2, "b": 1}]}, "content"),
        ({"conditions": [ready(at=T)]}, {"conditions": [ready("False", at=T + 1)]}, "content"),
        ({"conditions": [ready(at=T)], "n": 1}, {"conditions": [ready(at=T + 1)], "n": 2}, "content"),
        ({"note": f"ran at {stamp(T)}"}, {"note": f"ran at {stamp(T + 1)}"}, "content"),
        ({"bytes": T}, {"bytes": T + 1}, "content"),
        ({"n": 1}, {"checked": stamp(T)}, "content"),
        ({"conditions": [ready(at=T)]}, {"conditions": [ready(at=T + 1)]}, "transition"),
        (
            {"conditions": [ready(at=T)], "t": stamp(T)},
            {"conditions": [ready(at=T + 1)], "t": stamp(T + 1)},
            "transition",
        ),
        ({"conditions": [ready(probed=stamp(T))]}, {"conditions": [ready(probed=stamp(T + 1))]}, "timestamps"),
        ({"x": "2024-01-01T10:00:00.123456789+02:00"}, {"x": "2024-01-01T10:00:05.1+02:00"}, "timestamps"),
        ({"x": "2024-01-01 10:00:00.1 +0000 UTC m=+1.5"}, {"x": "2024-01-01 10:00:05 +0000 UTC m=+6.5"}, "timestamps"),
        ({"lastSync": "Mon, 01 Jan 2024 10:00:00 GMT"}, {"lastSync": "Mon, 01 Jan 2024 10:00:05 GMT"}, "timestamps"),
        ({"heartbeat": T}, {"heartbeat": T + 15}, "timestamps"),
        ({"seenAt": T * 1000}, {"seenAt": T * 1000 + 15}, "timestamps"),
        ({"l": ["a", "b"]}, {"l": ["b", "a"]}, "order"),
        ({"l": [ready(), ready(at=T + 1, type="B")]}, {"l": [ready(at=T + 1, type="B"), ready()]}, "order"),
    ],
)
def test_what_a_status_write_changed(scene, widgets, before, after, change):
    widgets.create("a", spec={})
    widgets.by("operator").patch_status("a", **before)
    # The first write after a list is the hardest: all that is known of the object is its digest.
    scene.restart()
    widgets.by("operator").patch_status("a", **after)

    assert writes(scene) == {("operator", "status", change): 1}


def test_each_part(scene, widgets):
    widgets.create("a", spec={"size": 1})
    widgets.patch("a", spec={"size": 2})
    widgets.by("sync").patch("a", operation={"sync": True})
    widgets.by("labeller").patch("a", metadata={"labels": {"team": "a"}})
    widgets.by("both").patch("a", spec={"size": 3}, metadata={"labels": {"team": "b"}})
    widgets.by("operator").patch_status("a", phase="Ready")

    assert writes(scene) == {
        ("user", "spec", "content"): 1,
        ("sync", "spec", "content"): 1,
        ("labeller", "metadata", "content"): 1,
        ("both", "spec", "content"): 1,
        ("operator", "status", "content"): 1,
    }


def test_a_status_write_without_the_subresource_is_still_status(scene):
    widgets = scene.define("Plain", status=False)
    widgets.create("a", spec={})
    for n in range(3):
        widgets.by("operator").patch("a", status={"n": n})

    assert writes(scene) == {("operator", "status", "content"): 3}


def test_managers_that_take_turns_within_a_second(scene, widgets):
    widgets.create("a", spec={})
    for n in range(10):
        widgets.by("left").patch("a", spec={"left": n})
        widgets.by("right").apply("a", spec={"right": n})
        widgets.by("one").patch_status("a", one=n)
        widgets.by("two").patch_status("a", two={"list": [n]})
        widgets.by("thief").patch("a", spec={"left": -1})

    assert writes(scene) == {
        **{(manager, "spec", "content"): 10 for manager in ("left", "right", "thief")},
        **{(manager, "status", "content"): 10 for manager in ("one", "two")},
    }


def test_a_list_that_shrinks_is_its_owners_write(scene, widgets):
    widgets.create("a", spec={})
    for length in (3, 2, 1):
        widgets.by("operator").patch_status("a", members=list(range(length)))

    assert writes(scene) == {("operator", "status", "content"): 3}


def test_writes_that_leave_no_name_are_blamed_on_nobody(scene, widgets):
    finalizers = ["example.com/a", "example.com/b"]
    widgets.create("a", spec={"keep": 1, "drop": 1, "map": {"x": 1}}, metadata={"finalizers": finalizers})
    widgets.by("remover").patch("a", spec={"drop": None})
    widgets.by("remover").patch("a", spec={"map": {"x": None}})
    widgets.by("remover").patch("a", metadata={"finalizers": finalizers[:1]})
    widgets.by("remover").delete("a")

    assert writes(scene) == {("unknown", "spec", "content"): 2, ("unknown", "metadata", "content"): 2}


@names_who_scales
def test_writes_through_scale(scene, widgets):
    widgets.create("a", spec={"replicas": 1})
    for replicas in (2, 3, 4):
        widgets.by("autoscaler").scale("a", replicas=replicas)

    assert writes(scene) == {("autoscaler", "spec", "content"): 3}


def test_writes_that_change_only_managed_fields(scene, widgets):
    widgets.create("a", spec={"x": 1, "y": 1})
    widgets.by("sharer").apply("a", spec={"x": 1})
    widgets.by("sharer").apply("a", spec={"x": 1, "y": 1})

    assert writes(scene) == {("sharer", "metadata", "none"): 2}


def test_a_write_in_a_later_second_is_named_by_its_time(scene, widgets):
    created = widgets.by("gitops").apply("a", spec={"x": 1, "y": 1})["metadata"]["creationTimestamp"]
    wait_for(lambda: stamp(time.time() - 0.1) > created)
    widgets.by("gitops").apply("a", spec={"x": 1})

    assert writes(scene) == {("gitops", "spec", "content"): 1}


def test_creations_deletions_and_relists_are_no_writes(scene, widgets):
    widgets.create("a", spec={"n": 1})
    widgets.create("b", spec={})
    widgets.delete("b")
    scene.away = True
    widgets.patch("a", spec={"n": 2})
    widgets.create("c", spec={})
    scene.relist()

    assert writes(scene) == {}
    assert scene.series("reconcile_exporter_watch_events_total", "event") == {"added": 2, "modified": 0, "deleted": 1}

    widgets.by("operator").patch_status("a", n=2)
    assert writes(scene) == {("operator", "status", "content"): 1}


def test_the_entry_that_old_managers_are_merged_into_writes_nothing(scene, widgets):
    widgets.create("a", spec={"items": {}})
    managers = [f"tool-{letter}" for letter in "abcdefghijklmnop"]
    for manager in managers:
        widgets.by(manager).patch("a", spec={"items": {manager: 1}})

    counted = scene.series("reconcile_writes_total", "manager")
    assert "ancient-changes" in str(widgets.get("a"))
    assert counted == dict.fromkeys(managers, 1)


def test_managers_past_the_limit_are_other(scene, widgets):
    widgets.create("a", spec={})
    for n in range(40):
        widgets.by(f"job-{n}").patch("a", spec={"n": n})

    by_manager = scene.series("reconcile_writes_total", "manager")
    assert (len(by_manager), by_manager["other"], sum(by_manager.values())) == (33, 8, 40)


def test_an_object_too_deep_to_read_is_unknown_and_stops_nothing(scene, widgets):
    deep = {}
    for _ in range(600):
        deep = {"a": deep}
    for name in ("odd", "plain"):
        widgets.create(name, spec={})
        widgets.by("operator").patch_status(name, conditions=[ready()])
    widgets.by("operator").patch_status("odd", tree=[deep])

    assert writes(scene)["operator", "status", "unknown"] == 1
    assert scene.value("reconcile_objects", state="unknown") == scene.value("reconcile_objects", state="converged") == 1
