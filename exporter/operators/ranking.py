"""Several workloads often have permission to operate a kind. This chooses among them, or declines to guess.

Only RBAC, names and creation times count: never Pods, replicas or the order of events. So every replica of the
exporter chooses alike, and an operator that is down stays the operator. docs/operators.md lists the steps.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from exporter.kube.model import Resource
from exporter.operators.candidates import CandidateGroup, RbacEvidence
from exporter.operators.workloads import ServiceAccount, Workload

Candidate = TypeVar("Candidate")

# Permissions that more workloads than this share, such as a role given to every tenant, identify none of them.
MAX_TIED_WORKLOADS = 20

_OPERATOR_WORDS = frozenset({"operator", "controller", "controllers", "manager", "reconciler"})
# A helper is installed beside an operator, often with the same permissions, and reconciles nothing.
_HELPER_WORDS = frozenset(
    {"webhook", "webhooks", "admission", "cainjector", "ui", "dashboard", "console", "backup", "exporter", "metrics"}
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")


class OperatorChoice(NamedTuple):
    """The workload chosen as one kind's operator, if any, and those that are just as likely to operate it."""

    primary: Workload | None = None
    # The best-ranked workloads that have an account of their own and a rule for the kind's status or finalizers,
    # such as one copy of the operator for each tenant. The primary may be among them.
    peers: Sequence[Workload] = ()


def choose_operator(kind: Resource, candidates: Sequence[CandidateGroup]) -> OperatorChoice:
    kind_words = _words_of_kind(kind.group, kind.kind)
    groups = [group for group in candidates if not _only_helpers(group.workloads, kind_words)]
    groups = _best(groups, lambda group: (group.evidence.may_watch, group.evidence.bound_by_name))
    all_evidence = {group.evidence for group in groups}
    groups = [group for group in groups if not any(_outranks(other, group.evidence) for other in all_evidence)]
    if sum(len(group.workloads) for group in groups) > MAX_TIED_WORKLOADS:
        return OperatorChoice()

    evidence = {workload: group.evidence for group in groups for workload in group.workloads}
    finalists = _best(evidence, lambda workload: _name_score(workload, kind_words))
    specific = [each for each in finalists if evidence[each].specificity and evidence[each].bound_by_name]
    peers = [workload for workload in specific if sum(other.account == workload.account for other in finalists) == 1]
    if len(finalists) == 1:
        return OperatorChoice(finalists[0], peers)
    # The oldest peer wins only if all are cluster-wide. Where each serves its own namespace, naming one would blame
    # it for the objects of the others.
    if peers == finalists and all(evidence[workload].cluster_wide for workload in peers):
        return OperatorChoice(min(peers, key=lambda workload: (workload.created, workload.key), default=None), peers)
    return OperatorChoice(None, peers)


def main_workload_by_account(workloads: Iterable[Workload]) -> dict[ServiceAccount, Workload]:
    """The workload to which each account's API requests are attributed.

    Of `acme-operator` and `acme-webhook` on one account, it is the first. An account with a tie is left out.
    """
    sharing = defaultdict(list)
    for workload in workloads:
        sharing[workload.account].append(workload)
    chosen = {}
    for account, members in sharing.items():
        best = members if len(members) == 1 else _best(members, lambda each: (_operator_likeness(each.key.name),))
        if len(best) == 1 and _operator_likeness(best[0].key.name) >= 0:
            chosen[account] = best[0]
    return chosen


def _outranks(one: RbacEvidence, other: RbacEvidence) -> bool:
    """Neither outranks the other if one has `widgets/status` in a namespace and the other has `*` cluster-wide."""
    return one != other and one.specificity >= other.specificity and one.cluster_wide >= other.cluster_wide


def _only_helpers(workloads: Sequence[Workload], kind_words: frozenset[str]) -> bool:
    return all(_operator_likeness(workload.key.name, kind_words) < 0 for workload in workloads)


def _name_score(workload: Workload, kind_words: frozenset[str]) -> tuple[int, int]:
    """First whether the name is an operator's, then how many words it shares with the kind and its API group."""
    name = workload.key.name
    return _operator_likeness(name, kind_words), len(kind_words.intersection(_words(name)))


def _operator_likeness(name: str, kind_words: frozenset[str] = frozenset()) -> int:
    """1 for an operator's name, -1 for a helper's, 0 for neither.

    The last known word decides: `backup-operator` is an operator and `operator-webhook` a helper. A word of the kind
    itself marks no helper: `acme-backup` may well operate the kind Backup.
    """
    for word in reversed(_words(name)):
        if word in _OPERATOR_WORDS:
            return 1
        if word in _HELPER_WORDS and word not in kind_words:
            return -1
    return 0


def _best(candidates: Iterable[Candidate], score: Callable[[Candidate], tuple[int, ...]]) -> list[Candidate]:
    """All the candidates that tie for the highest score."""
    scored = [(score(candidate), candidate) for candidate in candidates]
    top = max((points for points, _ in scored), default=None)
    return [candidate for points, candidate in scored if points == top]


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def _words_of_kind(group: str, kind: str) -> frozenset[str]:
    """HelmRelease in `acme.io` gives acme, helm, release and helmrelease."""
    return frozenset((*_words(group.rpartition(".")[0]), *_words(kind), kind.lower()))
