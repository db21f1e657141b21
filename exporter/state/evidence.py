"""The fields of one status often disagree, as Ready=True does with `phase: Failed`.

So each field is turned into Evidence for a state, with a weight, and the heaviest decides.
"""

from typing import Final

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import reasons
from exporter.state.verdict import State

# A pause or the end of a run outweighs everything else in a status.
PAUSED_WEIGHT: Final = 16
FINISHED_WEIGHT: Final = 14
# What a profile's rule decides is not weighed at all. This marks it.
RULE_WEIGHT: Final = 20
# All other evidence is in one of three tiers: SUMMARY describes the whole object (Ready=False), STRONG is a clear
# statement about a part (BackupFailed=True), and WEAK is the rest. Within a tier, success weighs the tier's own number,
# inconclusive evidence 1 more, progress 2 more and a failure 3 more.
SUMMARY: Final = 10
STRONG: Final = 6
WEAK: Final = 2
# The least weight, for what only rules out one sort of trouble, such as Degraded=False.
HINT: Final = 1


class Evidence(Struct, frozen=True, gc=False):
    """The state that one condition or field of a status points to, and how much it weighs against the others."""

    weight: int
    state: State
    reason: str
    # Some operators leave Failed=True in place after they recover. This evidence is dropped if a later condition
    # reports a success of at least this weight. None if it is never dropped.
    superseded_by_weight: int | None = None
    # If true, a heavier success gives `unknown` and not `converged`: Ready=True beside `error: no quota`.
    contradicts_success: bool = False
    # Whether it says that the object has nothing to do. That holds whichever evidence decides.
    idle: bool = False
    # Good news only in that an excuse comes with it, as with Ready=False because of NotConfigured.
    excused: bool = False
    # For a pause, whether the object still owes an answer to an edit.
    waiting: bool = False


NO_EVIDENCE: Final = Evidence(0, State.UNKNOWN, reasons.NO_EVIDENCE)
RUN_SUCCEEDED: Final = Evidence(FINISHED_WEIGHT, State.FINISHED, reasons.SUCCEEDED)
RUN_ENDED: Final = Evidence(FINISHED_WEIGHT, State.FINISHED, reasons.ENDED)
IDLE: Final = Evidence(0, State.UNKNOWN, reasons.NO_EVIDENCE, idle=True)
# Failure weighs more than success, because a failed run often has Complete=True as well.
RUN_FAILED: Final = Evidence(FINISHED_WEIGHT + 1, State.FINISHED, reasons.FAILED)
RUN_OUTCOMES: Final = (RUN_SUCCEEDED, RUN_FAILED)


def failing(reason: str, tier: int, superseded_by_weight: int | None = None) -> Evidence:
    return Evidence(tier + 3, State.FAILING, reason, superseded_by_weight, contradicts_success=True)


def progressing(reason: str, tier: int, superseded_by_weight: int | None = None) -> Evidence:
    return Evidence(tier + 2, State.PROGRESSING, reason, superseded_by_weight, contradicts_success=True)


def inconclusive(tier: int) -> Evidence:
    """Evidence that may be bad news, such as a phase in unknown words. It outweighs a success of its own tier."""
    return Evidence(tier + 1, State.UNKNOWN, reasons.NO_EVIDENCE)


def contradiction(tier: int) -> Evidence:
    """Evidence too weak for an alert, such as `health: yellow`, that still turns any success into `unknown`."""
    return Evidence(tier + 1, State.UNKNOWN, reasons.NO_EVIDENCE, contradicts_success=True)


def overridable(evidence: Evidence) -> Evidence:
    """The same evidence, but a heavier success wins outright: healthy objects have `lastBackupStatus: Failed` too."""
    return replace(evidence, contradicts_success=False)


def converged(reason: str, tier: int) -> Evidence:
    return Evidence(tier, State.CONVERGED, reason)


def paused(reason: str) -> Evidence:
    return Evidence(PAUSED_WEIGHT, State.PAUSED, reason)


ERROR_REPORTED: Final = failing(reasons.ERROR_REPORTED, WEAK)
