"""Keeps what is needed of roles and bindings to tell which ServiceAccounts may write custom kinds, and where."""

import sys
from collections.abc import Iterator

from msgspec import Struct

from exporter.objects.facts import ObjectVersion
from exporter.objects.records import Record
from exporter.operators.parts import PartReader
from exporter.operators.permissions import ANY, Permissions, read_permissions
from exporter.operators.workloads import ServiceAccount

_RBAC = "rbac.authorization.k8s.io"
ROLE, ROLE_BINDING = (_RBAC, "Role"), (_RBAC, "RoleBinding")
CLUSTER_ROLE, CLUSTER_ROLE_BINDING = (_RBAC, "ClusterRole"), (_RBAC, "ClusterRoleBinding")

USER_PREFIX = "system:serviceaccount:"
_GROUP_PREFIX = "system:serviceaccounts:"
# Operators aggregate permissions into these ClusterRoles for people and pipelines, often with `*` for the resources.
# Being bound to one therefore says nothing of being an operator.
_USER_FACING_ROLES = frozenset(("", name) for name in ("admin", "edit", "view"))

# Namespace and name; a ClusterRole has no namespace.
RoleKey = tuple[str, str]


class _Subject(Struct, frozen=True):
    """One of a binding's `subjects`, or its `roleRef`, which has the same fields."""

    kind: str | None = None
    name: str | None = None
    namespace: str | None = None


class _Binding(Struct, frozen=True, gc=False):
    """A RoleBinding or ClusterRoleBinding, reduced to its role and its ServiceAccounts."""

    role: RoleKey
    # The name `*` stands for every account of the namespace.
    accounts: tuple[ServiceAccount, ...]


_SUBJECTS = PartReader("a binding's subjects", tuple[_Subject | None, ...], ())
_ROLE_REFERENCE = PartReader("a binding's roleRef", _Subject, _Subject())


class RbacStore:
    """A store of the roles that mention custom kinds, and of the bindings that name ServiceAccounts."""

    def __init__(self) -> None:
        self._roles: dict[RoleKey, Permissions] = {}
        self._bindings: dict[Record, _Binding] = {}
        # Set when permissions on a custom kind may have changed. OperatorDirectory clears it.
        self.changed = False

    def bound_roles(self, *, writing: bool) -> Iterator[tuple[ServiceAccount, Permissions, str]]:
        """Each bound account, its role's permissions, and the binding's namespace ("" is cluster-wide).

        `writing` selects either the roles that may write, or those that only watch.
        """
        roles = {key: permissions for key, permissions in self._roles.items() if permissions.may_write == writing}
        for record, binding in self._bindings.items():
            if permissions := roles.get(binding.role):
                for account in binding.accounts:
                    yield account, permissions, record.namespace

    def update_role(self, seen: ObjectVersion) -> None:
        record, item = seen.record, seen.item
        key = (record.namespace, record.name)
        permissions = None if key in _USER_FACING_ROLES else read_permissions(item.parts.get("rules"))
        if permissions is None:
            self.delete_role(record)
        elif permissions != self._roles.get(key):
            self._roles[key] = permissions
            self.changed = True

    def delete_role(self, record: Record) -> None:
        self.changed |= self._roles.pop((record.namespace, record.name), None) is not None

    def update_binding(self, seen: ObjectVersion) -> None:
        record, item = seen.record, seen.item
        reference = _ROLE_REFERENCE.read(item.parts.get("roleRef"))
        role = (record.namespace if reference.kind == ROLE[1] else "", sys.intern(reference.name or ""))
        subjects = () if role in _USER_FACING_ROLES else _SUBJECTS.read(item.parts.get("subjects"))
        accounts = (_service_account(subject, record.namespace) for subject in subjects if subject)
        binding = _Binding(role, tuple(account for account in accounts if account))
        if binding != self._bindings.get(record):
            self.delete_binding(record)
            if binding.accounts:
                self._bindings[record] = binding
                self.changed |= role in self._roles

    def delete_binding(self, record: Record) -> None:
        binding = self._bindings.pop(record, None)
        self.changed |= binding is not None and binding.role in self._roles


def _service_account(subject: _Subject, binding_namespace: str) -> ServiceAccount | None:
    """The account that a subject names. None for people, and for cluster-wide groups such as system:authenticated."""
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
