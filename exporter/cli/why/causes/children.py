"""Children that are missing, and children that are made again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed, operators_fault
from exporter.cli.why.objects import Obj, text, walk
from exporter.findings.wording import count
from exporter.objects.records import JOB, POD
from exporter.signals.rollouts.blame import Blame
from exporter.signals.support.metrics import TARGET
from exporter.signals.support.policy import SUSPECT_AFTER
from exporter.state.verdict import State

_RECREATIONS = 3
_SIBLINGS_THAT_AGREE = 2
_ADVICE = "Have it reconciled: edit the object, or restart the operator"


def missing_child_causes(case: Case) -> Iterator[Cause]:
    """By the best evidence that there is for each child."""
    if case.verdict.state in (State.PAUSED, State.TERMINATING, State.FINISHED):
        return
    told = {(node.obj.kind[1], node.obj.name) for node in case.tree.children}
    for kind, name, summary, detail in (*_seen_deleted(case), *_templates(case), *_unlike_siblings(case)):
        if (kind, name) not in told:
            told.add((kind, name))
            whose = f"{operators_fault(case)}, which should make it" + " again" * ("deleted" in summary)
            yield Cause(Rank.MISSING_CHILD, summary, whose, Blame.OPERATOR, (detail,), _ADVICE)


def _seen_deleted(case: Case) -> Iterator[tuple[str, str, str, str]]:
    deleted: dict[tuple[str, ...], Obj] = {
        each.obj.key: each.obj for each in case.replay.changes if each.type == "DELETED"
    }
    for finding in case.replayed("OperatorChildMissing"):
        if child := deleted.get(tuple(finding.measurement.labels[name] for name in TARGET)):
            summary = f"Its child {child.full_name} was deleted, and has not been made again"
            wanted = "still names it" if case.subject.names(child.name) else "has not dropped it"
            detail = f"The spec {wanted}. If the exporter gets the audit log, --url tells who deleted it"
            yield child.kind[1], child.name, summary, detail


def _templates(case: Case) -> Iterator[tuple[str, str, str, str]]:
    if case.now - case.subject.edited_at(case.now) > SUSPECT_AFTER:
        for reference in case.references:
            if reference.is_template and reference.is_missing and case.verdict.state is State.CONVERGED:
                summary = f"{reference} does not exist, although the object reports success"
                yield reference.resource.kind, reference.name, summary, f"{reference.path} holds its manifest"


def _unlike_siblings(case: Case) -> Iterator[tuple[str, str, str, str]]:
    """Each converged sibling that asks for the same sort of thing has a child which is named after it."""
    subject = case.subject
    if case.verdict.state is not State.CONVERGED or case.now - subject.edited_at(case.now) <= SUSPECT_AFTER:
        return
    shape = _shape(subject)
    peers = {
        each.uid: each
        for each in case.siblings
        if each.namespace == subject.namespace
        and case.verdict_of(each).state is State.CONVERGED
        and _shape(each) == shape
    }
    havers = defaultdict(list)
    for child in case.nearby:
        for peer in filter(None, (peers.get(text(owner, "uid")) for owner in child.owners)):
            if child.name.count(peer.name) == 1 and child.kind in case.searched - {POD, JOB}:
                havers[child.kind[1], child.name.replace(peer.name, subject.name)].append(child.name)
    existing = {(each.kind[1], each.name) for each in case.nearby}
    for (kind, name), theirs in havers.items():
        if len(theirs) == len(peers) >= _SIBLINGS_THAT_AGREE and (kind, name) not in existing:
            detail = f"Every other {subject.kind[1]} like it here has one: {listed(sorted(theirs))}"
            yield kind, name, f"It has no {kind} {name}, although it reports success", detail


def _shape(obj: Obj) -> set[object]:
    """A spec without its names and sizes. Switches and small counts stay, since they decide which children it has."""
    values = walk(obj.spec)
    return {(keys, value if isinstance(value, int) and value < 10 else None) for keys, value in values}


def thrashing_causes(case: Case) -> Iterator[Cause]:
    since = max(case.subject.edited_at(case.now), case.now - case.limits.thrash_window)
    added = [each.obj for each in case.replay.changes if each.type == "ADDED" and each.obj.created > since]
    whose = operators_fault(case)
    for (_, kind, _, name), times in Counter(obj.key for obj in added).items():
        if times >= _RECREATIONS and not case.operated:
            summary = f"Its child {kind} {name} keeps being deleted and made again"
            details = (f"{count(times, 'time')} in the last {case.age(since)}",)
            advice = "Find what makes the child differ from what the operator sent, or what prunes it"
            yield Cause(Rank.THRASHING, summary, f"{whose}, unless another deletes it", details=details, advice=advice)
    deleted = {each.obj.kind for each in case.replay.changes if each.type == "DELETED"}
    by_kind = defaultdict(list)
    for child in (node.obj for node in case.tree.children):
        if child.created > since and child.kind not in deleted and case.subject.resource.custom:
            by_kind[child.kind[1]].append(child.created)
    for kind, created in by_kind.items():
        span = max(created) - min(created)
        is_steady = span > SUSPECT_AFTER and case.now - max(created) < span / 4
        if is_steady and len(created) > case.limits.growth_rate * case.limits.thrash_window:
            summary = f"Its children of the kind {kind} only grow in number"
            details = (f"{len(created):,} were made in the last {case.age(min(created))}, and none was seen deleted",)
            advice = "Set the operator's history limit, or restore the labels by which it finds its children"
            yield Cause(Rank.THRASHING, summary, whose, Blame.OPERATOR, details, advice)
