"""Wires the layers together and runs them until told to stop."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import uvloop

from exporter import __version__
from exporter.assembly import Assembly
from exporter.common.address import Address
from exporter.config import Config
from exporter.config.thresholds import Thresholds
from exporter.daemon.canary_writer import CanaryWriter
from exporter.findings.evaluator import FindingEvaluator
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.cluster import ClusterWatcher
from exporter.kube.credentials import Credentials
from exporter.kube.selection import Selection
from exporter.objects.intake import Intake
from exporter.signals.requests.api_requests import ApiRequests
from exporter.signals.requests.feed import AuditFeed
from exporter.signals.requests.noop_writes import NoopWrites
from exporter.state.judge import Judge
from exporter.web.audit import AuditReceiver
from exporter.web.exposition import build_registry
from exporter.web.listening import serving
from exporter.web.protection import WebSecurity
from exporter.web.server import build_app
from exporter.web.stalls import StallGuard

log = logging.getLogger(__name__)

_TICK_SECONDS = 1.0
# The page shows the last scrape's reading, or one of its own where that is older.
_READ_EVERY = 10.0


class Daemon:
    def __init__(
        self,
        credentials: Credentials,
        selection: Selection,
        judge: Judge,
        config: Config,
        protection: WebSecurity | None,
        grant_command: str,
    ) -> None:
        self._credentials = credentials
        self._selection = selection
        self._clock = ServerClock()
        self._assembly = Assembly(config, judge, self._clock)
        self._index = self._assembly.index
        self._stalls = StallGuard()
        self._overseer = FindingEvaluator(self._assembly.read, self._index, Thresholds())
        self._protection = protection
        self._grant_command = grant_command
        self._announced = False

    def run(self, address: Address, audit: AuditReceiver | None = None) -> None:
        uvloop.run(self._serve_until_signalled(address, audit))

    async def _serve_until_signalled(self, address: Address, audit: AuditReceiver | None) -> None:
        work = asyncio.create_task(self._serve(address, audit))
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, work.cancel)
        try:
            await work
        except asyncio.CancelledError:
            log.info("Stopped")

    async def _serve(self, address: Address, audit: AuditReceiver | None) -> None:
        index = self._index
        async with ApiClient(self._credentials, self._clock) as client:
            watcher = ClusterWatcher(client, self._selection, lambda *stream: Intake(index, *stream))
            registry = build_registry(self._overseer.read, self._clock)
            app = build_app(registry, lambda: self._is_ready(watcher), self._overseer.overview, self._grant_command)
            app.middlewares.append(self._stalls.middleware)
            tls = self._protection.guard(app) if self._protection else None
            async with serving(app, address, tls) as bound, self._auditing(audit), asyncio.TaskGroup() as tasks:
                log.info("reconcile-exporter %s is serving http%s://%s/metrics", __version__, "s" * bool(tls), bound)
                tasks.create_task(watcher.run())
                tasks.create_task(self._keep_time(watcher))
                for probe, results in self._assembly.canary_health.results.items():
                    tasks.create_task(CanaryWriter(client, self._clock, probe, results).run(lambda: watcher.ready))

    @asynccontextmanager
    async def _auditing(self, receiver: AuditReceiver | None) -> AsyncIterator[None]:
        if receiver is None:
            yield
            return
        assembly, feed = self._assembly, AuditFeed(self._clock)
        assembly.add(ApiRequests(assembly.index, assembly.policy, assembly.operators, feed))
        assembly.add(NoopWrites(assembly.index, assembly.policy, assembly.operators, feed))
        async with receiver.serving(feed) as url:
            log.info("Taking audit events at %s", url)
            yield

    async def _keep_time(self, watcher: ClusterWatcher) -> None:
        while True:
            self._stalls.beat()
            self._index.tick()
            self._is_ready(watcher)
            self._overseer.refresh(_READ_EVERY)
            await asyncio.sleep(_TICK_SECONDS)

    def _is_ready(self, watcher: ClusterWatcher) -> bool:
        if watcher.ready and not self._announced:
            self._announced = True
            # A reading from before the lists were done would pass for a healthy cluster.
            self._overseer.read()
            self._log_coverage()
        return watcher.ready

    def _log_coverage(self) -> None:
        kinds = [kind for kind in self._index.custom_kinds() if kind.up]
        blind = sum(not kind.up for kind in self._index.kinds.values())
        objects = sum(kind.size for kind in kinds)
        log.info("Ready: watching %d custom kinds with %d objects; blind to %d kinds", len(kinds), objects, blind)
