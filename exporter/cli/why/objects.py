"""A whole object with its kind. Unlike the daemon's records it keeps its values, which may be of any JSON type."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import msgspec

from exporter.findings.wording import qualified
from exporter.kube.events import decode_item
from exporter.kube.model import Item, Resource
from exporter.objects import managers
from exporter.objects.mentions import mention_of, mentions_in
from exporter.objects.records import KindKey
from exporter.state.values import dig, find_all, moment

Json = dict[str, Any]
# Group, kind, namespace and name.
ObjectKey = tuple[str, str, str, str]

SECRET = ("", "Secret")
# The paths whose values are never shown.
CONFIDENTIAL = re.compile(r"(?i)passw|secret|token|key|credential|data|env|args|command|annotations|uri|url|dsn")
_NOT_SPEC = ("apiVersion", "kind", "metadata", "status")
_MAX_DEPTH = 40


def text(value: Any, *keys: str) -> str:
    """The scalar under these keys as text, or "" if there is none."""
    found = dig(value, *keys)
    return str(found) if isinstance(found, str | int | float) else ""


def maps(value: Any, *keys: str) -> list[Json]:
    """The maps in the list under these keys."""
    return [each for each in find_all(value, (*keys, "[]")) if isinstance(each, dict)]


def walk(value: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    """Every value inside this one, outermost first, with the keys that lead to it. A list's items share its keys."""
    pending = [(path, value, 0)]
    for keys, each, depth in pending:
        if not isinstance(each, list):
            yield keys, each
        if isinstance(each, dict) and depth < _MAX_DEPTH:
            pending.extend(((*keys, str(key)), inner, depth + 1) for key, inner in each.items())
        elif isinstance(each, list) and depth < _MAX_DEPTH:
            pending.extend((keys, inner, depth + 1) for inner in each)


def key_of(resource: Resource) -> KindKey:
    return resource.group, resource.kind


class Obj:
    """One version of one object."""

    def __init__(self, resource: Resource, body: Json) -> None:
        if key_of(resource) == SECRET:
            # A dump holds the data, and `kubectl apply` copies it into an annotation.
            body = {"metadata": {key: value for key, value in body["metadata"].items() if key != "annotations"}}
        self.resource = resource
        self.body = body
        self.kind = key_of(resource)
        self.namespace = text(body, "metadata", "namespace")
        self.name = text(body, "metadata", "name")
        self.key: ObjectKey = (*self.kind, self.namespace, self.name)
        self.uid = text(body, "metadata", "uid") or "/".join(self.key)
        self.created = moment(dig(body, "metadata", "creationTimestamp")) or 0.0
        self.deleted = moment(dig(body, "metadata", "deletionTimestamp"))

    def __str__(self) -> str:
        return f"{self.resource.kind} {self.name}"

    @property
    def full_name(self) -> str:
        return f"{self.resource.kind} {qualified(self.namespace, self.name)}"

    @property
    def version(self) -> int:
        """Its resourceVersion, as a hint of order. 0 where that is no number."""
        digits = text(self.body, "metadata", "resourceVersion")
        return int(digits) if digits.isdecimal() else 0

    @cached_property
    def item(self) -> Item:
        return decode_item(msgspec.json.encode(self.body))

    @cached_property
    def roles(self) -> managers.ManagerRoles:
        return managers.roles_of(self.item.metadata.managed_fields)

    @property
    def spec(self) -> Json:
        """Every top-level field but the metadata and the status."""
        return {key: value for key, value in self.body.items() if key not in _NOT_SPEC}

    @property
    def owners(self) -> list[Json]:
        return maps(self.body, "metadata", "ownerReferences")

    @property
    def finalizers(self) -> list[str]:
        return [text(each) for each in find_all(self.body, ("metadata", "finalizers", "[]"))]

    @property
    def managed_fields(self) -> list[Json]:
        return maps(self.body, "metadata", "managedFields")

    @cached_property
    def conditions(self) -> list[Json]:
        """Those at any depth of the status, as a route has them for each parent."""
        found = walk(self.body.get("status"))
        return [each for keys, each in found if keys[-1:] == ("conditions",) and text(each, "type")]

    @cached_property
    def operator_managers(self) -> frozenset[str]:
        """The field managers that act as its operator."""
        acting = self.roles.status_writers | (self.roles.finalizer_writers - self.roles.spec_writers)
        return frozenset(name for name in acting if not managers.is_general_tool(name))

    @property
    def makers(self) -> frozenset[str]:
        """The field managers that gave it its owner. An operator may write children under a name of their own."""
        return frozenset(name for name in self.roles.owner_reference_writers if not managers.is_general_tool(name))

    def condition(self, condition_type: str) -> Json:
        return next((each for each in self.conditions if each["type"] == condition_type), {})

    def names(self, name: str) -> bool:
        """Whether the name is a whole word of its spec."""
        return mention_of(name) in self._mentions

    def is_owned_by(self, owner: "Obj") -> bool:
        return any(text(each, "uid") == owner.uid for each in self.owners)

    def edited_at(self, now: float) -> float:
        return managers.time_of_spec(self.item.metadata.managed_fields, now) or self.created

    def written_at(self, by: frozenset[str] | None = None) -> float:
        """The latest write that managedFields date, by these managers or by any. 0 if there is none."""
        entries = (each for each in self.managed_fields if by is None or text(each, "manager") in by)
        return max((moment(each.get("time")) or 0.0 for each in entries), default=0.0)

    @cached_property
    def _mentions(self) -> bytes:
        return mentions_in(value for _, value in walk(self.spec) if isinstance(value, str))
