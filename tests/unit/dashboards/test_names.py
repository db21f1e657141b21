"""Every metric that a rule or a panel names exists."""

import re

import pytest

from tests.unit.dashboards.grafana import PAGES, QUERIES, variables
from tests.unit.dashboards.names import ALL_RULES, KNOWN_METRICS, metrics_in

EXPRESSIONS = {
    "rules": [rule["expr"] for rule in ALL_RULES],
    "panels": [query.target["expr"] for query in QUERIES],
    "variables": [each["query"].rpartition(",")[0] for page in PAGES.values() for each in variables(page).values()],
}


def test_the_reader_of_queries_finds_metrics_and_nothing_else():
    query = 'sum by (a) (rate(typo{b="}"}[5m] offset 1h)) * on (c) group_left () x:y > bool 0.5 or absent(up) and z'
    assert metrics_in(query) == {"typo", "x:y", "up", "z"}


@pytest.mark.parametrize("source", EXPRESSIONS)
def test_each_metric_exists(source):
    named = {name for expression in EXPRESSIONS[source] for name in metrics_in(expression)}
    assert named
    assert named - KNOWN_METRICS == set()
    for pattern in re.findall(r'__name__=~"([^"]+)"', " ".join(EXPRESSIONS[source])):
        assert any(re.fullmatch(pattern, name) for name in KNOWN_METRICS), pattern


def test_each_metric_that_an_alert_points_to_exists():
    text = " ".join(rule["annotations"]["description"] for rule in ALL_RULES if "alert" in rule)
    assert set(re.findall(r"\breconcile_\w+", text)) - KNOWN_METRICS == set()
