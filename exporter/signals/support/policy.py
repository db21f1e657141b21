"""Applies the config's `suspects`, `patience` and `silences`, and objects' own silences, on behalf of the signals."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

from exporter.common.globs import matches_kind
from exporter.config.annotations import EVERY_FAULT
from exporter.config.canary import CANARY_MANAGER
from exporter.config.suspects import Caps, Fault, Patience, Silence
from exporter.config.thresholds import Thresholds
from exporter.objects.digest import field_hashes, is_hash_of
from exporter.objects.fields import Field
from exporter.objects.records import LEASE, Kind, Record

__all__ = ["SUSPECT_AFTER", "Caps", "Fault", "Patience", "Policy", "Silence"]

# How long an object must wait, or stay unconverged, before it gets series of its own.
SUSPECT_AFTER = 30.0

Key = TypeVar("Key")

_DEFAULT_THRESHOLDS = Thresholds()
_ALWAYS_SILENT = (
    # Leader-election locks, as a Lease or in an annotation, change all day by design.
    Silence(kind=f"{LEASE[1]}.{LEASE[0]}", faults=frozenset({Fault.HOT_LOOP, Fault.FIGHT})),
    Silence(field="metadata.annotations.*leader"),
    # Protection finalizers come and go with each use, and their removal names no manager.
    Silence(field="metadata.finalizers", faults=frozenset({Fault.FIGHT})),
    Silence(manager=CANARY_MANAGER),
    # Watched only for the teams that their labels name. A tenant may delete one that its Tenant resource owns.
    Silence(kind="Namespace."),
)


def record_in(suspect: object) -> Record | None:
    """A suspect is a record, or a tuple that holds one, such as an owner and its missing child."""
    parts = suspect if isinstance(suspect, tuple) else (suspect,)
    return next((part for part in parts if type(part) is Record), None)


def namespace_of(suspect: object) -> str:
    record = record_in(suspect)
    return record.namespace if record else ""


def _matches(glob: str | None, text: str) -> bool:
    """Only `*` is special: brackets are part of field paths."""
    if glob is None:
        return True
    first, *rest = glob.lower().split("*")
    if not rest:
        return first == text.lower()
    middle = "".join(f"(?>.*?{re.escape(piece)})" for piece in rest[:-1])
    return re.fullmatch(f"{re.escape(first)}{middle}.*{re.escape(rest[-1])}", text.lower()) is not None


def _matches_kind(glob: str | None, kind: str) -> bool:
    name, _, group = kind.partition(".")
    return glob is None or matches_kind(glob, group, name)


def _matches_object(silence: Silence, record: Record, kind: str, name: str) -> bool:
    return (
        _matches_kind(silence.kind, kind)
        and _matches(silence.namespace, record.namespace)
        and _matches(silence.name, name)
        and (not silence.labels or _has_labels(record, silence.labels))
    )


def _has_labels(record: Record, wanted: Mapping[str, str]) -> bool:
    """By the hashes in its digest, so that a silence which is added later needs no new list."""
    hashes, labels = field_hashes(record.metadata_digest), record.kind.tree.metadata.children.get("labels")
    for key, value in wanted.items():
        field = labels.children.get(key) if labels else None
        found = hashes.get(field.id) if field else None
        if found is None or not (value == "*" or is_hash_of(found, value)):
            return False
    return True


def covers(silence: Silence, record: Record) -> bool:
    """Whether a silence applies to some fault of this object as it is now."""
    return _matches_object(silence, record, record.kind.name, record.name) and _matches(
        silence.cause, record.verdict.cause
    )


class Policy:
    """What the user has configured for the signals: caps, patience, silences and thresholds."""

    _MAX_REMEMBERED = 20_000

    def __init__(
        self,
        caps: Caps,
        silences: Sequence[Silence] = (),
        patience: Sequence[Patience] = (),
        thresholds: Thresholds = _DEFAULT_THRESHOLDS,
    ) -> None:
        # By kind, the objects whose annotations silence some faults now. The signal `Silences` keeps it.
        self.annotated: dict[Kind, dict[Record, frozenset[Fault]]] = {}
        self.configure(caps, silences, patience, thresholds)

    def configure(
        self, caps: Caps, silences: Sequence[Silence], patience: Sequence[Patience], thresholds: Thresholds
    ) -> None:
        """Then tell the observers, with `Index.reconfigured`."""
        self.caps = caps
        self.thresholds = thresholds
        # Those that have expired too.
        self.configured_silences = silences
        self._patience = patience
        self._put_in_force((*_ALWAYS_SILENT, *silences))

    def drop_expired(self, now: float) -> bool:
        """Returns whether any silence has expired since the last call."""
        if now < self._next_expiry:
            return False
        self._put_in_force([silence for silence in self._silences if now < silence.ends_at])
        return True

    def _put_in_force(self, silences: Sequence[Silence]) -> None:
        self._silences = silences
        self._next_expiry = min(silence.ends_at for silence in silences)
        # Whether an object can come under a silence, or out of one, by changing.
        self.follows_objects = any(silence.labels or silence.cause for silence in silences)
        # A cache of `_shortlist`, since `silences` is asked on every write.
        self._shortlists: dict[tuple[Fault, str, str, str | None, str | None], Sequence[Silence]] = {}

    def wait_for(self, fault: Fault, kind: Kind, namespace: str | None = None) -> float:
        """How many seconds this fault must last before an object is a suspect. With no namespace, the least of any."""
        shortest = math.inf
        for patience in self._patience_with(fault, kind):
            if patience.namespace is None or (namespace is not None and _matches(patience.namespace, namespace)):
                return min(shortest, patience.wait.seconds)
            if namespace is None:
                shortest = min(shortest, patience.wait.seconds)
        return min(shortest, SUSPECT_AFTER)

    def past_their_wait(self, fault: Fault, kind: Kind, starts: Mapping[Key, float], now: float) -> Mapping[Key, float]:
        """Applies the patience that differs by namespace. What holds for the whole kind is left to the caller."""
        if not starts or not any(patience.namespace for patience in self._patience_with(fault, kind)):
            return starts
        latest_in = cache(lambda namespace: now - self.wait_for(fault, kind, namespace))
        return {key: at for key, at in starts.items() if at <= latest_in(namespace_of(key))}

    def not_annotated(self, fault: Fault | None, kind: Kind, suspects: Mapping[Key, float]) -> Mapping[Key, float]:
        """Only an annotation on the object that a fault is reported under counts: a child may be somebody else's."""
        annotated = self.annotated.get(kind, {})
        silent = {each for each, faults in annotated.items() if fault in faults or faults == EVERY_FAULT}
        if not silent or not suspects:
            return suspects
        return {key: rank for key, rank in suspects.items() if getattr(record_in(key), "subject", None) not in silent}

    def is_annotated(self, fault: Fault, record: Record) -> bool:
        return fault in self.annotated.get(record.kind, {}).get(record, ())

    def _patience_with(self, fault: Fault, kind: Kind) -> list[Patience]:
        return [
            patience
            for patience in self._patience
            if _matches_kind(patience.kind, kind.name) and (not patience.faults or fault in patience.faults)
        ]

    def may_silence(self, fault: Fault, kind: Kind) -> bool:
        """False if no object of the kind can be silenced for this fault, which saves asking about each."""
        return bool(self._shortlist(fault, kind.name, kind.name, None, None))

    def silences(
        self,
        fault: Fault,
        subject: Record,
        target: Record | None = None,
        manager: str | None = None,
        field: Field | None = None,
        cause: str | None = None,
    ) -> bool:
        """Whether the config silences this fault. `cause` is the subject's, unless it is given.

        `subject` is the object that it would be reported under. Where a write is at fault, `target` is the object
        written, which may be a child; a silence can name either.
        """
        target = target or subject
        kind, name = subject.kind.name, subject.name
        if subject.owner_links and not subject.kind.custom:
            # Its owner may be watched by another exporter. A silence of that owner holds here too.
            kind, name = subject.owner_links[0].absent_owner or (kind, name)
        key = (fault, kind, target.kind.name, manager, field.path if field else None)
        shortlist = self._shortlists.get(key)
        if shortlist is None:
            if len(self._shortlists) >= self._MAX_REMEMBERED:
                self._shortlists.clear()
            shortlist = self._shortlists[key] = self._shortlist(fault, kind, target.kind.name, manager, field)
        if not shortlist:
            return False
        objects = ((subject, kind, name), (target, target.kind.name, target.name))
        cause = subject.verdict.cause if cause is None else cause
        return any(
            _matches(silence.cause, cause) and _matches_object(silence, *each)
            for silence in shortlist
            for each in objects
        )

    def _shortlist(
        self, fault: Fault, subject: str, target: str, manager: str | None, field: Field | None
    ) -> Sequence[Silence]:
        """The silences that apply if they also match the object's namespace and name."""
        paths = [outer.path for outer in field.lineage()] if field else []
        return [
            silence
            for silence in self._silences
            if (not silence.faults or fault in silence.faults)
            and (silence.cause is None or fault is Fault.ROLLOUT)
            and (_matches_kind(silence.kind, subject) or _matches_kind(silence.kind, target))
            and (silence.manager is None or (manager is not None and _matches(silence.manager, manager)))
            and (silence.field is None or any(_matches(silence.field, path) for path in paths))
        ]
