"""Fifteen tenant teams, from their labels through a real Prometheus and Alertmanager to their channels."""

import json
import subprocess
from collections import Counter
from types import SimpleNamespace

import pytest
from msgspec.structs import asdict, replace

from alerts.render import render
from tests.e2e.scene import ready
from tests.lab import Exporter, kinds, wait_for
from tests.lab.alertmanager import AlertingPrometheus, Alertmanager
from tests.lab.exporter import INSTALLED_COMMAND
from tests.lab.fast import FAST
from tests.lab.incidents.agreement import faults_on_page
from tests.lab.incidents.workloads import workload

GROUP = "teams.example.com"
TEAMS = [f"tenant{number}" for number in range(15)]
LIMITS = replace(FAST, confirm_for=0, rollout_after=1, unresponsive_after=1)
TYPO = ready("False", reason="IssuerNotFound", observedGeneration=1)


@pytest.fixture(scope="module")
def cluster(plane, tmp_path_factory):
    client = plane.client("teams-operator")
    certificates, topics = client.define("Certificate", GROUP), client.define("Topic", f"queues.{GROUP}")
    issuers = client.define("ClusterIssuer", GROUP, namespaced=False)
    namespaces = client.resource(kinds.NAMESPACE)

    def make(resource, name, condition, **metadata):
        resource.by("helm").create(name, metadata=metadata, spec={"size": 1})
        resource.patch_status(name, conditions=[condition], observedGeneration=1)

    for team in TEAMS:
        namespaces.create(f"of-{team}", metadata={"labels": {"team": team}})
        make(certificates.within(f"of-{team}"), "typo", TYPO)
        make(topics.within(f"of-{team}"), "orders", ready())
        topics.within(f"of-{team}").by("helm").patch("orders", spec={"size": 2})
    make(certificates.within("of-tenant0"), "fine", ready())
    make(certificates.within("of-tenant0"), "lent", TYPO, annotations={"example.com/owner": "guests"})
    make(certificates.within("of-tenant1"), "known", TYPO, annotations={"reconcile-exporter/silence": "true"})
    make(certificates.within("of-tenant1"), "misspelt", ready(), annotations={"reconcile-exporter/silence": "yes"})
    make(issuers, "shared", TYPO, labels={"team": "security"})

    operators = []
    for name, group, team in (("certificates", GROUP, "security"), ("topics", f"queues.{GROUP}", "streaming")):
        namespaces.create(f"{name}-system", metadata={"labels": {"team": team}})
        deployments = client.resource(kinds.DEPLOYMENT, f"{name}-system")
        deployments.create("operator", spec=workload("operator", replicas=1))
        pods = client.resource(kinds.POD, f"{name}-system")
        template = workload("operator")["template"]
        client.resource(kinds.SERVICE_ACCOUNT, f"{name}-system").create("default")
        owner = {
            "apiVersion": "apps/v1",
            "kind": "ReplicaSet",
            "name": "operator-5d4f8c",
            "uid": "u",
            "controller": True,
        }
        labels = template["metadata"]["labels"] | {"pod-template-hash": "5d4f8c"}
        pods.create(
            "operator-5d4f8c-x2v4z", metadata={"labels": labels, "ownerReferences": [owner]}, spec=template["spec"]
        )
        pods.patch_status("operator-5d4f8c-x2v4z", phase="Running", conditions=[ready()])
        operators.insert(0, {"kind": f"*.{group}", "namespace": f"{name}-system", "name": "operator"})

    config = tmp_path_factory.mktemp("teams") / "config.json"
    settings = {"team_keys": ["example.com/owner", "team"], "operators": operators, "thresholds": asdict(LIMITS)}
    config.write_text(json.dumps(settings | {"patience": [{"kind": "*", "wait": "1s"}]}))
    flags = (f"--include=*.{GROUP}", f"--config.file={config}")
    with Exporter(plane.kubeconfig(), *flags) as exporter, Alertmanager(group_wait=6, group_interval=600) as manager:
        wait_for(lambda: len(exporter.scrape().series("reconcile_object_team_info", group=f"queues.{GROUP}")) == 15)
        with AlertingPrometheus(manager, [exporter.address], rules=[render(LIMITS)]) as prometheus:
            wait_for(lambda: len(manager.chat_messages) >= 18 and len(manager.notifications) >= 18)
            yield SimpleNamespace(exporter=exporter, manager=manager, prometheus=prometheus, flags=flags)


def test_a_message_says_what_is_wrong_and_what_to_run(cluster):
    texts = {each["channel"]: each["attachments"][0]["text"] for each in cluster.manager.chat_messages}
    assert "`reconcile-exporter why " in texts["#security-alerts"]
    assert texts["#streaming-pages"].count("|Runbook>") == 10
    assert "These are the first 10 of 1" in texts["#streaming-pages"]


def test_each_team_gets_its_own_and_a_deaf_operator_pages_one_team_once(cluster):
    channels = Counter(each["channel"] for each in cluster.manager.chat_messages)
    assert channels == {f"#{team}-alerts": 1 for team in (*TEAMS, "guests", "security")} | {"#streaming-pages": 1}
    told = {(each["receiver"], each["commonLabels"]["team"]): each["alerts"] for each in cluster.manager.notifications}
    for team in TEAMS:
        assert [each["labels"]["object_namespace"] for each in told["tenants", team]] == [f"of-{team}"]
    assert [each["labels"]["object_name"] for each in told["tenants", "security"]] == ["shared"]
    assert {each["labels"]["alertname"] for each in told["pager", "streaming"]} == {"OperatorUnresponsive"}
    assert cluster.prometheus.rule_errors() == {}


def test_findings_name_the_team_that_their_alerts_do(cluster):
    def about(labels, team):
        return labels["kind"], labels.get("object_namespace", ""), labels["object_name"], team

    alerts = [each.labels for each in cluster.prometheus.query('ALERTS{object_name!=""}')]
    findings = [each for each in cluster.exporter.findings() if each["name"]]
    assert {about(each["labels"], each["team"]) for each in findings} == {about(each, each["team"]) for each in alerts}
    assert [each["name"] for each in cluster.exporter.findings(team="Guests")] == ["lent"]


def test_the_page_can_be_one_teams_and_shows_what_is_silenced(cluster):
    page = cluster.exporter.get("/?team=tenant3").data.decode()
    assert {fault.subject for fault in faults_on_page(cluster.exporter, "team=tenant3")} == {
        "Certificate of-tenant3/typo"
    }
    assert '<option value="tenant3" selected' in page
    silences = page.partition('id="silences"')[2].partition("</section>")[0].split("<tr>")
    assert [("invalid" in row, "It silences nothing" in row) for row in silences if "misspelt" in row] == [(True, True)]
    assert ["active" in row for row in silences if "of-tenant1/known" in row] == [True]


def test_a_report_can_be_one_teams(cluster, plane):
    command = [INSTALLED_COMMAND, "report", "--duration=0s", "-ojson", f"--kubeconfig={plane.kubeconfig()}"]
    result = subprocess.run([*command, *cluster.flags, "--team=tenant3"], capture_output=True, text=True)
    found = [(each["subject"], each["team"]) for each in json.loads(result.stdout)["suspects"]]
    assert (result.returncode, found) == (1, [("Certificate of-tenant3/typo", "tenant3")])
