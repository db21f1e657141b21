"""The overview's parts. `report -o json` prints them as they stand here, so their names are public."""

from enum import StrEnum

from msgspec import Struct


class Standing(StrEnum):
    """Worst first."""

    FAULT = "fault"
    # Past its threshold, but another alert says the same more exactly.
    COVERED = "covered"
    # A rate that has no second reading yet.
    MEASURING = "measuring"
    BELOW = "below"


class Unit(StrEnum):
    SECONDS = "seconds"
    PER_SECOND = "per_second"
    BYTES = "bytes"
    REVERTS = "reverts"
    RESTARTS = "restarts"
    RECREATIONS = "recreations"
    CHILDREN = "children"
    READY_PODS = "ready_pods"


class Suspect(Struct, frozen=True, kw_only=True):
    alert: str
    severity: str
    standing: Standing
    gives_way_to: str | None
    # As namespace/name.
    operator: str | None
    # Those that identify the alert.
    labels: dict[str, str]
    # The object, kind or operator, in words.
    subject: str
    detail: str
    value: float | None
    threshold: float
    unit: Unit


class BlindSpot(Struct, frozen=True, kw_only=True):
    # As Kind.group.
    kind: str
    # A watch error's reason, `listing` or `canary`.
    reason: str
    # Empty for the whole cluster.
    namespaces: tuple[str, ...] = ()


class KindSummary(Struct, frozen=True, kw_only=True):
    kind: str
    custom: bool
    operator: str | None
    # None while the kind is blind.
    objects: int | None
    states: dict[str, int]
    passes_per_second: float | None
    writes_per_second: float | None
    watch_lag_seconds: float | None
    rollout_age_seconds: float | None
    faults: int
    suspects: int


class OperatorSummary(Struct, frozen=True, kw_only=True):
    operator: str
    kinds: list[str]
    ready_pods: int | None
    desired_pods: int | None
    faults: int
    suspects: int


class Overview(Struct, frozen=True, kw_only=True):
    read_at: float
    suspects: list[Suspect]
    # Kept out by the caps.
    suspects_dropped: int
    blind: list[BlindSpot]
    operators: list[OperatorSummary]
    kinds: list[KindSummary]
    # No custom resource was seen, and blindness may be why.
    saw_nothing: bool

    @property
    def faults(self) -> int:
        return sum(suspect.standing is Standing.FAULT for suspect in self.suspects)
