"""A change that the exporter itself makes, to learn whether an operator still listens while nobody edits.

Everything here is read from the watch, so a replica counts the others' changes as its own.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from exporter.config.canary import CANARY_MANAGER, Canary
from exporter.kube.model import Item
from exporter.objects.facts import Event, ObjectVersion, Part, Write
from exporter.objects.managers import is_bystander
from exporter.objects.records import AT_REST, LEASE, Kind, Record
from exporter.objects.times import moment
from exporter.signals.freshness.evidence import Answered, Evidence
from exporter.signals.freshness.heartbeat_filter import HeartbeatFilter
from exporter.signals.freshness.ordering import stored_later


class Probe:
    """One configured canary, and where it stands."""

    def __init__(self, canary: Canary) -> None:
        self.canary = canary
        self.record: Record | None = None
        self.version = ""
        self.changed_at = 0.0
        self.waiting_since: float | None = None
        self.echoes = HeartbeatFilter(canary.interval.seconds)
        # The version of the latest work on a child, which may arrive before the change that it answers.
        self.child_work: str | None = None
        # The last attempt to change it failed, so its silence proves nothing.
        self.broken = False
        self.value: Any = None

    def patch(self, now: float) -> dict[str, Any]:
        """A merge patch that the server refuses if somebody else, such as another replica, wrote first."""
        choices = self.canary.choices
        turn = choices.index(self.value) + 1 if self.value in choices else 0
        change: Any = choices[turn % len(choices)] if choices else f"canary-{int(now)}"
        for key in reversed(self.canary.keys):
            change = {key: change}
        return {**change, "metadata": {**change.get("metadata", {}), "resourceVersion": self.version}}

    def take_in(self, record: Record, item: Item, now: float) -> None:
        self.record, self.version = record, item.metadata.resource_version
        for entry in item.metadata.managed_fields:
            if entry.manager == CANARY_MANAGER:
                self.changed_at = max(self.changed_at, moment(entry.time, now) or 0.0)
        self.value = self.value_in(item)

    def value_in(self, item: Item) -> Any:
        raw = item.parts.get("spec") if self.canary.field else item.metadata.annotations
        value = msgspec.json.decode(raw) if raw else None
        for key in self.canary.keys[1 if self.canary.field else 2 :]:
            value = value.get(key) if isinstance(value, dict) else None
        return value


class Canaries(Evidence):
    def __init__(self, canaries: Sequence[Canary], answered: Answered) -> None:
        self.probes = [Probe(canary) for canary in canaries]
        self._answered = answered
        self._by_name = {probe.canary.identity: probe for probe in self.probes}
        self._by_record: dict[Record, Probe] = {}

    def covers(self, record: Record) -> bool:
        return record in self._by_record

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if seen.first and (name := (record.kind.name.lower(), record.namespace, record.name)) in self._by_name:
            self._by_record[record] = self._by_name[name]
        if probe := self._by_record.get(record):
            probe.take_in(record, seen.item, seen.at)
            if not seen.witnessed or record.verdict.state in AT_REST:
                probe.waiting_since = None

    def written(self, write: Write) -> None:
        record = write.record
        if probe := self._by_record.get(record):
            if write.manager == CANARY_MANAGER:
                probe.changed_at, probe.waiting_since = write.at, probe.waiting_since or write.at
                probe.echoes.called(write.at)
                if probe.child_work is not None and stored_later(probe.child_work, write.version):
                    self._heard(probe, Event(record, write.at, probe.child_work))
            elif write.touched_status:
                self._heard(probe, write)
        if write.part is not Part.STATUS and record.kind.key != LEASE and not is_bystander(write.manager):
            self._heard_from_child(write)

    def created(self, event: Event) -> None:
        self._heard_from_child(event)

    def forgotten(self, record: Record) -> None:
        if probe := self._by_record.pop(record, None):
            probe.record = probe.waiting_since = None

    def pending(self, kind: Kind) -> Mapping[Record, float]:
        return {
            record: probe.waiting_since
            for record, probe in self._by_record.items()
            if record.kind is kind and record.stream.live and probe.waiting_since and not probe.broken
        }

    def _heard_from_child(self, event: Event) -> None:
        for owner in event.record.owners:
            if probe := self._by_record.get(owner):
                probe.child_work = event.version
                self._heard(probe, event)

    def _heard(self, probe: Probe, event: Event) -> None:
        fields = {change.field for change in event.fields} if isinstance(event, Write) else set()
        is_answer = probe.echoes.is_answer(fields, event.at)
        if probe.waiting_since is None or probe.record is None:
            return
        if probe.canary.field is not None and probe.record.observed_generation is not None:
            # Its lagging generation keeps it pending, and times the answer.
            probe.waiting_since = None
        elif is_answer:
            self._answered(probe.record, event.at, event.at - probe.waiting_since)
            probe.waiting_since = None
