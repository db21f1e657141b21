"""The exporter's own findings and a real Prometheus judge the same series alike."""

import json
import subprocess

import pytest
from msgspec.structs import replace

from alerts.render import render
from exporter.assembly import Assembly
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.rules import all_rules
from exporter.state.judge import Judge
from tests.lab import programs

SIGNALS = Assembly(Config(), Judge([]), lambda: 0.0, audit=True).signals
METRICS = {metric.name.removeprefix("reconcile_"): metric for signal in SIGNALS for metric in signal.metrics}
STEP, END = 60, 1920
# These rest on other programs' metrics, or are shown as blind spots.
NOT_SUSPECTS = {("OperatorNoopWrites", "apiserver"), ("OperatorRequestsFailing", "client")}
NOT_SUSPECTS |= {("OperatorWebhookFailing", "")}


def pods(ready, desired=1):
    return [("operator_pods", ready, {"ready": "true"}), ("operator_desired_pods", desired)]


def loop(rate, manager="manager"):
    return [("object_hot_field_info", 1), ("field_changes_total", rate, {"manager": manager})]


def fleet(rate, objects):
    return [("wasted_writes_total", rate), ("looping_objects", objects)]


def children(created, deleted):
    rates = {"created": created, "deleted": deleted}
    return [("object_child_changes_total", rate, {"action": action}) for action, rate in rates.items()]


def pile(added, taken):
    return [("pile_changes_total", added, {"action": "added"}), ("pile_changes_total", taken, {"action": "taken"})]


def regressed(count, together, converged):
    census = ("objects", converged, {"state": "converged"})
    return [("regressed_objects", count), ("regressed_together_objects", together), census]


def blamed(blame):
    return ("object_blame_info", 1, {"blame": blame})


def overdue_kind(age, late, timed):
    return [("overdue_seconds", age), ("late_objects", late), ("timed_objects", timed), ("object_overdue_seconds", age)]


def reboot(at):
    """Five containers restart at once."""
    return 5 * (at > 1000)


PENDING = ("object_pending_seconds", 601)
STUCK = ("object_rollout_age_seconds", 3601)
# The alerts due, and the series: a gauge's value, a counter's rate, or a function of the time.
CASES = [
    ("OperatorDown", pods(0)),
    ("", pods(1)),
    ("", pods(0, desired=0)),
    ("OperatorDown", [*pods(0, desired=0), ("operator_info", 1), ("watch_lag_seconds", 5)]),
    ("OperatorRestarting", [("operator_restarts_total", 2 / 1800, {"reason": reason}) for reason in "ab"]),
    ("", [("operator_restarts_total", 2 / 1800)]),
    ("", [("operator_restarts_total", reboot, {"reason": "unknown"})]),
    ("OperatorRestarting", [("operator_restarts_total", reboot, {"reason": "Error"})]),
    ("OperatorRestarting", [("operator_restarts_total", lambda at: at // 500, {"reason": "unknown"})]),
    ("OperatorLeaderLost", [*pods(1), ("operator_lease_renewed_timestamp_seconds", END - 301)]),
    ("", [*pods(1), ("operator_lease_renewed_timestamp_seconds", END - 300)]),
    ("OperatorDown", [*pods(0), ("operator_lease_renewed_timestamp_seconds", 0)]),
    ("OperatorLeaderLost", [*pods(1), ("operator_lock_abandoned_seconds", 301)]),
    ("", [*pods(1), ("operator_lock_abandoned_seconds", 300)]),
    ("", [*pods(1), ("operator_lock_abandoned_seconds", 301), ("operator_info", 1), ("watch_lag_seconds", 5)]),
    ("OperatorDown", [*pods(0), ("operator_lock_abandoned_seconds", 301)]),
    *(("OperatorRequestsFailing", [("api_requests_total", 0.21, {"code": code})]) for code in ("400", "403", "422")),
    ("OperatorRequestsFailing", [("api_requests_total", 0.21, {"code": "413"})]),
    ("OperatorRequestsFailing", [("api_refused_seconds", 601, {"code": "500"})]),
    ("", [("api_refused_seconds", 600), ("api_requests_total", 9, {"code": "500"})]),
    *(
        (due, [("api_requests_total", 1, {"code": "403"}), (name, value, {"code": "403"})])
        for due, name, value in [
            ("OperatorRequestsFailing", "api_refused_seconds", 600),
            ("OperatorRequestsFailing", "api_refused_seconds", 601),
            ("OperatorRequestsFailing", "api_expected_refusals_total", 0.79),
            ("", "api_expected_refusals_total", 0.81),
        ]
    ),
    ("", [("api_requests_total", 9, {"code": "401"})]),
    ("", [("api_requests_total", 0.19, {"code": "403"}), ("api_requests_total", 9, {"code": "409"})]),
    ("", [("api_requests_total", 9, {"code": "403", "operator": ""})]),
    ("OperatorNoopWrites", [("noop_loop_writes_per_second", 0.51)]),
    ("", [("noop_loop_writes_per_second", 0.5)]),
    ("OperatorUnresponsive", [PENDING]),
    ("", [("object_pending_seconds", 600)]),
    ("OperatorRolloutStuck", [PENDING, STUCK, ("object_progress_age_seconds", 599)]),
    ("OperatorUnresponsive", [PENDING, STUCK, ("object_progress_age_seconds", 600)]),
    ("", [("object_rollout_age_seconds", 3600), ("object_terminating_seconds", 3600)]),
    ("OperatorKindRegressed", [*regressed(5, together=5, converged=15), STUCK, blamed("operator")]),
    ("OperatorKindRegressed OperatorRolloutStuck", [*regressed(50, 50, 9000), STUCK, blamed("object")]),
    ("OperatorRolloutStuck", [*regressed(5, together=5, converged=16), STUCK, blamed("unknown")]),
    ("OperatorKindRegressed OperatorRolloutStuck", [*regressed(5, 5, 10), STUCK, blamed("unknown")]),
    ("", regressed(55, together=5, converged=1000)),
    ("", regressed(49, together=49, converged=9000)),
    ("", regressed(45, together=4, converged=0)),
    ("OperatorDown", [*pods(0), ("operator_info", 1), *regressed(45, 45, 0), STUCK, blamed("operator")]),
    ("OperatorRolloutStuck", [("hidden_rollout_age_seconds", 3601)]),
    ("OperatorKindRegressed", [("hidden_rollout_age_seconds", 3601), *regressed(45, 45, 0)]),
    ("OperatorRolloutStuck", [("object_failing_part_seconds", 3601)]),
    ("", [("object_failing_part_seconds", 3600), ("object_recent_relapses", 4)]),
    ("OperatorFlapping", [("object_recent_relapses", 5)]),
    ("OperatorFlapping", [("object_recent_relapses", 5, {"object_name": name}) for name in "abcde"]),
    ("OperatorFieldFight", [("object_recent_relapses", 5), ("fight_recent_reverts", 3)]),
    ("OperatorOverdue", overdue_kind(1801, late=3, timed=5)),
    ("OperatorOverdue", overdue_kind(1801, late=3, timed=6)),
    ("OperatorOverdue", overdue_kind(1801, late=3, timed=5)[:3]),
    ("", [*overdue_kind(1801, late=3, timed=6)[:3]]),
    ("", [*overdue_kind(1801, late=2, timed=2)[:3]]),
    ("", overdue_kind(1800, late=3, timed=3)),
    ("OperatorUnresponsive", [PENDING, ("object_overdue_seconds", 1801)]),
    ("OperatorDown", [*pods(0), ("operator_info", 1), *overdue_kind(1801, late=3, timed=3)]),
    ("OperatorFinalizerStuck", [("object_terminating_seconds", 3601)]),
    ("OperatorFieldFight", [("fight_recent_reverts", 3), *loop(1)]),
    ("OperatorHotLoop", [("fight_recent_reverts", 2), *loop(0.61)]),
    ("OperatorFieldFight", [("fight_recent_reverts", 3, {"object_name": "another-owner"}), *loop(1)]),
    ("OperatorFieldFight OperatorHotLoop", [("fight_recent_reverts", 3, {"target_group": "another"}), *loop(1)]),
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
    ("OperatorChildThrashing", [("child_rolls_total", 0.0015)]),
    ("OperatorChildThrashing", [("child_rolls_total", 0.0005), ("child_reorders", 4)]),
    ("", [("child_rolls_total", 0.0005), ("child_early_deletions_total", 0.0005), ("child_orphans_total", 0.0025)]),
    ("OperatorFieldFight", [("child_rolls_total", 0.1), ("fight_recent_reverts", 3)]),
    ("OperatorHotLoop", [("child_rolls_total", 1), *loop(1)]),
    ("OperatorChildThrashing", [("child_early_deletions_total", 0.0015)]),
    ("OperatorChildThrashing", [("child_orphans_total", 0.0035)]),
    ("OperatorChildThrashing", [("child_mass_deletion_size", 4), ("child_recreations_total", 0.0035)]),
    ("", [("child_mass_deletion_size", 3)]),
    ("OperatorChildThrashing", pile(0.06, 0.01)),
    ("", pile(0.04, 0)),
    ("", pile(1, 0.3)),
    ("OperatorObjectTooLarge", [("object_size_bytes", 2**20 + 1)]),
]


def samples(series, at):
    for name, value, *given in series:
        metric = METRICS[name]
        labels = tuple((given[0] if given else {}).get(label, label) for label in metric.labels)
        yield metric.sample(labels, value(at) if callable(value) else value * at if metric.type == "counter" else value)


def standings(series, limits, end=END):
    """The findings at each step, for an exporter that started well before the series did."""
    now = -600
    evaluator = FindingEvaluator(lambda: samples(series, now) if now >= 0 else (), lambda: now, limits)
    evaluator.evaluate(ready=True)
    for now in range(0, end + 1, STEP):
        evaluator.evaluate(ready=True)
        yield now, evaluator.findings


@pytest.mark.parametrize(("due", "series"), CASES)
def test_the_overview(due, series):
    *_, (_, findings) = standings(series, Thresholds())
    assert sorted(each.rule.alert for each in findings if each.standing in ("fault", "pending")) == due.split()


def promtool_inputs(series, cluster):
    for history in zip(*(samples(series, at) for at in range(0, END + 1, STEP)), strict=True):
        metric, labels = history[0].metric, history[0].labels
        selector = ",".join(map("{}={!r}".format, ("cluster", *metric.labels), (cluster, *labels)))
        yield {"series": f"{metric.name}{{{selector}}}", "values": " ".join(f"{each.value:f}" for each in history)}


def promtool(tmp_path, limits, evaluation_interval, inputs, queries):
    test = {"interval": f"{STEP}s", "input_series": inputs, "promql_expr_test": queries}
    (tmp_path / "rules.yaml").write_text(render(limits))
    tests = {"rule_files": ["rules.yaml"], "evaluation_interval": f"{evaluation_interval}s", "tests": [test]}
    (tmp_path / "tests.yaml").write_text(json.dumps(tests))
    command = [programs.find("promtool"), "test", "rules", tmp_path / "tests.yaml"]
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr


def alerts_at(at, selector, expected):
    samples = [{"labels": f'{{alertname="{alert}", cluster="{n}"}}', "value": 1} for n, alert in expected]
    query = f'count by (alertname, cluster) (ALERTS{{alertname=~"Operator.*", {selector}}})'
    return {"expr": query, "eval_time": f"{at}s", "exp_samples": samples}


def test_prometheus(tmp_path):
    """Each case is a cluster."""
    inputs = [each for n, (_, series) in enumerate(CASES) for each in promtool_inputs(series, str(n))]
    expected = [(n, alert) for n, (due, _) in enumerate(CASES) for alert in due.split()]
    promtool(tmp_path, Thresholds(), END, inputs, [alerts_at(END, "", expected)])


def test_under_tuned_thresholds_a_fault_begins_at_the_step_at_which_its_alert_fires(tmp_path):
    limits = replace(Thresholds(), confirm_for=180, operator_down_for=300, request_for=240, rollout_after=90)
    limits = replace(limits, unresponsive_after=700, fight_reverts=2, noop_rate=0.1, lease_stale_after=20)
    cases = [
        pods(0),
        [("object_rollout_age_seconds", 91)],
        [PENDING],
        [("fight_recent_reverts", 2)],
        [("noop_loop_writes_per_second", 0.11)],
        [*pods(1), ("operator_lease_renewed_timestamp_seconds", 30)],
    ]
    faults = {at: [] for at in range(0, 361, STEP)}
    for n, series in enumerate(cases):
        for at, findings in standings(series, limits, end=360):
            faults[at] += [(n, each.rule.alert) for each in findings if each.standing == "fault"]
    assert [len(found) for found in faults.values()] == [0, 0, 0, 2, 4, 5, 5]
    inputs = [each for n, series in enumerate(cases) for each in promtool_inputs(series, str(n))]
    queries = [alerts_at(at, 'alertstate="firing"', found) for at, found in faults.items()]
    promtool(tmp_path, limits, STEP, inputs, queries)


def test_no_rule_is_forgotten():
    tried = {METRICS[name].name for due, series in CASES for name, *_ in series}
    for rule in all_rules():
        judged = rule.alert.startswith("Operator") and (rule.alert, rule.form) not in NOT_SUSPECTS
        assert (rule.measure is not None) == judged
        # Both sides of such a rule come from one declaration, which OperatorChildMissing's cases try.
        if judged and not rule.measure.__qualname__.startswith("gauge_above"):
            assert any(rule.alert in due for due, _ in CASES), f"add a case for {rule.alert}"
            assert {metric.name for metric in METRICS.values() if metric.name in rule.fires} <= tried
