"""Renders source.yaml as a Prometheus rules file. `python -m alerts.render` rewrites rules.yaml."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from msgspec.structs import asdict

from exporter.durations import spell
from exporter.signals.support.metrics import KIND, OBJECT, TARGET
from exporter.thresholds import Thresholds

SOURCE = Path(__file__).with_name("source.yaml")
RULES = Path(__file__).with_name("rules.yaml")

_HEADER = "# Generated from source.yaml and exporter/thresholds.py by `make generate`. Do not edit.\n"
_PLACEHOLDER = re.compile(r"%(\w+(?::t)?)")
_SHORTHANDS = {
    "K": ", ".join(KIND),
    "O": ", ".join(OBJECT),
    "T": ", ".join(TARGET),
    "kind": "{{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}",
    "object": "{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}",
    "target": "{{ $labels.target_kind }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}",
}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def render(thresholds: Thresholds) -> str:
    values = dict(_SHORTHANDS)
    for name, value in asdict(thresholds).items():
        values |= {name: str(value), f"{name}:t": spell(value)}
    entries = [
        {key: _PLACEHOLDER.sub(lambda match: values[match[1]], text).strip() for key, text in entry.items()}
        for entry in yaml.safe_load(SOURCE.read_bytes())
    ]
    # One group, in order: a rule may give way to an alert above it.
    groups = [{"name": "reconcile-exporter", "rules": [_rule(entry) for entry in entries]}]
    return _HEADER + yaml.dump({"groups": groups}, Dumper=_Dumper, sort_keys=False, width=120)


def _rule(entry: dict[str, str]) -> dict[str, Any]:
    return {
        "alert": entry["alert"],
        "expr": _expression(entry) + "\n",
        "for": entry["for"],
        "labels": {label: entry[label] for label in ("severity", "form") if label in entry},
        "annotations": {"summary": entry["summary"], "description": entry["description"]},
    }


def _expression(entry: dict[str, str]) -> str:
    """One series an alert, however many replicas report it."""
    identity = ", ".join(filter(None, ("cluster", entry["by"])))
    expression = entry["when"]
    if "while" in entry:
        form = f', form="{entry["form"]}"' if "form" in entry else ""
        firing = f'ALERTS{{alertname="{entry["alert"]}"{form}, alertstate="firing"}}'
        expression = f"{_nested(expression)} or {_nested(entry['while'])} and on ({identity}) {firing}"
    if "object_namespace" in identity:
        # An object's alert goes to its own namespace; any other goes to the exporter's.
        expression = "label_replace" + _nested(f'{expression},\n"namespace", "$1", "object_namespace", "(.+)"')
    return f"max by (namespace, {identity}) {_nested(expression)}"


def _nested(expression: str) -> str:
    return f"(\n{indent(expression, '  ')}\n)"


if __name__ == "__main__":
    RULES.write_text(render(Thresholds()), encoding="utf-8")
