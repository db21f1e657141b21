"""A change that the exporter itself makes, to learn whether an operator still listens while nobody edits.

Everything here is read from the watch, so a replica counts the others' changes as its own.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from exporter.config.canary import CANARY_MANAGER, Canary
from exporter.kube.model import Item
from exporter.objects.authorship import ByOperator
from exporter.objects.digest import FieldChange
from exporter.objects.facts import ObjectVersion, Write
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.objects.times import parse_time
from exporter.signals.freshness.child_events import ChildEvent, ChildEvents
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.freshness.heartbeat_filter import HeartbeatFilter


class CanaryState:
    """One configured canary as the watch shows it: its current value, and whether its last edit has been answered."""

    def __init__(self, canary: Canary) -> None:
        self.canary = canary
        self.record: Record | None = None
        # Its current resourceVersion.
        self.version = ""
        # When any replica of the exporter last edited it, and when the first edit was that is still unanswered.
        self.changed_at = 0.0
        self.waiting_since: float | None = None
        self.heartbeats = HeartbeatFilter(canary.interval.seconds)
        # The last attempt to change it failed, so its silence proves nothing.
        self.broken = False
        self.value: Any = None
        # The outcomes of this exporter's attempts to edit it.
        self.results: Counter[str] = Counter()

    def patch(self, now: float) -> dict[str, Any]:
        """A merge patch that the server refuses if somebody else, such as another replica, wrote first."""
        choices = self.canary.choices
        turn = choices.index(self.value) + 1 if self.value in choices else 0
        change: Any = choices[turn % len(choices)] if choices else f"canary-{int(now)}"
        for key in reversed(self.canary.keys):
            change = {key: change}
        return {**change, "metadata": {**change.get("metadata", {}), "resourceVersion": self.version}}

    def update(self, record: Record, item: Item, now: float) -> None:
        self.record, self.version = record, item.metadata.resource_version
        for entry in item.metadata.managed_fields:
            if entry.manager == CANARY_MANAGER:
                self.changed_at = max(self.changed_at, parse_time(entry.time, now) or 0.0)
        self.value = self.value_in(item)

    def value_in(self, item: Item) -> Any:
        """What the canary's field or annotation holds in this version."""
        raw = item.parts.get("spec") if self.canary.field else item.metadata.annotations
        value = msgspec.json.decode(raw) if raw else None
        for key in self.canary.keys[1 if self.canary.field else 2 :]:
            value = value.get(key) if isinstance(value, dict) else None
        return value


class CanaryAnswers(Evidence):
    """Tracks whether the operator has answered each canary's edits, by a write to its status or to a child."""

    def __init__(self, states: Sequence[CanaryState], answered: Answered, child_events: ChildEvents) -> None:
        self._answered = answered
        self._by_name = {state.canary.identity: state for state in states}
        self._by_record: dict[Record, CanaryState] = {}
        self._child_events = child_events
        child_events.listeners.append(self._child_changed)

    def covers(self, record: Record) -> bool:
        return record in self._by_record

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if seen.first and (name := (record.kind.name.lower(), record.namespace, record.name)) in self._by_name:
            self._by_record[record] = self._by_name[name]
        if state := self._by_record.get(record):
            state.update(record, seen.item, seen.at)
            if not seen.witnessed or record.is_at_rest:
                state.waiting_since = None

    def written(self, write: Write) -> None:
        state = self._by_record.get(write.record)
        if state is None:
            return
        if write.manager == CANARY_MANAGER:
            state.changed_at, state.waiting_since = write.at, state.waiting_since or write.at
            state.heartbeats.canary_edited(write.at)
            for event in self._child_events.overtook(write.record, write.version, write.at):
                self._child_changed(write.record, event)
        elif write.touched_status:
            self._operator_wrote(state, write.fields, write.at)

    def forgotten(self, record: Record) -> None:
        if state := self._by_record.pop(record, None):
            state.record = state.waiting_since = None

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return {
            record: state.waiting_since
            for record, state in self._by_record.items()
            if record.kind is kind and record.stream.live and state.waiting_since and not state.broken
        }

    def _child_changed(self, owner: Record, event: ChildEvent) -> None:
        if (state := self._by_record.get(owner)) and event.by_operator >= ByOperator.POSSIBLY:
            self._operator_wrote(state, event.fields, event.at)

    def _operator_wrote(self, state: CanaryState, changes: Sequence[FieldChange], at: float) -> None:
        is_answer = state.heartbeats.is_answer({change.field for change in changes}, at)
        if state.waiting_since is None or state.record is None:
            return
        if state.canary.field is not None and state.record.observed_generation is not None:
            # From here `GenerationLag` takes over: it keeps the object pending, and times the answer.
            state.waiting_since = None
        elif is_answer:
            self._answered(state.record, at, at - state.waiting_since)
            state.waiting_since = None

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("canaries", float, lambda: self._by_record, self._save, self._restore),)

    def _save(self, record: Record) -> float | None:
        return self._by_record[record].waiting_since if record in self._by_record else None

    def _restore(self, record: Record, since: float, gap: Gap) -> None:
        if record in self._by_record and record not in gap.written and not record.is_at_rest:
            self._by_record[record].waiting_since = since
