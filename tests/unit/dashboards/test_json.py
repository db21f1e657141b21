"""What can be checked of the shipped dashboards without a Grafana."""

import json
import re

import pytest
from grafana_foundation_sdk.cog.encoder import JSONEncoder
from grafana_foundation_sdk.cog.plugins import register_default_plugins
from grafana_foundation_sdk.models.common import TableFieldOptions
from grafana_foundation_sdk.models.dashboard import Dashboard, FieldConfig

from dashboards.render import HERE, render
from tests.unit.dashboards.grafana import PAGES, follow, overrides, panels, queries, variables

each_page = pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
# Ids from Grafana's list of units, which its schema leaves open.
UNITS = {"bytes", "ops", "reqps", "s", "short", "string", "wps"}


def through(model, data):
    """What is left after Grafana's schema, as the SDK's models have it, has read the data. Unknown keys are lost."""
    register_default_plugins()
    return json.loads(JSONEncoder().encode(model.from_json(data)), object_hook=without_default_placement)


def without_default_placement(data):
    return {key: value for key, value in data.items() if (key, value) != ("placement", "inControlsMenu")}


def tables(page):
    return [panel for panel in panels(page) if panel["type"] == "table"]


def test_the_json_is_current():
    assert {path: path.read_text() for path in HERE.glob("*.json")} == render(), "run `make generate`"


@each_page
def test_the_schema_knows_every_key(page):
    assert through(Dashboard, page) == page
    for panel in tables(page):
        for properties in overrides(panel).values():
            custom = {name.removeprefix("custom."): value for name, value in properties.items() if "." in name}
            standard = {name: value for name, value in properties.items() if "." not in name}
            assert through(FieldConfig, standard) == standard
            assert through(TableFieldOptions, custom).items() >= custom.items()


def test_the_schema_would_notice_an_unknown_option():
    page = json.loads(json.dumps(next(iter(PAGES.values()))))
    tables(page)[0]["options"]["sortedBy"] = []
    assert through(Dashboard, page) != page


@each_page
def test_each_panel_has_a_description_units_and_the_chosen_data_source(page):
    assert page["templating"]["list"][0]["name"] == "datasource"
    for panel in panels(page):
        assert panel["description"].endswith(".")
        assert {panel["datasource"]["uid"], *(each["datasource"]["uid"] for each in panel["targets"])} == {
            "${datasource}"
        }
        columns = [properties for name, properties in overrides(panel).items() if name.startswith("Value")]
        assert {each["unit"] for each in (panel["fieldConfig"]["defaults"], *columns)} <= UNITS


@each_page
def test_panels_do_not_overlap_or_leave_the_grid(page):
    places = [panel["gridPos"] for panel in page["panels"]]
    cells = [
        (x, y) for at in places for x in range(at["x"], at["x"] + at["w"]) for y in range(at["y"], at["y"] + at["h"])
    ]
    assert len(cells) == len(set(cells))
    assert max(x for x, _ in cells) == 23
    assert len({panel["id"] for panel in page["panels"]}) == len(places)


@each_page
def test_every_selector_keeps_to_the_chosen_cluster(page):
    for query in queries(page):
        selectors = re.findall(r"\{[^}]*\}", query.filled(cluster="east"))
        assert selectors
        assert all('cluster=~"east"' in selector for selector in selectors), query


@each_page
def test_each_table_links_on_with_the_time_range_and_variables_that_exist(page):
    for panel in tables(page):
        columns = overrides(panel)
        linked = [name for name, properties in columns.items() if "links" in properties]
        assert linked
        for name in linked:
            target, values = follow(panel, name, dict.fromkeys(columns, "shown"))
            assert set(values.values()) == {"shown"}
            assert {"cluster", name} <= values.keys() <= variables(target).keys()
            assert (
                "?${__url_time_range}&${datasource:queryparam}&${exporter:queryparam}&"
                in columns[name]["links"][0]["url"]
            )


@each_page
def test_grafana_12_shows_the_links_above_the_dashboard(page):
    assert [link["type"] for link in page["links"] if "placement" not in link] == ["dashboards", "link"]


@each_page
def test_each_linked_object_operator_and_kind_also_leads_to_the_exporters_page(page):
    (box,) = (variable for variable in page["templating"]["list"] if variable["type"] == "textbox")
    assert (box["name"], box["query"]) == ("exporter", "http://localhost:9741")
    # Some releases of Grafana would take the first letter of a `current` value.
    assert "current" not in box
    linked = [
        properties["links"]
        for panel in tables(page)
        for name, properties in overrides(panel).items()
        if name in ("object_name", "operator", "kind") and "links" in properties
    ]
    assert linked
    assert all(links[1]["url"].startswith("${exporter:raw}/") for links in linked)
