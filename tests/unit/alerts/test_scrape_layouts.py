"""Runs promtool on the request rules, for the ways in which clusters balance or repeat their scrapes."""

import itertools
import json

import pytest

from tests.unit.alerts.test_rules import promtool, rules_behind

MINUTES = 90
KIND = 'group="example.com", resource="databases"'
UPDATES = f'apiserver_request_total{{{KIND}, verb="PATCH", code="200"'
READS = 'apiserver_request_total{resource="pods", verb="GET", code="200"'
STARTED = "process_start_time_seconds{"
DENIED = 'rest_client_requests_total{code="403", method="GET"'
NOOPS = 'ALERTS{alertname="OperatorNoopWrites", alertstate="firing"}'
FAILING = 'ALERTS{alertname="OperatorRequestsFailing", alertstate="firing"}'
POD = "db-operator-7d9f8b6c5d-x2x4z"
K3S = [
    {"job": "apiserver", "endpoint": "https", "port": 6443},
    {"job": "kubelet", "endpoint": "https-metrics", "metrics_path": "/metrics", "port": 10250},
    {"job": "kubelet", "endpoint": "https-metrics", "metrics_path": "/other", "port": 10250},
    {"job": "kubelet", "service": "left-over", "endpoint": "https-metrics", "metrics_path": "/metrics", "port": 10250},
    {"job": "kube-controller-manager", "endpoint": "http-metrics", "port": 10257},
]


def series(opening, values, host="a", port=443, job="control-plane", **labels):
    """`values` has one for each minute. None is a scrape that lacks the series."""
    pairs = ", ".join(f'{name}="{value}"' for name, value in (labels | {"job": job}).items())
    text = " ".join("stale" if value is None else str(value) for value in itertools.islice(values, MINUTES + 1))
    return {"series": f'{opening}, instance="{host}:{port}", {pairs}}}'.replace("{, ", "{"), "values": text}


def counting(per_minute, *, restarts=()):
    """A counter that has long been running, and begins again at each of these minutes."""
    for minute in itertools.count():
        yield per_minute * (minute - max([-1000, *(at for at in restarts if at <= minute)]))


def start_times(restarts):
    return (60 * max([0, *(at for at in restarts if at <= minute)]) for minute in itertools.count())


def balanced(*values, stay=1):
    """Each server's value in turn, for `stay` scrapes."""
    return itertools.cycle(value for value in values for _ in range(stay))


def exporter(changes_per_minute=0):
    return [
        series(f'reconcile_exporter_watch_events_total{{{KIND}, event="modified"', counting(changes_per_minute), "e"),
        series(f"reconcile_exporter_last_list_timestamp_seconds{{{KIND}", counting(0), "e"),
        series(f'reconcile_exporter_watched_objects{{{KIND}, kind="Database"', itertools.repeat(3), "e"),
    ]


def minutes_of(selector):
    """For how many minutes in all the selector had a series."""
    return f"sum(count_over_time({selector}[3h])) or vector(0)"


@pytest.fixture
def check(tmp_path):
    def check(inputs, expected):
        """`expected` has each query's one value at the end."""
        queries = [
            {"expr": f"sum({query})", "eval_time": f"{MINUTES}m", "exp_samples": [{"value": value}]}
            for query, value in expected.items()
        ]
        (tmp_path / "rules.yaml").write_text(json.dumps(rules_behind(" ".join(expected))))
        test = {"interval": "1m", "input_series": inputs, "promql_expr_test": queries}
        (tmp_path / "test.yaml").write_text(json.dumps({"rule_files": ["rules.yaml"], "tests": [test]}))
        assert "SUCCESS" in promtool("test", "rules", tmp_path / "test.yaml")

    return check


def rising(step=1000, stay=3):
    """A counter that only ever jumps up, as one does while the balancer works through its servers in order."""
    return (step * (minute // stay) for minute in itertools.count())


BALANCED = {
    "every scrape": [series(UPDATES, balanced(1246, 1169, 1219))],
    **{
        f"{count} servers, {stay} minutes each": [series(UPDATES, balanced(*range(900, 9000, 900)[:count], stay=stay))]
        for count, stay in [(2, 4), (3, 4), (4, 4), (3, 2), (6, 3)]
    },
    "one server lacks the series": [series(UPDATES, balanced(1246, None, 1169))],
    "only another counter falls": [series(UPDATES, rising()), series(READS, balanced(9, 5, stay=3))],
    "only the start time tells": [series(UPDATES, rising()), series(STARTED, balanced(100, 200, stay=3))],
    "a long climb after earlier falls": [series(UPDATES, itertools.chain([9, 5] * 20, rising()))],
}


@pytest.mark.parametrize("name", BALANCED)
def test_balanced_scrapes_fire_nothing(name, check):
    check([*BALANCED[name], *exporter()], {minutes_of(NOOPS): 0})


def test_the_same_jumps_on_one_server_are_a_loop(check):
    inputs = [series(UPDATES, rising()), series(READS, counting(9)), series(STARTED, start_times([]))]
    check([*inputs, *exporter()], {NOOPS: 1})


def test_a_balanced_job_does_not_hide_a_sound_one(check):
    inputs = [*BALANCED["every scrape"], series(UPDATES, counting(60), job="direct")]
    check([*inputs, *exporter()], {NOOPS: 1, "kind:reconcile_noop_writes:rate": 1})


@pytest.mark.parametrize(("changes_per_minute", "noop_rate"), [(120, 0), (0, 2)], ids=["healthy", "loop"])
def test_k3s_servers_add_up_and_their_endpoints_do_not(changes_per_minute, noop_rate, check):
    counters = (UPDATES, UPDATES.replace("200", "409"), 'authorization_attempts_total{result="no-opinion"')
    inputs = [series(each, counting(60), host, **target) for each in counters for host in "ab" for target in K3S]
    expected = {
        "kind:reconcile_noop_writes:rate": noop_rate,
        f"{NOOPS} or on () vector(0)": min(noop_rate, 1),
        "kind:reconcile_conflicts:rate": 2,
        "cluster:authorization_denials:rate": 2,
    }
    check([*inputs, *exporter(changes_per_minute)], expected)


def test_servers_on_one_host_and_verbs_add_up_but_copies_from_two_prometheuses_do_not(check):
    counters = (UPDATES, UPDATES.replace("PATCH", "PUT"), f'{UPDATES}, subresource="status"')
    copies = itertools.product(counters, (6443, 6444), "01")
    inputs = [series(each, counting(60), port=port, prometheus_replica=replica) for each, port, replica in copies]
    check([*inputs, *exporter()], {"kind:reconcile_noop_writes:rate": 6})


def test_balanced_conflicts_and_denials_are_withheld(check):
    counters = (UPDATES.replace("200", "409"), 'authorization_attempts_total{result="no-opinion"')
    inputs = [series(each, balanced(1246, 1169, 1219)) for each in counters]
    records = ("kind:reconcile_conflicts:rate", "cluster:authorization_denials:rate")
    check([*inputs, *exporter()], {minutes_of(record): 0 for record in records})


@pytest.mark.parametrize("others", ["", "bc"], ids=["alone", "beside idle servers"])
@pytest.mark.parametrize(
    ("restarts", "has_start_time"), [([40], False), ([40], True), ([40, 60], True)], ids=["bare", "once", "twice"]
)
def test_a_restart_neither_starts_nor_interrupts_the_alert(others, restarts, has_start_time, check):
    inputs = [
        series(UPDATES, counting(60, restarts=restarts)),
        *(series(UPDATES, counting(0), each) for each in others),
    ]
    if has_start_time:
        inputs.append(series(STARTED, start_times(restarts)))
    check([*inputs, *exporter(60)], {minutes_of(NOOPS): 0})
    check([*inputs, *exporter()], {minutes_of(NOOPS): MINUTES - 19})


def test_a_restart_blinds_for_one_window(check):
    inputs = [series(UPDATES, counting(60, restarts=[10])), *exporter()]
    # Trusted again from minute 15, so it fires from minute 30.
    check(inputs, {minutes_of(NOOPS): MINUTES - 29})


def test_the_alert_ends_with_the_loop_beside_a_balanced_job(check):
    loop = series(UPDATES, (60 * min(minute, 40) for minute in itertools.count()), job="direct")
    check([loop, *BALANCED["every scrape"], *exporter()], {f"count(last_over_time({NOOPS}[2h]) unless {NOOPS})": 1})


@pytest.mark.parametrize(
    ("counter", "record"),
    [
        (DENIED, "operator:rest_client_denials:rate"),
        ('controller_runtime_reconcile_total{controller="db"', "operator:controller_runtime_reconciles:rate"),
    ],
    ids=["denials", "reconciles"],
)
class TestOperatorsOwnCounters:
    def test_each_replica_counts_once(self, counter, record, check):
        monitors = [{"job": "pods", "port": 8080}, {"job": "service", "port": 8443}]
        inputs = [
            series(counter, counting(60), host, namespace="db", pod=pod, **monitor)
            for host, pod in [("a", POD), ("b", POD.replace("x2x4z", "b7b7b"))]
            for monitor in monitors
        ]
        inputs.append(series(counter, counting(60), port=8080, job="by-address"))
        check(inputs, {record: 2, f"count({record})": 1})

    def test_replicas_without_a_pod_label_add_up(self, counter, record, check):
        check([series(counter, counting(60), host) for host in "ab"], {record: 2})

    def test_replicas_behind_one_address_are_withheld(self, counter, record, check):
        check([series(counter, balanced(500, 3))], {minutes_of(record): 0})


@pytest.mark.parametrize("tell", [READS, "kubelet_running_pods{"], ids=["server", "agent"])
def test_k3s_is_no_operator_under_any_job_name(tell, check):
    inputs = [series(DENIED, counting(60), job="k3s"), series(tell, counting(1), job="k3s")]
    check(inputs, {minutes_of(FAILING): 0})


def test_an_operator_that_serves_an_api_of_its_own_still_is_one(check):
    check([series(each, counting(60), pod=POD) for each in (DENIED, UPDATES)], {FAILING: 1})


@pytest.mark.parametrize("labels", [{}, {"pod": POD}], ids=["by job", "by Pod"])
def test_an_operators_restart_does_not_interrupt_its_401_alert(labels, check):
    inputs = [series(DENIED.replace("403", "401"), counting(60, restarts=[40]), **labels)]
    check(inputs, {minutes_of(FAILING): MINUTES - 15})
