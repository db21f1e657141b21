"""The objects that are written without pause, and the fields that keep changing on them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from exporter.common.budget import Holding
from exporter.objects.digest import Change
from exporter.objects.facts import Part, Write
from exporter.objects.fields import Field
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.support.metrics import OBJECT, TARGET, Labels, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import SUSPECT_AFTER, Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.state import reasons
from exporter.state.verdict import State

OBJECT_WRITES = Metric(
    "reconcile_object_writes_total",
    "counter",
    OBJECT,
    "Updates of a suspect and of its children, since it became a suspect.",
)
FIELD_CHANGES = Metric(
    "reconcile_field_changes_total",
    "counter",
    (*OBJECT, *TARGET, "field", "manager"),
    "Changes of a suspect's busiest fields.",
)
HOT_FIELD = Metric(
    "reconcile_object_hot_field_info",
    "gauge",
    (*OBJECT, *TARGET, "field", "manager"),
    "The one field that best names a suspect's loop. Absent where the writes report the progress of a rollout.",
)

# An object becomes a suspect when it gets BUSY_WRITES in each of two successive windows.
WINDOW = 10.0
BUSY_WRITES = 4
# How long it stays a suspect after its last busy window.
LINGER = 600.0
# After a restart, a suspect that was last written longer ago than this has calmed down.
_STILL_BUSY_WITHIN = 2 * WINDOW
FIELDS_SHOWN = 5
MAX_FIELDS_PER_WRITE = 32
MAX_FOLLOWED_PER_KIND = 1000
# Series that swapped places at every scrape would be useless, so whatever is exported already counts for more.
_HEAD_START = 1.5
_SUSPECT_BYTES = 1500
_HOT_LOOP = Fault.HOT_LOOP
_FIELD_OF = attrgetter("field")

# The object written (the suspect or a child of it), the field, and the manager.
_FieldWrite = tuple[Record, Field, str]


class _HotObject:
    """The counts kept for one suspect: its writes, and the changes of its busiest fields."""

    __slots__ = ("busy_at", "exported", "heat", "hot_field", "only_content", "recent", "shown", "writes")

    def __init__(self, now: float) -> None:
        # The end of its last busy window.
        self.busy_at = now
        self.writes = 0
        # The fields that are exported, with their changes so far.
        self.shown: dict[_FieldWrite, int] = {}
        # The one field by which an alert names the loop.
        self.hot_field: _FieldWrite | None = None
        # Whether the caps had room for it in the last full window.
        self.exported = False
        # The changes of its busiest field in the last full window.
        self.heat = 0
        # In the current window: the changes of every field, and whether each write changed real content.
        self.recent: Counter[_FieldWrite] = Counter()
        self.only_content = True

    def count(self, key: _FieldWrite) -> None:
        self.recent[key] += 1
        if key in self.shown or len(self.shown) < FIELDS_SHOWN:
            self.shown[key] = self.shown.get(key, 0) + 1

    def close_window(self, *, progressing: bool) -> None:
        """Chooses the fields to export. The hot field stays until another changes twice as often."""
        recent, self.recent = self.recent, Counter()
        self.heat = max(recent.values(), default=0)
        if recent[self.hot_field] * 2 < self.heat if self.hot_field else self.heat:
            rivals = [key for key, count in recent.items() if count * _HEAD_START >= self.heat]
            self.hot_field = min(rivals, key=_preferred_name)
        ranked = sorted(
            {**self.shown, **recent},
            key=lambda key: (key != self.hot_field, -recent[key] * (_HEAD_START if key in self.shown else 1)),
        )
        self.shown = {key: self.shown.get(key, 0) for key in ranked[:FIELDS_SHOWN]}
        # A rollout that reports each of its steps is busy, and no loop.
        if progressing and self.only_content:
            self.hot_field = None
        self.only_content = True


class _Suspects(dict[Record, _HotObject], Holding):
    """The suspects of one kind."""

    @property
    def size(self) -> int:
        return _SUSPECT_BYTES * len(self)

    def shrink_to(self, size: int) -> None:
        """Drops the coolest of those that have no series. They may come back."""
        if (excess := len(self) - size // _SUSPECT_BYTES) > 0:
            hidden = [record for record, suspect in self.items() if not suspect.exported]
            for record in sorted(hidden, key=lambda record: self[record].heat)[:excess]:
                del self[record]
                self.shed += 1

    def make_room(self, now: float) -> None:
        """Drops those that have long been calm or else, from a full table, a quarter."""
        for record in [record for record, suspect in self.items() if now - suspect.busy_at > LINGER]:
            del self[record]
        if len(self) >= MAX_FOLLOWED_PER_KIND:
            self.shrink_to(self.size * 3 // 4)


def _preferred_name(key: _FieldWrite) -> tuple[bool, str, str, str]:
    """Orders equally busy fields by name, so that every replica of the exporter picks the same and one alert fires."""
    target, field, manager = key
    return not field.is_transition_time, field.path, target.name, manager


class _HotNote(Struct):
    """The field that names a suspect's loop. Counts are not kept: one that came back lower would look like a burst."""

    target: Labels
    field: str
    manager: str


class HotObjects(Signal):
    """Finds hot loops. It counts every object's writes in short windows, and only a busy object's field by field."""

    metrics = (OBJECT_WRITES, FIELD_CHANGES, HOT_FIELD)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._window_ends = 0.0
        # Writes in the current window, and the objects that were busy in the one before.
        self._writes: dict[Record, int] = {}
        self._busy_before: set[Record] = set()
        self._suspects: defaultdict[Kind, _Suspects] = defaultdict(_Suspects)

    def holdings(self) -> Iterable[Holding]:
        return self._suspects.values()

    def written(self, write: Write) -> None:
        target = write.record
        subject = target.subject
        suspects = self._suspects[subject.kind]
        suspect = suspects.get(subject)
        if suspect is not None:
            suspect.writes += 1
        # Most objects never become suspects, and for them it is enough to know that one field counts.
        fields = self._fields_that_count(write, subject)
        if (first := next(fields, None)) is None:
            return

        writes = self._writes[subject] = self._writes.get(subject, 0) + 1
        if suspect is None:
            if writes < BUSY_WRITES or subject not in self._busy_before or len(suspects) >= MAX_FOLLOWED_PER_KIND:
                return
            suspect = suspects[subject] = _HotObject(write.at)
            suspect.writes = 1
        if write.change is not Change.CONTENT:
            suspect.only_content = False
        for field in (first, *fields):
            suspect.count((target, field, write.manager))

    def tick(self, now: float) -> None:
        if now < self._window_ends:
            return
        self._busy_before = {record for record, writes in self._writes.items() if writes >= BUSY_WRITES}
        self._writes, self._window_ends = {}, now + WINDOW
        exported = set(self._hottest(Scrape(now, self.policy)))
        for suspects in self._suspects.values():
            for record, suspect in suspects.items():
                suspect.exported = record in exported
                suspect.close_window(progressing=_is_making_progress(record, now))
                if record in self._busy_before:
                    suspect.busy_at = now
            suspects.make_room(now)

    def reconfigured(self) -> None:
        for suspects in self._suspects.values():
            for record, suspect in list(suspects.items()):
                if suspect.hot_field is not None:
                    target, field, manager = suspect.hot_field
                    if self.policy.silences(_HOT_LOOP, record, target, manager, field):
                        del suspects[record]

    def forgotten(self, record: Record) -> None:
        self._suspects[record.kind].pop(record, None)

    def kind_closed(self, kind: Kind) -> None:
        self._suspects.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        for record in self._hottest(scrape):
            suspect, labels = self._suspects[record.kind][record], object_labels(record)
            yield OBJECT_WRITES.sample(labels, suspect.writes)
            # A child made again under its old name is another record with the same labels.
            changes: Counter[tuple[str, ...]] = Counter()
            for key, count in suspect.shown.items():
                changes[_field_labels(key)] += count
            for field_labels, count in changes.items():
                yield FIELD_CHANGES.sample(labels + field_labels, count)
            if suspect.hot_field is not None:
                yield HOT_FIELD.sample(labels + _field_labels(suspect.hot_field), 1)

    def _hottest(self, scrape: Scrape) -> list[Record]:
        ranks = {
            kind: {
                record: -(suspect.heat + 1) * (_HEAD_START if suspect.exported else 1)
                for record, suspect in suspects.items()
                if record.stream.live
            }
            for kind, suspects in self._suspects.items()
        }
        return scrape.worst(ranks, Fault.HOT_LOOP)

    def _fields_that_count(self, write: Write, subject: Record) -> Iterator[Field]:
        """The changed fields, less those that are silenced. A built-in object's status is not the operator's work."""
        target = write.record
        if not target.kind.custom and write.part is Part.STATUS:
            return
        fields: Iterable[Field] = map(_FIELD_OF, write.fields[:MAX_FIELDS_PER_WRITE])
        if not write.fields:
            tree = target.kind.tree
            fields = [tree.managed_fields if write.change is Change.NONE else tree.root.member(write.part.value)]
        for field in fields:
            if not self.policy.silences(_HOT_LOOP, subject, target, write.manager, field):
                yield field

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("hot_objects", _HotNote, self._all_suspects, self._save, self._restore),)

    def _all_suspects(self) -> Iterator[Record]:
        return (record for suspects in self._suspects.values() for record in suspects)

    def _save(self, record: Record) -> _HotNote | None:
        suspect = self._suspects[record.kind].get(record) if record.kind in self._suspects else None
        if suspect is None or suspect.hot_field is None:
            return None
        target, field, manager = suspect.hot_field
        return _HotNote(target_labels(target), field.path, manager)

    def _restore(self, record: Record, note: _HotNote, gap: Gap) -> None:
        target = self.index.find(*note.target)
        is_still_busy = gap.ended - gap.written.get(record, 0.0) <= _STILL_BUSY_WITHIN
        if target is not None and is_still_busy and record not in self._suspects[record.kind]:
            key = (target, target.kind.tree.field_at(note.field), note.manager)
            if not self.policy.silences(_HOT_LOOP, record, target, note.manager, key[1]):
                suspect = self._suspects[record.kind][record] = _HotObject(gap.ended)
                suspect.hot_field, suspect.shown, suspect.only_content = key, {key: 0}, False


def _is_making_progress(record: Record, now: float) -> bool:
    """Whether it is in a real rollout or run, and not just passing through `progressing` at each turn of a loop."""
    if record.verdict.reason == reasons.RUNNING:
        return True
    return record.verdict.state is State.PROGRESSING and now - (record.unconverged_since or now) >= SUSPECT_AFTER


def _field_labels(key: _FieldWrite) -> tuple[str, ...]:
    target, field, manager = key
    return (*target_labels(target), field.path, manager)
