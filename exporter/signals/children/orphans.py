"""Children that are made for an owner that is gone. The garbage collector deletes each, and the operator makes more."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.authorship import ByOperator, child_created
from exporter.objects.facts import Event
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.children.streaks import LONGEST_GAP, MAX_STREAKS, Streaks, main_kind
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
        for owner in scrape.worst(ranks):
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
        stream = kind.streams.get(namespace) or kind.streams.get("")
        # A cluster-scoped child does not say in which namespace its owner is, and is never collected for its absence.
        if stream is None or (kind.resource.namespaced and not namespace):
            return None
        record = Record(stream, kind, namespace, name, links.uid, created_at=0, edited_at=0, generated_name=False)
        return _AbsentOwner(record, Counter())
