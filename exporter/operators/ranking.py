"""Several workloads often have permission to operate a kind. This ranks them by their rights and their names.

Pods, replicas and the order of events never count. So every replica of the exporter ranks alike, and an operator that
is down stays the operator. docs/operators.md lists the steps.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, TypeVar

from exporter.kube.model import Resource
from exporter.operators.candidates import CandidateGroup, RbacEvidence
from exporter.operators.names import HELPER, OPERATOR, group_words, kind_words, operator_likeness, telling_words, words
from exporter.operators.workloads import ServiceAccount, Workload

Candidate = TypeVar("Candidate")

# Permissions that more workloads than this share, such as a role given to every tenant, identify none of them.
MAX_TIED_WORKLOADS = 20


class Ranking(NamedTuple):
    """The workload that ranks first for one kind, if one does, and those that come close."""

    primary: Workload | None = None
    # The finalists that have an account of their own and a rule for the kind's status or finalizers, such as one copy
    # of the operator for each tenant. The primary may be among them.
    peers: Sequence[Workload] = ()
    # All that tie for first place.
    finalists: Sequence[Workload] = ()


def rank(kind: Resource, candidates: Sequence[CandidateGroup]) -> Ranking:
    own_words = group_words(kind) | kind_words(kind)
    groups = [
        group
        for group in candidates
        if any(operator_likeness(workload.key.name, own_words) != HELPER for workload in group.workloads)
    ]
    groups = best(groups, lambda group: (group.evidence.may_watch, group.evidence.bound_by_name))
    groups = [group for group in groups if not any(_delegates_to(group, other) for other in groups)]
    all_evidence = {group.evidence for group in groups}
    groups = [group for group in groups if not any(_outranks(other, group.evidence) for other in all_evidence)]
    if not 0 < sum(len(group.workloads) for group in groups) <= MAX_TIED_WORKLOADS:
        return Ranking()

    def name_score(workload: Workload) -> tuple[int, ...]:
        name = workload.key.name
        shared = (len(each.intersection(words(name))) for each in (group_words(kind), kind_words(kind)))
        return operator_likeness(name, own_words), *shared

    group_of = {workload: group for group in groups for workload in group.workloads}
    finalists = best(group_of, name_score)
    specific = [each for each in finalists if group_of[each].evidence.specificity > 0]
    specific = [each for each in specific if group_of[each].evidence.bound_by_name]
    peers = [workload for workload in specific if sum(other.account == workload.account for other in finalists) == 1]
    if len(finalists) == 1:
        return Ranking(finalists[0], peers, finalists)
    # The oldest peer wins only among cluster-wide copies, which have the same rights or like names. Where each serves
    # its own namespace, naming one would blame it for the objects of the others.
    names = sorted((telling_words(workload.key.name) for workload in peers), key=len)
    are_copies = all(group_of[each] is group_of[peers[0]] for each in peers) or all(names[0] <= each for each in names)
    if peers == finalists and are_copies and all(group_of[workload].evidence.cluster_wide for workload in peers):
        return Ranking(min(peers, key=lambda workload: (workload.created, workload.key)), peers, finalists)
    return Ranking(None, peers, finalists)


def main_workload_by_account(workloads: Iterable[Workload]) -> dict[ServiceAccount, Workload]:
    """The workload to which each account's API requests are attributed.

    Of `acme-operator` and `acme-webhook` on one account, it is the first. An account with a tie is left out.
    """
    sharing = defaultdict(list)
    for workload in workloads:
        sharing[workload.account].append(workload)
    chosen = {}
    for account, members in sharing.items():
        first = members if len(members) == 1 else best(members, lambda each: (operator_likeness(each.key.name),))
        if len(first) == 1 and operator_likeness(first[0].key.name) != HELPER:
            chosen[account] = first[0]
    return chosen


def best(candidates: Iterable[Candidate], score: Callable[[Candidate], tuple[int, ...]]) -> list[Candidate]:
    """All the candidates that tie for the highest score."""
    scored = [(score(candidate), candidate) for candidate in candidates]
    top = max((points for points, _ in scored), default=None)
    return [candidate for points, candidate in scored if points == top]


def _outranks(one: RbacEvidence, other: RbacEvidence) -> bool:
    """Neither outranks the other if one has `widgets/status` in a namespace and the other has `*` cluster-wide."""
    return one != other and one.specificity >= other.specificity and one.cluster_wide >= other.cluster_wide


def _delegates_to(holder: CandidateGroup, other: CandidateGroup) -> bool:
    """Whether `holder` has its rights only in order to grant them: RBAC lets nobody grant more than they hold.

    The sign is a second operator that has, in some namespaces, equally exact rights to a small part of its kinds.
    """
    return (
        not other.evidence.cluster_wide
        and other.evidence.specificity >= max(holder.evidence.specificity, 2)
        and 2 * len(other.kinds) <= len(holder.kinds)
        and other.kinds < holder.kinds
        and all(operator_likeness(workload.key.name) == OPERATOR for workload in other.workloads)
    )
