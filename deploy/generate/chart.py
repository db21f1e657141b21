"""The parts of the chart that follow from the exporter's code, the rules and the dashboards."""

import json
from pathlib import Path
from textwrap import indent
from typing import Any

from alerts.render import RUNBOOK_BASE
from deploy.generate.rules import default_thresholds, open_groups, threshold_sorts
from deploy.generate.schema import values_schema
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
    rule_values = {"thresholds": default_thresholds(), "runbookBase": RUNBOOK_BASE}
    return {
        **_with_end(CHART / "Chart.yaml", to_yaml({"version": __version__, "appVersion": __version__})),
        **_with_end(CHART / "values.yaml", indent(to_yaml(rule_values), "  ")),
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
