"""An object is `unknown` when its clues disagree. For `explain`, this finds those clues by reading each on its own."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, Final

from msgspec import Struct

from exporter.state import counts, fields, reasons
from exporter.state.conditions import MAX_TYPES, Condition, as_list, latest_of_each_type
from exporter.state.counts import FieldPath
from exporter.state.evidence import Evidence
from exporter.state.verdict import State

_MAX_KEYS: Final = 200


class Clue(Struct, frozen=True):
    """One condition or field of a status, and the state that it points to on its own."""

    state: State
    field: FieldPath
    # For a condition of the status itself, its type and its reason, as a verdict may hold them.
    condition: str = ""
    cause: str = ""
    # Whether it is a condition of an earlier generation than the object's.
    outdated: bool = False


def find_clues(
    status: dict[str, Any], generation: int, read: Callable[[dict[str, Any]], tuple[Evidence, FieldPath]]
) -> list[Clue]:
    """The heaviest good news, if there is any, and then whatever speaks against it, heaviest first."""
    good, bad = [], []
    for piece, condition in _pieces(status):
        evidence, field = read(piece)
        if not evidence.weight:
            continue
        clue = Clue(evidence.state, field or ("status", next(iter(piece))))
        if condition is not None:
            seen = condition.get("observedGeneration")
            name, cause = reasons.of_condition(condition["type"]), reasons.cause_of(condition.get("reason"))
            clue = Clue(evidence.state, clue.field, name, cause, type(seen) is int and 0 < seen < generation)
        if evidence.state is State.CONVERGED:
            good.append((evidence.weight, clue))
        else:
            bad.append(((evidence.contradicts_success, evidence.weight), clue))
    best = [max(good, key=lambda each: each[0])[1]] if good else []
    return best + [clue for _, clue in sorted(bad, key=lambda each: each[0], reverse=True)]


def _pieces(status: dict[str, Any]) -> Iterator[tuple[dict[str, Any], Condition | None]]:
    """Statuses of one condition or one field each. The counts stay together, since one alone says nothing."""
    counted = {}
    for key, value in islice(status.items(), _MAX_KEYS):
        role = fields.ROLES[key]
        if role and role.name == "conditions":
            for condition in latest_of_each_type(as_list(value))[:MAX_TYPES]:
                yield {key: [condition]}, condition
        elif role and role.name in counts.ROLES and type(value) in (int, str):
            counted[key] = value
        else:
            yield {key: value}, None
    if counted:
        yield counted, None
