"""A profile made ready to run."""

from typing import Any

from exporter.state import clues, reasons
from exporter.state.clues import Clue
from exporter.state.conditions import Condition, as_list, latest_of_each_type, transition_time, written_at
from exporter.state.generic import GenericReader, Reading
from exporter.state.intent import Intent
from exporter.state.profile import OneOrMore, Profile, Rule, Selector, steps
from exporter.state.values import canonical, find_all, truth
from exporter.state.verdict import State

_EMPTY: tuple[Any, ...] = (None, "", [], {})


def _spellings(values: OneOrMore | None) -> frozenset[str | None] | None:
    if values is None:
        return None
    return frozenset(map(canonical, values if isinstance(values, tuple) else (values,)))


class _Test:
    """Compares whatever is at one path."""

    def __init__(self, path: tuple[str, ...], equals: OneOrMore | None, present: bool | None) -> None:
        self.keys = tuple(step for step in path if step != "[]")
        self._path = path
        self._equals = _spellings(equals)
        self._present = present

    def holds(self, root: dict[str, Any]) -> bool:
        found = find_all(root, self._path)
        if self._equals is not None:
            return any(canonical(value) in self._equals for value in found)
        # An empty label, or `automated: {}` in a spec, says something; an empty list in a status does not.
        present = any(value not in _EMPTY for value in found) if self._path[0] == "status" else bool(found)
        return present is (self._present is not False)


def _selector_test(selector: Selector) -> _Test:
    if selector.field:
        path = steps(selector.field)
    else:
        path = ("metadata", "labels" if selector.label else "annotations", selector.label or selector.annotation or "")
    return _Test(path, selector.equals, selector.present)


class _FieldRule:
    def __init__(self, rule: Rule, path: str) -> None:
        self._test = _Test(steps(path), rule.equals, rule.present)
        self._finding = (Clue(clues.SUMMARY, State(rule.state.lower()), reasons.PROFILE), None, self._test.keys)

    def apply(self, root: dict[str, Any], _: dict[str, Condition]) -> tuple[Clue, str | None, tuple[str, ...]] | None:
        return self._finding if self._test.holds(root) else None


class _ConditionRule:
    def __init__(self, rule: Rule, types: str | tuple[str, ...]) -> None:
        state = State(rule.state.lower())
        self._clues = {
            name.lower(): Clue(clues.SUMMARY, state, reasons.of_condition(name))
            for name in ((types,) if isinstance(types, str) else types)
        }
        self._statuses = _spellings(rule.equals) or frozenset({"true"})
        self._reasons = _spellings(rule.reason)
        self._later_than = (rule.later_than or "").lower()

    def apply(
        self, _: dict[str, Any], conditions: dict[str, Condition]
    ) -> tuple[Clue, str | None, tuple[str, ...]] | None:
        for name, clue in self._clues.items():
            condition = conditions.get(name)
            # Some operators leave the status out, and list only what holds.
            if condition is None or canonical(condition.get("status", True)) not in self._statuses:
                continue
            if self._reasons is not None and canonical(condition.get("reason")) not in self._reasons:
                continue
            rival = conditions.get(self._later_than) if self._later_than else None
            if rival is None or written_at(condition) > written_at(rival):
                return clue, transition_time(condition), ("status", "conditions")
        return None


class ProfileReader:
    def __init__(self, profile: Profile, kind: str) -> None:
        self.profile = profile
        self._match = [_selector_test(selector) for selector in profile.match]
        self._paused = [_selector_test(selector) for selector in profile.paused]
        self._rules = [
            _FieldRule(rule, rule.field) if rule.field else _ConditionRule(rule, rule.condition or ())
            for rule in profile.rules
        ]
        self._reads_conditions = any(rule.condition for rule in profile.rules)
        self._otherwise = (
            Clue(clues.SUMMARY, State(profile.otherwise.lower()), reasons.PROFILE) if profile.otherwise else None
        )
        self._generation = steps(profile.generation_path) if profile.generation_path else None
        self._trusts_generation = truth(profile.observed_generation) is not False
        self._generic = GenericReader(
            kind,
            profile.run_once,
            frozenset(name.lower() for name in profile.ignore_conditions),
            frozenset(map(steps, profile.ignore_fields)),
        )

    def matches(self, root: dict[str, Any]) -> bool:
        return all(test.holds(root) for test in self._match)

    def pause_request(self, root: dict[str, Any]) -> tuple[str, ...]:
        return next((test.keys for test in self._paused if test.holds(root)), ())

    def read(self, status: dict[str, Any], intent: Intent, generation: int) -> Reading:
        clue, since, field, observed = self._generic.read(status, intent, generation)
        root = {"status": status}
        if self._generation is not None:
            reported = find_all(root, self._generation)
            observed = max((seen for seen in reported if type(seen) is int and 0 <= seen <= generation), default=-1)
        elif not self._trusts_generation:
            observed = -1
        conditions = {}
        if self._reads_conditions:
            conditions = {each["type"].lower(): each for each in latest_of_each_type(as_list(status.get("conditions")))}
        for rule in self._rules:
            if finding := rule.apply(root, conditions):
                return (*finding, observed)
        if self._otherwise is not None:
            return self._otherwise, None, ("status",), observed
        return clue, since, field, observed
