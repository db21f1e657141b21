"""Sets the faults on an exporter's page against the alerts that Prometheus fired from that exporter's metrics."""

import html
import re
from typing import NamedTuple

from exporter.findings.rules import all_rules

# The other rules need metrics that the exporter does not have, or are about the exporter itself.
_ON_THE_PAGE = {(rule.alert, rule.form) for rule in all_rules() if rule.measure}
_FAULT_ROW = re.compile(r'<tr data-standing="fault" data-alert="(.*?)" data-subject="(.*?)" data-operator="(.*?)">')


class Fault(NamedTuple):
    """What the page and an alert both say of a fault."""

    alert: str
    subject: str
    operator: str


def faults_on_page(exporter, query=""):
    """Whether they are shown as findings or as suspects."""
    page = exporter.get(f"/?status=open&limit=1000&{query}").data.decode()
    return [Fault(*map(html.unescape, row)) for row in _FAULT_ROW.findall(page)]


def faults_in_alerts(alerts):
    for labels in alerts:
        if (labels["alertname"], labels.get("form", "")) in _ON_THE_PAGE:
            yield Fault(labels["alertname"], _subject(labels), _operator(labels))


def disagreements(tier, on_page, in_alerts):
    yield from (f"{tier}: a fault on the page, and no alert: {fault}" for fault in sorted(on_page - in_alerts))
    yield from (f"{tier}: an alert, and no fault on the page: {fault}" for fault in sorted(in_alerts - on_page))


def _subject(labels):
    if "object_name" in labels:
        return f"{labels['kind']} {_joined('/', labels, 'object_namespace', 'object_name')}"
    return _joined(".", labels, "kind", "group") if "kind" in labels else "The operator"


def _operator(labels):
    return _joined("/", labels, "operator_namespace", "operator")


def _joined(separator, labels, *names):
    return separator.join(filter(None, map(labels.get, names)))
