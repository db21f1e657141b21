"""Renders the recording rules in records.yaml and the alerts in exporter/findings/rules as one Prometheus rules file.

With no argument it rewrites rules.yaml. Given a config file, it prints the rules for its thresholds and severities.
"""

import argparse
import re
from collections.abc import Mapping
from inspect import cleandoc
from pathlib import Path
from textwrap import indent
from typing import Any

import yaml
from msgspec.structs import asdict

from exporter.cli.flags import GRANT_COMMAND
from exporter.common.durations import spell
from exporter.common.errors import UserError
from exporter.config import load_config
from exporter.config.thresholds import Thresholds
from exporter.findings.rule import ROLLOUT_SLACK, GivesWay, Rule
from exporter.findings.rules import all_rules
from exporter.findings.severities import check_alert_names, severity_of
from exporter.kube.selection import BUILT_INS
from exporter.signals.operator_health import UPDATED, VERSION
from exporter.signals.support.metrics import KIND, OBJECT, OPERATOR, TARGET, Labels
from exporter.signals.teams import OPERATOR_TEAM

HERE = Path(__file__).parent
RULES = HERE / "rules.yaml"
# The exporter serves its page and the runbooks itself, so these work beside a local run or a port-forward.
PAGE_BASE = "http://localhost:9741"
RUNBOOK_BASE = f"{PAGE_BASE}/runbooks"
GRAFANA_BASE = "http://localhost:3000"
# Of an alert whose object is itself to blame.
OWN_FAULT_SEVERITY = "info"
BUILT_IN_PATTERN = "|".join(sorted({resource.group.replace(".", "[.]") for resource in BUILT_INS}))

_HEADER = "# Generated from alerts/records.yaml and exporter/findings/rules by `make generate`. Do not edit.\n"
_PLACEHOLDER = re.compile(r"%(\w+(?::t)?)")
_OPERATOR = "{{ with $labels.operator_namespace }}{{ . }}/{{ end }}{{ $labels.operator }}"
# In a query a space is +, and in a path it is not.
_ESCAPED = r'urlquery | reReplaceAll `\+` "%20"'
_SHORTHANDS = {
    "K": ", ".join(KIND),
    "O": ", ".join(OBJECT),
    "T": ", ".join(TARGET),
    "P": ", ".join(OPERATOR),
    # The verb of a template's printf.
    "q": "%q",
    "built_in": BUILT_IN_PATTERN,
    "kind": "{{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}",
    "object": "{{ $labels.kind }} {{ with $labels.object_namespace }}{{ . }}/{{ end }}{{ $labels.object_name }}",
    "target": "{{ $labels.target_kind }}{{ with $labels.target_group }}.{{ . }}{{ end }} "
    "{{ with $labels.target_namespace }}{{ . }}/{{ end }}{{ $labels.target_name }}",
    "operator": f"The operator {_OPERATOR}",
    # The API server keeps kinds, groups, namespaces and workloads' names to letters, digits, dots and hyphens. The name
    # of another object, such as a ClusterRole, may hold anything, and is then quoted for a shell.
    "object_argument": "{{ $labels.kind }}{{ with $labels.group }}.{{ . }}{{ end }}/"
    "{{ if match `^[A-Za-z0-9._:-]+$` $labels.object_name }}{{ $labels.object_name }}"
    """{{ else }}'{{ reReplaceAll "'" `'\\''` $labels.object_name }}'{{ end }}""",
    "object_path": "/".join(f'{{{{ or $labels.{label} "_" | {_ESCAPED} }}}}' for label in OBJECT),
    "kubernetes_jobs": "kubelet|(kube-)?apiserver|kube-(controller-manager|scheduler|proxy)",
    # A workload's name, then a ReplicaSet's hash if any, then a random suffix or an ordinal.
    "pod_name": "(.+?)(-[bcdfghjklmnpqrstvwxz2456789]{6,10})?-([bcdfghjklmnpqrstvwxz2456789]{5}|[0-9]+)",
}


class _Dumper(yaml.SafeDumper):
    def represent_text(self, text: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", text, style="|" if "\n" in text else None)


_Dumper.add_representer(str, _Dumper.represent_text)


def render(
    thresholds: Thresholds,
    runbook_base: str = RUNBOOK_BASE,
    page_base: str = PAGE_BASE,
    *,
    severities: Mapping[str, str] | None = None,
    grafana_base: str = GRAFANA_BASE,
) -> str:
    values = {"runbook_base": runbook_base, "page_base": page_base, "grafana_base": grafana_base}
    values["own_fault_severity"] = OWN_FAULT_SEVERITY
    values |= {severity_setting(rule): severity_of(rule, severities or {}) for rule in all_rules()}
    for name, value in asdict(thresholds).items():
        values |= {name: str(value), f"{name}:t": spell(value)}
    return _HEADER + yaml.dump({"groups": groups(values)}, Dumper=_Dumper, sort_keys=False, width=120)


def groups(settings: dict[str, str]) -> list[dict[str, Any]]:
    """One group, evaluated in order: a rule may read a record, or give way to an alert, that stands above it."""
    values = _SHORTHANDS | settings
    records = yaml.safe_load((HERE / "records.yaml").read_bytes())
    rules = [*records, *(_alert(rule) for rule in all_rules())]
    return [{"name": "reconcile-exporter", "rules": [_filled(rule, values) for rule in rules]}]


def _filled(rule: dict[str, Any], values: dict[str, str]) -> dict[str, Any]:
    """The rule with a value in place of each placeholder."""
    return {
        key: _filled(text, values)
        if isinstance(text, dict)
        else _PLACEHOLDER.sub(lambda match: values[match[1]], text).strip()
        for key, text in rule.items()
    }


def _alert(rule: Rule) -> dict[str, Any]:
    summary = rule.summary
    if _gains_operator(rule):
        summary += f"{{{{ if $labels.operator }}}} Operator: {_OPERATOR}.{{{{ end }}}}"
    return {
        "alert": rule.alert,
        "expr": _expression(rule),
        "for": f"%{rule.wait}:t",
        "labels": {"severity": _severity(rule)} | ({"form": rule.form} if rule.form else {}),
        "annotations": {
            "summary": summary,
            "description": rule.description + (_rollout_note(rule) if rule.alert.startswith("Operator") else ""),
            "runbook_url": f"%runbook_base/{rule.alert}.md",
            "page_url": f"%page_base/{_page(rule)}",
            "dashboard_url": f"%grafana_base/d/reconcile-exporter-{_dashboard(rule)}",
        }
        | ({"command": command} if (command := _command(rule)) else {}),
    }


def _command(rule: Rule) -> str:
    """The command to paste. `why` takes an operator's StatefulSet or DaemonSet for a Deployment too."""
    if rule.form == "not_granted":
        return GRANT_COMMAND
    of_operator = "reconcile-exporter why deployment/{{ $labels.operator }} -n {{ $labels.operator_namespace }}"
    if "object_name" in rule.identity:
        return "reconcile-exporter why %object_argument{{ with $labels.object_namespace }} -n {{ . }}{{ end }}"
    if "operator" in rule.identity or (_gains_operator(rule) and "kind" in rule.identity):
        return f"{{{{ if and $labels.operator $labels.operator_namespace }}}}{of_operator}{{{{ end }}}}"
    return ""


def _page(rule: Rule) -> str:
    """The object's timeline, else the findings of the operator, else those of the kind."""
    if "object_name" in rule.identity:
        return "objects/%object_path"
    if "operator" in rule.identity:
        return "?operator={{ $labels.operator_namespace | urlquery }}/{{ $labels.operator | urlquery }}"
    return "?kind=%kind" if "kind" in rule.identity else ""


def _dashboard(rule: Rule) -> str:
    """The object's dashboard, else the operator's, narrowed to it or to the kind, else the fleet's."""
    # Where `cluster` is an external label the rules do not see it, and the dashboard's default of All is right.
    cluster = "var-cluster={{ . | urlquery }}{{ end }}"
    for name, labels in (("object", OBJECT), ("operator", OPERATOR), ("operator", KIND)):
        if labels[-1] in rule.identity:
            variables = "&".join(f"var-{label}={{{{ $labels.{label} | urlquery }}}}" for label in labels)
            return f"{name}?{variables}{{{{ with $labels.cluster }}}}&{cluster}"
    return f"fleet{{{{ with $labels.cluster }}}}?{cluster}"


def _severity(rule: Rule) -> str:
    if "blame" not in (*rule.identity, *rule.details):
        # One setting raises every `info`, for those who route that severity nowhere.
        return "%own_fault_severity" if rule.severity == "info" else f"%{severity_setting(rule)}"
    otherwise = f"%{severity_setting(rule)}"
    return f'{{{{ if eq $labels.blame "object" }}}}%own_fault_severity{{{{ else }}}}{otherwise}{{{{ end }}}}'


def severity_setting(rule: Rule) -> str:
    """The name of the placeholder for a rule's severity. It starts with the default, which the chart reads from it."""
    return f"{rule.severity}_{rule.alert}"


def _rollout_note(rule: Rule) -> str:
    """A template that asks Prometheus whether the operator was rolled out shortly before the fault began.

    As a label, the answer would be a part of the alert's identity, and the alert would start again when it changed.
    """
    of_alert, of_operator = ("cluster", *rule.identity), ("cluster", *OPERATOR)
    if rule.age:
        began = f"time() - scalar(max({rule.age.name}{{{_quoted(of_alert)}}}))"
    else:
        began = f"scalar(min(ALERTS_FOR_STATE{{{_selector(rule.alert, rule.form)}, {_quoted(of_alert)}}}))"
    # `began` is by Prometheus's clock, and the rollout by the cluster's.
    offset = f"(max(cluster:clock_offset:seconds{{{_quoted(('cluster',))}}}) or vector(0))"
    lead = f"({began}) + {offset} - max({UPDATED.name}{{{_quoted(of_operator)}}})"
    was_recent = _query(f"{lead} >= -{ROLLOUT_SLACK} <= %rolled_out_within", *of_alert, "cluster", *of_operator)
    version = _query(f'{VERSION.name}{{{_quoted(of_operator)}, version!=""}}', *of_operator)
    return (
        f'{{{{ if and $labels.operator (ne $labels.blame "object") }}}}{{{{ if {was_recent} }}}}'
        f" The operator was rolled out shortly before this began"
        f'{{{{ with {version} }}}}, at version {{{{ . | first | label "version" }}}}{{{{ end }}}}.'
        "{{ end }}{{ end }}"
    )


def _quoted(labels: Labels) -> str:
    """Matchers whose values a template's printf fills in, quoted so that no name can become a part of the query."""
    return ", ".join(f"{label}=%q" for label in labels)


def _query(promql: str, *labels: str) -> str:
    return f"printf `{promql}` {' '.join(f'$labels.{label}' for label in labels)} | query"


def _gains_operator(rule: Rule) -> bool:
    return rule.alert.startswith("Operator") and "operator" not in rule.identity


def _expression(rule: Rule) -> str:
    """One series an alert, however many replicas report it. Once it fires, its labels stay as they are."""
    identity = _matching(rule.identity)
    labels, expression = identity, cleandoc(rule.fires)
    if rule.gives_way_to:
        expression = _nested(expression)
    for rival in rule.gives_way_to:
        expression += f"\nunless {_active_rivals(rule, rival)}"
    labels = ", ".join((labels, *rule.details))
    condition = expression
    if _gains_operator(rule):
        labels += ", operator_namespace, operator"
    if joins := _routing_joins(rule):
        labels += ", team"
        expression = f"\nor on ({identity}) ".join(f"{_nested(expression)}{join}" for join in (*joins, ""))
    # Routed to the object's namespace, else to the operator's, else to the exporter's.
    for label in ("operator_namespace", "object_namespace"):
        if label in labels and rule.alert.startswith("Operator"):
            expression = "label_replace" + _nested(f'{expression},\n"namespace", "$1", "{label}", "(.+)"')
    if rule.keeps_firing:
        # An empty form is matched too, or another form's alert on the same object would pass for this one's.
        firing = f'ALERTS{{alertname="{rule.alert}", form="{rule.form}", alertstate="firing"}}'
        still_holds = _nested(cleandoc(rule.keeps_firing))
        if rule.details:
            # Or a cause that changes at each retry would start the wait again and again.
            pending = firing.replace('"firing"', '"pending"')
            if _gains_operator(rule):
                # But an operator that is named a moment later is worth a new wait: the alert is routed by it.
                unnamed = pending.replace("}", ', operator=""}')
                pending = _nested(
                    f"{pending}\nunless ({unnamed} and on ({_matching(KIND)}) kind:reconcile_routing:info)"
                )
            expression = (
                f"{pending}\nand on ({identity}) {_nested(condition)}\nor on ({identity}) {_nested(expression)}"
            )
        expression = f"{firing}\nand on ({identity}) {still_holds}\nor on ({identity}) {_nested(expression)}"
    if rule.alert.startswith("Operator") and rule.measure:
        expression = f"{_through_a_restart(rule)}\nor on ({identity}) {_nested(expression)}"
    return f"group by (namespace, {labels}) {_nested(expression)}"


def _routing_joins(rule: Rule) -> list[str]:
    """The ways to add the operator and the team, the best first.

    The team is the object's where that is to blame, else the operator's, else the object's.
    """

    def join(on: Labels, added: Labels, series: str) -> str:
        matching = _matching(on)
        return f" * on ({matching}) group_left ({', '.join(added)})\n  topk by ({matching}) (1, {series})"

    if "operator" in rule.identity:
        return [join(OPERATOR, ("team",), OPERATOR_TEAM.name)]
    if not _gains_operator(rule):
        return []
    of_kind = join(KIND, (*OPERATOR, "team"), "kind:reconcile_routing:info")
    if "object_name" not in rule.identity:
        return [of_kind]
    own = "object:reconcile_routing:info"
    if rule.severity != "info":
        unowned = f'{own} unless on ({_matching(KIND)}) kind:reconcile_routing:info{{team!=""}}'
        blamed = f'{own} and on ({_matching(OBJECT)}) reconcile_object_blame_info{{blame="object"}}'
        own = f"{unowned}\n    or {blamed}" if "blame" in rule.details else unowned
    return [join(OBJECT, (*OPERATOR, "team"), own), of_kind]


def _through_a_restart(rule: Rule) -> str:
    """Keeps an alert as it is while the exporter restarts. A pending one needs its real condition in order to fire."""
    own = f'alertname="{rule.alert}", form="{rule.form}"'
    unchanged = f'ALERTS{{{own}, alertstate="firing"}}\nor ALERTS_FOR_STATE{{{own}}} > time() - %{rule.wait}'
    return f"{_nested(unchanged)} and on (cluster) cluster:reconcile_exporter_restarted:info"


def _active_rivals(rule: Rule, rival: GivesWay) -> str:
    """The right-hand side of an `unless` that drops the series which give way."""
    on, active = rival.on, f"ALERTS{{{_selector(rival.alert, rival.form)}}}"
    if on == OPERATOR and _gains_operator(rule):
        on, active = KIND, f"(reconcile_operator_info and on ({_matching(OPERATOR)}) {active})"
    if rival.unless_blame and rule.age:
        blamed = "reconcile_object_blame_info" if rule.details else rule.age.name
        own = f'{blamed}{{blame=~"{"|".join(rival.unless_blame)}"}}'
        identity = _matching(rule.identity)
        on, active = rule.identity, f"({rule.age.name} and on ({_matching(on)}) {active} unless on ({identity}) {own})"
    return f"on ({_matching(on)}) {active}"


def _matching(labels: Labels) -> str:
    return ", ".join(("cluster", *labels))


def _selector(alert: str, form: str) -> str:
    return f'alertname="{alert}"' + (f', form="{form}"' if form else "")


def _nested(expression: str) -> str:
    return f"(\n{indent(expression, '  ')}\n)"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m alerts.render", description=__doc__)
    parser.add_argument("config_file", nargs="?")
    path = parser.parse_args().config_file
    if path is None:
        RULES.write_text(render(Thresholds()), encoding="utf-8")
        return
    try:
        config = load_config(path)
        check_alert_names(config.severities, path)
        print(render(config.thresholds, severities=config.severities), end="")
    except UserError as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
