"""Words a verdict for `explain`. A sentence names fields, condition types and their reasons, and never a value."""

from collections.abc import Sequence

from exporter.common.text import printable
from exporter.state import reasons
from exporter.state.disputes import Clue
from exporter.state.verdict import State, Verdict

_MAX_CLUES = 4
# For each state, the words that fill in {says} below.
_STATE_PHRASES = {
    State.PAUSED: "says that it is paused or stopped",
    State.FINISHED: "says that it has ended",
    State.FAILING: "reports a fault",
    State.PROGRESSING: "says that it is not there yet",
    State.CONVERGED: "reports nothing amiss",
    State.UNKNOWN: "does not tell",
}
# For each fixed reason, the sentence in the WHY column.
_REASON_SENTENCES = {
    reasons.PAUSE_REQUESTED: "{field} asks for a pause",
    reasons.DELETING: "it has been deleted and is not gone yet",
    reasons.SUCCEEDED: "{field} says that its run ended well",
    reasons.FAILED: "{field} says that its run ended badly",
    reasons.ENDED: "{field} says that its run has ended",
    reasons.RUNNING: "it runs once and has not ended",
    reasons.PHASE: "{field} {says}",
    reasons.FLAG: "{field} {says}",
    reasons.ERROR_REPORTED: "{field} holds an error",
    reasons.REPLICAS_OUTDATED: "its replicas are not yet the ones asked for ({field})",
    reasons.REPLICAS_UNREADY: "too few replicas are ready ({field})",
    reasons.REPLICAS_READY: "enough replicas are ready ({field})",
    reasons.SCALED_TO_ZERO: "it is scaled to zero and reports no fault",
    reasons.GENERATION_LAG: "its status describes an earlier generation of its spec",
    reasons.GENERATION_CURRENT: "its status is of the current generation and reports nothing amiss",
    reasons.CHILD_ROLLOUT: "its {child} has not finished rolling out",
    reasons.PROFILE: "by its profile, {field} {says}",
    reasons.NOT_YET_READY: "it has conditions, and not the one that would say that it is ready",
    reasons.NO_STATUS: "it has no status",
    reasons.NO_EVIDENCE: "nothing in its status tells",
}
# Reasons that are no condition's type, even where the conditions decided.
_NEVER_A_TYPE = (reasons.PROFILE, reasons.NO_EVIDENCE, reasons.NOT_YET_READY, reasons.SCALED_TO_ZERO)
# For each reason to wait on purpose, what is said of the object.
_WAITS = {
    reasons.AWAITING_APPROVAL: "waits for a person",
    reasons.AWAITING_SCHEDULE: "waits for its time",
    reasons.AWAITING_CONSUMER: "waits for something to use it",
    reasons.QUEUED: "waits for its turn",
    reasons.ON_HOLD: "is held back on purpose",
    reasons.NO_TRAFFIC: "has no traffic",
    reasons.NOT_CONFIGURED: "has not been set up for use",
    reasons.NOT_APPLICABLE: "is not meant to be acted on",
}


def explanation(verdict: Verdict, clues: Sequence[Clue], child: str) -> str:
    """`clues` are those of an `unknown` object. `child` names the workload that decided, if one did."""
    if verdict.state is State.UNKNOWN and clues:
        return _dispute(clues)
    sentence = _decision(verdict, child) + (f" ({verdict.cause})" if verdict.cause else "")
    return f"{sentence}; that points at its spec or at what it refers to" if verdict.points_at_object else sentence


def _decision(verdict: Verdict, child: str) -> str:
    field = printable(".".join(verdict.field))
    if verdict.waiting and verdict.reason in _WAITS:
        return f"by {field}, it {_WAITS[verdict.reason]}"
    says = _STATE_PHRASES.get(verdict.state, "")
    ending = verdict.state is State.FINISHED and verdict.reason in (reasons.SUCCEEDED, reasons.FAILED)
    by_condition = bool(verdict.field) and verdict.field[-1].lower() in ("conditions", "condition")
    if verdict.reason not in _REASON_SENTENCES or (by_condition and not ending and verdict.reason not in _NEVER_A_TYPE):
        return f"{_condition(verdict.reason)} {says}"
    return _REASON_SENTENCES[verdict.reason].format(field=field, says=says, child=child)


def _dispute(clues: Sequence[Clue]) -> str:
    first, *others = map(_clue, clues[:_MAX_CLUES])
    if not others:
        return first
    return f"{first}, {'but' if clues[0].state is State.CONVERGED else 'and'} {' and '.join(others)}"


def _clue(clue: Clue) -> str:
    subject = _condition(clue.condition) if clue.condition else printable(".".join(clue.field))
    says = "leaves doubt" if clue.state is State.UNKNOWN else _STATE_PHRASES[clue.state]
    when = " as of an earlier generation" if clue.outdated else ""
    cause = f" ({clue.cause})" if clue.cause and clue.state is not State.CONVERGED else ""
    return f"{subject} {says}{when}{cause}"


def _condition(name: str) -> str:
    return "a condition" if name == reasons.OTHER else f"condition {name}"
