"""What the index tells its observers: the hooks that a signal can override, and the values that those receive."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from exporter.common.budget import Holding
from exporter.kube.model import Item
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, FieldChange
from exporter.objects.memory import Memory
from exporter.objects.records import Kind, Record, Stream
from exporter.state.verdict import State


class Part(StrEnum):
    """The three parts of an object. `SPEC` is every top-level field other than metadata and status."""

    SPEC = "spec"
    STATUS = "status"
    METADATA = "metadata"


class Event(Struct, frozen=True, gc=False):
    """A creation, an update or a deletion that a watch delivered."""

    record: Record
    # When it arrived, in epoch seconds.
    at: float
    # The object's resourceVersion.
    version: str


class Write(Event, frozen=True, gc=False):
    """An update of an existing object: who made it, and which fields it changed."""

    # The first of spec, status and metadata that changed. To ask "was the spec edited?", test for `Part.SPEC`.
    part: Part
    change: Change
    # The field manager, or "unknown" where managedFields do not tell.
    manager: str
    # Every field that changed.
    fields: tuple[FieldChange, ...]
    # Those of `fields` that are in the spec or the metadata.
    edits: tuple[FieldChange, ...]
    touched_status: bool
    # The spec or the metadata holds fewer values than before.
    removed_something: bool
    # The status holds fewer values than before.
    status_shrank: bool
    # It came through the /scale subresource, as an autoscaler's writes do.
    through_scale: bool

    @property
    def withdraws_request(self) -> bool:
        """Whether all that it did outside status is to clear a request: see `is_answered_request`."""
        return bool(self.edits) and all(is_answered_request(self.record, change) for change in self.edits)


def is_answered_request(record: Record, change: FieldChange) -> bool:
    """Whether a change removes an annotation, or a top-level field beside the spec, from a custom resource.

    People ask for one-off work that way, as with Argo CD's `operation`, and the operator removes it when it is done.
    """
    path = change.field.path
    if change.after is not None or not record.kind.custom:
        return False
    return path.startswith("metadata.annotations") or change.field.top not in ("spec", "metadata")


class ObjectVersion(Struct, frozen=True, gc=False):
    """A version of an object that the index had not seen before, whether a list or a watch brought it."""

    record: Record
    # When it arrived, in epoch seconds.
    at: float
    # True if a watch delivered it as it happened. False for a list, which shows a change from some earlier time.
    witnessed: bool
    # True if the index had no record of the object until now.
    first: bool
    # The object itself. Read what you need and do not keep it: it holds on to the whole network buffer.
    item: Item
    # Since when its observedGeneration has been behind, as far as this version can tell. None if it is not behind.
    lagging_since: float | None
    # How these parts differ from the last version's. For a first version, they differ in content.
    status_change: Difference = NO_DIFFERENCE
    metadata_change: Difference = NO_DIFFERENCE
    # A custom resource's status as the judge read it, or None. Under the top-level keys in `abridged`, long lists are
    # cut short.
    decoded_status: Any = None
    abridged: frozenset[str] = frozenset()


# The name that 0.1.0 gave it.
Sighting = ObjectVersion


class Observer:
    """An event handler of the index. Override the hooks that you need.

    Hooks are called for built-in kinds too: test `record.kind.custom`. A list causes no `created`, `written` or
    `deleted`, so whatever must be known after a restart is read in `sighted`.
    """

    def sighted(self, seen: ObjectVersion, /) -> None:
        """A list or a watch brought a new version of an object. Comes before its `created` or `written`."""

    def created(self, event: Event) -> None:
        """A watch showed an object being created."""

    def written(self, write: Write) -> None:
        """A watch showed an object being updated."""

    def deleted(self, event: Event) -> None:
        """A watch showed an object being deleted. Its record still has its owners; `forgotten` follows."""

    def adopted(self, owner: Record) -> None:
        """A custom resource turned out to have a child, or one more."""

    def linked(self, child: Record) -> None:
        """`child.owner_links` changed. For a child without ownerReferences, that can be with no new version of it."""

    def judged(self, record: Record, before: State | None) -> None:
        """`record.verdict.state` or `record.unconverged_since` changed. `before` is None for a new record."""

    def forgotten(self, record: Record) -> None:
        """The record left the index: it was deleted, or its kind is no longer watched. Drop every reference to it."""

    def stream_closed(self, stream: Stream) -> None:
        """One watch of a kind was stopped for good, after `forgotten` for each of its records."""

    def kind_closed(self, kind: Kind) -> None:
        """A kind is no longer watched, as when its CRD is deleted. Drop whatever is kept for it."""

    def tick(self, now: float) -> None:
        """Time has passed. Called about once a second: the place to close windows and expire entries."""

    def reconfigured(self) -> None:
        """The policy has changed: the config was reloaded, or a silence has expired."""

    def helpers(self) -> Sequence["Observer"]:
        """Other observers that this one is built from. They are attached with it, and hear of each event before it."""
        return ()

    def holdings(self) -> Iterable[Holding]:
        """What it remembers under the shared budget: every `ExpiringCache` or other `Holding` among its attributes.

        Override it to add those that lie deeper, such as one for each kind.
        """
        return [each for each in getattr(self, "__dict__", {}).values() if isinstance(each, Holding)]

    def memories(self) -> Sequence[Memory]:
        """What it keeps across a restart, of all that it has seen and no list can show again: see memory.py."""
        return ()
