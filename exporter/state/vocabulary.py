"""Finds the tone of a phase, a reason or a condition type, by the word lists in vocabulary.yaml."""

import re
from collections.abc import Iterator
from enum import Enum
from importlib.resources import files

from exporter.common.documents import load_documents


class Tone(Enum):
    PAUSED = "paused"
    IDLE = "idle"
    FAULT = "fault"
    UNMET = "unmet"
    WAITING = "waiting"
    WORKING = "working"
    RUNNING = "running"
    DONE = "done"
    GOOD = "good"
    MILESTONE = "milestone"


POSITIVE = frozenset({Tone.RUNNING, Tone.DONE, Tone.GOOD, Tone.MILESTONE})

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_CLAUSE_END = re.compile(r"[:;(\n]|\. ")
_MAX_TEXT = 200
_LONGEST_PHRASE = 3
_NEGATION_REACH = 3


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(listing.replace("-", "").split())


(_DATA,) = load_documents(files(__package__).joinpath("vocabulary.yaml").read_bytes(), "vocabulary.yaml")
_TONES = {phrase: Tone(name) for name, listing in _DATA["tones"].items() for phrase in _phrases(listing)}
_TONES = {
    prefix + phrase: Tone.UNMET for phrase, tone in _TONES.items() if tone in POSITIVE for prefix in ("un", "not")
} | _TONES
_ALONE = {phrase: Tone(name) for name, listing in _DATA["alone"].items() for phrase in _phrases(listing)}
_NEGATIONS = frozenset(_phrases(_DATA["negations"]))
_RUN_ONCE_KINDS = frozenset(_phrases(_DATA["run_once_kinds"]))
_LASTING_KINDS = frozenset(_phrases(_DATA["lasting_kinds"]))

SUMMARIES = frozenset(_phrases(_DATA["summaries"]))
GATES = frozenset(_phrases(_DATA["gates"]))
APPLYING = frozenset(_phrases(_DATA["applying"]))
VOUCHING = frozenset(_phrases(_DATA["vouching"]))
OPTIONAL = frozenset(_phrases(_DATA["optional"]))
ROLLOUT = frozenset(_phrases(_DATA["rollout"]))
FIRST_CONDITIONS = frozenset(_phrases(_DATA["first_conditions"]))
STANDING = frozenset(_phrases(_DATA["standing"]))
ADVISORY = frozenset(_phrases(_DATA["advisory"]))
UNDER_WAY = frozenset(_phrases(_DATA["under_way"]))
NOT_UNDER_WAY = frozenset(_phrases(_DATA["not_under_way"]))
WHOLE = frozenset(_phrases(_DATA["whole"]))
FIELDS = {role: _phrases(listing) for role, listing in _DATA["fields"].items()}
COUNTS = {
    sort: {role: frozenset(_phrases(listing)) for role, listing in roles.items()}
    for sort, roles in _DATA["counts"].items()
}
PAST = frozenset(_phrases(_DATA["past"]))
FLAG_ENDINGS = frozenset(_phrases(_DATA["flag_endings"]))
PASSES = frozenset(_phrases(_DATA["passes"]))
SETTINGS = frozenset(_phrases(_DATA["settings"]))
NO_PARTS = frozenset(_phrases(_DATA["no_parts"]))
NO_ERROR = frozenset(_phrases(_DATA["no_error"])) | {"", "-", "n/a", "no error", "no errors"}
UNEASY = frozenset(_phrases(_DATA["uneasy"]))
PAUSE = {rule: frozenset(_phrases(listing)) for rule, listing in _DATA["pause"].items()}

_KNOWN = _TONES.keys() | ADVISORY | UNDER_WAY | ROLLOUT


def words(text: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(text[:_MAX_TEXT])]


def terms(text: str) -> Iterator[str]:
    """The words of a text, with those of a known phrase joined into one."""
    rest = words(text)
    while rest:
        length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if "".join(rest[:n]) in _KNOWN), 1)
        yield "".join(rest[:length])
        del rest[:length]


def tone_of_term(term: str) -> Tone | None:
    return _TONES.get(term)


def is_negation(term: str) -> bool:
    return term in _NEGATIONS


def tone(text: object) -> Tone | None:
    """The tone of the first clause that has one: what follows a colon is mostly names."""
    if type(text) is not str:
        return None
    return next(filter(None, map(_tone_of_clause, _CLAUSE_END.split(text[:_MAX_TEXT]))), None)


def tone_of_phase(text: str) -> Tone | None:
    return _ALONE.get("".join(words(text))) or tone(text)


def tone_of_type(parts: list[str]) -> Tone | None:
    """A condition type ends in what it asserts: FailureDomainsReady and ScalingActive are good to have."""
    last = _TONES.get(parts[-1]) if parts else None
    qualified = any(part in _NEGATIONS or _TONES.get(part) in (Tone.WAITING, Tone.UNMET) for part in parts)
    return last if last in POSITIVE and not qualified else tone(" ".join(parts))


def _tone_of_clause(clause: str) -> Tone | None:
    found = list(_tones(clause))
    for dominant in (Tone.FAULT, Tone.PAUSED, Tone.IDLE, Tone.WAITING, Tone.UNMET):
        if dominant in found:
            return Tone.WORKING if dominant is Tone.WAITING else dominant
    # ScalingCompleted is over, but ScalingStarted and CreatingActiveNode are not.
    if Tone.WORKING in found and found[-1] not in (Tone.DONE, Tone.GOOD):
        return Tone.WORKING
    return found[-1] if found else None


def _tones(clause: str) -> Iterator[Tone]:
    negated_until = -1
    for position, term in enumerate(terms(clause)):
        if term in _NEGATIONS:
            negated_until = position + _NEGATION_REACH
        elif found := _TONES.get(term):
            if position > negated_until:
                yield found
            elif found in POSITIVE:
                yield Tone.UNMET
            elif found is Tone.FAULT:
                yield Tone.GOOD
            negated_until = -1


def runs_once(kind: str) -> bool:
    parts = words(kind)
    return bool(parts) and parts[-1] in _RUN_ONCE_KINDS and _LASTING_KINDS.isdisjoint(parts)
