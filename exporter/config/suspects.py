"""The settings about suspects, which are objects that misbehave and so get series of their own."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from exporter.common.durations import Duration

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

    def __post_init__(self) -> None:
        if not any((self.kind, self.namespace, self.name, self.manager, self.field, self.faults)):
            raise ValueError("Expected at least one of kind, namespace, name, manager, field and faults")
        if (self.manager or self.field) and not self.faults <= _FAULTS_OF_WRITES:
            raise ValueError("Expected only the faults hot_loop and fight beside a manager or a field")


class Patience(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `patience`: a slow kind's objects become suspects only after `wait`, and fire no alert before."""

    kind: Glob
    wait: Duration
    faults: frozenset[Fault] = frozenset()

    def __post_init__(self) -> None:
        if not self.faults <= _FAULTS_WITH_AGES:
            raise ValueError("Expected only the faults pending, rollout, terminating, missing_child and overdue")


class Caps(Struct, frozen=True, forbid_unknown_fields=True):
    """The config file's section `suspects`: how many objects each signal may export series for."""

    per_kind: Annotated[int, Meta(ge=1, le=1000)] = 20
    in_all: Annotated[int, Meta(ge=1, le=10_000)] = 200
