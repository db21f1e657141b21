import json
import re
import subprocess
import sys
from urllib.parse import urlsplit

import pytest
import yaml
from msgspec.structs import asdict

from alerts import render as plain
from deploy.generate.rules import threshold_sorts
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.config.validation import validate
from tests.lab.helm import ROOT, VERSIONS, render, template

SHIPPED = yaml.safe_load(plain.RULES.read_text())["groups"]
LOCAL = {"pageBase": plain.PAGE_BASE, "grafanaBase": plain.GRAFANA_BASE}


def groups(*arguments, values=None, **options):
    values = {"prometheusRule": {"enabled": True, **LOCAL, **(values or {})}}
    return render(*arguments, values=values, **options).one("PrometheusRule")["spec"]["groups"]


def rules(groups):
    return [rule for group in groups for rule in group["rules"]]


@pytest.mark.parametrize("version", VERSIONS)
def test_the_default_rules_are_the_plain_ones(version):
    assert groups(version=version) == SHIPPED


def test_the_prometheusrule_file_holds_the_plain_rules_with_links_to_services():
    page = "http://reconcile-exporter.monitoring.svc:9741"
    grafana = "http://kube-prometheus-stack-grafana.monitoring.svc"
    expected = yaml.safe_load(plain.render(Thresholds(), f"{page}/runbooks", page, grafana_base=grafana))["groups"]
    assert yaml.safe_load((ROOT / "alerts/prometheusrule.yaml").read_text())["spec"]["groups"] == expected


def test_the_default_links_follow_the_install():
    values = {"web": {"tlsSecret": "tls"}, "prometheusRelease": "kps", "dashboards": {"namespace": "graphs"}}
    made = render("--namespace=tools", "--set=prometheusRule.enabled=true", values=values).one("PrometheusRule")
    notes = [rule["annotations"] for rule in rules(made["spec"]["groups"]) if "alert" in rule]
    hosts = {(key, *urlsplit(text)[:2]) for each in notes for key, text in each.items() if key.endswith("_url")}
    assert hosts == {
        ("page_url", "https", "reconcile-exporter.tools.svc:9741"),
        ("runbook_url", "https", "reconcile-exporter.tools.svc:9741"),
        ("dashboard_url", "http", "kps-grafana.graphs.svc"),
    }
    assert "reconcile-exporter rbac --release-namespace tools | kubectl apply -f -" in [
        each.get("command") for each in notes
    ]


def test_each_alert_links_to_a_dashboard_and_variables_that_exist():
    dashboards = [json.loads(path.read_text()) for path in ROOT.glob("dashboards/*.json")]
    variables = {each["uid"]: {variable["name"] for variable in each["templating"]["list"]} for each in dashboards}
    links = {rule["annotations"]["dashboard_url"] for rule in rules(SHIPPED) if "alert" in rule}
    linked = [(re.search(r"/d/([\w-]+)", link)[1], set(re.findall(r"var-(\w+)=", link))) for link in links]
    assert {uid for uid, _ in linked} == variables.keys()
    assert all(used <= variables[uid] for uid, used in linked)


@pytest.mark.parametrize("version", VERSIONS)
def test_every_threshold_can_be_overridden(version):
    defaults = asdict(Thresholds())
    changed = {name: defaults[name] * 7 + 1 for name in threshold_sorts()}
    base = "https://wiki.example/run?a=1&b=2"
    expected = yaml.safe_load(plain.render(Thresholds(**changed), base))["groups"]
    assert groups(values={"thresholds": changed, "runbookBase": base + "/"}, version=version) == expected != SHIPPED


@pytest.mark.parametrize(
    "values",
    [
        {"runbookBase": "https://ops.example/exporter/runbooks/", "pageBase": ""},
        {"pageBase": "https://ops.example/exporter/"},
    ],
)
def test_alerts_link_to_the_page_beside_the_runbooks_or_where_it_is_said_to_be(values):
    links = [rule["annotations"]["page_url"] for rule in rules(groups(values=values)) if "alert" in rule]
    assert {link.partition("{{")[0].removeprefix("https://ops.example/exporter/") for link in links} == {
        "",
        "objects/",
        "?operator=",
        "?kind=",
    }


@pytest.mark.parametrize("version", VERSIONS)
def test_thresholds_are_read_as_people_type_them(version):
    typed = "rollout_after=1h30m", "blind_for=90", "confirm_for=0s", "bridge=08m", "loop_rate=.25", "fleet_rate=3"
    meant = Thresholds(rollout_after=5400, blind_for=90, confirm_for=0, bridge=480, loop_rate=0.25, fleet_rate=3.0)
    arguments = [f"--set=prometheusRule.thresholds.{each}" for each in typed]
    assert groups(*arguments, version=version) == yaml.safe_load(plain.render(meant))["groups"]


def test_an_alert_can_be_left_out_and_the_rest_labelled():
    expected = [
        rule | {"labels": {"floor": "7", **rule["labels"]}} if "alert" in rule else rule
        for rule in rules(SHIPPED)
        if rule.get("alert") != "OperatorHotLoop"
    ]
    assert rules(groups(values={"disabled": ["OperatorHotLoop"], "alertLabels": {"floor": 7}})) == expected
    assert len(expected) < len(rules(SHIPPED))


@pytest.mark.parametrize("version", VERSIONS)
def test_the_exporter_gets_the_same_thresholds_as_the_rules(version):
    typed = "rollout_after=1h30m", "blind_for=90", "loop_rate=.25", "size_bytes=1200000", "confirm_for=0"
    arguments = [f"--set=prometheusRule.thresholds.{each}" for each in typed]
    made = render(*arguments, values={"prometheusRule": {"enabled": True, **LOCAL}}, version=version)
    config = validate(yaml.safe_load(made.one("ConfigMap", "reconcile-exporter")["data"]["config.yaml"]), Config)
    assert config.thresholds.rollout_after == 5400
    assert made.one("PrometheusRule")["spec"]["groups"] == yaml.safe_load(plain.render(config.thresholds))["groups"]


def test_thresholds_for_the_exporter_alone_are_refused():
    result = template(values={"config": {"thresholds": {"rollout_after": "2h"}}})
    assert (result.returncode, "set prometheusRule.thresholds instead" in result.stderr) == (1, True)


def test_the_rules_for_a_config_file_can_be_printed(tmp_path):
    (tmp_path / "config.yaml").write_text("thresholds: {rollout_after: 2h}")
    command = [sys.executable, "-m", "alerts.render", tmp_path / "config.yaml"]
    assert subprocess.check_output(command, cwd=ROOT, text=True) == plain.render(Thresholds(rollout_after=7200))


def test_a_value_makes_an_objects_own_fault_a_warning_again():
    def severities(**values):
        return {rule["labels"]["severity"] for rule in rules(groups(values=values)) if "alert" in rule}

    assert any("info" in severity for severity in severities())
    assert not any("info" in severity for severity in severities(objectFaultSeverity="warning"))


@pytest.mark.parametrize("version", VERSIONS)
def test_severities_go_to_the_rules_and_to_the_exporter(version):
    chosen = {"OperatorDown": "warning", "OperatorRolloutStuck": "critical"}
    made = render(values={"prometheusRule": {"enabled": True, "severities": chosen, **LOCAL}}, version=version)
    config = validate(yaml.safe_load(made.one("ConfigMap", "reconcile-exporter")["data"]["config.yaml"]), Config)
    assert config.severities == chosen
    made_groups = made.one("PrometheusRule")["spec"]["groups"]
    assert made_groups == yaml.safe_load(plain.render(Thresholds(), severities=chosen))["groups"]
    found = {(rule["alert"], rule["labels"]["severity"]) for rule in rules(made_groups) if rule.get("alert") in chosen}
    assert found == {
        ("OperatorDown", "warning"),
        ("OperatorRolloutStuck", "info"),
        ("OperatorRolloutStuck", '{{ if eq $labels.blame "object" }}info{{ else }}critical{{ end }}'),
    }


def test_a_severity_among_the_labels_goes_to_every_alert_that_has_no_other():
    made = groups(values={"alertLabels": {"severity": "ticket"}, "severities": {"OperatorDown": "critical"}})
    found = {(rule["alert"] == "OperatorDown", rule["labels"]["severity"]) for rule in rules(made) if "alert" in rule}
    assert found == {(True, "critical"), (False, "ticket")}


def test_a_team_among_the_labels_does_not_replace_an_alerts_own():
    made = groups(values={"alertLabels": {"team": "platform"}})
    assert {rule["labels"]["team"] for rule in rules(made) if "alert" in rule} == {'{{ or $labels.team "platform" }}'}
