"""How long children live. Only a profile can say what is too short: a CI runner rightly lasts a minute, a node not."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate

from exporter.objects.facts import Event
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import AT_REST, Kind, Record
from exporter.signals.children.owner_edits import OwnerEdits
from exporter.signals.children.streaks import Streak, Streaks
from exporter.signals.support.metrics import KIND, OBJECT, Distribution, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import BETWEEN_BATCHES_OF_CHILDREN

LIFETIME = Metric(
    "reconcile_child_lifetime_seconds",
    "histogram",
    (*KIND, "child_kind"),
    "The age at which children were deleted, by the kind of their owner.",
)
EARLY_DELETIONS = Metric(
    "reconcile_child_early_deletions_total",
    "counter",
    (*OBJECT, "child_kind"),
    "Children of a suspect that were deleted younger than its profile's `min_child_lifetime`, with no edit of it.",
)

BOUNDS = (60.0, 600.0, 3600.0, 86_400.0, math.inf)
SUSPECT_FROM = 5


class _Lifetimes:
    """One series of the histogram."""

    __slots__ = ("counts", "sum")

    def __init__(self) -> None:
        self.counts = [0] * len(BOUNDS)
        self.sum = 0.0


class ChildLifetimes(Signal):
    """Exports the lifetimes of each kind's children, and counts those that end earlier than a profile allows."""

    metrics = (LIFETIME, EARLY_DELETIONS)

    def __init__(self, index: Index, policy: Policy, edits: OwnerEdits) -> None:
        super().__init__(index, policy)
        # By the owner's kind, then by the child's.
        self._lifetimes: defaultdict[Kind, defaultdict[str, _Lifetimes]] = defaultdict(lambda: defaultdict(_Lifetimes))
        self._early: Streaks[tuple[Record, str]] = Streaks(SUSPECT_FROM, BETWEEN_BATCHES_OF_CHILDREN)
        self._edits = edits

    def deleted(self, event: Event) -> None:
        child = event.record
        for owner in child.owners[:1]:
            child_kind, age = child.kind.resource.kind, max(event.at - child.created_at, 0.0)
            lifetimes = self._lifetimes[owner.kind][child_kind]
            lifetimes.counts[bisect_left(BOUNDS, age)] += 1
            lifetimes.sum += age
            if self._is_early(child, owner, age):
                self._early.note((owner, child_kind), event.at)

    def tick(self, now: float) -> None:
        self._early.expire(now)

    def forgotten(self, record: Record) -> None:
        if record.kind in self._lifetimes:
            for child_kind in self._lifetimes[record.kind]:
                self._early.end((record, child_kind))

    def kind_closed(self, kind: Kind) -> None:
        self._lifetimes.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for kind, by_child_kind in self._lifetimes.items():
            for child_kind, lifetimes in by_child_kind.items():
                buckets = dict(zip(BOUNDS, accumulate(lifetimes.counts), strict=True))
                yield LIFETIME.sample((*kind.key, child_kind), Distribution(buckets, lifetimes.sum))
        counts = self._early.suspects()
        ranks: defaultdict[Kind, dict[tuple[Record, str], float]] = defaultdict(dict)
        for (owner, child_kind), count in counts.items():
            if owner.stream.live:
                ranks[owner.kind][owner, child_kind] = -count
        for owner, child_kind in scrape.worst(ranks, Fault.THRASHING):
            yield EARLY_DELETIONS.sample((*object_labels(owner), child_kind), counts[owner, child_kind])

    def _is_early(self, child: Record, owner: Record, age: float) -> bool:
        profile = owner.kind.judge.profile_of(owner.intent)
        if profile is None or age >= profile.min_child_seconds or child.had_finished or owner.verdict.state in AT_REST:
            return False
        was_asked_for = self._edits.latest(owner) > child.created_at
        return not was_asked_for and not self.policy.silences(Fault.THRASHING, owner, child)

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("early_deletions", dict[str, Streak], self._owners, self._save, self._restore),)

    def _owners(self) -> Iterator[Record]:
        return (owner for owner, _ in self._early.newest_keys())

    def _save(self, owner: Record) -> dict[str, Streak] | None:
        child_kinds = self._lifetimes.get(owner.kind, ())
        return {kind: streak for kind in child_kinds if (streak := self._early.get((owner, kind)))} or None

    def _restore(self, owner: Record, streaks: dict[str, Streak], gap: Gap) -> None:
        for child_kind, streak in streaks.items():
            if self._early.resume((owner, child_kind), streak, gap):
                self._lifetimes[owner.kind].setdefault(child_kind, _Lifetimes())
