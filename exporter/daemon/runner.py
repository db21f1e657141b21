"""Starts the watches, the timer and the web server on one event loop, and runs them until told to stop."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import uvloop

from exporter import __version__
from exporter.assembly import Assembly
from exporter.common.address import Address
from exporter.common.bugs import log_once
from exporter.config import Config
from exporter.daemon.canary_writer import CanaryWriter
from exporter.daemon.reloader import Reloader
from exporter.daemon.unmatched import unmatched_kind_names
from exporter.findings.evaluator import FindingEvaluator
from exporter.findings.model import Overview
from exporter.findings.overview import build_overview
from exporter.history.database import Retention
from exporter.history.keeper import History
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.cluster import ClusterWatcher
from exporter.kube.credentials import Credentials
from exporter.kube.selection import Selection
from exporter.objects.intake import Intake
from exporter.signals.config_health import ConfigHealth
from exporter.state.judge import Judge
from exporter.web import api, page_routes
from exporter.web.audit import AuditReceiver
from exporter.web.exposition import build_registry
from exporter.web.listening import serving
from exporter.web.protection import WebSecurity
from exporter.web.server import build_app
from exporter.web.stalls import StallGuard

log = logging.getLogger(__name__)

_TICK_SECONDS = 1.0


class Daemon:
    """The exporter as a server: it watches the cluster, and serves /metrics and the page."""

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
        self._judge = judge
        self._config = config
        self._protection = protection
        self._grant_command = grant_command
        self._clock = ServerClock()
        self._stalls = StallGuard()
        self._announced = False

    def run(
        self,
        address: Address,
        audit: AuditReceiver | None = None,
        storage_path: Path | None = None,
        retention: Retention | None = None,
        config_path: str | None = None,
    ) -> None:
        self._assembly = Assembly(self._config, self._judge, self._clock, audit=audit is not None)
        self._index = self._assembly.index
        self._evaluator = FindingEvaluator(
            self._assembly.collect, self._clock, self._config.thresholds, self._config.severities
        )
        self._history = History(self._assembly, self._evaluator, storage_path, retention or Retention())
        self._reloader = None
        if config_path is not None:
            self._reloader = Reloader(config_path, self._config, self._reconfigure, self._clock)
            self._assembly.add(ConfigHealth(self._index, self._assembly.policy, self._reloader.status))
        uvloop.run(self._serve_until_signalled(address, audit))

    async def _serve_until_signalled(self, address: Address, audit: AuditReceiver | None) -> None:
        work = asyncio.create_task(self._serve(address, audit))
        for number in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, work.cancel)
        asyncio.get_running_loop().add_signal_handler(signal.SIGHUP, self._hang_up)
        try:
            await work
        except asyncio.CancelledError:
            await self._history.close()
            log.info("Stopped")

    async def _serve(self, address: Address, audit: AuditReceiver | None) -> None:
        async with ApiClient(self._credentials, self._clock) as client:
            watcher = self._watcher = ClusterWatcher(
                client, self._selection, lambda *stream: Intake(self._index, *stream)
            )
            registry = build_registry(self._assembly.collect, self._clock)
            is_ready, overview = partial(self._is_ready, watcher), partial(self._overview, watcher)
            app = build_app(registry, is_ready)
            config_status = self._reloader.status if self._reloader else None
            page_routes.add_routes(app, is_ready, overview, self._history, self._grant_command, config_status)
            api.add_routes(app, self._history)
            app.middlewares.append(self._stalls.middleware)
            tls = self._protection.guard(app) if self._protection else None
            async with serving(app, address, tls) as bound, self._auditing(audit), asyncio.TaskGroup() as tasks:
                log.info("reconcile-exporter %s is serving http%s://%s/metrics", __version__, "s" * bool(tls), bound)
                tasks.create_task(self._keep_time(watcher))
                tasks.create_task(self._history.run())
                await self._history.opened()
                tasks.create_task(watcher.run())
                for canary in self._assembly.canaries:
                    tasks.create_task(CanaryWriter(client, self._clock, canary).run(lambda: watcher.ready))

    @asynccontextmanager
    async def _auditing(self, receiver: AuditReceiver | None) -> AsyncIterator[None]:
        if receiver is None:
            yield
            return
        async with receiver.serving(self._assembly.audit_feed) as url:
            log.info("Taking audit events at %s", url)
            yield

    async def _keep_time(self, watcher: ClusterWatcher) -> None:
        while True:
            self._stalls.beat()
            try:
                if self._reloader is not None:
                    self._reloader.look()
                self._index.tick()
                self._evaluate(watcher, self._evaluator.evaluate_if_due)
            except Exception as error:
                log_once(log, "Carrying on after a bug in the timer", error)
            await asyncio.sleep(_TICK_SECONDS)

    def _hang_up(self) -> None:
        if self._reloader is None:
            log.warning("There is nothing to reload without --config.file")
        else:
            self._reloader.reload()

    def _reconfigure(self, config: Config) -> None:
        self._assembly.reconfigure(config)
        self._evaluator.retune(config.thresholds, config.severities)
        if self._announced:
            self._warn_of_unmatched(config)

    def _warn_of_unmatched(self, config: Config) -> None:
        for warning in unmatched_kind_names(config, self._selection, self._watcher.custom_kinds_served):
            log.warning("%s", warning)

    def _overview(self, watcher: ClusterWatcher) -> Overview:
        self._evaluate(watcher, self._evaluator.evaluate)
        return build_overview(self._evaluator, self._index, self._assembly.silences.summaries())

    def _evaluate(self, watcher: ClusterWatcher, evaluate: Callable[..., None]) -> None:
        if ready := self._is_ready(watcher):
            self._history.check_store()
        evaluate(ready=ready)
        if ready:
            self._history.recorder.review()

    def _is_ready(self, watcher: ClusterWatcher) -> bool:
        """Whether the first lists are done. Whoever first finds that they are also finishes the start."""
        if watcher.ready and not self._announced:
            self._announced = True
            # Operators are identified on a tick, and a ready exporter should know them.
            self._index.tick()
            self._history.check_store()
            self._log_coverage()
            self._warn_of_unmatched(self._config)
        return watcher.ready

    def _log_coverage(self) -> None:
        kinds = [kind for kind in self._index.custom_kinds() if kind.up]
        blind = sum(not kind.up for kind in self._index.kinds.values())
        objects = sum(kind.size for kind in kinds)
        log.info("Ready: watching %d custom kinds with %d objects; blind to %d kinds", len(kinds), objects, blind)
