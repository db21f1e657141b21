"""Children that were deleted while their owner still wanted them, and never came back."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from msgspec import Struct

from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Event, ObjectVersion, Observer, Part, Write
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.mentions import mention_of
from exporter.objects.records import AT_REST, Kind, Record
from exporter.signals.children.feature_switches import FeatureSwitches
from exporter.signals.children.later_edits import may_retire, scales_up
from exporter.signals.children.retirement import (
    AROUND,
    SHORT_LIVED,
    RetirementHints,
    is_default_account,
    is_in_mid_rollout,
    is_lasting,
    is_old_revision,
    was_scaled_to_zero,
)
from exporter.signals.support.metrics import OBJECT, TARGET, Labels, Metric, Sample, object_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal
from exporter.signals.support.timing import PROMPT_REACTION

CHILD_MISSING = Metric(
    "reconcile_child_missing_seconds",
    "gauge",
    (*OBJECT, *TARGET),
    "How long ago a lasting child was deleted that its owner still wants and that nothing has replaced.",
)

# A child may be replaced by one of another name, made up to this long before its deletion.
SUCCESSION = 600.0
# An owner's edit and the write to a child that it caused come on two watches, and may arrive this far out of order.
_REORDERING = 0.5
MAX_MISSING_PER_OWNER = 50
MAX_OWNERS = 10_000


class _ChildName(Struct, frozen=True, gc=False):
    """The identity of a deleted child, which it will have again if it comes back."""

    kind: Kind
    namespace: str
    name: str


class _Deletion(Struct, gc=False):
    """The circumstances of a child's deletion, from which to tell whether its owner still wants it."""

    at: float
    # The last write to the child's spec.
    last_written: float
    # Something other than an edit of the owner's spec may account for it, such as a successor or a scale-down.
    explained: bool
    # The owner or a sibling has the same name, so finding that name in the owner's spec proves nothing.
    has_namesake: bool
    # The owner's spec named it then, so an edit retires it by dropping the name.
    was_named: bool = False
    # The owner's last edit, if that came later and had nothing to do with this child.
    unrelated_edit_at: float | None = None
    # The last of those edits that raised a count, and so asks for more children.
    scaled_up_at: float | None = None
    # When a sibling of its kind was first made that may be its replacement.
    sibling_at: float | None = None


# An owner's missing children, by their target labels.
_LostNote = list[tuple[Labels, _Deletion]]


class MissingChildren(Signal):
    """Remembers each deleted child until it comes back, or until there is a sign that it was meant to go."""

    metrics = (CHILD_MISSING,)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._lost: dict[Record, dict[_ChildName, _Deletion]] = {}
        # When each owner's newest child of each kind was created.
        self._newest_child: ExpiringCache[tuple[Record, Kind], float] = ExpiringCache(SUCCESSION, MAX_OWNERS)
        self._deleted_namespaces: ExpiringCache[str, bool] = ExpiringCache(SUCCESSION, MAX_OWNERS)
        self._retirement_hints = RetirementHints()
        self._switches = FeatureSwitches(index)

    def helpers(self) -> Sequence[Observer]:
        return self._retirement_hints, self._switches

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not seen.first:
            return
        if is_default_account(record):
            self._deleted_namespaces.pop(record.namespace)
        if record.kind.key in SHORT_LIVED:
            return
        for owner in record.owners:
            lost = self._lost.get(owner, {})
            if lost.pop(_ChildName(record.kind, record.namespace, record.name), None) is not None:
                continue
            if seen.at - record.created_at < SUCCESSION:
                newest = max(record.created_at, self._newest_child.get((owner, record.kind)) or 0.0)
                self._newest_child.put((owner, record.kind), newest, seen.at)
            for child, deletion in lost.items():
                if (
                    child.kind is record.kind
                    and deletion.sibling_at is None
                    and not _spec_names(owner, child, deletion)
                ):
                    deletion.sibling_at = seen.at

    def written(self, write: Write) -> None:
        lost = self._lost.get(write.record)
        if lost is None or write.part is not Part.SPEC:
            return
        for child, deletion in list(lost.items()):
            # An edit that is read late may well be the one that caused the deletion.
            if write.at - write.record.stream.delay - deletion.at > AROUND and not deletion.was_named:
                if not may_retire(write, child.kind, child.name):
                    deletion.unrelated_edit_at = write.at
                    if scales_up(write):
                        deletion.scaled_up_at = write.at
                elif not _spec_names(write.record, child, deletion):
                    del lost[child]

    def deleted(self, event: Event) -> None:
        record = event.record
        if is_default_account(record):
            self._namespace_deleted(record.namespace, event.at)
        if not is_lasting(record) or self._deleted_namespaces.get(record.namespace):
            return
        child = _ChildName(record.kind, record.namespace, record.name)
        for owner in record.owners:
            explained = (
                self._has_successor(record, owner, event.at)
                or is_in_mid_rollout(owner, event.at)
                or was_scaled_to_zero(record)
                or is_old_revision(record)
            )
            deletion = _Deletion(event.at, record.edited_at, explained, self._has_namesake(record, owner))
            deletion.was_named = _spec_names(owner, child, deletion)
            if self._is_wanted(owner, child, deletion) and (owner in self._lost or len(self._lost) < MAX_OWNERS):
                lost = self._lost.setdefault(owner, {})
                if len(lost) < MAX_MISSING_PER_OWNER:
                    lost[child] = deletion

    def tick(self, now: float) -> None:
        self._newest_child.expire(now)
        self._deleted_namespaces.expire(now)
        for owner, lost in list(self._lost.items()):
            for child, deletion in list(lost.items()):
                is_back = child.kind.find(child.namespace, child.name) is not None
                is_over = is_back or _settle_sibling(deletion, now)
                if is_over or not child.kind.streams or not self._is_wanted(owner, child, deletion):
                    del lost[child]
            if not lost:
                del self._lost[owner]

    def forgotten(self, record: Record) -> None:
        self._lost.pop(record, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        starts: defaultdict[Kind, dict[tuple[Record, _ChildName], float]] = defaultdict(dict)
        for owner, lost in self._lost.items():
            for child, deletion in lost.items():
                if owner.stream.live and child.kind.up and not self._is_silenced(owner, child):
                    starts[owner.kind][owner, child] = deletion.at
        for (owner, child), age in scrape.oldest(Fault.MISSING_CHILD, starts):
            yield CHILD_MISSING.sample((*object_labels(owner), *child.kind.key, child.namespace, child.name), age)

    def _is_silenced(self, owner: Record, child: _ChildName) -> bool:
        """A silenced child is still remembered, since a silence may end."""
        return self.policy.silences(Fault.MISSING_CHILD, owner, child.kind.stand_in(child.namespace, child.name))

    def _is_wanted(self, owner: Record, child: _ChildName, deletion: _Deletion) -> bool:
        """Whether the owner's spec still names the child, or else nothing has happened that could have retired it."""
        if owner.verdict.state in AT_REST:
            return False
        # The edit may arrive a little after the deletion that it caused, but one long after explains nothing.
        if self.index.clock() - deletion.at <= AROUND and self._switches.retired(owner, child.name):
            return False
        if _spec_names(owner, child, deletion):
            return True
        # An object's own times have whole seconds, so only its generation tells of an edit in the first.
        has_changed = owner.edited_at > owner.created_at or (owner.generation > 1 and owner.lag_counts)
        was_edited = has_changed and owner.edited_at != deletion.unrelated_edit_at
        edited_since = (
            owner.edited_at > deletion.last_written + _REORDERING or owner.edited_at > deletion.at - PROMPT_REACTION
        )
        return not (
            deletion.explained
            or (was_edited and edited_since)
            or self._retirement_hints.came_around(owner, deletion.at)
        )

    def _has_namesake(self, record: Record, owner: Record) -> bool:
        if not record.has_owner_references:
            return False
        others = (kind for kind in self.index.child_kinds_of(owner.kind) if kind is not record.kind)
        siblings = filter(None, (kind.find(record.namespace, record.name) for kind in others))
        return record.name == owner.name or any(owner in sibling.owners for sibling in siblings)

    def _has_successor(self, record: Record, owner: Record, now: float) -> bool:
        """A sibling made along with the child is no successor; one made nearer to its deletion is."""
        newest = self._newest_child.get((owner, record.kind))
        return newest is not None and newest > record.created_at and newest - record.created_at >= now - newest

    def _namespace_deleted(self, namespace: str, now: float) -> None:
        self._deleted_namespaces.put(namespace, True, now)
        for lost in self._lost.values():
            for child in [child for child in lost if child.namespace == namespace]:
                del lost[child]

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("missing_children", _LostNote, lambda: self._lost, self._save, self._restore),)

    def _save(self, owner: Record) -> _LostNote | None:
        lost = self._lost.get(owner, {}).items()
        return [((*child.kind.key, child.namespace, child.name), deletion) for child, deletion in lost] or None

    def _restore(self, owner: Record, lost: _LostNote, gap: Gap) -> None:
        """The next tick drops the children that are back, or that an edit in the gap may have retired."""
        for (group, kind_name, namespace, name), deletion in lost:
            if (kind := self.index.kinds.get((group, kind_name))) is None:
                continue
            child = _ChildName(kind, namespace, name)
            if _spec_names(owner, child, deletion) or not _has_sibling_since(owner, child, gap.began):
                self._lost.setdefault(owner, {}).setdefault(child, deletion)


def _settle_sibling(deletion: _Deletion, now: float) -> bool:
    """Whether a new sibling has replaced the child. It has not if a scale-up asked for that sibling.

    That edit may arrive just after the sibling, so the answer waits a moment.
    """
    made_at, scaled_up_at = deletion.sibling_at, deletion.scaled_up_at
    if made_at is None or now - made_at < PROMPT_REACTION:
        return False
    deletion.sibling_at = None
    return scaled_up_at is None or made_at - scaled_up_at > SUCCESSION


def _has_sibling_since(owner: Record, child: _ChildName, since: float) -> bool:
    stream = child.kind.stream_for(child.namespace)
    neighbours = stream.namespaces.get(child.namespace, {}).values() if stream else ()
    # A creationTimestamp has whole seconds.
    return any(each.created_at > since - 1 and owner in each.owners for each in neighbours)


def _spec_names(owner: Record, child: _ChildName, deletion: _Deletion) -> bool:
    return not deletion.has_namesake and mention_of(child.name) in owner.mentions
