"""A change that the exporter itself makes, to learn whether an operator still listens while nobody edits.

Everything here is read from the watch, so a replica counts the others' changes as its own.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from exporter.durations import Duration
from exporter.kube.model import Item
from exporter.objects.facts import Event, Part, Sighting, Write
from exporter.objects.managers import is_bystander
from exporter.objects.ordering import stored_later
from exporter.objects.pending.echoes import Echoes
from exporter.objects.pending.evidence import Answered, Evidence
from exporter.objects.records import AT_REST, LEASE, Kind, Record
from exporter.objects.times import moment

CANARY_MANAGER = "reconcile-exporter-canary"
SHORTEST_INTERVAL = 5.0

Name = Annotated[str, Meta(min_length=1, max_length=317)]
Value = str | bool | int


class Canary(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    # Kind.group
    kind: Name
    namespace: str = ""
    name: Name
    field: Name | None = None
    annotation: Name | None = None
    # Set in turn. Without any, each change sets a new text.
    values: tuple[Value, ...] = ()
    interval: Duration = Duration(120)

    def __post_init__(self) -> None:
        if "." not in self.kind:
            raise ValueError("Expected `kind` as Kind.group, such as Topic.kafka.example.com")
        if (self.field is None) == (self.annotation is None):
            raise ValueError("Expected exactly one of `field` and `annotation`")
        if self.field is not None and (self.keys[0] != "spec" or not all(self.keys[1:] or [""]) or "[" in self.field):
            raise ValueError("Expected `field` to be a dotted path under spec that crosses no list, such as spec.note")
        if self.values and len(set(self.values)) < max(len(self.values), 2):
            raise ValueError("Expected two or more `values`, all different")
        if self.annotation is not None and any(type(value) is bool for value in self.values):
            raise ValueError("Expected an annotation's `values` to be text; put them in quotes")
        if self.interval.seconds < SHORTEST_INTERVAL:
            raise ValueError("Expected an `interval` of at least 5s")

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.kind.lower(), self.namespace, self.name

    @property
    def keys(self) -> list[str]:
        return self.field.split(".") if self.field else ["metadata", "annotations", str(self.annotation)]

    @property
    def choices(self) -> Sequence[Value]:
        return self.values if self.field else [str(value) for value in self.values]


class Probe:
    """One configured canary, and where it stands."""

    def __init__(self, canary: Canary) -> None:
        self.canary = canary
        self.record: Record | None = None
        self.version = ""
        self.changed_at = 0.0
        self.waiting_since: float | None = None
        self.echoes = Echoes(canary.interval.seconds)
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

    def sighted(self, sighting: Sighting) -> None:
        record = sighting.record
        if sighting.first and (name := (record.kind.name.lower(), record.namespace, record.name)) in self._by_name:
            self._by_record[record] = self._by_name[name]
        if probe := self._by_record.get(record):
            probe.take_in(record, sighting.item, sighting.at)
            if not sighting.witnessed or record.verdict.state in AT_REST:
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
