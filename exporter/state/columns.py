"""A CRD's printer columns are its authors' own word on which field tells. This reads a status by them."""

import re
from collections.abc import Sequence
from typing import Any, Final

from msgspec.structs import replace

from exporter.state import counts, fields, reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.conditions import Condition, as_list, latest_of_each_type
from exporter.state.counts import FieldPath
from exporter.state.evidence import NO_EVIDENCE, STRONG, SUMMARY, Evidence, progressing
from exporter.state.intent import Intent
from exporter.state.interpreter import WordInterpreter
from exporter.state.values import canonical, dig, truth
from exporter.state.verdict import UNCONVERGED, State
from exporter.state.vocabulary import POSITIVE, Meaning

# A printer column's name and its JSONPath.
Column = tuple[str, str]

READY_COLUMN: Final = ("Ready", '.status.conditions[?(@.type=="Ready")].status')

_MAX_COLUMNS: Final = 16
_CONDITION: Final = re.compile(r"""\.status\.conditions\[\?\(@\.type ?== ?["']([\w./-]{1,63})["']\)\]\.status""")
_FIELD: Final = re.compile(r"\.status(\.\w{1,63}){1,4}")
_CONDITIONS: Final = ("status", "conditions")


class ColumnReader:
    """Finds the evidence in the fields and conditions that one kind's columns show."""

    def __init__(
        self,
        columns: Sequence[Column],
        interpreter: WordInterpreter,
        ignored_conditions: frozenset[str],
        ignored_fields: frozenset[FieldPath],
    ) -> None:
        self._interpreter = interpreter
        # The fields that a column presents as the object's state, each with whether it is a phase. Else it is a flag.
        self.fields: list[tuple[FieldPath, bool]] = []
        # For each type of condition that a column shows, whether the column presents it as the object's state.
        self._conditions: dict[str, bool] = {}
        for name, path in [column for column in columns if column[1].startswith(".status.")][:_MAX_COLUMNS]:
            heading = "".join(vocabulary.words(name))
            is_phase, is_flag = heading in vocabulary.PHASE_HEADINGS, heading in vocabulary.SUMMARIES
            if (match := _CONDITION.fullmatch(path)) and canonical(match[1]) not in ignored_conditions:
                self._conditions[match[1]] = is_flag
            elif (is_phase or is_flag) and _FIELD.fullmatch(path):
                keys = tuple(path.split(".")[1:])
                if _is_news(keys) and not any(keys[: len(each)] == each for each in ignored_fields):
                    self.fields.append((keys, is_phase))
        self._values = BoundedCache(self._read_value)

    def read_fields(self, status: dict[str, Any], intent: Intent) -> tuple[Evidence, FieldPath]:
        best: tuple[Evidence, FieldPath] = NO_EVIDENCE, ()
        for path, is_phase in self.fields:
            value = dig(status, *path[1:])
            if type(value) in (str, bool):
                evidence = self._values[is_phase, value, intent.replicas == 0]
                if evidence.weight > best[0].weight:
                    best = evidence, path
        return best

    def read_conditions(self, status: dict[str, Any]) -> tuple[Evidence, Condition | None, FieldPath] | None:
        """For a status that sums nothing up by itself: what the shown conditions say, by their absence too."""
        if not self._conditions:
            return None
        present = {each["type"]: each for each in latest_of_each_type(as_list(status.get("conditions")))}
        shown = [present[name] for name in self._conditions if name in present]
        for condition in shown:
            name = condition["type"]
            if self._conditions[name] or (len(self._conditions) == 1 and _is_a_goal(name)):
                return self._as_summary(condition)
        due = next((name for name, is_state in self._conditions.items() if is_state and _is_a_goal(name)), None)
        # Some kinds have a column for each of their states, and only the condition of the present one.
        if due is None or not present or any(truth(each.get("status")) and _ends_in_ready(each) for each in shown):
            return None
        return progressing(reasons.NOT_YET_READY, STRONG), None, _CONDITIONS

    def _as_summary(self, condition: Condition) -> tuple[Evidence, Condition, FieldPath] | None:
        name, status, reason = condition["type"], condition.get("status"), condition.get("reason")
        if truth(status) is None or vocabulary.meaning_of(name) in (Meaning.FAULT, Meaning.UNMET, Meaning.WORKING):
            return None
        evidence = self._interpreter.condition("Available", status, reason)
        # A reason in unknown words, such as NoPodsMatched, may well be an excuse.
        doubtful = evidence.state in UNCONVERGED and reason and not vocabulary.meaning_of(reason)
        if doubtful or evidence.state is State.UNKNOWN:
            return None
        return replace(evidence, reason=reasons.of_condition(name)), condition, _CONDITIONS

    def _read_value(self, key: tuple[bool, Any, bool]) -> Evidence:
        is_phase, value, scaled_to_zero = key
        counted: counts.Counts = {}
        counts.record(counted, "", "ready", value, ())
        if counted:
            evidence = NO_EVIDENCE if scaled_to_zero else counts.read(counted, counts.USUAL_INTENT)[0]
            return replace(evidence, weight=SUMMARY + 2) if evidence.state in UNCONVERGED else evidence
        if truth(value) is not None:
            return NO_EVIDENCE if is_phase else self._interpreter.flag("ready", value)
        return self._interpreter.phase(value)


def _is_news(path: FieldPath) -> bool:
    """Whether a field is worth reading by its column: not if it is free text, of the past, or read as such anyway."""
    role = fields.role_of(path[-1])
    if role is None or role.name in ("message", "error", "past phase", "past error"):
        return False
    if any(vocabulary.tells_of_the_past(vocabulary.words(key)) for key in path):
        return False
    return len(path) > 2 or (path[1] not in vocabulary.PHASE_HEADINGS and role.name not in counts.ROLES | {"flag"})


def _is_a_goal(condition_type: str) -> bool:
    """Whether a condition should be true for the whole life of an object, unlike Active or Finished."""
    terms = vocabulary.terms_of_condition_type(condition_type)
    meaning = vocabulary.meaning_of_condition_type(terms)
    return meaning in POSITIVE - {Meaning.DONE, Meaning.RUNNING} and vocabulary.OPTIONAL.isdisjoint(terms)


def _ends_in_ready(condition: Condition) -> bool:
    return vocabulary.words(condition["type"])[-1:] == ["ready"]
