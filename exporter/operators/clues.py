"""The input of the choice of one kind's operator."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from exporter.operators.candidates import CandidateGroup
from exporter.operators.workloads import ServiceAccount, Workload, WorkloadKey


class Clues(NamedTuple):
    """Everything that is known about who may operate one kind."""

    # The workloads whose rules name the kind's API group.
    candidates: Sequence[CandidateGroup]
    # Those with rights to everything. That alone marks no operator: GitOps and backup tools have them too.
    admins: CandidateGroup
    # Operators that are called exactly as one of the managers, whatever their rights.
    namesakes: CandidateGroup
    # The regular writers of the kind's status.
    managers: frozenset[str]
    # The managers that write the Leases which each workload's Pods hold.
    lease_managers: Mapping[WorkloadKey, Collection[str]]
    audited_accounts: Collection[ServiceAccount]
    # The names of the accounts that may write some custom kind, and that no workload runs as.
    unused_accounts: Collection[str]

    def groups_of(self, wanted: Iterable[Workload]) -> list[CandidateGroup]:
        """The wanted workloads, each in the group with the best evidence that it has."""
        left, groups = set(wanted), []
        for group in (*self.candidates, self.admins, self.namesakes):
            if members := [workload for workload in group.workloads if workload in left]:
                groups.append(group._replace(workloads=members))
                left.difference_update(members)
        return groups
