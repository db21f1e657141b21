"""Rights that the operator lacks. What it needs is read from what it has done, to this object and to others."""

from collections.abc import Iterator
from typing import NamedTuple

from exporter.cli.why.case import Case
from exporter.cli.why.causes.cause import Cause, Rank, listed
from exporter.cli.why.objects import Json, Obj, text
from exporter.findings.wording import count
from exporter.objects.records import LEASE
from exporter.signals.rollouts.blame import Blame

_EITHER = ("update", "patch")
# One refusal in a log may be a probe for an optional feature.
_REFUSALS_THAT_LAST = 3


class Need(NamedTuple):
    """A right, in which any one of the verbs will do."""

    verbs: tuple[str, ...]
    group: str
    resource: str
    namespace: str
    # Why the operator is thought to need it.
    because: str
    # It has been seen to use it, or to ask for it.
    is_proven: bool = True

    def __str__(self) -> str:
        plural, slash, subresource = self.resource.partition("/")
        return f"{' or '.join(self.verbs)} {plural}{'.' * bool(self.group)}{self.group}{slash}{subresource}"

    @property
    def scope(self) -> str:
        return f"in {self.namespace}" if self.namespace else "across the cluster"


def lacking(case: Case) -> list[Need]:
    """Those that are proven come first."""
    if case.operator is None or case.operator.workload is None:
        return []
    account, found = case.operator.workload.account, {}

    def allows(need: Need) -> list[bool | None]:
        return [case.rbac.allows(account, verb, need.group, need.resource, need.namespace) for verb in need.verbs]

    for refusal, times in case.operator.refusals.most_common():
        because = f"the end of its log has {count(times, 'refusal')} of that"
        need = Need((refusal.verb,), *refusal[1:], because, is_proven=times >= _REFUSALS_THAT_LAST)
        if not any(allows(need)):
            found[str(need)] = need
    for need in (*_of_leases(case), *(_needs(case) if case.subject.resource.custom else ())):
        if all(answer is False for answer in allows(need)):
            found.setdefault(str(need), need)
    return sorted(found.values(), key=lambda need: not need.is_proven)


def doubtful_rights(case: Case) -> str:
    return listed([str(need) for need in lacking(case) if not need.is_proven], joined_by="or")


def rights_causes(case: Case) -> Iterator[Cause]:
    proven = [need for need in lacking(case) if need.is_proven]
    if proven and case.operator and case.operator.workload:
        first, *others = proven
        details = [f"It needs to: {first.because}"]
        if others:
            details.append(f"Nor to {listed(list(map(str, others)))}")
        whose = f"Whoever keeps the roles of the ServiceAccount {'/'.join(case.operator.workload.account)}"
        advice = "Apply the RBAC of the operator's running version"
        if not first.namespace and case.subject.namespace:
            advice += ". If it should keep to some namespaces, restart it instead"
        summary = f"The operator {case.operator} has no right to {first} {first.scope}"
        is_subject = case.tree is case.operator.tree
        yield Cause(Rank.LACKS_RIGHT, summary, whose, Blame.OPERATOR, tuple(details), advice, not is_subject)


def _of_leases(case: Case) -> Iterator[Need]:
    for lease in case.operator.leases if case.operator else ():
        yield Need(_EITHER, LEASE[0], "leases", lease.record.namespace, f"it has held the Lease {lease.record.name}")


def _needs(case: Case) -> Iterator[Need]:
    subject = case.subject
    group, plural, namespace = subject.resource.group, subject.resource.plural, subject.namespace
    for verb in ("list", "watch"):
        yield Need((verb,), group, plural, namespace, "that is how it hears of changes")
    family = [subject, *case.siblings]
    managers = frozenset().union(*(obj.operator_managers for obj in family))
    for obj in family:
        for entry in _entries(obj, obj.operator_managers):
            if (part := text(entry, "subresource")) in ("", "status"):
                resource, what = (f"{plural}/status", f"the status of {obj}") if part else (plural, f"to {obj}")
                yield Need(_verbs(entry), group, resource, namespace, f"it has written {what}")
                for verb in _EITHER if part else ():
                    if _may(case, verb, group, plural) and _verbs(entry) == _EITHER:
                        yield Need((verb,), group, resource, namespace, f"it may {verb} {plural}", is_proven=False)
    children = [*(node.obj for node in case.tree.children), *(each.obj for each in case.replay.changes)]
    children += [obj for obj in case.nearby if any(text(each, "kind") == subject.kind[1] for each in obj.owners)]
    for child in (each for each in children if each.kind != subject.kind):
        where = (child.resource.group, child.resource.plural, child.namespace)
        for entry in _entries(child, (managers & child.roles.spec_writers) | child.makers):
            is_applied = _verbs(entry) != _EITHER
            yield Need(("create",), *where, f"it made {child}")
            yield Need(_verbs(entry), *where, f"it {'applies' if is_applied else 'made'} {child}", is_applied)
    if any(_may(case, "create", "apps", workloads) for workloads in ("deployments", "statefulsets")):
        yield Need(("list",), "", "pods", namespace, "most operators that make workloads do", is_proven=False)


def _may(case: Case, verb: str, group: str, resource: str) -> bool:
    workload = case.operator.workload if case.operator else None
    return bool(workload and case.rbac.allows(workload.account, verb, group, resource, case.subject.namespace))


def _entries(obj: Obj, managers: frozenset[str]) -> list[Json]:
    return [entry for entry in obj.managed_fields if text(entry, "manager") in managers]


def _verbs(entry: Json) -> tuple[str, ...]:
    """managedFields call both an update and an ordinary patch "Update"."""
    return ("patch",) if text(entry, "operation") == "Apply" else _EITHER
