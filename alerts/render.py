"""Renders records.yaml and source.yaml as one Prometheus rules file. `python -m alerts.render` rewrites rules.yaml."""

import re
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from msgspec.structs import asdict

from exporter.common.durations import spell
from exporter.config.thresholds import Thresholds
from exporter.kube.selection import BUILT_INS
from exporter.signals.support.metrics import KIND, OBJECT, TARGET

HERE = Path(__file__).parent
RULES = HERE / "rules.yaml"
# The exporter serves the runbooks itself, so this works beside a local run or a port-forward.
RUNBOOK_BASE = "http://localhost:9741/runbooks"
BUILT_IN_GROUPS = "|".join(sorted({resource.group.replace(".", "[.]") for resource in BUILT_INS}))

_HEADER = "# Generated from records.yaml, source.yaml and exporter/thresholds.py by `make generate`. Do not edit.\n"
_PLACEHOLDER = re.compile(r"%(\w+(?::t)?)")
_OPERATOR = "{{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}"
_SHORTHANDS = {
    "K": ", ".join(KIND),
    "O": ", ".join(OBJECT),
    "T": ", ".join(TARGET),
    "P": "operator_namespace, operator",
    "built_in": BUILT_IN_GROUPS,
    "kind": "{{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}",
    "object": "{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}",
    "target": "{{ $labels.target_kind }} {{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}",
    "operator": f"The operator {_OPERATOR}",
    "kubernetes_jobs": "kubelet|(kube-)?apiserver|kube-(controller-manager|scheduler|proxy)",
    # A workload's name, then a ReplicaSet's hash if any, then a random suffix or an ordinal.
    "pod_name": "(.+?)(-[bcdfghjklmnpqrstvwxz2456789]{6,10})?-([bcdfghjklmnpqrstvwxz2456789]{5}|[0-9]+)",
}
_OPERATOR_OF_KIND = "topk by (cluster, group, kind) (1, reconcile_operator_info)"

Entry = dict[str, str]


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def render(thresholds: Thresholds, runbook_base: str = RUNBOOK_BASE) -> str:
    values = {"runbook_base": runbook_base}
    for name, value in asdict(thresholds).items():
        values |= {name: str(value), f"{name}:t": spell(value)}
    return _HEADER + yaml.dump({"groups": groups(values)}, Dumper=_Dumper, sort_keys=False, width=120)


def groups(settings: dict[str, str]) -> list[dict[str, Any]]:
    """One group, evaluated in order: a rule may read a record, or give way to an alert, that stands above it."""
    values = _SHORTHANDS | settings
    records, alerts = (
        [
            {key: _PLACEHOLDER.sub(lambda match: values[match[1]], text).strip() for key, text in entry.items()}
            for entry in yaml.safe_load((HERE / source).read_bytes())
        ]
        for source in ("records.yaml", "source.yaml")
    )
    return [
        {
            "name": "reconcile-exporter",
            "rules": [*records, *(_alert(entry, values["runbook_base"]) for entry in alerts)],
        }
    ]


def _alert(entry: Entry, runbook_base: str) -> dict[str, Any]:
    summary = entry["summary"]
    if _gains_operator(entry):
        summary += f"{{{{ if $labels.operator }}}} Operator: {_OPERATOR}.{{{{ end }}}}"
    return {
        "alert": entry["alert"],
        "expr": _expression(entry),
        "for": entry["for"],
        "labels": {label: entry[label] for label in ("severity", "form") if label in entry},
        "annotations": {
            "summary": summary,
            "description": entry["description"],
            "runbook_url": f"{runbook_base}/{entry['alert']}.md",
        },
    }


def _gains_operator(entry: Entry) -> bool:
    identity = entry["by"].split(", ")
    return entry["alert"].startswith("Operator") and "operator" not in identity


def _expression(entry: Entry) -> str:
    """One series an alert, however many replicas report it. Once it fires, its labels stay as they are."""
    identity = ", ".join(filter(None, ("cluster", entry["by"])))
    labels, expression = identity, entry["when"]
    if _gains_operator(entry):
        labels += ", operator_namespace, operator"
        join = f"* on (cluster, group, kind) group_left (operator_namespace, operator)\n  {_OPERATOR_OF_KIND}"
        expression = f"{_nested(expression)} {join}\nor on ({identity}) {_nested(expression)}"
    # Routed to the object's namespace, else to the operator's, else to the exporter's.
    for label in ("operator_namespace", "object_namespace"):
        if label in labels and entry["alert"].startswith("Operator"):
            expression = "label_replace" + _nested(f'{expression},\n"namespace", "$1", "{label}", "(.+)"')
    if "while" in entry:
        form = f', form="{entry["form"]}"' if "form" in entry else ""
        firing = f'ALERTS{{alertname="{entry["alert"]}"{form}, alertstate="firing"}}'
        expression = (
            f"{firing}\nand on ({identity}) {_nested(entry['while'])}\nor on ({identity}) {_nested(expression)}"
        )
    return f"group by (namespace, {labels}) {_nested(expression)}"


def _nested(expression: str) -> str:
    return f"(\n{indent(expression, '  ')}\n)"


if __name__ == "__main__":
    RULES.write_text(render(Thresholds()), encoding="utf-8")
