"""The store of all watched objects. It compares each new version with the last, and tells observers what happened."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterator

from exporter.common.budget import Budget, Holding
from exporter.kube.model import Item, Metadata, Resource
from exporter.objects import condition_stamps, managers, regression, start_times
from exporter.objects.big_status import BigStatuses
from exporter.objects.diffing import VersionDiff, update_digests
from exporter.objects.digest import NO_DIFFERENCE, Change, Difference, combine
from exporter.objects.dispatch import ObserverDispatcher, ObserverErrors, name_of
from exporter.objects.facts import Event, ObjectVersion, Observer, Part, Write
from exporter.objects.memory import Memory
from exporter.objects.owner_search import OwnerSearch
from exporter.objects.ownership import OwnershipTracker
from exporter.objects.records import Kind, KindKey, OwnerLinks, Record, Regression, Stream, uid_hash
from exporter.objects.state_tracker import StateTracker
from exporter.objects.times import parse_time
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS, Judge
from exporter.state.verdict import UNCONVERGED, GenerationSource, State, Verdict

# Of a Secret only the metadata is requested, so a write that leaves that alone changed something unseen.
_HIDDEN_CONTENT = Difference(Change.UNKNOWN)
# Looking a member up on an enum is slow enough to show on every write.
_SPEC, _STATUS, _METADATA = Part.SPEC, Part.STATUS, Part.METADATA
_RELIABLE = GenerationSource.RELIABLE
# For an object that still has the status which its CRD gives by default, such as "waiting for a controller".
_NO_CONTROLLER = Verdict(State.PAUSED, reasons.NO_CONTROLLER, waiting=True)

# A backlog brings many events between two ticks, so the budget is also checked after every so many.
_EVENTS_BETWEEN_CHECKS = 1000


class Index:
    """Holds one `Record` for each watched object, by kind, and calls its observers as objects come, change and go."""

    def __init__(self, judge: Judge, clock: Callable[[], float]) -> None:
        # Returns epoch seconds. All code without I/O takes the time from here, so that a test can move it.
        self.clock = clock
        self.kinds: dict[KindKey, Kind] = {}
        # The streams whose list is running now.
        self.listing: set[Stream] = set()
        self.observer_errors = ObserverErrors(clock)
        # What an earlier process learnt of `Kind.restamps_conditions`. It decides how a kind's first list is read.
        self.known_restamping: dict[KindKey, bool] = {}
        # What the observers keep across a restart, in the order in which it is restored.
        self.memories: list[Memory] = []
        self.budget = Budget()
        # Each observer and helper, with the name under which its holdings count.
        self._holders: list[tuple[Observer, str]] = []
        self._events_until_check = _EVENTS_BETWEEN_CHECKS
        self._judge = judge
        self._observers = ObserverDispatcher(self.observer_errors)
        links_by_owner: dict[int, OwnerLinks] = {}
        self._states = StateTracker(links_by_owner, self._observers)
        self._ownership = OwnershipTracker(self.kinds, links_by_owner, self._states, self._observers)
        self._owner_search = OwnerSearch(self._ownership)
        self._big_statuses = BigStatuses()
        self.attach(self._big_statuses)

    def attach(self, observer: Observer) -> None:
        self._observers.add(observer, name_of(observer))
        for each in _with_helpers(observer):
            self.memories += each.memories()
            self._holders.append((each, name_of(observer)))

    def custom_kinds(self) -> list[Kind]:
        """The watched kinds that come from CRDs."""
        return [kind for kind in self.kinds.values() if kind.custom]

    def find(self, group: str, kind: str, namespace: str, name: str) -> Record | None:
        found = self.kinds.get((group, kind))
        return found.find(namespace, name) if found else None

    def child_kinds_of(self, kind: Kind) -> list[Kind]:
        return [self.kinds[key] for key in self._ownership.child_kinds.get(kind.key, ()) if key in self.kinds]

    def sees_children_of(self, kind: Kind) -> bool:
        """False while the watch of any kind that this one is known to own is down."""
        return all(child_kind.up for child_kind in self.child_kinds_of(kind))

    def count_children(self, owner: Record) -> int:
        return self._ownership.count_children(owner)

    def redate_rollout(self, record: Record, since: float) -> None:
        """Corrects since when a listed object has been unconverged, which its own times could only suggest."""
        self._states.redate(record, since, self.clock())

    def tick(self) -> float:
        """Tells the observers that time has passed, and returns the time. Call it about once a second."""
        now = self.clock()
        self._owner_search.tick(now, lists_running=bool(self.listing))
        self.observer_errors.not_ticking.clear()
        self._observers.tick(now)
        self._enforce_budget()
        return now

    def reconfigured(self) -> None:
        self._observers.reconfigured()

    def open_stream(self, resource: Resource, namespace: str) -> Stream:
        key = (resource.group, resource.kind)
        if key not in self.kinds:
            self.kinds[key] = Kind(resource, self._judge.for_kind(*key, resource.columns))
            self.kinds[key].restamps_conditions = self.known_restamping.pop(key, None)
        kind = self.kinds[key]
        stream = kind.streams[namespace] = Stream(kind, namespace)
        return stream

    def close_stream(self, stream: Stream) -> None:
        kind = stream.kind
        self.listing.discard(stream)
        for record in list(stream.records()):
            self.forget(record)
        self._observers.stream_closed(stream)
        del kind.streams[stream.namespace]
        if not kind.streams:
            del self.kinds[kind.key]
            self._ownership.child_kinds.pop(kind.key, None)
            self._observers.kind_closed(kind)

    def set_live(self, stream: Stream, live: bool) -> None:
        if stream.live != live:
            stream.live = live
            if stream.kind.key in ROLLOUT_KINDS:
                self._states.workload_watch_changed(self.clock())

    def listed(self, stream: Stream, item: Item) -> Record:
        """Takes in an object from a list."""
        metadata, now = item.metadata, self.clock()
        record = self._find(stream, metadata)
        if record is None:
            record = self._add_record(stream, item, now, witnessed=False)
        else:
            self._update_from_list(record, item, now)
        return record

    def changed(self, stream: Stream, item: Item, *, added: bool) -> None:
        """Takes in a watch's ADDED or MODIFIED event."""
        self._events_until_check -= 1
        if not self._events_until_check:
            self._enforce_budget()
        now = self.clock()
        record = self._find(stream, item.metadata)
        if record is not None:
            self._update_from_watch(record, item, now)
            return
        record = self._add_record(stream, item, now, witnessed=added)
        if added:
            event = Event(record, now, item.metadata.resource_version)
            self._observers.created(event)

    def deleted(self, stream: Stream, item: Item) -> None:
        """Takes in a watch's DELETED event."""
        record = self._find(stream, item.metadata)
        if record is not None:
            now = self.clock()
            self._owner_search.look_now(record, now)
            event = Event(record, now, item.metadata.resource_version)
            self._observers.deleted(event)
            self.forget(record)

    def forget(self, record: Record) -> None:
        record.stream.remove(record)
        self._ownership.release(record, self.clock())
        self._owner_search.forget(record)
        self._observers.forgotten(record)

    def _enforce_budget(self) -> None:
        self._events_until_check = _EVENTS_BETWEEN_CHECKS
        holdings: defaultdict[str, list[Holding]] = defaultdict(list)
        for holder, name in self._holders:
            try:
                holdings[name] += holder.holdings()
            except Exception as error:
                self.observer_errors.note(name, "holdings", error)
        self.budget.enforce(holdings)

    def _find(self, stream: Stream, metadata: Metadata) -> Record | None:
        record = stream.find(metadata.namespace, metadata.name)
        if record is not None and record.uid != uid_hash(metadata.uid):
            # Deleted and made again while nobody was watching.
            self.forget(record)
            return None
        return record

    def _add_record(self, stream: Stream, item: Item, now: float, *, witnessed: bool) -> Record:
        metadata, kind = item.metadata, stream.kind
        # creationTimestamp has whole seconds. The time of arrival also orders objects made within one second.
        created = now if witnessed else parse_time(metadata.creation_timestamp, now) or now
        record = Record(
            stream,
            kind,
            sys.intern(metadata.namespace),
            metadata.name,
            uid=uid_hash(metadata.uid),
            created_at=created,
            edited_at=created,
            generated_name=bool(metadata.generate_name),
            lag_counts=kind.resource.status_subresource,
        )
        if not witnessed and metadata.generation != 1:
            record.edited_at = managers.time_of_spec(metadata.managed_fields, now) or created
        self._ownership.follow_references(record, metadata.owner_references, now)
        diff = update_digests(record, item, self._big_statuses)
        stream.add(record)
        self._update_managers(record, metadata, managers.stamps_of(metadata.managed_fields))
        has_children = kind.custom and self._ownership.claim_children(record)
        self._update_state(record, item, diff, now, new=True, witnessed=witnessed)
        if has_children:
            self._observers.adopted(record)
        if witnessed:
            self._owner_search.look_now(record, now)
        self._owner_search.look_later(record, now)
        return record

    def _update_from_list(self, record: Record, item: Item, now: float) -> None:
        """Takes in a known object from a relist. That does not show who wrote what, so it is no `Write`."""
        metadata = item.metadata
        diff = update_digests(record, item, self._big_statuses)
        self._update_managers(record, metadata, managers.stamps_of(metadata.managed_fields))
        if diff.spec is diff.status is diff.metadata is NO_DIFFERENCE and (record.generation == metadata.generation):
            return
        if diff.spec is not NO_DIFFERENCE:
            record.edited_at, record.regression = now, None
        self._ownership.follow_references(record, metadata.owner_references, now)
        self._update_state(record, item, diff, now, new=False, witnessed=False)

    def _update_from_watch(self, record: Record, item: Item, now: float) -> None:
        """Turns a MODIFIED event into a `Write`: which fields changed, and which manager changed them."""
        metadata = item.metadata
        diff = update_digests(record, item, self._big_statuses)
        spec, status, meta = diff.spec, diff.status, diff.metadata
        if record.kind.resource.metadata_only and meta is NO_DIFFERENCE:
            spec = _HIDDEN_CONTENT
        edit = spec if meta is NO_DIFFERENCE else combine(spec, meta)
        difference = edit if status is NO_DIFFERENCE else status if edit is NO_DIFFERENCE else combine(edit, status)
        if spec is not NO_DIFFERENCE:
            part, record.edited_at, record.regression = _SPEC, now, None
        else:
            part = _METADATA if status is NO_DIFFERENCE else _STATUS

        entries, stamps = metadata.managed_fields, managers.stamps_of(metadata.managed_fields)
        entry = managers.find_writer(entries, record.manager_stamps, stamps, difference)
        manager = managers.name_of(entry)
        if manager in record.roles.everyone and not managers.ownership_moved(record.manager_stamps, stamps):
            record.manager_stamps = stamps
        else:
            self._update_managers(record, metadata, stamps)

        if meta is not NO_DIFFERENCE:
            self._ownership.follow_references(record, metadata.owner_references, now)
        if part is not _STATUS:
            self._owner_search.look_now(record, now)
        self._update_state(record, item, diff, now, new=False, witnessed=True)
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
        self._observers.written.call_with(write)

    def _update_managers(self, record: Record, metadata: Metadata, stamps: bytes) -> None:
        if stamps != record.manager_stamps:
            roles = managers.roles_of(metadata.managed_fields)
            self._owner_search.roles_changed(record, record.roles, roles)
            record.manager_stamps, record.roles = stamps, roles

    def _update_state(
        self, record: Record, item: Item, diff: VersionDiff, now: float, *, new: bool, witnessed: bool
    ) -> None:
        """Stores the new version's state and generation in its record, and tells the observers of the version."""
        metadata, verdict = item.metadata, diff.verdict
        if verdict.state in UNCONVERGED and _has_only_default_status(record):
            verdict = _NO_CONTROLLER
        elif verdict.generation_source is not _RELIABLE:
            verdict = condition_stamps.weigh_stamps(record, metadata, verdict, diff.status if witnessed else None, now)
        if verdict.state in UNCONVERGED and ((new and not witnessed) or record.regression is Regression.BY_ITS_TIMES):
            regression.note_version(record, verdict, now, new=new)
        began = None
        if not witnessed:
            began = start_times.start_of_rollout(verdict, metadata, now) if verdict.state in UNCONVERGED else now
            if (earlier := record.unconverged_since) is not None:
                # It was unconverged before the relist too. Only a new generation, or a condition's own transition
                # time, suggests that it converged while nobody was watching.
                is_same_rollout = verdict.since is None and metadata.generation == record.generation
                began = earlier if is_same_rollout else max(earlier, began)

        observed = verdict.observed_generation
        record.generation, record.observed_generation = metadata.generation, observed
        if metadata.deletion_timestamp is not None and record.deleted_at is None:
            record.deleted_at = parse_time(metadata.deletion_timestamp, now) or now
        self._states.update(record, verdict, now, new=new, began=began)

        lagging_since = None
        if record.lag_counts and observed is not None and observed < metadata.generation:
            lagging_since = now if witnessed else start_times.start_of_lag(metadata, now)
        seen = ObjectVersion(
            record,
            now,
            witnessed,
            new,
            item,
            lagging_since,
            diff.status,
            diff.metadata,
            diff.decoded_status,
            diff.abridged,
        )
        self._observers.sighted.call_with(seen)


def _with_helpers(observer: Observer) -> Iterator[Observer]:
    yield observer
    for helper in observer.helpers():
        yield from _with_helpers(helper)


def _has_only_default_status(record: Record) -> bool:
    """Whether managedFields are there and name nobody for the status. Whoever writes a status is named for it."""
    roles = record.roles
    return not roles.status_writers and bool(roles.everyone) and record.kind.custom
