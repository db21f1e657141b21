"""Some statuses report trouble only in a nested entry, such as `status.tasks[].state: FAILED`.

This searches a status's maps and lists for such "parts": the statuses of members, components and the like.
"""

from itertools import islice
from typing import Any, Final

from exporter.state import counts, fields, reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.conditions import ConditionReader, as_list
from exporter.state.counts import Counts, FieldPath
from exporter.state.evidence import (
    ERROR_REPORTED,
    HINT,
    NO_EVIDENCE,
    STRONG,
    SUMMARY,
    WEAK,
    Evidence,
    converged,
    failing,
    progressing,
)
from exporter.state.interpreter import WordInterpreter
from exporter.state.verdict import State

# To bound the cost of a write: how many maps and lists of one status are read, nearest first, and how many keys of
# each.
_MAX_CONTAINERS: Final = 24
_MAX_KEYS: Final = 24
_HEAVIEST_POSSIBLE: Final = ERROR_REPORTED.weight
_UNHEALTHY: Final = failing(reasons.PHASE, SUMMARY)
# The reasons that come from a plain field. Any other is the type of a condition.
_FIELD_REASONS: Final = frozenset(
    {reasons.PHASE, reasons.FLAG, reasons.ERROR_REPORTED, reasons.NO_EVIDENCE}
    | {reasons.REPLICAS_OUTDATED, reasons.REPLICAS_UNREADY, reasons.REPLICAS_READY}
)
_IS_SEVERE: Final = BoundedCache(vocabulary.is_severe)


class PartReader:
    """Finds the heaviest evidence in the statuses nested within a status. All but a `health` is weak."""

    def __init__(
        self, interpreter: WordInterpreter, conditions: ConditionReader, ignored: frozenset[FieldPath]
    ) -> None:
        self._phases = BoundedCache(interpreter.phase_of_part)
        self._flags: BoundedCache[tuple[str, bool | str], Evidence] = BoundedCache(
            lambda flag: interpreter.flag_of_part(*flag)
        )
        self._conditions = conditions
        self._ignored = ignored

    def read(self, found: list[tuple[Any, FieldPath]]) -> tuple[Evidence, FieldPath]:
        """Searches (map or list, its path) pairs breadth first. Returns the heaviest evidence and its top field.

        Deeper keys are left out of the path, because they may be user data, such as the names of nodes.
        """
        for value, path in found:
            # An operator may be Ready with its own work while what it runs is not: `status.ceph.health: HEALTH_ERR`.
            health = value.get("health") if type(value) is dict else None
            if type(health) is str and _IS_SEVERE[health] and (*path, "health") not in self._ignored:
                return _UNHEALTHY, (*path, "health")
        best = NO_EVIDENCE
        best_at: FieldPath = ()
        # Each is (map or list, its path, the path of the top field that it lies under).
        queue = [(value, path, path) for value, path in found]
        for value, path, top in islice(queue, _MAX_CONTAINERS):
            if type(value) is list:
                queue += [(item, path, top) for item in value[:_MAX_CONTAINERS] if type(item) is dict]
                continue
            evidence, below = self._read_part(value, path)
            if evidence.weight > best.weight:
                # If a condition decided, the path ends in "conditions", so `explain` reads the reason as its type.
                best, best_at = evidence, top if evidence.reason in _FIELD_REASONS else (*top, "conditions")
                if best.weight == _HEAVIEST_POSSIBLE:
                    break
            for inner, at in below:
                queue.append((inner, at, top))
        return best, best_at

    def _read_part(self, part: dict[str, Any], path: FieldPath) -> tuple[Evidence, list[tuple[Any, FieldPath]]]:
        """A part's own evidence, and the (map or list, path) pairs in it to search next: none if it says it is well."""
        best, reports_healthy = NO_EVIDENCE, False
        below = []
        counted: Counts = {}
        for key, value in islice(part.items(), _MAX_KEYS):
            role = fields.ROLES[key]
            if role is None or (self._ignored and (*path, key) in self._ignored):
                continue
            name, shape = role.name, type(value)
            if name == "parts":
                if value and (shape is dict or shape is list):
                    below.append((value, (*path, key)))
                continue
            if name == "conditions":
                evidence = _demoted(self._conditions.read(as_list(value), 0)[0])
            elif name == "error":
                evidence = ERROR_REPORTED if fields.holds_an_error(value) else NO_EVIDENCE
            elif name == "remarks":
                evidence = ERROR_REPORTED if fields.lists_a_failure(value) else NO_EVIDENCE
            elif shape is dict or shape is list:
                if name in fields.MAY_HOLD_PARTS:
                    below.append((value, (*path, key)))
                continue
            elif name == "phase" and shape is str:
                evidence = self._phases[value]
                reports_healthy = reports_healthy or (key == "health" and evidence.state is State.CONVERGED)
            elif name == "flag" and (shape is bool or shape is str):
                evidence = self._flags[key, value]
                reports_healthy = reports_healthy or evidence.state is State.CONVERGED
            else:
                if name in counts.ROLES:
                    counts.record(counted, role.subject, name, value, path)
                continue
            if evidence.weight > best.weight:
                best = evidence
        if counted and (evidence := _demoted(counts.read(counted, counts.USUAL_INTENT)[0])).weight > best.weight:
            best = evidence
        return best, [] if reports_healthy else below


def _demoted(evidence: Evidence) -> Evidence:
    """Lowers evidence because it is about one part only: strong evidence becomes weak, and weak bad news is dropped."""
    if evidence.state is State.CONVERGED:
        return converged(evidence.reason, HINT) if evidence.weight >= WEAK else NO_EVIDENCE
    if evidence.weight < STRONG:
        return NO_EVIDENCE
    if evidence.state is State.FAILING:
        return failing(evidence.reason, WEAK)
    return progressing(evidence.reason, WEAK) if evidence.state is State.PROGRESSING else NO_EVIDENCE
