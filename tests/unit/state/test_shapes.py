"""Generations, printer columns, lists of messages, zero replicas and declared grace."""

import pytest

from exporter.state.judge import Judge, with_children
from exporter.state.verdict import GenerationSource, State, Verdict
from tests.unit.state.shorthand import conditions, outcome, verdict


def stamped(text, *generations, **status):
    status = conditions(text, **status)
    for condition, generation in zip(status["conditions"], generations, strict=True):
        condition["observedGeneration"] = generation
    return status


def shown(condition_type, heading=None):
    return heading or condition_type, f'.status.conditions[?(@.type=="{condition_type}")].status'


@pytest.mark.parametrize(
    ("status", "kind", "source"),
    [
        (stamped("Ready=True Synced=True", 1, 1), "A.a.test", GenerationSource.CONDITIONS),
        (stamped("Ready=True Synced=True", 1, None), "A.a.test", GenerationSource.CONDITIONS),
        (stamped("Ready=True Synced=True", 2, 1), "A.a.test", GenerationSource.MIXED_CONDITIONS),
        (stamped("Ready=True Synced=True", 1, 2, observedGeneration=1), "A.a.test", GenerationSource.RELIABLE),
        ({"parents": [stamped("Accepted=True", 1)]}, "A.a.test", GenerationSource.RELIABLE),
        (stamped("Accepted=True", 1), "Gateway.gateway.networking.k8s.io", GenerationSource.RELIABLE),
        ("Ready=True", "A.a.test", GenerationSource.RELIABLE),
    ],
)
def test_generation_source(status, kind, source):
    for rest in ({}, {"terminating": True}, {"spec": {"paused": True}}):
        assert verdict(status, kind, generation=3, **rest).generation_source is source


def test_an_owner_keeps_its_generation_source():
    child = Verdict(State.FAILING, "Progressing", cause="ProgressDeadlineExceeded")
    found = with_children(verdict(stamped("Ready=True", 1)), child)
    assert (found.generation_source, found.cause) == (GenerationSource.CONDITIONS, "ProgressDeadlineExceeded")


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (stamped("Degraded=True Ready=True", 1, 2), "converged Ready"),
        (stamped("Degraded=True Ready=True", 2, 2), "failing Degraded"),
        (stamped("Ready=False/Creating Synced=True", 1, 2), "progressing Ready"),
        (stamped("Ready=True Synced=True", 1, 2), "converged Ready"),
        (stamped("Ready=True Progressing=True", 1, 2), "progressing Progressing"),
        (stamped("Ready=True BackupReady=False", 1, 2), "converged Ready"),
        (stamped("Ready=True", 1, observedGeneration=2), "unknown NoEvidence"),
        (stamped("Ready=True", 2, observedGeneration=2), "converged Ready"),
        ({"parents": [stamped("Accepted=False", 1), stamped("Accepted=True", 2)]}, "converged Accepted"),
        ({"parents": [stamped("Accepted=False", 2), stamped("Accepted=True", 2)]}, "progressing Accepted"),
        ({"ready": True, "observedGeneration": 1, "desiredGeneration": 2}, "converged Flag"),
        ({"ready": True, "observedGeneration": 1, "desiredGeneration": 1}, "progressing GenerationLag"),
    ],
)
def test_generations(status, expected):
    assert outcome(status, generation=2) == expected


@pytest.mark.parametrize(
    ("columns", "status", "without", "expected"),
    [
        ([shown("Ready")], "Synced=True", "converged Synced", "progressing NotYetReady"),
        ([shown("Ready")], "Synced=True Ready=True", "converged Ready", "converged Ready"),
        ([shown("Ready")], conditions("Synced=True", phase="Running"), "converged Phase", "converged Phase"),
        ([shown("Ready"), shown("PlanReady")], "PlanReady=True", "converged PlanReady", "converged PlanReady"),
        ([shown("Invalid")], "Synced=True", "converged Synced", "converged Synced"),
        ([shown("Brewed", "Ready")], "Brewed=True", "unknown NoEvidence", "converged Brewed"),
        ([shown("Brewed", "Ready")], "Brewed=False", "unknown NoEvidence", "progressing Brewed"),
        ([shown("AdviceProvided")], "AdviceProvided=False", "unknown NoEvidence", "progressing AdviceProvided"),
        ([shown("AdviceProvided")], "AdviceProvided=False/NoPodsMatched", "unknown NoEvidence", "unknown NoEvidence"),
        ([("Status", ".status.mood")], {"mood": "Failed"}, "unknown NoEvidence", "failing Phase"),
        ([("Mood", ".status.mood")], {"mood": "Failed"}, "unknown NoEvidence", "unknown NoEvidence"),
        ([("Ready", ".status.warm")], {"warm": True}, "unknown NoEvidence", "converged Flag"),
        ([("Status", ".status.message")], {"message": "updating"}, "unknown NoEvidence", "unknown NoEvidence"),
        (
            [("Ready", ".status.scale.pods")],
            conditions("Ready=True", scale={"pods": "0/2"}),
            "converged Ready",
            "progressing ReplicasUnready",
        ),
    ],
)
def test_printer_columns(columns, status, without, expected):
    assert (outcome(status), outcome(status, columns=columns)) == (without, expected)


def test_a_managed_resource_is_due_a_ready_condition():
    assert outcome("Synced=True", spec={"forProvider": {}}) == "progressing NotYetReady"


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        (conditions("Ready=True", store={"health": "HEALTH_ERR"}), "failing Phase"),
        (conditions("Ready=True", store={"health": "HEALTH_WARN"}), "unknown NoEvidence"),
        (conditions("Ready=True", store={"health": "HEALTH_OK", "previousHealth": "HEALTH_ERR"}), "converged Ready"),
        ({"validationMessages": [{"level": "Warning"}, {"level": "ERROR"}]}, "failing ErrorReported"),
        ({"validationMessages": [{"level": "Warning", "message": "invalid"}]}, "unknown NoEvidence"),
        ({"messages": ["cannot parse rule 3"]}, "failing ErrorReported"),
        ({"byPod": [{"enforced": True, "engines": [{"state": "error"}]}]}, "converged Flag"),
        ({"byPod": [{"engines": [{"state": "error"}]}]}, "failing Phase"),
        ({"byPod": [{"enforced": True, "errors": ["no"]}]}, "failing ErrorReported"),
    ],
)
def test_nested_clues(status, expected):
    assert outcome(status) == expected


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("Ready=False/NoPodsReady", "converged ScaledToZero"),
        ("Ready=False/EndpointsNotFound", "converged ScaledToZero"),
        ("Ready=False", "unknown NoEvidence"),
        ("Ready=False/Creating", "unknown NoEvidence"),
        ("Ready=False/DependencyNotReady", "progressing Ready"),
        ("Ready=False/DeploymentFailed", "failing Ready"),
    ],
)
def test_zero_replicas_excuse_only_the_lack_of_them(status, expected):
    assert outcome(status, spec={"replicas": 0}) == expected


@pytest.mark.parametrize(
    ("spec", "seconds"),
    [
        ({"terminationGracePeriod": "24h"}, 86_400),
        ({"terminationGracePeriod": "1.5h30m500ms"}, 7200.5),
        ({"terminationGracePeriodSeconds": 30, "nodeDrainTimeout": "10m0s"}, 600),
        ({"deletion": {"nodeDrainTimeoutSeconds": 90}}, 90),
        ({"drainTimeoutMinutes": "5"}, 300),
        ({"terminationGracePeriodSeconds": 10**400}, 30 * 86_400),
        *[({"terminationGracePeriod": odd}, 0) for odd in ("Never", "-1h", "", -5, True, float("nan"), ["1h"])],
        ({"timeout": "1h", "expireAfter": "720h", "template": {"spec": {"terminationGracePeriodSeconds": 60}}}, 0),
    ],
)
def test_deletion_grace(spec, seconds):
    assert Judge([]).for_kind("a.test", "Widget").read_intent({"spec": spec}, {}, {}).deletion_grace == seconds
