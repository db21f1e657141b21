"""What one condition or field says, and how much that weighs against the others."""

from typing import Final

from msgspec import Struct

from exporter.objects.state import reasons
from exporter.objects.state.verdict import State

# The heaviest clue in a status decides. At equal weight a condition beats a field, because it has a time.
PAUSED: Final = 12
FINISHED: Final = 11
# What is said of the whole object.
FAULT: Final = 10
WORKING: Final = 9
FINE: Final = 8
# What is said of its parts.
PART_FAULT: Final = 7
PART_WORKING: Final = 6
PART_FINE: Final = 5
# A phase in words that are not in the vocabulary: it may be bad news, so mere hints must not answer for it.
UNREAD: Final = 4
HINT: Final = 3
SILENT: Final = 0


class Clue(Struct, frozen=True, gc=False):
    weight: int
    state: State
    reason: str
    # A true condition that may be a record of the past, which a later success overtakes.
    historic: bool = False


NOTHING: Final = Clue(SILENT, State.UNKNOWN, reasons.NO_EVIDENCE)
SUCCEEDED: Final = Clue(FINISHED, State.FINISHED, reasons.SUCCEEDED)
FAILED: Final = Clue(FINISHED, State.FINISHED, reasons.FAILED)


def failing(reason: str, whole: bool, historic: bool = False) -> Clue:
    return Clue(FAULT if whole else PART_FAULT, State.FAILING, reason, historic)


def progressing(reason: str, whole: bool, historic: bool = False) -> Clue:
    return Clue(WORKING if whole else PART_WORKING, State.PROGRESSING, reason, historic)


def fine(reason: str, whole: bool) -> Clue:
    return Clue(FINE if whole else PART_FINE, State.CONVERGED, reason)


def hint(reason: str) -> Clue:
    return Clue(HINT, State.CONVERGED, reason)


def paused(reason: str, historic: bool = False) -> Clue:
    return Clue(PAUSED, State.PAUSED, reason, historic)
