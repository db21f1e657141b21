"""The folder that `--storage.path` names: its lock, its database file, and the files that were set aside."""

import fcntl
import os
import sqlite3
from contextlib import closing
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from exporter.history.database import APPLICATION_ID, FORMAT, Database, Retention

FILE_NAME = "history.db"


class NewerFormat(Exception):
    """A later release wrote the file."""


class Locked(Exception):
    """Another process is using the folder."""


class Spoilt(Exception):
    """The file is damaged, or is some other program's."""


def is_spoilt(error: Exception) -> bool:
    if isinstance(error, sqlite3.Error):
        # Text that is no UTF-8 has no code. The plain error is that of a missing table or column.
        code = getattr(error, "sqlite_errorcode", sqlite3.SQLITE_CORRUPT) & 0xFF
        return code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)
    return isinstance(error, Spoilt)


class Folder:
    """Opens the database in a folder that only this process may write to."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._file = path.absolute() / FILE_NAME
        self._lock: int | None = None

    @property
    def has_file(self) -> bool:
        return self._file.is_file()

    def refuse_newer_format(self) -> None:
        """It changes nothing in the folder, as a plain connection might by finishing a transaction."""
        if self.has_file:
            with closing(sqlite3.connect(f"{self._file.as_uri()}?immutable=1", uri=True)) as db:
                # Or a file that a kill left half written would pass for a spoilt one, before its journal mends it.
                db.execute("PRAGMA writable_schema = ON")
                _check_format(db.execute("PRAGMA user_version").fetchone()[0])

    def lock(self) -> None:
        """Until the process ends, however it ends."""
        if self._lock is not None and (self.path / "lock").exists():
            return
        self.unlock()
        self.path.mkdir(parents=True, exist_ok=True)
        lock = os.open(self.path / "lock", os.O_RDWR | os.O_CREAT, 0o644)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            os.close(lock)
            raise Locked("another process is using it") if isinstance(error, BlockingIOError) else error from None
        self._lock = lock

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def open(self, retention: Retention) -> Database:
        """Only for reading, unless the folder is locked."""
        database = Database(f"{self._file.as_uri()}?mode={'ro' if self._lock is None else 'rwc'}", retention)
        try:
            _check_format(database.pragma("user_version"))
            if database.pragma("schema_version") and database.pragma("application_id") != APPLICATION_ID:
                raise Spoilt("it is some other program's database")
            (verdict,) = database.connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise Spoilt("it fails SQLite's check")
        except Exception:
            database.close()
            raise
        return database

    def set_aside(self, reason: str) -> Path:
        """Renames the file, and its journal with it. Nothing is ever deleted."""
        self.lock()
        stem = f"history.{reason}.{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
        names = (self.path / f"{stem}{f'.{number}' if number else ''}.db" for number in count())
        kept = next(name for name in names if not name.exists())
        journal = Path(f"{self._file}-journal")
        if journal.exists():
            journal.rename(f"{kept}-journal")
        return self._file.rename(kept)


def _check_format(version: int) -> None:
    if version > FORMAT:
        raise NewerFormat(f"it is in format {version}, from a later release; this one reads format {FORMAT}")
