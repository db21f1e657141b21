"""Children being made, changed and deleted: in loops under one name, or in numbers that only grow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from exporter.common.budget import Holding
from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Event, Write
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.children.scratch import ScratchChildren
from exporter.signals.support.metrics import KIND, OBJECT, TARGET, Labels, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import BETWEEN_BATCHES_OF_CHILDREN
from exporter.state import reasons

CHILD_CHANGES = Metric(
    "reconcile_child_changes_total",
    "counter",
    (*KIND, "child_kind", "action"),
    "Children created, updated, deleted or recreated. A recreation, under a name that the same owner lost "
    "within the hour, is not counted as created too.",
)
OBJECT_CHILD_CHANGES = Metric(
    "reconcile_object_child_changes_total",
    "counter",
    (*OBJECT, "child_kind", "action"),
    "The same for one suspect, since it became a suspect.",
)
RECREATIONS = Metric(
    "reconcile_child_recreations_total",
    "counter",
    (*OBJECT, *TARGET),
    "How often a suspect's most recreated child was made again. A run that had finished is not counted, nor what "
    "was cleared away after one.",
)

ACTIONS = ("created", "updated", "deleted", "recreated")
# An owner becomes a suspect once it has made this many batches of children, each within LONGEST_GAP of the last.
BATCHES = 5
LONGEST_GAP = 900.0
HOUR = 3600.0
CHILD_KINDS_SHOWN = 3
MAX_OWNERS_PER_KIND = 2000
MAX_DELETED_NAMES = 20_000


class _BusyOwner:
    """The counts kept for an owner that has made a child lately."""

    __slots__ = ("batches", "changes", "last_batch_at", "worst_child", "worst_count")

    def __init__(self) -> None:
        self.batches = 0
        self.last_batch_at = 0.0
        # By the child's kind, then by action. Counted only once it is a suspect.
        self.changes: dict[str, Counter[str]] = {}
        # The target labels of the child that is made again most often, and how often it has been.
        self.worst_child: Labels | None = None
        self.worst_count = 0

    @property
    def badness(self) -> int:
        """Recreations plus net growth. Making and deleting differently named children all day scores nothing."""
        growth = sum(changes["created"] - changes["deleted"] for changes in self.changes.values())
        return self.worst_count + max(growth, 0)


class _DeletedChild:
    """What is remembered under the name of a deleted child, to recognise a new one of that name as a recreation."""

    __slots__ = ("deleted_at", "had_finished", "recreations")

    def __init__(self) -> None:
        self.deleted_at = 0.0
        self.had_finished = False
        self.recreations = 0


class _BusyNote(Struct):
    """What makes an owner a suspect, and which series it has. Their counts start again."""

    batches: int
    last_batch_at: float
    child_kinds: list[str]
    worst_child: Labels | None
    worst_recreations: int


class ChildChurn(Signal):
    """Counts the creations, updates and deletions of children for each kind, and for owners that keep making them."""

    metrics = (CHILD_CHANGES, OBJECT_CHILD_CHANGES, RECREATIONS)

    def __init__(self, index: Index, policy: Policy, scratch: ScratchChildren) -> None:
        super().__init__(index, policy)
        self._scratch = scratch
        self._changes: defaultdict[Kind, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._busy_owners: defaultdict[Kind, ExpiringCache[Record, _BusyOwner]] = defaultdict(
            lambda: ExpiringCache(LONGEST_GAP, MAX_OWNERS_PER_KIND, lambda busy: 250 + 250 * len(busy.changes))
        )
        # By the owner's UID and the child's target labels.
        self._deleted: ExpiringCache[tuple[int, Labels], _DeletedChild] = ExpiringCache(HOUR, MAX_DELETED_NAMES)

    def holdings(self) -> Iterable[Holding]:
        return self._deleted, *self._busy_owners.values()

    def created(self, event: Event) -> None:
        child = event.record
        for owner in _one_of_each_kind(child):
            labels = target_labels(child)
            deleted = self._deleted.get((owner.uid, labels))
            busy = self._note_batch(owner, event.at)
            self._count(owner, child, "created" if deleted is None else "recreated")
            if deleted and not deleted.had_finished and not self._scratch.explain(owner, deleted.deleted_at, event):
                deleted.recreations += 1
                if busy is not None and not self.policy.silences(Fault.THRASHING, owner, child):
                    self._note_recreation(busy, owner, labels, deleted)

    def written(self, write: Write) -> None:
        if write.record.owner_links:
            for owner in _one_of_each_kind(write.record):
                self._count(owner, write.record, "updated")

    def deleted(self, event: Event) -> None:
        child = event.record
        for owner in _one_of_each_kind(child):
            self._count(owner, child, "deleted")
            if not child.generated_name:
                key = (owner.uid, target_labels(child))
                deleted = self._deleted.get(key) or _DeletedChild()
                deleted.deleted_at, deleted.had_finished = event.at, child.had_finished
                self._deleted.put(key, deleted, event.at)

    def tick(self, now: float) -> None:
        self._deleted.expire(now)
        for busy_owners in self._busy_owners.values():
            busy_owners.expire(now)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._busy_owners[record.kind].pop(record)

    def kind_closed(self, kind: Kind) -> None:
        self._changes.pop(kind, None)
        self._busy_owners.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, changes in self._changes.items():
            for change, count in changes.items():
                yield CHILD_CHANGES.sample(kind.key + change, count)
        ranks = {
            kind: {
                (owner, busy): -busy.badness
                for owner, busy in busy_owners.items()
                if busy.changes and _can_be_suspect(owner)
            }
            for kind, busy_owners in self._busy_owners.items()
            # Deletions that cannot be seen would look like growth.
            if self.index.sees_children_of(kind)
        }
        for owner, busy in scrape.worst(ranks, Fault.THRASHING):
            labels = object_labels(owner)
            for child_kind, actions in busy.changes.items():
                for action in ACTIONS:
                    yield OBJECT_CHILD_CHANGES.sample((*labels, child_kind, action), actions[action])
            if busy.worst_child is not None:
                yield RECREATIONS.sample(labels + busy.worst_child, busy.worst_count)

    def _note_batch(self, owner: Record, now: float) -> _BusyOwner | None:
        """Returns the owner's entry if it is a suspect."""
        busy_owners = self._busy_owners[owner.kind]
        busy = busy_owners.get(owner) or _BusyOwner()
        if now - busy.last_batch_at >= BETWEEN_BATCHES_OF_CHILDREN:
            busy.batches, busy.last_batch_at = busy.batches + 1, now
            busy_owners.put(owner, busy, now)
        return busy if busy.batches >= BATCHES else None

    def _note_recreation(self, busy: _BusyOwner, owner: Record, labels: Labels, deleted: _DeletedChild) -> None:
        worst = busy.worst_child and self._deleted.get((owner.uid, busy.worst_child))
        # An alert names this child, so it gives way only to one that is made again twice as often.
        if labels != busy.worst_child and deleted.recreations > (2 * worst.recreations if worst else 1):
            busy.worst_child, busy.worst_count = labels, 0
        if labels == busy.worst_child:
            busy.worst_count += 1

    def _count(self, owner: Record, child: Record, action: str) -> None:
        child_kind = child.kind.resource.kind
        self._changes[owner.kind][child_kind, action] += 1
        busy = self._busy_owners[owner.kind].get(owner)
        if busy is None or busy.batches < BATCHES or self.policy.silences(Fault.THRASHING, owner, child):
            return
        if child_kind in busy.changes or (action in ("created", "recreated") and len(busy.changes) < CHILD_KINDS_SHOWN):
            busy.changes.setdefault(child_kind, Counter())[action] += 1

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("busy_owners", _BusyNote, self._all_busy_owners, self._save, self._restore),)

    def _all_busy_owners(self) -> Iterator[Record]:
        return (owner for owners in self._busy_owners.values() for owner in owners.newest_keys())

    def _save(self, owner: Record) -> _BusyNote | None:
        busy = self._busy_owners[owner.kind].get(owner) if owner.kind in self._busy_owners else None
        if busy is None or busy.batches < 2:
            return None
        worst = self._deleted.get((owner.uid, busy.worst_child)) if busy.worst_child else None
        recreations = worst.recreations if worst else 0
        return _BusyNote(busy.batches, busy.last_batch_at, list(busy.changes), busy.worst_child, recreations)

    def _restore(self, owner: Record, note: _BusyNote, gap: Gap) -> None:
        if not gap.is_brief or self.policy.silences(Fault.THRASHING, owner):
            return
        busy = _BusyOwner()
        busy.batches, busy.last_batch_at, busy.worst_child = note.batches, note.last_batch_at, note.worst_child
        busy.changes = {child_kind: Counter() for child_kind in note.child_kinds}
        self._busy_owners[owner.kind].put(owner, busy, note.last_batch_at + gap.ended - gap.began)
        if note.worst_child is not None:
            deleted = _DeletedChild()
            deleted.recreations = note.worst_recreations
            self._deleted.put((owner.uid, note.worst_child), deleted, gap.ended)


def _can_be_suspect(owner: Record) -> bool:
    """A workflow that is running rightly leaves a Pod behind for each step."""
    return owner.stream.live and owner.verdict.reason != reasons.RUNNING


def _one_of_each_kind(child: Record) -> list[Record]:
    """A child shared by several owners of one kind changes once for that kind."""
    return list({owner.kind: owner for owner in reversed(child.owners)}.values())
