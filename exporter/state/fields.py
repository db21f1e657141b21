"""Operators name their status fields freely. This tells from a key's name what its value is likely to be."""

import re
from typing import Any, Final

from msgspec import Struct

from exporter.state import counts, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.vocabulary import FIELDS, Meaning

# Fields of these roles are searched for nested statuses if they hold a map or a list: `instances` may be a number of
# instances, or a list of them.
MAY_HOLD_PARTS: Final = counts.ROLES | {"parts", "phase"}

MAX_MESSAGE: Final = 120

_MAX_KEY_LENGTH: Final = 63
_MAX_REMARKS: Final = 24
# What to cut from a message before looking for words of failure: "0 failed", quoted text, and names such as
# error-pages.example.com.
_NOISE: Final = re.compile(r"""\b0 \w+|"[^"]*"|'[^']*'|\w+(?:[-./]\w+)+""")


class FieldRole(Struct, frozen=True, gc=False):
    """What a status key holds, going by its name: a phase, an error, a count of ready replicas and so on."""

    # A key of `fields` in vocabulary.yaml, a role of a count, "past phase", "past error", or "parts".
    name: str
    # For a count, what it counts: "workers" for readyWorkers.
    subject: str = ""


def role_of(key: str) -> FieldRole | None:
    """The role of a key, or None to skip it. An unfamiliar key gets "parts": it may hold nested statuses."""
    words = vocabulary.words(key)
    if not words or len(key) > _MAX_KEY_LENGTH:
        return None
    name = "".join(words)
    for role, names in FIELDS.items():
        if name in names:
            return FieldRole("phase" if role == "aspect" else role)
    past = not vocabulary.PAST.isdisjoint(words)
    if words[-1] in FIELDS["phase"] or words[-1] in FIELDS["aspect"]:
        if words[0] in vocabulary.FUTURE:
            return None
        # lastReconcileStatus describes the present, whereas lastBackupStatus and lastPhase describe the past.
        return FieldRole("past phase" if past and vocabulary.RECONCILE_WORDS.isdisjoint(words) else "phase")
    if words[-1] in FIELDS["error"] or "".join(words[-2:]) in FIELDS["error"]:
        # ignoreErrors and maxErrors are settings, and report no error.
        return FieldRole("past error" if past else "error") if vocabulary.SETTINGS.isdisjoint(words) else None
    if counted := counts.role_of(words):
        return FieldRole(counted[1], counted[0])
    if words[-1] in FIELDS["remarks"] and not past:
        return FieldRole("remarks")
    if words[-1] in vocabulary.FLAG_ENDINGS and not past:
        return FieldRole("flag")
    return None if past or words[-1] in vocabulary.NO_PARTS else FieldRole("parts")


ROLES: Final = BoundedCache(role_of)


def holds_an_error(value: Any) -> bool:
    if type(value) is str:
        return value[:16].strip("<> ").lower() not in vocabulary.NO_ERROR
    if type(value) is dict:
        return any(value.values())
    return type(value) is list and bool(value)


def _mentions_a_failure(message: str) -> bool:
    return vocabulary.meaning_of(_NOISE.sub(" ", message)) is Meaning.FAULT


MENTIONS_A_FAILURE: Final = BoundedCache(_mentions_a_failure)


def lists_a_failure(remarks: Any) -> bool:
    """Whether a list of messages has one with a `level` or `severity` of Error, or with none and words of failure."""
    for remark in remarks[:_MAX_REMARKS] if type(remarks) is list else ():
        text = (
            remark.get("level") or remark.get("severity") or remark.get("message") if type(remark) is dict else remark
        )
        if type(text) is str and MENTIONS_A_FAILURE[text[:MAX_MESSAGE]]:
            return True
    return False
