"""The annotations by which anyone who may edit an object can silence it."""

import math
from collections.abc import Mapping

from msgspec import Struct

from exporter.config.expiry import EXPECTED, parse_expiry
from exporter.config.suspects import Fault

ANNOTATION = "reconcile-exporter/silence"
UNTIL = f"{ANNOTATION}-until"
EVERY_FAULT = frozenset(Fault)
_MARK = ANNOTATION.encode()


class AnnotatedSilence(Struct, frozen=True, gc=False):
    """What an object's annotations ask for."""

    faults: frozenset[Fault] = frozenset()
    until: float = math.inf
    # Why they silence nothing. It quotes no value.
    problem: str = ""


def may_ask_for_silence(annotations: bytes) -> bool:
    """A quick test of the undecoded JSON."""
    return _MARK in annotations.lower()


def read_annotations(annotations: Mapping[str, object]) -> AnnotatedSilence | None:
    """None if they ask for nothing."""
    ours = {key.lower(): str(value) for key, value in annotations.items() if key.lower().startswith(ANNOTATION)}
    if ours.keys() - {ANNOTATION, UNTIL}:
        return AnnotatedSilence(problem=f"the only such annotations are {ANNOTATION} and {UNTIL}")
    if ANNOTATION not in ours:
        return AnnotatedSilence(problem=f"{UNTIL} needs {ANNOTATION} beside it") if ours else None
    words = set(ours[ANNOTATION].lower().replace("-", "_").replace(",", " ").split())
    if words == {"false"}:
        return None
    if words != {"true"} and not (words and words <= EVERY_FAULT):
        return AnnotatedSilence(problem=f"{ANNOTATION} must be true, or some of {', '.join(Fault)}")
    try:
        until = parse_expiry(ours[UNTIL]) if UNTIL in ours else math.inf
    except ValueError:
        return AnnotatedSilence(problem=f"{UNTIL} must be {EXPECTED}")
    return AnnotatedSilence(EVERY_FAULT if words == {"true"} else frozenset(map(Fault, words)), until)
