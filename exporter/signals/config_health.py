"""Shows whether the settings in force are those of the config file. It is exported only where there is one."""

from collections.abc import Iterator

from msgspec import Struct

from exporter.objects.index import Index
from exporter.signals.support.metrics import Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

RELOAD_SUCCESSFUL = Metric(
    "reconcile_exporter_config_last_reload_successful",
    "gauge",
    (),
    "0 if the config file was refused when it was last read, so that earlier settings are in force. The log says why.",
)
RELOADED_AT = Metric(
    "reconcile_exporter_config_last_reload_success_timestamp_seconds", "gauge", (), "When it was last accepted."
)
NEEDS_RESTART = Metric(
    "reconcile_exporter_config_needs_restart",
    "gauge",
    ("key",),
    "Always 1: a section of the config file that has changed, and takes effect only with a restart.",
)


class ConfigStatus(Struct):
    """How the last reload went."""

    accepted_at: float
    # Why the file was refused, or empty.
    error: str = ""
    needs_restart: list[str] = []


class ConfigHealth(Signal):
    """Exports a `ConfigStatus`."""

    metrics = (RELOAD_SUCCESSFUL, RELOADED_AT, NEEDS_RESTART)

    def __init__(self, index: Index, policy: Policy, status: ConfigStatus) -> None:
        super().__init__(index, policy)
        self._status = status

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        yield RELOAD_SUCCESSFUL.sample((), int(not self._status.error))
        yield RELOADED_AT.sample((), self._status.accepted_at)
        for key in self._status.needs_restart:
            yield NEEDS_RESTART.sample((key,), 1)
