"""Decides what one condition, phase or flag is evidence of, and how much that weighs.

vocabulary.py knows single words. This combines them: Ready=False is `failing` for the reason Error, `progressing` for
Creating, and `paused` for Suspended.
"""

from msgspec import Struct
from msgspec.structs import replace

from exporter.state import phrases, reasons, vocabulary
from exporter.state.evidence import (
    FINISHED_WEIGHT,
    HINT,
    IDLE,
    NO_EVIDENCE,
    PAUSED_WEIGHT,
    RUN_FAILED,
    RUN_SUCCEEDED,
    STRONG,
    SUMMARY,
    WEAK,
    Evidence,
    contradiction,
    converged,
    failing,
    inconclusive,
    overridable,
    paused,
    progressing,
)
from exporter.state.values import canonical, truth
from exporter.state.verdict import UNCONVERGED, State
from exporter.state.vocabulary import POSITIVE, Meaning, meaning_of


class _ParsedCondition(Struct, frozen=True):
    """A condition split into what it asserts and about what: ReconcileError asserts "error" of "reconcile"."""

    # The condition's type, in the form that a verdict's reason may take.
    name: str
    # What the type means when the condition is true.
    meaning: Meaning | None
    # The word in the type that names a state: "ready" in DatabaseReady.
    state_word: str
    # Whether the type names no subject, or only the kind: Ready, or WidgetReady on a Widget.
    unqualified: bool
    # Whether the type describes the whole object. Unqualified types do, and so does ReconcileError.
    about_whole_object: bool
    # Whether it is about the whole object, or its type or reason names a part such as Pods that is never optional.
    is_vital: bool
    # Whether the type names a step of a rollout as its subject: CanaryPaused.
    about_rollout: bool
    # The condition's status. None for Unknown.
    is_true: bool | None
    has_reason: bool
    reason_meaning: Meaning | None
    # Whether the reason names a step of a rollout, such as Upgrading.
    reason_names_rollout: bool
    # Whether the reason says that there is nothing to do, as NoTraffic does.
    reason_names_rest: bool
    reason_is_severe: bool
    # Whether the reason names a pause or a rest that nothing but a request brings about, as Suspended does.
    reason_is_deliberate: bool


class WordInterpreter:
    """Turns one phase, flag or condition of a given kind into Evidence, going by its words."""

    def __init__(self, kind: str, run_once: bool) -> None:
        self._kind_words = frozenset(vocabulary.words(kind)) | {kind.lower(), "is", "condition"}
        self._run_once = run_once

    def names_whole_object(self, subject: list[str]) -> bool:
        """Whether these words stand for the object itself, as "cluster" does, and not for a part such as "backup"."""
        return all(word in self._kind_words or word in vocabulary.WHOLE_OBJECT for word in subject)

    def phase(self, text: str) -> Evidence:
        """The evidence of a phase that describes the whole object, such as `status.phase`."""
        meaning = vocabulary.meaning_of_phase(text)
        if self._run_once and meaning in (Meaning.DONE, Meaning.FAULT):
            return RUN_SUCCEEDED if meaning is Meaning.DONE else RUN_FAILED
        if phrases.may_be_by_design(text, is_phase=True):
            return contradiction(WEAK)
        if meaning is Meaning.FAULT:
            return failing(reasons.PHASE, SUMMARY)
        if meaning in (Meaning.WORKING, Meaning.UNMET) or (self._run_once and meaning is Meaning.RUNNING):
            return progressing(reasons.PHASE, SUMMARY)
        if meaning is Meaning.PAUSED:
            return paused(reasons.PHASE)
        if _is_warning(text):
            return contradiction(WEAK)
        if meaning is None:
            return inconclusive(WEAK) if text else NO_EVIDENCE
        if meaning is Meaning.IDLE:
            return _excused(reasons.PHASE, vocabulary.has_any(text, vocabulary.RESTING))
        return converged(reasons.PHASE, WEAK if meaning is Meaning.MILESTONE else STRONG)

    @staticmethod
    def phase_of_part(text: str, tier_of_fault: int = WEAK) -> Evidence:
        """The evidence of a phase that describes one part, such as `status.backupState`."""
        meaning = vocabulary.meaning_of_phase(text)
        if phrases.may_be_by_design(text, of_minor_part=True, is_phase=True):
            return inconclusive(WEAK)
        if meaning is Meaning.FAULT:
            return failing(reasons.PHASE, tier_of_fault)
        if meaning in (Meaning.WORKING, Meaning.UNMET):
            return progressing(reasons.PHASE, WEAK)
        if _is_warning(text):
            return contradiction(WEAK)
        if text.lower() == "unknown":
            return inconclusive(WEAK)
        return converged(reasons.PHASE, HINT) if meaning in POSITIVE else NO_EVIDENCE

    def flag(self, key: str, value: bool | str) -> Evidence:
        """The evidence of a boolean field: `ready: true` is read like the condition Ready=True."""
        evidence = NO_EVIDENCE if truth(value) is None else self.condition(key, value, None)
        return evidence if evidence.state in (State.FINISHED, State.UNKNOWN) else replace(evidence, reason=reasons.FLAG)

    def flag_of_part(self, key: str, value: bool | str) -> Evidence:
        """A part's `ready: false` raises no alert, since the part may be switched off. It only contradicts success."""
        evidence = self.flag(key, value)
        if evidence.state is State.CONVERGED and key in vocabulary.PART_SUMMARIES and truth(value):
            return converged(reasons.FLAG, HINT)
        if evidence.weight < SUMMARY or evidence.state not in (State.FAILING, State.PROGRESSING):
            return NO_EVIDENCE
        return contradiction(WEAK)

    def condition(self, condition_type: object, status: object, reason: object) -> Evidence:
        """The evidence of one condition, given its type, status and reason as the object holds them."""
        if type(condition_type) is not str:
            return NO_EVIDENCE
        terms = vocabulary.terms_of_condition_type(condition_type)
        if not terms or not vocabulary.ADVISORY.isdisjoint(terms):
            return NO_EVIDENCE
        parsed = self._parse(condition_type, terms, status, reason)
        evidence = self._read(parsed, status)
        if evidence.state in UNCONVERGED:
            if phrases.is_called_harmless(reason) and parsed.state_word not in vocabulary.SUMMARIES:
                return inconclusive(WEAK)
            said = f"{condition_type if parsed.is_true else ''} {reason if type(reason) is str else ''}"
            if phrases.may_be_by_design(said, of_minor_part=not parsed.is_vital):
                sums_up = parsed.about_whole_object and parsed.meaning in POSITIVE
                evidence = contradiction(WEAK) if sums_up else inconclusive(WEAK)
        return overridable(evidence) if vocabulary.tells_of_the_past(terms) else evidence

    def condition_is_about_whole_object(self, condition_type: str) -> bool:
        """Not so for one such as Active, which may be false whether or not the object is well."""
        parsed = self._parse(condition_type, vocabulary.terms_of_condition_type(condition_type), None, None)
        return parsed.about_whole_object and parsed.state_word not in vocabulary.OPTIONAL

    def _read(self, condition: _ParsedCondition, status: object) -> Evidence:
        if condition.is_true is None and canonical(status) != "unknown":
            # Some operators put a phase where True or False belongs.
            meaning = meaning_of(status)
            if meaning is None:
                summary = condition.unqualified and condition.state_word in vocabulary.SUMMARIES
                return inconclusive(STRONG) if summary else NO_EVIDENCE
            if condition.meaning in POSITIVE or condition.meaning is None:
                condition = replace(condition, is_true=meaning in POSITIVE, reason_meaning=meaning)
        if self._run_once and condition.unqualified and (evidence := _read_run_condition(condition)):
            return evidence
        if condition.state_word == "finished" and condition.unqualified and condition.is_true:
            # With an outcome for its reason, this ends an object of any kind, such as a Kueue Workload.
            if condition.reason_meaning in (Meaning.FAULT, Meaning.UNMET):
                return RUN_FAILED
            if condition.reason_meaning is Meaning.DONE:
                return RUN_SUCCEEDED
        if not self._run_once and _is_run_at_work(condition):
            # It weighs less than other work, so that `phase: Pending` still counts.
            return Evidence(SUMMARY + 1, State.PROGRESSING, reasons.RUNNING)
        if condition.meaning in POSITIVE:
            return _read_goal_met(condition) if condition.is_true else _read_goal_unmet(condition)
        if condition.meaning in (Meaning.FAULT, Meaning.UNMET):
            return _read_trouble(condition)
        if condition.meaning is Meaning.WORKING:
            return _read_activity(condition)
        if condition.meaning is Meaning.PAUSED:
            return _read_pause(condition)
        return _read_idleness(condition) if condition.meaning is Meaning.IDLE else _read_unfamiliar(condition)

    def _parse(self, condition_type: str, terms: list[str], status: object, reason: object) -> _ParsedCondition:
        state_word = next((term for term in reversed(terms) if vocabulary.meaning_of_term(term)), "")
        subject = [term for term in terms if term != state_word and not vocabulary.is_negation(term)]
        whole = self.names_whole_object(subject)
        return _ParsedCondition(
            name=reasons.of_condition(condition_type),
            meaning=vocabulary.meaning_of_condition_type(terms),
            state_word=state_word,
            unqualified=self._kind_words.issuperset(subject),
            about_whole_object=whole,
            is_vital=whole
            or not vocabulary.VITAL_PARTS.isdisjoint(subject)
            or vocabulary.has_any(reason, vocabulary.VITAL_PARTS),
            about_rollout=not vocabulary.ROLLOUT_PARTS.isdisjoint(subject),
            # A condition with no `status` is true: some operators list only the conditions that hold.
            is_true=True if status is None else truth(status),
            has_reason=bool(reason),
            reason_meaning=meaning_of(reason),
            reason_names_rollout=vocabulary.has_any(reason, vocabulary.ROLLOUT),
            reason_names_rest=vocabulary.has_any(reason, vocabulary.RESTING),
            reason_is_severe=vocabulary.is_severe(reason),
            reason_is_deliberate=meaning_of(reason) is not Meaning.FAULT
            and vocabulary.has_any(reason, vocabulary.DELIBERATE),
        )


def _excused(reason: str, idle: bool) -> Evidence:
    return Evidence(STRONG, State.CONVERGED, reason, idle=idle, excused=True)


def _read_pause(condition: _ParsedCondition) -> Evidence:
    """The evidence of a condition such as Paused. A pause that an error forced outweighs a phase of Paused too."""
    if not condition.is_true:
        return NO_EVIDENCE
    if condition.reason_is_severe and (condition.about_whole_object or condition.about_rollout):
        return replace(failing(condition.name, SUMMARY), weight=PAUSED_WEIGHT + 1)
    return paused(condition.name) if condition.about_whole_object else NO_EVIDENCE


def _read_idleness(condition: _ParsedCondition) -> Evidence:
    """The evidence of a condition such as Disabled, which tells only if a fault is its reason."""
    if not (condition.is_true and condition.unqualified and condition.reason_meaning is Meaning.FAULT):
        return NO_EVIDENCE
    return failing(condition.name, STRONG) if condition.reason_is_severe else contradiction(WEAK)


def _is_run_at_work(condition: _ParsedCondition) -> bool:
    """Succeeded=Unknown or Complete=False because of Running marks a run, whatever its kind is called."""
    is_outcome = condition.unqualified and condition.state_word in ("succeeded", "complete", "completed", "finished")
    return is_outcome and not condition.is_true and condition.reason_meaning is Meaning.RUNNING


def _is_warning(phase: str) -> bool:
    words = vocabulary.words(phase)
    return not vocabulary.WARNING_WORDS.isdisjoint(words) and not any(map(vocabulary.is_negation, words))


def _read_run_condition(condition: _ParsedCondition) -> Evidence | None:
    """The evidence of a condition that means something else on a run-once object, as Failed does. Else None."""
    reason_meaning = condition.reason_meaning
    if condition.is_true:
        if condition.meaning is Meaning.DONE:
            return RUN_FAILED if reason_meaning is Meaning.FAULT else RUN_SUCCEEDED
        if condition.meaning is Meaning.FAULT and condition.state_word not in vocabulary.NEVER_SUPERSEDED:
            return RUN_FAILED
        if condition.meaning is Meaning.RUNNING:
            return progressing(condition.name, SUMMARY, superseded_by_weight=STRONG)
        at_work = reason_meaning not in (Meaning.DONE, Meaning.GOOD, Meaning.FAULT, Meaning.PAUSED)
        if condition.state_word == "progressing" and at_work:
            return progressing(condition.name, SUMMARY, superseded_by_weight=FINISHED_WEIGHT)
        if condition.state_word == "created":
            return inconclusive(WEAK)
    elif condition.is_true is False and (condition.meaning is Meaning.DONE or condition.state_word == "ready"):
        # By Knative's convention Succeeded is Unknown during a run, so False means that the run has failed.
        gave_up = (
            condition.state_word == "succeeded"
            and condition.has_reason
            and reason_meaning not in (Meaning.WORKING, Meaning.RUNNING)
        )
        if reason_meaning is Meaning.FAULT or gave_up:
            return RUN_FAILED
        if reason_meaning is Meaning.DONE:
            return RUN_SUCCEEDED
    return None


def _read_goal_met(condition: _ParsedCondition) -> Evidence:
    """The evidence of a desirable condition, such as Ready, Synced or DatabaseAvailable, that is true."""
    if condition.about_whole_object and condition.reason_meaning in (Meaning.FAULT, Meaning.WORKING, Meaning.UNMET):
        return contradiction(WEAK)
    if condition.unqualified and condition.state_word in vocabulary.CONCLUSIVE:
        return converged(condition.name, SUMMARY)
    if condition.meaning is Meaning.RUNNING and condition.unqualified:
        # Ansible-based operators report Running=True with the reason Running until they have succeeded. For other
        # operators, Running=True is the healthy state.
        return inconclusive(WEAK) if condition.reason_meaning is Meaning.RUNNING else converged(condition.name, STRONG)
    if condition.state_word in vocabulary.EARLY_CONDITIONS:
        return NO_EVIDENCE
    strong = (condition.unqualified and condition.state_word in vocabulary.SUMMARIES) or (
        condition.about_whole_object and condition.meaning is Meaning.DONE
    )
    return converged(condition.name, STRONG if strong else WEAK)


def _read_goal_unmet(condition: _ParsedCondition) -> Evidence:
    """The evidence of a desirable condition, such as Ready, Synced or DatabaseAvailable, that is false or unknown."""
    name, reason_meaning, state_word = condition.name, condition.reason_meaning, condition.state_word
    summary = condition.unqualified and state_word in vocabulary.SUMMARIES
    prerequisite = condition.about_whole_object and state_word in vocabulary.PREREQUISITES
    essential = state_word in vocabulary.SUMMARIES or state_word in vocabulary.PREREQUISITES
    if reason_meaning is Meaning.PAUSED:
        if not (summary or prerequisite):
            return NO_EVIDENCE
        # Ready=Unknown for a reason such as KubeletStopped means lost contact, and not a pause.
        return paused(name) if condition.is_true is False else contradiction(STRONG)
    if reason_meaning is Meaning.IDLE:
        idle = condition.unqualified and condition.reason_names_rest
        return _excused(name, idle) if summary else IDLE if idle else NO_EVIDENCE
    if state_word in vocabulary.OPTIONAL and not (condition.unqualified and reason_meaning is Meaning.FAULT):
        return NO_EVIDENCE
    if reason_meaning is Meaning.FAULT:
        # A failure to apply one part, as in TopologyReconciled=False, leaves the whole object unreconciled.
        not_applied = state_word in vocabulary.APPLYING and condition.is_true is False
        if summary or prerequisite or not_applied:
            return failing(name, SUMMARY)
        return failing(name, STRONG if essential or condition.unqualified else WEAK)
    if summary and state_word == "healthy" and condition.is_true is None and reason_meaning is None:
        # Health that nobody reports does not outweigh Ready=True.
        return overridable(progressing(name, STRONG))
    if summary and condition.is_true is None and reason_meaning is Meaning.GOOD:
        # Available=Unknown because of Healthy: the operator has stopped looking, and all was well when it last did.
        return contradiction(STRONG)
    if summary or (
        condition.unqualified and (reason_meaning is Meaning.WORKING or (prerequisite and condition.is_true is False))
    ):
        return progressing(name, SUMMARY)
    if reason_meaning is Meaning.WORKING:
        return progressing(name, STRONG if essential else WEAK)
    if reason_meaning is Meaning.UNMET and essential:
        # BackupReady=False because of BackupNotReady only repeats itself, and backups may not be in use.
        return progressing(name, STRONG) if condition.is_vital else contradiction(WEAK)
    if prerequisite:
        return progressing(name, WEAK) if condition.is_true is False else overridable(progressing(name, WEAK))
    # A milestone such as Attached may never be due.
    is_goal = state_word in vocabulary.SUMMARIES or (
        condition.unqualified and condition.meaning is not Meaning.MILESTONE
    )
    if condition.is_true is False and condition.is_vital and is_goal:
        return overridable(progressing(name, WEAK))
    return inconclusive(WEAK)


def _read_trouble(condition: _ParsedCondition) -> Evidence:
    """The evidence of a condition that is bad when true, such as Degraded, ReconcileError or NotReady."""
    if not condition.is_true:
        return converged(condition.name, HINT) if condition.is_true is False else NO_EVIDENCE
    if condition.meaning is Meaning.FAULT and condition.reason_is_deliberate:
        return contradiction(WEAK)
    tier = SUMMARY if condition.about_whole_object else STRONG
    superseded_by_weight = None if condition.state_word in vocabulary.NEVER_SUPERSEDED else STRONG
    if condition.meaning is Meaning.FAULT or condition.reason_meaning is Meaning.FAULT:
        return failing(condition.name, tier, superseded_by_weight)
    if condition.reason_meaning in (Meaning.PAUSED, Meaning.IDLE) or condition.state_word in vocabulary.OPTIONAL:
        return NO_EVIDENCE
    return progressing(condition.name, tier if condition.about_whole_object else WEAK, superseded_by_weight)


def _read_activity(condition: _ParsedCondition) -> Evidence:
    """The evidence of a condition that reports work, such as Progressing, Reconciling or UpgradePending."""
    name, reason_meaning = condition.name, condition.reason_meaning
    tier = SUMMARY if condition.about_whole_object or condition.state_word in vocabulary.ROLLOUT else WEAK
    if reason_meaning is Meaning.FAULT:
        return failing(name, tier, STRONG if condition.is_true else None)
    if reason_meaning is Meaning.PAUSED and condition.unqualified:
        return paused(name)
    if condition.is_true is None:
        return contradiction(WEAK) if condition.unqualified and not condition.has_reason else NO_EVIDENCE
    if not condition.is_true or reason_meaning in (Meaning.DONE, Meaning.GOOD, Meaning.IDLE):
        return converged(name, HINT)
    waits = vocabulary.meaning_of_term(condition.state_word) is Meaning.WAITING
    if condition.state_word in vocabulary.ROUTINE or (tier == WEAK and not (condition.is_vital or waits)):
        return inconclusive(WEAK)
    if condition.state_word != "progressing":
        evidence = progressing(name, tier, superseded_by_weight=STRONG)
        return evidence if tier == SUMMARY else overridable(evidence)
    if condition.reason_names_rollout:
        # An object is often Available halfway through a rollout, so only the likes of Ready=True supersede this.
        return progressing(name, tier, superseded_by_weight=SUMMARY)
    # Many operators leave Progressing=True for good, so it weighs less unless its reason names a rollout step.
    return progressing(name, WEAK if reason_meaning is None else min(tier, STRONG), superseded_by_weight=STRONG)


def _read_unfamiliar(condition: _ParsedCondition) -> Evidence:
    """The evidence of a condition whose type is in unknown words. True may be good or bad, so its reason decides."""
    if condition.reason_meaning is Meaning.FAULT:
        evidence = failing(condition.name, WEAK)
        return overridable(evidence) if condition.is_true is None else evidence
    if condition.reason_meaning is Meaning.WORKING and not condition.is_true:
        return progressing(condition.name, WEAK)
    return (
        converged(condition.name, HINT) if condition.is_true and condition.reason_meaning in POSITIVE else NO_EVIDENCE
    )
