"""A new object that gets nothing, where its older siblings all got a status, a finalizer or a child."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from enum import Enum, auto
from itertools import islice

from exporter.objects.facts import ObjectVersion, Write
from exporter.objects.managers import is_tool
from exporter.objects.records import AT_REST, Kind, Record
from exporter.signals.freshness.evidence import Answered, Evidence

OLDER_SIBLINGS_NEEDED = 3


class _Wait(Enum):
    SILENT = auto()
    # Somebody wrote to it: no proof that the operator has seen it, and none that it has not.
    TOUCHED = auto()
    EXCUSED = auto()


class _Siblings:
    def __init__(self) -> None:
        self.unanswered: dict[Record, _Wait] = {}
        self.witnessed: set[Record] = set()
        # By namespace, when the youngest answered object was created.
        self.youngest_answered: dict[str, float] = {}
        # None when it must be worked out again.
        self.pending: Mapping[Record, float] | None = None


class UnansweredCreations(Evidence):
    def __init__(self, answered: Answered, clock: Callable[[], float]) -> None:
        self._answered = answered
        self._clock = clock
        self._kinds: defaultdict[Kind, _Siblings] = defaultdict(_Siblings)

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if not record.kind.custom:
            return
        siblings = self._kinds[record.kind]
        before = siblings.unanswered.get(record)
        if before is None and not seen.first:
            return
        roles = record.roles
        has_status = bool(roles.status_writers) or ("status" in seen.item.parts and not roles.everyone)
        if has_status or roles.finalizers - roles.authors:
            self._answer(record, seen.at if seen.witnessed and not seen.first else None)
            return

        visitors = [manager for manager in roles.everyone - roles.authors if not is_tool(manager)]
        excused = record.verdict.state in AT_REST or record.intent is None or not record.intent.expects_status
        # One that reports a generation is judged by that. One that has been paused has not waited since its creation.
        if excused or record.observed_generation is not None or before is _Wait.EXCUSED:
            wait = _Wait.EXCUSED
        elif before is _Wait.TOUCHED or (len(roles.everyone) > 1 and visitors):
            wait = _Wait.TOUCHED
        else:
            wait = _Wait.SILENT
        if wait is not before:
            siblings.unanswered[record], siblings.pending = wait, None
        if seen.first and seen.witnessed:
            siblings.witnessed.add(record)

    def written(self, write: Write) -> None:
        """For a status whose writer leaves no entry in managedFields."""
        record = write.record
        if write.touched_status and record.kind.custom and record in self._kinds[record.kind].unanswered:
            self._answer(record, write.at)

    def adopted(self, owner: Record) -> None:
        siblings = self._kinds[owner.kind]
        if owner in siblings.unanswered:
            self._answer(owner, self._clock() if owner in siblings.witnessed else None)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            siblings = self._kinds[record.kind]
            siblings.unanswered.pop(record, None)
            siblings.witnessed.discard(record)
            siblings.pending = None
            if record.namespace not in record.stream.namespaces:
                siblings.youngest_answered.pop(record.namespace, None)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)

    def never_answered(self, record: Record) -> bool:
        return record in self._kinds[record.kind].unanswered

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        siblings = self._kinds[kind]
        # A sibling that cannot be seen might be the one that excuses the rest.
        if not kind.up:
            return {}
        if siblings.pending is None:
            siblings.pending = _first_unanswered(kind, siblings)
        return siblings.pending

    def _answer(self, record: Record, at: float | None) -> None:
        siblings = self._kinds[record.kind]
        siblings.unanswered.pop(record, None)
        siblings.pending = None
        youngest = siblings.youngest_answered
        youngest[record.namespace] = max(youngest.get(record.namespace, 0.0), record.created_at)
        took = at - record.created_at if at is not None and record in siblings.witnessed else None
        siblings.witnessed.discard(record)
        self._answered(record, at or record.created_at, took)


def _first_unanswered(kind: Kind, siblings: _Siblings) -> Mapping[Record, float]:
    """Only the oldest unanswered objects have no unanswered older sibling."""
    unanswered = siblings.unanswered
    if not unanswered or kind.size - len(unanswered) < OLDER_SIBLINGS_NEEDED:
        return {}
    excused, silent = _Wait.EXCUSED, _Wait.SILENT
    first = min([record.created_at for record, wait in unanswered.items() if wait is not excused], default=None)
    if first is None:
        return {}
    older = (record for record in kind.records() if record.created_at < first and record not in unanswered)
    if len(list(islice(older, OLDER_SIBLINGS_NEEDED))) < OLDER_SIBLINGS_NEEDED:
        return {}
    return {
        record: first
        for record, wait in unanswered.items()
        if record.created_at == first
        and wait is silent
        and siblings.youngest_answered.get(record.namespace, 0.0) <= first
    }
