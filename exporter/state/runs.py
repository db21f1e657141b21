"""Tells a run that is simply running, which may take any time, from one that waits to start or is in trouble."""

from typing import Any, Final

from exporter.state import clues, reasons, vocabulary
from exporter.state.conditions import as_list, latest_of_each_type
from exporter.state.memo import Memo
from exporter.state.values import truth
from exporter.state.vocabulary import Tone

RUNNING: Final = clues.progressing(reasons.RUNNING, clues.SUMMARY)

_HELD_UP: Final = (Tone.FAULT, Tone.UNMET, Tone.WAITING)


def is_simply_running(phases: list[str], conditions: Any) -> bool:
    """Something says that it runs, and nothing says otherwise."""
    votes = {_BY_PHASE[phase] for phase in phases}
    for each in latest_of_each_type(as_list(conditions)):
        reason = each.get("reason")
        votes.add(_BY_CONDITION[each["type"], truth(each.get("status")), reason if type(reason) is str else ""])
    return True in votes and False not in votes


def _vote_of_phase(text: str) -> bool | None:
    said = vocabulary.tone_of_phase(text)
    terms = set(vocabulary.terms(text))
    if said in _HELD_UP or terms & vocabulary.NOT_UNDER_WAY:
        return False
    if said is Tone.RUNNING or terms & vocabulary.UNDER_WAY:
        return True
    return False if said is Tone.WORKING else None


def _vote_of_condition(condition: tuple[str, bool | None, str]) -> bool | None:
    name, holds, reason = condition
    asserts = vocabulary.tone_of_type(vocabulary.words(name))
    if asserts is Tone.FAULT:
        return False if holds else None
    if holds:
        # Earlier steps, such as Created or Queued, often stay true.
        return _vote_of_phase(name) or None
    if vocabulary.words(name) == ["running"]:
        return False
    if asserts is Tone.DONE and _vote_of_phase(reason):
        return True
    return False if vocabulary.tone(reason) is Tone.FAULT else None


_BY_PHASE: Final = Memo(_vote_of_phase)
_BY_CONDITION: Final = Memo(_vote_of_condition)
