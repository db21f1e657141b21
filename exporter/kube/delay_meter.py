"""Measures the streams' delays on one timer. Most are silent most of the time, and should then cost nothing."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import NoReturn

from exporter.common.bugs import log_once
from exporter.kube.client import ApiClient
from exporter.kube.delay import DelayGauge, Progress
from exporter.kube.events import EventReader
from exporter.kube.guard import GuardedSink
from exporter.kube.listing import Lister

log = logging.getLogger(__name__)

# Silence counts once it has lasted through this many checks. Were it measured by the clock alone, a stall of our own
# process would pass for silence of the server.
_SILENT_CHECKS = 3


class DelayMonitor:
    """The timer that checks each meter in `awake`, once every `interval` seconds."""

    def __init__(self, interval: float) -> None:
        self.awake: set[DelayMeter] = set()
        self._interval = interval
        self._checks = deque([time.monotonic()], maxlen=_SILENT_CHECKS)

    @property
    def silent_until(self) -> float:
        """The last moment at which a stream whose meter sleeps is sure to have had nothing to read."""
        return self._checks[0]

    async def run(self) -> NoReturn:
        while True:
            await asyncio.sleep(self._interval)
            now = time.monotonic()
            self._checks.append(now)
            for meter in list(self.awake):
                try:
                    meter.check(now)
                except Exception as error:
                    log_once(log, "Carrying on after a bug in measuring the delay of a watch", error)


class DelayMeter:
    """Feeds one stream's `DelayGauge` with what the stream reads, and with checkpoints from the server.

    It sleeps while the stream is silent and current. After each check it calls `measured` with the delay, and with
    whether the stream was behind before.
    """

    def __init__(
        self,
        client: ApiClient,
        lister: Lister,
        sink: GuardedSink,
        monitor: DelayMonitor,
        measured: Callable[[float, bool], None],
    ) -> None:
        self.list_is_cheaper = False
        self._clock = client.clock
        self._lister = lister
        self._sink = sink
        self._monitor = monitor
        self._measured = measured
        self._gauge = DelayGauge(client.timings)
        self._asleep = False
        self._version = ""
        # The time in the last event, until a check has used it.
        self._written_at = ""
        self._events_checked = 0
        # The checks that have found the stream waiting for its next event. None while it does anything else.
        self._silent_checks: int | None = None
        self._silent_since = 0.0
        self._asking: asyncio.Task[None] | None = None

    @property
    def behind(self) -> bool:
        return self._gauge.behind

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            yield
        finally:
            self._monitor.awake.discard(self)
            if self._asking is not None:
                self._asking.cancel()
                await asyncio.wait([self._asking])

    def listed(self, began: float, version: str) -> None:
        self._gauge.listed(began)
        self.list_is_cheaper, self._version = False, version
        self._monitor.awake.add(self)

    def wake(self) -> None:
        """The stream has something to read, or has failed."""
        if self._asleep:
            self._asleep = False
            self._gauge.was_current(self._monitor.silent_until)
            self._monitor.awake.add(self)

    def listening(self, is_listening: bool) -> None:
        """The stream starts or stops waiting for a new event, on a watch that is known to work."""
        self._silent_checks = 0 if is_listening else None

    def fell_silent(self) -> None:
        """A new watch has turned out to have nothing more to send."""
        self._gauge.was_current(time.monotonic())
        self._measured(0.0, self.behind)

    def has_read(self, events: EventReader) -> None:
        self._version, self._written_at = events.resource_version, events.written_at

    def check(self, now: float) -> None:
        gauge, was_behind = self._gauge, self.behind
        if self._written_at and (age := self._clock.age_of(self._written_at)) is not None:
            gauge.was_current(now - age)
        progress, silent_for = Progress(now, self._version, self._sink.events), self._count_silence(now)
        is_reading, self._events_checked, self._written_at = progress.events > self._events_checked, progress.events, ""
        gauge.review(progress, silent_for)
        self.list_is_cheaper = is_reading and gauge.list_is_cheaper(progress, self._sink.objects)
        if is_reading and self._asking is None and gauge.checkpoint_is_due(now):
            self._asking = asyncio.create_task(self._ask_for_checkpoint())
        if silent_for and not gauge.behind:
            self._asleep = True
            self._monitor.awake.discard(self)
        self._measured(gauge.delay(now), was_behind)

    def _count_silence(self, now: float) -> float:
        """For how long the stream has been silent, or 0 if that is not long enough to tell."""
        if self._silent_checks is None:
            return 0.0
        if not self._silent_checks:
            self._silent_since = now
        self._silent_checks += 1
        return now - self._silent_since if self._silent_checks >= _SILENT_CHECKS else 0.0

    async def _ask_for_checkpoint(self) -> None:
        asked_at, version = time.monotonic(), None
        try:
            version = await self._lister.current_version()
        except Exception as error:
            log_once(log, "The server did not tell how late a watch is", error, logging.INFO)
        self._gauge.add_checkpoint(asked_at, version, self._sink.events)
        self._asking = None
