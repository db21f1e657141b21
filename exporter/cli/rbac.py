"""The `rbac` command: the least rights that an exporter with these flags needs on this cluster, as roles to apply."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import yaml
from msgspec import Struct

from exporter.cli.flags import PROGRAM
from exporter.cli.output import print_lines, warn
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.config import Config
from exporter.config.canary import Canary
from exporter.daemon.unmatched import unmatched_kind_names
from exporter.kube.catalog import CrdIndex
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.collection import Collection
from exporter.kube.credentials import Credentials
from exporter.kube.discovery import discover
from exporter.kube.failures import Failure, Reason
from exporter.kube.guard import GuardedSink
from exporter.kube.listing import Lister
from exporter.kube.model import Resource
from exporter.kube.selection import CRDS, Selection
from exporter.kube.slots import ListSlots

_RBAC = "rbac.authorization.k8s.io"

Rule = dict[str, list[str]]
# By namespace; "" is the whole cluster.
Roles = dict[str, list[Rule]]


class Release(Struct, frozen=True):
    """The Helm release to grant the rights to. The plain manifests count as one too."""

    name: str
    namespace: str
    service_account: str | None = None

    @property
    def full_name(self) -> str:
        """What the chart calls its objects."""
        return self.name if PROGRAM in self.name else f"{self.name}-{PROGRAM}"

    @property
    def account(self) -> str:
        return self.service_account or self.full_name


class _ClusterKinds(NamedTuple):
    """The cluster's custom kinds, found the way that the exporter will find them."""

    selected: list[Resource]
    # The group and kind of each, selected or not. None if they are not all known.
    served: list[tuple[str, str]] | None


def print_roles(credentials: Credentials, selection: Selection, config: Config, release: Release) -> int:
    kinds, lacks_account = asyncio.run(_look_up(credentials, selection, release))
    roles = roles_for(selection, kinds.selected, config.canaries)
    print_lines(yaml.safe_dump_all(_manifests(roles, release), sort_keys=False, explicit_start=True).splitlines())
    for warning in unmatched_kind_names(config, selection, kinds.served):
        warn(warning)
    if lacks_account:
        # kubectl would bind it all the same, and report success.
        missing = f"there is no ServiceAccount {release.account} in the namespace {release.namespace}"
        advice = "if the exporter is installed elsewhere, pass --release-namespace, --release or --service-account"
        warn(f"{missing}: {advice}")
    return 0


def print_values(credentials: Credentials, selection: Selection, config: Config, release: Release) -> int:
    """Only the custom kinds: the chart grants the built-in ones by its `config`."""
    kinds, _ = asyncio.run(_look_up(credentials, selection, release))
    values: dict[str, object] = {"resources": sorted(f"{kind.plural}.{kind.group}" for kind in kinds.selected)}
    watched = [*selection.built_ins(), *kinds.selected]
    patched = [_kind_of(each, watched, selection, f"canaries[{number}]") for number, each in enumerate(config.canaries)]
    if plurals := {kind.name: kind.plural for kind in patched if kind.custom}:
        values["plurals"] = plurals
    print_lines(yaml.safe_dump({"rbac": values}, sort_keys=False).splitlines())
    for warning in unmatched_kind_names(config, selection, kinds.served):
        warn(warning)
    return 0


def roles_for(selection: Selection, custom: Iterable[Resource], canaries: Sequence[Canary]) -> Roles:
    """Every kind is granted by name: a CRD can share its group with built-in kinds or an aggregated API."""
    watched = [*selection.built_ins(), *custom]
    plurals = defaultdict(set)
    for resource in watched if selection.namespaces else (*watched, CRDS):
        plurals[resource.group].add(resource.plural)
    roles = {
        scope: [
            {"apiGroups": [group], "resources": sorted(plurals[group]), "verbs": ["list", "watch"]}
            for group in sorted(plurals)
        ]
        for scope in selection.scopes
    }
    for number, canary in enumerate(canaries):
        kind = _kind_of(canary, watched, selection, f"canaries[{number}]")
        roles.setdefault(canary.namespace, []).append(
            {"apiGroups": [kind.group], "resources": [kind.plural], "resourceNames": [canary.name], "verbs": ["patch"]}
        )
    return roles


def _kind_of(canary: Canary, watched: Sequence[Resource], selection: Selection, key: str) -> Resource:
    kind = next((each for each in watched if each.name.lower() == canary.kind.lower()), None)
    if kind is None:
        raise UserError(f"{key}: {printable(canary.kind)} is not among the kinds that are watched on this cluster")
    if kind.namespaced != bool(canary.namespace):
        raise UserError(f"{key}: {kind.name} needs {'a' if kind.namespaced else 'no'} namespace")
    if selection.namespaces and canary.namespace not in selection.namespaces:
        raise UserError(f"{key}: the namespace {printable(canary.namespace)} is not watched")
    return kind


def _manifests(roles: Roles, release: Release) -> Iterator[dict[str, Any]]:
    # Not the name of the chart's own role, so neither Helm nor kubectl undoes the other.
    name = f"{release.full_name}:{release.namespace}:granted"

    def head(kind: str, namespace: str) -> dict[str, Any]:
        # Without the instance label, by which a GitOps tool would claim the object and prune it.
        labels = {"app.kubernetes.io/name": PROGRAM}
        place = {"namespace": namespace} if namespace else {}
        return {"apiVersion": f"{_RBAC}/v1", "kind": kind, "metadata": {"name": name, **place, "labels": labels}}

    for namespace, rules in roles.items():
        kind = "Role" if namespace else "ClusterRole"
        yield head(kind, namespace) | {"rules": rules}
        yield head(f"{kind}Binding", namespace) | {
            "roleRef": {"apiGroup": _RBAC, "kind": kind, "name": name},
            "subjects": [{"kind": "ServiceAccount", "name": release.account, "namespace": release.namespace}],
        }


async def _look_up(credentials: Credentials, selection: Selection, release: Release) -> tuple[_ClusterKinds, bool]:
    """The custom kinds, and whether the exporter's ServiceAccount is absent."""
    try:
        async with ApiClient(credentials, ServerClock()) as client:
            kinds = await (_from_discovery if selection.namespaces else _from_crds)(client, selection)
            return kinds, await _lacks_account(client, release)
    except Failure as failure:
        if failure.reason is Reason.FORBIDDEN and not selection.namespaces:
            raise UserError("you may not list CRDs: ask a cluster admin, or pass --namespaces") from None
        raise UserError(f"cannot find the cluster's custom kinds: {failure.detail} ({failure.reason})") from None


async def _lacks_account(client: ApiClient, release: Release) -> bool:
    try:
        await client.request("GET", f"/api/v1/namespaces/{release.namespace}/serviceaccounts/{release.account}")
    except Failure as failure:
        # Whoever may not look simply gets no hint.
        return failure.reason is Reason.NOT_FOUND
    return False


async def _from_crds(client: ApiClient, selection: Selection) -> _ClusterKinds:
    index = CrdIndex(selection, changed=lambda: None, contact=lambda: None)
    slots = ListSlots(client.timings.slot_patience)
    await Lister(client, Collection(CRDS), GuardedSink(index, CRDS.name), slots).list_all()
    return _ClusterKinds([each.resource for each in index.definitions.values()], list((index.served or {}).values()))


async def _from_discovery(client: ApiClient, selection: Selection) -> _ClusterKinds:
    served, silent_groups = await discover(client)
    for group in sorted(silent_groups):
        warn(f"{printable(group)} is left out of the role")
    best = [versions[0] for versions in served.values()]
    names = None if silent_groups else [(resource.group, resource.kind) for resource in best]
    return _ClusterKinds(list(filter(selection.wants, best)), names)
