"""A backup or a job may rightly run for hours, but should not wait or fail for hours. This tells the two apart."""

from typing import Any, Final

from exporter.state import reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.conditions import as_list, latest_of_each_type
from exporter.state.evidence import SUMMARY, progressing
from exporter.state.values import truth
from exporter.state.vocabulary import Meaning

RUNNING: Final = progressing(reasons.RUNNING, SUMMARY)

_HELD_UP: Final = (Meaning.FAULT, Meaning.UNMET, Meaning.WAITING)


def is_simply_running(phases: list[str], conditions: Any) -> bool:
    """True if some phase or condition says that the run is at work, and none that it waits or is in trouble."""
    votes = {_BY_PHASE[phase] for phase in phases}
    for each in latest_of_each_type(as_list(conditions)):
        reason = each.get("reason")
        votes.add(_BY_CONDITION[each["type"], truth(each.get("status")), reason if type(reason) is str else ""])
    return True in votes and False not in votes


def _vote_of_phase(text: str) -> bool | None:
    """True if the phase says that the run is at work, False if it says otherwise, and None if it does not tell."""
    meaning = vocabulary.meaning_of_phase(text)
    terms = set(vocabulary.terms(text))
    if meaning in _HELD_UP or terms & vocabulary.NOT_UNDER_WAY:
        return False
    if meaning is Meaning.RUNNING or terms & vocabulary.UNDER_WAY:
        return True
    return False if meaning is Meaning.WORKING else None


def _vote_of_condition(condition: tuple[str, bool | None, str]) -> bool | None:
    """Like `_vote_of_phase`, for a condition's (type, whether it is true, reason)."""
    name, is_true, reason = condition
    type_meaning = vocabulary.meaning_of_condition_type(vocabulary.words(name))
    if type_meaning is Meaning.FAULT:
        return False if is_true else None
    if is_true:
        # A true condition of this sort never votes against: earlier steps, such as Queued, often stay true.
        return _vote_of_phase(name) or None
    if vocabulary.words(name) == ["running"]:
        return False
    if type_meaning is Meaning.DONE and _vote_of_phase(reason):
        return True
    return False if vocabulary.meaning_of(reason) is Meaning.FAULT else None


_BY_PHASE: Final = BoundedCache(_vote_of_phase)
_BY_CONDITION: Final = BoundedCache(_vote_of_condition)
