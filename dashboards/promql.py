"""The pieces that queries are made of.

Replicas, and instances split by API group, repeat series. So every query first takes the maximum by the labels that
identify a series, and only then adds anything up.
"""

from dataclasses import dataclass
from functools import cache

import yaml

from alerts.render import BUILT_IN_PATTERN, RULES
from exporter.signals.support.metrics import KIND, OBJECT, TARGET

K = ", ".join(("cluster", *KIND))
O = ", ".join(("cluster", *OBJECT))  # noqa: E741
T = ", ".join(TARGET)
OPERATOR = "operator_namespace, operator"
P = f"cluster, {OPERATOR}"

# A table shows one moment, for which Grafana's own window would depend on the panel's width.
TABLE_WINDOW = "5m"
GRAPH_WINDOW = "$__rate_interval"


def select(metric: str, *matchers: str) -> str:
    return f"{metric}{{{', '.join((chosen('cluster'), *filter(None, matchers)))}}}"


def chosen(*labels: str) -> str:
    """Each label has a variable of its own name. Both All and an empty value match a series that lacks the label."""
    return ", ".join(f'{label}=~"${label}"' for label in labels)


def once(by: str, expression: str) -> str:
    return f"max by ({by}) ({expression})"


def age(timestamp: str) -> str:
    """The seconds since one of the exporter's timestamps, which are by the cluster's clock."""
    offset = select("cluster:clock_offset:seconds")
    return f"time() - {timestamp}\n+ on (cluster) group_left () {offset}\nor time() - {timestamp}"


def rate(series: str, window: str = GRAPH_WINDOW) -> str:
    return f"rate({series}[{window}])"


@cache
def firing(*matchers: str) -> str:
    """Our alerts about operators, by name: other projects' alerts begin with `Operator` too."""
    rules = yaml.safe_load(RULES.read_bytes())["groups"][0]["rules"]
    names = {rule.get("alert", "") for rule in rules}
    faults = sorted(name.removeprefix("Operator") for name in names if name.startswith("Operator"))
    return select("ALERTS", f'alertname=~"Operator({"|".join(faults)})"', 'alertstate="firing"', *matchers)


# Replicas can disagree for a moment, and a join with two answers would fail.
OPERATOR_OF_KIND = f"topk by ({K}) (1, group by ({K}, {OPERATOR}) ({select('reconcile_operator_info')}))"


def with_operator(expression: str) -> str:
    """Adds the operator of each series' kind, and keeps the series whose kind has none."""
    named = f"({expression}) * on ({K}) group_left ({OPERATOR}) {OPERATOR_OF_KIND}"
    return f"{named}\nor ignoring ({OPERATOR}) ({expression})"


def without_doubles(expression: str) -> str:
    """A shard that does not watch a built-in child's owner reports the child under its own name."""
    fields = '__name__=~"reconcile_field_.+"'
    own, owners = (select("", fields, f'group{match}"{BUILT_IN_PATTERN}"') for match in ("=~", "!~"))
    return f"({expression}\nunless on ({O}) (group by ({O}, {T}) ({own}) and on (cluster, {T}) {owners}))"


@dataclass(frozen=True)
class Scope:
    """The series that a dashboard's variables choose."""

    matchers: str = ""
    # For a choice that the series' own labels cannot express: the kinds to keep.
    kinds: str = ""
    # The labels on which `kinds` is matched.
    on: str = K

    def gauge(self, by: str, metric: str, *matchers: str) -> str:
        return self.keep(once(by, select(metric, self.matchers, *matchers)))

    def rate(self, by: str, metric: str, *matchers: str, window: str = GRAPH_WINDOW) -> str:
        return self.keep(once(by, rate(select(metric, self.matchers, *matchers), window)))

    def keep(self, expression: str) -> str:
        return f"({expression}\nand on ({self.on}) ({self.kinds}))" if self.kinds else expression
