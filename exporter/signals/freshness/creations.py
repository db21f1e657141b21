"""Evidence of an unanswered creation: a new object gets no status, finalizer or child, where older ones did."""

import math
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from enum import Enum, auto
from heapq import nsmallest
from itertools import groupby, islice
from operator import attrgetter

from exporter.objects.facts import ObjectVersion, Write
from exporter.objects.index import Index
from exporter.objects.managers import is_general_tool, is_kubectl_or_kubernetes
from exporter.objects.records import Kind, Record
from exporter.signals.freshness.dependencies import MAX_PARENTS, Dependencies, chosen_class
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.freshness.kopf import creates_in_silence
from exporter.signals.freshness.precedents import Precedents
from exporter.state import reasons
from exporter.state.verdict import State

# An answer is expected only if this many older objects of the kind got one, and twice as many as did not.
OLDER_SIBLINGS_NEEDED = 3
# Unanswered objects that are made within this of a reported one are the same outage, and get no report of their own.
ONE_OUTAGE = 3600.0
# How many objects of each group are compared, to bound the cost on a large kind.
MAX_COMPARED = 200

_CREATED_AT = attrgetter("created_at")


class _Unanswered(Enum):
    """What else is known of an object that has no status, no operator's finalizer and no child."""

    # Nobody has written to it but whoever made it.
    SILENT = auto()
    # Somebody else wrote to it. That may or may not have been the operator.
    TOUCHED = auto()
    # It is not expected to get an answer, or other evidence covers it.
    EXCUSED = auto()


class _Siblings:
    """The objects of one kind that have had no answer."""

    def __init__(self) -> None:
        self.unanswered: dict[Record, _Unanswered] = {}
        # Those whose creation the exporter saw happen, so that it can time the answer.
        self.witnessed: set[Record] = set()
        # By namespace, when the youngest answered object was created.
        self.youngest_answered: dict[str, float] = {}
        # Those whose default status says that no controller has taken them up.
        self.unclaimed: dict[Record, None] = {}
        self._oldest: tuple[list[Record], list[Record]] | None = None

    def oldest(self, kind: Kind) -> tuple[list[Record], list[Record]]:
        """The oldest that are owed an answer, and the oldest answered ones that came before the last of those."""
        if self._oldest is None:
            unanswered, excused = self.unanswered, _Unanswered.EXCUSED
            unexcused = (each for each, how in unanswered.items() if how is not excused)
            owed = nsmallest(MAX_COMPARED, unexcused, _CREATED_AT)
            until = owed[-1].created_at if owed else -math.inf
            older = (each for each in kind.records() if each.created_at < until and each not in unanswered)
            self._oldest = owed, nsmallest(2 * MAX_COMPARED, older, _CREATED_AT) if owed else []
        return self._oldest

    def changed(self, record: Record) -> None:
        """On a large kind, most changes are to objects that are too young to be among the oldest."""
        owed = self._oldest[0] if self._oldest else []
        if len(owed) < MAX_COMPARED or record.created_at <= owed[-1].created_at:
            self._oldest = None
        if record in self.unanswered and record.verdict.reason == reasons.NO_CONTROLLER:
            self.unclaimed[record] = None
        else:
            self.unclaimed.pop(record, None)


class UnansweredCreations(Evidence):
    """Tracks the custom resources that nothing has answered, and picks out those that should have been."""

    def __init__(self, answered: Answered, index: Index, is_silenced: Callable[[Record], bool]) -> None:
        self._answered = answered
        self._index = index
        self._is_silenced = is_silenced
        self._kinds: defaultdict[Kind, _Siblings] = defaultdict(_Siblings)
        # A cache of `pending`, by API group and kind.
        self._pending: defaultdict[str, dict[Kind, Mapping[Record, float]]] = defaultdict(dict)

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
        # An operator may fill in defaults too, so only the sole writer of the spec is taken for the object's maker.
        makers = roles.spec_writers if len(roles.spec_writers) == 1 else frozenset()
        if has_status or not all(map(is_kubectl_or_kubernetes, roles.finalizer_writers - makers)):
            self._answer(record, seen.at if seen.witnessed and not seen.first else None)
            return

        visitors = [manager for manager in roles.everyone - roles.spec_writers if not is_general_tool(manager)]
        excused = record.is_at_rest or record.intent is None or not record.intent.expects_status
        # One that reports a generation is judged by that. One that has been paused has not waited since its creation.
        if excused or record.observed_generation is not None or before is _Unanswered.EXCUSED:
            standing = _Unanswered.EXCUSED
        elif before is _Unanswered.TOUCHED or (len(roles.everyone) > 1 and visitors):
            standing = _Unanswered.TOUCHED
        else:
            standing = _Unanswered.SILENT
        siblings.unanswered[record] = standing
        self._changed(record)
        if seen.first and seen.witnessed:
            siblings.witnessed.add(record)

    def written(self, write: Write) -> None:
        """Notices a status whose writer leaves no entry in managedFields."""
        record = write.record
        if write.touched_status and record.kind.custom and record in self._kinds[record.kind].unanswered:
            self._answer(record, write.at)

    def adopted(self, owner: Record) -> None:
        siblings = self._kinds[owner.kind]
        if owner in siblings.unanswered:
            self._answer(owner, self._index.clock() if owner in siblings.witnessed else None)

    def forgotten(self, record: Record) -> None:
        if record.kind.custom:
            siblings = self._kinds[record.kind]
            siblings.unanswered.pop(record, None)
            siblings.witnessed.discard(record)
            self._changed(record)
            if record.namespace not in record.stream.namespaces:
                siblings.youngest_answered.pop(record.namespace, None)

    def kind_closed(self, kind: Kind) -> None:
        self._kinds.pop(kind, None)
        self._pending.pop(kind.resource.group, None)

    def reconfigured(self) -> None:
        self._pending.clear()

    def never_answered(self, record: Record) -> bool:
        return record in self._kinds[record.kind].unanswered

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        siblings = self._kinds.get(kind)
        # A sibling that cannot be seen might be the one that excuses the rest.
        if siblings is None or not kind.up:
            return {}
        of_group = self._pending[kind.resource.group]
        if kind not in of_group:
            of_group[kind] = self._find_pending(kind, siblings) or self._find_unclaimed(kind, siblings)
        return {} if _are_queued(of_group[kind], kind) else of_group[kind]

    def may_be_at_work(self, kind: Kind, pending: Collection[Record]) -> Collection[Record]:
        return pending if creates_in_silence(kind) else ()

    def _changed(self, record: Record) -> None:
        self._kinds[record.kind].changed(record)
        # The object may be the parent that those of another kind in its group were waiting for.
        self._pending.pop(record.kind.resource.group, None)

    def _is_served(self, record: Record) -> bool:
        """True also for a kind that never gets a status, and is only data."""
        siblings = self._kinds.get(record.kind)
        if siblings is None or record not in siblings.unanswered:
            return True
        return len(siblings.unanswered) == record.kind.size and not record.verdict.waiting

    def _answer(self, record: Record, at: float | None) -> None:
        siblings = self._kinds[record.kind]
        siblings.unanswered.pop(record, None)
        self._changed(record)
        youngest = siblings.youngest_answered
        youngest[record.namespace] = max(youngest.get(record.namespace, 0.0), record.created_at)
        took = at - record.created_at if at is not None and record in siblings.witnessed else None
        siblings.witnessed.discard(record)
        self._answered(record, at or record.created_at, took)

    def _find_pending(self, kind: Kind, siblings: _Siblings) -> Mapping[Record, float]:
        """Goes through the unanswered objects, oldest first. Each is a precedent for those that follow it."""
        if not siblings.unanswered or kind.size - len(siblings.unanswered) < OLDER_SIBLINGS_NEEDED:
            return {}
        oldest, answered = siblings.oldest(kind)
        if len(answered) < OLDER_SIBLINGS_NEEDED:
            return {}
        precedents = Precedents(answered, siblings.youngest_answered.keys())
        dependencies = Dependencies(answered, self._index.custom_kinds(), self._is_served)
        pending: dict[Record, float] = {}
        reported_at, unexplained = -math.inf, 0
        # A list cannot tell which of two objects made in one second came first, so they are judged alike.
        for created, tied in groupby(oldest, _CREATED_AT):
            waiting = {record: since for record in tied if (since := dependencies.waiting_since(record)) is not None}
            answered_before = bisect_left(answered, created, key=_CREATED_AT)
            if answered_before >= max(OLDER_SIBLINGS_NEEDED, 2 * unexplained) and created > reported_at + ONE_OUTAGE:
                for record, since in waiting.items():
                    if self._is_ignored(record, siblings) and not precedents.explain(record):
                        pending[record], reported_at = since, created
            for record in waiting:
                precedents.add(record)
            unexplained += len(waiting)
        return pending

    def _find_unclaimed(self, kind: Kind, siblings: _Siblings) -> Mapping[Record, float]:
        """The oldest whose default status waits for a controller that has taken up its class. It needs no siblings."""
        oldest = nsmallest(MAX_COMPARED, siblings.unclaimed, _CREATED_AT)
        if not oldest:
            return {}
        relatives = (each for each in self._index.custom_kinds() if each.resource.group == kind.resource.group)
        classes = [
            each
            for relative in relatives
            if relative is not kind
            for each in islice(relative.records(), MAX_PARENTS)
            if each.verdict.state is State.CONVERGED
        ]
        for record in oldest:
            if self._is_ignored(record, siblings) and (chosen := chosen_class(record, classes)):
                return {record: max(record.created_at, chosen.created_at)}
        return {}

    def _is_ignored(self, record: Record, siblings: _Siblings) -> bool:
        # If a younger one in its namespace was answered, the operator has seen this one too.
        is_overtaken = siblings.youngest_answered.get(record.namespace, 0.0) > record.created_at
        return siblings.unanswered[record] is _Unanswered.SILENT and not is_overtaken and not self._is_silenced(record)


def _are_queued(pending: Mapping[Record, float], kind: Kind) -> bool:
    """Whether just one older run is at work. An operator that takes them one by one gives the rest no status yet."""
    if not pending:
        return False
    running = list(islice((each for each in kind.records() if each.verdict.reason == reasons.RUNNING), 2))
    return len(running) == 1 and running[0].created_at <= min(map(_CREATED_AT, pending))
