"""Picks the condition that decides an object's state.

Some operators append conditions and never clear them, so an old failure must be told from a current one.
"""

from typing import Any

from msgspec.structs import replace

from exporter.state.cache import BoundedCache
from exporter.state.evidence import NO_EVIDENCE, SUMMARY, Evidence, contradiction
from exporter.state.interpreter import WordInterpreter
from exporter.state.values import canonical, moment
from exporter.state.verdict import State

Condition = dict[str, Any]

_CONVERGED = State.CONVERGED
_NEVER = float("-inf")
# Only this many successes are compared with each failure, so that an ever-growing list costs linear time.
_MAX_SUCCESSES = 32
# A list with more condition types than this holds data, such as one entry a node. It would flush the cache.
MAX_TYPES = 256


class ConditionReader:
    """Finds the heaviest evidence in a list of conditions, leaving out those that later ones have superseded."""

    def __init__(self, interpreter: WordInterpreter, ignored: frozenset[str]) -> None:
        self._evidence: BoundedCache[tuple[Any, Any, Any], Evidence] = BoundedCache(
            lambda key: NO_EVIDENCE if canonical(key[0]) in ignored else interpreter.condition(*key)
        )

    def read(self, conditions: list[Any], generation: int, observed: int) -> tuple[Evidence, str | None, int]:
        """Returns the deciding evidence, its lastTransitionTime, and the observed generation.

        The last is `observed`, raised to the highest observedGeneration of a condition that is at most `generation`.
        """
        if len(conditions) > MAX_TYPES and _count_types(conditions) > MAX_TYPES:
            return NO_EVIDENCE, None, observed
        evidence_of = self._evidence
        best, deciding, weight, contradicted = NO_EVIDENCE, None, 0, False
        for condition in conditions:
            try:
                seen = condition.get("observedGeneration")
                if type(seen) is int and observed < seen <= generation:
                    observed = seen
                evidence = evidence_of[condition.get("type"), condition.get("status"), condition.get("reason")]
            except (AttributeError, TypeError):
                # A malformed condition (no map, or with a list or map as a value) is no evidence.
                continue
            if evidence.weight > weight:
                best, deciding, weight = evidence, condition, evidence.weight
            if evidence.contradicts_success:
                contradicted = True
        # Comparing times is slow. Skip it in the usual case, a success that no other condition contradicts.
        if (contradicted or (best.state is not _CONVERGED and weight)) and not _cannot_be_superseded(best, conditions):
            best, deciding = self._read_as_history(conditions)
        return best, transition_time(deciding) if deciding else None, observed

    def _read_as_history(self, conditions: list[Any]) -> tuple[Evidence, Condition | None]:
        """The deciding evidence and its condition, among the conditions that no later one has superseded."""
        current = []
        for condition in latest_of_each_type(conditions):
            try:
                evidence = self._evidence[condition["type"], condition.get("status"), condition.get("reason")]
            except TypeError:
                continue
            current.append((evidence, condition))
        # Each is (position in the list, evidence, condition).
        successes = [(at, *each) for at, each in enumerate(current) if each[0].state is _CONVERGED][-_MAX_SUCCESSES:]
        best, deciding, contradicted = NO_EVIDENCE, None, False
        for position, (evidence, condition) in enumerate(current):
            if (evidence.weight <= best.weight and not evidence.contradicts_success) or _is_informational(
                evidence, condition
            ):
                continue
            if evidence.superseded_by_weight is None or not _is_superseded(position, evidence, condition, successes):
                contradicted = contradicted or evidence.contradicts_success
                if evidence.weight > best.weight:
                    best, deciding = evidence, condition
        if contradicted and best.state is _CONVERGED:
            return contradiction(best.weight), None
        return replace(
            best, contradicts_success=True
        ) if contradicted and not best.contradicts_success else best, deciding


def _cannot_be_superseded(heaviest: Evidence, conditions: list[Any]) -> bool:
    """True for bad news about the whole object that no success can supersede, in a list that repeats no type."""
    is_final = heaviest.contradicts_success and heaviest.superseded_by_weight is None and heaviest.weight >= SUMMARY
    return is_final and _count_types(conditions) == len(conditions)


def _count_types(conditions: list[Any]) -> int:
    return len({name for each in conditions if type(each) is dict and type(name := each.get("type")) is str})


def _is_informational(evidence: Evidence, condition: Condition) -> bool:
    """By Knative's convention, a condition with `severity: Info` has no bearing on readiness."""
    return evidence.weight < SUMMARY and condition.get("severity") == "Info"


def _is_superseded(
    position: int, evidence: Evidence, condition: Condition, successes: list[tuple[int, Evidence, Condition]]
) -> bool:
    """Whether a heavy enough success was written after this condition, as Ready=True may be after Failed=True."""
    written = written_at(condition)
    for later_position, success, other in successes:
        if success.weight < (evidence.superseded_by_weight or 0):
            continue
        succeeded = written_at(other)
        # Condition times have whole seconds, so ties are common. In a tie a failure stands, Progressing=True gives way,
        # and other work such as Creating=True gives way if the success comes later in the list.
        wins_tie = evidence.state is not State.FAILING and (
            evidence.reason == "Progressing" or later_position > position
        )
        if succeeded > written or (succeeded == written and wins_tie):
            return True
    return False


def latest_of_each_type(conditions: list[Any]) -> list[Condition]:
    latest: dict[str, Condition] = {}
    for condition in conditions:
        if type(condition) is dict and type(name := condition.get("type")) is str:
            earlier = latest.get(name)
            if earlier is None or written_at(condition) >= written_at(earlier):
                latest[name] = condition
    return list(latest.values())


def written_at(condition: Condition) -> float:
    written = moment(condition.get("lastTransitionTime") or condition.get("lastUpdateTime"))
    return _NEVER if written is None else written


def transition_time(condition: Condition) -> str | None:
    since = condition.get("lastTransitionTime")
    return since if type(since) is str and len(since) <= 40 else None


def as_list(conditions: Any) -> list[Any]:
    """The conditions as a list. Some operators write a map by type instead, or one single condition."""
    if type(conditions) is not dict:
        return conditions if type(conditions) is list else []
    if "type" in conditions:
        return [conditions]
    return [{"type": name, **entry} for name, entry in conditions.items() if type(entry) is dict]
