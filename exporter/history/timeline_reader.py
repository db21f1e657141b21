"""Puts one object's timeline together, from what is in memory and what is in the store."""

from sqlite3 import Connection

from exporter.assembly import Assembly
from exporter.findings.wording import qualified
from exporter.history import queries
from exporter.history.batch import EXPORTER, kind_subject, operator_subject
from exporter.history.model import Entry, EntryType, ObjectName, Timeline
from exporter.history.timelines import TimelineRecorder

# An object's own times have whole seconds, and the exporter's clock may be a little out.
_SLACK = 2.0


class TimelineReader:
    """Make it on the event loop, where it reads the index. Then `read` may be called in the store's thread."""

    def __init__(self, assembly: Assembly, timelines: TimelineRecorder, name: ObjectName) -> None:
        index = assembly.index
        wanted = (name.group.lower(), name.kind.lower())
        kind = next((each for key, each in index.kinds.items() if (key[0], key[1].lower()) == wanted), None)
        record = kind.find(name.namespace, name.name) if kind else None
        self._name = ObjectName(*kind.key, record.namespace if record else name.namespace, name.name) if kind else name
        self._now = index.clock()
        self._rolled_out_within = assembly.policy.thresholds.rolled_out_within
        self._unstored = timelines.unstored_entries(record) if record else []
        self._exists = record is not None
        self._state = record.verdict.state.value if record and record.stream.live else None
        operator = assembly.operators.primary(kind) if kind else None
        self._operator = qualified(operator.namespace, operator.name) if operator else None
        self._child_kinds = {child.key for child in index.child_kinds_of(kind)} if kind else set()

    def read(self, db: Connection) -> Timeline | None:
        name = self._name
        findings, stored = queries.findings_of(db, name), queries.entries_of(db, name)
        if not (self._exists or findings or stored):
            return None
        entries = _without_repeats(stored + self._unstored)
        operator = self._operator or next((each.operator for each in findings if each.operator), None)
        targets = {(entry.target.group, entry.target.kind) for entry in entries if entry.target}
        subjects = [EXPORTER, *(kind_subject(*key) for key in {(name.group, name.kind)} | self._child_kinds | targets)]
        since = min([entry.at for entry in entries] + [each.began for each in findings], default=self._now)
        entries += queries.spans_of(db, subjects, since)
        if operator is not None:
            # A finding says so if its operator was rolled out this shortly before it.
            entries += queries.spans_of(db, [operator_subject(operator)], since - self._rolled_out_within)
        entries.sort(key=lambda entry: entry.at)
        return Timeline(
            object=name, read_at=self._now, operator=operator, state=self._state, findings=findings, entries=entries
        )


def _without_repeats(entries: list[Entry]) -> list[Entry]:
    """Each time that an object becomes a suspect, its own times are read again, and tell what may be known already."""
    kept: list[Entry] = []
    for entry in entries:
        if not (entry.is_inferred and _is_known(entry, kept)):
            kept.append(entry)
    return kept


def _is_known(inferred: Entry, earlier: list[Entry]) -> bool:
    alike = [each for each in earlier if (each.type, each.part, each.target) == (inferred.type, inferred.part, None)]
    if inferred.type is EntryType.STATE and alike:
        last = max(alike, key=lambda each: each.until)
        return (last.state, last.reason, last.cause) == (inferred.state, inferred.reason, inferred.cause)
    return any(each.at - _SLACK <= inferred.at <= each.until + _SLACK for each in alike)
