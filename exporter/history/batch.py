"""What passes between the event loop and the store: the changes to write, and what a restart reads back."""

from msgspec import Struct

from exporter.history.model import Entry, ObjectName, PastFinding

# The subject of the entries that concern every object.
EXPORTER = "exporter"

# A subject, the time at which it became a suspect, and the entry's number since then.
EntryKey = tuple[str, float, int]
# An object's group, kind, namespace and name, and the hash of its UID.
ObjectIdentity = tuple[str, str, str, str, int]


def object_subject(name: ObjectName) -> str:
    return f"object/{name.group}/{name.kind}/{name.namespace}/{name.name}"


def kind_subject(group: str, kind: str) -> str:
    return f"kind/{group}/{kind}"


def operator_subject(operator: str) -> str:
    return f"operator/{operator}"


class StoredFinding(Struct):
    """A finding, with what it takes to know it again after a restart."""

    finding: PastFinding
    # The values of the labels that tell its alert from others.
    identity: tuple[str, ...]
    # The hash of its object's UID, or 0.
    uid: int


class Batch(Struct):
    """The changes since the last write. The store's thread reads them, so they are copies."""

    at: float
    findings: list[StoredFinding] = []
    dropped_findings: list[str] = []
    entries: dict[EntryKey, Entry] = {}
    # The subjects whose timelines explain a fault, and so are kept for the whole retention time.
    explaining: set[str] = set()
    # The subjects that are suspects now, of which nothing expires. None unless it is time to expire anything.
    followed: list[str] | None = None
    # As JSON, by topic. Empty where a topic has no note any more.
    notes: dict[str, bytes] = {}
    witnesses: list[ObjectIdentity] | None = None


class Saved(Struct, frozen=True):
    """What an earlier process left."""

    # When it last wrote. None for a new store.
    alive_at: float | None
    # Some objects of its cluster.
    witnesses: list[ObjectIdentity]
    # Those that were open, or had ended so lately that they may turn out to go on.
    recent_findings: list[StoredFinding]
    notes: dict[str, bytes]
