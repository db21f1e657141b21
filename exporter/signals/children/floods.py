"""A kind whose objects are made by a program, belong to no custom resource, and pile up because nothing takes them.

Many kinds rightly grow, so only an object of which all of this is true counts:

- No person or deploy tool made it, as they do in an onboarding.
- It is one more for a built-in owner that has several already, unlike a report for each Pod. Or it has no owner, and
  its name is generated, and the cluster has not gained a Pod to go with it, as it has for each address in a batch.
- Nothing has come of it: it has no status, or is stuck. A backup that runs or has finished is kept on purpose.
"""

from collections import Counter
from collections.abc import Iterator, Sequence

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Event, ObjectVersion
from exporter.objects.index import Index
from exporter.objects.managers import is_general_tool
from exporter.objects.memory import Gap, KindMemory, Memory
from exporter.objects.records import POD, Kind, Record
from exporter.signals.children.retirement import has_generated_name
from exporter.signals.children.streaks import LONGEST_GAP
from exporter.signals.support.metrics import KIND, Metric, Sample
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.state import reasons

PILE_CHANGES = Metric(
    "reconcile_pile_changes_total",
    "counter",
    (*KIND, "action"),
    "For a kind with a pile of machine-made objects that no custom resource owns: those `added` to it, and those "
    "`taken` from it by being deleted or dealt with.",
)

# A built-in object may rightly have a few, such as a report for each of its containers.
ENOUGH_FOR_ONE_OWNER = 5
SUSPECT_FROM = 10
SWEEP_EVERY = 5.0
# Over all kinds. Of an older object in a pile, only its deletion is noticed.
MAX_FOLLOWED = 5000


class Floods(Signal):
    """Counts what is added to and taken from each kind's pile, once it has one."""

    metrics = (PILE_CHANGES,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        # The newest objects that nothing has come of, oldest first.
        self._waiting: dict[Record, None] = {}
        # How many new objects each built-in owner has got, by their kind and a hash of their ownerReferences.
        self._for_owner: ExpiringCache[tuple[Kind, int], int] = ExpiringCache(LONGEST_GAP, MAX_FOLLOWED)
        self._piles: ExpiringCache[Kind, Counter[str]] = ExpiringCache(LONGEST_GAP, MAX_FOLLOWED)
        # For each kind, the number of Pods that its ownerless objects are taken to serve. A Pod beyond it excuses one.
        self._pods_served: ExpiringCache[Kind, int] = ExpiringCache(LONGEST_GAP, MAX_FOLLOWED)
        # The kinds that have gained a waiting object since the last sweep.
        self._grown: set[Kind] = set()
        self._swept_at = 0.0

    def sighted(self, seen: ObjectVersion) -> None:
        if not (seen.first and seen.witnessed):
            return
        record = seen.record
        if not record.kind.custom or record.owner_links or not _nothing_came_of(record) or not self._is_surplus(seen):
            return
        if any(map(is_general_tool, record.roles.everyone)) or self.policy.silences(Fault.THRASHING, record):
            return
        self._waiting[record] = None
        if len(self._waiting) > MAX_FOLLOWED:
            del self._waiting[next(iter(self._waiting))]
        self._grown.add(record.kind)
        self._count(record.kind, "added")

    def deleted(self, event: Event) -> None:
        kind = event.record.kind
        if kind.custom and not event.record.owner_links:
            self._count(kind, "taken")
            if (served := self._pods_served.get(kind) or 0) > self._pod_count():
                self._pods_served.put(kind, served - 1, event.at)

    def tick(self, now: float) -> None:
        if now - self._swept_at < SWEEP_EVERY:
            return
        self._swept_at = now
        self._for_owner.expire(now)
        self._pods_served.expire(now)
        self._piles.expire(now)
        for record in [each for each in self._waiting if each.owner_links or not _nothing_came_of(each)]:
            del self._waiting[record]
            self._count(record.kind, "taken")
        sizes = Counter(record.kind for record in self._waiting) if self._grown else Counter()
        for kind in self._grown:
            if sizes[kind] >= SUSPECT_FROM:
                self._piles.put(kind, self._piles.get(kind) or Counter(), now)
        self._grown.clear()

    def forgotten(self, record: Record) -> None:
        self._waiting.pop(record, None)

    def kind_closed(self, kind: Kind) -> None:
        self._piles.pop(kind)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, changes in self._piles.items():
            if kind.up:
                for action in ("added", "taken"):
                    yield PILE_CHANGES.sample((*kind.key, action), changes[action])

    def _is_surplus(self, seen: ObjectVersion) -> bool:
        record = seen.record
        if not record.has_owner_references:
            return has_generated_name(record) and not self._serves_a_new_pod(record.kind, seen.at)
        key = (record.kind, hash(bytes(seen.item.metadata.owner_references)))
        count = (self._for_owner.get(key) or 0) + 1
        self._for_owner.put(key, count, seen.at)
        return count > ENOUGH_FOR_ONE_OWNER

    def _serves_a_new_pod(self, kind: Kind, now: float) -> bool:
        pods, served = self._pod_count(), self._pods_served.get(kind)
        self._pods_served.put(kind, pods if served is None else served + (pods > served), now)
        return served is not None and pods > served

    def _pod_count(self) -> int:
        return pods.size if (pods := self.index.kinds.get(POD)) else 0

    def _count(self, kind: Kind, action: str) -> None:
        if (changes := self._piles.get(kind)) is not None:
            changes[action] += 1

    def memories(self) -> Sequence[Memory]:
        return (KindMemory("piles", float, self._save, self._restore),)

    def _save(self, kind: Kind) -> float | None:
        """When its pile last grew."""
        return None if self._piles.get(kind) is None else self._piles.time_of(kind)

    def _restore(self, kind: Kind, grew_at: float, gap: Gap) -> None:
        if gap.is_brief:
            self._piles.put_as_oldest(kind, Counter(), grew_at + gap.ended - gap.began)


def _nothing_came_of(record: Record) -> bool:
    return record.verdict.reason == reasons.NO_STATUS or record.unconverged_since is not None
