"""A row of the suite: a script, and the alerts that it must set off."""

from collections.abc import Callable
from dataclasses import dataclass

DOMAIN = "lab.test"

# In the order in which they read best.
_TELLING_LABELS = (
    "kind",
    "object_namespace",
    "object_name",
    "target_kind",
    "target_name",
    "child_kind",
    "field",
    "evidence",
    "manager",
    "undone_manager",
)


@dataclass(frozen=True)
class Expected:
    """An alert with these labels, where an empty one must be absent and a final `*` stands for any ending.

    Unless they are given, `group` and `object_namespace` are the row's own.
    """

    labels: dict
    between: tuple = ()  # The two sides of a fight, either of which may be the one that was undone.
    steady: bool = False  # Once it fires, it must not stop.

    def matches(self, alert):
        sides = {alert.get("manager"), alert.get("undone_manager")}
        if self.between and sides != set(self.between):
            return False
        return all(_fits(alert.get(name, ""), wanted) for name, wanted in self.labels.items())

    def __str__(self):
        return describe(self.labels) + (f" between {' and '.join(self.between)}" if self.between else "")


def _fits(value, wanted):
    return value.startswith(wanted[:-1]) if wanted.endswith("*") else value == wanted


def fires(alertname, kind, object_name, *, between=(), steady=False, **labels):
    return Expected({"alertname": alertname, "kind": kind, "object_name": object_name, **labels}, between, steady)


def describe(alert):
    return " ".join([alert["alertname"], *(f"{name}={alert[name]}" for name in _TELLING_LABELS if alert.get(name))])


@dataclass(frozen=True)
class Row:
    name: str  # Also the name of its namespace.
    group: str
    story: str
    script: Callable
    expected: tuple
    profiles: tuple  # For the exporter's config file.
    lasting_age: str | None  # A metric of the expected object that an exporter restart must not set back.

    def owns(self, alert):
        if alert.get("group") == self.group or alert.get("object_namespace") == self.name:
            return True
        return any(expected.matches(alert) for expected in self.expected)


def row(*expected, profiles=(), lasting_age=None):
    """Turn a script into a row named after it. With nothing expected, nothing may fire."""

    def build(script):
        name = script.__name__.replace("_", "-")
        group = f"{name}.{DOMAIN}"
        home = {"group": group, "object_namespace": name}
        placed = tuple(Expected(home | each.labels, each.between, each.steady) for each in expected)
        story = " ".join(script.__doc__.split())
        return Row(name, group, story, script, placed, tuple({"group": group} | each for each in profiles), lasting_age)

    return build
