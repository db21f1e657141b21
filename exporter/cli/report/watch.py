"""Watches a cluster for a while. It listens on no port, and has no canary, so it writes nothing."""

import asyncio
import signal
import time
from typing import NamedTuple

import uvloop
from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.report.progress import ProgressBar
from exporter.config import Config
from exporter.daemon.unmatched import unmatched_kind_names
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.model import Overview
from exporter.findings.overview import build_overview
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.cluster import ClusterWatcher
from exporter.kube.credentials import Credentials
from exporter.kube.failures import Reason
from exporter.kube.selection import Selection
from exporter.objects.intake import Intake
from exporter.state.judge import Judge

_STEP_SECONDS = 0.25
_EVALUATE_EVERY = 2.0
# How long to wait for a retry: before giving up on a cluster that shows nothing, and for a kind's relist at the end.
_PATIENCE = 5.0
# The reasons for which a stream is down only until its next list.
_PASSING = (None, Reason.EXPIRED, Reason.THROTTLED)


class WatchResult(NamedTuple):
    """What one run of `report` found, and how long it watched."""

    overview: Overview
    seconds: float
    # The signal that cut it short.
    interrupted_by: int | None
    # About flags and settings that match no kind.
    warnings: list[str]


class TimedWatch:
    """Lists the cluster, watches it for a set time, and evaluates the findings as the daemon does."""

    def __init__(self, credentials: Credentials, selection: Selection, judge: Judge, config: Config) -> None:
        self._credentials = credentials
        self._selection = selection
        self._config = config
        self._clock = ServerClock()
        assembly = Assembly(replace(config, canaries=()), judge, self._clock)
        self._index = assembly.index
        self._evaluator = FindingEvaluator(assembly.collect, self._clock, config.thresholds)
        self._interrupted_by: int | None = None

    def run(self, duration: float, progress: ProgressBar) -> WatchResult:
        try:
            return uvloop.run(self._run(duration, progress))
        finally:
            progress.clear()

    async def _run(self, duration: float, progress: ProgressBar) -> WatchResult:
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, self._interrupt, number)
        async with ApiClient(self._credentials, self._clock) as client, asyncio.TaskGroup() as tasks:
            watcher = ClusterWatcher(client, self._selection, lambda *stream: Intake(self._index, *stream))
            watching = tasks.create_task(watcher.run())
            await self._await_lists(watcher, progress)
            seconds = await self._watch(duration, progress)
            await self._await_relists()
            warnings = list(unmatched_kind_names(self._config, self._selection, watcher.custom_kinds_served))
            watched = WatchResult(self._overview(), seconds, self._interrupted_by, warnings)
            watching.cancel()
        return watched

    def _overview(self) -> Overview:
        self._evaluator.evaluate(ready=True)
        return build_overview(self._evaluator, self._index)

    def _interrupt(self, number: int) -> None:
        self._interrupted_by = number

    async def _step(self) -> bool:
        """Lets a little time pass. Returns False once the user has interrupted."""
        await asyncio.sleep(_STEP_SECONDS)
        self._index.tick()
        return self._interrupted_by is None

    async def _await_lists(self, watcher: ClusterWatcher, progress: ProgressBar) -> None:
        while await self._step() and not watcher.ready:
            kinds = self._index.kinds.values()
            progress.listing(sum(kind.up for kind in kinds), len(kinds))

    async def _watch(self, duration: float, progress: ProgressBar) -> float:
        self._evaluator.evaluate(ready=True)
        began, has_seen = time.monotonic(), False
        while (elapsed := time.monotonic() - began) < duration:
            if self._clock() - self._evaluator.history.at >= _EVALUATE_EVERY:
                self._evaluator.evaluate(ready=True)
            progress.watching(elapsed, duration)
            if not has_seen and elapsed > _PATIENCE:
                if self._overview().saw_nothing and not self._awaits_a_list():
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
