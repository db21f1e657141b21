"""Reads a case for causes. Each module here knows one family of them."""

from dataclasses import replace

from exporter.cli.why.case import Case
from exporter.cli.why.causes import children, operator, pods, rights, silence, status, writes
from exporter.cli.why.causes.cause import Cause, Rank
from exporter.cli.why.causes.history import History
from exporter.signals.rollouts.blame import Blame
from exporter.state.verdict import State

_OF_ANY_OBJECT = (
    operator.operator_causes,
    rights.rights_causes,
    writes.fight_causes,
    writes.loop_causes,
    silence.finalizer_causes,
    silence.unanswered_causes,
    status.finding_causes,
)
# These do not apply to an object that is paused, or waits on purpose.
_OF_AN_ACTIVE_OBJECT = (
    children.thrashing_causes,
    children.missing_child_causes,
    status.reference_causes,
    pods.pod_causes,
    pods.workload_causes,
    silence.stale_status_causes,
    status.helper_causes,
    silence.overdue_causes,
    status.status_causes,
)


def causes_of(case: Case, history: History | None = None) -> list[Cause]:
    """The likeliest first. Empty for an object that is in no trouble."""
    finders = _OF_ANY_OBJECT if case.verdict.state is State.PAUSED else (*_OF_ANY_OBJECT, *_OF_AN_ACTIVE_OBJECT)
    found = [cause for finder in finders for cause in finder(case)]
    if case.operated and any(cause.rank is Rank.OPERATOR_DOWN for cause in found):
        # That cause already tells of the operator's own Pods.
        found = [cause for cause in found if cause.rank not in (Rank.POD, Rank.CHILD)]
    if case.example:
        found += _of_example(case.example, found)
    if history:
        found = history.causes(case, found)
    symptoms = [cause for cause in found if not cause.needs_symptom]
    if not symptoms:
        return []
    if min(symptoms, key=lambda cause: cause.rank).blame is Blame.OBJECT:
        # What else is amiss with the operator does not explain a typo that it has reported.
        found = [replace(each, rank=Rank.SUSPICION) if each.needs_symptom else each for each in found]
    if any(cause.rank < Rank.SUSPICION for cause in symptoms):
        found = [cause for cause in found if cause.rank is not Rank.LAST_RESORT]
    return sorted({cause.summary: cause for cause in found}.values(), key=lambda cause: cause.rank)


def _of_example(example: Case, known: list[Cause]) -> list[Cause]:
    """What the trouble of one of an operator's objects says about the operator."""
    causes = causes_of(example)
    if not causes or causes[0].blame is Blame.OBJECT:
        return []
    told = {cause.summary for cause in known if not cause.needs_symptom}
    return [
        replace(cause, summary=f"{example.subject.full_name}: {cause.summary}", needs_symptom=False)
        for cause in causes
        if cause.summary not in told and (cause.blame is Blame.OPERATOR or cause.rank in (Rank.FIGHT, Rank.STATUS))
        if cause.rank is not Rank.LOOP or all(each.rank is not Rank.LOOP for each in known)
    ]
