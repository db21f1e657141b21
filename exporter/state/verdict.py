"""The answer to "what state is this object in?"."""

from enum import StrEnum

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
