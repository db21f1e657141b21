"""Reduces a role's rules to what can mark it as an operator's: which custom resources it may write and watch."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from msgspec import Raw, Struct

from exporter.common.api_groups import may_be_custom
from exporter.kube.model import Resource
from exporter.operators.parts import PartReader

ANY = "*"
_WRITE_VERBS = frozenset({"update", "patch", ANY})
_WATCH_VERBS = frozenset({"watch", ANY})

# An API group and a resource, as a rule spells them.
GroupResource = tuple[str, str]


class Permissions(NamedTuple):
    """The custom resources that one role, or several together, may write and may watch."""

    writes: frozenset[GroupResource]
    watches: frozenset[GroupResource]
    # A rule allows writing and watching `*` in every API group, as cluster-admin does. That alone marks no operator.
    unlimited: bool = False

    @property
    def may_write(self) -> bool:
        return bool(self.writes) or self.unlimited

    def may_watch(self, kind: Resource) -> bool:
        return any((group, name) in self.watches for group in (kind.group, ANY) for name in (kind.plural, ANY))

    def specificity(self, kind: Resource) -> int | None:
        """How exactly the rules name what the kind's operator needs, from 0 to 3. None if they are not enough.

        `widgets/status` scores 2, `*/status` 1, and `*` or `widgets` 0. `widgets/finalizers` adds 1.
        """
        group, plural, writes = kind.group, kind.plural, self.writes
        status = 2 if (group, f"{plural}/status") in writes else int((group, "*/status") in writes)
        if kind.status_subresource:
            qualifies = bool(status) or (group, ANY) in writes
        else:
            qualifies = ((group, plural) in writes or (group, ANY) in writes) and self.may_watch(kind)
        return status + ((group, f"{plural}/finalizers") in writes) if qualifies else None

    def written_plurals(self) -> dict[str, set[str]]:
        """The resources that may be written, by API group and without subresources. `*` is all of a group's."""
        plurals = defaultdict(set)
        for group, resource in self.writes:
            plurals[group].add(resource.partition("/")[0])
        return plurals


class _PolicyRule(Struct, frozen=True, rename="camel"):
    """One entry of a Role's or ClusterRole's `rules`."""

    api_groups: tuple[str | None, ...] | None = None
    resources: tuple[str | None, ...] | None = None
    resource_names: tuple[str | None, ...] | None = None
    verbs: tuple[str | None, ...] | None = None


_RULES = PartReader("a role's rules", tuple[_PolicyRule | None, ...], ())


def read_permissions(rules: Raw | None) -> Permissions | None:
    """None for a role that says nothing of custom kinds."""
    writes: set[GroupResource] = set()
    watches: set[GroupResource] = set()
    unlimited = False
    for rule in _RULES.read(rules):
        # A rule with resourceNames is for one instance, such as a database's sidecar that reports its own status.
        if rule is None or rule.resource_names or not rule.verbs:
            continue
        groups = [group for group in rule.api_groups or () if group and (group == ANY or may_be_custom(group))]
        targets = [(group, resource) for group in groups for resource in rule.resources or () if resource]
        if not _WRITE_VERBS.isdisjoint(rule.verbs):
            # Whoever may write every group is an administrator or a GitOps tool.
            writes.update(target for target in targets if target[0] != ANY)
        if not _WATCH_VERBS.isdisjoint(rule.verbs):
            watches.update(targets)
            unlimited |= (ANY, ANY) in targets and not _WRITE_VERBS.isdisjoint(rule.verbs)
    return _interned(Permissions(frozenset(writes), frozenset(watches), unlimited)) if writes or watches else None


def combined(several: Iterable[Permissions]) -> Permissions:
    nothing: frozenset[GroupResource] = frozenset()
    each = list(several)
    writes, watches = nothing.union(*(one.writes for one in each)), nothing.union(*(one.watches for one in each))
    return Permissions(writes, watches, any(one.unlimited for one in each))


@lru_cache(maxsize=1024)
def _interned(permissions: Permissions) -> Permissions:
    """One shared copy of equal values, to save memory where every tenant's namespace has the same Role."""
    return permissions
