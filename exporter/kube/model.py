"""What the API server's streams are decoded into, and whom they are handed to."""

from typing import Protocol

from msgspec import Raw, Struct

ABSENT = Raw(b"")


class Resource(Struct, frozen=True):
    """A kind, at the one version at which it is watched."""

    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool
    custom: bool = True
    status_subresource: bool = True
    metadata_only: bool = False
    # Where the CRD's schema declares a map with free keys, as in "spec.nodes" or "spec.pools[].limits.*.zones".
    map_fields: frozenset[str] = frozenset()

    @property
    def name(self) -> str:
        """`Kind.group`, or the bare kind in the core group."""
        return f"{self.kind}.{self.group}" if self.group else self.kind


class ManagedFields(Struct, frozen=True, gc=False, rename={"fields": "fieldsV1"}):
    manager: str = ""
    operation: str = ""
    subresource: str = ""
    time: str | None = None
    fields: Raw = ABSENT


class OwnerReference(Struct, frozen=True, gc=False, rename="camel"):
    api_version: str = ""
    kind: str = ""
    name: str = ""
    uid: str = ""
    controller: bool | None = None


class Metadata(Struct, frozen=True, gc=False, rename="camel"):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    generate_name: str = ""
    generation: int = 0
    creation_timestamp: str | None = None
    deletion_timestamp: str | None = None
    # Left undecoded: most writes do not touch them.
    labels: Raw = ABSENT
    annotations: Raw = ABSENT
    finalizers: Raw = ABSENT
    owner_references: Raw = ABSENT
    managed_fields: tuple[ManagedFields, ...] = ()


class Item(Struct, frozen=True, gc=False):
    """One version of one object. Its `Raw` parts pin the buffer that they came in: do not keep them."""

    metadata: Metadata
    # Every top-level field but apiVersion, kind and metadata.
    parts: dict[str, Raw]
    size: int
    # False where nesting past the limit had to be cut off, so that the parts are not the whole truth.
    whole: bool = True


class Sink(Protocol):
    """Receives one stream: a kind, cluster-wide or in one namespace."""

    def list_started(self) -> None:
        """A list begins, or begins again. The stream is down until `up`."""

    def listed(self, item: Item) -> None: ...

    def list_finished(self) -> None:
        """Whatever was not listed since `list_started` is gone."""

    def added(self, item: Item) -> None: ...

    def modified(self, item: Item) -> None: ...

    def deleted(self, item: Item) -> None: ...

    def up(self) -> None:
        """A list or a resume has really succeeded, and the stream is current."""

    def contact(self) -> None:
        """The server showed that the stream is alive: events, a bookmark or a clean close."""

    def down(self, reason: str) -> None:
        """An attempt failed. `reason` is a word from a fixed list."""

    def close(self) -> None:
        """The kind is no longer watched."""
