"""Follows the API server's audit log in a file, for the object and the writer of each write that changes nothing."""

import os
from pathlib import Path

from exporter.assembly import Assembly
from exporter.cli.check.subjects import Subjects
from exporter.common.errors import UserError
from exporter.common.text import printable
from exporter.objects.dispatch import name_of
from exporter.objects.records import Record
from exporter.signals.requests.audit_event import AcceptedWrite, Request
from exporter.signals.requests.batch import MAX_BYTES
from exporter.signals.requests.coverage import WatchSpan
from exporter.signals.requests.noops import NoopFinder


class AuditLog:
    """Reads the lines that are added to the file from now on, also after a rotation."""

    def __init__(self, path: str, assembly: Assembly, subjects: Subjects) -> None:
        self._path = Path(path)
        if self._path.exists() and not self._path.is_file():
            raise UserError(f"--audit-log: {printable(path)} is not a regular file")
        try:
            self._file = self._path.open("rb")
        except OSError as error:
            raise UserError(f"--audit-log: {printable(path)}: {error.strerror}") from None
        self._file.seek(0, os.SEEK_END)
        self._unfinished_line = b""
        self._has_shown_an_update = False
        self._feed, self._clock, self._subjects = assembly.audit_feed, assembly.index.clock, subjects
        # The verdict waits until the watches have caught up, so a suspected no-op needs no other proof.
        self._finder = NoopFinder(assembly.index, self._suspected, confirmed=lambda *_: None)
        assembly.index.attach(self._finder)
        self._feed.on_request.add(name_of(self._finder), self._requested)

    @property
    def notes(self) -> list[str]:
        return [] if self._has_shown_an_update else ["The audit log showed no update: check its path and its policy."]

    def read(self) -> None:
        added = self._file.read(MAX_BYTES)
        *lines, rest = (self._unfinished_line + added).split(b"\n")
        self._unfinished_line = rest[:MAX_BYTES]
        for line in lines:
            self._feed.take(line)
        if not added:
            self._follow_rotation()

    def close(self) -> None:
        self._file.close()

    def _follow_rotation(self) -> None:
        try:
            named = self._path.stat()
            if not os.path.samestat(named, os.fstat(self._file.fileno())) or named.st_size < self._file.tell():
                rotated, self._file = self._file, self._path.open("rb")
                rotated.close()
        except OSError:
            # The new file is not there yet.
            return

    def _requested(self, request: Request, now: float) -> None:
        if request.write:
            self._has_shown_an_update = True
            self._finder.accepted(request.write, now)

    def _suspected(self, write: AcceptedWrite, record: Record, _: WatchSpan) -> None:
        self._subjects.wrote_nothing(record, write.manager, min(write.ended, self._clock()))
