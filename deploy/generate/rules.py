"""The alert rules with a placeholder for each threshold, which the chart fills in from its values."""

from functools import cache
from typing import Any, Literal

from msgspec.structs import fields

from alerts.render import groups, severity_setting
from exporter.common.durations import spell
from exporter.config.thresholds import Count, Rate, Thresholds
from exporter.config.validation import Seconds
from exporter.findings.rules import all_rules

Sort = Literal["time", "count", "number"]


@cache
def open_groups() -> list[dict[str, Any]]:
    # Not Helm's own braces: the annotations are full of Prometheus's, which look the same.
    names = [f"{field.name}{suffix}" for field in fields(Thresholds) for suffix in ("", ":t")]
    names += map(severity_setting, all_rules())
    names += ("runbook_base", "page_base", "grafana_base", "own_fault_severity")
    return groups({name: f"@{{{name}}}" for name in names})


def threshold_sorts() -> dict[str, Sort]:
    sorts: dict[object, Sort] = {Seconds: "time", Count: "count", Rate: "number"}
    return {field.name: sorts[field.type] for field in fields(Thresholds)}


def default_thresholds() -> dict[str, str | float]:
    defaults = Thresholds()
    return {
        name: spell(getattr(defaults, name)) if sort == "time" else getattr(defaults, name)
        for name, sort in threshold_sorts().items()
    }


def alert_names() -> list[str]:
    return sorted({rule["alert"] for group in open_groups() for rule in group["rules"] if "alert" in rule})
