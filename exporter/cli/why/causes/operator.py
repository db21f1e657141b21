"""What is wrong with the operator as a whole: it is gone, down, leaderless or restarting."""

from collections.abc import Iterator
from dataclasses import replace

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, operators_fault, said
from exporter.cli.why.causes.pods import creation_refusal, problem_of
from exporter.cli.why.causes.rights import doubtful_rights
from exporter.cli.why.gather.operator import FoundOperator
from exporter.cli.why.objects import Obj, maps, text
from exporter.findings.wording import count
from exporter.operators.leases import Lease
from exporter.signals.rollouts.blame import Blame
from exporter.state.values import count as as_count
from exporter.state.values import dig, moment

# A Lease that ran out a moment ago is about to be taken over.
_STALE_AFTER_DURATIONS = 2


def operator_causes(case: Case) -> Iterator[Cause]:
    operator, whose = case.operator, operators_fault(case)
    if operator is None:
        return
    if operator.workload is None or operator.tree is None:
        summary = f"The operator {operator} has been deleted, and its custom resources remain"
        advice = "Install it again, or delete what it has left"
        yield Cause(Rank.OPERATOR_DOWN, summary, "Whoever removed the operator", Blame.OPERATOR, advice=advice)
    elif not operator.workload.desired_pods:
        summary, whose = f"The operator {operator} is scaled to zero", "Whoever scaled the operator down"
        yield Cause(Rank.OPERATOR_DOWN, summary, whose, Blame.OPERATOR, needs_symptom=True)
    elif operator.sees_pods and not ready_pods(operator):
        refusals = filter(None, (creation_refusal(node, case) for node in operator.tree.walk()))
        details = (*_sick_pods(case, operator), *refusals)
        summary = f"The operator {operator} has no {'Ready ' if operator.pods else ''}Pod"
        yield Cause(Rank.OPERATOR_DOWN, summary, whose, Blame.OPERATOR, details, _logs(operator))
    else:
        yield from _leaderless(case, operator)
        yield from _restarting(case, operator)


def ready_pods(operator: FoundOperator) -> list[Obj]:
    pods = (node.obj for node in operator.pods)
    return [pod for pod in pods if pod.deleted is None and text(pod.condition("Ready"), "status") == "True"]


def restarts_of(pod: Obj) -> int:
    return sum(as_count(each.get("restartCount")) or 0 for each in maps(pod.body, "status", "containerStatuses"))


def is_stale(lease: Lease, now: float) -> bool:
    return now - (lease.renewed or now) > _STALE_AFTER_DURATIONS * lease.duration


def blame_the_silence(case: Case, cause: Cause) -> Cause:
    """Adds what is known of the operator to a cause which says that it does nothing."""
    operator = case.operator
    if operator is None or not operator.sees_pods or not ready_pods(operator):
        return replace(cause, advice=cause.advice or "Save the operator's log, and then restart it")
    leading = [lease for lease in operator.leases if not is_stale(lease, case.now)]
    if not leading and (sick := _sick_pods(case, operator)):
        # With no leader to show otherwise, that may be the Pod which did the work.
        details = (f"In the operator, {sick[0]}", *cause.details)
        whose = operators_fault(case)
        return replace(cause, details=details, whose=whose, blame=Blame.OPERATOR, advice=_logs(operator))
    alive = "The operator's Pod is Ready" + (" and renews its Lease" if leading else "")
    notes = [f"{alive}, so its watch may be dead, or its work hung or stuck on an error"]
    if doubtful := doubtful_rights(case):
        notes.append(
            f"It has no right to {doubtful}, in case it needs that. --url shows any 403 that the audit log has"
        )
    advice = cause.advice or f"{_logs(operator)}, and {'if it shows no 403' if doubtful else 'then'} restart it"
    return replace(cause, details=(*cause.details, *notes), advice=advice)


def _logs(operator: FoundOperator) -> str:
    kind = operator.workload.key.kind.lower() if operator.workload else "deployment"
    return f"kubectl logs {kind}/{operator.name.name} -n {operator.name.namespace} --all-containers"


def _sick_pods(case: Case, operator: FoundOperator) -> list[str]:
    pods = (node.obj for node in operator.pods if text(node.obj.body, "status", "phase") != "Failed")
    problems = ((pod, problem_of(pod, case)) for pod in pods)
    return [f"{pod} {problem.predicate}{said('', problem.message)}" for pod, problem in problems if problem]


def _leaderless(case: Case, operator: FoundOperator) -> Iterator[Cause]:
    whose = operators_fault(case)
    for lease in operator.leases:
        if is_stale(lease, case.now):
            summary = f"The operator {operator} has no leader: nobody has renewed its Lease {lease.record.name}"
            summary += f" for {case.age(lease.renewed or case.now)}"
            details = (f"Its Pod is Ready all the same, so it may be frozen. The Lease names {lease.holder}",)
            advice = f"{_logs(operator)}, and then restart it"
            yield Cause(Rank.NO_LEADER, summary, whose, Blame.OPERATOR, details, advice)
    for finding in case.findings:
        if finding.rule.form == "lock" and finding.operator == (operator.name.namespace, operator.name.name):
            lock = finding.measurement.labels["lock"]
            summary = f"The operator {operator} has no leader: a dead Pod holds its lock, the ConfigMap {lock}"
            yield Cause(Rank.NO_LEADER, summary, whose, Blame.OPERATOR, advice="Delete that Pod")


def _restarting(case: Case, operator: FoundOperator) -> Iterator[Cause]:
    for pod in (node.obj for node in operator.pods):
        for container in maps(pod.body, "status", "containerStatuses"):
            ended, restarts = dig(container, "lastState", "terminated"), as_count(container.get("restartCount")) or 0
            at = moment(dig(ended, "finishedAt")) or moment(dig(container, "state", "running", "startedAt")) or 0.0
            if restarts >= max(case.limits.restarts, 1) and case.now - at < case.limits.restart_window:
                summary = f"The operator {operator} keeps restarting: {count(restarts, 'time')} in {pod}"
                last = f"The last was {case.age(at)} ago, with exit code {text(ended, 'exitCode') or 'unknown'}"
                details = (last + said(text(ended, "reason"), text(ended, "message")),)
                advice, whose = f"{_logs(operator)} --previous", operators_fault(case)
                is_subject = case.tree is operator.tree
                yield Cause(Rank.RESTARTING, summary, whose, Blame.OPERATOR, details, advice, not is_subject)
