"""Records what happens to objects. Each has its last few entries in memory, and a suspect's go to the store."""

from collections.abc import Callable, Collection
from copy import copy
from functools import partial

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.history.batch import EntryKey, object_subject
from exporter.history.deleters import Deleters
from exporter.history.model import Entry, EntryType, ObjectName
from exporter.objects.digest import Change
from exporter.objects.facts import Event, Observer, Part, Write
from exporter.objects.records import LEASE, POD, Record
from exporter.state.verdict import State, Verdict

# How many objects have their last entries in memory before they are suspects, how many entries, and for how long.
MAX_RECENT_OBJECTS, RECENT_ENTRIES, RECENT_FOR = 1500, 12, 3600.0
MAX_FOLLOWED = 2000
MAX_UNWRITTEN = 5000
MAX_PATHS = 8
# Like events that are at most this far apart are one entry. Heartbeats would crowd out all else, so they get longer.
ONE_RUN, ONE_IDLE_RUN = 5.0, 900.0
# How long a timeline goes on after its object has stopped being a suspect.
AFTERMATH = 120.0

# Built-in objects that change all day, whatever an operator does.
_RESTLESS = frozenset({POD, LEASE})
# Looking a member up on an enum is slow enough to show on every write.
_STATUS, _WRITE, _STATE, _CHILD_DELETED = Part.STATUS, EntryType.WRITE, EntryType.STATE, EntryType.CHILD_DELETED
_NEWS = (Change.CONTENT, Change.UNKNOWN)


class _Track(Struct, gc=False):
    """The last entries of one object, and how many came before them."""

    entries: list[Entry]
    first_number: int = 0
    # The last that got an entry.
    verdict: Verdict | None = None
    # The state that it was in when the track began, once it has left that.
    first_state: State | None = None
    # These are set while it is followed as a suspect.
    subject: str = ""
    episode: float = 0.0
    suspected_at: float = 0.0
    explains: bool = False


class TimelineRecorder(Observer):
    """Turns the index's events into entries."""

    def __init__(self, deleters: Deleters, clock: Callable[[], float]) -> None:
        self._deleters = deleters
        self._clock = clock
        self._recent: ExpiringCache[Record, _Track] = ExpiringCache(
            RECENT_FOR, MAX_RECENT_OBJECTS, lambda track: 450 + 300 * len(track.entries)
        )
        self._followed: dict[Record, _Track] = {}
        self._unwritten: dict[EntryKey, Entry] = {}
        self._explaining: set[str] = set()

    @property
    def followed_subjects(self) -> list[str]:
        return [track.subject for track in self._followed.values()]

    def written(self, write: Write) -> None:
        subject = target = write.record
        child = None
        if not target.kind.custom:
            subject = target.subject
            if write.part is _STATUS or (target.kind.key in _RESTLESS and subject not in self._followed):
                return
            child = None if target is subject else _child_name(target)
        paths = tuple([change.field.path for change in write.fields[:MAX_PATHS]])
        is_idle = write.change not in _NEWS
        self._add(subject, Entry(_WRITE, write.at, write.at, 1, write.manager, child, write.part, paths, is_idle))

    def judged(self, record: Record, before: State | None) -> None:
        # A list makes a record for every object, and is no news of any.
        if record.kind.custom and before is not None and before is not record.verdict.state:
            track, entry = self._add(record, _state_entry(record, self._clock()))
            if track.first_state is None and entry.count == 1:
                track.first_state = before

    def created(self, event: Event) -> None:
        record, at = event.record, event.at
        if record.kind.custom:
            self._add(record, Entry(EntryType.CREATED, at, at, by=_author_of(record)))
            self._add(record, _state_entry(record, at))
        for owner in record.owners:
            self._add(owner, Entry(EntryType.CHILD_CREATED, at, at, by=_author_of(record), target=_child_name(record)))

    def deleted(self, event: Event) -> None:
        record, at = event.record, event.at
        added = [(owner, Entry(_CHILD_DELETED, at, at, target=_child_name(record))) for owner in record.owners]
        if record in self._followed:
            added.append((record, Entry(EntryType.DELETED, at, at)))
        if places := [self._add(subject, entry) for subject, entry in added]:
            self._deleters.ask(record, at, partial(self._name_deleter, places))

    def forgotten(self, record: Record) -> None:
        self._recent.pop(record)
        self._followed.pop(record, None)

    def tick(self, now: float) -> None:
        self._recent.expire(now)

    def follow(self, suspects: Collection[Record], explaining: Collection[Record], now: float) -> None:
        """`explaining` are those of the suspects that have a fault, or are part of one."""
        for record in suspects:
            track = self._followed.get(record)
            if track is None and len(self._followed) < MAX_FOLLOWED:
                track = self._start_following(record, now)
            if track is None:
                continue
            track.suspected_at = now
            if record in explaining and not track.explains:
                track.explains = True
                self._explaining.add(track.subject)
            # The reason can change while the state stays, which `judged` does not hear of.
            if record.kind.custom and track.verdict != record.verdict:
                self._add(record, _state_entry(record, now))
        for record in [record for record, track in self._followed.items() if now - track.suspected_at > AFTERMATH]:
            del self._followed[record]

    def unstored_entries(self, record: Record) -> list[Entry]:
        """What is known of an object that is no suspect now."""
        if record in self._followed:
            return []
        track = self._recent.get(record)
        return [copy(entry) for entry in _with_inferred(record, track or _Track([]), self._clock())]

    def take_changes(self) -> tuple[dict[EntryKey, Entry], set[str]]:
        """Copies of the entries to write, and those of the subjects that explain a fault."""
        entries = {key: copy(entry) for key, entry in self._unwritten.items()}
        explaining, self._unwritten, self._explaining = self._explaining, {}, set()
        return entries, explaining

    def _start_following(self, record: Record, now: float) -> _Track:
        track = self._followed[record] = self._recent.pop(record) or _Track([])
        track.entries, track.verdict = _with_inferred(record, track, now), track.verdict or record.verdict
        track.subject = object_subject(ObjectName(*record.kind.key, record.namespace, record.name))
        track.episode, track.first_number = now, 0
        for entry in track.entries:
            self._changed(track, entry)
        return track

    def _add(self, subject: Record, entry: Entry) -> tuple[_Track, Entry]:
        """Returns where the entry went, which may be into an earlier one."""
        track = self._followed.get(subject)
        if track is None:
            track = self._recent.get(subject) or _Track([])
            self._recent.put(subject, track, entry.at)
        if entry.type is _STATE:
            track.verdict = subject.verdict
        if (run := _run_for(entry, track.entries)) is not None:
            run.until, run.count = entry.at, run.count + 1
            if run.paths != entry.paths and len(run.paths) < MAX_PATHS:
                run.paths = tuple(dict.fromkeys(run.paths + entry.paths))[:MAX_PATHS]
            entry = run
        else:
            track.entries.append(entry)
            if len(track.entries) > RECENT_ENTRIES:
                del track.entries[0]
                track.first_number += 1
        if track.subject:
            self._changed(track, entry)
        return track, entry

    def _changed(self, track: _Track, entry: Entry) -> None:
        for number, each in enumerate(track.entries, track.first_number):
            if each is entry and len(self._unwritten) < MAX_UNWRITTEN:
                self._unwritten[track.subject, track.episode, number] = entry
                if track.explains:
                    self._explaining.add(track.subject)

    def _name_deleter(self, places: list[tuple[_Track, Entry]], user: str) -> None:
        for track, entry in places:
            entry.by = user
            if track.subject:
                self._changed(track, entry)


def _run_for(new: Entry, entries: list[Entry]) -> Entry | None:
    """The earlier entry that this one repeats."""
    earliest = new.at - (ONE_IDLE_RUN if new.is_idle else ONE_RUN)
    for old in reversed(entries):
        if (
            old.until >= earliest
            and old.type is new.type
            and (old.by == new.by or new.type is _CHILD_DELETED)
            and old.part == new.part
            and old.is_idle is new.is_idle
            and old.target == new.target
            and (old.state, old.reason, old.cause) == (new.state, new.reason, new.cause)
            and not old.is_inferred
        ):
            return old
    return None


def _author_of(record: Record) -> str:
    """The manager of its spec, if there is just one."""
    writers = record.roles.spec_writers
    return next(iter(writers)) if len(writers) == 1 else ""


def _child_name(child: Record) -> ObjectName:
    return ObjectName(*child.kind.key, child.namespace, "" if child.generated_name else child.name)


def _state_entry(record: Record, at: float) -> Entry:
    verdict = record.verdict
    return Entry(_STATE, at, at, state=verdict.state, reason=verdict.reason, cause=verdict.cause)


def _with_inferred(record: Record, track: _Track, now: float) -> list[Entry]:
    """The entries that were seen, after what the object's own times say of the time before them."""
    created, edited, seen = record.created_at, record.edited_at, track.entries
    inferred = [Entry(EntryType.CREATED, created, created)]
    if edited > created:
        inferred.append(Entry(_WRITE, edited, edited, by=_author_of(record), part=Part.SPEC))
    earliest = min((entry.at for entry in seen), default=now)
    inferred = [entry for entry in inferred if entry.at < earliest]
    # Nothing tells when a good state began. The last edit before what was seen is the earliest that it can have.
    settled = max((entry.at for entry in inferred), default=None)
    if record.kind.custom and not any(entry.type is _STATE for entry in seen):
        inferred.append(_state_entry(record, record.deleted_at or record.unconverged_since or settled or earliest))
    elif settled and track.first_state and not track.first_number:
        inferred.append(Entry(_STATE, settled, settled, state=track.first_state))
    for entry in inferred:
        entry.is_inferred = True
    return inferred + seen
