"""Picks the condition that decides an object's state.

Some operators append conditions and never clear them, so an old failure must be told from a current one.
"""

from operator import itemgetter
from typing import Any

from msgspec.structs import replace

from exporter.state.cache import BoundedCache
from exporter.state.evidence import NO_EVIDENCE, SUMMARY, Evidence, contradiction
from exporter.state.interpreter import WordInterpreter
from exporter.state.values import canonical, moment
from exporter.state.verdict import UNCONVERGED, State

Condition = dict[str, Any]

_CONVERGED = State.CONVERGED
_TYPE = itemgetter("type")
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

    def read(self, conditions: list[Any], generation: int) -> tuple[Evidence, Condition | None, int, bool]:
        """Returns the deciding evidence, its condition, the observed generation, and whether conditions differ in it.

        The observed generation is the highest in 0..`generation` that a condition has, or -1.
        """
        if len(conditions) > MAX_TYPES and _count_types(conditions) > MAX_TYPES:
            return NO_EVIDENCE, None, -1, False
        evidence_of = self._evidence
        best, deciding, weight, observed = NO_EVIDENCE, None, 0, -1
        contradicted = mixed = idle = False
        for condition in conditions:
            try:
                seen = condition.get("observedGeneration")
                if seen != observed and type(seen) is int and 0 <= seen <= generation:
                    mixed = observed >= 0
                    if seen > observed:
                        observed = seen
                evidence = evidence_of[condition.get("type"), condition.get("status"), condition.get("reason")]
            except (AttributeError, TypeError):
                # A malformed condition (no map, or with a list or map as a value) is no evidence.
                continue
            if evidence.weight > weight:
                best, deciding, weight = evidence, condition, evidence.weight
            if evidence.contradicts_success:
                contradicted = True
            elif evidence.idle:
                idle = True
        # Comparing times is slow. Skip it in the usual case, a success that no other condition contradicts.
        if (contradicted or (best.state is not _CONVERGED and weight)) and (
            mixed or not _cannot_be_superseded(best, conditions)
        ):
            best, deciding = self._read_as_history(conditions)
        return replace(best, idle=True) if idle else best, deciding, observed, mixed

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
        best, deciding = NO_EVIDENCE, None
        objections = []
        for position, (evidence, condition) in enumerate(current):
            if (evidence.weight <= best.weight and not evidence.contradicts_success) or _is_informational(
                evidence, condition
            ):
                continue
            if not _is_superseded(position, evidence, condition, successes):
                if evidence.contradicts_success:
                    objections.append((evidence, condition))
                if evidence.weight > best.weight:
                    best, deciding = evidence, condition
        if not objections or deciding is None:
            return best, deciding
        if best.state is not _CONVERGED:
            return replace(best, contradicts_success=True), deciding
        # Good news of an earlier generation does not stand against bad news of a later one.
        newer = [each for each in objections if _is_older(deciding, each[1])]
        return max(newer, key=lambda each: each[0].weight, default=(contradiction(best.weight), None))


def _cannot_be_superseded(heaviest: Evidence, conditions: list[Any]) -> bool:
    """True for bad news about the whole object that no later success supersedes, in a list that repeats no type."""
    is_final = heaviest.contradicts_success and heaviest.superseded_by_weight is None and heaviest.weight >= SUMMARY
    return is_final and _count_types(conditions) == len(conditions)


def _count_types(conditions: list[Any]) -> int:
    try:
        return len(set(map(_TYPE, conditions)))
    except (KeyError, TypeError):
        return len({name for each in conditions if type(each) is dict and type(name := each.get("type")) is str})


def _is_informational(evidence: Evidence, condition: Condition) -> bool:
    """By Knative's convention, a condition with `severity: Info` has no bearing on readiness."""
    return evidence.weight < SUMMARY and condition.get("severity") == "Info"


def _is_superseded(
    position: int, evidence: Evidence, condition: Condition, successes: list[tuple[int, Evidence, Condition]]
) -> bool:
    """Whether a heavy enough success was written after this condition, as Ready=True may be after Failed=True."""
    for later_position, success, other in successes:
        if success.weight < (evidence.superseded_by_weight or SUMMARY) or _is_older(other, condition):
            continue
        if _is_older(condition, other) and evidence.state in UNCONVERGED:
            return True
        if evidence.superseded_by_weight is None:
            continue
        written, succeeded = written_at(condition), written_at(other)
        # Condition times have whole seconds, so ties are common. In a tie a failure stands, Progressing=True gives way,
        # and other work such as Creating=True gives way if the success comes later in the list.
        wins_tie = evidence.state is not State.FAILING and (
            evidence.reason == "Progressing" or later_position > position
        )
        if succeeded > written or (succeeded == written and wins_tie):
            return True
    return False


def _is_older(condition: Condition, other: Condition) -> bool:
    """Whether both name the generation that they describe, and the first an earlier one."""
    seen, other_seen = condition.get("observedGeneration"), other.get("observedGeneration")
    return type(seen) is int and type(other_seen) is int and 0 < seen < other_seen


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
