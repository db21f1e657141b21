"""The metrics of an operator's Pods and Leases."""

import time

import pytest

from tests.e2e.operators.cluster import HASH, OperatorCluster, rule
from tests.e2e.scene import owned_by, stamp
from tests.lab import Exporter, kinds, wait_for

UUID = "0b1f6c1e-5a0d-4c57-9d0e-3f2a7c9b8e11"
RENEWED = "reconcile_operator_lease_renewed_timestamp_seconds"
CHANGES = "reconcile_operator_leader_changes_total"


@pytest.fixture
def cluster(scene, widgets):
    with OperatorCluster(scene) as cluster:
        yield cluster


@pytest.fixture
def acme(cluster):
    workload = cluster.install("acme")
    assert cluster.tracked() == {"acme"}
    return workload


def pods(scene):
    return scene.series("reconcile_operator_pods", "ready")


def restarts(scene):
    return {reason: n for reason, n in scene.series("reconcile_operator_restarts_total", "reason").items() if n}


def test_pods_count_by_readiness_without_finished_terminating_or_foreign_ones(scene, cluster, acme):
    assert pods(scene) == {"true": 0, "false": 0}
    cluster.pod(acme)
    cluster.pod(acme, "oddly-named")
    cluster.pod(acme, ready=False)
    cluster.of[kinds.POD].patch_status(cluster.pod(acme, ready=False), phase="Failed", reason="Evicted")
    cluster.of[kinds.POD].delete(cluster.pod(acme, finalizers=["example.com/hold"]))
    cluster.pod(cluster.workload("acme-webhook"))
    cluster.pod(acme, labels={})  # Of a bare ReplicaSet.
    cluster.pod(acme, **owned_by(acme | {"apiVersion": "batch/v1", "kind": "Job"}))
    assert pods(scene) == {"true": 2, "false": 1}
    scene.restart(order=reversed)
    assert pods(scene) == {"true": 2, "false": 1}

    cluster.of[kinds.POD].patch("oddly-named", metadata={"ownerReferences": None})
    assert pods(scene) == {"true": 1, "false": 1}


@pytest.mark.parametrize("kind", [kinds.DEPLOYMENT, kinds.STATEFUL_SET, kinds.DAEMON_SET], ids=lambda kind: kind.name)
def test_an_operator_that_gets_its_permissions_after_its_pods_were_listed(scene, cluster, kind):
    acme = cluster.workload("acme", kind=kind)
    steady = cluster.pod(acme, "acme-0" if kind is kinds.STATEFUL_SET else None)
    crashing = cluster.pod(acme, ready=False)
    cluster.restarted(crashing, 7)
    scene.restart()
    assert pods(scene) == {}
    cluster.bind(cluster.role([rule("*")]), "acme")
    assert (pods(scene), restarts(scene)) == ({"true": 1, "false": 1}, {})
    cluster.restarted(steady, 1)
    cluster.restarted(crashing, 8)
    assert restarts(scene) == {"Error": 2}


def test_desired_pods_tell_scaled_to_zero_from_down(scene, cluster, acme):
    assert scene.value("reconcile_operator_desired_pods") == 1
    cluster.of[kinds.DEPLOYMENT].scale("acme", replicas=0)
    assert cluster.operators() == {"Widget": "acme"}
    assert (scene.value("reconcile_operator_desired_pods"), pods(scene)) == (0, {"true": 0, "false": 0})


def test_a_daemon_set_desires_what_its_status_says(scene, cluster):
    cluster.install("acme", kind=kinds.DAEMON_SET)
    assert scene.value("reconcile_operator_desired_pods") == 0
    cluster.of[kinds.DAEMON_SET].patch_status("acme", desiredNumberScheduled=3)
    assert scene.value("reconcile_operator_desired_pods") == 3


@pytest.mark.parametrize("finalizers", [[], ["example.com/hold"]], ids=["gone", "terminating"])
def test_a_deleted_workload_with_no_objects_leaves_the_metrics(scene, cluster, acme, finalizers):
    def exported():
        names = {sample.metric.name for sample in scene.assembly.read()}
        return {name for name in names if name.startswith("reconcile_operator_")}

    cluster.renew(cluster.pod(acme))
    cluster.of[kinds.DEPLOYMENT].patch("acme", metadata={"finalizers": finalizers})
    assert len(exported()) == 9
    cluster.of[kinds.DEPLOYMENT].delete("acme")
    assert exported() == set()


def test_restarts_have_bounded_reasons_outlast_their_pod_and_are_never_invented(scene, cluster, acme):
    first = cluster.pod(acme)
    cluster.restarted(first, 5)
    scene.restart()
    assert scene.series("reconcile_operator_restarts_total", "reason") == {"Completed": 0, "Error": 0, "OOMKilled": 0}
    cluster.restarted(first, 6, "OOMKilled")
    cluster.restarted(first, 8, "Error")
    scene.relist()
    cluster.of[kinds.POD].delete(first)
    second = cluster.pod(acme)
    cluster.restarted(second, 1, "Something a runtime made up")
    cluster.restarted(second, 2, None)
    assert restarts(scene) == {"OOMKilled": 1, "Error": 2, "other": 1, "unknown": 1}

    scene.away = True
    cluster.restarted(cluster.pod(acme), 9)
    cluster.restarted(second, 3, "Completed")
    scene.relist()
    assert restarts(scene) == {"OOMKilled": 1, "Error": 2, "other": 1, "unknown": 1, "Completed": 1}


def test_writes_to_its_pods_count_by_a_bounded_manager(scene, cluster, acme):
    pod = cluster.pod(acme)
    cluster.pod(cluster.workload("bystander"))
    for n in range(20):
        cluster.of[kinds.POD].by(f"tool-{n}").apply(pod, metadata={"annotations": {f"tool-{n}": "x"}})
    scene.relist()
    expected = {"kubelet": 1, **{f"tool-{n}": 1 for n in range(15)}, "other": 5}
    assert scene.series("reconcile_operator_pod_writes_total", "manager") == expected


def test_a_failed_watch_withholds_the_gauges_and_leaves_the_counters(scene, cluster, acme):
    pod = cluster.pod(acme)
    cluster.restarted(pod, 1)
    renewed = cluster.renew(pod)
    assert scene.value(RENEWED) == renewed
    scene.streams[kinds.LEASE].down("forbidden")
    assert (scene.value(RENEWED), scene.value(CHANGES), pods(scene)) == (None, 0, {"true": 1, "false": 0})
    scene.streams[kinds.POD].down("forbidden")
    assert (pods(scene), restarts(scene), cluster.operators()) == ({}, {"Error": 1}, {"Widget": "acme"})
    scene.relist()
    assert (scene.value(RENEWED), restarts(scene)) == (renewed, {"Error": 1})


@pytest.mark.parametrize("form", ["{}", f"{{}}_{UUID}", f"{{}}-{UUID}", "ns/{}", "{}.peers.svc", "{}-external-lock"])
def test_its_lease_is_the_one_that_names_its_pod_even_a_dead_one(scene, cluster, acme, form):
    pod = cluster.pod(acme)
    renewed = cluster.renew(form.format(pod))
    cluster.renew(form.format(cluster.pod(cluster.workload("acme-webhook"))), "theirs")
    assert scene.series(RENEWED, "operator", "lease") == {("acme", "lock"): renewed}
    cluster.of[kinds.POD].delete(pod)
    scene.wait(600)
    assert scene.series(RENEWED, "lease") == {"lock": renewed}
    scene.restart(order=reversed)
    assert scene.series(RENEWED, "lease") == {"lock": renewed}


@pytest.mark.parametrize("skew", [-600, 600])
def test_a_renewal_is_dated_by_the_server_whatever_the_leaders_clock(scene, cluster, acme, skew):
    pod, stored_at = cluster.pod(acme), time.time()
    cluster.renew(pod, skew=skew)
    scene.wait(400)
    cluster.renew(pod, skew=skew)
    assert scene.value(RENEWED) == pytest.approx(scene.now, abs=1)
    scene.wait(400)
    cluster.of[kinds.LEASE].by("labeller").patch("lock", metadata={"labels": {"team": "a"}})
    scene.relist()
    assert scene.value(RENEWED) == pytest.approx(scene.now - 400, abs=1)
    # The real server's clock has not waited with the scene's.
    scene.restart()
    assert stored_at - 1 <= scene.value(RENEWED) <= time.time()


@pytest.mark.parametrize("length", [48, 57, 62])
def test_a_dead_pod_is_recognised_where_the_server_cut_its_name(scene, cluster, length):
    pod = cluster.pod(cluster.install("o" * length))
    renewed = cluster.renew(f"{pod}_{UUID}")
    assert pods(scene) == {"true": 1, "false": 0}
    cluster.of[kinds.POD].delete(pod)
    scene.restart()
    assert scene.value(RENEWED) == renewed


def test_the_start_of_another_pods_name_is_no_match(scene, cluster):
    cluster.pod(cluster.install("acme", kind=kinds.STATEFUL_SET), "acme-1")
    cluster.pod(cluster.workload("acme-1", kind=kinds.STATEFUL_SET), "acme-1-0")
    cluster.pod(cluster.workload("other", kind=kinds.STATEFUL_SET), "acme-10")
    for n, holder in enumerate(["acme-1-0", f"acme-10_{UUID}", "acme", "my-acme-1", f"acme-1-{HASH}-x2x4z"]):
        cluster.renew(holder, f"lock-{n}")
    cluster.renew(f"acme-1_{UUID}", "ours")
    assert set(scene.series(RENEWED, "lease")) == {"ours"}


def test_a_lease_in_another_namespace_counts_unless_a_namesake_may_hold_it(scene, cluster, acme):
    elsewhere = scene.client.namespace(f"{scene.namespace}-elsewhere")
    pod = cluster.pod(acme)
    cluster.renew(pod, "ours", elsewhere)
    cluster.of[kinds.POD].delete(pod)
    scene.restart()
    assert set(scene.series(RENEWED, "lease")) == {"ours"}
    cluster.workload("acme", namespace=elsewhere)
    cluster.renew(f"acme-{HASH}-x2x4z", "theirs", elsewhere)
    assert set(scene.series(RENEWED, "lease")) == {"ours"}


def test_leader_changes_count_new_holders_and_a_released_lease_stays(scene, cluster, acme):
    first, second = cluster.pod(acme), cluster.pod(acme)
    cluster.renew(first)
    assert scene.value(CHANGES) == 0
    scene.wait(5)
    cluster.renew(first)
    cluster.renew(second)
    released = cluster.renew("")
    scene.wait(600)
    scene.relist()
    assert (scene.value(RENEWED), scene.value(CHANGES)) == (released, 1)
    renewed = cluster.renew(f"{second}_{UUID}")
    assert (scene.value(RENEWED), scene.value(CHANGES)) == (renewed, 2)
    scene.restart()
    assert scene.value(CHANGES) == 0
    cluster.renew("a-developers-laptop")
    assert scene.value(RENEWED) is None


def test_a_lease_released_before_anybody_asked_whose_it_was(scene, cluster, acme):
    cluster.renew(cluster.pod(acme))
    released = cluster.renew("")
    assert scene.value(RENEWED) == released


def test_an_abandoned_lease_is_left_out_but_two_that_ran_out_together_stay(scene, cluster, acme):
    cluster.renew(f"acme-5f6b7c8d9-x2x4z_{UUID}", "old-lock")
    assert set(scene.series(RENEWED, "lease")) == {"old-lock"}
    scene.wait(30)
    pod = cluster.pod(acme)
    first = cluster.renew(pod, "first")
    scene.wait(2)
    second = cluster.renew(pod, "second")
    scene.wait(600)
    assert scene.series(RENEWED, "lease") == {"first": first, "second": second}
    assert set(scene.series(CHANGES, "lease")) == {"first", "second"}


@pytest.mark.parametrize(("gap", "changes"), [(5, 2), (120, 1)])
def test_a_lease_that_was_left_out_keeps_its_leader_changes_only_over_a_short_gap(scene, cluster, acme, gap, changes):
    old, new = cluster.pod(acme), cluster.pod(acme)
    for holder in (new, old):
        cluster.renew(holder, "first")
        cluster.renew(holder, "second")
        scene.wait(20)
    assert scene.series(CHANGES, "lease") == {"first": 1, "second": 1}
    cluster.renew(new, "first")
    scene.wait(gap)
    assert scene.series(CHANGES, "lease") == {"first": 2}
    cluster.renew(new, "first")
    cluster.renew(new, "second")
    assert scene.series(CHANGES, "lease") == {"first": 2, "second": changes}


@pytest.mark.parametrize(("duration", "released"), [(3600, False), (15, True)])
def test_a_plain_lock_is_not_taken_for_leader_election(scene, cluster, acme, duration, released):
    taken = stamp(scene.now).replace("Z", ".000000Z")
    spec = {"leaseDurationSeconds": duration, "acquireTime": taken, "renewTime": taken}
    cluster.of[kinds.LEASE].create("node-1", spec=spec | {"holderIdentity": cluster.pod(acme)})
    if released:
        assert scene.value(RENEWED)
        cluster.of[kinds.LEASE].patch("node-1", spec={"holderIdentity": ""})
    assert scene.value(RENEWED) is None


def test_leases_are_capped(scene, cluster, acme):
    pod = cluster.pod(acme)
    for n in range(12):
        cluster.renew(pod, f"shard-{n:02}")
    assert set(scene.series(RENEWED, "lease")) == {f"shard-{n:02}" for n in range(10)}


def test_the_daemon_names_the_operator_and_follows_its_pod_and_lease(plane, scene, cluster):
    group = "operated.example.com"
    scene.client.define("Engine", group)
    pod = cluster.pod(cluster.install("acme", [rule("engines", "engines/status", group=group)]))
    cluster.restarted(pod, 3)
    cluster.install("gitops", [rule("*", group="*")])
    renewed = cluster.renew(f"{pod}_{UUID}")
    labels = {"operator_namespace": scene.namespace, "operator": "acme"}

    with Exporter(plane.kubeconfig(), "--include", f"*.{group}") as exporter:
        scrape = wait_for(exporter.scrape, lambda scrape: scrape.series(RENEWED, **labels))
        named = [sample.labels for sample in scrape.series("reconcile_operator_info")]
        assert named == [{**labels, "group": group, "kind": "Engine"}]
        assert scrape.value("reconcile_operator_pods", ready="true", **labels) == 1
        assert scrape.value(RENEWED, lease="lock", **labels) == renewed
        assert UUID not in scrape.text + exporter.log

        cluster.restarted(pod, 4, "OOMKilled")
        cluster.renew(pod)
        wait_for(lambda: exporter.scrape().total("reconcile_operator_restarts_total", **labels), lambda n: n == 1)
        wait_for(lambda: exporter.scrape().value(CHANGES, **labels), lambda n: n == 1)
        cluster.of[kinds.DEPLOYMENT].delete("acme")
        wait_for(exporter.scrape, lambda scrape: 'operator="acme"' not in scrape.text)
