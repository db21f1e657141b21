"""Roles and their bindings: which ServiceAccounts hold which rights, and where."""

import sys
from collections.abc import Iterator

from msgspec import Struct

from exporter.kube.model import Item
from exporter.objects.records import Record
from exporter.operators.parts import PartReader
from exporter.operators.rights import ANY, Rights, read_rights
from exporter.operators.workloads import Account

_RBAC = "rbac.authorization.k8s.io"
ROLE, ROLE_BINDING = (_RBAC, "Role"), (_RBAC, "RoleBinding")
CLUSTER_ROLE, CLUSTER_ROLE_BINDING = (_RBAC, "ClusterRole"), (_RBAC, "ClusterRoleBinding")

USER_PREFIX = "system:serviceaccount:"
_GROUP_PREFIX = "system:serviceaccounts:"
# Operators aggregate rights into these for people and pipelines, often with `*` for the resources.
_ROLES_FOR_PEOPLE = frozenset(("", name) for name in ("admin", "edit", "view"))

# Namespace and name; a ClusterRole has no namespace.
RoleKey = tuple[str, str]


class _Subject(Struct, frozen=True):
    kind: str | None = None
    name: str | None = None
    namespace: str | None = None


class _Binding(Struct, frozen=True, gc=False):
    role: RoleKey
    # The name `*` stands for every account of the namespace.
    holders: tuple[Account, ...]


_SUBJECTS = PartReader(tuple[_Subject | None, ...], ())
_ROLE_REFERENCE = PartReader(_Subject, _Subject())


class Grants:
    def __init__(self) -> None:
        self._roles: dict[RoleKey, Rights] = {}
        self._bindings: dict[Record, _Binding] = {}
        # Whether rights to a custom kind moved, until the reader clears it.
        self.changed = False

    def held(self, *, writing: bool) -> Iterator[tuple[Account, Rights, str]]:
        """Each holder of a role that may write, or of one that only reads, and the namespace; "" is everywhere."""
        roles = {key: rights for key, rights in self._roles.items() if bool(rights.writes) == writing}
        for record, binding in self._bindings.items():
            if rights := roles.get(binding.role):
                for holder in binding.holders:
                    yield holder, rights, record.namespace

    def take_role(self, record: Record, item: Item) -> None:
        key = (record.namespace, record.name)
        rights = None if key in _ROLES_FOR_PEOPLE else read_rights(item.parts.get("rules"))
        if rights is None:
            self.drop_role(record)
        elif rights != self._roles.get(key):
            self._roles[key] = rights
            self.changed = True

    def drop_role(self, record: Record) -> None:
        self.changed |= self._roles.pop((record.namespace, record.name), None) is not None

    def take_binding(self, record: Record, item: Item) -> None:
        reference = _ROLE_REFERENCE.read(item.parts.get("roleRef"))
        role = (record.namespace if reference.kind == ROLE[1] else "", sys.intern(reference.name or ""))
        subjects = () if role in _ROLES_FOR_PEOPLE else _SUBJECTS.read(item.parts.get("subjects"))
        holders = (_holder(subject, record.namespace) for subject in subjects if subject)
        binding = _Binding(role, tuple(holder for holder in holders if holder))
        if binding != self._bindings.get(record):
            self.drop_binding(record)
            if binding.holders:
                self._bindings[record] = binding
                self.changed |= role in self._roles

    def drop_binding(self, record: Record) -> None:
        binding = self._bindings.pop(record, None)
        self.changed |= binding is not None and binding.role in self._roles


def _holder(subject: _Subject, binding_namespace: str) -> Account | None:
    """None for people, and for groups that hold the whole cluster and so point at nobody."""
    name = subject.name or ""
    if subject.kind == "Group" and name.startswith(_GROUP_PREFIX):
        return sys.intern(name.removeprefix(_GROUP_PREFIX)), ANY
    if subject.kind == "User" and name.startswith(USER_PREFIX):
        namespace, _, name = name.removeprefix(USER_PREFIX).partition(":")
    elif subject.kind == "ServiceAccount":
        namespace = subject.namespace or binding_namespace
    else:
        return None
    return None if name == ANY else (sys.intern(namespace), sys.intern(name))
