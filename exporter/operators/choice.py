"""Chooses a kind's operator from who writes its status, or else by rights and names, or declines to guess.

docs/operators.md lists the steps.
"""

from collections.abc import Collection
from typing import NamedTuple

from exporter.kube.model import Resource
from exporter.operators.candidates import ADMIN_RIGHTS
from exporter.operators.clues import Clues
from exporter.operators.names import (
    OPERATOR,
    group_words,
    is_named_after_product,
    kind_words,
    operator_likeness,
    telling_words,
    words,
)
from exporter.operators.ranking import Ranking, rank
from exporter.operators.signatures import is_called, workloads_behind
from exporter.operators.workloads import DAEMON_SET, Workload

# The shortest word that is taken for an abbreviation, as `net` is of `networking`.
_SHORTEST_ABBREVIATION = 3


class OperatorChoice(NamedTuple):
    """The outcome for one kind."""

    ranking: Ranking = Ranking()
    # The managers that were tied to the primary. Empty if it was chosen by its rights and name alone.
    managers: frozenset[str] = frozenset()


def choose_operator(kind: Resource, clues: Clues) -> OperatorChoice:
    writers = {manager: workloads_behind(manager, kind, clues) for manager in clues.managers}
    untied = {manager for manager, workloads in writers.items() if not workloads}
    if pool := {workload for workloads in writers.values() for workload in workloads}:
        ranking = _among_writers(kind, clues, pool, has_untied=bool(untied))
    elif any(telling_words(manager) and manager in clues.unused_accounts for manager in untied):
        # The writer is gone, and whoever else has the rights is a bystander.
        return OperatorChoice()
    else:
        ranking = _by_rights(kind, clues)
    if ranking.primary is None:
        ranking = _break_tie(kind, ranking, untied)
    if ranking.primary is None and clues.audited_accounts:
        # Last, because a replica of the exporter may get no audit events.
        everywhere = [group for group in (*clues.candidates, clues.admins) if group.evidence.cluster_wide]
        audited = [each for group in everywhere for each in group.workloads if each.account in clues.audited_accounts]
        by_audit = rank(kind, clues.groups_of(audited))
        ranking = by_audit if by_audit.primary else ranking
    primary = ranking.primary
    tied = frozenset(manager for manager, workloads in writers.items() if primary in workloads)
    if primary and any(_is_other_half(primary, other) for manager in tied for other in writers[manager]):
        return OperatorChoice(ranking._replace(primary=None))
    return OperatorChoice(ranking, tied)


def _among_writers(kind: Resource, clues: Clues, pool: set[Workload], *, has_untied: bool) -> Ranking:
    finalists = rank(kind, clues.candidates).finalists
    if has_untied:
        # An operator that writes as `manager` must not lose to a sidecar that signs with its name.
        pool = pool.union(finalists)
    elif all(_is_outside_admin(each, kind, clues) for each in pool):
        # Nor may the product's own operator lose to a backup tool that has restored every status.
        pool = pool.union(each for each in finalists if is_named_after_product(each.key.name, kind))
    ranking = rank(kind, clues.groups_of(pool))
    if len(pool) == 1 and not ranking.finalists and pool.isdisjoint(clues.admins.workloads):
        # It is named like a helper, but it is the one that does the work.
        return Ranking(next(iter(pool)), (), list(pool))
    return ranking


def _is_outside_admin(workload: Workload, kind: Resource, clues: Clues) -> bool:
    """Whether it has rights to everything, and neither a rule nor its name ties it to the kind."""
    (group,) = clues.groups_of([workload])
    return group.evidence == ADMIN_RIGHTS and not is_named_after_product(workload.key.name, kind)


def _by_rights(kind: Resource, clues: Clues) -> Ranking:
    if clues.managers and not clues.candidates:
        admins = [each for each in clues.admins.workloads if is_named_after_product(each.key.name, kind)]
        return rank(kind, clues.groups_of(admins))
    ranking = rank(kind, clues.candidates)
    if ranking.primary is None:
        return ranking
    primary, (own,) = ranking.primary, clues.groups_of([ranking.primary])
    equals = (group for group in clues.candidates if not group.evidence.is_weaker_than(own.evidence))
    others = (each for group in equals for each in group.workloads if each not in ranking.finalists)
    if rivals := [each for each in others if _is_as_likely(each, primary, kind, has_writers=bool(clues.managers))]:
        return Ranking(None, ranking.peers, [*ranking.finalists, *rivals])
    return ranking


def _is_as_likely(other: Workload, first: Workload, kind: Resource, *, has_writers: bool) -> bool:
    """Whether a workload with equal rights may well be the operator, although the name of the first ranks higher."""
    if other.account != first.account:
        # A node agent is given rights of its own to a status only if it writes some.
        return not has_writers and other.key.kind == DAEMON_SET != first.key.kind
    # Controllers on one account divide the kinds among them, and only a word of the kind itself says how.
    return operator_likeness(other.key.name) == OPERATOR and kind_words(kind).isdisjoint(words(first.key.name))


def _is_other_half(primary: Workload, other: Workload) -> bool:
    """Whether one program is deployed twice on one account, under names that suggest different jobs."""
    return (
        (other.account, other.key.kind) == (primary.account, primary.key.kind)
        and other.template.program == primary.template.program
        and operator_likeness(other.key.name) < operator_likeness(primary.key.name)
        and not telling_words(other.key.name) <= telling_words(primary.key.name)
    )


def _break_tie(kind: Resource, ranking: Ranking, managers: Collection[str]) -> Ranking:
    """A common name such as `controller` can still tell apart the few workloads that are level on all else."""
    runs = [each for each in ranking.finalists if any(is_called(each, manager) for manager in managers)]
    if len(runs) > 1:
        runs = [each for each in runs if each.key.name in managers]
    if len(runs) != 1:
        return ranking
    # The binary of `net-acme-controller` may be called `controller` too, and its name hints at `networking`.
    rivals_words = {word for each in ranking.finalists for word in telling_words(each.key.name)}
    hints = [word for word in rivals_words - set(words(runs[0].key.name)) if len(word) >= _SHORTEST_ABBREVIATION]
    hinted = any(word.startswith(tuple(hints)) for word in group_words(kind) | kind_words(kind))
    return ranking if hinted else Ranking(runs[0], ranking.peers, runs)
