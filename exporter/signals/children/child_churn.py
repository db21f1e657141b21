"""Children being made, changed and deleted: in loops under one name, or in numbers that only grow."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Event, Write
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.support.metrics import KIND, OBJECT, TARGET, Labels, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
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
    "How often a suspect's most recreated child was made again. A run that had finished is not counted.",
)

ACTIONS = ("created", "updated", "deleted", "recreated")
# A suspect has made children this many times, each time apart from the last by between the two gaps.
ROUNDS = 5
SHORTEST_GAP = 2.0
LONGEST_GAP = 900.0
HOUR = 3600.0
CHILD_KINDS_SHOWN = 3
MAX_OWNERS_PER_KIND = 2000
MAX_DELETED_NAMES = 20_000


class _Maker:
    """An owner that has made a child lately."""

    __slots__ = ("changes", "last_round", "rounds", "worst_child", "worst_count")

    def __init__(self) -> None:
        self.rounds = 0
        self.last_round = 0.0
        self.changes: dict[str, Counter[str]] = {}
        self.worst_child: Labels | None = None
        self.worst_count = 0

    @property
    def alarm(self) -> int:
        """Making and deleting differently named children all day is not alarming."""
        growth = sum(changes["created"] - changes["deleted"] for changes in self.changes.values())
        return self.worst_count + max(growth, 0)


class _Name:
    """A name under which a child was deleted."""

    __slots__ = ("had_finished", "recreations")

    def __init__(self) -> None:
        self.had_finished = False
        self.recreations = 0


class ChildChurn(Signal):
    metrics = (CHILD_CHANGES, OBJECT_CHILD_CHANGES, RECREATIONS)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._changes: defaultdict[Kind, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._makers: defaultdict[Kind, ExpiringCache[Record, _Maker]] = defaultdict(
            lambda: ExpiringCache(LONGEST_GAP, MAX_OWNERS_PER_KIND)
        )
        self._deleted: ExpiringCache[tuple[int, Labels], _Name] = ExpiringCache(HOUR, MAX_DELETED_NAMES)

    def created(self, event: Event) -> None:
        child = event.record
        for owner in _one_of_each_kind(child):
            labels = target_labels(child)
            name = self._deleted.get((owner.uid, labels))
            maker = self._note_round(owner, event.at)
            self._count(owner, child, "created" if name is None else "recreated")
            if name is not None and not name.had_finished:
                name.recreations += 1
                if maker is not None and not self.policy.silences(Fault.THRASHING, owner, child):
                    self._note_recreation(maker, owner, labels, name)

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
                name = self._deleted.get(key) or _Name()
                name.had_finished = child.had_finished
                self._deleted.put(key, name, event.at)

    def tick(self, now: float) -> None:
        self._deleted.expire(now)
        for makers in self._makers.values():
            makers.expire(now)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            self._makers[record.kind].pop(record)

    def kind_closed(self, kind: Kind) -> None:
        self._changes.pop(kind, None)
        self._makers.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, changes in self._changes.items():
            for change, count in changes.items():
                yield CHILD_CHANGES.sample(kind.key + change, count)
        ranks = {
            kind: {
                (owner, maker): -maker.alarm for owner, maker in makers.items() if maker.changes and _is_judged(owner)
            }
            for kind, makers in self._makers.items()
            # Deletions that cannot be seen would look like growth.
            if self.index.sees_children_of(kind)
        }
        for owner, maker in scrape.worst(ranks):
            labels = object_labels(owner)
            for child_kind, actions in maker.changes.items():
                for action in ACTIONS:
                    yield OBJECT_CHILD_CHANGES.sample((*labels, child_kind, action), actions[action])
            if maker.worst_child is not None:
                yield RECREATIONS.sample(labels + maker.worst_child, maker.worst_count)

    def _note_round(self, owner: Record, now: float) -> _Maker | None:
        """Returns the owner's entry if it is a suspect."""
        makers = self._makers[owner.kind]
        maker = makers.get(owner) or _Maker()
        if now - maker.last_round >= SHORTEST_GAP:
            maker.rounds, maker.last_round = maker.rounds + 1, now
            makers.put(owner, maker, now)
        return maker if maker.rounds >= ROUNDS else None

    def _note_recreation(self, maker: _Maker, owner: Record, labels: Labels, name: _Name) -> None:
        worst = maker.worst_child and self._deleted.get((owner.uid, maker.worst_child))
        # A child that is named already stays so, unless another is far worse.
        if labels != maker.worst_child and name.recreations > (2 * worst.recreations if worst else 1):
            maker.worst_child, maker.worst_count = labels, 0
        if labels == maker.worst_child:
            maker.worst_count += 1

    def _count(self, owner: Record, child: Record, action: str) -> None:
        child_kind = child.kind.resource.kind
        self._changes[owner.kind][child_kind, action] += 1
        maker = self._makers[owner.kind].get(owner)
        if maker is None or maker.rounds < ROUNDS or self.policy.silences(Fault.THRASHING, owner, child):
            return
        if child_kind in maker.changes or (
            action in ("created", "recreated") and len(maker.changes) < CHILD_KINDS_SHOWN
        ):
            maker.changes.setdefault(child_kind, Counter())[action] += 1


def _is_judged(owner: Record) -> bool:
    """A workflow that is running rightly leaves a Pod behind for each step."""
    return owner.stream.live and owner.verdict.reason != reasons.RUNNING


def _one_of_each_kind(child: Record) -> list[Record]:
    """A child shared by several owners of one kind changes once for that kind."""
    return list({owner.kind: owner for owner in reversed(child.owners)}.values())
