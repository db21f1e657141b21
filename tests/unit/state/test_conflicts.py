"""Good news beside bad: an alarm where the bad news is sure, `unknown` where it is not, and neither for routine."""

import pytest

from tests.unit.state.shorthand import conditions, outcome, verdict


def ready(**status):
    return conditions("Ready=True", **status)


def in_both_orders(status, **kwargs):
    status = conditions(status) if isinstance(status, str) else status
    return {outcome(ordered, **kwargs) for ordered in (status, dict(reversed(status.items())))}


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("Ready=True TopologyReconciled=False/ReconcileFailed", "failing TopologyReconciled"),
        ("Ready=True@1 ScalingUp=True@2", "progressing ScalingUp"),
        ("Ready=True@1 UpgradeInProgress=True@2", "progressing UpgradeInProgress"),
        ("Ready=True WidgetUpdated=False/Updating", "progressing WidgetUpdated"),
        ("Accepted=True Active=False/PoolNotFound", "failing Active"),
        ({"phase": "Ready", "isRollingUpdate": True}, "progressing Flag"),
        ({"phase": "Abnormal", "ready": True}, "failing Phase"),
        (ready(replicas=5, readyReplicas=3), "progressing ReplicasUnready"),
        (ready(replicas=5, unavailableReplicas=2), "progressing ReplicasUnready"),
        (ready(members=3, updatedMembers=1), "progressing ReplicasOutdated"),
        ({"phase": "Running", "desiredWorkers": 4, "readyWorkers": 1}, "progressing ReplicasUnready"),
        ({"phase": "Running", "readyReplicas": "0/2"}, "progressing ReplicasUnready"),
        ({"state": "attached", "robustness": "degraded"}, "failing Phase"),
        ({"phase": "Running", "proxyStatus": "Failed"}, "failing Phase"),
    ],
)
def test_sure_bad_news_wins(status, expected):
    assert in_both_orders(status) == {expected}


@pytest.mark.parametrize(
    "status",
    [
        "Ready=True BackupReady=False/Failed",
        "Ready=True Archiving=False/ArchivingFailing",
        "Ready=True/UpdateFailed",
        "Ready=True@1 Progressing=True/Reconciling@2",
        "Available=True Progressing=Unknown",
        "Joined=True WidgetConditionAvailable=Unknown/HeartbeatStopped",
        ready(failureMessage="the machine is gone"),
        ready(message="failed to reach the broker"),
        ready(replicas=3, readyReplicas=0),
        ready(store={"phase": "Upgrading"}),
        ready(workers={"tasks": [{"state": "RUNNING"}, {"state": "FAILED"}]}),
        ready(members=[{"ready": False}]),
        ready(members={"a": {"ready": "False"}}),
        {"created": True, "rulesGenerated": False},
        {"phase": "Ready", "health": "yellow"},
        {"phase": "Bound", "lastOperationStatus": "Progressing"},
    ],
)
def test_unsure_bad_news_makes_good_news_unknown(status):
    assert in_both_orders(status) == {"unknown NoEvidence"}


@pytest.mark.parametrize(
    "status",
    [
        "Ready=True MetricsReady=False",
        "Ready=True@2 BackupFailed=True@1",
        "Ready=True@1 BackupInProgress=True@2",
        "Ready=True LastBackupSucceeded=False/Failed",
        ready(error="None", errors=[], syncError={"message": ""}, ignoreErrors="always"),
        ready(lastError="no quota", lastBackupStatus="Failed"),
        ready(history=[{"state": "Failed"}], phaseTransitions=[{"phase": "Pending"}]),
        ready(message='3 applied, 0 failed, for error-pages and "broken"'),
        ready(members=[{"health": "Healthy", "detail": {"replicas": 1, "readyReplicas": 0}}]),
        ready(replicas=50, readyReplicas=46),
        ready(replicas=10, readyReplicas=4, allocatedReplicas=6),
        "Ready=True SinkResolved=True/DeadLetterSinkNotConfigured",
        ready(health="NoWarnings"),
    ],
)
def test_routine_bad_news_is_silenced(status):
    assert in_both_orders(status) == {"converged Ready"}


@pytest.mark.parametrize(
    ("status", "expected", "field"),
    [
        ({"cluster": {"status": "ONLINE"}}, "converged Phase", "status.cluster"),
        ({"nodes": {"10.0.0.1": {"error": "bad rule"}}}, "failing ErrorReported", "status.nodes"),
        ({"instances": [{"replicas": 2, "readyReplicas": 1}]}, "progressing ReplicasUnready", "status.instances"),
        ({"zones": {"a": conditions("Ready=False/Failed")}}, "failing Ready", "status.zones.conditions"),
        ({"message": "cannot parse the template"}, "failing ErrorReported", "status.message"),
        ({"renderError": "no such key"}, "failing ErrorReported", "status.renderError"),
        ({"compliant": "NonCompliant"}, "progressing Phase", "status.compliant"),
        ({"active": True}, "converged Flag", "status.active"),
    ],
)
def test_parts_and_remarks_decide_where_nothing_else_does(status, expected, field):
    assert (outcome(status), ".".join(verdict(status).field)) == (expected, field)


def test_a_run_is_not_converged_before_it_ends():
    assert outcome("Created=True", "TrainingJob.example.com") == "unknown NoEvidence"
    assert outcome("Ready=True Progressing=True/Started", "Backup.example.com") == "progressing Running"


def test_only_the_nearest_parts_are_read():
    fine, failed = {"state": "Running"}, {"state": "Failed"}
    assert outcome({"members": [fine] * 10 + [failed]}) == "failing Phase"
    assert outcome({"members": [fine] * 10_000 + [failed]}) == "converged Phase"
