"""Finds the workloads that could be each custom kind's operator, by joining RBAC with what runs as each account."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from exporter.objects.records import Kind
from exporter.operators.permissions import ANY, Permissions, combined
from exporter.operators.rbac import RbacStore
from exporter.operators.workloads import ServiceAccount, Workload, WorkloadStore

# A role as one account has it: its permissions, whether they hold cluster-wide, and whether the binding names the
# account itself rather than a group.
_BoundRole = tuple[Permissions, bool, bool]
_RoleSet = frozenset[_BoundRole]


class RbacEvidence(NamedTuple):
    """How strongly an account's permissions suggest that it operates one kind."""

    may_watch: bool
    # A binding names the account itself, and not just the group of its namespace.
    bound_by_name: bool
    # See `Permissions.specificity`.
    specificity: int
    cluster_wide: bool

    def is_weaker_than(self, other: "RbacEvidence") -> bool:
        """Whether it lacks anything that the other has."""
        return any(mine < theirs for mine, theirs in zip(self, other, strict=True))


# For workloads that no rule ties to the kind, and that only its writers can point to.
ADMIN_RIGHTS = RbacEvidence(may_watch=True, bound_by_name=True, specificity=-1, cluster_wide=True)
NO_RIGHTS = RbacEvidence(may_watch=False, bound_by_name=False, specificity=-2, cluster_wide=False)


class CandidateGroup(NamedTuple):
    """Workloads that could be one kind's operator, all on the same evidence."""

    evidence: RbacEvidence
    workloads: list[Workload]
    # Every kind that they could operate.
    kinds: frozenset[Kind] = frozenset()


class _SameRoleWorkloads(NamedTuple):
    """Workloads whose accounts have the same roles. Those are evaluated once, so thousands of tenants cost little."""

    workloads: list[Workload]
    candidate_for: dict[Kind, CandidateGroup]


class CandidateIndex:
    """The workloads that could be an operator, indexed by kind. When the set of kinds changes, build a new index."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        # The accounts that are bound to a role that may write, whether or not anything runs as them.
        self.writer_accounts: set[ServiceAccount] = set()
        # The workloads that may write and watch everything in the cluster.
        self.admins = CandidateGroup(ADMIN_RIGHTS, [])
        self._by_roles: dict[_RoleSet, _SameRoleWorkloads] = {}
        self._by_kind: defaultdict[Kind, dict[_RoleSet, CandidateGroup]] = defaultdict(dict)
        # By API group, then by plural, as RBAC rules name them.
        self._kinds: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for kind in kinds:
            self._kinds[kind.resource.group][kind.resource.plural] = kind

    def for_kind(self, kind: Kind) -> Iterable[CandidateGroup]:
        return self._by_kind.get(kind, {}).values()

    def all_workloads(self) -> list[Workload]:
        """Every workload that is a candidate for at least one kind."""
        return [workload for each in self._by_roles.values() if each.candidate_for for workload in each.workloads]

    def kinds_of(self, workloads: Iterable[Workload]) -> set[Kind]:
        """The kinds that any of these workloads could operate."""
        wanted = set(workloads)
        if not wanted.isdisjoint(self.admins.workloads):
            return self._all_kinds()
        sharing = (each for each in self._by_roles.values() if not wanted.isdisjoint(each.workloads))
        return {kind for each in sharing for kind in each.candidate_for}

    def update(self, rbac: RbacStore, workloads: WorkloadStore) -> set[Kind]:
        """Catches up with the two stores, and returns the kinds whose candidates changed."""
        latest: defaultdict[_RoleSet, list[Workload]] = defaultdict(list)
        for account, bound_roles in self._roles_by_account(rbac, workloads).items():
            latest[frozenset(bound_roles)] += workloads.running_as(account)
        changed: set[Kind] = set()
        for roles in self._by_roles.keys() - latest.keys():
            for kind in self._by_roles.pop(roles).candidate_for:
                del self._by_kind[kind][roles]
                changed.add(kind)
        for roles, members in latest.items():
            known = self._by_roles.get(roles)
            if known is None:
                evidence = dict(_evaluate(roles, self._kinds))
                kinds = frozenset(evidence)
                groups = {kind: CandidateGroup(each, members, kinds) for kind, each in evidence.items()}
                self._by_roles[roles] = _SameRoleWorkloads(members, groups)
                for kind, group in groups.items():
                    self._by_kind[kind][roles] = group
                changed.update(groups)
            elif known.workloads != members:
                # In place, because each of its CandidateGroups refers to this same list.
                known.workloads[:] = members
                changed.update(known.candidate_for)
        admins = [workload for roles, members in latest.items() if _are_unlimited(roles) for workload in members]
        if set(admins) != set(self.admins.workloads):
            self.admins.workloads[:] = admins
            return self._all_kinds()
        return changed

    def _all_kinds(self) -> set[Kind]:
        return {kind for of_group in self._kinds.values() for kind in of_group.values()}

    def _roles_by_account(self, rbac: RbacStore, workloads: WorkloadStore) -> dict[ServiceAccount, list[_BoundRole]]:
        """The roles of each account that may write and that a workload runs as. Also refills `writer_accounts`."""
        roles: dict[ServiceAccount, list[_BoundRole]] = {}
        self.writer_accounts.clear()
        # Roles that write come first: a read-only role matters only to an account that also has one of those.
        for writing in (True, False):
            for subject, permissions, binding_namespace in rbac.bound_roles(writing=writing):
                namespace, name = subject
                if writing:
                    self.writer_accounts.add(subject)
                in_use = workloads.by_namespace.get(namespace, {})
                for account in [(namespace, each) for each in in_use] if name == ANY else (subject,):
                    if account in roles or (writing and account[1] in in_use):
                        roles.setdefault(account, []).append((permissions, not binding_namespace, name != ANY))
        return roles


def _are_unlimited(roles: _RoleSet) -> bool:
    return any(permissions.unlimited and cluster_wide for permissions, cluster_wide, _ in roles)


def _evaluate(roles: _RoleSet, all_kinds: Mapping[str, Mapping[str, Kind]]) -> Iterator[tuple[Kind, RbacEvidence]]:
    """The kinds that an account with these roles could be the operator of."""
    in_some_namespace = combined(permissions for permissions, _, _ in roles)
    in_whole_cluster = combined(permissions for permissions, cluster_wide, _ in roles if cluster_wide)
    granted_by_name = combined(permissions for permissions, _, by_name in roles if by_name)
    for group, plurals in in_some_namespace.written_plurals().items():
        kinds = all_kinds.get(group, {})
        for plural in kinds.keys() if ANY in plurals else plurals & kinds.keys():
            resource = kinds[plural].resource
            # A RoleBinding grants nothing on a cluster-scoped kind.
            permissions = in_some_namespace if resource.namespaced else in_whole_cluster
            if (specificity := permissions.specificity(resource)) is not None:
                by_name = granted_by_name.specificity(resource) is not None
                cluster_wide = in_whole_cluster.specificity(resource) is not None
                # Without a status subresource many may write the kind, and only their scope tells them apart. So an
                # account whose Role names the kind counts as cluster-wide if it also has `*` on `*` everywhere.
                cluster_wide |= in_whole_cluster.unlimited and not resource.status_subresource
                yield kinds[plural], RbacEvidence(permissions.may_watch(resource), by_name, specificity, cluster_wide)
