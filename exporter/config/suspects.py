"""The settings about suspects, which are objects that misbehave and so get series of their own."""

import math
import re
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from exporter.common.durations import Duration
from exporter.config.expiry import EXPECTED, parse_expiry

Glob = Annotated[str, Meta(min_length=1, max_length=256)]


class Fault(StrEnum):
    """The words by which `silences` and `patience` name one sort of misbehaviour."""

    HOT_LOOP = "hot_loop"
    FIGHT = "fight"
    PENDING = "pending"
    ROLLOUT = "rollout"
    FLAPPING = "flapping"
    TERMINATING = "terminating"
    MISSING_CHILD = "missing_child"
    THRASHING = "thrashing"
    SIZE = "size"
    OVERDUE = "overdue"
    REFUSAL = "refusal"


_FAULTS_OF_WRITES = frozenset({Fault.HOT_LOOP, Fault.FIGHT})
_FAULTS_WITH_AGES = frozenset({Fault.PENDING, Fault.ROLLOUT, Fault.TERMINATING, Fault.MISSING_CHILD, Fault.OVERDUE})


class Silence(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `silences`: objects or writes to leave alone. Every key that is set must match."""

    kind: Glob | None = None
    namespace: Glob | None = None
    name: Glob | None = None
    manager: Glob | None = None
    field: Glob | None = None
    faults: frozenset[Fault] = frozenset()
    # Each with its whole value, or with `*` for any.
    labels: dict[str, str] = {}
    cause: Glob | None = None
    # These two match nothing. They are shown on the page.
    comment: Annotated[str, Meta(max_length=500)] = ""
    until: str | None = None

    @property
    def ends_at(self) -> float:
        return math.inf if self.until is None else parse_expiry(self.until)

    def __post_init__(self) -> None:
        matchers = (self.kind, self.namespace, self.name, self.labels, self.cause, self.manager, self.field)
        if not any(matchers) and not self.faults:
            raise ValueError("Expected at least one of kind, namespace, name, labels, cause, manager, field and faults")
        if self.cause and (self.manager or self.field or not self.faults <= {Fault.ROLLOUT}):
            raise ValueError("Expected only the fault rollout beside a cause, and no manager or field")
        if self.cause and not re.fullmatch(r"[A-Za-z0-9*]+", self.cause):
            raise ValueError("Expected cause to be one word as alerts show it, such as QuotaExceeded or Quota*")
        if any("*" in key or ("*" in value and value != "*") for key, value in self.labels.items()):
            raise ValueError('Expected whole keys and values in labels, or the value "*" for any')
        try:
            _ = self.ends_at
        except ValueError:
            raise ValueError(f"Expected until to be {EXPECTED}") from None
        if (self.manager or self.field) and not self.faults <= _FAULTS_OF_WRITES:
            raise ValueError("Expected only the faults hot_loop and fight beside a manager or a field")


class Patience(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An entry of `patience`: the objects that match become suspects only after `wait`, and fire no alert before."""

    kind: Glob | None = None
    namespace: Glob | None = None
    wait: Duration
    faults: frozenset[Fault] = frozenset()

    def __post_init__(self) -> None:
        if not (self.kind or self.namespace):
            raise ValueError("Expected a kind, a namespace or both")
        if not self.faults <= _FAULTS_WITH_AGES:
            raise ValueError("Expected only the faults pending, rollout, terminating, missing_child and overdue")


class Caps(Struct, frozen=True, forbid_unknown_fields=True):
    """The config file's section `suspects`: how many objects each signal may export series for."""

    per_kind: Annotated[int, Meta(ge=1, le=1000)] = 20
    in_all: Annotated[int, Meta(ge=1, le=10_000)] = 200


# For a command that judges for itself how long a fault may last, and exports no series.
NO_WAIT = (Patience(kind="*", wait=Duration(0)),)
HIGHEST_CAPS = Caps(per_kind=1000, in_all=10_000)
