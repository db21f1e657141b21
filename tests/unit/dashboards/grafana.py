"""Reads the shipped dashboards, and fills in variables and links as Grafana does."""

import json
import re
from typing import NamedTuple
from urllib.parse import quote

from dashboards.render import HERE

PAGES = {page["uid"]: page for page in (json.loads(path.read_bytes()) for path in sorted(HERE.glob("*.json")))}
FLEET, OPERATOR, OBJECT = (PAGES[f"reconcile-exporter-{name}"] for name in ("fleet", "operator", "object"))
# Four times the shortest step that the queries ask for.
RATE_INTERVAL = "2m"


class Query(NamedTuple):
    page: dict
    panel: dict
    target: dict

    def __str__(self):
        return f"{self.page['title']}: {self.panel['title']} {self.target['refId']}"

    def filled(self, **values):
        return fill(self.page, self.target["expr"], values)


def panels(page):
    return [panel for panel in page["panels"] if panel["type"] != "row"]


def variables(page):
    return {variable["name"]: variable for variable in page["templating"]["list"] if variable["type"] == "query"}


def queries(page, title=None):
    chosen = [panel for panel in panels(page) if title in (None, panel["title"])]
    return [Query(page, panel, target) for panel in chosen for target in panel["targets"]]


QUERIES = [query for page in PAGES.values() for query in queries(page)]


def fill(page, text, values):
    """A variable that is not given is at All. One that is given is escaped for a regular expression in a string."""
    assert values.keys() <= variables(page).keys()
    known = {name: variable["allValue"] for name, variable in variables(page).items()}
    known |= {name: re.sub(r"[$^*{}\[\]+?.()|]", r"\\\\\g<0>", value) for name, value in values.items()}
    known["__rate_interval"] = RATE_INTERVAL
    return re.sub(r"\$(\w+)", lambda match: known[match[1]], text)


def overrides(panel):
    """For each column, its properties."""
    listed = panel["fieldConfig"].get("overrides", ())
    return {each["matcher"]["options"]: {item["id"]: item["value"] for item in each["properties"]} for each in listed}


def follow(panel, column, row):
    """The page and the variables that a click on this cell leads to. A label that the row lacks is passed as empty."""
    link = overrides(panel)[column]["links"][0]
    path, _, query = link["url"].partition("?")
    passed = re.findall(r"var-(\w+)=\$\{__data\.fields\.(\w+):percentencode\}", query)
    return PAGES[path.removeprefix("/d/")], {variable: row.get(label, "") for variable, label in passed}


def address_on_the_page(panel, column, row, exporter):
    """Where the cell's second link leads, with `exporter` in the text box."""
    url = overrides(panel)[column]["links"][1]["url"].replace("${exporter:raw}", exporter)
    return re.sub(r"\$\{__data\.fields\.(\w+):percentencode\}", lambda match: quote(row.get(match[1], ""), ""), url)
