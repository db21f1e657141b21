"""Each excuse, beside a fault that looks almost the same."""

import pytest

from exporter.state import reasons
from exporter.state.phrases import DATA, WAIT_RULES
from exporter.state.verdict import UNCONVERGED, State
from tests.unit.state.shorthand import conditions, outcome, saying, verdict

IN_A_QUEUE = {"queueName": "batch"}
NIGHTLY = {"schedule": {"cron": "0 1 * * *"}}
NO_URL = {"targetURL": ""}
ON_DELETE = {"replicas": 3, "updateStrategy": {"type": "OnDelete"}}
NO_QUOTA = "QuotaReserved=False/Pending"

# For each reason: (a status that waits, its spec, its faulty twin, the twin's spec).
TWINS = {
    "AwaitingApproval": [
        ({"phase": "RequiresApproval"}, {"approved": False}, {"phase": "RequiresApproval"}, {"approved": True}),
        ({"phase": "Pending"}, {"approved": False}, {"phase": "Pending"}, {}),
        ({"state": "waiting-for-approval"}, {}, {"state": "waiting-for-database"}, {}),
        ({"phase": "Pending", "reason": "NeedsSignOff"}, {}, {"phase": "Pending", "reason": "NeedsVolume"}, {}),
        ("Ready=False/ApprovalPending", {}, "Ready=False/ApprovalPending Approved=True", {}),
        ("Ready=False/AwaitingApproval", {}, "Ready=False/AwaitingApprovalTimedOut", {}),
        ("Ready=False/AwaitingApproval", {}, "Ready=False/AwaitingApproval BackupFailed=True", {}),
        ("Ready=False/AwaitingApproval", {}, conditions("Ready=False/AwaitingApproval", error="no quota"), {}),
        ("Ready=False AwaitingApproval=True", {}, "Ready=False AwaitingApproval=False", {}),
        ("Ready=False/Pending Approved=False", {}, "Ready=False/Pending Approved=False/Denied", {}),
        ("Ready=False Stalled=True/NeedsApproval", {}, "Ready=False/NeedsApproval Stalled=True/NoProgress", {}),
        ({"phase": "WaitingForInput"}, {}, {"phase": "WaitingForInputVolume"}, {}),
        ("Ready=False/WaitingForManualStep", {}, "Ready=False/WaitingForManualIntervention", {}),
        (
            "Ready=False/WidgetNotReady UpgradePending=True/RequiresApproval",
            {},
            "Ready=False/PodsNotReady UpgradePending=True/RequiresApproval",
            {},
        ),
        (
            {"phase": "Waiting for user action", "instances": 3, "readyInstances": 3},
            {},
            {"phase": "Waiting for user action", "instances": 3, "readyInstances": 1},
            {},
        ),
        (
            saying("Ready=False/Pending", "Manual approval is required."),
            {},
            saying("Ready=False/Pending", 'waiting for "approval" to start'),
            {},
        ),
        (
            saying("Ready=False/Pending", "waiting for approval"),
            {},
            saying("Ready=False/Pending", "waiting for approval: connection refused"),
            {},
        ),
        (
            {"replicas": 3, "readyReplicas": 3, "updatedReplicas": 1},
            ON_DELETE,
            {"replicas": 3, "readyReplicas": 2, "updatedReplicas": 1},
            ON_DELETE,
        ),
        (
            saying("Ready=False/Pending", "waiting for an endpoint from the customer"),
            {},
            saying("Ready=False/Pending", "waiting for a password from the user secret"),
            {},
        ),
        ({"state": "ApplyNeeded"}, {"autoApply": False}, "Ready=False/ApplyNeeded", {"autoApply": True}),
        ({"phase": "Waiting"}, {"submissionMode": "Interactive"}, {"phase": "Waiting"}, {"submissionMode": "Job"}),
    ],
    "AwaitingSchedule": [
        ("Ready=False/OutsideMaintenanceWindow", {}, "Ready=False/InvalidMaintenanceWindow", {}),
        ("Synced=False/ChangeFreeze", {}, "Synced=False/ChangeFailed", {}),
        ({"phase": "WaitingForWindow"}, {}, {"phase": "WaitingForWindowsNodes"}, {}),
        ("Ready=False/NotInMaintenanceWindow", {}, "Ready=False/MaintenanceWindowExpired", {}),
        ("Complete=False/NotStarted", NIGHTLY, "Complete=False/NotStarted", {}),
        ({"phase": "Upgrade delayed"}, {}, {"phase": "Upgrade failed"}, {}),
        ("Complete=False/Scheduled", NIGHTLY, "Complete=False/Scheduled", {}),
        ("Applied=False/WaitingForTheNextReboot", {}, "Applied=False/WaitingForReboot", {}),
        ("Ready=False/Ramping", {"rollout": {"steps": [{"pause": "24h"}]}}, "Ready=False/Ramping", {}),
        ("Ready=False/NoRunsYet", NIGHTLY, "Ready=False/NotScheduled", NIGHTLY),
        ("Complete=False/CronJobScheduled", NIGHTLY, saying("Complete=False/CronJobScheduled", "Failed"), NIGHTLY),
    ],
    "Queued": [
        ({"phase": "Queued"}, {}, {"phase": "Pending"}, {}),
        ({"phase": "Pending", "reason": "Queued"}, {}, {"phase": "Failed", "reason": "Queued"}, {}),
        ("Ready=False/Queued", {}, "Ready=Unknown/Queued", {}),
        ("Ready=False Queued=True", {}, "Ready=False Queued=True Admitted=True", {}),
        ("Admitted=False/Pending", IN_A_QUEUE, "Admitted=False/Pending", {}),
        ({"phase": "Preempted"}, IN_A_QUEUE, {"phase": "Preempted"}, {}),
        (
            saying(NO_QUOTA, "couldn't assign flavors to pod set main: insufficient unused quota for cpu"),
            IN_A_QUEUE,
            saying(NO_QUOTA, "insufficient quota for cpu in flavor a, request > maximum capacity (9 > 4)"),
            IN_A_QUEUE,
        ),
        (
            f"{NO_QUOTA} Evicted=True/Preempted Preempted=True/InClusterQueue Requeued=True/Preempted",
            {},
            f"{NO_QUOTA} Evicted=True/PodsReadyTimeout",
            {},
        ),
    ],
    "OnHold": [
        (
            saying("QuotaReserved=False/Inadmissible", "ClusterQueue cq1 is inactive"),
            IN_A_QUEUE,
            saying("QuotaReserved=False/Inadmissible", "LocalQueue typo doesn't exist"),
            IN_A_QUEUE,
        ),
        ("Evicted=True/Deactivated", {"active": False}, "Evicted=True/Deactivated", {"active": True}),
        ("Succeeded=Unknown/RunPending", {"status": "RunPending"}, "Succeeded=Unknown/RunPending", {}),
        ("Ready=Unknown/Planned", {"planOnly": True}, "Ready=Unknown/Planned", {"planOnly": False}),
        ("Ready=False/DryRun", {"dryRun": True}, "Ready=False/DryRunFailed", {"dryRun": True}),
        ({"phase": "pending"}, {"phase": "pending"}, {"phase": "pending"}, {"phase": "success"}),
        ("Ready=False/Cordoned", {}, "Ready=False/Creating NodeReady=False/Cordoned", {}),
        ("Ready=False/NotProvisioned", {"online": False}, "Ready=False/NotProvisioned", {"online": True}),
    ],
    "AwaitingConsumer": [
        (conditions("Ready=False", phase="WaitForFirstConsumer"), {}, conditions("Ready=False", phase="Waiting"), {}),
        ("Ready=False Bound=False/WaitingForFirstConsumer", {}, "Ready=False Bound=False/WaitingForVolume", {}),
    ],
    "NoTraffic": [
        ("Ready=False/NoRecentRequests", {}, "Ready=False/NoHealthyBackends", {}),
        ("Ready=False/NoTraffic SKSReady=Unknown/NotReady", {}, "Ready=False/NotReady Active=False/NoTraffic", {}),
    ],
    "NotConfigured": [
        ("Ready=False/NotConfigured", {}, "Ready=False/Creating BackupReady=False/NotConfigured", {}),
        ("Unavailable=True", NO_URL, "Unavailable=True", {"targetURL": "s3://a", "proxyURL": ""}),
        ({"available": False}, NO_URL, saying("Unavailable=True", "failed to list", available=False), NO_URL),
    ],
    "NotApplicable": [
        (
            conditions("Ignored=True/InfrastructureMismatch", provisioned=False),
            {},
            conditions("Ignored=False/InfrastructureMatch", provisioned=False),
            {},
        ),
        ("Ready=False Ignored=True/OtherClass", {}, "Ready=False Ignored=True/InvalidSpec", {}),
        ({"readyToUse": False, "markRemoved": True}, {}, {"readyToUse": False, "markRemoved": False}, {}),
    ],
}


@pytest.mark.parametrize(
    ("reason", "status", "spec", "twin", "twins_spec"),
    [(reason, *pair) for reason, pairs in TWINS.items() for pair in pairs],
)
def test_a_wait_is_paused_and_its_twin_is_not(reason, status, spec, twin, twins_spec):
    found = verdict(status, spec=spec)
    assert (found.state, found.reason, found.waiting) == (State.PAUSED, reason, True)
    faulty = verdict(twin, spec=twins_spec)
    assert faulty.state in UNCONVERGED
    assert not faulty.waiting


def test_the_rules_name_only_known_reasons_and_facts():
    assert {rule.reason for rule in WAIT_RULES} == {*TWINS, reasons.SCALED_TO_ZERO}
    assert all(reason in vars(reasons).values() for reason in TWINS)
    assert {fact for rule in WAIT_RULES for fact in (rule.needs, rule.unless) if fact} <= DATA["spec_facts"].keys()


def test_a_wait_owes_an_edit_an_answer_and_a_pause_does_not():
    waiting, stopped = ({"phase": phase, "observedGeneration": 1} for phase in ("Queued", "Stopped"))
    assert verdict(waiting).observed_generation == 1
    assert outcome(waiting, generation=2) == "progressing GenerationLag"
    assert outcome(waiting, generation=2, lag_counts=False) == "paused Queued"
    assert outcome(stopped, generation=2) == "paused Phase"
    assert outcome(stopped, generation=2, spec={"paused": False}) == "progressing GenerationLag"


def test_a_gate_in_a_paused_rollout_is_a_wait():
    assert outcome({"phase": "Paused", "message": "CanaryPauseStep"}) == "paused AwaitingApproval"
    assert not verdict({"phase": "Paused"}).waiting


def test_a_wait_that_a_later_condition_of_its_type_has_ended_excuses_nothing():
    assert outcome("Ready=False/AwaitingApproval@1 Ready=False/Creating@2") == "progressing Ready"


def test_a_part_that_waits_leaves_a_ready_object_converged():
    assert outcome("Ready=True BackupReady=False/NotConfigured Upgraded=False/OutsideWindow") == "converged Ready"


def test_a_pause_that_nobody_asked_for_is_no_pause():
    assert outcome(conditions("Paused=True/PausedIOError", phase="Paused")) == "failing Paused"
    assert outcome({"state": "stopped"}, spec={"desiredState": "running"}) == "progressing Phase"


@pytest.mark.parametrize(("outcome_", "expected"), [("Failed", "finished Failed"), ("Succeeded", "finished Succeeded")])
def test_a_workload_ends_either_way(outcome_, expected):
    assert outcome(f"Admitted=True Finished=True/{outcome_}", "Workload.example.com") == expected


@pytest.mark.parametrize(
    ("status", "spec", "idle"),
    [
        ("Ready=True Active=False/NoTraffic", {}, True),
        ("Ready=False/NoTraffic", {}, True),
        ("Ready=False/ScaledToZero SKSReady=Unknown/NotReady", {}, True),
        ("Ready=True", {"replicas": 0}, True),
        (conditions("Ready=True", desiredReplicas=0), {}, True),
        ({"state": "detached", "robustness": "unknown"}, {}, True),
        ("Ready=True Active=True", {}, False),
        ("Ready=True CacheActive=False/NoTraffic", {}, False),
        (conditions("Ready=True", replicas=0), {}, False),
        ("Ready=False/Failed Active=False/NoTraffic", {}, False),
        ({"state": "detached", "robustness": "faulted"}, {}, False),
        ({"phase": "Queued"}, {}, False),
    ],
)
def test_idle(status, spec, idle):
    assert verdict(status, spec=spec).idle is idle
