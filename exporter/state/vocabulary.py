"""Operators word the same state in many ways: InProgress, Provisioning, "waiting for pods".

This maps such text to one of a few meanings, by the word lists in vocabulary.yaml. That file explains each list.
"""

import re
from collections.abc import Iterator
from enum import Enum
from importlib.resources import files

from exporter.common.documents import load_documents


class Meaning(Enum):
    """What a phase, a reason or a condition type says about an object. vocabulary.yaml lists the words for each."""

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


POSITIVE = frozenset({Meaning.RUNNING, Meaning.DONE, Meaning.GOOD, Meaning.MILESTONE})

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+")
_CLAUSE_END = re.compile(r"[:;(\n]|\. ")
_MAX_TEXT = 200
_LONGEST_PHRASE = 4
# How many terms after it a negation applies to: "not yet fully ready".
_NEGATION_REACH = 3


def _phrases(listing: str) -> tuple[str, ...]:
    return tuple(listing.replace("-", "").split())


(_DATA,) = load_documents(files(__package__).joinpath("vocabulary.yaml").read_bytes(), "vocabulary.yaml")
_MEANINGS = {phrase: Meaning(name) for name, listing in _DATA["meanings"].items() for phrase in _phrases(listing)}
_MEANINGS = {
    prefix + phrase: Meaning.UNMET
    for phrase, meaning in _MEANINGS.items()
    if meaning in POSITIVE
    for prefix in ("un", "not")
} | _MEANINGS
_WHOLE_PHASE_MEANINGS = {
    phrase: Meaning(name) for name, listing in _DATA["whole_phase"].items() for phrase in _phrases(listing)
}
_NEGATIONS = frozenset(_phrases(_DATA["negations"]))
_RUN_ONCE_KINDS = frozenset(_phrases(_DATA["run_once_kinds"]))
_LASTING_KINDS = frozenset(_phrases(_DATA["lasting_kinds"]))

SUMMARIES = frozenset(_phrases(_DATA["summaries"]))
PREREQUISITES = frozenset(_phrases(_DATA["prerequisites"]))
APPLYING = frozenset(_phrases(_DATA["applying"]))
CONCLUSIVE = frozenset(_phrases(_DATA["conclusive"]))
OPTIONAL = frozenset(_phrases(_DATA["optional"]))
ROLLOUT = frozenset(_phrases(_DATA["rollout"]))
ROUTINE = frozenset(_phrases(_DATA["routine"]))
VITAL_PARTS = frozenset(_phrases(_DATA["vital_parts"]))
ROLLOUT_PARTS = frozenset(_phrases(_DATA["rollout_parts"]))
EARLY_CONDITIONS = frozenset(_phrases(_DATA["early_conditions"]))
NEVER_SUPERSEDED = frozenset(_phrases(_DATA["never_superseded"]))
ADVISORY = frozenset(_phrases(_DATA["advisory"]))
UNDER_WAY = frozenset(_phrases(_DATA["under_way"]))
NOT_UNDER_WAY = frozenset(_phrases(_DATA["not_under_way"]))
WHOLE_OBJECT = frozenset(_phrases(_DATA["whole_object"]))
FIELDS = {role: _phrases(listing) for role, listing in _DATA["fields"].items()}
COUNTS = {
    sort: {role: frozenset(_phrases(listing)) for role, listing in roles.items()}
    for sort, roles in _DATA["counts"].items()
}
PAST = frozenset(_phrases(_DATA["past"]))
FUTURE = frozenset(_phrases(_DATA["future"]))
FLAG_ENDINGS = frozenset(_phrases(_DATA["flag_endings"]))
RECONCILE_WORDS = frozenset(_phrases(_DATA["reconcile_words"]))
SETTINGS = frozenset(_phrases(_DATA["settings"]))
NO_PARTS = frozenset(_phrases(_DATA["no_parts"]))
NO_ERROR = frozenset(_phrases(_DATA["no_error"])) | {"", "-", "n/a", "no error", "no errors"}
WARNING_WORDS = frozenset(_phrases(_DATA["warning_words"]))
PART_SUMMARIES = frozenset(_phrases(_DATA["part_summaries"]))
RESTING = frozenset(_phrases(_DATA["resting"]))
DELIBERATE = frozenset(_phrases(_DATA["deliberate"]))
SEVERE = frozenset(_phrases(_DATA["severe"]))
PHASE_HEADINGS = frozenset(_phrases(_DATA["phase_headings"]))
PAUSE = {rule: frozenset(_phrases(listing)) for rule, listing in _DATA["pause"].items()}

_KNOWN = _MEANINGS.keys() | ADVISORY | UNDER_WAY | ROLLOUT


def words(text: str, limit: int = _MAX_TEXT) -> list[str]:
    """Splits text in any style into lower-case words: "InProgress" and "in_progress" give ["in", "progress"]."""
    return [word.lower() for word in _WORD.findall(text[:limit])]


def terms(text: str) -> Iterator[str]:
    """The words of a text, with each known phrase joined into one: "BackupInProgress" gives backup, inprogress."""
    rest = words(text)
    while rest:
        length = next((n for n in range(_LONGEST_PHRASE, 1, -1) if "".join(rest[:n]) in _KNOWN), 1)
        yield "".join(rest[:length])
        del rest[:length]


def terms_of_condition_type(condition_type: str) -> list[str]:
    """Only the last part of a prefixed type counts: Ready in example.com/Ready."""
    return list(terms(condition_type.rpartition("/")[2].rpartition(".")[2]))


def tells_of_the_past(parts: list[str]) -> bool:
    """LastBackupSucceeded does. LastSyncSucceeded does not, since the last reconcile describes the present."""
    return bool(parts) and parts[0] in PAST and RECONCILE_WORDS.isdisjoint(parts)


def has_any(text: object, listed: frozenset[str]) -> bool:
    return type(text) is str and not listed.isdisjoint(terms(text))


def meaning_of_term(term: str) -> Meaning | None:
    return _MEANINGS.get(term)


def is_negation(term: str) -> bool:
    return term in _NEGATIONS


def meaning_of(text: object) -> Meaning | None:
    """The meaning of the first clause that has one. Later ones are mostly names, as in "Creating: error-pages"."""
    if type(text) is not str:
        return None
    return next(filter(None, map(_meaning_of_clause, _CLAUSE_END.split(text[:_MAX_TEXT]))), None)


def is_severe(text: object) -> bool:
    """Whether a text tells of a fault in words that leave no doubt, as CrashLoopBackOff does and NotFound does not."""
    return meaning_of(text) is Meaning.FAULT and has_any(text, SEVERE)


def meaning_of_phase(text: str) -> Meaning | None:
    """Like `meaning_of`, but also knows words that have a meaning only as a whole phase, such as "New" or "Up"."""
    return _WHOLE_PHASE_MEANINGS.get("".join(words(text))) or meaning_of(text)


def meaning_of_condition_type(parts: list[str]) -> Meaning | None:
    """The meaning of a condition type. A positive last word decides: FailureDomainsReady reports no failure."""
    last = _MEANINGS.get(parts[-1]) if parts else None
    qualified = any(part in _NEGATIONS or _MEANINGS.get(part) in (Meaning.WAITING, Meaning.UNMET) for part in parts)
    return last if last in POSITIVE and not qualified else meaning_of(" ".join(parts))


def _meaning_of_clause(clause: str) -> Meaning | None:
    found = list(_meanings_of_terms(clause))
    for dominant in (Meaning.FAULT, Meaning.PAUSED, Meaning.IDLE, Meaning.WAITING, Meaning.UNMET):
        if dominant in found:
            return Meaning.WORKING if dominant is Meaning.WAITING else dominant
    # ScalingCompleted is over, but ScalingStarted and CreatingActiveNode are not.
    if Meaning.WORKING in found and found[-1] not in (Meaning.DONE, Meaning.GOOD):
        return Meaning.WORKING
    return found[-1] if found else None


def _meanings_of_terms(clause: str) -> Iterator[Meaning]:
    """The meaning of each known term, after negation: "not ready" is UNMET, and "no errors" is GOOD."""
    negated_until = -1
    for position, term in enumerate(terms(clause)):
        if term in _NEGATIONS:
            negated_until = position + _NEGATION_REACH
        elif found := _MEANINGS.get(term):
            if position > negated_until:
                yield found
            elif found in POSITIVE:
                yield Meaning.UNMET
            elif found is Meaning.FAULT:
                yield Meaning.GOOD
            negated_until = -1


def runs_once(kind: str) -> bool:
    """Whether a kind's name says that its objects run once and end: Backup does, and ScheduledBackup does not."""
    parts = words(kind)
    return bool(parts) and parts[-1] in _RUN_ONCE_KINDS and _LASTING_KINDS.isdisjoint(parts)
