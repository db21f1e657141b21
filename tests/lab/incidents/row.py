"""A row of the suite: a script, and the alerts that it must set off."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tests.lab.incidents.tiers import TIERS

DOMAIN = "lab.test"

# In the order in which they read best.
_TELLING_LABELS = (
    "cluster",
    "form",
    "operator_namespace",
    "operator",
    "kind",
    "object_namespace",
    "object_name",
    "target_kind",
    "target_name",
    "child_kind",
    "field",
    "evidence",
    "blame",
    "cause",
    "manager",
    "undone_manager",
    "lease",
    "webhook",
    "verb",
    "resource",
    "code",
)


@dataclass(frozen=True)
class Expected:
    """An alert with these labels, where an empty one must be absent and a final `*` stands for any ending."""

    labels: dict
    between: tuple = ()  # The two sides of a fight, either of which may be the one that was undone.
    needs_history: bool = False  # It may stop when an exporter with no store restarts. No other alert may stop.

    def matches(self, alert):
        sides = {alert.get("manager"), alert.get("undone_manager")}
        if self.between and sides != set(self.between):
            return False
        return all(_fits(alert.get(name, ""), wanted) for name, wanted in self.labels.items())

    def __str__(self):
        return describe(self.labels) + (f" between {' and '.join(self.between)}" if self.between else "")


def _fits(value, wanted):
    return value.startswith(wanted[:-1]) if wanted.endswith("*") else value == wanted


def fires(alertname, kind="", object_name="", *, between=(), needs_history=False, **labels):
    """In each tier, unless `cluster` names one. Unless given, group, namespace and operator are the row's own."""
    labels = {"alertname": alertname, "kind": kind, "object_name": object_name, **labels}
    return Expected(labels, between, needs_history)


def describe(alert):
    return " ".join([alert["alertname"], *(f"{name}={alert[name]}" for name in _TELLING_LABELS if alert.get(name))])


@dataclass(frozen=True)
class Row:
    name: str  # Also the name of its namespace.
    story: str
    script: Callable
    operator: str  # The name of its operator's Deployment. Empty where it has none, and no alert may name one.
    lasting_age: str | None  # A metric of the expected object that an exporter restart must not set back.
    expected: tuple = ()

    @property
    def group(self):
        return f"{self.name}.{DOMAIN}"

    @property
    def operator_namespace(self):
        return f"{self.name}-system"

    def owns(self, alert):
        # A cluster-scoped object, in an API group that several rows share, is named after its row.
        namespaces = {alert.get("object_namespace") or alert.get("object_name"), alert.get("operator_namespace")}
        if alert.get("group") == self.group or namespaces & {self.name, self.operator_namespace}:
            return True
        return any(expected.matches(alert) for expected in self.expected)


def row(*expected, operator="", lasting_age=None):
    """Turn a script into a row named after it. With nothing expected, nothing may fire."""

    def build(script):
        bare = Row(script.__name__.replace("_", "-"), " ".join(script.__doc__.split()), script, operator, lasting_age)
        return replace(bare, expected=tuple(placed for each in expected for placed in _placed(each, bare)))

    return build


def _placed(expected, home):
    given = expected.labels
    operator = given.get("operator", home.operator)
    defaults = {
        "group": home.group if given["kind"] else "",
        "object_namespace": home.name if given["object_name"] else "",
        "operator": operator,
        "operator_namespace": home.operator_namespace if operator else "",
    }
    for tier in [given["cluster"]] if "cluster" in given else TIERS:
        yield replace(expected, labels=defaults | given | {"cluster": tier})
