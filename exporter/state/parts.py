"""Looks into the maps and lists of a status for the small statuses of members, components and reporters."""

from itertools import islice
from typing import Any, Final

from exporter.state import clues, counts, fields, reasons
from exporter.state.clues import NOTHING, WEAK, Clue
from exporter.state.conditions import ConditionReader, as_list
from exporter.state.counts import Counts, Path
from exporter.state.intent import Intent
from exporter.state.memo import Memo
from exporter.state.verdict import State
from exporter.state.wording import Wording

# Maps and lists read in one status, nearest first, and keys read in each. These bound the cost of a write.
_MAX_CONTAINERS: Final = 24
_MAX_KEYS: Final = 24
_WORST: Final = clues.ERROR.weight
_OF_A_PART: Final = Intent(tolerance=10, tolerance_in_percent=True)
_OF_FIELDS: Final = frozenset(
    {reasons.PHASE, reasons.ERROR_REPORTED, reasons.NO_EVIDENCE}
    | {reasons.REPLICAS_OUTDATED, reasons.REPLICAS_UNREADY, reasons.REPLICAS_READY}
)
_ROLES: Final = Memo(fields.role_of)


class PartReader:
    def __init__(self, wording: Wording, conditions: ConditionReader, ignored: frozenset[Path]) -> None:
        self._phases = Memo(wording.phase_of_part)
        self._flags: Memo[tuple[str, bool | str], Clue] = Memo(lambda flag: wording.flag_of_part(*flag))
        self._conditions = conditions
        self._ignored = ignored

    def read(self, found: list[tuple[Any, Path]]) -> tuple[Clue, Path]:
        """The heaviest clue, and the field that holds it. No deeper key is named, since it may be data."""
        best = NOTHING
        best_at: Path = ()
        queue = [(value, path, path) for value, path in found]
        for value, path, top in islice(queue, _MAX_CONTAINERS):
            if type(value) is list:
                queue += [(item, path, top) for item in value[:_MAX_CONTAINERS] if type(item) is dict]
                continue
            clue, below = self._read_part(value, path)
            if clue.weight > best.weight:
                # Where a condition decided, its type is the reason, and the field says so.
                best, best_at = clue, top if clue.reason in _OF_FIELDS else (*top, "conditions")
                if best.weight == _WORST:
                    break
            for inner, at in below:
                queue.append((inner, at, top))
        return best, best_at

    def _read_part(self, part: dict[str, Any], path: Path) -> tuple[Clue, list[tuple[Any, Path]]]:
        """What a part says of itself, and what lies below it, unless it vouches for that."""
        best, vouches = NOTHING, False
        below = []
        counted: Counts = {}
        for key, value in islice(part.items(), _MAX_KEYS):
            role = _ROLES[key]
            if role is None or (self._ignored and (*path, key) in self._ignored):
                continue
            name, shape = role.name, type(value)
            if name == "parts":
                if value and (shape is dict or shape is list):
                    below.append((value, (*path, key)))
                continue
            if name == "conditions":
                clue = _demoted(self._conditions.read(as_list(value), 0, 0)[0])
            elif name == "error":
                clue = clues.ERROR if fields.holds_an_error(value) else NOTHING
            elif shape is dict or shape is list:
                if name in fields.MAY_HOLD_PARTS:
                    below.append((value, (*path, key)))
                continue
            elif name == "phase" and shape is str:
                clue = self._phases[value]
                vouches = vouches or (key == "health" and clue.state is State.CONVERGED)
            elif name == "flag" and (shape is bool or shape is str):
                clue = self._flags[key, value]
            else:
                if name in counts.ROLES:
                    counts.note(counted, role.subject, name, value, path)
                continue
            if clue.weight > best.weight:
                best = clue
        if counted and (clue := _demoted(counts.read(counted, _OF_A_PART)[0])).weight > best.weight:
            best = clue
        return best, [] if vouches else below


def _demoted(clue: Clue) -> Clue:
    """What would decide for an object is weak evidence from a part, and what would be weak is none."""
    if clue.state is State.CONVERGED:
        return clues.fine(clue.reason, clues.HINT) if clue.weight >= WEAK else NOTHING
    if clue.weight < clues.STRONG:
        return NOTHING
    if clue.state is State.FAILING:
        return clues.failing(clue.reason, WEAK)
    return clues.progressing(clue.reason, WEAK) if clue.state is State.PROGRESSING else NOTHING
