"""Work that the operator owes and has not done: an answer to an edit, a clean-up, or timed work."""

from collections.abc import Iterator

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault, quoted, sentence
from exporter.cli.why.causes.operator import blame_the_silence
from exporter.cli.why.objects import CONFIDENTIAL, Obj, text
from exporter.findings.wording import count
from exporter.objects.managers import time_of_status
from exporter.signals.rollouts.blame import Blame
from exporter.signals.support.policy import SUSPECT_AFTER
from exporter.state.values import dig, find_all
from exporter.state.verdict import UNCONVERGED, State

_KUBERNETES_FINALIZERS = {
    "foregroundDeletion": "the garbage collector, once the object's children are gone",
    "orphan": "the garbage collector, once it has freed the object's children",
    "kubernetes.io/pvc-protection": "Kubernetes, once no Pod uses the claim",
    "kubernetes.io/pv-protection": "Kubernetes, once no claim is bound to the volume",
    "batch.kubernetes.io/job-tracking": "the Job controller, once it has counted the Pod",
    "service.kubernetes.io/load-balancer-cleanup": "the cloud's controller, once the load balancer is gone",
    "customresourcecleanup.apiextensions.k8s.io": "the API server, once every object of the kind is gone",
}


def unanswered_causes(case: Case) -> Iterator[Cause]:
    subject = case.subject
    record = case.snapshot.record(subject)
    if record is None or record.is_at_rest or not subject.resource.custom:
        return
    edited, echoes = subject.edited_at(case.now), _stale_echoes(subject)
    is_found = any(case.found("OperatorUnresponsive")) or any(case.replayed("OperatorUnresponsive"))
    if not (is_found or (echoes and is_edit_unmarked(case)) or _is_passed_over(case)):
        return
    whose, blame = operators_fault(case), Blame.OPERATOR
    if record.observed_generation is not None and record.observed_generation < record.generation:
        detail = f"Its status is of generation {record.observed_generation}, and its spec of {record.generation}"
    elif subject.body.get("status"):
        detail = listed(echoes) or "Nothing has been written since, although such changes used to be answered"
    else:
        detail = "It has no status, although others of its kind have"
        if not is_found:
            whose, blame = f"{whose}, unless it is meant for another controller", Blame.UNKNOWN

    worked = case.last_worked_at()
    if record.generation > 1 and (worked > edited or not subject.managed_fields):
        # It has begun on the edit, or the edit left no time, as one that only removes a field does not.
        summary = sentence(f"{case.operator_name} has not caught up with its last edit")
        cause = Cause(Rank.STATUS, summary, "Not known", details=(detail,))
        yield blame_the_silence(case, cause) if case.now - worked > SUSPECT_AFTER else cause
        return
    change = "edit" if record.generation > 1 else "creation"
    summary = sentence(f"{case.operator_name} has not answered the {change} of {case.age(edited)} ago")
    if case.now - edited < SUSPECT_AFTER:
        yield Cause(Rank.UNANSWERED, summary, "Too early to tell", details=(detail,))
    else:
        yield blame_the_silence(case, Cause(Rank.UNANSWERED, summary, whose, blame, (detail + _reach(case, edited),)))


def _is_passed_over(case: Case) -> bool:
    """It has had no answer of any sort, and most of its kind have. An alert needs more, and somebody has asked."""
    subject = case.subject
    is_untouched = not (subject.body.get("status") or subject.finalizers or case.tree.children)
    answered = sum(bool(each.body.get("status")) for each in case.siblings)
    return is_untouched and answered > len(case.siblings) / 2


def is_edit_unmarked(case: Case) -> bool:
    """Whether nothing shows that the operator saw the last edit. Some edits rightly leave no mark."""
    record = case.snapshot.record(case.subject)
    reports_generation = record is not None and record.observed_generation is not None
    return not reports_generation and 0 < case.last_worked_at() < case.subject.edited_at(case.now)


def _stale_echoes(obj: Obj) -> list[str]:
    """The status fields that repeat a spec field's name with another value, as `image` does until it is rolled out."""
    spec, status = obj.body.get("spec"), obj.body.get("status")
    shared = spec.keys() & status.keys() if isinstance(spec, dict) and isinstance(status, dict) else ()
    return [
        f"spec.{key} is {text(spec, key)}, and status.{key} still {text(status, key)}"
        for key in sorted(shared)
        if text(spec, key) not in ("", text(status, key)) and text(status, key) and not CONFIDENTIAL.search(key)
    ]


def _reach(case: Case, edited: float) -> str:
    """Whether the operator has been at work on other objects since."""
    active = {each.namespace for each in case.siblings if each.written_at(each.operator_managers) > edited}
    if not active:
        # They may be only a sample of the kind.
        return f". Nor has it written to {count(len(case.siblings), 'other')} of the kind" if case.siblings else ""
    if case.subject.namespace in active:
        return ". It has written to others beside it since"
    return ". It has written to others since, but to none of those read in this namespace"


def remover_of(finalizer: str, obj: Obj, case: Case) -> str:
    if finalizer in _KUBERNETES_FINALIZERS:
        return _KUBERNETES_FINALIZERS[finalizer]
    for entry in obj.managed_fields:
        if dig(entry, "fieldsV1", "f:metadata", "f:finalizers", f'v:"{finalizer}"') is not None:
            manager = text(entry, "manager")
            if obj is case.subject and case.operator and manager in obj.roles.status_writers:
                return f'{case.operator_name}, which set it as "{manager}"'
            return f'"{manager}", which set it'
    domain = finalizer.partition("/")[0]
    is_its_own = obj is case.subject and obj.resource.custom and domain.endswith(obj.resource.group.partition(".")[2])
    return case.operator_name if is_its_own else f"the controller of {domain}"


def finalizer_causes(case: Case) -> Iterator[Cause]:
    subject = case.subject
    if subject.deleted is None or case.verdict.state is State.PAUSED:
        return
    # Under foreground deletion, the object that holds up the rest is the deepest.
    held = [node.obj for node in case.tree.walk() if node.obj.deleted is not None and node.obj.finalizers]
    waiting = [obj for obj in held if obj.finalizers != ["foregroundDeletion"]] or held
    failing = [quoted(each) for each in subject.conditions if _tells_of_deletion(each, subject)]
    if not waiting:
        # A Namespace has its finalizers in its spec.
        if finalizers := find_all(subject.body, ("spec", "finalizers", "[]")):
            summary = f"It was deleted {case.age(subject.deleted)} ago, and waits for what is in it"
            whose = f"The controllers of what is left; then the finalizer {text(finalizers[0])} goes"
            yield Cause(Rank.FINALIZER, summary, whose, details=tuple(failing))
        return
    obj, holds = waiting[0], "holds" if len(waiting[0].finalizers) == 1 else "hold"
    what = "it" if obj is subject else f"its child {obj}"
    summary = f"It was deleted {case.age(subject.deleted)} ago, and the finalizer{'s' * (holds == 'hold')} "
    summary += f"{listed(obj.finalizers)} {holds} {what}"
    whose = "To be removed by " + "; ".join(dict.fromkeys(remover_of(each, obj, case) for each in obj.finalizers))
    last_write = subject.written_at(subject.operator_managers)
    if 0 < last_write <= subject.deleted and not failing:
        failing = ["Its operator has written nothing to it since"]
    advice = "Give the clean-up what it lacks. Taking the finalizer off by hand leaves behind whatever it guards"
    yield Cause(Rank.FINALIZER, summary, whose, details=tuple(failing), advice=advice)


def _tells_of_deletion(condition: dict[str, object], obj: Obj) -> bool:
    is_namespace = obj.kind == ("", "Namespace")
    return bool(text(condition, "message")) and text(condition, "status") == ("True" if is_namespace else "False")


def overdue_causes(case: Case) -> Iterator[Cause]:
    for finding in case.found("OperatorOverdue", "object"):
        labels, late = finding.measurement.labels, finding.measurement.value or 0.0
        if late < SUSPECT_AFTER:
            continue
        age = case.age(case.now - late)
        how = f"passed {age} ago" if labels["evidence"] == "deadline" else f"should have moved {age} ago"
        others = [each for each in case.findings if each.rule is finding.rule and each is not finding]
        details = [quoted(each) for each in case.subject.conditions if "fail" in quoted(each).lower()][:1]
        if case.siblings:
            details.append(f"Others of its kind that are late too: {len(others):,} of {len(case.siblings):,}")
        summary = f"Its timed work has stopped: {labels['field']} {how}"
        yield blame_the_silence(case, Cause(Rank.OVERDUE, summary, operators_fault(case), Blame.OPERATOR, (*details,)))


def stale_status_causes(case: Case) -> Iterator[Cause]:
    """The status still misses something that has since been made."""
    written = time_of_status(case.subject.item.metadata.managed_fields, case.now)
    if written is None or case.verdict.state not in UNCONVERGED or not case.verdict.points_at_object:
        return
    if any(each.is_missing and not each.may_be_output for each in case.references):
        return
    for reference in case.references:
        made = reference.target.created if reference.target else 0.0
        if written <= made < case.now - SUSPECT_AFTER:
            summary = f"{reference} has been there for {case.age(made)}, and {case.operator_name} has not noticed"
            details = tuple(f"The status still says: {quoted(each)}" for each in deciding_conditions(case)[:1])
            cause = Cause(Rank.STALE_STATUS, summary, operators_fault(case), Blame.OPERATOR, details)
            yield blame_the_silence(case, cause)
            return


def deciding_conditions(case: Case, obj: Obj | None = None) -> list[dict[str, object]]:
    obj = obj or case.subject
    verdict = case.verdict_of(obj)
    named = [each for each in obj.conditions if text(each, "type") == verdict.reason]
    return [each for each in named if text(each, "reason") == verdict.cause] or named
