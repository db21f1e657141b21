"""Keeps a sink's exceptions, and objects that cannot be decoded, from stopping a stream."""

import logging
from collections.abc import Callable
from typing import TypeVarTuple

from exporter.common.bugs import describe_bug
from exporter.kube.model import Item, Sink

log = logging.getLogger(__name__)

_Arguments = TypeVarTuple("_Arguments")


class GuardedSink:
    """A wrapper around a `Sink` that catches its exceptions, and logs each type once for the stream called `name`."""

    def __init__(self, sink: Sink, name: str) -> None:
        # The events that have passed through, and the objects that they and the last list leave.
        self.events = 0
        self.objects = 0
        self._sink = sink
        self._name = name
        self._logged: set[object] = set()

    def list_started(self) -> None:
        self.objects = 0
        self._call(self._sink.list_started)

    def listed(self, item: Item) -> None:
        self.objects += 1
        self._call(self._sink.listed, item)

    def list_finished(self) -> None:
        self._call(self._sink.list_finished)

    def added(self, item: Item) -> None:
        self.events += 1
        self.objects += 1
        self._call(self._sink.added, item)

    def modified(self, item: Item) -> None:
        self.events += 1
        self._call(self._sink.modified, item)

    def deleted(self, item: Item) -> None:
        self.events += 1
        self.objects -= 1
        self._call(self._sink.deleted, item)

    def up(self) -> None:
        self._call(self._sink.up)

    def contact(self) -> None:
        self._call(self._sink.contact)

    def delayed(self, seconds: float) -> None:
        self._call(self._sink.delayed, seconds)

    def down(self, reason: str) -> None:
        self._call(self._sink.down, reason)

    def close(self) -> None:
        self._call(self._sink.close)

    def skipped(self) -> None:
        """Logs, once, that the stream had an object which could not be decoded."""
        if self._is_first("skipped"):
            log.warning("Skipping objects of %s that cannot be decoded", self._name)

    def _call(self, method: Callable[[*_Arguments], None], *arguments: *_Arguments) -> None:
        try:
            method(*arguments)
        except Exception as error:
            if self._is_first(type(error)):
                log.error("Carrying on after a bug in handling %s: %s", self._name, describe_bug(error))

    def _is_first(self, problem: object) -> bool:
        new = problem not in self._logged
        self._logged.add(problem)
        return new
