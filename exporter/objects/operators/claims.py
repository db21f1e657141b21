"""For each custom kind, the workloads whose rights are an operator's."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from exporter.objects.operators.grants import Grants
from exporter.objects.operators.rights import ANY, Rights, combined
from exporter.objects.operators.workloads import Account, Workload, Workloads
from exporter.objects.records import Kind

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


class Claims:
    """Accounts that hold the same roles are weighed once, so that thousands of tenants cost little."""

    def __init__(self, grants: Grants, workloads: Workloads, kinds: Iterable[Kind]) -> None:
        self.by_kind: defaultdict[Kind, list[Claim]] = defaultdict(list)
        # Every workload that has a claim.
        self.claimants: list[Workload] = []
        # Those named in a binding that may write, whether or not anything runs as them.
        self.holders: set[Account] = set()

        groups: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for kind in kinds:
            groups[kind.resource.group][kind.resource.plural] = kind
        alike: defaultdict[frozenset[_Holding], list[Workload]] = defaultdict(list)
        for account, holdings in self._holdings(grants, workloads).items():
            alike[frozenset(holdings)] += workloads.running_as(account)
        for same_holdings, members in alike.items():
            evidence = dict(_weigh(same_holdings, groups))
            for kind, of_kind in evidence.items():
                self.by_kind[kind].append(Claim(of_kind, members))
            if evidence:
                self.claimants += members

    def _holdings(self, grants: Grants, workloads: Workloads) -> dict[Account, list[_Holding]]:
        holdings: dict[Account, list[_Holding]] = {}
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
                yield kinds[plural], Evidence(rights.may_watch(resource), personal, precision, cluster_wide)
