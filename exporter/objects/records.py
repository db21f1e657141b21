"""What the index holds: kinds, their streams, and one compact record an object."""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Iterator
from enum import Enum, auto
from hashlib import blake2b

from msgspec import Struct

from exporter.kube.failures import Reason
from exporter.kube.model import Resource
from exporter.objects.fields import FieldTree
from exporter.objects.managers import ManagerRoles
from exporter.state.judge import Intent, KindJudge
from exporter.state.verdict import State, Verdict

# The verdict of built-in objects whose state no signal needs, such as Services.
NOT_JUDGED = Verdict(State.UNKNOWN, "NotJudged")
# The states in which nobody expects an operator to work on an object, or to remake its children.
AT_REST = frozenset({State.PAUSED, State.TERMINATING, State.FINISHED})

# Group and kind.
KindKey = tuple[str, str]

POD = ("", "Pod")
JOB = ("batch", "Job")
LEASE = ("coordination.k8s.io", "Lease")
SERVICE_ACCOUNT = ("", "ServiceAccount")


def uid_hash(uid: str) -> int:
    """A UID in a third of the memory. Unlike `hash`, it is the same in every process, so it can be stored."""
    return int.from_bytes(blake2b(uid.encode(), digest_size=7).digest())


class Kind:
    """One watched kind of object, custom or built in, with its streams and through them its records."""

    def __init__(self, resource: Resource, judge: KindJudge) -> None:
        self.resource = resource
        # True for a kind that comes from a CRD.
        self.custom = resource.custom
        # As Kind.group.
        self.name = resource.name
        # The group and the kind, which are also the values of the labels `KIND`.
        self.key = (resource.group, resource.kind)
        self.judge = judge
        # Every field path that its objects have had.
        self.tree = FieldTree(resource.map_fields)
        # Whether its operator gives conditions the new generation even when they do not change. None while that is
        # unknown: see condition_stamps.py.
        self.restamps_conditions: bool | None = None
        # By namespace; "" is the whole cluster.
        self.streams: dict[str, Stream] = {}
        # Watch events by type, and failed attempts to list or watch by reason.
        self.events: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()

    def __repr__(self) -> str:
        return self.name

    @property
    def up(self) -> bool:
        """Whether all of its streams are live. If not, the exporter is "blind" to the kind, at least in part."""
        return all(stream.live for stream in self.streams.values())

    @property
    def is_not_granted(self) -> bool:
        """Whether it is a custom kind that is blind only for want of a right that the exporter has never had."""
        blind = [stream for stream in self.streams.values() if not stream.live]
        never_allowed = (stream.failure == Reason.FORBIDDEN and stream.last_contact is None for stream in blind)
        return self.custom and bool(blind) and all(never_allowed)

    @property
    def size(self) -> int:
        """The number of its objects."""
        return sum(stream.size for stream in self.streams.values())

    @property
    def has_current_objects(self) -> bool:
        return any(stream.live and stream.size for stream in self.streams.values())

    def live_streams(self) -> list[Stream]:
        return [stream for stream in self.streams.values() if stream.live]

    def records(self) -> Iterator[Record]:
        for stream in self.streams.values():
            yield from stream.records()

    def find(self, namespace: str, name: str) -> Record | None:
        namespace = namespace if self.resource.namespaced else ""
        stream = self.stream_for(namespace)
        return stream.find(namespace, name) if stream else None

    def stream_for(self, namespace: str) -> Stream | None:
        return self.streams.get(namespace) or self.streams.get("")

    def stand_in(self, namespace: str, name: str, uid: int = 0) -> Record | None:
        """A record for an object that does not exist, for labels and silences. None if it would not be watched."""
        stream = self.stream_for(namespace)
        return Record(stream, self, namespace, name, uid, 0.0, 0.0, generated_name=False) if stream else None


class Stream:
    """The records that one watch covers: those of a kind in the whole cluster, or in one namespace."""

    def __init__(self, kind: Kind, namespace: str) -> None:
        self.kind = kind
        self.namespace = namespace
        # True while the watch is running and not behind. Else the records may be out of date: report nothing from them.
        self.live = False
        # How late its events are read, at most, in seconds.
        self.delay = 0.0
        self.last_contact: float | None = None
        self.listed_at = 0.0
        # Why the last attempt failed, until one succeeds.
        self.failure: str | None = None
        self.size = 0
        # By namespace, then by name.
        self.namespaces: dict[str, dict[str, Record]] = {}

    def find(self, namespace: str, name: str) -> Record | None:
        names = self.namespaces.get(namespace)
        return names.get(name) if names else None

    def records(self) -> Iterator[Record]:
        for names in self.namespaces.values():
            yield from names.values()

    def add(self, record: Record) -> None:
        self.namespaces.setdefault(record.namespace, {})[record.name] = record
        self.size += 1

    def remove(self, record: Record) -> None:
        names = self.namespaces[record.namespace]
        del names[record.name]
        self.size -= 1
        if not names:
            del self.namespaces[record.namespace]


class OwnerLinks(Struct, eq=False, gc=False):
    """What the children of one owner share. They point here, since the owner may be listed after them, or never."""

    # A hash of the owner's UID.
    uid: int
    owner: Record | None = None
    # The owner's Kind.group and name, while it is not in the index.
    absent_owner: tuple[str, str] | None = None
    child_count: int = 0
    # The child workloads that have not finished rolling out. The first has been at it the longest.
    rolling_children: OrderedDict[Record, None] | None = None
    # The custom resources among the children that are progressing by their own status, which an idle owner excuses.
    progressing_helpers: set[Record] | None = None


class Regression(Enum):
    """How it is known that an object had converged since its last edit, and then stopped being so."""

    WITNESSED = auto()
    # Its condition changed long after the edit.
    BY_ITS_TIMES = auto()


class Record(Struct, eq=False, gc=False):
    """What is remembered of one object: names, times, hashes and its state, but none of its values.

    Python's garbage collector never scans records, so whoever keeps one must drop it in `Observer.forgotten`.
    """

    stream: Stream
    kind: Kind
    # Empty for a cluster-scoped object.
    namespace: str
    name: str
    # `uid_hash` of metadata.uid.
    uid: int
    # This and the other times are epoch seconds.
    created_at: float
    # The last write to its spec, or else its creation.
    edited_at: float
    # Whether it was created with metadata.generateName.
    generated_name: bool
    # Its deletionTimestamp.
    deleted_at: float | None = None
    generation: int = 0
    observed_generation: int | None = None
    # Whether an observedGeneration that is behind means an unanswered edit. On a kind without a status subresource,
    # status writes raise the generation too, so there it does only right after a spec edit.
    lag_counts: bool = False

    # See digest.py.
    spec_digest: bytes = b""
    status_digest: bytes = b""
    metadata_digest: bytes = b""
    # Hashes of the words in its spec, to tell whether it names a child: see mentions.py.
    mentions: bytes = b""
    # A fingerprint of its managedFields, to tell who made the next write: see managers.py.
    manager_stamps: bytes = b""
    roles: ManagerRoles = ManagerRoles()

    # What its spec and metadata ask for, such as a pause. None if it could not be read.
    intent: Intent | None = None
    # Its state by its own status alone.
    own_verdict: Verdict = NOT_JUDGED
    # Its state once the rollouts of its child workloads are taken into account. Signals read this one.
    verdict: Verdict = NOT_JUDGED
    # Since when it has been progressing or failing. None while it is neither.
    unconverged_since: float | None = None
    # Set from when it stops being converged with no edit, until it is converged or edited again.
    regression: Regression | None = None
    # Whether it is a run that has ended. Unlike the state `finished`, this stays true while it is being deleted.
    had_finished: bool = False

    # One for each custom resource that owns it, the controlling owner first. Without ownerReferences, at most one.
    owner_links: tuple[OwnerLinks, ...] = ()
    has_owner_references: bool = False
    # The number of the last list that held it.
    last_list: int = 0

    def __repr__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}"

    @property
    def is_at_rest(self) -> bool:
        """Whether nobody expects its operator to answer an edit. One that only waits on purpose still expects that."""
        return self.verdict.state in AT_REST and not self.verdict.waiting

    @property
    def owners(self) -> list[Record]:
        """The custom resources in the index that own it."""
        return [links.owner for links in self.owner_links if links.owner is not None]

    @property
    def subject(self) -> Record:
        """The object under whose name this one's troubles are reported: for a built-in child its owner, else itself."""
        if not self.kind.custom:
            for links in self.owner_links:
                if links.owner is not None:
                    return links.owner
        return self
