"""Runs the history beside the event loop: every call to the store is made in a thread, one at a time."""

import asyncio
import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from sqlite3 import Connection
from typing import TypeVar

from exporter.assembly import Assembly
from exporter.common.bugs import log_once
from exporter.common.threads import in_daemon_thread
from exporter.findings.evaluator import FindingEvaluator
from exporter.history import queries
from exporter.history.batch import Batch, Saved
from exporter.history.database import Retention
from exporter.history.model import FindingFilter, FindingPage, ObjectName, Timeline
from exporter.history.recorder import Recorder
from exporter.history.store import Store
from exporter.history.timeline_reader import TimelineReader
from exporter.signals.history_health import HistoryHealth, StorageProblem

log = logging.getLogger(__name__)

Result = TypeVar("Result")

WRITE_EVERY = 2.0
# With nothing to write, the store still learns this often that the exporter is alive.
ALIVE_EVERY = 5.0
# How long a disk that does not answer may hold up the start, a page, and the exit.
LONGEST_START, LONGEST_READ, LONGEST_EXIT = 20.0, 5.0, 2.0
_LONGEST_BETWEEN_TRIES = 60.0


class HistoryUnavailable(Exception):
    """The store did not answer in time."""


class History:
    """Keeps the store current, and answers the page's questions."""

    def __init__(
        self, assembly: Assembly, evaluator: FindingEvaluator, path: Path | None, retention: Retention
    ) -> None:
        self._assembly = assembly
        self._clock = assembly.index.clock
        self.recorder = Recorder(assembly, evaluator)
        self._store = Store(path, retention)
        self.status = self._store.status
        if path is not None:
            assembly.add(HistoryHealth(assembly.index, assembly.policy, self.status))
        # The first keeps batches in order. The second holds when a caller has stopped waiting for its thread.
        self._turn, self._in_use = asyncio.Lock(), threading.Lock()
        self._opened = asyncio.Event()
        self._lists_began = False
        self._watching_since: float | None = None
        # What the file holds, from when it is opened until it is used, and whether that is this cluster's.
        self._saved: Saved | None = None
        self._is_believed: bool | None = None
        self._written_at = self._try_at = 0.0
        self._between_tries = WRITE_EVERY

    async def opened(self) -> None:
        """Wait for this before the lists begin."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._opened.wait(), LONGEST_START)
        self._lists_began = True

    async def run(self) -> None:
        """Runs until cancelled. Then call `close`."""
        while True:
            try:
                await self.step()
            except Exception as error:
                log_once(log, "Carrying on after a bug in the history", error)
            await asyncio.sleep(WRITE_EVERY)

    async def step(self) -> None:
        try:
            await self._open_if_due()
        finally:
            self._opened.set()
        await self._write()

    def check_store(self) -> None:
        """Call it once the first lists are done, and from then on before each evaluation."""
        self._watching_since = self._watching_since or self._clock()
        if self._saved is not None and self._is_believed is None:
            self._is_believed = self.recorder.believe(self._saved, self._watching_since)

    async def close(self) -> None:
        try:
            async with asyncio.timeout(LONGEST_EXIT):
                await self._write(is_last=True)
                await self._in_thread(self._store.close)
        except TimeoutError:
            log.warning("The disk does not answer, so the last seconds of the history may be lost")

    async def findings(self, wanted: FindingFilter) -> FindingPage:
        return await self._read(lambda db: queries.findings(db, wanted))

    async def choices(self) -> dict[str, list[str]]:
        return await self._read(queries.choices)

    async def timeline(self, name: ObjectName) -> Timeline | None:
        """None for an object of which nothing is known."""
        return await self._read(TimelineReader(self._assembly, self.recorder.timelines, name).read)

    async def _open_if_due(self) -> None:
        if self.status.path is None or self._store.is_on_disk or self._saved or self._clock() < self._try_at:
            return
        async with self._turn:
            self._saved, self._is_believed = await self._in_thread(self._store.open), None
        if self._saved is not None:
            self.recorder.expect(self._saved, lists_began=self._lists_began)
        elif self.status.problem is StorageProblem.LOCKED and not self._lists_began:
            self.recorder.notebook.watch_until_loaded(self._clock())
        # Another process leaves as a rollout ends, and a try costs nothing. Otherwise each checks the whole file.
        if self.status.problem is not StorageProblem.LOCKED:
            self._try_at = self._clock() + self._between_tries
            self._between_tries = min(2 * self._between_tries, _LONGEST_BETWEEN_TRIES)

    async def _write(self, *, is_last: bool = False, for_reading: bool = False) -> None:
        async with self._turn:
            if self._saved is not None and self._is_believed is not None:
                self._saved, batch = None, self.recorder.take_batch(with_notes=True, everything=True)
                await self._in_thread(partial(self._store.use_file, batch, is_foreign=not self._is_believed))
                return
            with_notes = self._store.is_on_disk and not for_reading
            batch = self.recorder.take_batch(with_notes=with_notes, everything=is_last)
            if batch != Batch(batch.at) or (with_notes and batch.at - self._written_at >= ALIVE_EVERY):
                self._written_at = batch.at
                await self._in_thread(partial(self._store.write, batch))

    async def _read(self, query: Callable[[Connection], Result]) -> Result:
        try:
            async with asyncio.timeout(LONGEST_READ):
                # A reader may stop waiting, and a write must not stop half way.
                await asyncio.shield(self._write(for_reading=True))
                async with self._turn:
                    return await self._in_thread(lambda: self._store.run(lambda database: query(database.connection)))
        except TimeoutError:
            raise HistoryUnavailable from None

    async def _in_thread(self, call: Callable[[], Result]) -> Result:
        def alone() -> Result:
            with self._in_use:
                return call()

        return await in_daemon_thread(alone)
