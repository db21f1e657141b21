"""Stands in for the watches: turns the writes in an audit log into the versions of objects that they left behind.

At level RequestResponse, an event holds the object. Below that, a version is made up whose spec or status is new and
unreadable. That shows how often an object is written and by whom, and never a field, a value or a state.
"""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from exporter.cli.dumps import Dump, Object, item_of
from exporter.cli.dumps.contents import text_of
from exporter.kube.events import DECODE_ERRORS
from exporter.kube.model import ABSENT, Resource
from exporter.objects.index import Index
from exporter.objects.intake import Intake
from exporter.objects.records import Kind, Record
from exporter.signals.requests.audit_event import AcceptedWrite, Request
from exporter.signals.support.metrics import TARGET
from exporter.state.values import dig, find_all

# The API group and the plural.
ResourceKey = tuple[str, str]


class _Reference(Struct, frozen=True, rename="camel"):
    """The `objectRef` of an audit event. The resourceVersion is the one that an update was based on."""

    resource_version: str | None = None


class LoggedDetails(Struct, frozen=True, rename="camel"):
    """The fields of an audit event that the daemon has no need of, since it has its watches."""

    user_agent: str | None = None
    object_ref: _Reference | None = None
    response_object: Raw = ABSENT

    @property
    def has_body(self) -> bool:
        return len(self.response_object) > len("null")


_decode_details = msgspec.json.Decoder(LoggedDetails).decode


def details_of(event: bytes) -> LoggedDetails:
    try:
        return _decode_details(event)
    except DECODE_ERRORS:
        return LoggedDetails()


class LoggedWrites:
    """Feeds an index with the objects that an audit log shows being written."""

    def __init__(self, index: Index, dump: Dump, resources: Iterable[Resource], with_bodies: set[ResourceKey]) -> None:
        self._index = index
        self._dump = dump
        self._with_bodies = with_bodies
        self._intakes: dict[Kind, Intake] = {}
        self._kinds: dict[ResourceKey, Kind] = {}
        for resource in resources:
            intake = Intake(index, resource, "")
            intake.up()
            kind = self._kinds[resource.group, resource.plural] = index.kinds[resource.group, resource.kind]
            self._intakes[kind] = intake
        # The resourceVersion in each object's last logged write.
        self._revisions: dict[Record, str] = {}
        # For each object, the user behind each manager.
        self._writers: dict[Record, dict[str, str]] = {}
        # The last made-up version of each object.
        self._made_up: dict[Record, Object] = {}

    def writer_of(self, labels: Mapping[str, str]) -> str:
        """The user who last wrote a suspect's target under the suspect's manager, if it has both."""
        record = self._index.find(*(labels.get(label, "") for label in TARGET))
        return self._writers.get(record, {}).get(labels.get("manager", ""), "") if record else ""

    def keep_alive(self) -> None:
        """Like a bookmark, this says that every change up to now has been delivered."""
        for intake in self._intakes.values():
            intake.contact()

    def take(self, request: Request, event: bytes) -> bool:
        """Returns whether the log shows if this request changed its object."""
        key, write = (request.group, request.resource), request.write
        kind = self._kinds.get(key)
        if kind is None:
            return False
        record = kind.find(request.namespace, request.name)
        if request.verb == "delete" and request.code < 300 and record and not request.dry_run:
            self._forget(record)
        if write is None or write.subresource == "scale":
            return False
        if record:
            self._writers.setdefault(record, {})[write.manager] = write.user
        try:
            if key in self._with_bodies:
                return self._take_body(kind, record, write, details_of(event))
            return self._make_up(kind, record, write, details_of(event) if request.verb == "update" else None)
        except DECODE_ERRORS:
            return False

    def _take_body(self, kind: Kind, record: Record | None, write: AcceptedWrite, details: LoggedDetails) -> bool:
        found = msgspec.json.decode(details.response_object, type=dict[str, Any])
        revision = text_of(dig(found, "metadata", "resourceVersion"))
        before = self._revisions.get(record, "") if record else ""
        if not revision:
            return False
        # The responses to two writes can overtake each other.
        if (len(revision), revision) <= (len(before), before):
            return revision == before
        if not dig(found, "metadata", "managedFields"):
            found["metadata"]["managedFields"] = [_entry_for(write)]
        self._deliver(kind, record, found, revision, is_real=True)
        return record is not None

    def _make_up(self, kind: Kind, record: Record | None, write: AcceptedWrite, update: LoggedDetails | None) -> bool:
        """An update names the resourceVersion that it replaces. If the last one named the same, it changed nothing."""
        revision = (update and update.object_ref and update.object_ref.resource_version) or ""
        if record and revision and revision == self._revisions.get(record):
            return True
        found: Object = self._made_up[record] if record else {"metadata": self._metadata_in_dump(kind, write)}
        part = write.subresource or "spec"
        found[part] = {"writes": (dig(found, part, "writes") or 0) + 1}
        found["metadata"]["managedFields"] = [_entry_for(write)]
        if delivered := self._deliver(kind, record, found, revision, is_real=False):
            self._made_up[delivered] = found
        return bool(record and revision)

    def _deliver(
        self, kind: Kind, record: Record | None, found: Object, revision: str, *, is_real: bool
    ) -> Record | None:
        item = replace(item_of(found), whole=is_real)
        if record is None:
            self._add_owners(found)
        # An object that came in a list would make the no-op finder doubt the whole watch.
        self._index.changed(kind.streams[""], item, added=True)
        delivered = kind.find(item.metadata.namespace, item.metadata.name)
        if delivered:
            self._revisions[delivered] = revision
        return delivered

    def _forget(self, record: Record) -> None:
        self._revisions.pop(record, None)
        self._made_up.pop(record, None)
        self._writers.pop(record, None)
        self._index.forget(record)

    def _metadata_in_dump(self, kind: Kind, write: AcceptedWrite) -> Object:
        """With its owners, where the objects lie beside the log."""
        return _identity(
            next(self._dump.objects(*kind.key, write.namespace, write.name), {}), write.namespace, write.name
        )

    def _add_owners(self, child: Object) -> None:
        """A child's loop is reported under its owner, which the log may never mention."""
        for reference in find_all(child, ("metadata", "ownerReferences", "[]")):
            api_version, kind_name, name = (text_of(dig(reference, key)) for key in ("apiVersion", "kind", "name"))
            kind = self._index.kinds.get((api_version.rpartition("/")[0], kind_name))
            namespace = text_of(dig(child, "metadata", "namespace")) if kind and kind.resource.namespaced else ""
            if kind is None or not kind.custom or kind.find(namespace, name):
                continue
            stub = {"metadata": {"uid": dig(reference, "uid")}}
            owner = next(self._dump.objects(*kind.key, namespace, name), stub)
            found = {"metadata": _identity(owner, namespace, name)}
            with suppress(*DECODE_ERRORS):
                self._index.changed(kind.streams[""], replace(item_of(found), whole=False), added=True)
            if record := kind.find(namespace, name):
                self._made_up[record] = found


def _identity(found: Object, namespace: str, name: str) -> Object:
    kept = {key: dig(found, "metadata", key) for key in ("uid", "ownerReferences")}
    return {"namespace": namespace, "name": name} | {key: value for key, value in kept.items() if value}


def _entry_for(write: AcceptedWrite) -> Object:
    """The entry of managedFields from which the index learns who made this write."""
    tops = ["status"] if write.subresource else ["spec", "metadata"]
    return {
        "manager": write.manager,
        "subresource": write.subresource,
        "time": datetime.fromtimestamp(write.ended, UTC).isoformat(),
        "fieldsV1": {f"f:{top}": {} for top in tops},
    }
