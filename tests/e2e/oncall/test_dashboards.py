"""Every query of the shipped dashboards, on a real Prometheus."""

import math
import re

import pytest

from tests.e2e.oncall.replay import ONE, REPLICAS, SPLIT, Replay
from tests.e2e.oncall.rows import TEAMS
from tests.lab import programs
from tests.lab.incidents.tiers import PLAIN
from tests.unit.dashboards.grafana import (
    FLEET,
    OBJECT,
    OPERATOR,
    PAGES,
    QUERIES,
    fill,
    follow,
    overrides,
    queries,
    variables,
)
from tests.unit.dashboards.names import APISERVER_METRICS

OPERATORS = "Operators, worst first"
NOT_SERVED = {"authorization_attempts_total"} if programs.kubernetes_minor() < 28 else set()


def ask(prometheus, moment, query, **values):
    """The labels and the last value of each series that has a number to show."""
    if NOT_SERVED and query.panel["title"] == "Denied requests":
        pytest.skip("this server does not count denials")
    if query.target.get("instant"):
        found = prometheus.api("query", query=query.filled(**values), time=moment)["result"]
    else:
        steps = {"start": moment - 120, "end": moment, "step": query.target["interval"]}
        found = prometheus.api("query_range", query=query.filled(**values), **steps)["result"]
    points = [(each["metric"], float(value)) for each in found for _, value in each.get("values") or [each["value"]]]
    return list({str(labels): (labels, value) for labels, value in points if math.isfinite(value)}.values())


def table(prometheus, moment, page, title, **values):
    """The rows of a table, with values under their headings, merged and sorted as the panel asks."""
    columns, rows = queries(page, title), {}
    panel = columns[0].panel
    for column in columns:
        name = f"Value #{column.target['refId']}" if len(columns) > 1 else "Value"
        for labels, value in ask(prometheus, moment, column, **values):
            rows.setdefault(str(labels), dict(labels))[overrides(panel)[name]["displayName"]] = value
    order = [each["displayName"] for each in panel["options"]["sortBy"]]
    return panel, sorted(rows.values(), key=lambda row: [-row.get(heading, -1) for heading in order])


def only(rows, **labels):
    (row,) = [row for row in rows if all(row.get(name, "") == value for name, value in labels.items())]
    return row


@pytest.mark.parametrize("query", QUERIES, ids=str)
def test_it_returns_data_with_the_labels_that_its_panel_shows(query, night):
    found = ask(night.prometheus, night.moment, query)
    assert found
    present = {name for labels, _ in found for name in labels} | {"cluster"}
    assert set(re.findall(r"{{(\w+)}}", query.target.get("legendFormat", ""))) <= present
    if query.panel["type"] == "table":
        assert present <= overrides(query.panel).keys()


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_each_variable_offers_values(page, night):
    for name, variable in variables(page).items():
        series, label = re.fullmatch(r"label_values\((.+), (\w+)\)", variable["query"]).groups()
        assert night.prometheus.api(f"label/{label}/values", **{"match[]": fill(page, series, {})}), name


@pytest.fixture(params=["", PLAIN], ids=["no cluster label", "one of two clusters"])
def look(request, night):
    prometheus = night.run.prometheus if request.param else night.prometheus

    def look(page, title, **values):
        return table(prometheus, night.moment, page, title, **({"cluster": request.param} | values))

    return look


def test_the_dead_operator_comes_first(look):
    _, rows = look(FLEET, OPERATORS)
    assert (rows[0]["operator"], rows[0]["Critical"], rows[0]["Ready pods"]) == ("queue-operator", 41, 0)
    healthy = only(rows, operator="cache-operator")
    assert (healthy["Critical"], healthy["Warnings"], healthy["Ready pods"]) == (0, 0, 1)


def test_links_lead_from_the_fleet_to_a_contested_field(look):
    panel, rows = look(FLEET, OPERATORS)
    page, values = follow(panel, "operator", only(rows, operator_namespace="policy-fight-system"))
    assert page is OPERATOR
    panel, (suspect,) = look(page, "Suspect objects", **values)
    page, values = follow(panel, "object_name", suspect)
    assert page is OBJECT
    _, fights = look(page, "Fights", **values)
    assert {(row["field"], row["manager"]) for row in fights} == {
        ("spec.revisionHistoryLimit", "operator"),
        ("spec.revisionHistoryLimit", "policy-engine"),
    }


def test_links_lead_to_an_object_that_has_no_namespace(look):
    panel, rows = look(FLEET, "Firing alerts")
    page, values = follow(panel, "object_name", only(rows, alertname="OperatorChildMissing"))
    _, (missing,) = look(page, "Missing children", **values)
    assert missing["target_name"] == "tenant-limits"


def test_an_api_group_stands_in_for_an_operator_that_was_not_identified(look):
    panel, rows = look(FLEET, OPERATORS)
    row = only(rows, group="stuck-finalizer.lab.test", operator="")
    page, values = follow(panel, "group", row)
    panel, (kind,) = look(page, "Kinds", **values)
    assert (kind["kind"], kind["Objects"]) == ("Volume", 1)
    # This link passes the operator on as empty, where the last one left it at All.
    page, values = follow(panel, "kind", kind)
    _, (suspect,) = look(page, "Suspect objects", **values)
    assert suspect["object_name"] == "scratch"
    assert suspect["Terminating"] > 30


def test_an_operator_shows_its_own_kinds_and_alerts_alone(look):
    _, kinds = look(OPERATOR, "Kinds", operator="queue-operator")
    assert sorted(row["kind"] for row in kinds) == ["Exchange", "Queue"]
    _, alerts = look(OPERATOR, "Firing alerts", operator="queue-operator", kind="Queue")
    assert {(row["alertname"], row.get("kind")) for row in alerts} == {
        ("OperatorDown", None),
        ("OperatorUnresponsive", "Queue"),
    }


def test_without_an_exporter_no_figure_reads_zero(night):
    figures = [query for query in queries(FLEET) if query.panel["type"] == "stat"]
    assert figures
    assert [str(query) for query in figures if ask(night.prometheus, night.moment, query, cluster="absent")] == []


@pytest.fixture(scope="module")
def replay(night):
    with Replay(night.prometheus, night.moment) as prometheus:
        yield prometheus


@pytest.mark.parametrize("query", QUERIES, ids=str)
def test_replicas_and_split_instances_give_the_figures_of_one(query, night, replay):
    def figures(cluster):
        # Which of several equal lines `topk` keeps is chance, so only its values, at one moment, can be compared.
        found = ask(replay, night.moment, query._replace(target=query.target | {"instant": True}), cluster=cluster)
        named = not query.target["expr"].startswith("topk")
        return sorted((str(labels | {"cluster": ""}) * named, round(value, 6)) for labels, value in found)

    assert figures(ONE) == figures(REPLICAS) == figures(SPLIT) != []


def test_the_api_server_has_the_metrics_that_rules_and_panels_name(night):
    text = night.run.plane.client().send("GET", "/metrics").data.decode()
    assert set(re.findall(r"^# TYPE (\w+)", text, re.MULTILINE)) >= APISERVER_METRICS - NOT_SERVED


def test_a_team_sees_its_own(look):
    _, operators = look(FLEET, OPERATORS, team="queues")
    assert [row["operator"] for row in operators] == ["queue-operator"]
    _, alerts = look(FLEET, "Firing alerts", team="queues")
    assert {row["operator"] for row in alerts} == {"queue-operator"}
    for team, namespaces in (("queues", set(TEAMS)), ("tenants", {TEAMS[0]})):
        _, suspects = look(FLEET, "Suspect objects", team=team)
        assert {row["object_namespace"] for row in suspects} == namespaces
