"""The parts of the chart that follow from the exporter's code, the rules and the dashboards."""

import json
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml

from deploy.generate.popular import popular_groups
from deploy.generate.rules import default_thresholds, open_groups, threshold_sorts
from deploy.generate.schema import needed_defaults, values_schema
from deploy.generate.text import GENERATED, to_yaml
from exporter import __version__
from exporter.common.api_groups import BUILT_IN_GROUPS
from exporter.config.model import NEEDING_RESTART
from exporter.kube.model import Resource
from exporter.kube.selection import BUILT_INS, BULKY, CONFIG_MAPS, NAMESPACES, SECRETS

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/chart"
DASHBOARD_COPIES = CHART / "files/dashboards"

_MARK = "# From here on, written by `make generate`.\n"


def chart_files() -> dict[Path, str]:
    values = _with_end(CHART / "values.yaml", indent(to_yaml({"thresholds": default_thresholds()}), "  "))
    defaults = needed_defaults(yaml.safe_load(values[CHART / "values.yaml"]), values_schema())
    return {
        **_with_end(CHART / "Chart.yaml", to_yaml({"version": __version__, "appVersion": __version__})),
        **values,
        # A template cannot read values.yaml.
        CHART / "files/defaults.yaml": GENERATED + to_yaml(defaults),
        CHART / "files/popular.yaml": GENERATED + to_yaml(_popular()),
        CHART / "values.schema.json": json.dumps(values_schema(), indent=1) + "\n",
        CHART / "files/kinds.yaml": GENERATED + to_yaml(_kinds()),
        CHART / "files/thresholds.yaml": GENERATED + to_yaml(default_thresholds()),
        CHART / "files/rules.yaml": GENERATED + to_yaml({"thresholds": threshold_sorts(), "groups": open_groups()}),
        # A chart can read no file outside itself.
        **{DASHBOARD_COPIES / path.name: path.read_text("utf-8") for path in ROOT.glob("dashboards/*.json")},
    }


def _with_end(path: Path, end: str) -> dict[Path, str]:
    text = path.read_text("utf-8")
    return {path: text[: text.index(_MARK)] + _MARK + end}


def _popular() -> dict[str, Any]:
    return {
        name: {"whole": not group.left_out, "plurals": {kind: group.plural(kind) for kind in group.kinds}}
        for name, group in popular_groups().items()
    }


def _kinds() -> dict[str, Any]:
    def entry(resource: Resource) -> dict[str, Any]:
        return {key: getattr(resource, key) for key in ("group", "kind", "plural", "namespaced")}

    opt_in = [entry(CONFIG_MAPS) | {"optIn": "config_maps"}, entry(SECRETS) | {"optIn": "secrets"}]
    opt_in.append(entry(NAMESPACES) | {"optIn": "team_keys"})
    return {
        "builtIn": [*map(entry, BUILT_INS), *opt_in],
        "needingRestart": list(NEEDING_RESTART),
        "bulky": list(BULKY),
        "builtInGroups": sorted(group for group in BUILT_IN_GROUPS if "." in group),
    }
