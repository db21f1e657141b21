"""The answer to "what state is this object in?"."""

from enum import Enum, StrEnum, auto

from msgspec import Struct


class State(StrEnum):
    """How far an object has got with what was asked of it. Where several states apply, the first listed wins.

    The exception is a deleted object, which is PAUSED only if its pause also holds the deletion.
    """

    PAUSED = "paused"
    TERMINATING = "terminating"
    FINISHED = "finished"
    FAILING = "failing"
    PROGRESSING = "progressing"
    CONVERGED = "converged"
    UNKNOWN = "unknown"


UNCONVERGED = frozenset({State.FAILING, State.PROGRESSING})


class GenerationSource(Enum):
    """Where a status reports its observed generation, which decides how far a lag can be trusted."""

    # Somewhere that operators rewrite for every generation: `status.observedGeneration`, a path that a profile names,
    # or conditions whose API demands it, as the Gateway API's does. Also where there is none.
    RELIABLE = auto()
    # Only in conditions, all with the same one. Some operators restamp a condition only when it changes.
    CONDITIONS = auto()
    # Only in conditions, and with different ones, which shows that at least some are left behind.
    MIXED_CONDITIONS = auto()


class Verdict(Struct, frozen=True, gc=False):
    """An object's state, with the reason for it and the field that decided it."""

    state: State
    # A word from a fixed list, or a condition type. Never a value or a message.
    reason: str
    # The deciding condition's transition time, as the object spells it.
    since: str | None = None
    # The keys that lead to the deciding field, such as ("status", "phase"). Empty where the generation decided.
    field: tuple[str, ...] = ()
    # The highest generation in 0..metadata.generation that the status reports, whatever the state.
    observed_generation: int | None = None
    generation_source: GenerationSource = GenerationSource.RELIABLE
    # The deciding condition's own `reason`, if it is one CamelCase identifier. Never a message.
    cause: str = ""
    # Unconverged, and the status puts that down to the object's own spec or to something that it refers to.
    points_at_object: bool = False
    # Paused only in that it waits on purpose, as for an approval. Unlike a suspended object, it owes edits an answer.
    waiting: bool = False
    # Converged or waiting, with nothing to do: it has no traffic, or is scaled to zero.
    idle: bool = False
