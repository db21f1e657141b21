"""What a run of `check` found. `-o json` prints these as they stand here, so their names are public."""

from enum import StrEnum

from msgspec import Struct

from exporter.config.suspects import Fault
from exporter.findings.wording import qualified
from exporter.objects.records import Record


class Outcome(StrEnum):
    """The verdict of a whole run."""

    SOUND = "sound"
    BROKEN = "broken"
    COMMAND_FAILED = "command_failed"
    COULD_NOT_CHECK = "could_not_check"
    NOTHING_TO_CHECK = "nothing_to_check"
    INTERRUPTED = "interrupted"


class Problem(StrEnum):
    """The ways in which an operator fails the check. Of several on one object, the first here is reported."""

    FIGHT = "fight"
    FLAPPING = "flapping"
    FINALIZER_STUCK = "finalizer_stuck"
    CHILD_MISSING = "child_missing"
    NO_STATUS = "no_status"
    UNANSWERED = "unanswered"
    NOT_CONVERGED = "not_converged"
    THRASHING = "thrashing"
    NOT_QUIET = "not_quiet"
    NOOP_WRITES = "noop_writes"

    @property
    def rank(self) -> int:
        return list(Problem).index(self)

    @property
    def fault(self) -> Fault:
        """The word that silences it."""
        return _FAULTS[self]


_FAULTS = {
    Problem.FIGHT: Fault.FIGHT,
    Problem.FLAPPING: Fault.FLAPPING,
    Problem.FINALIZER_STUCK: Fault.TERMINATING,
    Problem.CHILD_MISSING: Fault.MISSING_CHILD,
    Problem.NO_STATUS: Fault.PENDING,
    Problem.UNANSWERED: Fault.PENDING,
    Problem.NOT_CONVERGED: Fault.ROLLOUT,
    Problem.THRASHING: Fault.THRASHING,
    Problem.NOT_QUIET: Fault.HOT_LOOP,
    Problem.NOOP_WRITES: Fault.HOT_LOOP,
}


class Name(Struct, frozen=True, order=True):
    """An object or, with no name, a whole kind."""

    # As Kind.group.
    kind: str
    namespace: str = ""
    name: str = ""

    def __str__(self) -> str:
        return f"{self.kind} {qualified(self.namespace, self.name)}".rstrip()


def name_of(record: Record) -> Name:
    return Name(record.kind.name, record.namespace, record.name)


class Failure(Struct, frozen=True):
    """One way in which one custom resource, or a kind, fails the check."""

    problem: Problem
    object: Name
    detail: str
    # The child that is written or missing, if the trouble is not on the object itself.
    child: Name | None = None
    field: str | None = None
    managers: tuple[str, ...] = ()


class Standing(StrEnum):
    """What became of one custom resource."""

    PASSED = "passed"
    FAILED = "failed"
    LEFT_OUT = "left_out"
    # It was deleted before it converged, or the run ended first.
    UNDECIDED = "undecided"


class Checked(Struct, frozen=True):
    """One custom resource that was in scope at some time."""

    object: Name
    standing: Standing
    # What could not be checked on it, or what it was waiting for.
    note: str | None = None


class Result(Struct, frozen=True, kw_only=True):
    """Everything that a run prints."""

    outcome: Outcome
    exit_status: int
    summary: str
    seconds: float = 0.0
    # As a shell gives it. None if no command ran.
    command_status: int | None = None
    failures: list[Failure] = []
    objects: list[Checked] = []
    # What was not checked, and mistakes in flags and annotations.
    notes: list[str] = []
