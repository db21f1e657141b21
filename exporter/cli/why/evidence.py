"""The sections under the first lines: all that was found, whether or not it was taken for a cause."""

from collections import Counter
from collections.abc import Callable, Iterator

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import listed, quoted, said
from exporter.cli.why.causes.operator import is_stale, ready_pods, restarts_of
from exporter.cli.why.causes.pods import counts, event_time, problem_of
from exporter.cli.why.causes.rights import lacking
from exporter.cli.why.causes.silence import remover_of
from exporter.cli.why.causes.status import status_says
from exporter.cli.why.gather.tree import REPLICA_SET, Node
from exporter.cli.why.objects import Obj, text
from exporter.findings.wording import count
from exporter.objects.records import NOT_JUDGED, POD
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.values import dig, moment
from exporter.state.verdict import UNCONVERGED, State

_MAX_LINES = 40
_MAX_EVENTS = 10
# More children of one kind and in one state than this share a line.
_MAX_ALIKE = 4


def sections(case: Case) -> dict[str, list[str]]:
    found = {title: list(dict.fromkeys(read(case))) for title, read in _SECTIONS.items()}
    return {
        title: lines if len(lines) <= _MAX_LINES else [*lines[:_MAX_LINES], f"and {len(lines) - _MAX_LINES:,} more"]
        for title, lines in found.items()
        if lines
    }


def state_of(case: Case, obj: Obj) -> str:
    """In a few words. Empty for a kind that has no state, such as a ConfigMap."""
    verdict = case.verdict_of(obj)
    if obj.kind == POD:
        problem, restarts = problem_of(obj, case), restarts_of(obj)
        is_ready = text(obj.condition("Ready"), "status") == "True"
        state = problem.predicate if problem else "Ready" if is_ready else text(obj.body, "status", "phase")
        return state + (f", {count(restarts, 'restart')}" if restarts else "")
    if obj.deleted is not None:
        return f"deleted {case.age(obj.deleted)} ago"
    if (obj.kind in ROLLOUT_KINDS or obj.kind == REPLICA_SET) and obj.spec:
        return counts(obj) if verdict is NOT_JUDGED else f"{verdict.state}, {counts(obj)}"
    if verdict is NOT_JUDGED:
        return text(obj.body, "status", "phase")
    record = case.snapshot.record(obj)
    since = record.unconverged_since if record else None
    return f"{verdict.state} for {case.age(since)}" if since else "waiting" if verdict.waiting else verdict.state


def _tree(case: Case) -> Iterator[str]:
    for depth, owner in enumerate(reversed(case.owners)):
        yield _line(depth, str(owner), state_of(case, owner))
    if case.owners or case.tree.children:
        yield from _branch(case, case.tree, len(case.owners))


def _branch(case: Case, node: Node, depth: int) -> Iterator[str]:
    yield _line(depth, str(node.obj), state_of(case, node.obj))
    alike: dict[tuple[str, str], list[Node]] = {}
    for child in sorted(node.children, key=lambda each: case.verdict_of(each.obj).state not in UNCONVERGED):
        alike.setdefault((child.obj.kind[1], state_of(case, child.obj)), []).append(child)
    for (kind, state), children in alike.items():
        if len(children) > _MAX_ALIKE:
            yield _line(depth + 1, f"{kind} {listed([each.obj.name for each in children])}", state)
        else:
            for child in children:
                yield from _branch(case, child, depth + 1)


def _line(depth: int, name: str, state: str) -> str:
    return "  " * depth + name + (f": {state}" if state else "")


def _conditions(case: Case) -> Iterator[str]:
    for node in case.tree.walk():
        if node is case.tree or (node.obj.kind != POD and case.verdict_of(node.obj).state in UNCONVERGED):
            for condition in node.obj.conditions:
                since = moment(condition.get("lastTransitionTime"))
                where = "" if node is case.tree else f"{node.obj}: "
                yield where + (f"[{case.age(since)}] " if since else "") + quoted(condition)


def _pods(case: Case) -> Iterator[str]:
    for node in case.tree.walk():
        if node.obj.kind == POD and (problem := problem_of(node.obj, case)):
            yield f"{node.obj.name} {problem.predicate}{said('', problem.message)}"


def _events(case: Case) -> Iterator[str]:
    for event in sorted(case.events, key=event_time, reverse=True)[:_MAX_EVENTS]:
        body = event.body
        times = text(body, "series", "count") or text(body, "count")
        when = f"{case.age(event_time(event))} ago" + (f", {times} times" if times not in ("", "0", "1") else "")
        about = f"{text(body, 'involvedObject', 'kind')} {text(body, 'involvedObject', 'name')}"
        yield f"[{when}] {about}{said(text(body, 'reason'), text(body, 'message'))}"


def _references(case: Case) -> Iterator[str]:
    for reference in sorted(case.references, key=lambda each: not each.is_missing):
        if reference.is_missing:
            yield f"{reference.path}: {reference} does not exist"
        elif reference.target:
            is_told = case.verdict_of(reference.target).state is not State.UNKNOWN
            yield _line(0, f"{reference.path}: {reference} exists", state_of(case, reference.target) * is_told)


def _finalizers(case: Case) -> Iterator[str]:
    for obj in (node.obj for node in case.tree.walk()):
        for finalizer in obj.finalizers if obj is case.subject or obj.deleted is not None else ():
            where = "" if obj is case.subject else f" on {obj}"
            yield f"{finalizer}{where}: to be removed by {remover_of(finalizer, obj, case)}"


def _writers(case: Case) -> Iterator[str]:
    for entry in sorted(case.subject.managed_fields, key=lambda each: text(each, "time"), reverse=True):
        fields, at = dig(entry, "fieldsV1"), moment(entry.get("time"))
        parts = [key.removeprefix("f:") for key in fields if key != "."] if isinstance(fields, dict) else []
        yield (f"[{case.age(at)} ago] " if at else "") + f'"{text(entry, "manager")}" wrote {listed(parts)}'


def _changes(case: Case) -> Iterator[str]:
    for (_, path), writes in sorted(case.replay.writes_by_field().items(), key=lambda each: -len(each[1]))[:8]:
        if len(writes) > 2:
            by = Counter(seen.write.manager for seen in writes).most_common()
            writers = listed([f'{times:,} by "{manager}"' for manager, times in by])
            owner = f'now owned by "{writes[-1].write.manager}"' if len(by) > 1 else ""
            about = f"{writes[-1].obj}, {path}: {writers} in {case.age(writes[0].write.at)}"
            yield "; ".join(filter(None, (about, owner)))
    deleted = Counter(str(change.obj) for change in case.replay.changes if change.type == "DELETED")
    for name, times in deleted.most_common(8):
        yield f"{name} was deleted" + (f" {times:,} times" if times > 1 else "")


def _operator(case: Case) -> Iterator[str]:
    operator = case.operator
    if operator is None:
        if case.subject.resource.custom:
            writers = listed([f'"{name}"' for name in sorted(case.subject.operator_managers)])
            yield "Not identified" + (f". Its status is written by {writers}" if writers else "")
        return
    if (workload := operator.workload) is None:
        yield f"{operator} has been deleted"
        return
    version = f", version {workload.version}" if workload.version else ""
    yield f"{workload.key.kind} {operator}{version}, last rolled out {case.age(workload.template_change.at)} ago"
    if operator.sees_pods:
        yield f"{len(ready_pods(operator))} of {count(workload.desired_pods, 'Pod')} Ready"
    for node in operator.pods if case.tree is not operator.tree else ():
        yield f"{node.obj}: {state_of(case, node.obj)}"
    for lease in operator.leases:
        renewed = f"{'last ' * is_stale(lease, case.now)}renewed {case.age(lease.renewed or case.now)} ago"
        yield f"Lease {lease.record.name}: {renewed} by {lease.holder}"
    for need in lacking(case) + (lacking(case.example) if case.example else []):
        yield f"It has no right to {need} {need.scope} ({need.because})"


def _kinds(case: Case) -> Iterator[str]:
    for kind, objects in case.operated.items():
        states = Counter(case.verdict_of(obj).state for obj in objects)
        tally = ", ".join(f"{states[state]:,} {state}" for state in State if states[state])
        yield f"{kind.name}: {tally or 'no objects'}"
        for obj in [each for each in objects if case.verdict_of(each).state in UNCONVERGED][:3]:
            yield f"  {obj.full_name}, {state_of(case, obj)}: {status_says(case, obj)}"


_SECTIONS: dict[str, Callable[[Case], Iterator[str]]] = {
    "Tree": _tree,
    "Conditions": _conditions,
    "Pods": _pods,
    "Events": _events,
    "References": _references,
    "Finalizers": _finalizers,
    "Writers": _writers,
    "Recent changes": _changes,
    "Operator": _operator,
    "Kinds": _kinds,
}
