"""Where objects come from: a cluster or a dump. Nothing else in `why` knows which."""

from collections.abc import Mapping
from typing import NamedTuple, Protocol

from exporter.cli.why.objects import Obj
from exporter.kube.model import Resource


class Unavailable(Exception):
    """Something cannot be read. The message says why, in a few words."""


class ServedKind(NamedTuple):
    """A kind, and the other names by which kubectl knows it."""

    resource: Resource
    aliases: tuple[str, ...] = ()


class Query(NamedTuple):
    """Some objects of one kind."""

    resource: Resource
    # Empty for all.
    namespace: str = ""
    # Each pair must match. A field is a dotted path.
    labels: tuple[tuple[str, str], ...] = ()
    fields: tuple[tuple[str, str], ...] = ()
    metadata_only: bool = False
    limit: int = 3000


class Listing(NamedTuple):
    """The answer to a query."""

    objects: list[Obj]
    # False if there may be more, so that absence proves nothing.
    complete: bool


class Change(NamedTuple):
    """A watch event: ADDED, MODIFIED or DELETED."""

    type: str
    obj: Obj


def named(name: str) -> tuple[tuple[str, str], ...]:
    return (("metadata.name", name),)


def labelled(labels: Mapping[str, object]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((key, str(value)) for key, value in labels.items()))


class Source(Protocol):
    """Reads objects. Each coroutine raises `Unavailable` for what it cannot read."""

    def now(self) -> float:
        """The time as of which the objects are read."""

    async def kinds(self) -> list[ServedKind]: ...

    async def get(self, resource: Resource, namespace: str, name: str) -> Obj | None: ...

    async def select(self, query: Query) -> Listing: ...

    async def changes(self, query: Query, seconds: float) -> list[Change]:
        """The latest changes that are still known, and those of the next seconds."""

    async def log(self, pod: Obj, container: str) -> str:
        """The end of a container's log."""
