"""For each custom kind, the workloads whose rights are an operator's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from exporter.objects.records import Kind
from exporter.operators.grants import Grants
from exporter.operators.rights import ANY, Rights, combined
from exporter.operators.workloads import Account, Workload, Workloads

# A role's rights, whether they hold in every namespace, and whether the binding names the account itself.
_Holding = tuple[Rights, bool, bool]


class Evidence(NamedTuple):
    watches: bool
    personal: bool
    precision: int
    cluster_wide: bool


class Claim(NamedTuple):
    evidence: Evidence
    workloads: list[Workload]


class _Cohort(NamedTuple):
    """The workloads whose accounts hold the same roles. They are weighed once, so thousands of tenants cost little."""

    workloads: list[Workload]
    claims: dict[Kind, Claim]


class Claims:
    """For a fixed set of kinds."""

    def __init__(self, kinds: Iterable[Kind]) -> None:
        # Those named in a binding that may write, whether or not anything runs as them.
        self.holders: set[Account] = set()
        self._cohorts: dict[frozenset[_Holding], _Cohort] = {}
        self._by_kind: defaultdict[Kind, dict[frozenset[_Holding], Claim]] = defaultdict(dict)
        self._groups: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for kind in kinds:
            self._groups[kind.resource.group][kind.resource.plural] = kind

    def to(self, kind: Kind) -> Iterable[Claim]:
        return self._by_kind[kind].values()

    def claimants(self) -> list[Workload]:
        return [workload for cohort in self._cohorts.values() if cohort.claims for workload in cohort.workloads]

    def update(self, grants: Grants, workloads: Workloads) -> set[Kind]:
        """Returns the kinds whose claims changed."""
        alike: defaultdict[frozenset[_Holding], list[Workload]] = defaultdict(list)
        for account, held in self._holdings(grants, workloads).items():
            alike[frozenset(held)] += workloads.running_as(account)
        changed: set[Kind] = set()
        for holdings in self._cohorts.keys() - alike.keys():
            for kind in self._cohorts.pop(holdings).claims:
                del self._by_kind[kind][holdings]
                changed.add(kind)
        for holdings, members in alike.items():
            cohort = self._cohorts.get(holdings)
            if cohort is None:
                claims = {kind: Claim(evidence, members) for kind, evidence in _weigh(holdings, self._groups)}
                self._cohorts[holdings] = _Cohort(members, claims)
                for kind, claim in claims.items():
                    self._by_kind[kind][holdings] = claim
                changed.update(claims)
            elif cohort.workloads != members:
                # In place: its claims share the list.
                cohort.workloads[:] = members
                changed.update(cohort.claims)
        return changed

    def _holdings(self, grants: Grants, workloads: Workloads) -> dict[Account, list[_Holding]]:
        holdings: dict[Account, list[_Holding]] = {}
        self.holders.clear()
        for writing in (True, False):
            for holder, rights, scope in grants.held(writing=writing):
                namespace, name = holder
                if writing:
                    self.holders.add(holder)
                in_use = workloads.by_namespace.get(namespace, {})
                for account in [(namespace, each) for each in in_use] if name == ANY else (holder,):
                    if account in holdings or (writing and account[1] in in_use):
                        holdings.setdefault(account, []).append((rights, not scope, name != ANY))
        return holdings


def _weigh(holdings: frozenset[_Holding], groups: Mapping[str, Mapping[str, Kind]]) -> Iterator[tuple[Kind, Evidence]]:
    anywhere = combined(rights for rights, _, _ in holdings)
    everywhere = combined(rights for rights, cluster_wide, _ in holdings if cluster_wide)
    own = combined(rights for rights, _, personal in holdings if personal)
    for group, plurals in anywhere.written_plurals().items():
        kinds = groups.get(group, {})
        for plural in kinds.keys() if ANY in plurals else plurals & kinds.keys():
            resource = kinds[plural].resource
            # A RoleBinding gives no right to a cluster-scoped kind.
            rights = anywhere if resource.namespaced else everywhere
            if (precision := rights.precision(resource)) is not None:
                personal, cluster_wide = (some.precision(resource) is not None for some in (own, everywhere))
                # Without a status subresource many may write the kind, and only their reach tells them apart.
                cluster_wide |= everywhere.unlimited and not resource.status_subresource
                yield kinds[plural], Evidence(rights.may_watch(resource), personal, precision, cluster_wide)
