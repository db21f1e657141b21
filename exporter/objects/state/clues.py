"""What one condition or field says, and how much that weighs against the others. The heaviest clue decides."""

from typing import Final

from msgspec import Struct

from exporter.objects.state import reasons
from exporter.objects.state.verdict import State

PAUSED: Final = 13
FINISHED: Final = 12
# Three tiers, each of good news, then work (+1), then a fault (+2). Good news silences the tiers below its own.
SUMMARY: Final = 9
STRONG: Final = 6
WEAK: Final = 3
# Words that are not in the vocabulary may be bad news, so a mere hint must not answer for them.
UNREAD: Final = 2
HINT: Final = 1


class Clue(Struct, frozen=True, gc=False):
    weight: int
    state: State
    reason: str
    # A true condition may only record the past. A later success of at least this weight overtakes it.
    overtaken_by: int | None = None


NOTHING: Final = Clue(0, State.UNKNOWN, reasons.NO_EVIDENCE)
NOT_UNDERSTOOD: Final = Clue(UNREAD, State.UNKNOWN, reasons.NO_EVIDENCE)
SUCCEEDED: Final = Clue(FINISHED, State.FINISHED, reasons.SUCCEEDED)
FAILED: Final = Clue(FINISHED, State.FINISHED, reasons.FAILED)
ENDINGS: Final = (SUCCEEDED, FAILED)


def failing(reason: str, tier: int, overtaken_by: int | None = None) -> Clue:
    return Clue(tier + 2, State.FAILING, reason, overtaken_by)


def progressing(reason: str, tier: int, overtaken_by: int | None = None) -> Clue:
    return Clue(tier + 1, State.PROGRESSING, reason, overtaken_by)


def fine(reason: str, tier: int) -> Clue:
    return Clue(tier, State.CONVERGED, reason)


def paused(reason: str) -> Clue:
    return Clue(PAUSED, State.PAUSED, reason)
