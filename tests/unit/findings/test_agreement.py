"""The overview and a real Prometheus judge the same series alike."""

import json
import subprocess

import pytest
import yaml

from alerts.render import HERE, render
from exporter.assembly import Assembly
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.findings import rules
from exporter.findings.readings import Readings
from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.noop_writes import NoopWrites
from exporter.state.judge import Judge
from tests.lab import programs

SOURCE = yaml.safe_load((HERE / "source.yaml").read_text())
SIGNALS = (*Assembly(Config(), Judge([]), lambda: 0.0).signals, ApiRequests, NoopWrites)
METRICS = {metric.name.removeprefix("reconcile_"): metric for signal in SIGNALS for metric in signal.metrics}
STEP, END = 60, 1920
# These rest on other programs' metrics, or are shown as blind spots.
NOT_SUSPECTS = {("OperatorNoopWrites", "apiserver"), ("OperatorRequestsFailing", "client")}


def pods(ready, desired=1):
    return [("operator_pods", ready, {"ready": "true"}), ("operator_desired_pods", desired)]


def loop(rate, manager="manager"):
    return [("object_hot_field_info", 1), ("field_changes_total", rate, {"manager": manager})]


def fleet(rate, objects):
    return [("wasted_writes_total", rate), ("looping_objects", objects)]


def children(created, deleted):
    rates = {"created": created, "deleted": deleted}
    return [("object_child_changes_total", rate, {"action": action}) for action, rate in rates.items()]


PENDING = ("object_pending_seconds", 601)
STUCK = ("object_rollout_age_seconds", 3601)
# The alerts due, and the series: a gauge's value, or a counter's rate.
CASES = [
    ("OperatorDown", pods(0)),
    ("", pods(1)),
    ("", pods(0, desired=0)),
    ("OperatorDown", [*pods(0, desired=0), ("operator_info", 1), ("watch_lag_seconds", 5)]),
    ("OperatorRestarting", [("operator_restarts_total", 2 / 1800, {"reason": reason}) for reason in "ab"]),
    ("", [("operator_restarts_total", 2 / 1800)]),
    ("OperatorLeaderLost", [*pods(1), ("operator_lease_renewed_timestamp_seconds", END - 301)]),
    ("", [*pods(1), ("operator_lease_renewed_timestamp_seconds", END - 300)]),
    ("OperatorDown", [*pods(0), ("operator_lease_renewed_timestamp_seconds", 0)]),
    *(
        ("OperatorRequestsFailing", [("api_requests_total", 0.21, {"code": code})])
        for code in ("400", "401", "403", "422")
    ),
    ("", [("api_requests_total", 0.19, {"code": "403"}), ("api_requests_total", 9, {"code": "409"})]),
    ("", [("api_requests_total", 9, {"code": "403", "operator": ""})]),
    ("OperatorNoopWrites", [("noop_loop_writes_per_second", 0.51)]),
    ("", [("noop_loop_writes_per_second", 0.5)]),
    ("OperatorUnresponsive", [PENDING]),
    ("", [("object_pending_seconds", 600)]),
    ("OperatorRolloutStuck", [PENDING, STUCK, ("object_progress_age_seconds", 599)]),
    ("OperatorUnresponsive", [PENDING, STUCK, ("object_progress_age_seconds", 600)]),
    ("", [("object_rollout_age_seconds", 3600), ("object_terminating_seconds", 3600)]),
    ("OperatorFinalizerStuck", [("object_terminating_seconds", 3601)]),
    ("OperatorFieldFight", [("fight_recent_reverts", 3), *loop(1)]),
    ("OperatorHotLoop", [("fight_recent_reverts", 2), *loop(0.61)]),
    ("OperatorFieldFight OperatorHotLoop", [("fight_recent_reverts", 3, {"target_name": "another"}), *loop(1)]),
    ("", loop(0.59)),
    ("OperatorHotLoop", [*loop(0.4), loop(0.4, manager="unknown")[1]]),
    ("OperatorHotLoop", [*fleet(2.1, 11), *loop(1)]),
    ("", fleet(1.9, 11)),
    ("", fleet(9, 10)),
    ("OperatorChildMissing", [("child_missing_seconds", 901)]),
    ("", [("child_missing_seconds", 900), ("object_size_bytes", 2**20)]),
    ("OperatorChildThrashing", [("child_recreations_total", 0.0035)]),
    ("", [("child_recreations_total", 0.0025)]),
    ("OperatorChildThrashing", children(0.018, 0)),
    ("", children(0.015, 0)),
    ("", children(1, 0.01)),
    ("OperatorObjectTooLarge", [("object_size_bytes", 2**20 + 1)]),
]


def samples(series, at):
    for name, value, *given in series:
        metric = METRICS[name]
        labels = tuple((given[0] if given else {}).get(label, label) for label in metric.labels)
        yield metric.sample(labels, value * at if metric.type == "counter" else value)


@pytest.mark.parametrize(("due", "series"), CASES)
def test_the_overview(due, series):
    readings = Readings(rules.windows(Thresholds()))
    for at in range(STEP, END + 1, STEP):
        readings.take(samples(series, at), at)
    found = rules.findings(readings, Thresholds())
    assert sorted(each.alert for each in found if each.past and not each.gives_way_to) == due.split()


def promtool_inputs(series, cluster):
    for history in zip(*(samples(series, at) for at in range(0, END + 1, STEP)), strict=True):
        metric, labels = history[0].metric, history[0].labels
        selector = ",".join(map("{}={!r}".format, ("cluster", *metric.labels), (cluster, *labels)))
        yield {"series": f"{metric.name}{{{selector}}}", "values": " ".join(f"{each.value:f}" for each in history)}


def test_prometheus(tmp_path):
    """Each case is a cluster. Its alerts are pending, which is all that the overview claims."""
    inputs = [each for n, (_, series) in enumerate(CASES) for each in promtool_inputs(series, str(n))]
    expected = [
        {"labels": f'{{alertname="{alert}", cluster="{n}"}}', "value": 1}
        for n, (due, _) in enumerate(CASES)
        for alert in due.split()
    ]
    pending = 'count by (alertname, cluster) (ALERTS{alertname=~"Operator.*"})'
    query = {"expr": pending, "eval_time": f"{END}s", "exp_samples": expected}
    test = {"interval": f"{STEP}s", "input_series": inputs, "promql_expr_test": [query]}
    (tmp_path / "rules.yaml").write_text(render(Thresholds()))
    tests = {"rule_files": ["rules.yaml"], "evaluation_interval": f"{END}s", "tests": [test]}
    (tmp_path / "tests.yaml").write_text(json.dumps(tests))
    command = [programs.find("promtool"), "test", "rules", tmp_path / "tests.yaml"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr


def test_no_rule_is_forgotten():
    judged = [
        rule
        for rule in SOURCE
        if rule["alert"].startswith("Operator") and (rule["alert"], rule.get("form")) not in NOT_SUSPECTS
    ]
    tried = {METRICS[name].name for due, series in CASES for name, *_ in series}
    for rule in judged:
        assert any(rule["alert"] in due for due, _ in CASES)
        assert {metric.name for metric in METRICS.values() if metric.name in rule["when"]} <= tried
    assert {rule["alert"] for rule in SOURCE if rule["severity"] == "critical"} == rules.CRITICAL
