"""What the index tells those who observe it."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Any

from msgspec import Struct

from exporter.kube.model import Item
from exporter.objects.digest import Change, FieldChange
from exporter.objects.records import Kind, Record, Stream
from exporter.state.verdict import State


class Part(StrEnum):
    SPEC = "spec"
    STATUS = "status"
    METADATA = "metadata"


class Event(Struct, frozen=True, gc=False):
    """Something that a watch showed happening to an object."""

    record: Record
    at: float
    version: str


class Write(Event, frozen=True, gc=False):
    part: Part
    change: Change
    manager: str
    fields: tuple[FieldChange, ...]
    # The fields outside status, which are the first of `fields`.
    edits: tuple[FieldChange, ...]
    touched_status: bool
    removed_something: bool
    status_shrank: bool
    through_scale: bool

    @property
    def withdraws_request(self) -> bool:
        """All that it did outside status is what an operator does once it has served a request."""
        return bool(self.edits) and all(is_answered_request(self.record, change) for change in self.edits)


def is_answered_request(record: Record, change: FieldChange) -> bool:
    """Removing an annotation, or a top-level field beside the spec, from a custom resource itself."""
    path = change.field.path
    if change.after is not None or not record.kind.custom:
        return False
    return path.startswith("metadata.annotations") or change.field.top not in ("spec", "metadata")


class ObjectVersion(Struct, frozen=True, gc=False):
    """A new version of an object, however it came."""

    record: Record
    at: float
    # False for a list: it changed at some earlier time.
    witnessed: bool
    first: bool
    # Take what you need from it and let it go: it pins the buffer that it came in.
    item: Item
    # Since when its generation has lagged, as far as this version can tell; None if it does not lag.
    lagging_since: float | None


class Observer:
    """Override what you need. A list causes no `created`, `written` or `deleted`."""

    def sighted(self, seen: ObjectVersion) -> None:
        """Comes before the `created` or `written` of the same version."""

    def created(self, event: Event) -> None: ...

    def written(self, write: Write) -> None: ...

    def deleted(self, event: Event) -> None:
        """The record is still tied to its owners; `forgotten` follows."""

    def adopted(self, owner: Record) -> None:
        """The owner turned out to have a child."""

    def judged(self, record: Record, before: State | None) -> None:
        """The record's state or `unconverged_since` changed. `before` is None for a new record."""

    def forgotten(self, record: Record) -> None:
        """The record left the index: let go of it."""

    def stream_closed(self, stream: Stream) -> None: ...

    def kind_closed(self, kind: Kind) -> None: ...

    def tick(self, now: float) -> None:
        """About once a second, and before each scrape."""

    def helpers(self) -> Sequence["Observer"]:
        """Other observers that this one relies on. They hear of everything first."""
        return ()


class ObserverDispatcher:
    """For each hook, the observers that override it, so that an event costs no call to the others."""

    def __init__(self) -> None:
        self.sighted: list[Callable[[ObjectVersion], None]] = []
        self.created: list[Callable[[Event], None]] = []
        self.written: list[Callable[[Write], None]] = []
        self.deleted: list[Callable[[Event], None]] = []
        self.adopted: list[Callable[[Record], None]] = []
        self.judged: list[Callable[[Record, State | None], None]] = []
        self.forgotten: list[Callable[[Record], None]] = []
        self.stream_closed: list[Callable[[Stream], None]] = []
        self.kind_closed: list[Callable[[Kind], None]] = []
        self.tick: list[Callable[[float], None]] = []

    def add(self, observer: Observer) -> None:
        for helper in observer.helpers():
            self.add(helper)
        hooks: dict[str, list[Any]] = vars(self)
        for name, listeners in hooks.items():
            if getattr(type(observer), name) is not getattr(Observer, name):
                listeners.append(getattr(observer, name))
