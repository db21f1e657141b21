"""Keeps the timers of one kind's objects up to date, and finds those that are late."""

from collections import Counter, defaultdict
from typing import Any

import msgspec
from msgspec import Raw, Struct

from exporter.config.thresholds import Thresholds
from exporter.objects.digest import content_hash
from exporter.objects.facts import ObjectVersion
from exporter.objects.records import Kind, Record
from exporter.objects.times import parse_time
from exporter.signals.overdue.timer import Due, Timer
from exporter.state.timing.cadence import Setting, cadence_of, read_settings
from exporter.state.timing.duty import ACTIVE_RUNS, is_taken_up
from exporter.state.timing.time_fields import Role, Source, TimeField, fields_to_read, guess_fields

# Siblings show the pace of a heartbeat if at least this many keep one, and this many times as many as do not.
_SIBLINGS = 2
_TIMED = (Role.DEADLINE, Role.HEARTBEAT)

_decode = msgspec.json.Decoder().decode
_split = msgspec.json.Decoder(dict[str, Raw]).decode


class _TimedObject(Struct, gc=False):
    """The timers of one object, and its settings as of these digests."""

    spec_digest: bytes = b""
    metadata_digest: bytes = b""
    settings: tuple[Setting, ...] = ()
    timers: tuple[Timer, ...] = ()


class Lateness(Struct, frozen=True, gc=False):
    """The timer of an object that is late, as a review found it."""

    timer: Timer
    # What its value was then. If that has moved since, the object is not late any more.
    value: float
    due: Due


class KindTimers:
    """The time fields of one kind, and a `Timer` for each of them on each object that has it."""

    def __init__(self, kind: Kind, limits: Thresholds) -> None:
        # How many of the kind's field paths have been looked at, and whether any of them is worth reading.
        self.known_paths = 0
        self.has_fields = False
        # As of the last review: the objects that are late, and how many have work due at all.
        self.late: dict[Record, Lateness] = {}
        self.timed = 0
        self.objects: dict[Record, _TimedObject] = {}
        self._kind = kind
        self._limits = limits
        self._guessed: list[TimeField] = []
        # By the position of an object's profile.
        self._fields: dict[int | None, tuple[TimeField, ...]] = {}
        self._status_keys: frozenset[str] = frozenset()

    def look_at_new_paths(self) -> None:
        paths = self._kind.tree.fields
        new = (each.path for each in paths[self.known_paths :] if each.top == "status")
        self._guessed += guess_fields(new, dict(self._kind.resource.time_descriptions))
        self.known_paths = len(paths)
        profiles = [(None, None), *enumerate(self._kind.judge.profiles)]
        self._fields = {position: fields_to_read(self._guessed, profile) for position, profile in profiles}
        keys = {field.steps[1] for fields in self._fields.values() for field in fields}
        self.has_fields, self._status_keys = bool(keys), frozenset((*keys, *ACTIVE_RUNS))

    def read(self, seen: ObjectVersion) -> None:
        record, now, limits = seen.record, seen.at, self._limits
        fields = self._fields[record.intent.profile] if record.intent else ()
        status = self._status_of(seen) if fields else {}
        times = {field: value for field in fields if (value := field.latest_in(status))}
        timed_fields = [field for field in times if field.role in _TIMED]
        if not timed_fields:
            self.forget(record)
            return
        timed = self.objects.get(record)
        if timed is None:
            timed = self.objects[record] = _TimedObject()
        if timed.spec_digest != record.spec_digest or timed.metadata_digest != record.metadata_digest:
            self._read_settings(timed, seen)
        known, content = {timer.field: timer for timer in timed.timers}, content_hash(record.status_digest)
        timers = []
        for field in timed_fields:
            value, timer = times[field], known.get(field)
            if timer is None:
                timer = Timer(field, cadence_of(field, timed.settings), 0.0)
            timer.follow_state(record, now)
            if value != timer.value:
                timer.move(value, now, content, limits, witnessed=seen.witnessed)
            # Any run since the edit shows that the new schedule is kept, whatever is promised.
            promised = times | {field: record.edited_at} if timer.is_outdated else times
            timer.is_taken_up = is_taken_up(field, promised, status) or _is_a_record(field, value, seen)
            timer.reckon(record, limits)
            timers.append(timer)
        timed.timers = tuple(timers)

    def follow_state(self, record: Record, now: float) -> None:
        """For a state that changed with no new version, as when a child starts to roll."""
        if timed := self.objects.get(record):
            for timer in timed.timers:
                timer.follow_state(record, now)
                timer.reckon(record, self._limits)

    def retune(self, limits: Thresholds) -> None:
        if limits != self._limits:
            self._limits = limits
            for record, timed in self.objects.items():
                for timer in timed.timers:
                    timer.reckon(record, limits)

    def forget(self, record: Record) -> None:
        self.objects.pop(record, None)
        self.late.pop(record, None)

    def review(self, now: float) -> None:
        late: dict[Record, Lateness] = {}
        paces: defaultdict[TimeField, list[float]] = defaultdict(list)
        unproven: list[tuple[Record, Timer]] = []
        with_work: set[Record] = set()

        def consider(record: Record, timer: Timer, due: Due) -> None:
            with_work.add(record)
            if due.at < now and due.late_from < now:
                found = Lateness(timer, timer.value, due)
                late[record] = min(late.get(record, found), found, key=lambda each: _precedence(each, now))

        for record, timed in self.objects.items():
            if record.stream.live:
                for timer in timed.timers:
                    if timer.due is not None:
                        consider(record, timer, timer.due)
                        if timer.period:
                            paces[timer.field].append(timer.period)
                    elif timer.is_owed and not timer.is_taken_up and not timer.cadence.off_by:
                        unproven.append((record, timer))
        if paces:
            doubts = Counter(timer.field for _, timer in unproven)
            slowest = {field: max(each) for field, each in paces.items() if len(each) >= _SIBLINGS * doubts[field]}
            for record, timer in unproven:
                period = slowest.get(timer.field)
                if period and (due := timer.due_like_siblings(record, period, self._limits)):
                    consider(record, timer, due)
        self.late, self.timed = late, len(with_work)

    def _status_of(self, seen: ObjectVersion) -> dict[str, Any]:
        """Decodes only the keys that matter, since a status can be very large."""
        if type(seen.decoded_status) is dict and self._status_keys.isdisjoint(seen.abridged):
            return seen.decoded_status
        try:
            parts = _split(seen.item.parts.get("status", b"{}"))
        except msgspec.ValidationError:
            # A status that is no map has no fields.
            return {}
        return {key: _decode(parts[key]) for key in self._status_keys.intersection(parts)}

    def _read_settings(self, timed: _TimedObject, seen: ObjectVersion) -> None:
        record, annotations = seen.record, seen.item.metadata.annotations
        spec = _decode(seen.item.parts.get("spec", b"null"))
        before, timed.settings = (
            timed.settings,
            read_settings(spec, (_decode(annotations) if annotations else None) or {}),
        )
        for timer in timed.timers:
            cadence = timer.cadence if timed.settings is before else cadence_of(timer.field, timed.settings)
            if timer.cadence.off_by and not cadence.off_by:
                timer.owed_since = timer.resumed_at = seen.at
            # Any edit may be the one that stops it. An annotation on an object that is late already is just a nudge.
            if timed.spec_digest != record.spec_digest or cadence.off_by or record not in self.late:
                timer.forget_rhythm()
                timer.touched_at = seen.at
            timer.change_cadence(cadence, seen.at)
        timed.spec_digest, timed.metadata_digest = record.spec_digest, record.metadata_digest


def _precedence(found: Lateness, now: float) -> tuple[bool, str, str]:
    """Which of an object's late fields stands for it. By name among equals, so that replicas agree."""
    return found.due.overdue_from > now, found.timer.field.role, found.timer.field.path


def _is_a_record(field: TimeField, value: float, seen: ObjectVersion) -> bool:
    """Whether what is named like a deadline, such as `renewalTime`, holds the time at which it was written."""
    if field.role is not Role.DEADLINE or field.source is Source.PROFILE or "next" in field.path.lower():
        return False
    written = (parse_time(entry.time, seen.at) for entry in seen.item.metadata.managed_fields)
    return value <= seen.at and any(at is not None and -1 < at - value <= 1 for at in written)
