"""What a key of a status holds, by its name."""

import re
from typing import Any, Final

from msgspec import Struct

from exporter.state import counts, vocabulary
from exporter.state.vocabulary import FIELDS, Tone

# `instances` may be a number of them, or a list.
MAY_HOLD_PARTS: Final = counts.ROLES | {"parts", "phase"}

_MAX_KEY_LENGTH: Final = 63
# Names, addresses and "0 failed" say nothing of the state.
_NOISE: Final = re.compile(r"""\b0 \w+|"[^"]*"|'[^']*'|\w+(?:[-./]\w+)+""")


class Role(Struct, frozen=True, gc=False):
    name: str
    # For a count, what it counts.
    subject: str = ""


def role_of(key: str) -> Role | None:
    """A key with no other role may hold the statuses of parts. None for one that is not to be read."""
    words = vocabulary.words(key)
    if not words or len(key) > _MAX_KEY_LENGTH:
        return None
    name = "".join(words)
    for role, names in FIELDS.items():
        if name in names:
            return Role("phase" if role == "aspect" else role)
    past = not vocabulary.PAST.isdisjoint(words)
    if words[-1] in FIELDS["phase"] or words[-1] in FIELDS["aspect"]:
        # How the last reconcile went still holds, unlike the last backup or the last phase.
        return Role("past phase" if past and vocabulary.PASSES.isdisjoint(words) else "phase")
    if words[-1] in FIELDS["error"] or "".join(words[-2:]) in FIELDS["error"]:
        # Not ignoreErrors or maxErrors.
        return Role("past error" if past else "error") if vocabulary.SETTINGS.isdisjoint(words) else None
    if counted := counts.role_of(words):
        return Role(counted[1], counted[0])
    if words[-1] in vocabulary.FLAG_ENDINGS and not past:
        return Role("flag")
    return None if past or words[-1] in vocabulary.NO_PARTS else Role("parts")


def holds_an_error(value: Any) -> bool:
    if type(value) is str:
        return value[:16].strip("<> ").lower() not in vocabulary.NO_ERROR
    if type(value) is dict:
        return any(value.values())
    return type(value) is list and bool(value)


def tells_of_a_fault(message: str) -> bool:
    return vocabulary.tone(_NOISE.sub(" ", message)) is Tone.FAULT
