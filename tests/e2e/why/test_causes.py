"""Plays rows of the incident suite with no exporter, and asks about each object cold."""

import contextlib
import threading
import time

import pytest

from exporter.signals.support.policy import SUSPECT_AFTER
from tests.e2e.why.asking import why
from tests.e2e.why.rows import OWN_ROWS
from tests.lab import ControlPlane, wait_for
from tests.lab.incidents import ROWS
from tests.lab.incidents.stage import Stage

OPERATORS = "The operator's ("
# The row, the object, what the cause says, and how "Whose" begins.
TROUBLES = [
    ("forbidden-loop", "database/orders", "database-operator has not answered the edit", OPERATORS),
    ("deaf-watch", "topic/orders", "topic-operator has not answered the edit", OPERATORS),
    ("policy-fight", "cluster/permissions", "spec.revisionHistoryLimit of Deployment permissions-server", "Both"),
    ("vanishing-child", "tenantconfig/tenants", "LimitRange vanishing-child/tenant-limits was deleted", OPERATORS),
    ("half-rollout", "installation/events", 'stopped half way: status.status is "InProgress"', "Probably the op"),
    ("timestamp-loop", "certificate/web", "rewrites status.conditions[].lastTransitionTime", OPERATORS),
    ("renewal-skipped", "certificate/shop", "timed work has stopped: status.renewalTime passed", "Its operator's"),
    ("stuck-finalizer", "volume/scratch", "the finalizer stuck-finalizer.lab.test/detach", 'To be removed by "op'),
    ("slow-fight", "bucket/assets", '"gitops" and "operator" keep undoing each other on spec.path', "Both"),
    ("recreate-loop", "gateway/edge", "Service edge keeps being deleted and made again", "Its operator's"),
    ("ondelete-stall", "cluster/main", "StatefulSet main has updated 1 of 3 Pods", "Its operator's"),
    ("pruned-binding", "broker/main", "unbound-operator has no right to list brokers", "Whoever keeps the roles"),
    ("pruned-operator", "broker/main", "broker-operator has been deleted", "Whoever removed"),
    ("operator-down", "broker/main", "broker-operator has no Ready Pod", OPERATORS),
    ("lease-timeout-no-leader", "broker/main", "nobody has renewed its Lease leader", OPERATORS),
    ("sick-pods", "cluster/db", "Pod db-0, under StatefulSet db, cannot pull its image", "Whoever wrote the spec"),
    ("sick-pods", "cluster/web", "under Deployment web, cannot be scheduled", "The cluster's"),
    ("sick-pods", "cluster/cache", "under Deployment cache, runs out of memory", "Whoever set its memory"),
    ("sick-pods", "cluster/migrate", "Pod migrate-1, under Job migrate, cannot start", "Whoever provides"),
    ("misspelt-issuer", "certificate/typo", "Issuer misspelt-issuer/letsencrpyt, which does not", "Whoever wrote its"),
    ("misspelt-issuer", "certificate/early", "Issuer misspelt-issuer/internal has been there for", OPERATORS),
    ("odd-one-out", "queue/lost", "It has no Service lost-client", "Its operator's"),
    ("logged-refusals", "backup/nightly", "has no right to list secrets across the cluster", "Whoever keeps the roles"),
]
CALM = [
    ("deaf-watch", "topic/payments", "is healthy: Ready is True"),
    ("renewal-skipped", "certificate/blog", "is healthy"),
    ("misspelt-issuer", "certificate/fine", "is healthy"),
    ("odd-one-out", "queue/private", "is healthy"),
    ("scale-down", "mesh/shrinking", "is healthy"),
    ("quiet-edit", "database/orders", "is healthy"),
    ("awaits-approval", "installplan/held", 'waits on purpose: status.phase is "RequiresApproval"'),
]


@pytest.fixture(scope="module")
def lab():
    rows = ROWS | {row.name: row for row in OWN_ROWS}
    at_once = threading.Event()
    at_once.set()
    with ControlPlane(controllers=True) as plane, contextlib.ExitStack() as stack:
        stages = [Stage(rows[name], plane, at_once) for name in sorted({case[0] for case in (*TROUBLES, *CALM)})]
        for stage in stages:
            stack.callback(stage.close)
            stage.open()
        # The garbage collector must know the new kinds for one script to end.
        wait_for(lambda: all(stage.prepared.is_set() for stage in stages), timeout=300)
        plane.restart_controllers()
        wait_for(lambda: all(stage.played.is_set() for stage in stages), timeout=300)
        # A silence is no fault until it has lasted, and the last to begin is at a deadline 10 s from now.
        time.sleep(SUSPECT_AFTER + 11)
        assert [stage.failures for stage in stages if stage.failures] == []
        yield plane


def ask(lab, row, what, *flags):
    kind, _, name = what.partition("/")
    return why(f"{kind}.{row}.lab.test", name, "-n", row, "--kubeconfig", lab.kubeconfig(), *flags)


@pytest.mark.parametrize(
    ("row", "what", "cause", "whose"), TROUBLES, ids=[f"{row} {what}" for row, what, *_ in TROUBLES]
)
def test_the_first_lines_give_the_cause_and_whose_it_is(lab, row, what, cause, whose):
    said = ask(lab, row, what, "--watch=1")
    assert cause in said.line("Cause: "), said.text
    assert said.line("Whose: ").startswith(f"Whose: {whose}")
    assert said.status == 1
    assert "planted-value" not in said.text


@pytest.mark.parametrize(("row", "what", "words"), CALM, ids=[f"{row} {what}" for row, what, _ in CALM])
def test_an_object_in_no_trouble_gets_one_line(lab, row, what, words):
    said = ask(lab, row, what)
    assert len(said.text.splitlines()) == 1, said.text
    assert words in said.text
    assert said.status == 0


def test_the_evidence_follows(lab):
    files = ask(lab, "sick-pods", "cluster/files")
    assert 'configmap "settings" not found' in files.top
    tree = [line.split()[0] for line in files.section("Tree").splitlines()]
    assert tree == ["Cluster", "Deployment", "ReplicaSet", "Pod"]
    assert "Ready is False (Progressing)" in files.section("Conditions")
    assert "FailedMount" in files.section("Events")

    fight = ask(lab, "policy-fight", "cluster/permissions", "--watch=1")
    assert '"operator" sets it to 10 and "policy-engine" sets it to 2' in fight.top
    assert "now owned by" in fight.section("Recent changes")
    for fact in (
        "version 1, last rolled out",
        "1 of 1 Pod Ready",
        "Lease leader: renewed",
        "has no right to list pods",
    ):
        assert fact in fight.section("Operator")

    assert "Did you mean letsencrypt?" in ask(lab, "misspelt-issuer", "certificate/typo").top


@pytest.mark.parametrize(
    ("row", "name", "words"),
    [
        ("deaf-watch", "topic-operator", "topic-operator has not answered the"),
        ("operator-down", "broker-operator", "keeps crashing: Container app ended with exit code 1"),
        ("pruned-operator", "broker-operator", "has been deleted, and its custom resources remain"),
        ("logged-refusals", "backup-operator", "has no right to list secrets across the cluster"),
    ],
)
def test_an_operators_deployment_tells_of_the_operator_and_its_kinds(lab, row, name, words):
    said = why(f"deployment/{name}", "-n", f"{row}-system", "--kubeconfig", lab.kubeconfig())
    assert words in said.top
    assert f".{row}.lab.test: " in said.section("Kinds")


def test_a_built_in_child_is_shown_under_its_owner(lab):
    said = why("sts", "db", "-n", "sick-pods", "--kubeconfig", lab.kubeconfig())
    assert said.line("Cause: ").startswith("Cause: Pod db-0 cannot pull its image")
    assert said.section("Tree").startswith("  Cluster db: progressing")


def test_with_no_changes_to_replay_a_manifest_in_the_spec_still_shows_a_missing_child(lab):
    said = ask(lab, "vanishing-child", "tenantconfig/tenants", "--watch=0")
    assert "LimitRange tenant-limits does not exist" in said.line("Cause: ")


def test_a_dump_gives_the_same_causes(lab, tmp_path):
    rows = {row: what for row, what, *_ in TROUBLES if row in ("deaf-watch", "sick-pods", "operator-down")}
    kinds = "crds,pods,deploy,rs,sts,ds,jobs,leases,roles,rolebindings,clusterroles,clusterrolebindings"
    kinds += "".join(f",{what.partition('/')[0]}.{row}.lab.test" for row, what in rows.items())
    (tmp_path / "all.json").write_text(lab.kubectl("get", kinds, "-A", "-o", "json", "--show-managed-fields"))
    for row, what, cause, _ in TROUBLES:
        if row in rows:
            kind, _, name = what.partition("/")
            assert cause in why(f"{kind}.{row}.lab.test/{name}", "--from", tmp_path).line("Cause: ")
