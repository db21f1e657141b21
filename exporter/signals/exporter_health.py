"""The exporter's own health. A kind that it cannot watch, or a signal that fails, must not pass for a healthy one."""

import platform
from collections.abc import Iterator

from exporter import __version__
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals.support.metrics import KIND, Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

WATCH_UP = Metric(
    "reconcile_exporter_watch_up",
    "gauge",
    KIND,
    "1 while the kind's records are current. While it is 0, verdicts that depend on the kind are withheld.",
)
NOT_GRANTED = Metric(
    "reconcile_exporter_watch_not_granted",
    "gauge",
    KIND,
    "1 for a custom kind that has been forbidden ever since the exporter found it. Absent for every other.",
)
WATCH_DELAY = Metric(
    "reconcile_exporter_watch_delay_seconds",
    "gauge",
    KIND,
    "How long ago the kind's records were last known to be current. 0 while its watch is silent.",
)
LAST_CONTACT = Metric(
    "reconcile_exporter_watch_last_contact_timestamp_seconds",
    "gauge",
    KIND,
    "When the API server last showed that the watch was alive.",
)
WATCH_EVENTS = Metric(
    "reconcile_exporter_watch_events_total",
    "counter",
    ("group", "resource", "event"),
    "Watch events: added, modified or deleted. Lists add nothing.",
)
WATCH_ERRORS = Metric(
    "reconcile_exporter_watch_errors_total",
    "counter",
    (*KIND, "reason"),
    "Failed attempts to list, to watch or to keep up.",
)
WATCHED_OBJECTS = Metric(
    "reconcile_exporter_watched_objects",
    "gauge",
    (*KIND, "resource"),
    "Objects of a kind that is watched across the whole cluster, and so can be set against the API server's metrics.",
)
LAST_LIST = Metric(
    "reconcile_exporter_last_list_timestamp_seconds",
    "gauge",
    ("group", "resource"),
    "When such a kind was last listed. Every event since then has been counted.",
)
SUSPECTS_DROPPED = Metric(
    "reconcile_exporter_suspects_dropped", "gauge", KIND, "Suspects that the caps kept out of this scrape."
)
SIGNAL_UP = Metric(
    "reconcile_exporter_signal_up",
    "gauge",
    ("signal",),
    "0 if the signal raised an exception in this scrape or in the last minute. The log says where.",
)
SIGNAL_ERRORS = Metric(
    "reconcile_exporter_signal_errors_total",
    "counter",
    ("signal",),
    "Exceptions that the signal raised while it handled events. Absent until there is one.",
)
REMEMBERED = Metric(
    "reconcile_exporter_remembered_bytes",
    "gauge",
    (),
    "About how much memory the recent past takes, of the 32 MiB that all signals and kinds share.",
)
SHED = Metric(
    "reconcile_exporter_shed_entries_total",
    "counter",
    ("signal",),
    "Entries of the recent past that were forgotten early, for want of room. Absent until there is one.",
)
START_TIME = Metric(
    "reconcile_exporter_start_time_seconds",
    "gauge",
    (),
    "When the exporter started. For `bridge` after it changes, no alert ends or starts its wait again.",
)
FIRST_LISTS = Metric(
    "reconcile_exporter_first_lists", "gauge", (), "Watches whose first list has neither ended nor failed yet."
)
CLUSTER_TIME = Metric(
    "reconcile_exporter_cluster_time_seconds",
    "gauge",
    (),
    "The API server's time at this scrape. Every `_timestamp_seconds` is by that clock, not by Prometheus's.",
)
BUILD_INFO = Metric("reconcile_exporter_build_info", "gauge", ("version", "python_version"), "Always 1.")


class ExporterHealth(Signal):
    """Exports the state of each watch and of each other signal. It is collected last, to report on the others."""

    metrics = (
        WATCH_UP,
        NOT_GRANTED,
        WATCH_DELAY,
        LAST_CONTACT,
        WATCH_EVENTS,
        WATCH_ERRORS,
        WATCHED_OBJECTS,
        LAST_LIST,
        SUSPECTS_DROPPED,
        SIGNAL_UP,
        SIGNAL_ERRORS,
        REMEMBERED,
        SHED,
        START_TIME,
        FIRST_LISTS,
        CLUSTER_TIME,
        BUILD_INFO,
    )

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._started_at = index.clock()

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        yield BUILD_INFO.sample((__version__, platform.python_version()), 1)
        yield START_TIME.sample((), self._started_at)
        streams = [stream for kind in self.index.kinds.values() for stream in kind.streams.values()]
        yield FIRST_LISTS.sample((), sum(not (stream.last_contact or stream.failure) for stream in streams))
        # Until the server has answered, the clock is only this machine's.
        if any(stream.last_contact is not None for stream in streams):
            yield CLUSTER_TIME.sample((), scrape.now)
        for name, is_up in scrape.signals_up.items():
            yield SIGNAL_UP.sample((name,), int(is_up))
        for name, count in self.index.observer_errors.counts.items():
            yield SIGNAL_ERRORS.sample((name,), count)
        yield REMEMBERED.sample((), sum(self.index.budget.sizes.values()))
        for name, count in self.index.budget.shed.items():
            yield SHED.sample((name,), count)
        for kind in self.index.kinds.values():
            yield from _watch_samples(kind)
            if scrape.dropped[kind] or (kind.custom and kind.size):
                yield SUSPECTS_DROPPED.sample(kind.key, scrape.dropped[kind])


def _watch_samples(kind: Kind) -> Iterator[Sample]:
    yield WATCH_UP.sample(kind.key, int(kind.up))
    if kind.is_not_granted:
        yield NOT_GRANTED.sample(kind.key, 1)
    contacts = [stream.last_contact for stream in kind.streams.values() if stream.last_contact is not None]
    if contacts:
        yield LAST_CONTACT.sample(kind.key, min(contacts))
        yield WATCH_DELAY.sample(kind.key, round(max(stream.delay for stream in kind.streams.values()), 1))
    for reason, count in kind.errors.items():
        yield WATCH_ERRORS.sample((*kind.key, reason), count)
    if kind.events or kind.size:
        for event in ("added", "modified", "deleted"):
            yield WATCH_EVENTS.sample((kind.resource.group, kind.resource.plural, event), kind.events[event])
    cluster_wide = kind.streams.get("")
    if cluster_wide is not None and cluster_wide.live and cluster_wide.size:
        yield WATCHED_OBJECTS.sample((*kind.key, kind.resource.plural), cluster_wide.size)
        yield LAST_LIST.sample((kind.resource.group, kind.resource.plural), cluster_wide.listed_at)
