"""Reads a phase, a reason or a message for why an object is unconverged, by the phrases in phrases.yaml.

Only what a text means leaves this module, and never the text.
"""

import re
from enum import Enum
from importlib.resources import files
from typing import Final

import msgspec
from msgspec import Struct

from exporter.common.documents import load_documents
from exporter.state import vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.vocabulary import Meaning

# Of a long message only the start and the end are read: a wrapped error has its root cause last.
_ENDS: Final = 140
# The names in a sentence, which may hold any word: "error-pages", 'invalid', shop/missing.example.com. And
# "0 failed". A built-in resource such as deployments.apps stays.
_NAMES: Final = re.compile(r""""[^"]*"|(?<!\w)'[^']*'|\b(?!\w+\.(?:apps|batch) )\w+(?:[-./]\w+)+|\b0 \w+""")
# The only numbers that a phrase may name.
_STATUS_CODES: Final = frozenset({"403", "429", "500", "501", "502", "503", "504"})

(DATA,) = load_documents(files(__package__).joinpath("phrases.yaml").read_bytes(), "phrases.yaml")


class WaitRule(Struct, frozen=True, forbid_unknown_fields=True):
    """An entry of `waits` in phrases.yaml, which explains the keys."""

    reason: str
    anywhere: tuple[str, ...] = ()
    whole: tuple[str, ...] = ()
    needs: str = ""
    unless: str = ""
    ended_by: tuple[str, ...] = ()


class WaitMention(Struct, frozen=True, gc=False):
    """A phrase of one of WAIT_RULES that a text holds."""

    rule: int
    # Whether it counts only in what is said of the whole object.
    whole_only: bool
    # Whether the rest of the text has a word of failure, as ApprovalPendingTooLongAborted does.
    beside_fault: bool


class Rest(Enum):
    """A sign that an object is at rest. `rests` in phrases.yaml lists the phrases for each."""

    ENDED = "ended"
    MAYBE_ENDED = "maybe_ended"
    PARKED = "parked"
    STEP_PAUSED = "step_paused"


class Wording(Struct, frozen=True, gc=False):
    """What a text says about why an object is unconverged. Each flag stands for the list of its name."""

    waits: tuple[WaitMention, ...] = ()
    hard_fault: bool = False
    outside_fault: bool = False
    vague_fault: bool = False
    broken_reference: bool = False
    object_fault: bool = False
    # Something that the operator makes itself is missing.
    missing_child: bool = False
    # For `said_to_be_paused`.
    paused: bool = False
    # The sort of thing that is said not to be ready, such as "issuer", with any word that follows it.
    unready_referent: str = ""


def _any_of(phrases: list[str] | tuple[str, ...]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(phrases)})\b" if phrases else "(?!)")


PLAIN: Final = Wording()
WAIT_RULES: Final = msgspec.convert(DATA["waits"], tuple[WaitRule, ...])

_WAITS: Final = [(_any_of(rule.anywhere), _any_of(rule.whole)) for rule in WAIT_RULES]
_HARD_FAULTS: Final = _any_of(DATA["hard_faults"])
_DISPLACED: Final = _any_of(DATA["displaced"])
_OUTSIDE_FAULTS: Final = _any_of(DATA["outside_faults"])
_VAGUE_FAULTS: Final = _any_of(DATA["vague_faults"])
_BROKEN_REFERENCES: Final = _any_of(DATA["broken_references"])
_MISSING_CHILDREN: Final = _any_of(DATA["missing_children"])
_OBJECT_FAULTS: Final = _any_of(DATA["object_faults"])
_UNREADY_REFERENT: Final = re.compile(rf"\b((?:{DATA['referents']})(?: \w+)??) (?:is |are )?(?:not ready|unready)\b")
_RESTS: Final = {Rest(name): _any_of(listed) for name, listed in DATA["rests"].items()}
_SAID_TO_BE_PAUSED: Final = _any_of(DATA["said_to_be_paused"])
_BY_DESIGN: Final = {place: _any_of(listed) for place, listed in DATA["by_design"].items()}
_HARMLESS: Final = _any_of(DATA["harmless"])
_NO_REPLICAS: Final = _any_of(DATA["no_replicas"])
_VAGUE_WORDS: Final = frozenset(DATA["vague_words"].split())


def _in_words(text: str) -> str:
    # A single token such as waiting-for-approval is no sentence, and holds no names.
    plain = _NAMES.sub(" ", text) if " " in text else text
    words = vocabulary.words(plain, limit=len(plain))
    return " ".join([word for word in words if not word.isdigit() or word in _STATUS_CODES])


def _read_words(words: str) -> Wording:
    waits = []
    # What is left without the waits: "approval is required" tells of no required field.
    rest = words
    for rule, patterns in enumerate(_WAITS):
        for pattern, whole_only in zip(patterns, (False, True), strict=True):
            if pattern.search(words):
                # Stalled=True is the conventional way to say that nothing will happen until somebody acts.
                beside_fault = _has_fault(pattern.sub(" ", words).removeprefix("stalled"))
                waits.append(WaitMention(rule, whole_only, beside_fault))
                rest = pattern.sub(" ", rest)
                break
    referent = _UNREADY_REFERENT.search(words)
    wording = Wording(
        tuple(waits),
        hard_fault=bool(_HARD_FAULTS.search(words)),
        outside_fault=bool(_OUTSIDE_FAULTS.search(words)),
        vague_fault=bool(_VAGUE_FAULTS.search(words)),
        broken_reference=bool(_BROKEN_REFERENCES.search(words)),
        object_fault=bool(_OBJECT_FAULTS.search(_MISSING_CHILDREN.sub(" ", rest))),
        missing_child=bool(_MISSING_CHILDREN.search(rest)),
        paused=bool(_SAID_TO_BE_PAUSED.search(words)),
        unready_referent=referent[1] if referent else "",
    )
    return PLAIN if wording == PLAIN else wording


def _has_fault(words: str) -> bool:
    return vocabulary.meaning_of(_DISPLACED.sub(" ", words)) is Meaning.FAULT


# Matching is slow. Messages that differ only in names, times and counts have the same words, and are matched once.
_BY_WORDS: Final = BoundedCache(_read_words)
_WORDINGS: Final[BoundedCache[str, Wording]] = BoundedCache(lambda text: _BY_WORDS[_in_words(text)])


def wording_of(text: str) -> Wording:
    """What a text of any length says. It is PLAIN itself if the text holds none of the phrases."""
    return _WORDINGS[text if len(text) <= 2 * _ENDS else f"{text[:_ENDS]} {text[-_ENDS:]}"]


def names_a_fault(name: str) -> bool:
    """Whether a phase or a condition tells of a failure, other than being turned out of a queue."""
    return _has_fault(_in_words(name))


def rest_of(text: str, kind: str) -> Rest | None:
    """The rest that a field or a condition tells of, as in "stage finished" or "Running False Completed"."""
    of_kind = vocabulary.words(kind)
    words = " ".join(word for word in vocabulary.words(text) if word not in of_kind)
    return next((rest for rest, pattern in _RESTS.items() if pattern.search(words)), None)


def may_be_by_design(text: str, of_minor_part: bool = False, is_phase: bool = False) -> bool:
    """Whether a reason or a phase that sounds bad, such as LimitReached, is as often what the user chose."""
    words = " ".join(vocabulary.words(text))
    if is_phase and _BY_DESIGN["phase"].search(words):
        return True
    found = _BY_DESIGN["anywhere"].search(words) or (of_minor_part and _BY_DESIGN["part"].search(words))
    return bool(found) and not (_BY_DESIGN["unless"].search(words) or _HARD_FAULTS.search(words))


def is_called_harmless(reason: object) -> bool:
    """Whether a reason itself says that the fault does not matter, as NonFatalValidationFailure does."""
    return type(reason) is str and bool(_HARMLESS.search(" ".join(vocabulary.words(reason))))


def is_about_replicas(name: str) -> bool:
    return bool(_NO_REPLICAS.search(_in_words(name)))


def is_vague(name: str, kind: str) -> bool:
    """Whether a phase or a condition says only that the object is not there yet, as ClusterIsNotReady does."""
    return _VAGUE_WORDS.union(vocabulary.words(kind)).issuperset(vocabulary.words(name))
