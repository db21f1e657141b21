import pytest

from exporter.state.judge import Judge
from exporter.state.verdict import UNCONVERGED, State, Verdict
from tests.unit.state.shorthand import at, conditions, outcome, verdict


@pytest.mark.parametrize(
    ("state", "phases"),
    [
        ("converged", "Running|Ready|ACTIVE|Completed|Bound|up-to-date|Cluster in healthy state|NoErrors|Idle|green"),
        ("converged", "ProvisioningSucceeded|FailoverCompleted|ScaledToZero|Ready: 0 failed|ClusterRunning|Exists"),
        ("progressing", "InProgress|IN_PROGRESS|inprogress|New|NotReady|not yet ready|Unavailable|ScalingUp|OutOfSync"),
        (
            "progressing",
            "Waiting for the instances to become active|Failing over|Upgrade|UpgradeStarted|PartiallyReady",
        ),
        ("failing", "Failed|CreateFailed|config_error|Aborted|CrashLoopBackOff|NotFound|Unhealthy|Down|Can't connect"),
        ("paused", "Paused|Suspended|Stopped|Hibernated|PoweredOff"),
        ("unknown", "Unknown|Blue||42|write-both-read-old|Ünïcödé"),
    ],
)
def test_phase_words(state, phases):
    assert {phase: verdict({"phase": phase}).state for phase in phases.split("|")} == dict.fromkeys(
        phases.split("|"), state
    )


@pytest.mark.parametrize(
    ("listed", "expected"),
    [
        ("Ready=True", "converged Ready"),
        ("ready=true", "converged ready"),
        ("Ready=False", "progressing Ready"),
        ("Ready=Unknown", "progressing Ready"),
        ("Ready=False/WaitingForReady", "progressing Ready"),
        ("Ready=False/SecretNotFound", "failing Ready"),
        ("Ready=False/Suspended", "paused Ready"),
        ("Ready=False/ScaledToZero", "converged Ready"),
        ("Ready=Degraded", "failing Ready"),
        ("Ready=Purple InstallSucceeded=True", "unknown NoEvidence"),
        ("WidgetReady=False DatabaseReady=True", "progressing WidgetReady"),
        ("acme.ResourceSynced=False", "progressing acme.ResourceSynced"),
        # Either polarity.
        ("Degraded=False", "converged Degraded"),
        ("Ready=True Degraded=True", "failing Degraded"),
        ("Ready=True Stalled=True", "failing Stalled"),
        ("NotReady=True/Creating", "progressing NotReady"),
        ("NotReady=True/InvalidResourceException", "failing NotReady"),
        ("Ready=True Reconciling=True", "progressing Reconciling"),
        ("Available=True Progressing=False/ProgressDeadlineExceeded", "failing Progressing"),
        ("Ready=True Paused=True", "paused Paused"),
        ("Ready=True Paused=False", "converged Ready"),
        ("FailureDomainsReady=True", "converged FailureDomainsReady"),
        # Ready=True outweighs a part that gives no reason, but not a false prerequisite. Available outweighs neither.
        ("Ready=True Synced=False/ReconcileError", "failing Synced"),
        ("Ready=True BackupReady=False", "converged Ready"),
        ("Available=True AllReplicasReady=False/NotAllPodsReady", "progressing AllReplicasReady"),
        ("DatabaseReady=True PodsReady=False", "progressing PodsReady"),
        ("DatabaseReady=True CacheReady=False", "unknown NoEvidence"),
        ("DatabaseReady=True CacheReady=Unknown", "unknown NoEvidence"),
        ("Scheduled=True Initialized=True", "unknown NoEvidence"),
        ("Running=True/Running", "unknown NoEvidence"),
        ("Running=True/Successful", "converged RunningCondition"),
        ("Widgetized=False/ApplyFailed", "failing Widgetized"),
        # Histories.
        ("Failed=True@1 Ready=True@2", "converged Ready"),
        ("Ready=True@1 Failed=True@2", "failing Failed"),
        ("Failed=True@1 Ready=True@1", "failing Failed"),
        ("Degraded=True@1 Ready=True@2", "failing Degraded"),
        ("Creating=True@1 Running=True@1", "converged RunningCondition"),
        ("Running=True@1 Upgrading=True@2", "progressing Upgrading"),
        ("Ready=False@1 Ready=True@2", "converged Ready"),
        ("Ready=False@2 Ready=True@1", "progressing Ready"),
        ("Ready=True Ready=False", "progressing Ready"),
        ("ReconcileError=True@1 ReconcileSuccess=True@2", "converged ReconcileSuccess"),
        ("ReconcileError=True@3 ReconcileSuccess=True@2", "failing ReconcileError"),
        ("Progressing=True/ReplicaSetUpdated@1 Available=True@2", "progressing Progressing"),
        ("Ready=True@1 ControlPlaneUpdating=True@2", "progressing ControlPlaneUpdating"),
    ],
)
def test_conditions(listed, expected):
    assert outcome(listed) == expected


@pytest.mark.parametrize(
    "status",
    [
        "Ready=True Progressing=True",
        "Ready=True@1 Progressing=True/Progressing@2",
        "Ready=True@2 Progressing=True/Deploying@2",
        "Available=True@1 Progressing=True/NewReplicaSetAvailable@2",
        "Available=True@1 Progressing=True/Reconciling@1",
        "Ready=True Active=False/NoTraffic",
        "Ready=True@1 BackupInProgress=True@2",
        "Ready=True Drifted=True",
        "Available=True Upgradeable=False/AdminAckRequired UpdateAvailable=False",
        "Available=True MonitoringEnabled=False/CRDNotFound",
        "ConfigurationWarning=True/InvalidField",
        "Accepted=True TLSConfigured=False",
        "ScalingActive=True",
        "Deployed=True BackupReady=False/NotConfigured",
        conditions("MetricsReady=False", phase="Running"),
        conditions("Progressing=True", phase="Running"),
        {"conditions": [{"type": "CacheReady", "status": "False", "reason": "Failed", "severity": "Info"}]},
        {"phase": "Running", "lastBackupStatus": "Failed", "error": "from last year"},
        {"phase": "Running", "replicas": 50, "readyReplicas": 49},
        {"phase": "Running", "replicas": 3, "updatedReplicas": 0},
    ],
)
def test_what_healthy_objects_say_for_months_is_no_alarm(status):
    assert verdict(status).state not in UNCONVERGED


@pytest.mark.parametrize(
    ("status", "expected", "field"),
    [
        ({"status": "InProgress"}, "progressing Phase", "status.status"),
        ({"health": {"status": "Degraded"}}, "failing Phase", "status.health.status"),
        ({"widgetState": "Error", "phase": "Running"}, "failing Phase", "status.widgetState"),
        ({"lastOperation": {"state": "Error"}}, "failing Phase", "status.lastOperation"),
        ({"statuses": {"a": {"state": "Accepted"}, "b": {"state": "Rejected"}}}, "failing Phase", "status.statuses"),
        ({"ready": True}, "converged Flag", "status.ready"),
        ({"ready": "false", "phase": "Running"}, "progressing Flag", "status.ready"),
        ({"errorMessage": "no quota"}, "failing ErrorReported", "status.errorMessage"),
        ({"replicas": 3, "readyReplicas": 2}, "progressing ReplicasUnready", "status.readyReplicas"),
        ({"replicas": 3, "readyReplicas": 3}, "converged ReplicasReady", "status.readyReplicas"),
        (
            {"ready": True, "replicas": 3, "updatedReplicas": 1},
            "progressing ReplicasOutdated",
            "status.updatedReplicas",
        ),
        ({"conditions": {"Ready": {"status": False}}}, "progressing Ready", "status.conditions"),
        ({"conditions": [{"type": "SyncError"}]}, "failing SyncError", "status.conditions"),
        (conditions("PodsHealthy=False/Failed", phase="Deployed"), "failing PodsHealthy", "status.conditions"),
        (
            {"parents": [conditions("Accepted=True"), conditions("Accepted=False/NotAllowedByListeners")]},
            "failing Accepted",
            "status.parents.conditions",
        ),
    ],
)
def test_fields(status, expected, field):
    for ordered in (status, dict(reversed(status.items()))):
        assert outcome(ordered) == expected
        assert verdict(ordered).field == tuple(field.split("."))


def test_a_condition_dates_the_trouble_that_a_phase_names():
    status = conditions("Ready=False@7", phase="Failed")
    for ordered in (status, dict(reversed(status.items()))):
        assert verdict(ordered) == Verdict(State.FAILING, "Phase", at(7), ("status", "phase"))
    assert verdict(conditions("Ready=True@7", phase="Failed")).since is None


def test_a_type_that_is_no_name_becomes_other():
    for name in ("Error: could not reach 10.0.0.1", "Failed" + "X" * 70):
        assert outcome({"conditions": [{"type": name, "status": "True", "reason": "Failed"}]}) == "failing other"


def test_scaled_to_zero_is_converged_unless_it_reports_a_fault():
    assert outcome("Available=False/MinimumReplicasUnavailable", spec={"replicas": 0}) == "converged ScaledToZero"
    assert outcome("Available=False/InvalidSpec", spec={"replicas": 0}) == "failing Available"


@pytest.mark.parametrize("strategy", [{"rollingUpdate": {"partition": 2}}, {"partition": "50%"}])
def test_a_partition_is_deliberate(strategy):
    status = {"replicas": 4, "readyReplicas": 4, "updatedReplicas": 2}
    assert outcome(status, spec={"replicas": 4, "updateStrategy": strategy}) == "converged ReplicasReady"


def test_lag_decides_only_where_nothing_else_is_amiss():
    assert verdict(conditions("Ready=True@1", observedGeneration=1), generation=2) == Verdict(
        State.PROGRESSING, "GenerationLag", None, (), 1
    )
    assert verdict(conditions("Ready=False@1", observedGeneration=1), generation=2) == Verdict(
        State.PROGRESSING, "Ready", at(1), ("status", "conditions"), 1
    )
    assert outcome({"observedGeneration": 2}, generation=2) == "converged GenerationCurrent"
    assert outcome({"observedGeneration": 0}, generation=1) == "progressing GenerationLag"


def test_lag_says_nothing_without_a_status_subresource():
    found = verdict(conditions("Ready=True", observedGeneration=4), generation=5, lag_counts=False)
    assert (found.state, found.observed_generation) == (State.CONVERGED, 4)


def test_the_highest_plausible_generation_counts():
    listed = [{"type": "Ready", "status": "True", "observedGeneration": seen} for seen in (2, 5, 9)]
    assert verdict({"observedGeneration": 3, "conditions": listed}, generation=5).observed_generation == 5


@pytest.mark.parametrize("seen", ["1", "7f9c6d", True, -1, 6, 1.0, None, [1]])
def test_an_odd_generation_is_no_evidence(seen):
    status = {"observedGeneration": seen, "conditions": [{"type": "Note", "observedGeneration": seen}]}
    assert verdict(status, generation=5) == Verdict(State.UNKNOWN, "NoEvidence")


@pytest.mark.parametrize("status", [None, {}, [], 3])
def test_no_status_is_unknown(status):
    assert outcome(status) == "unknown NoStatus"


@pytest.mark.parametrize(
    ("request_", "path"),
    [
        ({"spec": {"suspend": True}}, ("spec", "suspend")),
        ({"spec": {"suspend": "Yes"}}, ("spec", "suspend")),
        ({"spec": {"running": False}}, ("spec", "running")),
        ({"spec": {"managementState": "Unmanaged"}}, ("spec", "managementState")),
        ({"spec": {"managementState": "Removed"}}, ("spec", "managementState")),
        ({"annotations": {"x.io/paused": ""}}, ("metadata", "annotations", "x.io/paused")),
        ({"annotations": {"x.io/pause-reconcile": "true"}}, ("metadata", "annotations", "x.io/pause-reconcile")),
        ({"labels": {"x.io/controller-paused": "1"}}, ("metadata", "labels", "x.io/controller-paused")),
    ],
)
def test_a_pause_comes_before_a_fault_and_a_lag(request_, path):
    status = conditions("Ready=False/Failed", observedGeneration=1)
    assert verdict(status, generation=3, **request_) == Verdict(State.PAUSED, "PauseRequested", None, path, 1)
    assert verdict(None, **request_).state is State.PAUSED


@pytest.mark.parametrize(
    "request_",
    [
        {"spec": {"suspend": False, "paused": "no", "pause": {"duration": 1}, "running": True, "state": "present"}},
        {"annotations": {"x.io/paused": "false", "x.io/pause-image": "true", "x.io/stop": "22:00"}},
        # This asks the GitOps tool to leave the object alone, not its operator.
        {"annotations": {"kustomize.toolkit.fluxcd.io/reconcile": "disabled"}},
    ],
)
def test_what_is_no_pause(request_):
    assert outcome("Ready=True", **request_) == "converged Ready"


def test_terminating_comes_before_whatever_the_status_says():
    assert outcome({"phase": "Failed"}, "Backup.example.com", terminating=True) == "terminating Deleting"
    assert outcome(None, terminating=True) == "terminating Deleting"
    assert outcome("Paused=True", terminating=True) == "terminating Deleting"


@pytest.mark.parametrize(
    ("kind", "status", "expected"),
    [
        ("Backup", {"phase": "Completed", "observedGeneration": 0}, "finished Succeeded"),
        ("Backup", {"phase": "PartiallyFailed"}, "finished Failed"),
        ("Backup", {"phase": "Running"}, "progressing Running"),
        ("Backup", {"phase": "Shelved", "completionTime": at(1)}, "finished Ended"),
        ("Backup", {"phase": "Running", "completionTime": "0001-01-01T00:00:00Z"}, "progressing Running"),
        ("TrainingJob", "Created=True@1 Running=True@2", "progressing Running"),
        ("TrainingJob", "Created=True@1 Running=True@2 Failed=True@3", "finished Failed"),
        ("SqlJob", "Complete=True/JobFailed", "finished Failed"),
        ("SqlJob", "Complete=False/JobRunning", "progressing Running"),
        ("Drill", {"phase": "Failed", "finishedAt": at(1)}, "finished Failed"),
        ("Drill", {"phase": "Running", "finishedAt": at(1)}, "converged Phase"),
        ("Drill", {"phase": "Failed"}, "failing Phase"),
        ("ScheduledBackup", {"phase": "Failed"}, "failing Phase"),
        ("SessionJob", {"state": "RUNNING"}, "converged Phase"),
    ],
)
def test_run_once(kind, status, expected):
    assert outcome(status, f"{kind}.example.com") == expected


def test_equal_intents_are_one_object_and_hold_no_text():
    judge = Judge([]).for_kind("example.com", "Widget")
    first, second = (
        judge.read_intent({"spec": {"replicas": 3, "password": text}}, {"app": text}, {"note": text})
        for text in ("one", "other")
    )
    assert first is second
    assert (first.replicas, first.paused, first.expects_status) == (3, False, True)


def test_a_status_that_is_mostly_data_is_still_read():
    assert outcome({f"node{number}": "x" for number in range(5000)} | {"phase": "Failed"}) == "failing Phase"


@pytest.mark.parametrize(("types", "expected"), [(255, "failing"), (256, "unknown")])
def test_a_long_history_is_read_and_a_list_of_countless_types_is_not(types, expected):
    steps = " ".join(f"Step{n % types}=True" for n in range(1000))
    assert verdict(f"{steps} Ready=False/Failed").state == expected
