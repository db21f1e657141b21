"""The config's `severities`, which replace those that the alerts come with."""

from collections.abc import Mapping

from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.findings.rule import Rule
from exporter.findings.rules import all_rules


def severity_of(rule: Rule, severities: Mapping[str, str]) -> str:
    """A form that is `info` tells of an object's own fault, and stays so."""
    chosen = next((str(each) for alert, each in severities.items() if alert.lower() == rule.alert.lower()), None)
    return rule.severity if chosen is None or rule.severity == "info" else chosen


def check_alert_names(severities: Mapping[str, str], source: str) -> None:
    names = sorted({rule.alert for rule in all_rules()})
    for alert in severities:
        if alert.lower() not in map(str.lower, names):
            raise UserError(f"{printable(source)}: severities.{printable(alert)}: expected one of {', '.join(names)}")
