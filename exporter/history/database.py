"""Writes one SQLite database, in a file or in memory, and keeps it within its retention."""

import logging
import sqlite3
from importlib.resources import files
from itertools import islice

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from exporter.common.bugs import log_once
from exporter.history.batch import Batch, ObjectIdentity, Saved, StoredFinding
from exporter.history.queries import decoded

log = logging.getLogger(__name__)

FORMAT = 1
APPLICATION_ID = 1382380881
# Of one time as a suspect, this many entries are kept from its beginning, and this many of the latest.
FIRST_ENTRIES, LAST_ENTRIES = 60, 140

_SCHEMA = files(__package__).joinpath("schema.sql").read_text(encoding="utf-8")
# How long the timeline of a suspect that never became a fault is kept.
_UNEXPLAINING_KEPT_FOR = 3600.0
# Shares of the size limit. The rest is for one write, and for its journal.
_TRIM_FROM, _TRIM_TO, _LARGEST_FILE, _LARGEST_TOPIC = 0.7, 0.6, 0.85, 0.1
# A finding takes about as much room as this many entries.
_ENTRIES_PER_FINDING = 4

_THIN = """
    DELETE FROM entries WHERE rowid IN (
        SELECT rowid FROM entries WHERE subject = ? AND episode = ? AND number >= ?
        ORDER BY until DESC, number DESC LIMIT -1 OFFSET ?)"""
_EXPIRE_ENTRIES = """
    DELETE FROM entries WHERE explains = ? AND until < ? AND subject NOT IN (
        SELECT value FROM json_each(?)
        UNION
        SELECT printf('object/%s/%s/%s/%s', api_group, kind, namespace, name) FROM findings WHERE ended IS NULL)"""
_RECENT_FINDINGS = "SELECT body FROM findings WHERE ended IS NULL OR ended > ? ORDER BY ended"
_ENDED_LATELY = 900.0
_TRIM_ENTRIES = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY explains, until LIMIT ?)"
_TRIM_FINDINGS = """
    DELETE FROM findings WHERE rowid IN (SELECT rowid FROM findings WHERE ended NOT NULL ORDER BY ended LIMIT ?)"""
_NEWEST_FIRST = {"findings": "ended IS NULL DESC, ended DESC", "entries": "explains DESC, until DESC"}
_MOST_COPIED, _COPIED_SHARE = 50_000, 0.12


class Retention(Struct, frozen=True):
    """For how many seconds what has ended is kept, and in how many bytes."""

    seconds: float = 7 * 86_400.0
    size: int = 256 * 2**20


class Database:
    """One connection. Only one thread may use it at a time."""

    def __init__(self, uri: str, retention: Retention) -> None:
        self.connection = sqlite3.connect(uri, uri=True, check_same_thread=False, timeout=1)
        self._retention = retention

    @property
    def size(self) -> int:
        return self.pragma("page_count") * self.pragma("page_size")

    def pragma(self, name: str) -> int:
        return int(self.connection.execute(f"PRAGMA {name}").fetchone()[0])

    def create(self) -> None:
        if not self.pragma("user_version"):
            self.connection.executescript(_SCHEMA)

    def prepare_to_write(self) -> None:
        """For a file, whose size limit is a hard one."""
        # Unlike a write-ahead log, this journal works on a network volume, and needs no file in a read-only folder.
        self.connection.execute("PRAGMA journal_mode = TRUNCATE")
        # A container's root file system may be read-only.
        self.connection.execute("PRAGMA temp_store = MEMORY")
        self.create()
        self._trim()
        self.pragma(f"max_page_count = {int(self._retention.size * _LARGEST_FILE) // self.pragma('page_size')}")

    def read_saved(self) -> Saved:
        if not self.pragma("user_version"):
            return Saved(None, [], [], {})
        execute = self.connection.execute
        alive_at = decoded(execute("SELECT body FROM meta WHERE key = 'alive_at'"), float)
        witnesses = decoded(execute("SELECT body FROM meta WHERE key = 'witnesses'"), list[ObjectIdentity])
        return Saved(
            next(iter(alive_at), None),
            next(iter(witnesses), []),
            decoded(execute(_RECENT_FINDINGS, (max(alive_at, default=0) - _ENDED_LATELY,)), StoredFinding),
            dict(execute("SELECT topic, CAST(body AS BLOB) FROM notes")),
        )

    def write(self, batch: Batch) -> None:
        """All of the batch, or none of it."""
        try:
            self._write(batch)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_FULL:
                raise
            # If it is the limit that was reached, and not the disk's end, the findings at least will fit now.
            self._trim(always=True)
            self._write(replace(batch, entries=dict(islice(batch.entries.items(), self._retention.size // 2**12))))
        self._trim()

    def copy_from(self, other: "Database", *, overwrite: bool) -> None:
        """Takes over the other's findings and entries, the newest first, as far as there is room."""
        for table, order in _NEWEST_FIRST.items():
            insert = f"INSERT OR {'REPLACE' if overwrite else 'IGNORE'} INTO {table} VALUES"
            room = self.size + self._retention.size * _COPIED_SHARE
            newest = other.connection.execute(f"SELECT rowid FROM {table} ORDER BY {order} LIMIT {_MOST_COPIED}")
            with self.connection:
                for rowid in newest.fetchall():
                    if self.size >= room:
                        break
                    row = other.connection.execute(f"SELECT * FROM {table} WHERE rowid = ?", rowid).fetchone()
                    self.connection.execute(f"{insert} ({', '.join('?' * len(row))})", row)
            self._trim()

    def forget_until(self, at: float) -> None:
        with self.connection as db:
            db.execute("DELETE FROM findings WHERE ended <= ?", (at,))
            db.execute("DELETE FROM entries WHERE until <= ?", (at,))

    def close(self) -> None:
        self.connection.close()

    def _write(self, batch: Batch) -> None:
        with self.connection as db:
            db.executemany("DELETE FROM findings WHERE id = ?", zip(batch.dropped_findings))
            db.executemany(f"REPLACE INTO findings VALUES ({', '.join('?' * 13)})", map(_finding_row, batch.findings))
            self._write_entries(batch)
            self._write_notes(batch.notes)
            db.execute("REPLACE INTO meta VALUES ('alive_at', ?)", (_json(batch.at),))
            if batch.witnesses is not None:
                db.execute("REPLACE INTO meta VALUES ('witnesses', ?)", (_json(batch.witnesses),))
            if batch.followed is not None:
                kept_for, followed = self._retention.seconds, _json(batch.followed)
                db.execute("DELETE FROM findings WHERE ended < ?", (batch.at - kept_for,))
                db.execute(_EXPIRE_ENTRIES, (True, batch.at - kept_for, followed))
                db.execute(_EXPIRE_ENTRIES, (False, batch.at - min(kept_for, _UNEXPLAINING_KEPT_FOR), followed))

    def _write_entries(self, batch: Batch) -> None:
        db = self.connection
        rows = ((*key, entry.until, key[0] in batch.explaining, _json(entry)) for key, entry in batch.entries.items())
        db.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", rows)
        db.executemany("UPDATE entries SET explains = 1 WHERE subject = ? AND +explains = 0", zip(batch.explaining))
        for subject, episode in {key[:2] for key in batch.entries if key[2] >= FIRST_ENTRIES + LAST_ENTRIES}:
            db.execute(_THIN, (subject, episode, FIRST_ENTRIES, LAST_ENTRIES))

    def _write_notes(self, notes: dict[str, bytes]) -> None:
        for topic, body in notes.items():
            if len(body) > self._retention.size * _LARGEST_TOPIC:
                body, error = b"", ValueError(f"the topic {topic} needs a larger --storage.retention.size")
                log_once(log, "Some of what the signals have learnt will not outlast a restart", error, logging.WARNING)
            if body:
                self.connection.execute("REPLACE INTO notes VALUES (?, ?)", (topic, body.decode()))
            else:
                self.connection.execute("DELETE FROM notes WHERE topic = ?", (topic,))

    def _trim(self, *, always: bool = False) -> None:
        """Drops the oldest of whichever takes more room, entries or ended findings."""
        limit = self._retention.size
        if not always and self.size <= limit * _TRIM_FROM:
            return
        while (size := self.size) > limit * _TRIM_TO:
            # So few rows at a time that the journal stays small, even if each is on pages of its own. A file that is
            # past a limit which was lowered has no such worry.
            step = max(limit // 2**17, (size - limit) // 2**12, 8)
            with self.connection as db:
                (entries,) = db.execute("SELECT count(*) FROM entries").fetchone()
                (ended,) = db.execute("SELECT count(*) FROM findings WHERE ended NOT NULL").fetchone()
                if not entries and not ended:
                    return
                db.execute(_TRIM_ENTRIES if entries > _ENTRIES_PER_FINDING * ended else _TRIM_FINDINGS, (step,))


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _finding_row(stored: StoredFinding) -> tuple[object, ...]:
    finding = stored.finding
    operator_namespace, _, operator = (finding.operator or "").rpartition("/")
    about = (finding.group, finding.kind, finding.namespace, finding.name)
    whose = (finding.blame, finding.team or "")
    when = (finding.began, finding.ended)
    return (finding.id, *when, finding.alert, operator_namespace, operator, *about, *whose, _json(stored))
