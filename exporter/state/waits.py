"""An object that waits for an approval, a time or its turn looks unconverged, and is not stuck. This tells which.

A wait is believed only if the status names it, the spec does not deny it, and nothing else is wrong.
"""

from typing import Any

from exporter.state import counts, fields
from exporter.state.conditions import as_list, latest_of_each_type
from exporter.state.intent import Intent
from exporter.state.phrases import WAIT_RULES, WaitRule
from exporter.state.statements import Statement
from exporter.state.values import truth
from exporter.state.verdict import UNCONVERGED


def find_wait(
    statements: list[Statement], status: dict[str, Any], intent: Intent, read_messages: bool
) -> tuple[str, Statement] | None:
    """The reason of the wait that explains the whole status, and the statement that names it."""
    waits, others = [], []
    for statement in statements:
        rules = [rule for rule in _mentioned(statement, read_messages) if _holds(WAIT_RULES[rule], status, intent)]
        if rules and not _tells_of_a_fault(statement):
            waits.append((min(rules), statement))
        else:
            others.append(statement)
    if not waits or any(map(is_trouble, others)) or has_lost_replicas(status, intent):
        return None
    # An upgrade that awaits approval does not explain why the Pods are not ready.
    if not any(claim.about_whole_object for _, (claim, *_) in waits) and any(each[0].has_own_cause for each in others):
        return None
    rule, statement = min(waits, key=lambda wait: wait[0])
    return WAIT_RULES[rule].reason, statement


def find_denied_wait(statements: list[Statement], intent: Intent) -> Statement | None:
    """A statement that names a wait which the spec has ended, as RequiresApproval does beside `approved: true`."""
    for statement in statements:
        rules = [WAIT_RULES[rule] for rule in _mentioned(statement, read_messages=False)]
        if any(rule.unless in intent.facts and not rule.needs for rule in rules):
            return statement
    return None


def _mentioned(statement: Statement, read_messages: bool) -> list[int]:
    claim, message, _, _ = statement
    rules = [
        mention.rule
        for mention in claim.wording.waits
        if not mention.beside_fault and (claim.about_whole_object or not mention.whole_only)
    ]
    if read_messages and not claim.is_fault:
        rules += [mention.rule for mention in message.waits if not mention.whole_only]
    return rules


def _holds(rule: WaitRule, status: dict[str, Any], intent: Intent) -> bool:
    if (rule.needs and rule.needs not in intent.facts) or rule.unless in intent.facts:
        return False
    return not rule.ended_by or not any(
        each["type"].lower() in rule.ended_by and truth(each.get("status"))
        for each in latest_of_each_type(as_list(status.get("conditions")))
    )


def _tells_of_a_fault(statement: Statement) -> bool:
    """Whether a statement's words rule out any wait, as the message "Failed" does beside CronJobScheduled."""
    claim, message, _, _ = statement
    return claim.wording.hard_fault or message.hard_fault or message.outside_fault or message.object_fault


def is_trouble(statement: Statement) -> bool:
    claim, _, condition, _ = statement
    if condition and truth(condition.get("status")) is None and not claim.about_whole_object:
        # What is not running cannot be asked about its parts.
        return _tells_of_a_fault(statement)
    is_message = condition is None and not claim.name
    return claim.is_fault or ((is_message or claim.evidence.state in UNCONVERGED) and _tells_of_a_fault(statement))


def has_lost_replicas(status: dict[str, Any], intent: Intent) -> bool:
    """Whether some replicas are ready and too few. An object that has not been let start yet has none."""
    counted: counts.Counts = {}
    for key, value in status.items():
        if type(value) is int and (role := fields.ROLES[key]) and role.name in counts.ROLES - {"updated"}:
            counts.record(counted, role.subject, role.name, value, ())
    return counts.read(counted, intent)[0] is counts.SOME_UNREADY
