"""What one condition or field says, and how much that weighs against the others. The heaviest clue decides."""

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import reasons
from exporter.state.verdict import State

PAUSED: Final = 16
FINISHED: Final = 14
# Three tiers, each of good news, then doubt (+1), work (+2) and a fault (+3).
SUMMARY: Final = 10
STRONG: Final = 6
WEAK: Final = 2
# The mere absence of one sort of trouble.
HINT: Final = 1


class Clue(Struct, frozen=True, gc=False):
    weight: int
    state: State
    reason: str
    # A true condition may only record the past. A later success of at least this weight overtakes it.
    overtaken_by: int | None = None
    # Whether heavier good news can only make it `unknown`, and not silence it.
    disputes: bool = False


NOTHING: Final = Clue(0, State.UNKNOWN, reasons.NO_EVIDENCE)
SUCCEEDED: Final = Clue(FINISHED, State.FINISHED, reasons.SUCCEEDED)
# A run that has failed is often said to be complete as well.
FAILED: Final = Clue(FINISHED + 1, State.FINISHED, reasons.FAILED)
ENDINGS: Final = (SUCCEEDED, FAILED)


def failing(reason: str, tier: int, overtaken_by: int | None = None) -> Clue:
    return Clue(tier + 3, State.FAILING, reason, overtaken_by, disputes=True)


def progressing(reason: str, tier: int, overtaken_by: int | None = None) -> Clue:
    return Clue(tier + 2, State.PROGRESSING, reason, overtaken_by, disputes=True)


def doubt(tier: int) -> Clue:
    """What may be bad news: too little for an alarm, but enough that equal good news proves nothing."""
    return Clue(tier + 1, State.UNKNOWN, reasons.NO_EVIDENCE)


def dispute(tier: int) -> Clue:
    """Too little for an alarm, but enough that no good news proves anything."""
    return Clue(tier + 1, State.UNKNOWN, reasons.NO_EVIDENCE, disputes=True)


def routine(clue: Clue) -> Clue:
    """Bad news of a sort that healthy objects carry too, so that heavier good news silences it."""
    return replace(clue, disputes=False)


def fine(reason: str, tier: int) -> Clue:
    return Clue(tier, State.CONVERGED, reason)


def paused(reason: str) -> Clue:
    return Clue(PAUSED, State.PAUSED, reason)


ERROR: Final = failing(reasons.ERROR_REPORTED, WEAK)
