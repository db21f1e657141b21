"""What the index holds: kinds, their streams, and one compact record an object."""

from __future__ import annotations

from collections import Counter, OrderedDict
from collections.abc import Iterator

from msgspec import Struct

from exporter.kube.model import Resource
from exporter.objects.fields import FieldTree
from exporter.objects.managers import Roles
from exporter.state.judge import Intent, KindJudge
from exporter.state.verdict import State, Verdict

UNJUDGED = Verdict(State.UNKNOWN, "NotJudged")
# Nobody expects an operator to act on such an object, or on its children.
AT_REST = frozenset({State.PAUSED, State.TERMINATING, State.FINISHED})

# Group and kind.
KindKey = tuple[str, str]

POD = ("", "Pod")
JOB = ("batch", "Job")
LEASE = ("coordination.k8s.io", "Lease")
SERVICE_ACCOUNT = ("", "ServiceAccount")


class Kind:
    def __init__(self, resource: Resource, judge: KindJudge) -> None:
        self.resource = resource
        self.custom = resource.custom
        self.name = resource.name
        self.key = (resource.group, resource.kind)
        self.judge = judge
        self.tree = FieldTree(resource.map_fields)
        # By namespace; "" is the whole cluster.
        self.streams: dict[str, Stream] = {}
        self.events: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()

    def __repr__(self) -> str:
        return self.name

    @property
    def up(self) -> bool:
        return all(stream.live for stream in self.streams.values())

    @property
    def size(self) -> int:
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
        stream = self.streams.get(namespace) or self.streams.get("")
        return stream.find(namespace, name) if stream else None


class Stream:
    """The objects that one watch covers, and whether they can be trusted to be current."""

    def __init__(self, kind: Kind, namespace: str) -> None:
        self.kind = kind
        self.namespace = namespace
        self.live = False
        self.last_contact: float | None = None
        self.listed_at = 0.0
        # Why the last attempt failed, until one succeeds.
        self.failure: str | None = None
        self.size = 0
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
    """Ties children to an owner that may be listed before or after them, or not at all."""

    uid: int
    owner: Record | None = None
    # Its Kind.group and name, where a child names an owner that is not in the index.
    absent_owner: tuple[str, str] | None = None
    size: int = 0
    # The children whose own rollout is under way, a longest-waiting one first.
    rolling: OrderedDict[Record, None] | None = None


class Record(Struct, eq=False, gc=False):
    """One object. The collector never scans these, so the index must drop each one itself."""

    stream: Stream
    kind: Kind
    namespace: str
    name: str
    uid: int
    created_at: float
    # The last write outside metadata and status, or the creation.
    edited_at: float
    generated_name: bool
    deleted_at: float | None = None
    generation: int = 0
    observed_generation: int | None = None
    # Without a status subresource, a lagging generation means something only right after a spec edit.
    lag_counts: bool = False

    spec: bytes = b""
    status: bytes = b""
    metadata: bytes = b""
    mentions: bytes = b""
    stamps: bytes = b""
    roles: Roles = Roles()

    intent: Intent | None = None
    own_verdict: Verdict = UNJUDGED
    # With the children's rollouts taken into account.
    verdict: Verdict = UNJUDGED
    unconverged_since: float | None = None
    # Unlike the state `finished`, this outlasts the start of its deletion.
    had_finished: bool = False

    # The controller's first. A record without ownerReferences has at most the one that names it.
    owner_links: tuple[OwnerLinks, ...] = ()
    has_owner_references: bool = False
    # The number of the last list that held it.
    listing: int = 0

    def __repr__(self) -> str:
        return f"{self.kind} {self.namespace}/{self.name}"

    @property
    def owners(self) -> list[Record]:
        return [family.owner for family in self.owner_links if family.owner is not None]

    @property
    def subject(self) -> Record:
        """The object under whose name this one's troubles are reported."""
        if not self.kind.custom:
            for family in self.owner_links:
                if family.owner is not None:
                    return family.owner
        return self
