"""Passes a stream's ups and downs to its sink and to the log."""

from exporter.kube.failures import Failure
from exporter.kube.model import Sink
from exporter.kube.outages import OutageLog


class StreamHealth:
    def __init__(self, name: str, sink: Sink, outages: OutageLog) -> None:
        self.reported = False
        self._name = name
        self._sink = sink
        self._outages = outages

    def up(self) -> None:
        self.reported = True
        self._outages.recovered(self._name)
        self._sink.up()

    def contact(self) -> None:
        self._sink.contact()

    def down(self, failure: Failure) -> None:
        self.reported = True
        self._outages.blind(self._name, failure)
        self._sink.down(failure.reason.value)

    def close(self) -> None:
        self._outages.forget(self._name)
        self._sink.close()
