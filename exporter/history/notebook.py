"""Saves the observers' notes, and after a restart checks them against the lists and hands them back."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from exporter.common.bugs import log_once
from exporter.history.batch import ObjectIdentity
from exporter.history.cluster_identity import identity_of
from exporter.objects.facts import ObjectVersion, Observer
from exporter.objects.index import Index
from exporter.objects.memory import Gap, KindMemory, Memory, ObjectMemory, PlainMemory
from exporter.objects.records import LEASE, KindKey, Record
from exporter.objects.times import parse_time

log = logging.getLogger(__name__)

# Of one topic, beside the suspects.
MAX_OBJECTS = 2000
# How long a note waits for its kind to be listed.
LONGEST_WAIT = 3600.0
# It is needed before the lists, so it is no `Memory`.
RESTAMPING = "restamping"
_OTHERS_LAST_WRITE = 30.0
# Every note is made anew each time, so many notes are made less often than few.
_NOTES_A_SECOND, _LONGEST_PAUSE = 100, 5.0


class _ObjectMarks(Struct, array_like=True, gc=False):
    """What tells whether an object is the same one, and what happened to it in a gap."""

    identity: ObjectIdentity
    generation: int
    # None if it is as it was created.
    edited_at: float | None
    children: int


class _Note(Struct, omit_defaults=True, gc=False):
    """One note as it is stored. It is about an object, about a kind, or about neither."""

    note: Raw
    object: _ObjectMarks | None = None
    kind: KindKey | None = None
    # When it was last known to hold, if that is not the store's last write, as for a kind that cannot be watched.
    at: float = 0.0


_encode = msgspec.json.Encoder().encode
_decode_notes = msgspec.json.Decoder(list[_Note]).decode


class Notebook(Observer):
    """The notes of every `Memory`, as JSON by topic."""

    def __init__(self, index: Index, more: Sequence[Memory]) -> None:
        self._index = index
        self._more = more
        self._saved_at: dict[str, float] = {}
        # A hash of what the store holds of each topic.
        self._stored: dict[str, int] = {}
        # The notes from before the restart that have not been handed back, by topic, and when the oldest was made.
        self._waiting: dict[str, list[_Note]] = {}
        self._waiting_since = 0.0
        self._awaits_notes = False
        self._due_at = 0.0
        self._first_recall_at: float | None = None
        self._written: dict[Record, float] = {}
        self._restamping: list[KindKey] = []

    @property
    def all_memories(self) -> Sequence[Memory]:
        return (*self._index.memories, *self._more)

    def watch_until_loaded(self, now: float) -> None:
        """For a store that another process is still writing. Its last notes will be no older than about now."""
        self._awaits_notes, self._waiting_since = True, now - _OTHERS_LAST_WRITE

    def can_load(self, saved_at: float) -> bool:
        """Whether it knows what was written since then, although the lists have begun."""
        return self._awaits_notes and saved_at >= self._waiting_since

    def load(self, topics: Mapping[str, bytes], saved_at: float) -> None:
        """Call it before the lists begin, since only they show what was written in the gap, or see `can_load`."""
        self._awaits_notes = False
        for topic, body in topics.items():
            try:
                if topic == RESTAMPING:
                    self._index.known_restamping = dict(msgspec.json.decode(body, type=list[tuple[KindKey, bool]]))
                    self._restamping = list(self._index.known_restamping)
                else:
                    self._waiting[topic] = [replace(each, at=each.at or saved_at) for each in _decode_notes(body)]
            except msgspec.MsgspecError as error:
                log_once(log, f"Skipping the stored notes on {topic}, which cannot be read", error, logging.WARNING)
        self._waiting_since = min((each.at for each in chain(*self._waiting.values())), default=saved_at)

    def disbelieve(self) -> None:
        self._awaits_notes = False
        self._waiting, self._written, self._index.known_restamping = {}, {}, {}
        for kind in filter(None, map(self._index.kinds.get, self._restamping)):
            kind.restamps_conditions = None
        self._restamping = []

    def sighted(self, seen: ObjectVersion) -> None:
        if self._waiting or self._awaits_notes:
            self._note_last_write(seen)

    def forgotten(self, record: Record) -> None:
        self._written.pop(record, None)

    def recall(self, now: float) -> None:
        """Hands back the notes whose kinds have been listed. Call it again now and then for the rest."""
        self._first_recall_at, self._awaits_notes = self._first_recall_at or now, False
        due = {topic: [each for each in notes if self._can_check(each)] for topic, notes in self._waiting.items()}
        for at in sorted({each.at for each in chain(*due.values())}):
            notes = {topic: [each for each in some if each.at == at] for topic, some in due.items()}
            gap = self._gap(at, now, chain(*notes.values()))
            for memory in self.all_memories:
                for note in notes.get(memory.topic, ()):
                    self._hand_back(memory, note, gap)
        is_patient = now - self._first_recall_at < LONGEST_WAIT
        rest = {topic: [each for each in notes if not self._can_check(each)] for topic, notes in self._waiting.items()}
        self._waiting = {topic: notes for topic, notes in rest.items() if notes and is_patient}
        if not self._waiting:
            self._written = {}

    def changes(self, now: float, suspects: Collection[Record], *, everything: bool) -> dict[str, bytes]:
        """The topics that differ from what was last returned, or with `everything`, all of them."""
        if now < self._due_at and not everything:
            return {}
        count = 0
        known = self._index.known_restamping | {
            key: kind.restamps_conditions
            for key, kind in self._index.kinds.items()
            if kind.restamps_conditions is not None
        }
        topics = {RESTAMPING: _encode(list(known.items())) if known else b""}
        for memory in self.all_memories:
            if everything or now - self._saved_at.get(memory.topic, 0.0) >= memory.every:
                self._saved_at[memory.topic] = now
                try:
                    notes = [*self._notes_of(memory, suspects), *self._waiting.get(memory.topic, ())]
                except Exception as error:
                    log_once(log, f"The notes on {memory.topic} failed, and will not outlast a restart", error)
                    notes = []
                topics[memory.topic] = _encode(notes) if notes else b""
                count += len(notes)
        self._due_at = now + min(count / _NOTES_A_SECOND, _LONGEST_PAUSE) if count > _NOTES_A_SECOND else now
        changed = {topic: body for topic, body in topics.items() if everything or self._stored.get(topic) != hash(body)}
        self._stored |= {topic: hash(body) for topic, body in changed.items()}
        return changed

    def _notes_of(self, memory: Memory, suspects: Collection[Record]) -> Iterator[_Note]:
        match memory:
            case ObjectMemory():
                candidates = dict.fromkeys(islice(memory.candidates(), MAX_OBJECTS))
                for record in candidates | dict.fromkeys(suspects) if len(candidates) == MAX_OBJECTS else candidates:
                    if (note := memory.save(record)) is not None:
                        yield _Note(Raw(_encode(note)), object=self._marks_of(record), at=_last_seen(record))
            case KindMemory():
                for kind in self._index.custom_kinds():
                    if (note := memory.save(kind)) is not None:
                        yield _Note(Raw(_encode(note)), kind=kind.key)
            case PlainMemory():
                if (note := memory.save()) is not None:
                    yield _Note(Raw(_encode(note)))

    def _marks_of(self, record: Record) -> _ObjectMarks:
        edited_at = record.edited_at if record.edited_at > record.created_at else None
        return _ObjectMarks(identity_of(record), record.generation, edited_at, self._index.count_children(record))

    def _note_last_write(self, seen: ObjectVersion) -> None:
        record = seen.record
        times = [parse_time(entry.time, seen.at) or 0.0 for entry in seen.item.metadata.managed_fields]
        latest = seen.at if seen.witnessed else max([record.created_at, *times])
        # These times have whole seconds. A Lease is renewed all day, whatever happens to its owner.
        if latest > self._waiting_since - 1 and record.kind.key != LEASE:
            self._written[record] = latest

    def _can_check(self, note: _Note) -> bool:
        key = note.object.identity[:2] if note.object else note.kind
        kind = self._index.kinds.get(key) if key else None
        if kind is None:
            return key is None
        stream = kind.stream_for(note.object.identity[2]) if note.object else None
        return stream.live if stream else kind.up

    def _record_of(self, marks: _ObjectMarks) -> Record | None:
        record = self._index.find(*marks.identity[:4])
        return record if record and record.uid == marks.identity[4] else None

    def _gap(self, began: float, now: float, notes: Iterable[_Note]) -> Gap:
        """It also gives back to each object that was not edited the time of its last edit, as that was witnessed."""
        written: dict[Record, float] = {}
        for record, at in self._written.items():
            for each in (record, *record.owners) if at > began - 1 else ():
                written[each] = max(at, written.get(each, at))
        edited = set()
        found = ((self._record_of(each.object), each.object) for each in notes if each.object)
        for record, marks in {record: marks for record, marks in found if record}.items():
            if marks.children != self._index.count_children(record):
                written.setdefault(record, began)
            if _was_edited(record, marks, began):
                edited.add(record)
                # A removal leaves no time in managedFields.
                record.edited_at = max(record.edited_at, began)
            else:
                record.edited_at = marks.edited_at or record.created_at
        return Gap(began, now, written, frozenset(edited))

    def _hand_back(self, memory: Memory, stored: _Note, gap: Gap) -> None:
        try:
            note = msgspec.json.decode(stored.note, type=memory.note_type)
            match memory:
                case ObjectMemory() if stored.object and (record := self._record_of(stored.object)):
                    memory.restore(record, note, gap)
                case KindMemory() if stored.kind:
                    memory.restore(self._index.kinds[stored.kind], note, gap)
                case PlainMemory():
                    memory.restore(note, gap)
        except Exception as error:
            log_once(log, f"Skipping a stored note on {memory.topic}", error, logging.WARNING)


def _last_seen(record: Record) -> float:
    """0 while its watch is up."""
    return 0.0 if record.stream.live else record.stream.last_contact or 0.0


def _was_edited(record: Record, marks: _ObjectMarks, gap_began: float) -> bool:
    if record.kind.resource.status_subresource and record.generation:
        return record.generation != marks.generation
    # Without a status subresource, status writes raise the generation too. Some built-in kinds have none at all.
    return (record.generation != marks.generation or not record.generation) and record.edited_at > gap_began - 1
