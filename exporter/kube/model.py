"""The types that the rest of the exporter sees of the API server: kinds, objects, and the sink that gets them."""

from typing import Protocol

from msgspec import Raw, Struct

# The value of an undecoded field that the object does not have. It is falsy.
ABSENT = Raw(b"")


class Resource(Struct, frozen=True):
    """A kind's group, version and names, at the one version at which it is watched, with what is known of its API."""

    group: str
    version: str
    plural: str
    kind: str
    namespaced: bool
    custom: bool = True
    status_subresource: bool = True
    # Whether only PartialObjectMetadata is requested, as for Secrets.
    metadata_only: bool = False
    # Where the CRD's schema declares a map with free keys, as in "spec.nodes" or "spec.pools[].limits.*.zones".
    map_fields: frozenset[str] = frozenset()
    # The CRD's printer columns that show a part of the status, each as its name and its JSONPath.
    columns: tuple[tuple[str, str], ...] = ()
    # The date-time fields of the status, each as its path and the start of its description in the CRD's schema.
    time_descriptions: tuple[tuple[str, str], ...] = ()
    # False where the CRD's schema leaves room for no field in the status, as a scaffold that was never filled in does.
    status_has_fields: bool = True

    @property
    def name(self) -> str:
        """`Kind.group`, or the bare kind in the core group."""
        return f"{self.kind}.{self.group}" if self.group else self.kind


class ManagedFields(Struct, frozen=True, gc=False, rename={"fields": "fieldsV1"}):
    """An entry of `metadata.managedFields`: which manager owns which fields, and when it last changed them."""

    manager: str = ""
    operation: str = ""
    subresource: str = ""
    time: str | None = None
    fields: Raw = ABSENT


class OwnerReference(Struct, frozen=True, gc=False, rename="camel"):
    """An entry of `metadata.ownerReferences`."""

    api_version: str = ""
    kind: str = ""
    name: str = ""
    uid: str = ""
    controller: bool | None = None


class Metadata(Struct, frozen=True, gc=False, rename="camel"):
    """An object's `metadata` (ObjectMeta), with only the fields that the exporter reads."""

    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    generate_name: str = ""
    generation: int = 0
    creation_timestamp: str | None = None
    deletion_timestamp: str | None = None
    # These four stay undecoded JSON, because most writes do not change them.
    labels: Raw = ABSENT
    annotations: Raw = ABSENT
    finalizers: Raw = ABSENT
    owner_references: Raw = ABSENT
    managed_fields: tuple[ManagedFields, ...] = ()


class Item(Struct, frozen=True, gc=False):
    """One version of one object, from a list or a watch: decoded metadata, and the rest as undecoded JSON.

    Do not keep its `Raw` values: each holds on to the whole page or line that it came in.
    """

    metadata: Metadata
    # Every top-level field but apiVersion, kind and metadata.
    parts: dict[str, Raw]
    # The bytes of the object's JSON.
    size: int
    # False if the object was nested too deeply to decode, and its deepest levels were emptied.
    whole: bool = True


class Sink(Protocol):
    """The event handler for one stream, which is the list and watch of a kind, cluster-wide or in one namespace."""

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

    def delayed(self, seconds: float) -> None:
        """The stream was last known to be current this long ago. 0 while it is silent."""

    def down(self, reason: str) -> None:
        """An attempt failed, or the stream fell behind. `reason` is the value of a `failures.Reason`."""

    def close(self) -> None:
        """The kind is no longer watched."""
