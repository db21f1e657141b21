"""The settings of a canary: an object that the exporter edits now and then, to see whether its operator answers."""

from collections.abc import Sequence
from typing import Annotated

from msgspec import Meta, Struct

from exporter.common.durations import Duration

# The field manager under which the exporter makes those edits.
CANARY_MANAGER = "reconcile-exporter-canary"
SHORTEST_INTERVAL = 5.0

Name = Annotated[str, Meta(min_length=1, max_length=317)]
Value = str | bool | int


class Canary(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """An entry of `canaries`: which object to edit, which field or annotation of it, and how often."""

    # As Kind.group.
    kind: Name
    namespace: str = ""
    name: Name
    field: Name | None = None
    annotation: Name | None = None
    # Set in turn. Without any, each change sets a new text.
    values: tuple[Value, ...] = ()
    interval: Duration = Duration(120)

    def __post_init__(self) -> None:
        if "." not in self.kind:
            raise ValueError("Expected `kind` as Kind.group, such as Topic.kafka.example.com")
        if (self.field is None) == (self.annotation is None):
            raise ValueError("Expected exactly one of `field` and `annotation`")
        if self.field is not None and (self.keys[0] != "spec" or not all(self.keys[1:] or [""]) or "[" in self.field):
            raise ValueError("Expected `field` to be a dotted path under spec that crosses no list, such as spec.note")
        if self.values and len(set(self.values)) < max(len(self.values), 2):
            raise ValueError("Expected two or more `values`, all different")
        if self.annotation is not None and any(type(value) is bool for value in self.values):
            raise ValueError("Expected an annotation's `values` to be text; put them in quotes")
        if self.interval.seconds < SHORTEST_INTERVAL:
            raise ValueError("Expected an `interval` of at least 5s")

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.kind.lower(), self.namespace, self.name

    @property
    def keys(self) -> list[str]:
        """The path from the object's root to the value that is edited."""
        return self.field.split(".") if self.field else ["metadata", "annotations", str(self.annotation)]

    @property
    def choices(self) -> Sequence[Value]:
        return self.values if self.field else [str(value) for value in self.values]
