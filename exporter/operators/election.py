"""Chooses among the workloads that may operate a kind.

Only RBAC, names and creation times count: never Pods, replicas or the order of events. So every replica of the
exporter chooses alike, and an operator that is down stays the operator.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from exporter.kube.model import Resource
from exporter.operators.claims import Claim, Evidence
from exporter.operators.workloads import Account, Workload

Candidate = TypeVar("Candidate")

# Rights that more workloads than this hold alike point at none of them.
CROWD = 20

_OPERATOR_WORDS = frozenset({"operator", "controller", "controllers", "manager", "reconciler"})
_HELPER_WORDS = frozenset(
    {"webhook", "webhooks", "admission", "cainjector", "ui", "dashboard", "console", "backup", "exporter", "metrics"}
)
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")


class Outcome(NamedTuple):
    primary: Workload | None = None
    # Those that the rules name for the kind's status, and that nothing ranks below another.
    peers: Sequence[Workload] = ()


def elect(kind: Resource, claims: Sequence[Claim]) -> Outcome:
    kind_words = _words_of_kind(kind.group, kind.kind)
    standing = [claim for claim in claims if not _only_helpers(claim.workloads, kind_words)]
    standing = _best(standing, lambda claim: (claim.evidence.watches, claim.evidence.personal))
    all_evidence = {claim.evidence for claim in standing}
    standing = [claim for claim in standing if not any(_outranks(other, claim.evidence) for other in all_evidence)]
    if sum(len(claim.workloads) for claim in standing) > CROWD:
        return Outcome()

    evidence = {workload: claim.evidence for claim in standing for workload in claim.workloads}
    finalists = _best(evidence, lambda workload: _fit(workload, kind_words))
    pointed = [workload for workload in finalists if evidence[workload].precision and evidence[workload].personal]
    peers = [workload for workload in pointed if sum(other.account == workload.account for other in finalists) == 1]
    if len(finalists) == 1:
        return Outcome(finalists[0], peers)
    # Peers that each serve namespaces of their own are not each other's objects' operator.
    if peers == finalists and all(evidence[workload].cluster_wide for workload in peers):
        return Outcome(min(peers, key=lambda workload: (workload.created, workload.key), default=None), peers)
    return Outcome(None, peers)


def spokesmen(workloads: Iterable[Workload]) -> dict[Account, Workload]:
    """For each account, the workload that its requests are put down to, where one stands out."""
    sharing = defaultdict(list)
    for workload in workloads:
        sharing[workload.account].append(workload)
    chosen = {}
    for account, members in sharing.items():
        best = members if len(members) == 1 else _best(members, lambda workload: (_calling(workload.key.name),))
        if len(best) == 1 and _calling(best[0].key.name) >= 0:
            chosen[account] = best[0]
    return chosen


def _outranks(one: Evidence, other: Evidence) -> bool:
    """Pointed rules in one namespace and vague ones everywhere leave it open."""
    return one != other and one.precision >= other.precision and one.cluster_wide >= other.cluster_wide


def _only_helpers(workloads: Sequence[Workload], kind_words: frozenset[str]) -> bool:
    return all(_calling(workload.key.name, kind_words) < 0 for workload in workloads)


def _fit(workload: Workload, kind_words: frozenset[str]) -> tuple[int, int]:
    name = workload.key.name
    return _calling(name, kind_words), len(kind_words.intersection(_words(name)))


def _calling(name: str, kind_words: frozenset[str] = frozenset()) -> int:
    """1 for an operator's name, -1 for a helper's. The last word decides: backup-operator, operator-webhook."""
    for word in reversed(_words(name)):
        if word in _OPERATOR_WORDS:
            return 1
        if word in _HELPER_WORDS and word not in kind_words:
            return -1
    return 0


def _best(candidates: Iterable[Candidate], score: Callable[[Candidate], tuple[int, ...]]) -> list[Candidate]:
    scored = [(score(candidate), candidate) for candidate in candidates]
    top = max((points for points, _ in scored), default=None)
    return [candidate for points, candidate in scored if points == top]


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def _words_of_kind(group: str, kind: str) -> frozenset[str]:
    return frozenset((*_words(group.rpartition(".")[0]), *_words(kind), kind.lower()))
