import pytest

from exporter.state.judge import ROLLOUT_KINDS, with_children
from exporter.state.verdict import State, Verdict
from tests.unit.state.shorthand import at, conditions, outcome, verdict


def deployment(replicas, updated, available, listed=""):
    return conditions(listed, replicas=replicas, updatedReplicas=updated, availableReplicas=available)


@pytest.mark.parametrize(
    ("spec", "status", "expected"),
    [
        ({}, deployment(1, 1, 1), "converged ReplicasReady"),
        ({"replicas": 0}, {"observedGeneration": 1}, "converged ReplicasReady"),
        ({"replicas": 3}, deployment(4, 1, 3), "progressing ReplicasOutdated"),
        ({"replicas": 3}, deployment(4, 3, 3), "progressing ReplicasOutdated"),
        ({"replicas": 3}, deployment(3, 3, 2), "progressing ReplicasUnready"),
        ({"replicas": 20}, deployment(20, 20, 15, "Progressing=False"), "converged ReplicasReady"),
        ({"replicas": 20}, deployment(20, 20, 14), "progressing ReplicasUnready"),
        ({"replicas": 20, "strategy": {"type": "Recreate"}}, deployment(20, 20, 19), "progressing ReplicasUnready"),
        ({"strategy": {"rollingUpdate": {"maxUnavailable": 1}}}, deployment(1, 1, 0), "progressing ReplicasUnready"),
        ({}, deployment(2, 1, 1, "Progressing=False/ProgressDeadlineExceeded"), "failing Progressing"),
        ({}, deployment(0, 0, 0, "ReplicaFailure=True/FailedCreate"), "failing ReplicaFailure"),
        ({}, deployment(1, 1, 1) | {"observedGeneration": 0}, "progressing GenerationLag"),
        ({"paused": True}, deployment(2, 1, 1), "paused PauseRequested"),
    ],
)
def test_deployment(spec, status, expected):
    assert outcome(status, "Deployment.apps", spec=spec) == expected


def test_a_deployment_is_not_dated_by_progressing_which_stays_true_between_rollouts():
    assert verdict(deployment(2, 1, 1, "Available=True@1 Progressing=True@1"), "Deployment.apps").since is None
    assert verdict(deployment(1, 1, 0, "Available=False@9 Progressing=True@1"), "Deployment.apps").since == at(9)


@pytest.mark.parametrize(
    ("strategy", "updated", "ready", "expected"),
    [
        ({"type": "OnDelete"}, 4, 4, "converged ReplicasReady"),
        ({"type": "OnDelete"}, 2, 4, "progressing ReplicasOutdated"),
        ({"rollingUpdate": {"partition": 3}}, 1, 4, "converged ReplicasReady"),
        ({"rollingUpdate": {"partition": 2}}, 1, 4, "progressing ReplicasOutdated"),
        ({"rollingUpdate": {"partition": 3}}, 1, 3, "progressing ReplicasUnready"),
    ],
)
def test_stateful_set(strategy, updated, ready, expected):
    status = {"replicas": 4, "updatedReplicas": updated, "readyReplicas": ready}
    status |= {"currentRevision": "old", "updateRevision": "new"}
    assert outcome(status, "StatefulSet.apps", spec={"replicas": 4, "updateStrategy": strategy}) == expected


@pytest.mark.parametrize(
    ("strategy", "wanted", "updated", "available", "expected"),
    [
        ({}, 30, 30, 29, "converged ReplicasReady"),
        ({}, 30, 30, 28, "progressing ReplicasUnready"),
        ({}, 30, 29, 30, "progressing ReplicasOutdated"),
        ({}, 1, 1, 0, "progressing ReplicasUnready"),
        ({}, 0, 0, 0, "converged ReplicasReady"),
        ({"rollingUpdate": {"maxUnavailable": "5%"}}, 30, 30, 28, "converged ReplicasReady"),
        ({"rollingUpdate": {"maxUnavailable": 0, "maxSurge": 2}}, 30, 30, 28, "converged ReplicasReady"),
        ({"type": "OnDelete"}, 30, 3, 30, "converged ReplicasReady"),
    ],
)
def test_daemon_set(strategy, wanted, updated, available, expected):
    status = {"desiredNumberScheduled": wanted, "updatedNumberScheduled": updated, "numberAvailable": available}
    assert outcome(status, "DaemonSet.apps", spec={"updateStrategy": strategy}) == expected


@pytest.mark.parametrize(
    ("kind", "status", "expected"),
    [
        ("Job.batch", {"active": 1, "failed": 2}, "progressing Running"),
        ("Job.batch", "Complete=True", "finished Succeeded"),
        ("Job.batch", "Failed=True/BackoffLimitExceeded", "finished Failed"),
        ("Pod", {"phase": "Succeeded"}, "finished Succeeded"),
        ("Pod", {"phase": "Failed"}, "finished Failed"),
        ("Pod", conditions("Ready=False", phase="Pending", observedGeneration=0), "unknown NoEvidence"),
        ("PersistentVolumeClaim", {"phase": "Pending"}, "unknown NoEvidence"),
        ("Deployment.example.com", {"phase": "Ready"}, "converged Phase"),
    ],
)
def test_other_kinds(kind, status, expected):
    assert outcome(status, kind) == expected


@pytest.mark.parametrize("state", State)
def test_a_child_speaks_only_for_an_owner_that_has_nothing_to_report(state):
    own = Verdict(state, "Ready", at(1), ("status", "conditions"), 4)
    child = Verdict(State.FAILING, "Progressing", at(5), ("status", "conditions"), 9)
    child_decides = state in (State.CONVERGED, State.UNKNOWN)
    assert with_children(own, child) == (Verdict(State.FAILING, "ChildRollout", at(5), (), 4) if child_decides else own)
    assert with_children(own, None) is own
    assert with_children(own, Verdict(State.PAUSED, "PauseRequested")) is own


def test_a_job_is_no_rollout():
    assert {kind for _, kind in ROLLOUT_KINDS} == {"Deployment", "StatefulSet", "DaemonSet"}
