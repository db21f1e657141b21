"""The Alertmanager example, under amtool and a real Alertmanager that is sent alerts directly."""

import subprocess

from exporter.findings.rules import all_rules
from tests.lab import programs, wait_for
from tests.lab.alertmanager import EXAMPLE, Alertmanager

SEVERITIES = {rule.alert: rule.severity for rule in all_rules()}
ABOUT_OPERATORS = [name for name in SEVERITIES if name.startswith("Operator")]


def alert(name, operator="a", cluster="east", **labels):
    labels |= {"alertname": name, "severity": SEVERITIES.get(name, "critical"), "cluster": cluster}
    return labels | ({"operator_namespace": "system", "operator": operator} if operator else {})


def test_amtool_accepts_it():
    result = subprocess.run([programs.find("amtool"), "check-config", EXAMPLE], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "SUCCESS" in result.stdout


def test_what_is_held_back():
    causes = [alert("OperatorDown"), alert("OperatorLeaderLost", "b")]
    effects = [alert(name) for name in ABOUT_OPERATORS if name != "OperatorDown"] + [alert("OperatorRolloutStuck", "b")]
    unrelated = [
        alert("OperatorUnresponsive", cluster="west"),
        alert("OperatorUnresponsive", operator=None),
        alert("OperatorUnresponsive", "b"),
        alert("OperatorOfAnotherProject"),
    ]
    with Alertmanager(group_wait=60, group_interval=60) as alertmanager:
        alertmanager.post([*effects, *unrelated, *causes])
        inhibited = wait_for(alertmanager.inhibited, lambda found: all(each in found for each in effects))
    assert len(inhibited) == len(effects)


def test_who_is_told_and_in_which_groups():
    alerts = [
        *(alert(name, kind=kind) for name in ABOUT_OPERATORS if name != "OperatorDown" for kind in ("X", "Y")),
        alert("OperatorDown", "b"),
        alert("OperatorDown", "b", "west"),
        *(alert("OperatorUnresponsive", None, group=group, kind=kind) for group in "gh" for kind in "XY"),
        alert("OperatorHotLoop", None, group="g"),
        alert("ReconcileExporterDown", None),
        alert("OperatorRolloutStuck", "c", namespace="shop") | {"severity": "info"},
    ]
    expected = {
        ("pager", "east system a"),
        ("tickets", "east system a"),
        ("pager", "east system b"),
        ("pager", "west system b"),
        ("pager", "east g"),
        ("pager", "east h"),
        ("tickets", "east g"),
        ("tenants", "east"),
        ("tickets", "east ReconcileExporterDown"),
    }
    order = ("cluster", "operator_namespace", "operator", "group", "alertname")
    with Alertmanager(group_wait=1, group_interval=60) as alertmanager:
        alertmanager.post(alerts)
        sent = wait_for(lambda: list(alertmanager.notifications), lambda sent: len(sent) >= len(expected))
    told = {(each["receiver"], " ".join(filter(None, map(each["groupLabels"].get, order)))) for each in sent}
    assert told == expected
