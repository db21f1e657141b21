"""Most children of an owner are deleted at once and later made again, as when a failed list is read as an empty one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import ByOperator, child_created
from exporter.objects.facts import Event
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import AT_REST, Kind, Record
from exporter.signals.children.owner_edits import OwnerEdits
from exporter.signals.children.retirement import (
    is_default_account,
    is_in_mid_rollout,
    is_lasting,
    is_numbered,
    was_scaled_to_zero,
)
from exporter.signals.children.scratch import ScratchChildren
from exporter.signals.children.streaks import main_kind
from exporter.signals.support.metrics import OBJECT, Labels, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import PROMPT_REACTION

MASS_DELETED = Metric(
    "reconcile_child_mass_deletion_size",
    "gauge",
    (*OBJECT, "child_kind"),
    "How many children an unedited owner lost at once and then got back, for an hour afterwards. They were most of "
    "those that it had. The child kind is the commonest.",
)

# Deletions that begin within this of the first are one loss.
AT_ONCE = 60.0
# Children that return later than this were meant to be away, as over a night.
BACK_WITHIN = 900.0
# How long after an edit the operator may act on it.
EDIT_TAKES = 600.0
SHOWN_FOR = 3600.0
FEWEST = 2
MAX_OWNERS = 1000
MAX_NAMES = 100


class _Loss:
    """Lasting children of one owner that were deleted together."""

    __slots__ = (
        "absent",
        "began_at",
        "child_kinds",
        "had",
        "newest_made_at",
        "oldest_made_at",
        "only_numbered",
        "returned",
    )

    def __init__(self, began_at: float, had: int) -> None:
        self.began_at = began_at
        # The owner's number of children of every kind, just before.
        self.had = had
        self.child_kinds: Counter[str] = Counter()
        # When each went, by its target labels. The first MAX_NAMES stand for the rest.
        self.absent: dict[Labels, float] = {}
        self.returned = 0
        self.newest_made_at = 0.0
        self.oldest_made_at = began_at
        self.only_numbered = True

    @property
    def size(self) -> int:
        return self.child_kinds.total()

    @property
    def is_massive(self) -> bool:
        """Numbered children count only if none is left: an autoscaler takes `worker-9` down to `worker-1`, and back."""
        if self.only_numbered and self.size < self.had:
            return False
        return self.size >= FEWEST and 2 * self.size > self.had


class _MassDeletionNote(Struct):
    """An owner's last mass deletion."""

    undone_at: float
    child_kind: str
    size: int


class MassDeletions(Signal):
    """Follows each loss of lasting children until they return. That they do shows that they were wanted all along."""

    metrics = (MASS_DELETED,)

    def __init__(self, index: Index, policy: Policy, edits: OwnerEdits, scratch: ScratchChildren) -> None:
        super().__init__(index, policy)
        self._losses: ExpiringCache[Record, _Loss] = ExpiringCache(BACK_WITHIN, MAX_OWNERS)
        # The child kind and the size of each owner's last mass deletion.
        self._undone: ExpiringCache[Record, tuple[str, int]] = ExpiringCache(SHOWN_FOR, MAX_OWNERS)
        self._deleted_namespaces: ExpiringCache[str, bool] = ExpiringCache(BACK_WITHIN, MAX_OWNERS)
        self._edits = edits
        self._scratch = scratch

    def deleted(self, event: Event) -> None:
        child = event.record
        if is_default_account(child):
            self._deleted_namespaces.put(child.namespace, True, event.at)
        owner = child.owner_links[0].owner if child.owner_links else None
        if owner is None or not is_lasting(child) or was_scaled_to_zero(child):
            return
        if _may_want_none(owner, event.at) or self.policy.silences(Fault.THRASHING, owner, child):
            return
        # A finalizer may hold a child for long after its deletion began.
        began_at = min(child.deleted_at or event.at, event.at)
        loss = self._losses.get(owner)
        if loss is None or loss.returned or (began_at - loss.began_at > AT_ONCE and not loss.is_massive):
            loss = _Loss(began_at, child.owner_links[0].child_count)
        if began_at - loss.began_at <= AT_ONCE:
            loss.child_kinds[child.kind.resource.kind] += 1
            loss.newest_made_at = max(loss.newest_made_at, child.created_at)
            loss.oldest_made_at = min(loss.oldest_made_at, child.created_at)
            loss.only_numbered &= is_numbered(child.name)
            if len(loss.absent) < MAX_NAMES:
                loss.absent[target_labels(child)] = event.at
            self._losses.put(owner, loss, event.at)

    def created(self, event: Event) -> None:
        child = event.record
        owner = child.owner_links[0].owner if child.owner_links else None
        loss = self._losses.get(owner) if owner else None
        if owner is None or loss is None or (gone_at := loss.absent.pop(target_labels(child), None)) is None:
            return
        # An operator that is at once at work on it is mending what somebody else deleted.
        is_prompt = event.at - gone_at <= PROMPT_REACTION
        if is_prompt or not loss.is_massive or self._was_meant(owner, loss, event):
            self._losses.pop(owner)
            return
        loss.returned += 1
        if loss.returned > len(loss.absent):
            self._losses.pop(owner)
            self._undone.put(owner, (main_kind(loss.child_kinds), loss.size), event.at)

    def tick(self, now: float) -> None:
        for cache in (self._losses, self._undone, self._deleted_namespaces):
            cache.expire(now)

    def forgotten(self, record: Record) -> None:
        self._losses.pop(record)
        self._undone.pop(record)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        undone = dict(self._undone.items())
        ranks: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for owner, (_, size) in undone.items():
            if owner.stream.live:
                ranks[owner.kind][owner] = -size
        for owner in scrape.worst(ranks, Fault.THRASHING):
            child_kind, size = undone[owner]
            yield MASS_DELETED.sample((*object_labels(owner), child_kind), size)

    def _was_meant(self, owner: Record, loss: _Loss, comeback: Event) -> bool:
        """An edit from before the children were made explains nothing: it had been carried out.

        Nor does a run's end explain the loss of children that were there long before it.
        """
        were_brief = loss.began_at - loss.oldest_made_at < BACK_WITHIN
        return (
            self._edits.latest(owner) > max(loss.began_at - EDIT_TAKES, loss.newest_made_at)
            or bool(self._deleted_namespaces.get(comeback.record.namespace))
            or child_created(comeback) is ByOperator.NO
            or (were_brief and self._scratch.explain(owner, loss.began_at, comeback))
        )

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("mass_deletions", _MassDeletionNote, self._undone.newest_keys, self._save, self._restore),)

    def _save(self, owner: Record) -> _MassDeletionNote | None:
        undone = self._undone.get(owner)
        return _MassDeletionNote(self._undone.time_of(owner), *undone) if undone else None

    def _restore(self, owner: Record, note: _MassDeletionNote, _: Gap) -> None:
        if not self.policy.silences(Fault.THRASHING, owner):
            self._undone.put_as_oldest(owner, (note.child_kind, note.size), note.undone_at)


def _may_want_none(owner: Record, now: float) -> bool:
    return owner.verdict.state in AT_REST or owner.verdict.idle or is_in_mid_rollout(owner, now)
