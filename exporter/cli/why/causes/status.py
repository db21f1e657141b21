"""What the object's own status says, and the references in its spec that bear that out."""

from collections.abc import Iterator
from contextlib import suppress

import msgspec

from exporter.cli.explanations import explanation
from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault, quoted, sentence
from exporter.cli.why.causes.operator import blame_the_silence
from exporter.cli.why.causes.pods import placed
from exporter.cli.why.causes.silence import deciding_conditions
from exporter.cli.why.objects import Obj, text, walk
from exporter.findings import wording
from exporter.signals.rollouts.blame import Blame
from exporter.signals.rollouts.handler_retries import HANDLER_RETRYING
from exporter.signals.rollouts.rollout_age import OBJECT_STATE
from exporter.signals.support.policy import SUSPECT_AFTER
from exporter.state import reasons
from exporter.state.values import dig
from exporter.state.verdict import UNCONVERGED, State

_MESSAGE_KEYS = ("message", "error", "errorMessage", "failureMessage", "lastError", "phaseReason", "reason")
_TEXTS = frozenset(_MESSAGE_KEYS)
_WHOSE = {
    Blame.OBJECT: "Whoever wrote its spec. The operator has answered, and works for others",
    Blame.OPERATOR: "The operator's, or that of something that it depends on: others of its kind fail too",
    Blame.UNKNOWN: "Not known: the status does not tell the object's fault from the operator's",
}
_HIDDEN_TROUBLES = {
    HANDLER_RETRYING.reason: "A handler of its operator keeps failing",
    "WorkersEnded": "It says that it runs, but all of its workers have ended",
    "CountersStill": "It says that it runs, but its progress stands still",
}
# The alerts whose own words say it all, each with its form.
_PLAIN_FINDINGS = (
    ("OperatorRolloutStuck", "part"),
    ("OperatorFlapping", ""),
    ("OperatorChildThrashing", "mass_deletion"),
)


def status_says(case: Case, obj: Obj) -> str:
    """The condition or field that decided its state, with its value and its message."""
    verdict = case.verdict_of(obj)
    if conditions := deciding_conditions(case, obj):
        return quoted(conditions[0])
    if verdict.field[:1] == ("status",) and (value := text(obj.body, *verdict.field)):
        messages = (text(obj.body, "status", key) for key in _MESSAGE_KEYS if key != verdict.field[-1])
        return ": ".join(filter(None, (f'{".".join(verdict.field)} is "{value}"', next(filter(None, messages), ""))))
    if verdict.reason == reasons.NO_CONTROLLER:
        return "no controller has taken it up"
    return explanation(verdict, (), "workload")


def reference_causes(case: Case) -> Iterator[Cause]:
    """A healthy object may well name something that is not there, such as the Secret that it will write."""
    subject, verdict = case.subject, case.verdict
    is_ignored = subject.resource.custom and not subject.body.get("status") and not case.tree.children
    complaints = " ".join(text(each) for keys, each in walk(subject.body.get("status")) if set(keys[-1:]) & _TEXTS)
    for reference in sorted(case.references, key=lambda each: each.may_be_output):
        if reference.is_template:
            continue
        if reference.is_missing:
            kind = reference.resource.kind
            is_named = verdict.state in UNCONVERGED and (reference.name in complaints or kind in verdict.cause)
            # "Issuing, as the Secret does not exist" is no complaint.
            is_named &= verdict.points_at_object or not reference.may_be_output
            is_parent = is_ignored and reference.resource.custom
            details = [f"Did you mean {reference.similar}?"] if reference.similar else []
            summary = f"{reference.path} names {reference}, which does not exist"
            if is_named or is_parent or (verdict.points_at_object and not reference.may_be_output):
                details.append(f"Its status agrees: {status_says(case, subject)}" if not is_parent else "")
                whose = "Whoever wrote its spec, or removed what it names"
                advice = "Correct the name, or create what it names"
                yield Cause(Rank.BLAMED_REFERENCE, summary, whose, Blame.OBJECT, (*filter(None, details),), advice)
            elif not reference.may_be_output:
                yield Cause(Rank.SUSPICION, summary, "Whoever wrote its spec", details=(*details,), needs_symptom=True)
        elif reference.target and case.verdict_of(reference.target).state in UNCONVERGED:
            summary = f"{reference.path} names {reference}, which is {case.verdict_of(reference.target).state}"
            rank = Rank.CHILD if verdict.points_at_object else Rank.SUSPICION
            said = (sentence(status_says(case, reference.target)),)
            yield Cause(rank, summary, f"That of {reference}", Blame.UNKNOWN, said, _ask(reference.target), True)


def _ask(obj: Obj) -> str:
    return f"reconcile-exporter why {obj.resource.name}/{obj.name}" + (f" -n {obj.namespace}" if obj.namespace else "")


def helper_causes(case: Case) -> Iterator[Cause]:
    """The custom resources under the object that are in trouble, the deepest first."""
    for node in reversed(list(case.tree.walk())):
        if node.parent and node.obj.resource.custom and (state := case.verdict_of(node.obj).state) in UNCONVERGED:
            details = (sentence(status_says(case, node.obj)),)
            summary, whose = f"{placed(node)} is {state}", f"That of {node.obj}"
            yield Cause(Rank.CHILD, summary, whose, details=details, advice=_ask(node.obj), needs_symptom=True)


def status_causes(case: Case) -> Iterator[Cause]:
    subject, verdict = case.subject, case.verdict
    finding = next(case.found("OperatorRolloutStuck"), None)
    blame = Blame(finding.measurement.labels["blame"] or Blame.UNKNOWN) if finding else Blame.UNKNOWN
    if not subject.resource.custom:
        return
    if verdict.state is State.FINISHED and verdict.reason == reasons.FAILED:
        yield Cause(Rank.STATUS, f"Its run has ended badly: {status_says(case, subject)}", _WHOSE[Blame.UNKNOWN])
    elif verdict.state not in UNCONVERGED:
        if finding:
            yield _hidden_trouble(case, blame)
    elif verdict.state is State.PROGRESSING and blame is Blame.UNKNOWN and _is_abandoned(case):
        summary = f"{sentence(case.operator_name)} has stopped half way: {status_says(case, subject)}"
        idle = f"It has written nothing for {case.age(case.last_worked_at())}, and nothing under the object is failing"
        whose = f"Probably {operators_fault(case)[:1].lower()}{operators_fault(case)[1:]}, unless it waits in silence"
        yield blame_the_silence(case, Cause(Rank.STATUS, summary, whose, blame, (idle + _progress(case),)))
    else:
        others = [quoted(each) for each in subject.conditions if text(each, "message") and _is_bad(each)]
        summary = sentence(status_says(case, subject))
        details = tuple(each for each in others if sentence(each) != summary)[:2]
        says_nothing = verdict.reason in (reasons.GENERATION_LAG, reasons.CHILD_ROLLOUT) and not details
        yield Cause(Rank.LAST_RESORT if says_nothing else Rank.STATUS, summary, _WHOSE[blame], blame, details)
    yield from _handler_errors(case)


def _is_bad(condition: dict[str, object]) -> bool:
    is_negative = any(word in text(condition, "type") for word in ("Fail", "Error", "Degraded", "Stalled"))
    return text(condition, "status") == ("True" if is_negative else "False")


def _is_abandoned(case: Case) -> bool:
    is_quiet = 0 < case.last_worked_at() < case.now - SUSPECT_AFTER
    below = (case.verdict_of(node.obj).state for node in case.tree.walk() if node.parent)
    is_own_word = case.verdict.reason not in (reasons.GENERATION_LAG, reasons.CHILD_ROLLOUT, reasons.RUNNING)
    return is_quiet and is_own_word and not case.verdict.points_at_object and UNCONVERGED.isdisjoint(below)


def _progress(case: Case) -> str:
    made = [str(node.obj) for node in case.tree.children]
    return f". It got as far as {listed(made)}" if made else ""


def _hidden_trouble(case: Case, blame: Blame) -> Cause:
    samples = (each for each in case.snapshot.assembly.collect() if each.metric is OBJECT_STATE)
    reason = next((each.labels[-1] for each in samples if tuple(each.labels[:4]) == case.subject.key), "")
    return Cause(Rank.STATUS, _HIDDEN_TROUBLES.get(reason, "It has not converged"), _WHOSE[blame], blame)


def _handler_errors(case: Case) -> Iterator[Cause]:
    """kopf keeps a failing handler's error in an annotation."""
    annotations = dig(case.subject.body, "metadata", "annotations")
    for key, value in annotations.items() if isinstance(annotations, dict) else ():
        with suppress(ValueError, RecursionError):
            progress = msgspec.json.decode(text(value))
            if text(progress, "retries") and text(progress, "message") and not dig(progress, "success"):
                summary = f"Its operator's handler {key.rpartition('/')[2]} fails: {text(progress, 'message')}"
                yield Cause(Rank.OTHER_FINDING, summary, _WHOSE[Blame.UNKNOWN], needs_symptom=True)


def finding_causes(case: Case) -> Iterator[Cause]:
    for alert, form in _PLAIN_FINDINGS:
        for finding in (*case.found(alert, form), *case.replayed(alert, form))[:1]:
            condition = case.subject.condition(finding.measurement.labels.get("condition", ""))
            details = (quoted(condition),) if condition else ()
            yield Cause(Rank.OTHER_FINDING, finding.measurement.detail, _WHOSE[Blame.UNKNOWN], details=details)
    if any(each.measurement.holds for each in case.found("OperatorObjectTooLarge")):
        parts = ((".".join(keys), value) for keys, value in _second_level(case.subject))
        path, size = max(((path, len(msgspec.json.encode(value))) for path, value in parts), key=lambda each: each[1])
        summary = f"It is close to the size that etcd refuses, and {path} takes {size / 1024:,.0f} KiB of that"
        yield Cause(Rank.OTHER_FINDING, summary, f"Whoever writes {path}")
    for finding in case.findings:
        labels = finding.measurement.labels
        is_its_kind = any(
            (kind.group, kind.kind) == (labels.get("group"), labels.get("kind")) for kind in case.operated
        )
        if is_its_kind and "object_name" not in labels and finding.measurement.holds:
            summary = f"{wording.kind_name(labels)}: {finding.measurement.detail}"
            yield Cause(Rank.OTHER_FINDING, summary, _WHOSE[Blame.OPERATOR], Blame.OPERATOR)


def _second_level(obj: Obj) -> Iterator[tuple[tuple[str, str], object]]:
    for top, part in obj.body.items():
        for key, value in part.items() if isinstance(part, dict) else ():
            yield (top, key), value
