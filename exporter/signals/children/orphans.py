"""Children that are made for an owner that is gone. The garbage collector deletes each, and the operator makes more."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import ByOperator, child_created
from exporter.objects.facts import Event
from exporter.objects.index import Index
from exporter.objects.memory import Gap, KindMemory, Memory
from exporter.objects.records import Kind, Record
from exporter.signals.children.streaks import LONGEST_GAP, MAX_STREAKS, Streak, Streaks, main_kind
from exporter.signals.support.metrics import OBJECT, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import BETWEEN_BATCHES_OF_CHILDREN

ORPHANS = Metric(
    "reconcile_child_orphans_total",
    "counter",
    (*OBJECT, "child_kind"),
    "Children made for an owner that does not exist, since it became a suspect. The child kind is the commonest.",
)

SUSPECT_FROM = 5


class _AbsentOwner(Struct):
    """An owner that new children refer to, and that is not there."""

    # Made up from the reference, for labels and silences. It is not in the index.
    record: Record
    # Counted only until it is a suspect, so that its alert's label stays.
    child_kinds: Counter[str]


class _OrphansNote(Struct):
    """An absent owner for which children keep being made."""

    namespace: str
    name: str
    uid: int
    child_kinds: dict[str, int]
    streak: Streak


class Orphans(Signal):
    """Counts the children that are made for each absent owner of a watched kind."""

    metrics = (ORPHANS,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        # Both by the owner's UID, so that a new owner of the same name does not pass for the old.
        self._made: Streaks[int] = Streaks(SUSPECT_FROM, BETWEEN_BATCHES_OF_CHILDREN)
        self._absent: ExpiringCache[int, _AbsentOwner] = ExpiringCache(LONGEST_GAP, MAX_STREAKS)

    def created(self, event: Event) -> None:
        child = event.record
        # The garbage collector spares a child for as long as any of its owners is there.
        if not child.owner_links or child.owners or child_created(event) is ByOperator.NO:
            return
        uid = child.owner_links[0].uid
        absent = self._absent.get(uid) or self._find_absent_owner(child)
        if absent is None or not absent.record.stream.live:
            return
        if not self.policy.silences(Fault.THRASHING, absent.record, child):
            self._absent.put(uid, absent, event.at)
            if self._made.note(uid, event.at).count is None or not absent.child_kinds:
                absent.child_kinds[child.kind.resource.kind] += 1

    def adopted(self, owner: Record) -> None:
        """Each kind has its own watch, so a child may arrive before its owner."""
        self._made.end(owner.uid)
        self._absent.pop(owner.uid)

    def tick(self, now: float) -> None:
        self._made.expire(now)
        self._absent.expire(now)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        counts = self._made.suspects()
        # One entry for each name, which may have stood for several owners in turn.
        named = {object_labels(each.record): each for uid, each in self._absent.items() if uid in counts}
        ranks: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for absent in named.values():
            owner = absent.record
            if owner.stream in owner.kind.live_streams():
                ranks[owner.kind][owner] = -counts[owner.uid]
        for owner in scrape.worst(ranks, Fault.THRASHING):
            labels = object_labels(owner)
            yield ORPHANS.sample((*labels, main_kind(named[labels].child_kinds)), counts[owner.uid])

    def _find_absent_owner(self, child: Record) -> _AbsentOwner | None:
        """None where the owner's kind is not watched, so that it may well be there."""
        links = child.owner_links[0]
        if links.absent_owner is None:
            return None
        kind_name, name = links.absent_owner
        short_name, _, group = kind_name.partition(".")
        kind = self.index.kinds.get((group, short_name))
        if kind is None or not kind.custom:
            return None
        namespace = child.namespace if kind.resource.namespaced else ""
        # A cluster-scoped child does not say in which namespace its owner is, and is never collected for its absence.
        if kind.resource.namespaced and not namespace:
            return None
        record = kind.stand_in(namespace, name, links.uid)
        return _AbsentOwner(record, Counter()) if record else None

    def memories(self) -> Sequence[Memory]:
        return (KindMemory("orphans", list[_OrphansNote], self._save, self._restore),)

    def _save(self, kind: Kind) -> list[_OrphansNote] | None:
        return [
            _OrphansNote(absent.record.namespace, absent.record.name, uid, dict(absent.child_kinds), streak)
            for uid, absent in self._absent.items()
            if absent.record.kind is kind and (streak := self._made.get(uid)) and streak.rounds > 1
        ] or None

    def _restore(self, kind: Kind, notes: list[_OrphansNote], gap: Gap) -> None:
        for note in notes:
            record = kind.stand_in(note.namespace, note.name, note.uid)
            if record and self._made.resume(note.uid, note.streak, gap):
                self._absent.put(note.uid, _AbsentOwner(record, Counter(note.child_kinds)), gap.ended)
