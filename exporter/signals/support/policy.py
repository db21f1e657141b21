"""Applies the config file's `suspects`, `patience` and `silences` on behalf of the signals."""

import re
from collections.abc import Sequence

from exporter.common.globs import matches_kind
from exporter.config.canary import CANARY_MANAGER
from exporter.config.suspects import Caps, Fault, Patience, Silence
from exporter.config.thresholds import Thresholds
from exporter.objects.fields import Field
from exporter.objects.records import LEASE, Kind, Record

__all__ = ["SUSPECT_AFTER", "Caps", "Fault", "Patience", "Policy", "Silence"]

# How long an object must wait, or stay unconverged, before it gets series of its own.
SUSPECT_AFTER = 30.0

_DEFAULT_THRESHOLDS = Thresholds()
_ALWAYS_SILENT = (
    # Leader-election locks, as a Lease or in an annotation, change all day by design.
    Silence(kind=f"{LEASE[1]}.{LEASE[0]}", faults=frozenset({Fault.HOT_LOOP, Fault.FIGHT})),
    Silence(field="metadata.annotations.*leader"),
    # Protection finalizers come and go with each use, and their removal names no manager.
    Silence(field="metadata.finalizers", faults=frozenset({Fault.FIGHT})),
    Silence(manager=CANARY_MANAGER),
)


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


def _matches_object(silence: Silence, kind: str, namespace: str, name: str) -> bool:
    return _matches_kind(silence.kind, kind) and _matches(silence.namespace, namespace) and _matches(silence.name, name)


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
        self.caps = caps
        self.thresholds = thresholds
        self._silences = (*_ALWAYS_SILENT, *silences)
        self._patience = patience
        # A cache of `_shortlist`, since `silences` is asked on every write.
        self._shortlists: dict[tuple[Fault, str, str, str | None, str | None], Sequence[Silence]] = {}

    def wait_for(self, fault: Fault, kind: Kind) -> float:
        """How many seconds this fault must last before an object of this kind becomes a suspect."""
        for patience in self._patience:
            if _matches_kind(patience.kind, kind.name) and (not patience.faults or fault in patience.faults):
                return patience.wait.seconds
        return SUSPECT_AFTER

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
    ) -> bool:
        """Whether the user has silenced this fault.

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
        objects = ((kind, subject.namespace, name), (target.kind.name, target.namespace, target.name))
        return any(_matches_object(silence, *each) for silence in shortlist for each in objects)

    def _shortlist(
        self, fault: Fault, subject: str, target: str, manager: str | None, field: Field | None
    ) -> Sequence[Silence]:
        """The silences that apply if they also match the object's namespace and name."""
        paths = [outer.path for outer in field.lineage()] if field else []
        return [
            silence
            for silence in self._silences
            if (not silence.faults or fault in silence.faults)
            and (_matches_kind(silence.kind, subject) or _matches_kind(silence.kind, target))
            and (silence.manager is None or (manager is not None and _matches(silence.manager, manager)))
            and (silence.field is None or any(_matches(silence.field, path) for path in paths))
        ]
