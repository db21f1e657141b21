"""Takes a second look at a status that is not plainly converged: does it wait on purpose, and if not, who is blamed?"""

from typing import Any, Final

from msgspec.structs import replace

from exporter.state import blame, counts, phrases, reasons, rests, spec_facts, vocabulary, waits
from exporter.state.cache import BoundedCache
from exporter.state.conditions import Condition
from exporter.state.counts import FieldPath
from exporter.state.evidence import (
    PAUSED_WEIGHT,
    RULE_WEIGHT,
    RUN_ENDED,
    RUN_FAILED,
    RUN_SUCCEEDED,
    STRONG,
    SUMMARY,
    WEAK,
    Evidence,
    contradiction,
    failing,
    progressing,
)
from exporter.state.intent import Intent
from exporter.state.phrases import PLAIN, Rest
from exporter.state.statements import Claim, Statement, StatementReader, without_superseded
from exporter.state.values import canonical, truth
from exporter.state.verdict import UNCONVERGED, State

# (the deciding evidence, its condition or one that agrees with it, its field, whether the object is blamed)
Review = tuple[Evidence, Condition | None, FieldPath, bool]

_PROGRESSING: Final = State.PROGRESSING
_FAILING: Final = State.FAILING
_PAUSED: Final = State.PAUSED
_IS_SEVERE: Final = BoundedCache(vocabulary.is_severe)
_OUTDATED: Final = Claim(
    progressing(reasons.REPLICAS_OUTDATED, SUMMARY), wording=phrases.wording_of(reasons.REPLICAS_OUTDATED)
)


class Reviewer:
    """Corrects the first reading of one kind's statuses by their reasons and messages, and by the spec."""

    def __init__(self, kind: str, statements: StatementReader) -> None:
        self._kind = kind
        self._statements = statements

    def review(
        self, status: dict[str, Any], intent: Intent, evidence: Evidence, condition: Condition | None, field: FieldPath
    ) -> Review:
        if evidence.state is _PAUSED and evidence.reason == reasons.PHASE and _is_forced(status.get("reason")):
            evidence = failing(reasons.PHASE, SUMMARY)
        if intent.facts:
            evidence = _set_against_spec(evidence, condition, intent)
            if spec_facts.ENDS in intent.facts and evidence.state is _FAILING and self._has_expired(condition):
                evidence = RUN_ENDED
        is_usual = (
            intent.replicas != 0
            and len(field) < 3
            and not (intent.facts and evidence.reason == reasons.REPLICAS_OUTDATED)
        )
        if is_usual and self._statements.is_plain(status):
            return evidence, condition, field, False
        if evidence.state is State.FINISHED or evidence.reason == reasons.RUNNING:
            return evidence, condition, field, False
        statements = without_superseded(self._statements.read(status), status)
        if evidence.reason == reasons.REPLICAS_OUTDATED:
            statements.append((_OUTDATED, PLAIN, None, field))
        elif len(field) > 2 and condition and not any(each[2] is condition for each in statements):
            statements += self._statements.of_condition(condition, field)
        state = evidence.state
        by_rule = evidence.weight == RULE_WEIGHT
        # A fault that no statement shows, as in a nested part, is one that no wait has been set against.
        may_wait = state is not _FAILING or (not by_rule and any(each[3] == field for each in statements))
        read_messages = state in UNCONVERGED or state is State.PAUSED
        if may_wait and (wait := waits.find_wait(statements, status, intent, read_messages)):
            reason, (claim, _, naming, at) = wait
            if reason != reasons.SCALED_TO_ZERO:
                if state is not State.CONVERGED or (claim.about_whole_object and not by_rule):
                    idle = reason == reasons.NO_TRAFFIC
                    return Evidence(PAUSED_WEIGHT, State.PAUSED, reason, idle=idle, waiting=True), naming, at, False
            elif state is not State.CONVERGED:
                return counts.SCALED_TO_ZERO, naming, at, False
        if state is State.UNKNOWN and (denied := waits.find_denied_wait(statements, intent)):
            _, _, naming, at = denied
            reason = reasons.of_condition(naming["type"]) if naming else reasons.PHASE
            return progressing(reason, SUMMARY), naming, at, False
        if state not in UNCONVERGED:
            return evidence, condition, field, False
        if may_wait and not by_rule and (rest := rests.find_rest(statements, status, intent)):
            if rest[0].rest is Rest.ENDED:
                return RUN_SUCCEEDED, rest[2], rest[3], False
            if intent.replicas != 0:
                return contradiction(WEAK), None, (), False
        if state is _PROGRESSING and not by_rule and (failed := _failure_behind(condition, statements)):
            evidence, condition, field = failed[0].evidence, failed[2], failed[3]
        blamed = blame.points_at_object(statements, condition, self._kind)
        if intent.replicas == 0 and not (blamed or by_rule):
            return _at_zero_replicas(statements, evidence, condition, field)
        return evidence, condition, field, blamed

    def _has_expired(self, condition: Condition | None) -> bool:
        """The object itself, and not its certificate, and not because a renewal has failed."""
        if condition is None or condition.get("type") != "Ready" or vocabulary.is_severe(condition.get("message")):
            return False
        return canonical(condition.get("reason")) in ("expired", f"{self._kind.lower()}expired")


def _is_forced(reason: object) -> bool:
    """Whether the `reason` beside a phase of Paused is one word for a fault, such as CrashLoopBackOff."""
    return type(reason) is str and " " not in reason and _IS_SEVERE[reason]


def _set_against_spec(evidence: Evidence, condition: Condition | None, intent: Intent) -> Evidence:
    """Corrects a pause or an ending that the spec does not ask for."""
    if evidence.state is State.PAUSED and evidence.weight != RULE_WEIGHT:
        if spec_facts.MUST_RUN in intent.facts:
            return progressing(evidence.reason, SUMMARY)
        # The pause may have another source, but the edit that lifted this one is owed an answer.
        return replace(evidence, waiting=True) if spec_facts.RESUMED in intent.facts else evidence
    # A run with a schedule never ends. Complete=False because of a failure says that it cannot start.
    if evidence is RUN_FAILED and spec_facts.SCHEDULED in intent.facts and condition:
        return evidence if truth(condition.get("status")) else failing(reasons.of_condition(condition["type"]), SUMMARY)
    return evidence


def _failure_behind(deciding: Condition | None, statements: list[Statement]) -> Statement | None:
    """The failed step, such as a launch, that has left the deciding condition Unknown."""
    if deciding is None or canonical(deciding.get("status")) != "unknown":
        return None
    failed = [each for each in statements if each[2] and each[0].is_fault and each[0].evidence.weight >= STRONG]
    return max(
        failed,
        key=lambda each: (truth((each[2] or {}).get("status")) is not None, each[0].wording.hard_fault),
        default=None,
    )


def _at_zero_replicas(
    statements: list[Statement], evidence: Evidence, condition: Condition | None, field: FieldPath
) -> Review:
    """With no replicas wanted, being unready for lack of them is as it should be. Other work is only doubtful."""
    unready = [each for each in statements if each[0].evidence.state in UNCONVERGED]
    unexplained = [
        claim
        for claim, message, _, _ in unready
        if claim.wording.hard_fault or message.hard_fault or not phrases.is_about_replicas(claim.name)
    ]
    if evidence.state is _FAILING and (not unready or any(claim.evidence.state is _FAILING for claim in unexplained)):
        return evidence, condition, field, False
    if unexplained and len(unexplained) == len(unready):
        return contradiction(WEAK), None, (), False
    return counts.SCALED_TO_ZERO, None, ("spec", "replicas"), False
