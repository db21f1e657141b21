"""What a role's rules say about custom kinds."""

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
Target = tuple[str, str]


class Rights(NamedTuple):
    writes: frozenset[Target]
    watches: frozenset[Target]
    # To write and watch everything. That makes no operator, but says how far one's reach goes.
    unlimited: bool = False

    def may_watch(self, kind: Resource) -> bool:
        return any((group, name) in self.watches for group in (kind.group, ANY) for name in (kind.plural, ANY))

    def precision(self, kind: Resource) -> int | None:
        """How pointedly these rights are those of the kind's operator, from 0 to 3; None if they are not."""
        group, plural, writes = kind.group, kind.plural, self.writes
        status = 2 if (group, f"{plural}/status") in writes else int((group, "*/status") in writes)
        if kind.status_subresource:
            qualifies = bool(status) or (group, ANY) in writes
        else:
            qualifies = ((group, plural) in writes or (group, ANY) in writes) and self.may_watch(kind)
        return status + ((group, f"{plural}/finalizers") in writes) if qualifies else None

    def written_plurals(self) -> dict[str, set[str]]:
        """By API group; `*` stands for all of its kinds."""
        plurals = defaultdict(set)
        for group, resource in self.writes:
            plurals[group].add(resource.partition("/")[0])
        return plurals


class _Rule(Struct, frozen=True, rename="camel"):
    api_groups: tuple[str | None, ...] | None = None
    resources: tuple[str | None, ...] | None = None
    resource_names: tuple[str | None, ...] | None = None
    verbs: tuple[str | None, ...] | None = None


_RULES = PartReader(tuple[_Rule | None, ...], ())


def read_rights(rules: Raw | None) -> Rights | None:
    """None for a role that says nothing of custom kinds."""
    writes: set[Target] = set()
    watches: set[Target] = set()
    unlimited = False
    for rule in _RULES.read(rules):
        # Rights to named objects are those of an instance's own agent.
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
    return _shared(Rights(frozenset(writes), frozenset(watches), unlimited)) if writes or watches else None


def combined(several: Iterable[Rights]) -> Rights:
    nothing: frozenset[Target] = frozenset()
    each = list(several)
    writes, watches = nothing.union(*(one.writes for one in each)), nothing.union(*(one.watches for one in each))
    return Rights(writes, watches, any(one.unlimited for one in each))


@lru_cache(maxsize=1024)
def _shared(rights: Rights) -> Rights:
    """Tenants' namespaces repeat the same Role."""
    return rights
