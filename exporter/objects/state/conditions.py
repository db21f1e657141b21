"""Finds the condition that decides, in a list that may also be a history."""

from typing import Any

from exporter.objects.state import clues
from exporter.objects.state.clues import NOTHING, Clue
from exporter.objects.state.memo import Memo
from exporter.objects.state.values import canonical, moment
from exporter.objects.state.verdict import State
from exporter.objects.state.wording import Wording

Condition = dict[str, Any]

_CONVERGED = State.CONVERGED
_NEVER = float("-inf")


class ConditionReader:
    def __init__(self, wording: Wording, ignored: frozenset[str]) -> None:
        self._clues: Memo[tuple[Any, Any, Any], Clue] = Memo(
            lambda key: NOTHING if canonical(key[0]) in ignored else wording.condition(*key)
        )

    def read(self, conditions: list[Any], generation: int) -> tuple[Clue, str | None, int]:
        """The deciding clue, its time, and the highest generation that any condition reports (-1 for none)."""
        known = self._clues
        best, deciding, observed = NOTHING, None, -1
        for condition in conditions:
            try:
                seen = condition.get("observedGeneration")
                if type(seen) is int and observed < seen <= generation:
                    observed = seen
                clue = known[condition.get("type"), condition.get("status"), condition.get("reason")]
            except (AttributeError, TypeError):
                continue
            if clue.weight > best.weight:
                best, deciding = clue, condition
        # Good news that outweighs everything in the list needs no second look.
        if deciding is not None and best.state is not _CONVERGED:
            best, deciding = self._read_as_history(conditions)
        return best, transition_time(deciding) if deciding else None, observed

    def _read_as_history(self, conditions: list[Any]) -> tuple[Clue, Condition | None]:
        current = []
        for condition in latest_of_each_type(conditions):
            try:
                current.append(
                    (self._clues[condition["type"], condition.get("status"), condition.get("reason")], condition)
                )
            except TypeError:
                continue
        successes = [condition for clue, condition in current if clue.weight == clues.FINE]
        last_success = max(map(written_at, successes)) if successes else None
        best, deciding = NOTHING, None
        for clue, condition in current:
            if clue.weight <= best.weight or _is_a_note(clue, condition):
                continue
            if clue.historic and last_success is not None and _is_overtaken(clue, condition, last_success):
                continue
            best, deciding = clue, condition
        return best, deciding


def _is_a_note(clue: Clue, condition: Condition) -> bool:
    """Knative's convention: a condition with a mild severity has no bearing on readiness."""
    return clue.weight == clues.PART_FAULT and condition.get("severity") == "Info"


def _is_overtaken(clue: Clue, condition: Condition, last_success: float) -> bool:
    """In a tie a fault stands, but work counts as done: many operators leave Progressing true."""
    written = written_at(condition)
    return written < last_success if clue.state is State.FAILING else written <= last_success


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
