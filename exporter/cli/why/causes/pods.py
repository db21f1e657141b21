"""Why a Pod does not run, and why a workload has not finished rolling out."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault, quoted, said
from exporter.cli.why.gather.tree import REPLICA_SET, STATEFUL_SET, Node
from exporter.cli.why.objects import Json, Obj, maps, text
from exporter.objects.records import JOB, POD
from exporter.signals.rollouts.blame import Blame
from exporter.signals.support.policy import SUSPECT_AFTER
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.values import dig, moment
from exporter.state.verdict import UNCONVERGED, State

_CLAIM = ("", "PersistentVolumeClaim")
_PULL_REASONS = ("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull", "RegistryUnavailable")
_STARTING = ("", "ContainerCreating", "PodInitializing")


class PodProblem(NamedTuple):
    """What is wrong with one Pod."""

    # To follow the Pod's name, as in "cannot pull its image".
    predicate: str
    # What Kubernetes says of it.
    message: str = ""
    whose: str = "Not known: its spec, or the program in it"
    image: str = ""
    # The Pod may only be slow.
    is_vague: bool = False


def problem_of(pod: Obj, case: Case) -> PodProblem | None:
    status = dig(pod.body, "status")
    if pod.deleted is not None:
        stuck = case.now - pod.deleted > SUSPECT_AFTER
        whose = "Its finalizers' owners'" if pod.finalizers else "Its node's, which does not confirm that it has ended"
        return PodProblem(f"should have been gone {case.age(pod.deleted)} ago", whose=whose) if stuck else None
    if not status or text(status, "phase") == "Succeeded" or text(pod.condition("Ready"), "status") == "True":
        return None
    if text(scheduled := pod.condition("PodScheduled"), "status") == "False":
        whose = "The cluster's, for lack of a fitting node or volume, unless the spec asks for too much"
        return PodProblem("cannot be scheduled", text(scheduled, "message") or text(scheduled, "reason"), whose)
    containers = [*maps(status, "initContainerStatuses"), *maps(status, "containerStatuses")]
    if problem := next(filter(None, (_container_problem(pod, each) for each in containers)), None):
        return problem
    if text(status, "phase") == "Failed":
        return PodProblem("has failed" + said(text(status, "reason"), ""), text(status, "message"))
    events = [each for each in case.events if text(each.body, "involvedObject", "uid") == pod.uid]
    warning = text(max(events, key=event_time).body, "message") if events else ""
    if text(status, "phase") == "Running":
        return PodProblem("runs and is not Ready", warning, is_vague=not warning)
    predicate = "has not started" if text(pod.body, "spec", "nodeName") else "has not been given a node"
    return PodProblem(predicate, warning, "Not known: its node, or a volume that it needs", is_vague=not warning)


def event_time(event: Obj) -> float:
    times = (dig(event.body, *keys) for keys in (("series", "lastObservedTime"), ("lastTimestamp",), ("eventTime",)))
    return next(filter(None, map(moment, times)), event.created)


def _container_problem(pod: Obj, container: Json) -> PodProblem | None:
    name, waiting = text(container, "name"), dig(container, "state", "waiting")
    reason, message = text(waiting, "reason"), text(waiting, "message")
    if reason in _PULL_REASONS:
        specs = [*maps(pod.body, "spec", "initContainers"), *maps(pod.body, "spec", "containers")]
        image = next((text(each, "image") for each in specs if text(each, "name") == name), text(container, "image"))
        whose = "Whoever chose the image, or the registry"
        return PodProblem(f"cannot pull its image {image}", message or reason, whose, image)
    ended = dig(container, "state", "terminated")
    if reason == "CrashLoopBackOff" or text(ended, "exitCode") not in ("", "0"):
        ended = ended or dig(container, "lastState", "terminated")
        how = f"Container {name} ended with exit code {text(ended, 'exitCode') or 'unknown'}"
        how += said(text(ended, "reason"), text(ended, "message"))
        if text(ended, "reason") == "OOMKilled":
            return PodProblem("runs out of memory", how, "Whoever set its memory limit")
        return PodProblem("has failed" if text(pod.body, "status", "phase") == "Failed" else "keeps crashing", how)
    if reason not in _STARTING:
        return PodProblem(f"cannot start its container {name} ({reason})", message, "Whoever provides what it lacks")
    return None


def placed(node: Node) -> str:
    """Such as "Pod db-2, under StatefulSet db,". The root and ReplicaSets go without saying."""
    above = [str(each.obj) for each in node.ancestors() if each.parent and each.obj.kind != REPLICA_SET]
    return str(node.obj) + "".join(f", under {each}" for each in above) + ("," if above else "")


def pod_causes(case: Case) -> Iterator[Cause]:
    alike: defaultdict[str, list[tuple[Node, PodProblem]]] = defaultdict(list)
    for node in case.tree.walk():
        if node.obj.kind == POD and (problem := problem_of(node.obj, case)) and _matters(node, case):
            alike[problem.predicate].append((node, problem))
    for (node, problem), *others in sorted(alike.values(), key=lambda some: (some[0][1].is_vague, -len(some))):
        blame, whose = _whose(problem, case)
        details = [problem.message] if problem.message else []
        if others:
            details.append(f"The same goes for {listed([each.obj.name for each, _ in others])}")
        verb = "logs" if problem.predicate in ("keeps crashing", "has failed") else "describe pod"
        previous = " --previous" if problem.predicate == "keeps crashing" else ""
        advice = f"kubectl {verb} {node.obj.name} -n {node.obj.namespace}{previous}"
        summary = f"{placed(node)} {problem.predicate}"
        needs_symptom = problem.is_vague and node is not case.tree
        yield Cause(Rank.POD, summary, whose, blame, tuple(details), advice, needs_symptom)


def _matters(pod: Node, case: Case) -> bool:
    """A Pod that has ended is history under a workload that replaced it, or under an object that is content."""
    if text(pod.obj.body, "status", "phase") != "Failed" or pod.parent is None:
        return True
    if pod.parent.obj.kind == JOB:
        return _job_matters(pod.parent, case)
    return pod.parent.obj.resource.custom and _is_unwell(case)


def _job_matters(job: Node, case: Case) -> bool:
    if text(job.obj.condition("Complete"), "status") == "True":
        return False
    if job.parent is None:
        return True
    is_last = all(each.obj.created <= job.obj.created for each in job.parent.children if each.obj.kind == JOB)
    return is_last and (_is_unwell(case) or not case.subject.resource.custom)


def _is_unwell(case: Case) -> bool:
    return case.verdict.state not in (State.CONVERGED, State.PAUSED) or any(case.found("OperatorOverdue", "object"))


def _whose(problem: PodProblem, case: Case) -> tuple[Blame, str]:
    if problem.image and case.subject.resource.custom:
        if case.subject.names(problem.image.rpartition("/")[2]):
            return Blame.OBJECT, f"Whoever wrote the spec of {case.subject}, which names that image; or the registry's"
        return Blame.UNKNOWN, "The registry's, or the operator's: the object's spec does not name that image"
    return Blame.UNKNOWN, problem.whose


def workload_causes(case: Case) -> Iterator[Cause]:
    for node in case.tree.walk():
        obj = node.obj
        if refusal := creation_refusal(node, case):
            whose = "The namespace's or the cluster's: a quota, a policy or a missing account refuses them"
            yield Cause(Rank.POD, f"{placed(node)} cannot create its Pods", whose, details=(refusal,))
        elif obj.kind == JOB and text(obj.condition("Failed"), "status") == "True" and _job_matters(node, case):
            details = (quoted(obj.condition("Failed")),)
            yield Cause(Rank.CHILD, f"{placed(node)} has failed", "Not known: its Pods' logs tell", details=details)
        elif obj.kind == _CLAIM and text(obj.body, "status", "phase") in ("Pending", "Lost"):
            summary = f"{placed(node)} has no volume"
            yield Cause(Rank.CHILD, summary, "Its storage class's", needs_symptom=node is not case.tree)
        elif obj.kind in ROLLOUT_KINDS and case.verdict_of(obj).state in UNCONVERGED:
            yield _unfinished(node, case)


def creation_refusal(node: Node, case: Case) -> str:
    """What the API server tells a workload's controller that is short of Pods."""
    obj = node.obj
    if obj.kind != REPLICA_SET and text(failure := obj.condition("ReplicaFailure"), "status") == "True":
        return text(failure, "message") or text(failure, "reason")
    is_short = case.verdict_of(obj).state in UNCONVERGED or (obj.kind == JOB and not node.children)
    for event in sorted(case.events, key=event_time, reverse=True) if is_short else ():
        is_its_own = text(event.body, "involvedObject", "uid") == obj.uid
        is_current = all(pod.obj.created < event_time(event) for pod in node.children)
        if is_its_own and is_current and text(event.body, "reason") == "FailedCreate":
            return text(event.body, "message")
    return ""


def _unfinished(node: Node, case: Case) -> Cause:
    obj = node.obj
    wanted = text(obj.body, "spec", "replicas") or text(obj.body, "status", "desiredNumberScheduled") or "0"
    updated = text(obj.body, "status", "updatedReplicas") or text(obj.body, "status", "updatedNumberScheduled") or "0"
    if text(obj.body, "spec", "updateStrategy", "type") == "OnDelete" and updated != wanted:
        summary = f"{placed(node)} has updated {updated} of {wanted} Pods, and nobody deletes the others"
        details = ("Its update strategy is OnDelete, so a Pod is updated only when it is deleted",)
        whose = operators_fault(case) if node.parent else "Whoever should delete them"
        order = "; the order can matter for the data" if obj.kind == STATEFUL_SET else ""
        return Cause(Rank.CHILD, summary, whose, details=details, advice=f"Delete the old Pods one by one{order}")
    summary = f"{placed(node)} has not finished rolling out: {counts(obj)}, {updated} updated"
    failing = [quoted(each) for each in obj.conditions if text(each, "status") == "False"]
    return Cause(Rank.CHILD, summary, "Not known", details=tuple(failing))


def counts(workload: Obj) -> str:
    status = workload.body.get("status")
    wanted = text(workload.body, "spec", "replicas") or text(status, "desiredNumberScheduled") or "0"
    return f"{text(status, 'readyReplicas') or text(status, 'numberReady') or 0} of {wanted} Pods ready"
