"""Runs promtool on the shipped rules: their own tests, and each firing case again under the conditions of real life."""

import json
import re
import shutil
import subprocess

import pytest
import yaml

from alerts.render import RULES, render
from exporter.config.thresholds import Thresholds
from tests.lab import programs

TEST_FILES = sorted((RULES.parent / "tests").glob("*.yaml"))
SHIPPED = yaml.safe_load(RULES.read_text())
ALERTS = {rule["alert"]: rule for rule in SHIPPED["groups"][0]["rules"] if "alert" in rule}
FIRING_CASES = [
    pytest.param(case, id=f"{path.stem}: {case['name']}")
    for path in TEST_FILES
    for case in yaml.safe_load(path.read_text())["tests"]
    if "alert_rule_test" in case and path.stem != "ReconcileExporterDown"
]
_RAMP = re.compile(r"(-?\d+)\+(\d+)x\d+")


def promtool(*arguments):
    result = subprocess.run([programs.find("promtool"), *arguments], capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def test_the_shipped_file_is_current_and_passes_promtool():
    assert RULES.read_text() == render(Thresholds()), "run `make generate`"
    assert "FAILED" not in promtool("check", "rules", RULES)


def test_each_alert_has_tests_and_only_two_page():
    assert {path.stem for path in TEST_FILES} == {*ALERTS, "records"}
    paging = {name for name, rule in ALERTS.items() if rule["labels"]["severity"] == "critical"}
    assert paging == {"OperatorDown", "OperatorUnresponsive"}


@pytest.mark.parametrize("path", TEST_FILES, ids=lambda path: path.stem)
def test_promtool_tests(path, tmp_path):
    (tmp_path / "rules.yaml").write_text(json.dumps(rules_behind(path.read_text())))
    (tmp_path / "tests").mkdir()
    assert "SUCCESS" in promtool("test", "rules", shutil.copy(path, tmp_path / "tests"))


def labelled(series, labels):
    return series | {"series": series["series"].replace("{", "{" + labels + ", ", 1)}


def is_exporters(series):
    return series["series"].startswith("reconcile_")


def restarted(series, stop, start):
    """The old process ends; in the new one counters begin at 0, and so do ages that it cannot date."""
    first, step = map(int, _RAMP.fullmatch(series["values"]).groups())
    name = series["series"].partition("{")[0]
    resumed = 0 if name.endswith(("_total", "_seconds", "_reverts")) else first + step * start
    return [
        labelled(series, 'instance="old"') | {"values": f"{first}+{step}x{stop} stale"},
        labelled(series, 'instance="new"') | {"values": f"_x{start} {resumed}+{step}x100"},
    ]


def rules_behind(text):
    """The shipped rules that a text names, and those that they read in turn. The others would only cost time."""
    (group,) = SHIPPED["groups"]
    kept = []
    # A rule reads only those above it.
    for rule in reversed(group["rules"]):
        if (rule.get("alert") or rule["record"]) in text:
            kept.insert(0, rule)
            text += rule["expr"]
    assert kept
    return {"groups": [group | {"rules": kept}]}


@pytest.fixture
def check(tmp_path):
    def check(inputs, expression, minute, samples):
        (tmp_path / "rules.yaml").write_text(json.dumps(rules_behind(expression)))
        test = {"expr": expression, "eval_time": f"{minute}m", "exp_samples": samples}
        document = {"interval": "1m", "input_series": inputs, "promql_expr_test": [test]}
        path = tmp_path / "test.yaml"
        path.write_text(yaml.dump({"rule_files": ["rules.yaml"], "evaluation_interval": "1m", "tests": [document]}))
        assert "SUCCESS" in promtool("test", "rules", path)

    return check


def firing(case):
    """The selector of the case's alert, and the minute at which it starts."""
    expectation = case["alert_rule_test"][-1]
    return f'ALERTS{{alertname="{expectation["alertname"]}", alertstate="firing"}}', int(expectation["eval_time"][:-1])


@pytest.mark.parametrize("case", FIRING_CASES)
def test_it_fires_once_in_each_cluster_however_many_replicas_run(case, check):
    inputs = [
        labelled(series, f'cluster="{cluster}", instance="{instance}"')
        for cluster in ("east", "west")
        for series in case["input_series"]
        for instance in ("ab" if is_exporters(series) else "a")
    ]
    alert, minute = firing(case)
    once_each = [{"labels": f'{{cluster="{cluster}"}}', "value": 1} for cluster in ("east", "west")]
    check(inputs, f"count by (cluster) ({alert})", minute, once_each)


# An exporter does not start with a config file that it refuses.
@pytest.mark.parametrize("case", [case for case in FIRING_CASES if "ConfigRejected" not in case.id])
def test_it_fires_on_under_one_identity_through_a_restart(case, check):
    alert, minute = firing(case)
    inputs = [
        each
        for series in case["input_series"]
        for each in (restarted(series, minute + 5, minute + 8) if is_exporters(series) else [series])
    ]
    # The longest-lived identity has fired in every one of the last 40 minutes, and there has been no other.
    counts = f"count_over_time({alert}[3h])"
    check(inputs, f"max({counts}) / count({counts})", minute + 39, [{"value": 40}])


@pytest.mark.parametrize("case", [case for case in FIRING_CASES if case.id.startswith("Operator")])
def test_it_ends_once_a_blind_exporter_withholds_its_verdicts(case, check):
    alert, minute = firing(case)
    inputs = [restarted(series, minute + 5, 0)[0] for series in case["input_series"]]
    check(inputs, f"count(last_over_time({alert}[2h]) unless {alert})", minute + 60, [{"value": 1}])


FLAPPING = 'ALERTS{alertname="OperatorFlapping", alertstate="firing"}'


def flapping_through_a_restart(afterwards):
    """Its wait of 30 minutes begins at once. The exporter goes at minute 10, and lists from minute 12 to 20."""
    relapses = 'reconcile_object_recent_relapses{group="a.example", kind="Shop", object_name="main"}'
    return [
        {"series": relapses, "values": f"6+0x9 stale _x9 {afterwards}"},
        {"series": "reconcile_exporter_start_time_seconds", "values": "0+0x9 stale _ 720+0x40"},
        {"series": "reconcile_exporter_first_lists", "values": "0+0x9 stale _ 9+0x7 0+0x40"},
    ]


def test_a_wait_goes_on_through_a_slow_restart(check):
    inputs = flapping_through_a_restart("6+0x40")
    check(inputs, f"count({FLAPPING})", 29, [])
    check(inputs, f"count({FLAPPING})", 30, [{"value": 1}])


def test_a_restart_fires_nothing_that_the_new_exporter_does_not_see(check):
    inputs = flapping_through_a_restart("_")
    inputs[2]["values"] = "0+0x9 stale _ 9+0x60"
    check(inputs, f"count(last_over_time({FLAPPING}[1h]))", 50, [])
