"""Watches a cluster for a while. It listens on no port, and has no canary, so it writes nothing."""

import asyncio
import signal
import time
from typing import NamedTuple

import uvloop
from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.report.progress import Progress
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.model import Overview
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.cluster import ClusterWatcher
from exporter.kube.credentials import Credentials
from exporter.kube.failures import Reason
from exporter.kube.selection import Selection
from exporter.objects.intake import Intake
from exporter.state.judge import Judge

_STEP_SECONDS = 0.25
_READ_EVERY = 2.0
# For retries: before giving up on a cluster that shows nothing, and for kinds that are about to be listed again.
_PATIENCE = 5.0
_PASSING = (None, Reason.EXPIRED, Reason.THROTTLED)


class Watched(NamedTuple):
    overview: Overview
    seconds: float
    # The signal that cut it short.
    interrupted_by: int | None


class Watch:
    def __init__(self, credentials: Credentials, selection: Selection, judge: Judge, config: Config) -> None:
        self._credentials = credentials
        self._selection = selection
        self._clock = ServerClock()
        assembly = Assembly(replace(config, canaries=()), judge, self._clock)
        self._index = assembly.index
        self._overseer = FindingEvaluator(assembly.read, assembly.index, Thresholds())
        self._interrupted_by: int | None = None

    def run(self, duration: float, progress: Progress) -> Watched:
        try:
            return uvloop.run(self._run(duration, progress))
        finally:
            progress.clear()

    async def _run(self, duration: float, progress: Progress) -> Watched:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._interrupt, number)
        async with ApiClient(self._credentials, self._clock) as client, asyncio.TaskGroup() as tasks:
            watcher = ClusterWatcher(client, self._selection, lambda *stream: Intake(self._index, *stream))
            watching = tasks.create_task(watcher.run())
            await self._await_lists(watcher, progress)
            seconds = await self._watch(duration, progress)
            await self._await_relists()
            self._overseer.read()
            watched = Watched(self._overseer.overview(), seconds, self._interrupted_by)
            watching.cancel()
        return watched

    def _interrupt(self, number: int) -> None:
        self._interrupted_by = number

    async def _step(self) -> bool:
        """Whether to go on."""
        await asyncio.sleep(_STEP_SECONDS)
        self._index.tick()
        return self._interrupted_by is None

    async def _await_lists(self, watcher: ClusterWatcher, progress: Progress) -> None:
        while await self._step() and not watcher.ready:
            kinds = self._index.kinds.values()
            progress.listing(sum(kind.up for kind in kinds), len(kinds))

    async def _watch(self, duration: float, progress: Progress) -> float:
        began, has_seen = time.monotonic(), False
        while (elapsed := time.monotonic() - began) < duration:
            self._overseer.refresh(_READ_EVERY)
            progress.watching(elapsed, duration)
            if not has_seen and elapsed > _PATIENCE:
                if self._overseer.overview().saw_nothing and not self._awaits_a_list():
                    break
                has_seen = True
            if not await self._step():
                break
        return min(elapsed, duration)

    async def _await_relists(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while self._interrupted_by is None and self._awaits_a_list() and time.monotonic() < deadline:
            await self._step()

    def _awaits_a_list(self) -> bool:
        streams = (stream for kind in self._index.kinds.values() for stream in kind.streams.values())
        return any(not stream.live and stream.failure in _PASSING for stream in streams)
