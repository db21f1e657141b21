"""Finds the places where a status says that its object is paused now."""

from collections.abc import Iterator
from typing import Any

from exporter.state import vocabulary
from exporter.state.values import truth
from exporter.state.vocabulary import Meaning

_MAX_CONDITIONS = 32
_MAX_KEYS = 128
_STATE_WORDS = frozenset({"phase", "state", "status"})
# With one of these, a name tells of what was or may be: lastState, WasPaused, PauseAllowed.
_NOT_NOW = frozenset({"last", "previous", "was", "desired", "target", "can", "allowed", "enabled", "supported"})


def pause_marks(status: dict[str, Any], pause_key: str) -> dict[int, bool]:
    """By a hash of each such place, whether it uses the word of `pause_key`, the name of what asks for the pause."""
    stems = _pause_stems(pause_key)
    found = (*_in_conditions(status.get("conditions")), *_in_fields(status, pause_key))
    return {hash(place): not stems.isdisjoint(_pause_stems(text)) for place, text in found}


def names_a_pause(name: str) -> bool:
    """True for ReconciliationPaused and example.com/paused-replicas; false for NotPaused and lastPausedTime."""
    return bool(_pause_stems(name))


def _pause_stems(name: str) -> set[str]:
    terms = list(vocabulary.terms(name.rpartition("/")[2]))
    if not _NOT_NOW.isdisjoint(terms) or any(map(vocabulary.is_negation, terms)):
        return set()
    return {term[:4] for term in terms if vocabulary.meaning_of_term(term) is Meaning.PAUSED}


def _in_conditions(conditions: Any) -> Iterator[tuple[str, str]]:
    for condition in conditions[:_MAX_CONDITIONS] if type(conditions) is list else ():
        if type(condition) is not dict or type(name := condition.get("type")) is not str:
            continue
        holds, reason = truth(condition.get("status")), condition.get("reason")
        # Paused=True, or Synced=False for the reason ReconcilePaused. Not Paused=False, whatever its reason.
        if names_a_pause(name):
            if holds:
                yield f"conditions.{name}", name
        elif holds is False and type(reason) is str and names_a_pause(reason):
            yield f"conditions.{name}", reason


def _in_fields(status: dict[str, Any], pause_key: str) -> Iterator[tuple[str, str]]:
    for key, value in list(status.items())[:_MAX_KEYS]:
        if type(value) is str:
            words = vocabulary.words(key)
            is_state = not _STATE_WORDS.isdisjoint(words[-1:]) and _NOT_NOW.isdisjoint(words)
            if is_state and " " not in value and names_a_pause(value):
                yield key, value
        elif (value is True or (type(value) is int and _echoes(key, pause_key))) and names_a_pause(key):
            yield key, key


def _echoes(key: str, pause_key: str) -> bool:
    """Whether a number repeats the request, as pausedReplicaCount does paused-replicas. A count of pauses does not."""
    asked, told = (
        {word.removesuffix("s") for word in vocabulary.words(name.rpartition("/")[2])} for name in (pause_key, key)
    )
    return len(asked) > 1 and asked <= told
