"""When a stream fails or recovers, both its sink and the log must hear of it."""

from exporter.kube.failures import Failure, Reason
from exporter.kube.model import Sink
from exporter.kube.outages import OutageLog


class StreamHealth:
    """A reporter of one stream's health: it tells the sink and the outage log when the stream goes up or down."""

    def __init__(self, name: str, sink: Sink, outages: OutageLog, *, custom: bool = False) -> None:
        # Whether the stream has been up or down yet. Readiness waits for this.
        self.reported = False
        self._name = name
        self._sink = sink
        self._outages = outages
        # A custom kind that has never been up may simply not be granted, which is no fault.
        self._needs_grant = custom

    def up(self) -> None:
        self.reported = True
        self._needs_grant = False
        self._outages.recovered(self._name)
        self._sink.up()

    def contact(self) -> None:
        self._sink.contact()

    def delayed(self, seconds: float) -> None:
        self._sink.delayed(seconds)

    def down(self, failure: Failure) -> None:
        self.reported = True
        if self._needs_grant and failure.reason is Reason.FORBIDDEN:
            self._outages.not_granted(self._name)
        else:
            self._outages.went_blind(self._name, failure)
        self._sink.down(failure.reason.value)

    def close(self) -> None:
        self._outages.forget(self._name)
        self._sink.close()
