"""Reads roles and bindings, to find the accounts that may operate a kind and to tell what an account may do."""

import asyncio
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from exporter.cli.why.gather.reader import Reader
from exporter.cli.why.objects import Json, Obj, key_of, maps, text
from exporter.cli.why.sources import Query
from exporter.kube.selection import BUILT_INS
from exporter.operators.rbac import CLUSTER_ROLE, CLUSTER_ROLE_BINDING, ROLE, ROLE_BINDING, USER_PREFIX
from exporter.operators.workloads import ServiceAccount
from exporter.state.values import find_all

SECTION = "Operator"

BUILT_IN = {key_of(each): each for each in BUILT_INS}
_EVERY_ACCOUNT = ("system:serviceaccounts", "system:authenticated")
_WRITES = frozenset({"create", "update", "patch", "*"})
_LIMIT = 10_000


@dataclass(frozen=True)
class Grant:
    """A binding, and the role that it names."""

    binding: Obj
    role: Obj

    @property
    def rules(self) -> list[Json]:
        return maps(self.role.body, "rules")

    def accounts(self) -> Iterator[ServiceAccount]:
        """The name `*` stands for every account of the namespace, and the namespace `*` for every namespace."""
        for subject in maps(self.binding.body, "subjects"):
            kind, name = text(subject, "kind"), text(subject, "name")
            if kind == "ServiceAccount":
                yield text(subject, "namespace") or self.binding.namespace, name
            elif kind == "User" and name.startswith(USER_PREFIX):
                namespace, _, account = name.removeprefix(USER_PREFIX).partition(":")
                yield namespace, account
            elif kind == "Group" and name in _EVERY_ACCOUNT:
                yield "*", "*"
            elif kind == "Group" and name.startswith("system:serviceaccounts:"):
                yield name.rpartition(":")[2], "*"

    def is_for(self, account: ServiceAccount) -> bool:
        return any(namespace in (account[0], "*") and name in (account[1], "*") for namespace, name in self.accounts())

    def groups(self) -> set[str]:
        return {text(group) for rule in self.rules for group in _listed(rule, "apiGroups")}

    def may_write(self, group: str) -> bool:
        rules = (rule for rule in self.rules if group in _listed(rule, "apiGroups"))
        return any(not _WRITES.isdisjoint(_listed(rule, "verbs")) for rule in rules)


@dataclass(frozen=True)
class Rbac:
    """The grants across the cluster, and those in some namespaces."""

    grants: list[Grant]
    # The namespaces in which every grant is known; "" is the cluster scope.
    known: frozenset[str]

    def allows(self, account: ServiceAccount, verb: str, group: str, resource: str, namespace: str) -> bool | None:
        """None if that cannot be told. A rule for some names only counts, since it may be for the right ones."""
        subresource = resource.partition("/")[2]
        spellings = {resource, "*", f"*/{subresource}"}
        for grant in self.grants:
            if grant.binding.namespace in ("", namespace) and grant.is_for(account):
                for rule in grant.rules:
                    wanted = (("verbs", {verb, "*"}), ("apiGroups", {group, "*"}), ("resources", spellings))
                    if all(not any_of.isdisjoint(_listed(rule, key)) for key, any_of in wanted):
                        return True
        return False if namespace in self.known else None


async def read_rbac(reader: Reader, namespaces: Iterable[str]) -> Rbac:
    scopes = ["", *sorted(set(namespaces) - {""})]
    queries = [
        Query(BUILT_IN[key], scope, limit=_LIMIT)
        for scope in scopes
        for key in ((ROLE, ROLE_BINDING) if scope else (CLUSTER_ROLE, CLUSTER_ROLE_BINDING))
    ]
    listings = await asyncio.gather(*(reader.select(SECTION, query) for query in queries))
    partial = {query.namespace for query, listing in zip(queries, listings, strict=True) if not listing.complete}
    if not all(listing.objects for listing in listings[:2]):
        # With ClusterRoles unseen, whoever has a Role would be taken for the operator.
        return Rbac([], frozenset())
    roles = {(role.namespace, role.name): role for listing in listings[::2] for role in listing.objects}
    grants = []
    for binding in (each for listing in listings[1::2] for each in listing.objects):
        namespace = binding.namespace if text(binding.body, "roleRef", "kind") == "Role" else ""
        if role := roles.get((namespace, text(binding.body, "roleRef", "name"))):
            grants.append(Grant(binding, role))
    return Rbac(grants, frozenset() if "" in partial else frozenset(scopes) - partial)


def _listed(rule: Json, key: str) -> list[str]:
    return [text(each) for each in find_all(rule, (key, "[]"))]
