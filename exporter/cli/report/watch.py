"""Watches a cluster for a command. It listens on no port, and has no canary, so it writes nothing."""

import asyncio
import signal
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NamedTuple

import uvloop
from msgspec.structs import replace

from exporter.assembly import Assembly
from exporter.cli.report.progress import ProgressBar
from exporter.cli.report.scope import within_scope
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
# The reasons for which a stream is down only until its next list, or until it has caught up.
_PASSING = (None, Reason.EXPIRED, Reason.THROTTLED, Reason.BEHIND)


class LiveCluster:
    """The daemon's index, signals and rules on a live cluster, for a command that lets time pass step by step."""

    def __init__(self, credentials: Credentials, selection: Selection, judge: Judge, config: Config) -> None:
        self.selection = selection
        self.config = config
        self.clock = ServerClock()
        self.assembly = Assembly(replace(config, canaries=()), judge, self.clock)
        self.index = self.assembly.index
        self.evaluator = FindingEvaluator(self.assembly.collect, self.clock, config.thresholds, config.severities)
        self.client = ApiClient(credentials, self.clock)
        self.watcher = ClusterWatcher(self.client, selection, lambda *stream: Intake(self.index, *stream))
        # The signal that asks to cut the watch short.
        self.interrupted_by: int | None = None

    @asynccontextmanager
    async def watching(self, progress: ProgressBar, on_signal: Callable[[int], None]) -> AsyncIterator[None]:
        """Entered once every kind is listed, or has said why it cannot be, or the user has interrupted."""
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, on_signal, number)
        async with self.client, asyncio.TaskGroup() as tasks:
            watches = tasks.create_task(self.watcher.run())
            while await self.step() and not self.watcher.ready:
                kinds = self.index.kinds.values()
                progress.listing(sum(kind.up for kind in kinds), len(kinds))
            yield
            watches.cancel()

    def interrupt(self, number: int) -> None:
        self.interrupted_by = number

    async def step(self) -> bool:
        """Lets a little time pass. Returns False once the user has interrupted."""
        await asyncio.sleep(_STEP_SECONDS)
        self.index.tick()
        return self.interrupted_by is None

    def awaits_a_list(self) -> bool:
        streams = (stream for kind in self.index.kinds.values() for stream in kind.streams.values())
        return any(not stream.live and stream.failure in _PASSING for stream in streams)

    async def await_relists(self) -> None:
        deadline = time.monotonic() + _PATIENCE
        while self.interrupted_by is None and self.awaits_a_list() and time.monotonic() < deadline:
            await self.step()

    def overview(self) -> Overview:
        self.evaluator.evaluate(ready=True)
        self.evaluator.findings = within_scope(self.evaluator, self.index, self.selection)
        return build_overview(self.evaluator, self.index, self.assembly.silences.summaries())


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
        self._cluster = LiveCluster(credentials, selection, judge, config)

    def run(self, duration: float, progress: ProgressBar) -> WatchResult:
        try:
            return uvloop.run(self._run(duration, progress))
        finally:
            progress.clear()

    async def _run(self, duration: float, progress: ProgressBar) -> WatchResult:
        cluster = self._cluster
        async with cluster.watching(progress, cluster.interrupt):
            seconds = await self._watch(duration, progress)
            await cluster.await_relists()
            warnings = unmatched_kind_names(cluster.config, cluster.selection, cluster.watcher.custom_kinds_served)
            return WatchResult(cluster.overview(), seconds, cluster.interrupted_by, list(warnings))

    async def _watch(self, duration: float, progress: ProgressBar) -> float:
        cluster = self._cluster
        cluster.evaluator.evaluate(ready=True)
        began, has_seen = time.monotonic(), False
        while (elapsed := time.monotonic() - began) < duration:
            if cluster.clock() - cluster.evaluator.history.at >= _EVALUATE_EVERY:
                cluster.evaluator.evaluate(ready=True)
            progress.watching(elapsed, duration)
            if not has_seen and elapsed > _PATIENCE:
                if cluster.overview().saw_nothing and not cluster.awaits_a_list():
                    break
                has_seen = True
            if not await cluster.step():
                break
        return min(elapsed, duration)
