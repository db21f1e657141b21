"""Applies a profile to objects. Its paths and values are parsed once here, and not at every write."""

from collections.abc import Sequence
from typing import Any

from exporter.state import reasons
from exporter.state.columns import Column
from exporter.state.conditions import Condition, as_list, latest_of_each_type, written_at
from exporter.state.evidence import RULE_WEIGHT, Evidence
from exporter.state.generic import GenericReader, StatusReading
from exporter.state.intent import Intent
from exporter.state.pauses import Pause, first_holding_deletion
from exporter.state.profile import OneOrMore, Profile, Rule, Selector, steps
from exporter.state.values import canonical, dig, find_all, truth
from exporter.state.verdict import UNCONVERGED, GenerationSource, State

# What a rule that holds gives: (its evidence, its condition if it has one, the path of its field).
RuleResult = tuple[Evidence, Condition | None, tuple[str, ...]]

_EMPTY: tuple[Any, ...] = (None, "", [], {})


def _canonical_values(values: OneOrMore | None) -> frozenset[str | None] | None:
    """The values of an `equals` or a `reason` in canonical form, so that "True", true and yes all match."""
    if values is None:
        return None
    return frozenset(map(canonical, values if isinstance(values, tuple) else (values,)))


def _conditions_by_type(conditions: Any) -> dict[str, Condition]:
    return {each["type"].lower(): each for each in latest_of_each_type(as_list(conditions))}


def _as_generation(value: Any) -> int:
    """A number, or a string of digits as Argo Rollouts writes it. Anything else is -1."""
    if type(value) is str and value.isascii() and value.isdecimal() and len(value) < 20:
        return int(value)
    return value if type(value) is int else -1


class _PathTest:
    """A test of the values at one path in an object: that one equals a given value, or is present or absent."""

    def __init__(
        self, path: tuple[str, ...], equals: OneOrMore | None, present: bool | None, other_than: OneOrMore | None = None
    ) -> None:
        self.keys = tuple(step for step in path if step != "[]")
        self._path = path
        self._equals = _canonical_values(equals)
        self._present = present
        self._other_than = _canonical_values(other_than)

    def holds(self, root: dict[str, Any]) -> bool:
        found = find_all(root, self._path)
        if self._equals is not None:
            return any(canonical(value) in self._equals for value in found)
        if self._other_than is not None:
            return any(canonical(value) not in self._other_than for value in found)
        # Outside status an empty value is present, as a label of "" or `automated: {}` is meant. In a status it is
        # absent: `plan: []` means that there is no plan.
        present = any(value not in _EMPTY for value in found) if self._path[0] == "status" else bool(found)
        return present is (self._present is not False)


def _selector_test(selector: Selector) -> _PathTest:
    if selector.field:
        path = steps(selector.field)
    else:
        path = ("metadata", "labels" if selector.label else "annotations", selector.label or selector.annotation or "")
    return _PathTest(path, selector.equals, selector.present, selector.other_than)


class _FieldRule:
    """A profile's rule on a field of the status, such as `status.phase` equals Failed."""

    def __init__(self, rule: Rule, path: str) -> None:
        self._test = _PathTest(steps(path), rule.equals, rule.present)
        self._result = (Evidence(RULE_WEIGHT, State(rule.state.lower()), reasons.PROFILE), None, self._test.keys)

    def apply(self, root: dict[str, Any], _: dict[str, Condition]) -> RuleResult | None:
        return self._result if self._test.holds(root) else None


class _ConditionRule:
    """A profile's rule on conditions, such as UpToDate is false."""

    def __init__(self, rule: Rule, types: str | tuple[str, ...]) -> None:
        state = State(rule.state.lower())
        self._evidence = {
            name.lower(): Evidence(RULE_WEIGHT, state, reasons.of_condition(name))
            for name in ((types,) if isinstance(types, str) else types)
        }
        self._statuses = _canonical_values(rule.equals) or frozenset({"true"})
        self._reasons = _canonical_values(rule.reason)
        self._later_than = (rule.later_than or "").lower()

    def apply(self, _: dict[str, Any], conditions: dict[str, Condition]) -> RuleResult | None:
        for name, evidence in self._evidence.items():
            condition = conditions.get(name)
            # A condition with no `status` is true: some operators list only the conditions that hold.
            if condition is None or canonical(condition.get("status", True)) not in self._statuses:
                continue
            if self._reasons is not None and canonical(condition.get("reason")) not in self._reasons:
                continue
            other = conditions.get(self._later_than) if self._later_than else None
            if other is None or written_at(condition) > written_at(other):
                return evidence, condition, ("status", "conditions")
        return None


class ProfileReader:
    """Reads objects as one profile says: its rules first, then its `otherwise`, then the generic rules."""

    def __init__(self, profile: Profile, kind: str, columns: Sequence[Column]) -> None:
        self.profile = profile
        self._match = [_selector_test(selector) for selector in profile.match]
        self._paused = [_selector_test(selector) for selector in profile.paused]
        holds = profile.deletion_held_by or ()
        self._holding_selectors = [_selector_test(hold) for hold in holds if not hold.condition]
        types = tuple(hold.condition for hold in holds if hold.condition)
        self._holding_conditions = _ConditionRule(Rule(state="paused", condition=types), types) if types else None
        self._rules = [
            _FieldRule(rule, rule.field) if rule.field else _ConditionRule(rule, rule.condition or ())
            for rule in profile.rules
        ]
        self._reads_conditions = any(rule.condition for rule in profile.rules)
        self._otherwise = (
            Evidence(RULE_WEIGHT, State(profile.otherwise.lower()), reasons.PROFILE) if profile.otherwise else None
        )
        self._generation = steps(profile.generation_path) if profile.generation_path else None
        self._trusts_generation = truth(profile.observed_generation) is not False
        self._generic = GenericReader(
            kind,
            profile.run_once,
            frozenset(name.lower() for name in profile.ignore_conditions),
            frozenset(map(steps, profile.ignore_fields)),
            columns,
        )
        self.read_generically = self._generic.read
        self.reviewer = self._generic.reviewer

    def matches(self, root: dict[str, Any]) -> bool:
        return all(test.holds(root) for test in self._match)

    def pauses(self, root: dict[str, Any]) -> list[Pause]:
        """A Pause for each of the profile's `paused` selectors that holds."""
        return [Pause(test.keys, dig(root, *test.keys)) for test in self._paused if test.holds(root)]

    def deletion_held_by(self, root: dict[str, Any], pauses: list[Pause]) -> tuple[str, ...]:
        """The path of what holds a deletion, by the profile's own list or else by convention. Empty if nothing does."""
        if self.profile.deletion_held_by is None:
            return first_holding_deletion(pauses) if pauses else ()
        return next((test.keys for test in self._holding_selectors if test.holds(root)), ())

    def condition_holding_deletion(self, status: Any) -> RuleResult | None:
        """Finds a true condition that the profile lists under `deletion_held_by`."""
        if self._holding_conditions is None:
            return None
        return self._holding_conditions.apply({}, _conditions_by_type(dig(status, "conditions")))

    def read(self, status: dict[str, Any], intent: Intent, generation: int) -> StatusReading:
        evidence, condition, field, observed, source = self._generic.read(status, intent, generation)
        root = {"status": status}
        if self._generation is not None:
            reported = map(_as_generation, find_all(root, self._generation))
            observed = max((seen for seen in reported if 0 <= seen <= generation), default=-1)
            source = GenerationSource.RELIABLE
        elif not self._trusts_generation:
            observed, source = -1, GenerationSource.RELIABLE
        conditions = _conditions_by_type(status.get("conditions")) if self._reads_conditions else {}
        for rule in self._rules:
            if result := rule.apply(root, conditions):
                decided, by_condition, at = result
                agrees = decided.state in UNCONVERGED and evidence.state in UNCONVERGED
                return decided, by_condition or (condition if agrees else None), at, observed, source
        if self._otherwise is not None:
            return self._otherwise, None, ("status",), observed, source
        return evidence, condition, field, observed, source
