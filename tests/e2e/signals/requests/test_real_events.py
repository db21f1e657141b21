"""The real API server posts its events to a real exporter, over TLS and by the shipped policy."""

import itertools
import time

import pytest

from tests.lab import ApiError, Exporter, kinds, wait_for
from tests.lab.webhook import Webhook, keeps

GROUP = "audited.example.com"
OPERATORS = ("mixed", "second", "fighter", "forbidden")
REQUESTS = "reconcile_api_requests_total"
NOOPS = "reconcile_noop_writes_total"
OUTCOMES = "reconcile_exporter_audit_writes_total"

_numbers = itertools.count()


def workload(name):
    pod = {"serviceAccountName": name, "containers": [{"name": "manager", "image": "operator:1"}]}
    return {
        "selector": {"matchLabels": {"app": name}},
        "template": {"metadata": {"labels": {"app": name}}, "spec": pod},
    }


class Cluster:
    def __init__(self, plane):
        self.plane = plane
        admin = plane.client("kubectl")
        self.widgets = admin.define("Widget", GROUP, scale=True)
        self.deployments = admin.resource(kinds.DEPLOYMENT)
        self.clients = {name: plane.client(name, token=plane.service_account_token(name)) for name in OPERATORS}
        for name in OPERATORS:
            self.deployments.create(name, spec=workload(name))
            user = f"system:serviceaccount:default:{name}"
            plane.grant(user, ["", "apps"], ["configmaps", "deployments"], ["get", "create", "patch"])
            plane.grant(user, [GROUP], ["widgets", "widgets/status", "widgets/scale"], ["*"])
        self.widgets.create("marker", spec={"replicas": 1})
        for client in self.clients.values():
            wait_for(lambda client=client: client.serves(self.widgets.kind.path()))

    def of(self, operator, kind=None):
        return self.clients[operator].resource(kind or self.widgets.kind)

    def outcomes(self):
        return {sample.labels["result"]: sample.value for sample in self.exporter.scrape().series(OUTCOMES)}

    def settled(self, before, writes):
        """Waits for so many more writes to be judged. Other changes spare the wait for an idle watch to close."""

        def judged():
            labels = {"labels": {"n": str(next(_numbers))}}
            self.widgets.patch("marker", metadata=labels)
            self.deployments.patch("second", metadata=labels)
            return sum(self.outcomes().values()) - sum(before.values())

        assert wait_for(judged, lambda count: count >= writes, interval=0.3) == writes
        return self.exporter.scrape()


@pytest.fixture(scope="module")
def cluster(audit, audited_plane):
    cluster = Cluster(audited_plane)
    with Exporter(audited_plane.kubeconfig(), *audit.exporter_flags) as cluster.exporter:
        yield cluster


def test_a_403_loop_is_named(cluster):
    stranger = cluster.plane.client(token=cluster.plane.service_account_token("stranger"))
    for client in [cluster.clients["forbidden"]] * 12 + [stranger] * 3:
        with pytest.raises(ApiError, match="403"):
            client.resource(kinds.POD, None).list()

    def refusals():
        series = cluster.exporter.scrape().series(REQUESTS, resource="pods")
        return sorted(([*sample.labels.items()], sample.value) for sample in series)

    common = {"verb": "list", "group": "", "resource": "pods", "code": "403"}
    expected = [
        (sorted((common | {"operator_namespace": "", "operator": ""}).items()), 3),
        (sorted((common | {"operator_namespace": "default", "operator": "forbidden"}).items()), 12),
    ]
    wait_for(refusals, lambda found: found == expected)


def test_a_watch_counts_and_is_timed_when_it_opens(cluster):
    def seen():
        scrape = cluster.exporter.scrape()
        opened = scrape.value("reconcile_operator_watch_opened_timestamp_seconds", operator="second", kind="Widget")
        return scrape.total(REQUESTS, operator="second", verb="watch", code="200"), opened

    for count in (1, 2):
        before = time.time()
        with cluster.of("second").watch():
            after = time.time()
            _, opened = wait_for(seen, lambda found, count=count: found[0] == count)
        assert before <= opened <= after


def test_noops_among_real_writes_dry_runs_and_other_writers(cluster):
    mine, second, before = cluster.of("mixed"), cluster.of("second"), cluster.outcomes()
    child = cluster.of("mixed", kinds.DEPLOYMENT)
    mine.apply("shared", spec={"mine": -1, "replicas": 1})
    for n in range(20):
        obj = mine.patch("shared", spec={"mine": n})
        assert mine.put(obj) == obj
        mine.apply("shared", spec={"mine": -2}, dry_run=True)
        second.patch("shared", spec={"theirs": n})
        obj = cluster.widgets.patch("shared", spec={"unlogged": n})
        assert mine.patch("shared", spec={"mine": n}) == obj
        obj = mine.patch_status("shared", round=n)
        assert mine.patch_status("shared", round=n) == obj
        child.patch("mixed", spec={"replicas": 1})
    second.scale("shared", 2)
    second.create("doomed", metadata={"finalizers": ["example.com/hold"]})
    second.delete("doomed")
    second.patch("doomed", metadata={"finalizers": None})
    unwatched = cluster.of("second", kinds.CONFIG_MAP)
    unwatched.create("unwatched")
    unwatched.patch("unwatched", data={"a": "b"})

    scrape = cluster.settled(before, 20 * 7 + 3)
    assert scrape.total(NOOPS, operator="mixed", group=GROUP, kind="Widget") == pytest.approx(60, abs=3)
    assert scrape.total(NOOPS, operator="mixed", group="apps", kind="Deployment") == 20
    assert scrape.total(NOOPS, operator="second") == 0
    assert scrape.total(OUTCOMES, result="unwatched") == before["unwatched"] + 1


def test_writes_that_a_webhook_turns_back(cluster):
    cluster.widgets.create("guarded", spec={"replicas": 1})
    fighter, before = cluster.of("fighter"), cluster.outcomes()
    with Webhook(cluster.plane, cluster.widgets, keeps("spec", "replicas")) as webhook:
        webhook.wait_until_called(lambda: cluster.widgets.patch("guarded", spec={}))
        answers = [fighter.get("guarded")]
        for n in range(10):
            answers.append(fighter.patch("guarded", spec={"allowed": n}))
            answers += [fighter.patch("guarded", spec={"replicas": 5}) for _ in range(4)]
    assert answers[-1]["spec"] == {"replicas": 1, "allowed": 9}
    # One write takes the field over in managedFields, and another may reorder its entries: those are changes.
    noops = len(answers) - len({answer["metadata"]["resourceVersion"] for answer in answers})
    assert noops >= 38
    assert cluster.settled(before, 50).total(NOOPS, operator="fighter", kind="Widget") == noops


def test_every_real_event_was_readable(cluster):
    def counted():
        cluster.of("second").get("marker")
        return cluster.exporter.scrape().total(REQUESTS, operator="second", verb="get")

    wait_for(counted)
    scrape = cluster.exporter.scrape()
    assert scrape.value("reconcile_exporter_audit_events_total", result="unreadable") == 0
    batches = scrape.series("reconcile_exporter_audit_batches_total")
    assert [sample.labels["result"] for sample in batches if sample.value] == ["accepted"]
    assert scrape.value("reconcile_exporter_audit_last_event_timestamp_seconds") == pytest.approx(time.time(), abs=60)
