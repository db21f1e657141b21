"""Finds the condition that decides, in a list that may also be a history."""

from typing import Any

from msgspec.structs import replace

from exporter.state import clues
from exporter.state.clues import NOTHING, Clue
from exporter.state.memo import Memo
from exporter.state.values import canonical, moment
from exporter.state.verdict import State
from exporter.state.wording import Wording

Condition = dict[str, Any]

_CONVERGED = State.CONVERGED
_NEVER = float("-inf")
# Keeps the cost linear for a list that only ever grows.
_MAX_SUCCESSES = 32
# More types than this are data, and would only churn the cache of what they mean.
MAX_TYPES = 256


class ConditionReader:
    def __init__(self, wording: Wording, ignored: frozenset[str]) -> None:
        self._clues: Memo[tuple[Any, Any, Any], Clue] = Memo(
            lambda key: NOTHING if canonical(key[0]) in ignored else wording.condition(*key)
        )

    def read(self, conditions: list[Any], generation: int, observed: int) -> tuple[Clue, str | None, int]:
        """The deciding clue, its time, and `observed` raised to the highest generation that a condition reports."""
        if len(conditions) > MAX_TYPES and _count_types(conditions) > MAX_TYPES:
            return NOTHING, None, observed
        known = self._clues
        best, deciding, weight, disputed = NOTHING, None, 0, False
        for condition in conditions:
            try:
                seen = condition.get("observedGeneration")
                if type(seen) is int and observed < seen <= generation:
                    observed = seen
                clue = known[condition.get("type"), condition.get("status"), condition.get("reason")]
            except (AttributeError, TypeError):
                continue
            if clue.weight > weight:
                best, deciding, weight = clue, condition, clue.weight
            if clue.disputes:
                disputed = True
        # Good news that nothing in the list disputes needs no second look.
        if (disputed or (best.state is not _CONVERGED and weight)) and not _is_beyond_doubt(best, conditions):
            best, deciding = self._read_as_history(conditions)
        return best, transition_time(deciding) if deciding else None, observed

    def _read_as_history(self, conditions: list[Any]) -> tuple[Clue, Condition | None]:
        current = []
        for condition in latest_of_each_type(conditions):
            try:
                clue = self._clues[condition["type"], condition.get("status"), condition.get("reason")]
            except TypeError:
                continue
            current.append((clue, condition))
        successes = [(at, *each) for at, each in enumerate(current) if each[0].state is _CONVERGED][-_MAX_SUCCESSES:]
        best, deciding, disputed = NOTHING, None, False
        for position, (clue, condition) in enumerate(current):
            if (clue.weight <= best.weight and not clue.disputes) or _is_a_note(clue, condition):
                continue
            if clue.overtaken_by is None or not _is_overtaken(position, clue, condition, successes):
                disputed = disputed or clue.disputes
                if clue.weight > best.weight:
                    best, deciding = clue, condition
        if disputed and best.state is _CONVERGED:
            return clues.dispute(best.weight), None
        return replace(best, disputes=True) if disputed and not best.disputes else best, deciding


def _is_beyond_doubt(heaviest: Clue, conditions: list[Any]) -> bool:
    """Bad news about the whole object, which neither a later success nor a later entry of its type can overtake."""
    is_final = heaviest.disputes and heaviest.overtaken_by is None and heaviest.weight >= clues.SUMMARY
    return is_final and _count_types(conditions) == len(conditions)


def _count_types(conditions: list[Any]) -> int:
    return len({name for each in conditions if type(each) is dict and type(name := each.get("type")) is str})


def _is_a_note(clue: Clue, condition: Condition) -> bool:
    """Knative's convention: a condition of this severity has no bearing on readiness."""
    return clue.weight < clues.SUMMARY and condition.get("severity") == "Info"


def _is_overtaken(
    position: int, clue: Clue, condition: Condition, successes: list[tuple[int, Clue, Condition]]
) -> bool:
    written = written_at(condition)
    for later_position, success, other in successes:
        if success.weight < (clue.overtaken_by or 0):
            continue
        succeeded = written_at(other)
        # Times have whole seconds. In a tie a fault stands, Progressing yields, and other work goes by list order.
        wins_tie = clue.state is not State.FAILING and (clue.reason == "Progressing" or later_position > position)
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
    """Conditions are sometimes a map by type, and sometimes a single one."""
    if type(conditions) is not dict:
        return conditions if type(conditions) is list else []
    if "type" in conditions:
        return [conditions]
    return [{"type": name, **entry} for name, entry in conditions.items() if type(entry) is dict]
