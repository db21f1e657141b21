"""The deciding evidence says that an object is unconverged. Why it is, is spread over conditions, phases and messages.

This collects them as Statements, for waits.py and blame.py to weigh.
"""

from itertools import islice
from typing import Any, Final

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import fields, phrases, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.conditions import MAX_TYPES, Condition, as_list, latest_of_each_type
from exporter.state.counts import FieldPath
from exporter.state.evidence import ERROR_REPORTED, NO_EVIDENCE, SUMMARY, Evidence
from exporter.state.interpreter import WordInterpreter
from exporter.state.phrases import PLAIN, Rest, Wording, wording_of
from exporter.state.values import canonical, truth
from exporter.state.verdict import UNCONVERGED, State
from exporter.state.vocabulary import FIELDS, POSITIVE, Meaning

_MAX_KEYS: Final = 200
_MAX_NAME: Final = 120
_MAX_ERRORS: Final = 4
_MAX_ENTRIES: Final = 8
_AT_WORK: Final = (Meaning.WORKING, None)


class Claim(Struct, frozen=True, gc=False):
    """What a condition or a field says by its type, reason or value. Its message is no part of this."""

    evidence: Evidence
    # Its words, as in "Ready False IssuerNotFound".
    name: str = ""
    wording: Wording = PLAIN
    about_whole_object: bool = False
    is_fault: bool = False
    # Whether it sums the object up as unready for a cause of its own, as Ready=False because of PodsNotReady does.
    has_own_cause: bool = False
    # Whether it is a condition whose type is in unknown words.
    is_unfamiliar: bool = False
    # Whether it names no wait, no rest, no fault and no culprit.
    is_plain: bool = False
    rest: Rest | None = None


# (its claim, what its message says, its condition if it is one, its field).
Statement = tuple[Claim, Wording, Condition | None, FieldPath]

_MESSAGE: Final = Claim(NO_EVIDENCE)
_ERROR: Final = Claim(ERROR_REPORTED, is_fault=True)
_CONDITIONS: Final = ("status", "conditions")


class StatementReader:
    """Collects whatever in the statuses of one kind is not plain good news."""

    def __init__(
        self,
        kind: str,
        interpreter: WordInterpreter,
        ignored_conditions: frozenset[str],
        ignored_fields: frozenset[FieldPath],
    ) -> None:
        self._kind = kind
        self._interpreter = interpreter
        self._ignored_conditions = ignored_conditions
        self._ignored_fields = ignored_fields
        self._roles = BoundedCache(self._role_of)
        self._of_condition = BoundedCache(self._claim_of_condition)
        self._of_field = BoundedCache(self._claim_of_field)

    def is_plain(self, status: dict[str, Any]) -> bool:
        """A quick test for the usual rollout, whose phase and conditions name no wait, no fault and no culprit."""
        roles, claims = self._roles, self._of_condition
        if len(status) > _MAX_KEYS:
            return False
        try:
            for key, value in status.items():
                role = roles[key]
                if role is None and value is not True:
                    continue
                if role == "conditions" and len(value) <= MAX_TYPES:
                    for each in value:
                        claim = claims[each["type"], each["status"], each.get("reason")]
                        if claim and not (claim.is_plain and wording_of(each.get("message", "")) is PLAIN):
                            return False
                elif role != "phase" or ((claim := self._of_field[role, key, value]) and not claim.is_plain):
                    return False
        except (KeyError, TypeError):
            # An unusual shape, which `read` takes care of.
            return False
        return True

    def read(self, status: dict[str, Any], under: FieldPath = ()) -> list[Statement]:
        """The statements of a status, or of the map at `under` in it, such as `status.operationState`."""
        found: list[Statement] = []
        roles = self._roles
        for key, value in islice(status.items(), _MAX_KEYS):
            role = roles[key]
            if role is None and value is not True:
                continue
            if role == "conditions":
                self._add_conditions(found, as_list(value), (*under, key) if under else _CONDITIONS)
                continue
            path = under or ("status", key)
            if role == "error":
                if fields.holds_an_error(value):
                    found += [(_ERROR, wording_of(text), None, path) for text in _texts(value)]
            elif role == "attachments":
                for entry in value[:_MAX_ENTRIES] if type(value) is list else ():
                    if type(entry) is dict:
                        self._add_conditions(found, as_list(entry.get("conditions")), (*path, "conditions"))
            elif type(value) is dict:
                if role in ("phase", "part phase") and not under:
                    found += self.read(value, path)
            elif role == "message":
                if type(value) is str and (wording := wording_of(value)) is not PLAIN:
                    # `status.reason` is often one word that completes the phase, as in Pending because of Queued.
                    if wording.waits and not under and key == "reason" and " " not in value:
                        found.append((Claim(NO_EVIDENCE, value, wording, about_whole_object=True), PLAIN, None, path))
                    else:
                        found.append((_MESSAGE, wording, None, path))
            elif type(value) in (str, bool):
                if under and role == "phase":
                    role, key = roles[under[1]], f"{under[1]} {key}"
                if claim := self._of_field[role, key, value]:
                    found.append((claim, PLAIN, None, path))
        return found

    def of_condition(self, condition: Condition, path: FieldPath) -> list[Statement]:
        found: list[Statement] = []
        self._add_conditions(found, [condition], path)
        return found

    def _add_conditions(self, found: list[Statement], conditions: list[Any], path: FieldPath) -> None:
        claims = self._of_condition
        for condition in conditions[-MAX_TYPES:]:
            try:
                claim = claims[condition["type"], condition.get("status"), condition.get("reason")]
            except (KeyError, TypeError):
                # A malformed condition is no evidence.
                continue
            if claim is not None and condition.get("severity") != "Info":
                message = condition.get("message")
                found.append((claim, wording_of(message) if type(message) is str else PLAIN, condition, path))

    def _role_of(self, key: str) -> str | None:
        role = fields.role_of(key)
        if role is None or ("status", key) in self._ignored_fields:
            return None
        if role.name == "phase":
            *subject, last = vocabulary.words(key)
            return (
                "phase" if last in FIELDS["phase"] and self._interpreter.names_whole_object(subject) else "part phase"
            )
        return role.name if role.name in ("conditions", "attachments", "error", "message", "flag") else None

    def _claim_of_condition(self, key: tuple[Any, Any, Any]) -> Claim | None:
        """None for a condition that is as it should be, or that has no bearing on the present."""
        name, status, reason = key
        if type(name) is not str or canonical(name) in self._ignored_conditions:
            return None
        terms = vocabulary.terms_of_condition_type(name)
        if not terms or not vocabulary.ADVISORY.isdisjoint(terms) or vocabulary.tells_of_the_past(terms):
            return None
        evidence = self._interpreter.condition(name, status, reason)
        meaning = vocabulary.meaning_of_condition_type(terms)
        is_true = status is None or truth(status) is True
        as_it_should_be = is_true if meaning in POSITIVE else not is_true and meaning not in _AT_WORK
        subject = " ".join(vocabulary.words(name.rpartition("/")[2].rpartition(".")[2]))
        reason = reason[:_MAX_NAME] if type(reason) is str else ""
        rest = phrases.rest_of(f"{subject} {'true' if is_true else canonical(status)} {reason}", self._kind)
        if as_it_should_be and evidence.state not in UNCONVERGED:
            return Claim(NO_EVIDENCE, subject, rest=rest) if rest else None
        if not is_true:
            # The type of AwaitingApproval=False is just what does not hold.
            denied = meaning not in POSITIVE and wording_of(subject) is not PLAIN
            subject = "" if denied else f"{subject} {canonical(status) or ''}"
        text = " ".join(f"{subject} {reason}".split())
        whole = self._interpreter.condition_is_about_whole_object(name)
        claim = self._claim(evidence, text, whole, whole and terms[-1] in vocabulary.SUMMARIES, rest)
        return replace(claim, is_unfamiliar=meaning is None)

    def _claim_of_field(self, key: tuple[str | None, str, Any]) -> Claim | None:
        role, name, value = key
        rest = phrases.rest_of(f"{name} {str(value)[:_MAX_NAME]}", self._kind)
        if role in ("phase", "part phase"):
            if type(value) is not str:
                return None
            whole = role == "phase"
            evidence = self._interpreter.phase(value) if whole else self._interpreter.phase_of_part(value)
            claim = self._claim(evidence, value[:_MAX_NAME], whole, sums_up=whole, rest=rest)
        elif (holds := truth(value)) is None or ("status", name) in self._ignored_fields:
            return None
        else:
            evidence = self._interpreter.flag(name, value) if role == "flag" else NO_EVIDENCE
            claim = self._claim(evidence, name if holds else f"{name} false", whole=True, sums_up=False, rest=rest)
            if not holds and evidence.state not in UNCONVERGED:
                return None
        return claim if claim.wording.waits or rest or evidence.state in UNCONVERGED else None

    def _claim(self, evidence: Evidence, text: str, whole: bool, sums_up: bool, rest: Rest | None) -> Claim:
        is_fault = evidence.state is State.FAILING and phrases.names_a_fault(text)
        unready = sums_up and evidence.state in UNCONVERGED and evidence.weight >= SUMMARY
        has_own_cause = unready and not phrases.is_vague(text, self._kind)
        wording = wording_of(text)
        is_plain = wording is PLAIN and not is_fault and not rest
        return Claim(evidence, text, wording, whole, is_fault, has_own_cause, is_plain=is_plain, rest=rest)


def without_superseded(statements: list[Statement], status: dict[str, Any]) -> list[Statement]:
    """Leaves out each condition of which the status has a later one of the same type."""
    conditions = as_list(status.get("conditions"))
    latest = {each["type"]: each for each in latest_of_each_type(conditions)}
    if len(latest) == len(conditions):
        return statements
    return [each for each in statements if each[3] != _CONDITIONS or latest.get((each[2] or {}).get("type")) is each[2]]


def _texts(error: Any) -> list[str]:
    """The messages in an error field, which may be a text, a map with a `message`, or a list of either."""
    entries = error[:_MAX_ERRORS] if type(error) is list else [error]
    texts = [entry.get("message") if type(entry) is dict else entry for entry in entries]
    return [text if type(text) is str else "" for text in texts]
