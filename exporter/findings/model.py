"""The overview's parts. `report -o json` prints them as they stand here, so their names are public."""

from enum import StrEnum

from msgspec import Struct

from exporter.signals.silences import SilenceSummary


class Standing(StrEnum):
    """How far a suspect is from being a fault, worst first."""

    # The alert's condition has held for its wait.
    FAULT = "fault"
    # It holds, and has not yet for that long.
    PENDING = "pending"
    # It holds, but the alert gives way to another that names the same fault better.
    COVERED = "covered"
    # A rate that has no second reading yet.
    MEASURING = "measuring"
    # The condition does not hold.
    BELOW = "below"


class Unit(StrEnum):
    """What a suspect's value and threshold count."""

    SECONDS = "seconds"
    PER_SECOND = "per_second"
    BYTES = "bytes"
    REVERTS = "reverts"
    RESTARTS = "restarts"
    RECREATIONS = "recreations"
    CHILDREN = "children"
    READY_PODS = "ready_pods"
    # Any other number, shown without a noun.
    COUNT = "count"


class Suspect(Struct, frozen=True, kw_only=True):
    """One line of the page or the report: an object, kind or operator, and the alert that it is measured against."""

    alert: str
    severity: str
    standing: Standing
    gives_way_to: str | None
    # As namespace/name.
    operator: str | None
    # For a stuck rollout: whose fault it is (object, operator or unknown), and the deciding condition's reason.
    blame: str | None
    cause: str | None
    # The labels of the series that is measured.
    labels: dict[str, str]
    # The object, kind or operator, in words.
    subject: str
    detail: str
    value: float | None
    threshold: float
    unit: Unit
    # How long the condition must hold to be a fault.
    wait_seconds: int
    # Whose alert it is, by the config's `team_keys`.
    team: str | None = None


class BlindSpot(Struct, frozen=True, kw_only=True):
    """A kind that cannot be watched, or whose canary cannot be edited."""

    # As Kind.group.
    kind: str
    # A watch error's reason, `listing` or `canary`.
    reason: str
    # Empty for the whole cluster.
    namespaces: tuple[str, ...] = ()


class KindSummary(Struct, frozen=True, kw_only=True):
    """One watched kind: its objects by state, its four headline signals, and its number of suspects."""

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
    """One operator: its kinds, its Pods, and its number of suspects."""

    operator: str
    kinds: list[str]
    ready_pods: int | None
    desired_pods: int | None
    faults: int
    suspects: int
    team: str | None = None


class Overview(Struct, frozen=True, kw_only=True):
    """Everything that the page or the report shows."""

    read_at: float
    suspects: list[Suspect]
    # How many more suspects the caps kept out.
    suspects_dropped: int
    blind: list[BlindSpot]
    # The kinds among those that are custom, and that the exporter has never been allowed to watch.
    not_granted: list[str] = []
    # The signals, and alert rules, that have raised an exception lately, whose suspects may be missing.
    failed_signals: list[str]
    operators: list[OperatorSummary]
    kinds: list[KindSummary]
    # No custom resource was seen, and blindness may be why.
    saw_nothing: bool
    silences: list[SilenceSummary] = []

    @property
    def faults(self) -> int:
        return sum(suspect.standing is Standing.FAULT for suspect in self.suspects)
