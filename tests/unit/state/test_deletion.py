"""Which pauses excuse a deletion that a finalizer holds up."""

import pytest

from exporter.state.verdict import State, Verdict
from tests.unit.state.shorthand import at, outcome, verdict
from tests.unit.state.test_profile import profile

STUCK = "terminating Deleting"
HELD = "paused PauseRequested"


@pytest.mark.parametrize(
    "pause",
    [
        *[{"spec": {key: True}} for key in ("suspend", "paused", "stopped", "hibernated", "shutdown")],
        *[{"spec": {key: False}} for key in ("enabled", "running")],
        {"spec": {"runStrategy": "Halted"}},
        {"spec": {"managementState": "Stopped"}},
        {"annotations": {"x.io/hibernation": "on"}},
        # Only the name counts, and not the prefix.
        {"annotations": {"operator.x.io/suspend": "true"}},
        {"labels": {"x.io/stopped": "true"}},
        {"kind": "Job.batch", "spec": {"suspend": True}},
        {"kind": "Deployment.apps", "spec": {"paused": True}},
    ],
)
def test_a_pause_of_the_workload_holds_no_deletion(pause):
    assert outcome(None, **pause) == HELD
    assert outcome(None, terminating=True, **pause) == STUCK


@pytest.mark.parametrize(
    "status", [{"phase": "Suspended"}, {"state": "Stopped"}, {"paused": True}, "Paused=True", "Ready=False/Hibernated"]
)
def test_nor_does_one_that_only_the_status_reports(status):
    assert verdict(status).state is State.PAUSED
    assert outcome(status, terminating=True) == STUCK


@pytest.mark.parametrize(
    ("place", "key", "on", "off"),
    [
        ("annotations", "x.io/paused", "true", "false"),
        ("annotations", "pause", "", "no"),
        ("labels", "x.io/is-paused", "true", "false"),
        ("labels", "x.io/controller-paused", "1", "0"),
        ("annotations", "x.io/skip-reconcile", "true", "false"),
        ("annotations", "x.io/suspend-reconciliation", "true", "false"),
        ("spec", "pauseReconciliation", True, False),
        ("spec", "unmanaged", True, False),
        ("spec", "managementState", "Unmanaged", "Managed"),
    ],
)
def test_a_pause_of_the_reconciler_holds_one(place, key, on, off):
    assert outcome("Ready=True", terminating=True, **{place: {key: on}}) == HELD
    assert outcome("Ready=True", terminating=True, **{place: {key: off}}) == STUCK


@pytest.mark.parametrize("profiles", [[], [profile("paused: [{field: spec.suspend}]")]])
def test_with_both_sorts_of_pause_the_deletion_is_held(profiles):
    both = {"spec": {"suspend": True}, "labels": {"x.io/paused": "true"}, "profiles": profiles}
    assert verdict(None, **both).field == ("spec", "suspend")
    assert verdict(None, terminating=True, **both) == Verdict(
        State.PAUSED, "PauseRequested", None, ("metadata", "labels", "x.io/paused")
    )


@pytest.mark.parametrize(
    ("text", "pause", "expected"),
    [
        ("paused: [{label: frozen}]", {"labels": {"frozen": "a"}}, STUCK),
        ("paused: [{label: paused-replicas}]", {"labels": {"paused-replicas": "0"}}, STUCK),
        ("paused: [{label: no-reconcile}]", {"labels": {"no-reconcile": "a"}}, HELD),
        ("pause_conventions: false", {"labels": {"paused": "true"}}, STUCK),
        ("deletion_held_by: []", {"labels": {"paused": "true"}}, STUCK),
        ("deletion_held_by: [{field: spec.suspend, equals: true}]", {"spec": {"suspend": True}}, HELD),
        ("deletion_held_by: [{field: spec.suspend, equals: true}]", {"spec": {"suspend": False}}, STUCK),
        ("deletion_held_by: [{field: spec.suspend, equals: true}]", {"labels": {"paused": "true"}}, STUCK),
        ("otherwise: paused", {}, STUCK),
    ],
)
def test_a_profile_can_say_either_way(text, pause, expected):
    assert outcome("Ready=True", terminating=True, profiles=[profile(text)], **pause) == expected


def test_a_profile_can_name_a_condition_that_holds_a_deletion_and_nothing_else():
    profiles = [profile("deletion_held_by: [{condition: Retained}]")]
    assert verdict("Retained=True@3", terminating=True, profiles=profiles) == Verdict(
        State.PAUSED, "Retained", at(3), ("status", "conditions")
    )
    assert outcome("Retained=False", terminating=True, profiles=profiles) == STUCK
    assert outcome("Retained=True Ready=True", profiles=profiles) == "converged Ready"
