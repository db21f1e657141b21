"""Regressions, blame, and who gets the slots, with made-up objects under a clock that the test moves."""

from collections import Counter

import pytest

from tests.bench.databases import stamp
from tests.bench.rig import START, Rig, custom_kind, widget

KIND, CHILD = custom_kind(0), custom_kind(1)
DAY = 86_400


def thing(name, reason=None, *, since=START - DAY, made=START - DAY, kind=KIND, generation=1, stamped=True, **metadata):
    """Ready, or with a reason not. It was made, or last edited, at `made`."""
    ready = {
        "type": "Ready",
        "status": str(reason is None),
        "reason": reason or "Done",
        "lastTransitionTime": stamp(since),
    }
    status = {"conditions": [ready]} | ({"observedGeneration": generation} if stamped else {})
    metadata = {"creationTimestamp": stamp(made), "generation": generation} | metadata
    obj = widget(kind, name, spec={"size": generation}, status=status, at=made, **metadata)
    obj["metadata"]["uid"] += obj["metadata"]["namespace"]
    return obj


def listed(*objects):
    rig = Rig()
    rig.list(KIND, objects)
    return rig


def blames(rig):
    found = rig.scrape().series("reconcile_object_blame_info")
    return {each.labels["object_name"]: (each.labels["blame"], each.labels["cause"]) for each in found}


def regressed(rig):
    return rig.scrape().value("reconcile_regressed_objects", kind=KIND.name)


def test_a_typo_is_the_objects_fault_only_beside_an_object_that_the_operator_serves():
    typo, obscure = thing("typo", "IssuerNotFound"), thing("obscure", "ReconcileError")
    assert blames(listed(typo, obscure, thing("fine"))) == {
        "typo": ("object", "IssuerNotFound"),
        "obscure": ("unknown", "ReconcileError"),
    }
    assert blames(listed(typo)) == {"typo": ("unknown", "IssuerNotFound")}


def test_nothing_is_the_objects_fault_while_the_operator_is_deaf():
    edited = thing("edited", generation=2, made=START - 700)
    edited["status"]["observedGeneration"] = 1
    assert blames(listed(thing("typo", "IssuerNotFound"), thing("fine"), edited))["typo"][0] == "operator"


def test_an_operator_that_has_answered_another_edit_since_is_not_deaf():
    lost = thing("lost", generation=2, made=START - 90 * DAY)
    lost["status"]["observedGeneration"] = 1
    rig = listed(thing("typo", "IssuerNotFound"), thing("fine"), lost)
    rig.wait(5)
    edited = thing("fine", generation=2, made=START)
    edited["status"]["observedGeneration"] = 1
    rig.send(KIND, "MODIFIED", edited)
    rig.send(KIND, "MODIFIED", thing("fine", generation=2, made=START))
    rig.wait(700)
    assert blames(rig)["typo"][0] == "object"


@pytest.mark.parametrize(("count", "blame"), [(1, "unknown"), (4, "unknown"), (5, "operator")])
def test_objects_that_break_unedited_are_the_operators_fault_if_they_are_many(count, blame):
    rig = listed(thing("typo", "IssuerNotFound"), *(thing(f"n{n}") for n in range(10)))
    for n in range(count):
        rig.send(KIND, "MODIFIED", thing(f"n{n}", "SecretNotFound", since=rig.now))
    assert regressed(rig) == 0
    rig.wait(31)
    assert regressed(rig) == count
    assert Counter(blame for blame, _ in blames(rig).values()) == {blame: count, "object": 1}


def test_a_mass_regression_stands_only_for_its_members_and_for_later_objects_that_fail_alike():
    members = [thing(f"n{n}", "Failed", made=START - 99 * DAY, since=START - 90 * DAY) for n in range(5)]
    earlier = thing("earlier", "Failed", made=START - 99 * DAY, since=START - 95 * DAY)
    found = blames(listed(*members, earlier, thing("alike", "Failed"), thing("other", "DiskFull", since=START - 60)))
    assert {name for name, (blame, _) in found.items() if blame != "operator"} == {"earlier", "other"}


def test_a_new_object_that_is_ready_until_its_spec_is_checked_has_not_regressed():
    rig = listed(thing("fine"))
    rig.send(KIND, "ADDED", thing("new", made=START, since=START))
    rig.wait(3)
    rig.send(KIND, "MODIFIED", thing("new", "InvalidSpec", made=START, since=rig.now))
    rig.wait(31)
    assert (regressed(rig), blames(rig)["new"][0]) == (0, "object")


def test_an_edit_ends_a_regression():
    rig = listed(thing("a"), thing("fine"))
    rig.send(KIND, "MODIFIED", thing("a", "SecretNotFound"))
    rig.wait(31)
    rig.send(KIND, "MODIFIED", thing("a", "SecretNotFound", generation=2))
    assert (regressed(rig), blames(rig)["a"][0]) == (0, "object")


@pytest.mark.parametrize(
    ("stamped", "after", "expected"), [(True, 2, 0), (True, 11, 1), (False, 300, 0), (False, 601, 1)]
)
def test_ready_just_after_an_edit_may_describe_the_spec_before_it(stamped, after, expected):
    rig = listed(thing("a", stamped=stamped))
    rig.send(KIND, "MODIFIED", thing("a", generation=2, stamped=stamped))
    rig.wait(after)
    rig.send(KIND, "MODIFIED", thing("a", "Failed", generation=2, stamped=stamped))
    rig.wait(31)
    assert regressed(rig) == expected


def test_a_list_shows_a_regression_only_by_a_time_that_holds_still():
    deadline, typo = (
        thing("deadline", "Failed", since=START - DAY + 900),
        thing("typo", "IssuerNotFound", since=START - 60),
    )
    rig = listed(deadline, typo, *(thing(name, "Failed", since=START - 60) for name in ("broke", "retries")))
    assert regressed(rig) == 2
    rig.wait(5)
    rig.send(KIND, "MODIFIED", thing("retries", "Failed", since=rig.now))
    assert regressed(rig) == 1


def test_regressions_that_came_one_by_one_are_not_the_operators():
    rig = listed(*(thing(f"n{n}", "Failed", since=START - 7200 * (n + 1)) for n in range(8)))
    assert regressed(rig) == 8
    assert {blame for blame, _ in blames(rig).values()} == {"unknown"}


@pytest.mark.parametrize(
    ("owner", "shown"),
    [
        (thing("owner", "Failed"), {"owner"}),
        (thing("owner"), {"child"}),
        (thing("owner", "Failed", since=START - 60), {"owner", "child"}),
    ],
    ids=["in the same trouble", "healthy", "in trouble only much later"],
)
def test_a_child_gives_way_to_its_owner(owner, shown):
    rig = listed(owner)
    rig.list(CHILD, [thing("child", "Pending", kind=CHILD, owner=owner)])
    assert blames(rig).keys() == shown


def test_a_child_that_breaks_under_an_owner_in_old_trouble_does_not():
    owner = thing("owner", "SecretNotFound")
    rig = listed(owner)
    rig.list(CHILD, [thing("child", "Failed", kind=CHILD, owner=owner, since=START - 60)])
    assert blames(rig).keys() == {"owner", "child"}


@pytest.mark.parametrize("namespace_of", [lambda n: "production", lambda n: f"team-{n}"], ids=["one", "many"])
def test_a_fault_whose_alert_is_due_gets_a_slot_before_old_ones(namespace_of):
    long_ago = {"made": START - 99 * DAY, "since": START - 99 * DAY}
    old = [thing(f"old-{n}", "Failed", namespace=namespace_of(n), **long_ago) for n in range(25)]
    new = thing("new", "Failed", made=START - 3700, since=START - 3700, namespace="production")
    assert "new" in blames(listed(*old, new))


def test_old_failures_in_a_sandbox_leave_room_for_production():
    sandbox = [thing(f"old-{n}", "Failed", namespace="sandbox") for n in range(25)]
    rig = listed(*sandbox, thing("new", "Failed", made=START - 7200, since=START - 7200, namespace="production"))
    assert (len(blames(rig)), "new" in blames(rig)) == (20, True)
    assert rig.scrape().series("reconcile_hidden_rollout_age_seconds") == []


def test_within_a_namespace_a_regression_comes_first_and_a_typo_last():
    typos = [thing(f"typo-{n}", "IssuerNotFound", made=START - 9 * DAY, since=START - 9 * DAY) for n in range(20)]
    old = [thing(f"old-{n}", "Failed", made=START - 2 * DAY, since=START - 2 * DAY) for n in range(25)]
    shown = blames(listed(*typos, *old, thing("fine"), thing("broke", "Failed", since=START - 60)))
    assert Counter(name.partition("-")[0] for name in shown) == {"broke": 1, "old": 19}


def test_five_thousand_failures_reach_all_fifty_namespaces_and_what_is_left_out_still_shows():
    rig = Rig()
    for kind in map(custom_kind, range(10)):
        rig.list(kind, [thing(f"n{n}", "Failed", kind=kind, namespace=f"team-{n % 50}") for n in range(500)])
    scrape = rig.scrape()
    reached = Counter(each.labels["object_namespace"] for each in scrape.series("reconcile_object_rollout_age_seconds"))
    assert (len(reached), set(reached.values())) == (50, {4})
    assert [each.value for each in scrape.series("reconcile_hidden_rollout_age_seconds", blame="unknown")] == [DAY] * 10
