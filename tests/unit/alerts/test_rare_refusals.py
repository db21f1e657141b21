"""Runs promtool on the rules for refusals that come too rarely for a rate. Each series has a value a minute."""

import itertools

import pytest

from tests.unit.alerts import test_scrape_layouts
from tests.unit.alerts.test_scrape_layouts import FAILING, POD, READS, balanced, counting, minutes_of, series

check = test_scrape_layouts.check

WEBHOOK = 'ALERTS{alertname="OperatorWebhookFailing", alertstate="firing"}'
FAILED = 'apiserver_admission_webhook_rejection_count{name="db.example.com", error_type="calling_webhook_error"'
DENIED = 'apiserver_admission_webhook_rejection_count{name="db.example.com", error_type="no_error"'
ADMITTED = 'apiserver_admission_webhook_admission_duration_seconds_count{name="db.example.com", rejected="false"'


def events_at(minutes):
    return (sum(at <= minute for at in minutes) for minute in itertools.count())


def backed_off():
    return events_at(range(1, 200, 17))


def client(method, code, values):
    return series(f'rest_client_requests_total{{method="{method}", code="{code}"', values, pod=POD)


# With the minutes, of 90, for which the alert fires.
WEBHOOKS = {
    "one call in 17 minutes, and each fails": ([series(FAILED, backed_off())], 35),
    "one of two replicas is broken": ([series(FAILED, counting(5)), series(ADMITTED, counting(5))], 75),
    "it is mended": ([series(FAILED, events_at(range(30))), series(ADMITTED, events_at([40]))], 24),
    "a few of many calls time out": ([series(FAILED, counting(1)), series(ADMITTED, counting(20))], 0),
    "a few time out among denials": ([series(FAILED, counting(1)), series(DENIED, counting(20))], 0),
    "a rare failure, and then an answer": ([series(FAILED, backed_off()), series(ADMITTED, backed_off())], 0),
    "eight minutes down, and then no calls": ([series(FAILED, events_at(range(1, 9)))], 0),
    "balanced scrapes of old failures": ([series(FAILED, balanced(3, 9)), series(READS, balanced(900, 50))], 0),
}


@pytest.mark.parametrize("name", WEBHOOKS)
def test_a_webhook(name, check):
    inputs, minutes = WEBHOOKS[name]
    check(inputs, {minutes_of(WEBHOOK): minutes})


@pytest.mark.parametrize(("method", "code"), [("POST", 413), ("PUT", 403), ("PATCH", 422), ("PUT", 500)])
def test_a_write_that_has_backed_off_fires_by_the_operators_own_metrics(method, code, check):
    check([client(method, code, backed_off()), client("GET", 200, counting(9))], {minutes_of(FAILING): 35})


def test_what_a_healthy_operator_may_get_fires_nothing(check):
    probes_and_events = [client(method, 403, backed_off()) for method in ("GET", "POST", "PATCH")]
    then_accepted = [client("PATCH", code, backed_off()) for code in (422, 500, 200)]
    given_up = client("PUT", 403, events_at(range(1, 21)))
    check([*probes_and_events, *then_accepted, given_up, client("POST", 422, backed_off())], {minutes_of(FAILING): 0})


@pytest.mark.parametrize(("started", "minutes"), [(30 * 60, 76), (-86_400, 19)], ids=["restart", "success"])
def test_the_audit_alert_outlasts_its_series_only_after_a_restart(started, minutes, check):
    refused = 'reconcile_api_refused_seconds{operator="db-operator", code="422"'
    inputs = [
        series(refused, itertools.chain([1000] * 29, [None])),
        series('reconcile_exporter_audit_batches_total{result="accepted"', counting(1)),
        series("process_start_time_seconds{", itertools.chain([-86_400] * 30, itertools.repeat(started))),
    ]
    check(inputs, {minutes_of(FAILING): minutes})
