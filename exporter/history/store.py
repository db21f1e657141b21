"""Puts the history in its file while that can be written, and in memory while it cannot. Every call here may block."""

import errno
import logging
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from exporter.common.bugs import log_once
from exporter.common.text import printable
from exporter.history.batch import Batch, Saved
from exporter.history.database import Database, Retention
from exporter.history.folder import Folder, Locked, NewerFormat, Spoilt, is_spoilt
from exporter.signals.history_health import StorageProblem, StorageStatus

log = logging.getLogger(__name__)

Result = TypeVar("Result")

IN_MEMORY_SIZE = 8 * 2**20

_FAILURES = (OSError, sqlite3.Error, Locked, NewerFormat, Spoilt)


class Store:
    """Starts in memory. `open` reads what the file holds, and once that is believed, `use_file` moves there."""

    def __init__(self, path: Path | None, retention: Retention) -> None:
        self.status = StorageStatus(printable(str(path)), StorageProblem.STARTING) if path else StorageStatus()
        self._folder = Folder(path) if path else None
        self._retention = retention
        self._file: Database | None = None
        self._memory: Database | None = self._new_memory()
        self._has_salvaged = False
        # Until when another process was storing what this one saw too.
        self._shared_until: float | None = None

    @property
    def is_on_disk(self) -> bool:
        return self._memory is None

    def open(self) -> Saved | None:
        """None if there is no file to use just now. A spoilt one is set aside, and a new one begun."""
        for _ in range(2) if self._folder else ():
            try:
                saved = self._open_file().read_saved()
            except _FAILURES as error:
                if not self._give_up_file(error):
                    break
            else:
                self._shared_until = saved.alive_at if self.status.problem is StorageProblem.LOCKED else None
                return saved
        return None

    def use_file(self, batch: Batch, *, is_foreign: bool) -> None:
        """Moves to the file with all that is in memory. `is_foreign` says that the file is another cluster's."""
        assert self._folder and self._memory
        self.write(batch)
        try:
            if is_foreign:
                self._set_aside("other-cluster", "it is from another cluster")
            elif self._shared_until is not None:
                self._memory.forget_until(self._shared_until)
            self._folder.lock()
            file = self._file or self._open_file()
            file.prepare_to_write()
            file.copy_from(self._memory, overwrite=True)
            file.write(batch)
        except _FAILURES as error:
            self._give_up_file(error)
            return
        self._memory.close()
        self._memory, self._has_salvaged = None, False
        self.status.problem, self.status.detail, self.status.size = None, "", file.size
        log.info("Storing the history in %s", self.status.path)

    def write(self, batch: Batch) -> None:
        self.run(lambda database: database.write(batch if self.is_on_disk else replace(batch, notes={})))

    def run(self, work: Callable[[Database], Result]) -> Result:
        """On the file, or if that fails, in memory."""
        if self._memory is None and self._file is not None:
            try:
                result, self.status.size = work(self._file), self._file.size
            except _FAILURES as error:
                self._give_up_file(error)
            else:
                return result
        assert self._memory
        result, self.status.size = work(self._memory), self._memory.size
        return result

    def close(self) -> None:
        self._close_file()
        if self._folder is not None:
            self._folder.unlock()

    def _new_memory(self) -> Database:
        memory = Database(":memory:", replace(self._retention, size=IN_MEMORY_SIZE))
        memory.create()
        return memory

    def _open_file(self) -> Database:
        assert self._folder
        self._close_file()
        self._folder.refuse_newer_format()
        try:
            self._folder.lock()
        except OSError:
            # A read-only folder may still hold a history. `use_file` will report why it cannot be written.
            if not self._folder.has_file:
                raise
        self._file = self._folder.open(self._retention)
        return self._file

    def _give_up_file(self, error: Exception) -> bool:
        """Goes on in memory with what can still be read. Returns whether the file was set aside."""
        self._memory = self._memory or self._new_memory()
        if self._file is not None and not self._has_salvaged:
            self._has_salvaged = True
            try:
                self._memory.copy_from(self._file, overwrite=False)
            except sqlite3.Error as unreadable:
                log_once(log, "Not all of the earlier history can be shown", unreadable, logging.WARNING)
        self._close_file()
        if is_spoilt(error):
            try:
                self._set_aside("spoilt", str(error))
            except _FAILURES as immovable:
                error = immovable
            else:
                self.status.problem, self.status.detail = StorageProblem.STARTING, ""
                return True
        self._report(error)
        return False

    def _set_aside(self, reason: str, why: str) -> None:
        assert self._folder
        self._close_file()
        kept = self._folder.set_aside(reason)
        self.status.set_aside += 1
        log.warning("Starting a new history, and keeping the old one as %s: %s", printable(str(kept), 500), why)

    def _close_file(self) -> None:
        if self._file is not None:
            self._file.close()
            self._file = None

    def _report(self, error: Exception) -> None:
        problem, detail = _problem_of(error), printable(getattr(error, "strerror", None) or str(error))
        if problem is not self.status.problem:
            message = "Keeping the history in memory, since %s cannot be used: %s. Metrics are not affected"
            log.error(message, self.status.path, detail)
        self.status.problem, self.status.detail = problem, detail


def _problem_of(error: Exception) -> StorageProblem:
    if isinstance(error, Locked):
        return StorageProblem.LOCKED
    if isinstance(error, NewerFormat):
        return StorageProblem.NEWER_FORMAT
    is_full = getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
    is_full |= getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
    return StorageProblem.FULL if is_full else StorageProblem.UNWRITABLE
