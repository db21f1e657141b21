"""The one index of records. It takes in versions of objects and tells its observers what they mean."""

import sys
from collections.abc import Callable

from exporter.kube.model import Item, Metadata, Resource
from exporter.objects import managers, start_times
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, combine
from exporter.objects.facts import Event, ObjectVersion, Observer, ObserverDispatcher, Part, Write
from exporter.objects.owner_search import OwnerSearch
from exporter.objects.ownership import Ownership
from exporter.objects.reading import Reading, read
from exporter.objects.records import Kind, KindKey, OwnerLinks, Record, Stream
from exporter.objects.state_tracker import StateTracker
from exporter.objects.times import moment
from exporter.state.judge import ROLLOUT_KINDS, Judge
from exporter.state.verdict import UNCONVERGED

_HIDDEN_CONTENT = Difference(Change.UNKNOWN)
# Looking a member up on an enum is slow enough to show on every write.
_SPEC, _STATUS, _METADATA = Part.SPEC, Part.STATUS, Part.METADATA


class Index:
    def __init__(self, judge: Judge, clock: Callable[[], float]) -> None:
        self.clock = clock
        self.kinds: dict[KindKey, Kind] = {}
        self.listing: set[Stream] = set()
        self._judge = judge
        self._audience = ObserverDispatcher()
        families: dict[int, OwnerLinks] = {}
        self._standings = StateTracker(families, self._audience)
        self._ownership = Ownership(self.kinds, families, self._standings, self._audience)
        self._owner_search = OwnerSearch(self._ownership)

    def attach(self, observer: Observer) -> None:
        self._audience.add(observer)

    def custom_kinds(self) -> list[Kind]:
        return [kind for kind in self.kinds.values() if kind.custom]

    def child_kinds_of(self, kind: Kind) -> list[Kind]:
        return [self.kinds[key] for key in self._ownership.child_kinds.get(kind.key, ()) if key in self.kinds]

    def sees_children_of(self, kind: Kind) -> bool:
        """False while any kind that this one is known to own is blind."""
        return all(child_kind.up for child_kind in self.child_kinds_of(kind))

    def tick(self) -> float:
        """Lets time pass, and returns it."""
        now = self.clock()
        self._owner_search.tick(now, lists_running=bool(self.listing))
        for listener in self._audience.tick:
            listener(now)
        return now

    def open_stream(self, resource: Resource, namespace: str) -> Stream:
        key = (resource.group, resource.kind)
        if key not in self.kinds:
            self.kinds[key] = Kind(resource, self._judge.for_kind(*key))
        kind = self.kinds[key]
        stream = kind.streams[namespace] = Stream(kind, namespace)
        return stream

    def close_stream(self, stream: Stream) -> None:
        kind = stream.kind
        self.listing.discard(stream)
        for record in list(stream.records()):
            self.forget(record)
        for listener in self._audience.stream_closed:
            listener(stream)
        del kind.streams[stream.namespace]
        if not kind.streams:
            del self.kinds[kind.key]
            self._ownership.child_kinds.pop(kind.key, None)
            for kind_listener in self._audience.kind_closed:
                kind_listener(kind)

    def set_live(self, stream: Stream, live: bool) -> None:
        if stream.live != live:
            stream.live = live
            if stream.kind.key in ROLLOUT_KINDS:
                self._standings.coverage_changed(self.clock())

    def listed(self, stream: Stream, item: Item) -> Record:
        metadata, now = item.metadata, self.clock()
        record = self._find(stream, metadata)
        if record is None:
            record = self._enter(stream, item, now, witnessed=False)
        else:
            self._catch_up(record, item, now)
        return record

    def changed(self, stream: Stream, item: Item, *, added: bool) -> None:
        now = self.clock()
        record = self._find(stream, item.metadata)
        if record is not None:
            self._write(record, item, now)
            return
        record = self._enter(stream, item, now, witnessed=added)
        if added:
            event = Event(record, now, item.metadata.resource_version)
            for listener in self._audience.created:
                listener(event)

    def deleted(self, stream: Stream, item: Item) -> None:
        record = self._find(stream, item.metadata)
        if record is not None:
            now = self.clock()
            self._owner_search.look_now(record, now)
            event = Event(record, now, item.metadata.resource_version)
            for listener in self._audience.deleted:
                listener(event)
            self.forget(record)

    def forget(self, record: Record) -> None:
        record.stream.remove(record)
        self._ownership.release(record, self.clock())
        self._owner_search.forget(record)
        for listener in self._audience.forgotten:
            listener(record)

    def _find(self, stream: Stream, metadata: Metadata) -> Record | None:
        record = stream.find(metadata.namespace, metadata.name)
        if record is not None and record.uid != hash(metadata.uid):
            # Deleted and made again while nobody was watching.
            self.forget(record)
            return None
        return record

    def _enter(self, stream: Stream, item: Item, now: float, *, witnessed: bool) -> Record:
        metadata, kind = item.metadata, stream.kind
        # Arrival puts creations within one second in order, which their timestamps cannot.
        created = now if witnessed else moment(metadata.creation_timestamp, now) or now
        record = Record(
            stream,
            kind,
            sys.intern(metadata.namespace),
            metadata.name,
            uid=hash(metadata.uid),
            created_at=created,
            edited_at=created,
            generated_name=bool(metadata.generate_name),
            lag_counts=kind.resource.status_subresource,
        )
        if not witnessed and metadata.generation != 1:
            record.edited_at = managers.time_of_content(metadata.managed_fields, now) or created
        self._ownership.follow_references(record, metadata.owner_references, now)
        reading = read(record, item)
        stream.add(record)
        self._note_managers(record, metadata, managers.stamps_of(metadata.managed_fields))
        has_children = kind.custom and self._ownership.claim_children(record)
        self._conclude(record, item, reading, now, new=True, witnessed=witnessed)
        if has_children:
            for listener in self._audience.adopted:
                listener(record)
        if witnessed:
            self._owner_search.look_now(record, now)
        self._owner_search.look_later(record, now)
        return record

    def _catch_up(self, record: Record, item: Item, now: float) -> None:
        """A relist shows what an object is, not how it got there."""
        metadata = item.metadata
        reading = read(record, item)
        self._note_managers(record, metadata, managers.stamps_of(metadata.managed_fields))
        if reading.spec is reading.status is reading.metadata is NO_DIFFERENCE and (
            record.generation == metadata.generation
        ):
            return
        if reading.spec is not NO_DIFFERENCE:
            record.edited_at = now
        self._ownership.follow_references(record, metadata.owner_references, now)
        self._conclude(record, item, reading, now, new=False, witnessed=False)

    def _write(self, record: Record, item: Item, now: float) -> None:
        metadata = item.metadata
        reading = read(record, item)
        spec, status, meta = reading.spec, reading.status, reading.metadata
        if record.kind.resource.metadata_only and meta is NO_DIFFERENCE:
            spec = _HIDDEN_CONTENT
        edit = spec if meta is NO_DIFFERENCE else combine(spec, meta)
        difference = edit if status is NO_DIFFERENCE else status if edit is NO_DIFFERENCE else combine(edit, status)
        if spec is not NO_DIFFERENCE:
            part, record.edited_at = _SPEC, now
        else:
            part = _METADATA if status is NO_DIFFERENCE else _STATUS

        entries, stamps = metadata.managed_fields, managers.stamps_of(metadata.managed_fields)
        entry = managers.writer(entries, record.stamps, stamps, difference)
        manager = managers.name_of(entry)
        if manager in record.roles.everyone and not managers.ownership_moved(record.stamps, stamps):
            record.stamps = stamps
        else:
            self._note_managers(record, metadata, stamps)

        if meta is not NO_DIFFERENCE:
            self._ownership.follow_references(record, metadata.owner_references, now)
        if part is not _STATUS:
            self._owner_search.look_now(record, now)
        self._conclude(record, item, reading, now, new=False, witnessed=True)
        write = Write(
            record,
            now,
            metadata.resource_version,
            part,
            difference.change,
            manager,
            difference.fields,
            edit.fields,
            touched_status=status is not NO_DIFFERENCE,
            removed_something=edit.shrank,
            status_shrank=status.shrank,
            through_scale=entry is not None and entry.subresource == "scale",
        )
        for listener in self._audience.written:
            listener(write)

    def _note_managers(self, record: Record, metadata: Metadata, stamps: bytes) -> None:
        if stamps != record.stamps:
            roles = managers.roles_of(metadata.managed_fields)
            self._owner_search.roles_changed(record, record.roles, roles)
            record.stamps, record.roles = stamps, roles

    def _conclude(
        self, record: Record, item: Item, reading: Reading, now: float, *, new: bool, witnessed: bool
    ) -> None:
        metadata, verdict = item.metadata, reading.verdict
        began = None
        if not witnessed:
            began = start_times.start_of_rollout(verdict, metadata, now) if verdict.state in UNCONVERGED else now
            if (earlier := record.unconverged_since) is not None:
                # Only a new generation or a condition's own time suggests that it converged in between.
                carries_on = verdict.since is None and metadata.generation == record.generation
                began = earlier if carries_on else max(earlier, began)

        observed = verdict.observed_generation
        record.generation, record.observed_generation = metadata.generation, observed
        if metadata.deletion_timestamp is not None and record.deleted_at is None:
            record.deleted_at = moment(metadata.deletion_timestamp, now) or now
        self._standings.update(record, verdict, now, new=new, began=began)

        lagging_since = None
        if record.lag_counts and observed is not None and observed < metadata.generation:
            lagging_since = now if witnessed else start_times.start_of_lag(metadata, now)
        seen = ObjectVersion(record, now, witnessed, new, item, lagging_since)
        for listener in self._audience.sighted:
            listener(seen)
