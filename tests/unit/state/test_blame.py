"""A verdict's cause, and whether it points at the object."""

import pytest

from exporter.state.verdict import UNCONVERGED
from tests.unit.state.shorthand import conditions, outcome, saying, verdict


@pytest.mark.parametrize(
    ("status", "cause"),
    [
        ("Ready=False/IssuerNotFound", "IssuerNotFound"),
        (conditions("Ready=False/Creating", phase="Failed"), "Creating"),
        (conditions("DatabaseReady=False/Unreachable", ready=False), "Unreachable"),
        (conditions("Ready=True/Fine", phase="Failed"), ""),
        ("Ready=False/A" + "a" * 62, "A" + "a" * 62),
        ("Ready=False/A" + "a" * 63, ""),
        ("Ready=False/AKIA1234", ""),
        ("Ready=False/db.example.com", ""),
        ({"conditions": [{"type": "Ready", "status": "False", "reason": "Cannot log in"}]}, ""),
    ],
)
def test_cause(status, cause):
    status = conditions(status) if isinstance(status, str) else status
    assert {verdict(ordered).cause for ordered in (status, dict(reversed(status.items())))} == {cause}


def test_a_failed_step_is_the_cause_of_the_unknown_ones():
    status = "Registered=Unknown/NodeNotFound Launched=Unknown/LaunchFailed Ready=Unknown/Reconciling"
    assert outcome(status) == "failing Launched"
    assert (verdict(status).cause, verdict(status).points_at_object) == ("LaunchFailed", False)


@pytest.mark.parametrize(
    "status",
    [
        *(
            f"Ready=False/{reason}"
            for reason in (
                "IssuerNotFound",
                "DoesNotExist",
                "InvalidSpec",
                "SecretSyncedError",
                "BackendNotFound",
                "UnknownStore",
                "DependencyNotReady",
                "IssuerNotReady",
                "ClusterNotReady",
                "MissingSecret",
                "ValidationFailed",
                "UnsupportedVersion",
            )
        ),
        "Ready=False/UnhealthyDependents ClassReady=False/ClassNotFound",
        "InvalidSpec=True",
        {"phase": "Invalid"},
        {"phase": "Pending", "message": 'cluster "main" not found'},
        {"phase": "Failed", "reason": "NoSuchDatabase"},
        {"ready": False, "error": {"message": "the claim does not exist"}},
        {"parents": [conditions("Accepted=True ResolvedRefs=False/RefNotPermitted")]},
        saying("Ready=False/Pending", 'Referenced "Issuer" does not exist'),
        saying("Ready=False/Pending", "wrapped: " * 100 + 'secret "a" not found'),
        saying("Synced=False/ReconcileError", "cannot resolve references: the referenced field was empty"),
    ],
)
def test_what_points_at_the_object(status):
    assert verdict(status).points_at_object


@pytest.mark.parametrize(
    "status",
    [
        *(
            f"Ready=False/{reason}"
            for reason in (
                "ReconcileError",
                "InternalError",
                "Timeout",
                "Creating",
                "StatefulSetNotFound",
                "PodsNotReady",
            )
        ),
        "Ready=False InvalidSpec=False/NoInvalidFields",
        {"phase": "Updating"},
        {"replicas": 3, "readyReplicas": 1},
        saying("Ready=False/ReconcileError", 'configmaps "a" not found'),
        saying("Ready=False/SecretSyncedError", "dial tcp 10.0.0.1:8200: connection refused"),
        saying("Ready=False/IssuerNotFound", 'issuers "a" is forbidden: User "b" cannot get it'),
        saying("Ready=False/Failed", "panic: invalid memory address"),
        saying("Ready=False/Pending", 'waiting for "invalid" in shop/missing-pages'),
        saying("Ready=False/Pending", 'deployments.apps "a" not found'),
        saying("Ready=False/NotFound", 'deployments.apps "a" not found'),
        saying("Ready=False/AuthFailed", "The security token included in the request is invalid"),
    ],
)
def test_what_does_not(status):
    found = verdict(status)
    assert found.state in UNCONVERGED
    assert not found.points_at_object


def test_a_kind_is_no_referent_of_its_own():
    assert not verdict("Ready=False/ClusterIsNotReady", "Cluster.example.com").points_at_object
    assert verdict("Ready=False/ClusterIsNotReady", "Database.example.com").points_at_object
