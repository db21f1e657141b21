"""Families of healthy objects whose status looks unconverged, each beside a fault that looks almost the same."""

import pytest

from exporter.state.verdict import UNCONVERGED
from tests.unit.state.shorthand import conditions, outcome, saying, verdict

UNKNOWN = "unknown NoEvidence"
ENDED = "finished Succeeded"
HALF_UPDATED = {"replicas": 4, "readyReplicas": 4, "updatedReplicas": 2}

# For each family: (a resting status, its outcome, its faulty twin).
TWINS = {
    "a lone part": [
        ("CacheReady=False", UNKNOWN, "PodsReady=False"),
        ("BackupAvailable=False/NoBackupAvailable", UNKNOWN, "BackupAvailable=False/UploadFailed"),
        ("MetricsReady=False/MetricsNotReady", UNKNOWN, "MetricsReady=False/PodsNotReady"),
        ("DNSReady=False/NoZones", UNKNOWN, "DNSReady=False/Creating"),
        ("Attached=False", UNKNOWN, "Attached=False/Attaching"),
        ({"metricsReady": False}, UNKNOWN, {"infrastructureReady": False}),
        ({"upgradeStatus": "NotStarted"}, UNKNOWN, {"phase": "NotStarted"}),
        ({"addons": [{"state": "NotInstalled"}]}, UNKNOWN, {"addons": [{"state": "NotReady"}]}),
        ("SnapshotsAvailable=False/NotSupported", UNKNOWN, "Available=False/NotSupported"),
        ("Autoscaler=False/NotFound", UNKNOWN, "Autoscaler=False/ApplyFailed"),
    ],
    "routine work": [
        ("Synchronizing=True/SyncInProgress", UNKNOWN, "Synchronizing=False/Error"),
        ("Syncing=True", UNKNOWN, conditions("Syncing=True", mover={"result": "Failed"})),
        ("BackupInProgress=True", UNKNOWN, "UpgradeInProgress=True"),
        ("Ready=True@1 BackingUp=True@2", "converged Ready", "Ready=True@1 Upgrading=True@2"),
        ("Succeeded=Unknown/Running", "progressing Running", "Succeeded=Unknown/Pending"),
        ("Complete=False/Running", "progressing Running", conditions("Complete=False/Running", phase="Pending")),
    ],
    "no replicas wanted": [
        (
            "Deployed=False/ZeroSizeDeployment Ready=False/WaitingForAllConditions",
            "converged ScaledToZero",
            "Deployed=False/PodsNotReady Ready=False/WaitingForAllConditions",
        ),
        (
            "Deployed=False/ZeroSizeDeployment QueuesApplied=Unknown/UnableToRetrieve",
            "converged ScaledToZero",
            "Deployed=False/ZeroSizeDeployment QueuesApplied=Unknown/InvalidQueue",
        ),
    ],
    "a limit": [
        ("CapacityAvailable=False/MaxCapacity", UNKNOWN, "CapacityAvailable=False/InsufficientCapacity"),
        ("Ready=False/LimitReached", UNKNOWN, "Ready=False/RetryLimitReached"),
        ("Ready=False/MaxReplicasReached", UNKNOWN, "Ready=False/MaxRetriesReached"),
        ("Ready=True Scaling=False/ReplicaLimitReached", "converged Ready", "Ready=True Scaling=False/Failed"),
        ("Ready=True LimitReached=True", "converged Ready", "Ready=True RateLimitReached=True Degraded=True"),
        ("Reconciled=False/TooManyReplicas", UNKNOWN, "Reconciled=False/TooManyRestarts"),
        ("Ready=True Valid=Unknown/NonFatalFailure", "converged Ready", "Ready=True Valid=Unknown/FatalFailure"),
        ("Ready=True Degraded=True/NonCriticalError", "converged Ready", "Ready=False/NonCriticalError"),
        ({"phase": "LimitReached"}, UNKNOWN, {"phase": "RestartLimitReached"}),
        ({"totalAddresses": 250, "availableAddresses": 9}, UNKNOWN, {"totalWorkers": 250, "readyWorkers": 9}),
    ],
    "a choice": [
        ("Serving=False/UserSpecifiedUnavailable", UNKNOWN, "Serving=False/Unavailable"),
        ("Ready=False/UserSpecifiedOff", UNKNOWN, "Ready=False/UserSpecifiedSecretNotFound"),
        ("Degraded=True/DeferredUpdate", UNKNOWN, "Degraded=True/DeferredUpdateFailed"),
        (
            saying("Ready=False/NotReady", "no desired brokers"),
            UNKNOWN,
            saying("Ready=False", "no desired pods run"),
        ),
        ("IsRunning=False/RunFinished", ENDED, "IsRunning=False/RunFailed"),
    ],
    "nothing to act on": [
        ({"phase": "NotBound"}, UNKNOWN, {"phase": "NotReady"}),
        ("Available=False/NoMatchingNode", UNKNOWN, "Accepted=False/NoMatchingParent"),
        ("Ready=False/NoPodsMatched", UNKNOWN, "Ready=False/NoPodsReady"),
        ("Ready=False/NoNamespacesSelected", UNKNOWN, "Ready=False/NoNamespacesSelected Degraded=True"),
        ({"phase": "Unassigned"}, UNKNOWN, {"phase": "Unscheduled"}),
        ("UpToDate=False/NewVersionAvailable", UNKNOWN, "UpToDate=False/Upgrading"),
        ("Ready=False/NoTargets", UNKNOWN, "Ready=False/NoTargetsReady"),
        ("Ready=False/Draft", UNKNOWN, "Ready=False/DraftRejected"),
        ("Available=True DeletionBlocked=True", "converged Available", "Available=True RolloutBlocked=True"),
        ("Ready=False/DryRun", "converged Ready", "Ready=False/DryRunFailed"),
        ("Deployed=False/ExternallyManaged", UNKNOWN, "Deployed=False/ExternalError"),
    ],
    "an ending": [
        ("Running=False/Finished", ENDED, "Running=False/Failed"),
        ("Ready=False/PodCompleted", ENDED, "Ready=False/ReconcileCompleted"),
        ("Running=False/Completed Ready=False", ENDED, "Running=False/Completed Degraded=True"),
        (
            conditions("Running=False/Finished", managerStatus="MISSING"),
            ENDED,
            conditions("Running=False/Finished", managerStatus="ERROR"),
        ),
        (conditions("Running=False", stage="finished"), ENDED, conditions("Running=False", stage="created")),
        (
            {"jobStatus": {"state": "FINISHED"}, "managerStatus": "MISSING"},
            UNKNOWN,
            {"jobStatus": {"state": "RUNNING"}, "managerStatus": "MISSING"},
        ),
        (
            conditions("Ready=False", phase="Completed"),
            UNKNOWN,
            conditions("Ready=False/PodsNotReady", phase="Completed"),
        ),
        ({"phase": "Succeeded", "ready": False}, UNKNOWN, {"phase": "UpgradeSucceeded", "ready": False}),
        ("Ready=False Completed=True", UNKNOWN, "Ready=False ReconcileCompleted=True"),
        ({"phase": "Cancelled"}, UNKNOWN, {"phase": "CancelFailed"}),
        ("Ready=False/Cancelled", UNKNOWN, "Ready=False/ContextCanceled"),
        ({"phase": "Expired"}, UNKNOWN, "Ready=False/Expired"),
    ],
    "a rest beside a bare summary": [
        (conditions("Ready=False", phase="Standby"), UNKNOWN, conditions("Ready=False/Failed", phase="Standby")),
        (conditions("Ready=False", state="Idle"), UNKNOWN, conditions("Ready=False", syncState="Idle")),
        (
            conditions("Ready=False/NoPods", phase="Idle"),
            UNKNOWN,
            conditions("Ready=False/PodsCrashing", phase="Idle"),
        ),
        (conditions("Ready=False", powerState="Off"), UNKNOWN, conditions("Ready=False", powerState="On")),
        ("Ready=False Enabled=False", UNKNOWN, "Ready=False BackupEnabled=False"),
        ("Degraded=True/Suspended", UNKNOWN, "Degraded=True/ReplicationStopped"),
        ("Ready=False Idle=True", UNKNOWN, "Ready=False Idle=False"),
        (
            {"phase": "Idle", "replicas": 2, "readyReplicas": 0},
            UNKNOWN,
            {"phase": "Idle", "replicas": 2, "readyReplicas": 1},
        ),
        (
            {"phase": "Progressing", "currentStepState": "StepPaused"},
            UNKNOWN,
            {"phase": "Progressing", "currentStepState": "StepUpgrade"},
        ),
        (
            {"phase": "Upgrading", "canaryStatus": {"state": "Paused"}},
            UNKNOWN,
            {"phase": "Upgrading", "backupStatus": {"state": "Paused"}},
        ),
        ("Progressing=True/Updating UpdatePaused=True", UNKNOWN, "Ready=False/PodsNotReady UpdatePaused=True"),
        (
            saying("Ready=False/NotReady", "The cluster is hibernated."),
            UNKNOWN,
            saying("Ready=False/NotReady", "The cluster is hibernated: failed to wake it."),
        ),
        ("Available=Unknown/Healthy", UNKNOWN, "Available=False/Healthy"),
    ],
    "a wait for work": [
        ({"phase": "WaitingForNextSync"}, "paused AwaitingSchedule", {"phase": "WaitingForSync"}),
        ("Ready=False/WaitingForEvents", "paused NoTraffic", "Ready=False/WaitingForEventBus"),
    ],
    "what is yet to come": [
        ({"phase": "Ready", "nextStep": "Upgrade"}, "converged Phase", {"phase": "Upgrade", "nextStep": "Ready"}),
    ],
    "a pause": [
        (
            conditions("CanaryPaused=True/Manual", state="Canary Paused"),
            "paused Phase",
            conditions("CanaryPaused=True/CrashLoopBackOff", state="Canary Paused"),
        ),
        ({"phase": "Stopped", "reason": "ByUser"}, "paused Phase", {"phase": "Stopped", "reason": "OOMKilled"}),
        (
            conditions("BackupPaused=True/Error", phase="Stopped"),
            "paused Phase",
            conditions("Stopped=True/Error", phase="Stopped"),
        ),
        ({"ready": False, "stopped": True}, "paused Flag", {"ready": False, "stopped": False}),
        ("Disabled=True/ByUser", "paused NotApplicable", "Disabled=True/TemplateError"),
    ],
}
# (a status, a spec that explains it, the outcome, a spec that does not)
BY_SPEC = [
    ({"applicationState": "NotApplied"}, {"apply": False}, "paused OnHold", {"apply": True}),
    ("Available=False/Offline", {"offline": True}, "paused OnHold", {"offline": False}),
    ("Ready=False", {"disabled": True}, "paused PauseRequested", {"backup": {"disabled": True}}),
    ("Ready=False", {"runPolicy": {"suspend": True}}, "paused PauseRequested", {"backup": {"suspend": True}}),
    ("Ready=False", {"lifecycle": {"desiredPhase": "Paused"}}, "paused PauseRequested", {"lifecycle": {"a": 1}}),
    (HALF_UPDATED, {"updateStrategy": {"paused": True}}, "paused PauseRequested", {"strategy": {"enabled": False}}),
    ("Ready=False/NoInstances", {"instances": 0}, "converged ScaledToZero", {"instances": 1}),
    ("Ready=False/NoInstances", {"replicaCount": 0}, "converged ScaledToZero", {"instances": 0, "replicas": 1}),
    ({"phase": "Waiting"}, {"schedule": "0 1 * * *"}, "paused AwaitingSchedule", {}),
    ("Running=False", {"schedule": "0 1 * * *"}, "paused AwaitingSchedule", {}),
    (
        HALF_UPDATED,
        {"rolloutStrategy": {"rollingUpdateConfiguration": {"partition": 2}}},
        "converged ReplicasReady",
        {"rolloutStrategy": {"rollingUpdateConfiguration": {"partition": 1}}},
    ),
]


@pytest.mark.parametrize(
    ("status", "expected", "twin"),
    [pytest.param(*each, id=f"{family}-{n}") for family, listed in TWINS.items() for n, each in enumerate(listed)],
)
def test_a_resting_status_is_quiet_and_its_twin_is_not(status, expected, twin):
    assert outcome(status) == expected
    faulty = verdict(twin)
    assert faulty.state in UNCONVERGED
    assert faulty.reason != "Running"


@pytest.mark.parametrize(("status", "spec", "expected", "other_spec"), BY_SPEC)
def test_a_spec_explains_a_status(status, spec, expected, other_spec):
    assert outcome(status, spec=spec) == expected
    assert verdict(status, spec=other_spec).state in UNCONVERGED


def test_the_replicas_that_an_autoscaler_desires_overrule_the_spec():
    assert outcome({"desiredReplicas": 2, "readyReplicas": 2}, spec={"replicas": 5}) == "converged ReplicasReady"
    assert outcome({"replicas": 2, "readyReplicas": 2}, spec={"replicas": 5}) == "progressing ReplicasUnready"


def test_a_rest_does_not_excuse_an_unanswered_edit():
    assert outcome(conditions("Ready=False", phase="Idle", observedGeneration=1), generation=2) == (
        "progressing GenerationLag"
    )


def test_an_object_that_a_fault_has_disabled_is_not_converged():
    assert (
        outcome(conditions("Disabled=True/TemplateNotFound", phase="Disabled", reason="template not found")) == UNKNOWN
    )


@pytest.mark.parametrize(
    ("status", "spec", "state"),
    [
        ("Ready=False/WidgetExpired", {"shutdownTime": "2026-01-01T00:00:00Z"}, "finished"),
        ("Ready=False/Expired", {"expiresAfter": "8h"}, "finished"),
        ("Ready=False/Expired", {"duration": "8h"}, "failing"),
        ("Ready=False/LicenceExpired", {"expiresAfter": "8h"}, "failing"),
        ("CertificateReady=False/Expired", {"expiresAfter": "8h"}, "failing"),
        (saying("Ready=False/Expired", "renewal failed: 403"), {"expiresAfter": "8h"}, "failing"),
    ],
)
def test_an_expiry_is_an_ending_only_where_the_spec_has_set_one(status, spec, state):
    assert verdict(status, spec=spec).state == state


@pytest.mark.parametrize("key", ["closed", "archived"])
def test_a_plan_that_its_owner_has_put_away_need_not_be_ready(key):
    assert [verdict("Ready=False", spec={key: value}).state for value in (True, False)] == ["paused", "progressing"]
