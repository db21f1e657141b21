"""What the history holds. It is stored and served as JSON just as it stands here, so a name never changes.

Times are epoch seconds. Nothing here is a value from inside an object.
"""

from enum import StrEnum
from typing import Literal

from msgspec import Struct

from exporter.findings.model import Unit


class ObjectName(Struct, frozen=True, gc=False):
    """Identifies an object. The group and the namespace may be empty."""

    group: str
    kind: str
    namespace: str
    name: str


class Ending(StrEnum):
    """Why a finding is over."""

    # Its condition stopped holding.
    CLEARED = "cleared"
    # Its object was deleted, or replaced by another of the same name.
    DELETED = "deleted"
    # It was over when the exporter came back.
    IN_GAP = "in_gap"
    # The exporter went blind to what would show it, so it may well go on.
    OUT_OF_SIGHT = "out_of_sight"


class PastFinding(Struct, kw_only=True):
    """One fault on one subject, open or ended."""

    id: str
    alert: str
    form: str
    severity: str
    # When the fault began, as far as is known, and when it had lasted long enough to count.
    began: float
    confirmed: float
    ended: float | None = None
    ending: Ending | None = None
    # As namespace/name.
    operator: str | None
    # A fault of a kind has no namespace and name, and one of an operator has no group and kind either.
    group: str
    kind: str
    namespace: str
    name: str
    # The object, kind or operator, in words.
    subject: str
    # One of object, operator and unknown.
    blame: str
    cause: str | None
    # Whose alert it is, by the config's `team_keys`.
    team: str | None = None
    # One sentence, and the labels and the latest figure of the series that it rests on.
    evidence: str
    labels: dict[str, str]
    value: float | None
    threshold: float
    unit: Unit


class EntryType(StrEnum):
    """What an entry of a timeline tells of."""

    CREATED = "created"
    DELETED = "deleted"
    # Of the object, or of its child `target`.
    WRITE = "write"
    # It entered `state`, and stayed there until the next such entry.
    STATE = "state"
    CHILD_CREATED = "child_created"
    CHILD_DELETED = "child_deleted"
    # Its operator was rolled out.
    ROLLOUT = "rollout"
    # From `at` to `until`, the kind in `target` could not be watched.
    BLIND = "blind"
    # From `at` to `until`, the exporter was not running.
    GAP = "gap"
    # `count` entries from this time were dropped, to keep the timeline short.
    OMITTED = "omitted"


class Entry(Struct, omit_defaults=True, gc=False):
    """One event, or `count` like ones from `at` to `until`. Such runs overlap where two things take turns quickly."""

    type: EntryType
    at: float
    until: float
    count: int = 1
    # The field manager of a write or a creation. For a deletion, the user that the audit log names.
    by: str = ""
    # The child. Its name is empty where that is generated.
    target: ObjectName | None = None
    # Of a write: spec, status or metadata, and the first few of the fields that changed.
    part: str = ""
    paths: tuple[str, ...] = ()
    # The write changed only times, the order of a list, or nothing.
    is_idle: bool = False
    state: str = ""
    # What decided the state, or why the watch failed.
    reason: str = ""
    cause: str = ""
    # Of the operator that was rolled out.
    version: str = ""
    # It was not seen to happen, and is read from the object's own times.
    is_inferred: bool = False


class Timeline(Struct, frozen=True, kw_only=True):
    """What is known of one object's past."""

    object: ObjectName
    read_at: float
    # As namespace/name.
    operator: str | None
    # None for an object that does not exist now, or cannot be watched.
    state: str | None
    # The open ones first, then the newest.
    findings: list[PastFinding]
    # The oldest first.
    entries: list[Entry]


class FindingFilter(Struct, frozen=True, kw_only=True):
    """Which findings to give. An empty field admits all, and letter case does not matter."""

    status: Literal["", "open", "ended"] = ""
    # As namespace/name, or the name alone.
    operator: str = ""
    namespace: str = ""
    # As Kind or Kind.group.
    kind: str = ""
    name: str = ""
    blame: str = ""
    team: str = ""
    alert: str = ""
    # Only those that were open at some time after this.
    since: float = 0.0
    limit: int = 100
    offset: int = 0


class FindingPage(Struct, frozen=True, kw_only=True):
    """Some of the findings that pass a filter: the open ones first, then by their end or beginning, newest first."""

    findings: list[PastFinding]
    # How many pass it in all.
    total: int
