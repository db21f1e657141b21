"""Turns the words of one condition, phase or flag into a clue."""

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import clues, reasons, vocabulary
from exporter.state.clues import HINT, NOTHING, STRONG, SUMMARY, WEAK, Clue
from exporter.state.values import canonical, truth
from exporter.state.verdict import State
from exporter.state.vocabulary import POSITIVE, Tone, tone


class _Condition(Struct, frozen=True):
    """A condition taken apart: in ReconcileError, the predicate "error" is said of "reconcile"."""

    name: str
    tone: Tone | None
    predicate: str
    # Said of nothing else, or of the kind itself.
    bare: bool
    # Said of the object as a whole, if not barely.
    whole: bool
    # None for Unknown.
    holds: bool | None
    has_reason: bool
    why: Tone | None
    # Whether the reason names a step of a rollout.
    rolling: bool


class Wording:
    def __init__(self, kind: str, run_once: bool) -> None:
        self._own_words = frozenset(vocabulary.words(kind)) | {kind.lower(), "is", "condition"}
        self._run_once = run_once

    def names_the_whole(self, subject: list[str]) -> bool:
        return all(word in self._own_words or word in vocabulary.WHOLE for word in subject)

    def phase(self, text: str) -> Clue:
        said = vocabulary.tone_of_phase(text)
        if self._run_once and said in (Tone.DONE, Tone.FAULT):
            return clues.SUCCEEDED if said is Tone.DONE else clues.FAILED
        if said is Tone.FAULT:
            return clues.failing(reasons.PHASE, SUMMARY)
        if said in (Tone.WORKING, Tone.UNMET) or (self._run_once and said is Tone.RUNNING):
            return clues.progressing(reasons.PHASE, SUMMARY)
        if said is Tone.PAUSED:
            return clues.paused(reasons.PHASE)
        if _is_uneasy(text):
            return clues.dispute(WEAK)
        if said is None:
            return clues.doubt(WEAK) if text else NOTHING
        return clues.fine(reasons.PHASE, WEAK if said is Tone.MILESTONE else STRONG)

    @staticmethod
    def phase_of_part(text: str, tier_of_fault: int = WEAK) -> Clue:
        said = vocabulary.tone_of_phase(text)
        if said is Tone.FAULT:
            return clues.failing(reasons.PHASE, tier_of_fault)
        if said in (Tone.WORKING, Tone.UNMET):
            return clues.progressing(reasons.PHASE, WEAK)
        if _is_uneasy(text):
            return clues.dispute(WEAK)
        if text.lower() == "unknown":
            return clues.doubt(WEAK)
        return clues.fine(reasons.PHASE, HINT) if said in POSITIVE else NOTHING

    def flag(self, key: str, value: bool | str) -> Clue:
        """`ready: true` reads as the condition Ready=True does."""
        clue = NOTHING if truth(value) is None else self.condition(key, value, None)
        return clue if clue.state in (State.FINISHED, State.UNKNOWN) else replace(clue, reason=reasons.FLAG)

    def flag_of_part(self, key: str, value: bool | str) -> Clue:
        """A part that is switched off is not ready either."""
        clue = self.flag(key, value)
        if clue.weight < SUMMARY or clue.state not in (State.FAILING, State.PROGRESSING):
            return NOTHING
        return clues.dispute(WEAK)

    def condition(self, condition_type: object, status: object, reason: object) -> Clue:
        if type(condition_type) is not str:
            return NOTHING
        # Of a prefixed type such as example.com/Ready, the name is what speaks.
        terms = list(vocabulary.terms(condition_type.rpartition("/")[2].rpartition(".")[2]))
        if not terms or not vocabulary.ADVISORY.isdisjoint(terms):
            return NOTHING
        clue = self._read(self._parse(condition_type, terms, status, reason), status)
        return clues.routine(clue) if terms[0] in vocabulary.PAST and vocabulary.PASSES.isdisjoint(terms) else clue

    def _read(self, condition: _Condition, status: object) -> Clue:
        if condition.holds is None and canonical(status) != "unknown":
            # Some operators put a phase where True or False belongs.
            said = tone(status)
            if said is None:
                summary = condition.bare and condition.predicate in vocabulary.SUMMARIES
                return clues.doubt(STRONG) if summary else NOTHING
            if condition.tone in POSITIVE or condition.tone is None:
                condition = replace(condition, holds=said in POSITIVE, why=said)
        if self._run_once and condition.bare and (clue := _of_a_run(condition)):
            return clue
        if condition.tone in POSITIVE:
            return _achieved(condition) if condition.holds else _not_achieved(condition)
        if condition.tone in (Tone.FAULT, Tone.UNMET):
            return _trouble(condition)
        if condition.tone is Tone.WORKING:
            return _activity(condition)
        if condition.tone is Tone.PAUSED:
            return clues.paused(condition.name) if condition.holds and condition.whole else NOTHING
        return NOTHING if condition.tone is Tone.IDLE else _unfamiliar(condition)

    def _parse(self, condition_type: str, terms: list[str], status: object, reason: object) -> _Condition:
        predicate = next((term for term in reversed(terms) if vocabulary.tone_of_term(term)), "")
        subject = [term for term in terms if term != predicate and not vocabulary.is_negation(term)]
        return _Condition(
            name=reasons.of_condition(condition_type),
            tone=vocabulary.tone_of_type(terms),
            predicate=predicate,
            bare=self._own_words.issuperset(subject),
            whole=self.names_the_whole(subject),
            # Some operators leave the status out, and list only what holds.
            holds=True if status is None else truth(status),
            has_reason=bool(reason),
            why=tone(reason),
            rolling=type(reason) is str and not vocabulary.ROLLOUT.isdisjoint(vocabulary.terms(reason)),
        )


def _is_uneasy(phase: str) -> bool:
    words = vocabulary.words(phase)
    return not vocabulary.UNEASY.isdisjoint(words) and not any(map(vocabulary.is_negation, words))


def _of_a_run(condition: _Condition) -> Clue | None:
    """The conditions that mean something else on an object that runs once."""
    why = condition.why
    if condition.holds:
        if condition.tone is Tone.DONE:
            return clues.FAILED if why is Tone.FAULT else clues.SUCCEEDED
        if condition.tone is Tone.FAULT and condition.predicate not in vocabulary.STANDING:
            return clues.FAILED
        if condition.tone is Tone.RUNNING:
            return clues.progressing(condition.name, SUMMARY, overtaken_by=STRONG)
        if condition.predicate == "progressing" and why not in (Tone.DONE, Tone.GOOD, Tone.FAULT, Tone.PAUSED):
            return clues.progressing(condition.name, SUMMARY, overtaken_by=clues.FINISHED)
        if condition.predicate == "created":
            return clues.doubt(WEAK)
    elif condition.holds is False and (condition.tone is Tone.DONE or condition.predicate == "ready"):
        # By Knative's convention Succeeded is Unknown during a run, so that False is the end, for whatever reason.
        gave_up = (
            condition.predicate == "succeeded" and condition.has_reason and why not in (Tone.WORKING, Tone.RUNNING)
        )
        if why is Tone.FAULT or gave_up:
            return clues.FAILED
        if why is Tone.DONE:
            return clues.SUCCEEDED
    return None


def _achieved(condition: _Condition) -> Clue:
    """Ready, Synced or DatabaseAvailable is true."""
    if condition.whole and condition.why in (Tone.FAULT, Tone.WORKING, Tone.UNMET):
        return clues.dispute(WEAK)
    if condition.bare and condition.predicate in vocabulary.VOUCHING:
        return clues.fine(condition.name, SUMMARY)
    if condition.tone is Tone.RUNNING and condition.bare:
        # Operators built on Ansible say Running because of Running until they have succeeded; others say it ever after.
        return clues.doubt(WEAK) if condition.why is Tone.RUNNING else clues.fine(condition.name, STRONG)
    if condition.predicate in vocabulary.FIRST_CONDITIONS:
        return NOTHING
    strong = (condition.bare and condition.predicate in vocabulary.SUMMARIES) or (
        condition.whole and condition.tone is Tone.DONE
    )
    return clues.fine(condition.name, STRONG if strong else WEAK)


def _not_achieved(condition: _Condition) -> Clue:
    """Ready, Synced or DatabaseAvailable is false or unknown."""
    name, why, predicate = condition.name, condition.why, condition.predicate
    summary = condition.bare and predicate in vocabulary.SUMMARIES
    gate = condition.whole and predicate in vocabulary.GATES
    vital = predicate in vocabulary.SUMMARIES or predicate in vocabulary.GATES
    if why is Tone.PAUSED:
        if not (summary or gate):
            return NOTHING
        # Unknown because something stopped is lost contact.
        return clues.paused(name) if condition.holds is False else clues.dispute(STRONG)
    if why is Tone.IDLE:
        return clues.fine(name, STRONG) if summary else NOTHING
    if predicate in vocabulary.OPTIONAL and not (condition.bare and why is Tone.FAULT):
        return NOTHING
    if why is Tone.FAULT:
        # What the operator could not apply to a part, it has not done for the whole.
        undone = predicate in vocabulary.APPLYING and condition.holds is False
        return clues.failing(
            name, SUMMARY if summary or gate or undone else STRONG if vital or condition.bare else WEAK
        )
    if summary or (condition.bare and (why is Tone.WORKING or (gate and condition.holds is False))):
        return clues.progressing(name, SUMMARY)
    if why in (Tone.WORKING, Tone.UNMET) and vital:
        return clues.progressing(name, STRONG)
    if (
        why is Tone.WORKING
        or gate
        or (condition.holds is False and (condition.bare or predicate in vocabulary.SUMMARIES))
    ):
        clue = clues.progressing(name, WEAK)
        return clue if why is Tone.WORKING or (gate and condition.holds is False) else clues.routine(clue)
    return clues.doubt(WEAK)


def _trouble(condition: _Condition) -> Clue:
    """Degraded, ReconcileError, NotReady."""
    if not condition.holds:
        return clues.fine(condition.name, HINT) if condition.holds is False else NOTHING
    tier = SUMMARY if condition.whole else STRONG
    overtaken_by = None if condition.predicate in vocabulary.STANDING else STRONG
    if condition.tone is Tone.FAULT or condition.why is Tone.FAULT:
        return clues.failing(condition.name, tier, overtaken_by)
    if condition.why in (Tone.PAUSED, Tone.IDLE) or condition.predicate in vocabulary.OPTIONAL:
        return NOTHING
    return clues.progressing(condition.name, tier if condition.whole else WEAK, overtaken_by)


def _activity(condition: _Condition) -> Clue:
    """Progressing, Reconciling, UpgradePending."""
    name, why = condition.name, condition.why
    tier = SUMMARY if condition.whole or condition.predicate in vocabulary.ROLLOUT else WEAK
    if why is Tone.FAULT:
        return clues.failing(name, tier, STRONG if condition.holds else None)
    if why is Tone.PAUSED and condition.bare:
        return clues.paused(name)
    if condition.holds is None:
        return clues.dispute(WEAK) if condition.bare and not condition.has_reason else NOTHING
    if not condition.holds or why in (Tone.DONE, Tone.GOOD, Tone.IDLE):
        return clues.fine(name, HINT)
    if condition.predicate != "progressing":
        clue = clues.progressing(name, tier, overtaken_by=STRONG)
        return clue if tier == SUMMARY else clues.routine(clue)
    if condition.rolling:
        # An object is often Available halfway through a rollout, so that only Ready ends one.
        return clues.progressing(name, tier, overtaken_by=SUMMARY)
    # Many operators leave it true for good, so without a step to show it counts for less.
    return clues.progressing(name, WEAK if why is None else min(tier, STRONG), overtaken_by=STRONG)


def _unfamiliar(condition: _Condition) -> Clue:
    """A type whose polarity is not known, so that only its reason can tell."""
    if condition.why is Tone.FAULT:
        clue = clues.failing(condition.name, WEAK)
        return clues.routine(clue) if condition.holds is None else clue
    if condition.why is Tone.WORKING and not condition.holds:
        return clues.progressing(condition.name, WEAK)
    return clues.fine(condition.name, HINT) if condition.holds and condition.why in POSITIVE else NOTHING
