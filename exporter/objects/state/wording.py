"""Turns the words of one condition or one phase into a clue."""

from msgspec import Struct

from exporter.objects.state import clues, reasons, vocabulary
from exporter.objects.state.clues import NOTHING, Clue
from exporter.objects.state.values import canonical, truth
from exporter.objects.state.verdict import State
from exporter.objects.state.vocabulary import POSITIVE, Tone, tone


class _Type(Struct, frozen=True):
    """A condition type taken apart: in ReconcileError, "error" is said of "reconcile"."""

    name: str
    tone: Tone | None
    predicate: str
    # Said of nothing else, or of the kind itself.
    bare: bool
    # Said of the object as a whole, if not barely.
    whole: bool


class Wording:
    def __init__(self, kind: str, run_once: bool) -> None:
        self._own_words = frozenset(vocabulary.words(kind)) | {kind.lower(), "is"}
        self._run_once = run_once

    def names_the_whole(self, subject: list[str]) -> bool:
        return all(word in self._own_words or word in vocabulary.WHOLE for word in subject)

    def phase(self, text: str, whole: bool) -> Clue:
        said = tone(text)
        if self._run_once and whole:
            if said is Tone.DONE:
                return clues.SUCCEEDED
            if said is Tone.FAULT:
                return clues.FAILED
            if said is Tone.RUNNING:
                return clues.progressing(reasons.PHASE, whole)
        if said is Tone.FAULT:
            return clues.failing(reasons.PHASE, whole)
        if said is Tone.WORKING or said is Tone.UNMET:
            return clues.progressing(reasons.PHASE, whole)
        if not whole:
            return clues.hint(reasons.PHASE) if said in POSITIVE else NOTHING
        if said is Tone.PAUSED:
            return clues.paused(reasons.PHASE)
        if said is None:
            return Clue(clues.UNREAD, State.UNKNOWN, reasons.NO_EVIDENCE) if text else NOTHING
        return clues.fine(reasons.PHASE, whole=said is not Tone.MILESTONE)

    def condition(self, condition_type: object, status: object, reason: object) -> Clue:
        if type(condition_type) is not str:
            return NOTHING
        # Of a prefixed type such as example.com/Ready, the name is what speaks.
        terms = list(vocabulary.terms(condition_type.rpartition("/")[2].rpartition(".")[2]))
        if not terms or not vocabulary.ADVISORY.isdisjoint(terms):
            return NOTHING
        parsed = self._parse(condition_type, terms)
        holds, why = truth(status), tone(reason)
        if holds is None and canonical(status) != "unknown":
            # Some operators put a phase where True or False belongs; some leave it out and list only what holds.
            if status is None or status == "":
                holds = True
            elif (said := tone(status)) is None:
                return NOTHING
            elif parsed.tone in POSITIVE or parsed.tone is None:
                holds, why = said in POSITIVE, said
        if self._run_once and parsed.whole and (ending := self._ending(parsed, holds, why)):
            return ending
        if parsed.tone in POSITIVE:
            return _wanted(parsed, holds, why)
        if parsed.tone is Tone.FAULT or parsed.tone is Tone.UNMET:
            return _unwanted(parsed, holds, why)
        if parsed.tone is Tone.WORKING:
            return _activity(parsed, holds, why)
        if parsed.tone is Tone.PAUSED:
            return clues.paused(parsed.name) if holds and parsed.whole else NOTHING
        return _unfamiliar(parsed, holds, why)

    def _parse(self, condition_type: str, terms: list[str]) -> _Type:
        toned = [term for term in terms if vocabulary.tone_of_term(term)]
        predicate = toned[-1] if toned else ""
        subject = [term for term in terms if term != predicate and not vocabulary.is_negation(term)]
        return _Type(
            name=reasons.of_condition(condition_type),
            tone=tone(" ".join(terms)),
            predicate=predicate,
            bare=self._own_words.issuperset(subject),
            whole=self.names_the_whole(subject),
        )

    @staticmethod
    def _ending(parsed: _Type, holds: bool | None, why: Tone | None) -> Clue | None:
        """What a condition means where it means something else on an object that runs once."""
        if holds and parsed.bare:
            if parsed.tone is Tone.DONE:
                return clues.FAILED if why is Tone.FAULT else clues.SUCCEEDED
            if parsed.tone is Tone.FAULT and parsed.predicate not in vocabulary.STANDING:
                return clues.FAILED
            if parsed.tone is Tone.RUNNING:
                return clues.progressing(parsed.name, whole=True, historic=True)
        if holds is False and parsed.bare and (parsed.tone is Tone.DONE or parsed.predicate == "ready"):
            if why is Tone.FAULT or (parsed.predicate == "succeeded" and why is not Tone.WORKING):
                return clues.FAILED
            if why is Tone.DONE:
                return clues.SUCCEEDED
            if why is not Tone.PAUSED and why is not Tone.IDLE:
                return clues.progressing(parsed.name, whole=True)
        return None


def _wanted(parsed: _Type, holds: bool | None, why: Tone | None) -> Clue:
    """Ready, Synced, DatabaseAvailable."""
    summary = parsed.bare and parsed.predicate in vocabulary.SUMMARIES
    if holds:
        return clues.fine(parsed.name, summary or (parsed.whole and parsed.tone is Tone.DONE))
    decisive = summary or (parsed.bare and parsed.predicate in vocabulary.GATES)
    if why is Tone.PAUSED:
        return clues.paused(parsed.name) if decisive else NOTHING
    if why is Tone.IDLE:
        return clues.fine(parsed.name, whole=True) if summary else NOTHING
    if why is Tone.FAULT:
        return clues.failing(parsed.name, decisive or (parsed.whole and parsed.predicate in vocabulary.GATES))
    if summary or (decisive and holds is False):
        return clues.progressing(parsed.name, whole=True)
    if why is Tone.WORKING or decisive or (holds is False and parsed.predicate in vocabulary.VITAL):
        return clues.progressing(parsed.name, whole=False)
    return NOTHING


def _unwanted(parsed: _Type, holds: bool | None, why: Tone | None) -> Clue:
    """Degraded, ReconcileError, NotReady."""
    if not holds:
        return clues.hint(parsed.name) if holds is False else NOTHING
    historic = parsed.predicate not in vocabulary.STANDING
    if parsed.tone is Tone.UNMET and why is not Tone.FAULT:
        if why is Tone.PAUSED or why is Tone.IDLE:
            return NOTHING
        return clues.progressing(parsed.name, parsed.whole, historic)
    return clues.failing(parsed.name, parsed.whole, historic)


def _activity(parsed: _Type, holds: bool | None, why: Tone | None) -> Clue:
    """Progressing, Reconciling, UpgradePending."""
    if why is Tone.FAULT:
        return clues.failing(parsed.name, parsed.whole, historic=bool(holds))
    if why is Tone.PAUSED and parsed.bare:
        return clues.paused(parsed.name)
    if holds is None:
        return NOTHING
    if not holds or why in (Tone.DONE, Tone.GOOD, Tone.IDLE):
        return clues.hint(parsed.name)
    return clues.progressing(parsed.name, parsed.whole, historic=True)


def _unfamiliar(parsed: _Type, holds: bool | None, why: Tone | None) -> Clue:
    """A type whose polarity is not known, so that only its reason can tell."""
    if why is Tone.FAULT:
        return clues.failing(parsed.name, whole=False)
    if why is Tone.WORKING and not holds:
        return clues.progressing(parsed.name, whole=False)
    return clues.hint(parsed.name) if holds and why in POSITIVE else NOTHING
