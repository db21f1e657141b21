"""The metrics that exist, and the names that a query uses."""

import re

import yaml

from alerts.render import RULES
from docs.generate import declarations

ALL_RULES = [rule for group in yaml.safe_load(RULES.read_bytes())["groups"] for rule in group["rules"]]
DECLARED = [metric for _, metrics in declarations() for metric in metrics]

# An end-to-end test finds these on the real API server.
APISERVER_METRICS = {"apiserver_request_total", "authorization_attempts_total", "process_start_time_seconds"}
# And these once it has called a webhook.
WEBHOOK_METRICS = {f"apiserver_admission_webhook_{name}_count" for name in ("rejection", "admission_duration_seconds")}
CONTROLLER_RUNTIME_METRICS = {"controller_runtime_reconcile_total", "rest_client_requests_total"}
KNOWN_METRICS = {
    *(metric.name + ("_bucket" if metric.type == "histogram" else "") for metric in DECLARED),
    *(rule["record"] for rule in ALL_RULES if "record" in rule),
    *APISERVER_METRICS,
    *WEBHOOK_METRICS,
    *CONTROLLER_RUNTIME_METRICS,
    "ALERTS",
    "ALERTS_FOR_STATE",
    "kubelet_running_pods",
    "up",
}

_NOT_METRICS = re.compile(
    r'"(?:[^"\\]|\\.)*"'
    r"|\{[^}]*\}|\[[^\]]*\]"
    r"|\b(?:by|without|on|ignoring|group_left|group_right) ?\([^)]*\)"
    r"|\b(?:and|or|unless|bool|offset)\b"
    r"|\b\w+(?= ?\(| by | without )"
    r"|\b\d[\w.]*"
)


def metrics_in(query):
    return set(re.findall(r"[A-Za-z_][\w:]*", _NOT_METRICS.sub(" ", query)))
