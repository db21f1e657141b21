"""The cluster's clock, and that of the exporter's host, may each be far from Prometheus's."""

import itertools

import pytest

from tests.unit.alerts import test_scrape_layouts
from tests.unit.alerts.test_scrape_layouts import FAILING, MINUTES, counting, minutes_of, series

check = test_scrape_layouts.check

LEADER_LOST = 'ALERTS{alertname="OperatorLeaderLost", alertstate="firing"}'
OPERATOR = 'operator_namespace="db-system", operator="db-operator"'


@pytest.mark.parametrize("skew", [-600, 0, 600])
def test_a_leader_is_lost_at_the_same_minute_whatever_the_clusters_clock(skew, check):
    def by_the_cluster(minutes):
        return (skew + 60 * minute for minute in minutes)

    last_renewal = MINUTES - 20
    renewals = (min(minute, last_renewal) for minute in itertools.count())
    inputs = [
        series(f'reconcile_operator_lease_renewed_timestamp_seconds{{{OPERATOR}, lease="a"', by_the_cluster(renewals)),
        series("reconcile_exporter_cluster_time_seconds{", by_the_cluster(itertools.count())),
        series(f'reconcile_operator_pods{{{OPERATOR}, ready="true"', itertools.repeat(1)),
    ]
    # It starts eight minutes after the last renewal.
    check(inputs, {minutes_of(LEADER_LOST): 13})


@pytest.mark.parametrize("skew", [-7200, 7200])
def test_a_refusal_is_held_after_a_restart_whatever_the_hosts_clock(skew, check):
    starts = itertools.chain([-86_400] * 30, itertools.repeat(30 * 60 + skew))
    inputs = [
        series('reconcile_api_refused_seconds{operator="db-operator", code="422"', [1000] * 29 + [None]),
        series('reconcile_exporter_audit_batches_total{result="accepted"', counting(1)),
        series("process_start_time_seconds{", starts),
    ]
    check(inputs, {minutes_of(FAILING): 76})
