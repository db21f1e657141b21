"""Reads findings and timelines from a database."""

import logging
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from sqlite3 import Connection
from typing import Any, TypeVar

import msgspec

from exporter.common.bugs import log_once
from exporter.history.batch import StoredFinding, object_subject
from exporter.history.model import Entry, EntryType, FindingFilter, FindingPage, ObjectName, PastFinding

log = logging.getLogger(__name__)

Body = TypeVar("Body")

MAX_ENTRIES = 600
MAX_FINDINGS_OF_OBJECT = 50
MAX_SPANS_PER_SUBJECT = 30
MAX_CHOICES = 500

_ORDER = "ORDER BY ended IS NULL DESC, coalesce(ended, began) DESC, id"
_BY_STATUS = {"open": "ended IS NULL", "ended": "ended >= :since", "": "(ended IS NULL OR ended >= :since)"}
_CHOICES = {
    "operator": "ltrim(operator_namespace || '/' || operator, '/')",
    "namespace": "namespace",
    "kind": "rtrim(kind || '.' || api_group, '.')",
    "team": "team",
    "alert": "alert",
}


def decoded(rows: Iterable[tuple[Any, ...]], body_type: type[Body]) -> list[Body]:
    """The JSON in the last column of each row. One that cannot be read costs only itself."""
    bodies = []
    for *_, body in rows:
        try:
            bodies.append(msgspec.json.decode(body, type=body_type))
        except msgspec.MsgspecError as error:
            log_once(log, "Skipping a row of the history that cannot be read", error, logging.WARNING)
    return bodies


def findings(db: Connection, wanted: FindingFilter) -> FindingPage:
    operator_namespace, _, operator = wanted.operator.rpartition("/")
    kind, _, group = wanted.kind.partition(".")
    columns = {
        "operator_namespace": operator_namespace,
        "operator": operator,
        "api_group": group,
        "kind": kind,
        "namespace": wanted.namespace,
        "name": wanted.name,
        "blame": wanted.blame,
        "team": wanted.team,
        "alert": wanted.alert,
    }
    conditions = [f"{column} = :{column}" for column, value in columns.items() if value]
    source = f"FROM findings WHERE {' AND '.join([*conditions, _BY_STATUS[wanted.status]])}"
    values = {**columns, "since": wanted.since, "limit": wanted.limit, "offset": wanted.offset}
    (total,) = db.execute(f"SELECT count(*) {source}", values).fetchone()
    # Sorting the row numbers alone keeps the bodies out of memory.
    page = f"SELECT rowid {source} {_ORDER} LIMIT :limit OFFSET :offset"
    rows = db.execute(f"SELECT body FROM findings WHERE rowid IN ({page}) {_ORDER}", values)
    return FindingPage(findings=[stored.finding for stored in decoded(rows, StoredFinding)], total=total)


def choices(db: Connection) -> dict[str, list[str]]:
    """For some fields of a `FindingFilter`, the values that any finding has."""
    query = "SELECT DISTINCT {} AS choice FROM findings WHERE choice != '' ORDER BY choice LIMIT ?"
    return {name: [row[0] for row in db.execute(query.format(sql), (MAX_CHOICES,))] for name, sql in _CHOICES.items()}


def findings_of(db: Connection, name: ObjectName) -> list[PastFinding]:
    query = f"SELECT body FROM findings WHERE (name, api_group, kind, namespace) = (?, ?, ?, ?) {_ORDER} LIMIT ?"
    rows = db.execute(query, (name.name, name.group, name.kind, name.namespace, MAX_FINDINGS_OF_OBJECT))
    return [stored.finding for stored in decoded(rows, StoredFinding)]


def entries_of(db: Connection, name: ObjectName) -> list[Entry]:
    """The latest, with one more for each time as a suspect from which some were dropped."""
    query = "SELECT episode, number, body FROM entries WHERE subject = ? ORDER BY episode DESC, number DESC LIMIT ?"
    rows = db.execute(query, (object_subject(name), MAX_ENTRIES)).fetchall()
    entries = []
    for _, episode in groupby(reversed(rows), key=lambda row: row[0]):
        numbered = [(row[1], entry) for row in episode for entry in decoded([row], Entry)]
        entries += [entry for _, entry in numbered] + _omitted(numbered)
    return entries


def spans_of(db: Connection, subjects: Iterable[str], since: float) -> list[Entry]:
    """The latest entries of subjects other than objects."""
    query = "SELECT body FROM entries WHERE subject = ? AND until >= ? ORDER BY until DESC LIMIT ?"
    rows = (row for subject in subjects for row in db.execute(query, (subject, since, MAX_SPANS_PER_SUBJECT)))
    return decoded(rows, Entry)


def _omitted(numbered: Sequence[tuple[int, Entry]]) -> list[Entry]:
    holes = [(before, after) for before, after in pairwise(numbered) if after[0] - before[0] > 1]
    if not holes:
        return []
    count = sum(after[0] - before[0] - 1 for before, after in holes)
    return [Entry(EntryType.OMITTED, holes[0][0][1].at, holes[-1][1][1].at, count)]
