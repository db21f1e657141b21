"""Shows whether the history is being stored. It is exported only with `--storage.path`."""

from collections.abc import Iterator
from enum import StrEnum

from msgspec import Struct

from exporter.objects.index import Index
from exporter.signals.support.metrics import Metric, Sample
from exporter.signals.support.policy import Policy
from exporter.signals.support.signal import Scrape, Signal

STORAGE_UP = Metric(
    "reconcile_exporter_storage_up",
    "gauge",
    (),
    "1 if the history is being written to --storage.path. While it is 0, the history is kept in memory.",
)
STORAGE_PROBLEM = Metric(
    "reconcile_exporter_storage_problem_info",
    "gauge",
    ("reason",),
    "Why it is not: `starting`, `locked`, `full`, `unwritable` or `newer_format`.",
)
STORAGE_SIZE = Metric("reconcile_exporter_storage_size_bytes", "gauge", (), "The size of the history's database.")
STORAGE_SET_ASIDE = Metric(
    "reconcile_exporter_storage_set_aside_total",
    "counter",
    (),
    "Databases that were renamed and left unread, because they were spoilt or from another cluster.",
)


class StorageProblem(StrEnum):
    """Why the history is in memory although a folder was given."""

    # The file is being checked, or the lists that show whose cluster it is from are not done.
    STARTING = "starting"
    LOCKED = "locked"
    FULL = "full"
    UNWRITABLE = "unwritable"
    NEWER_FORMAT = "newer_format"


class StorageStatus(Struct):
    """Where the history is. The store's thread keeps it current."""

    # None without --storage.path.
    path: str | None = None
    problem: StorageProblem | None = None
    # The problem in words.
    detail: str = ""
    size: int = 0
    set_aside: int = 0


class HistoryHealth(Signal):
    """Exports a `StorageStatus`."""

    metrics = (STORAGE_UP, STORAGE_PROBLEM, STORAGE_SIZE, STORAGE_SET_ASIDE)

    def __init__(self, index: Index, policy: Policy, status: StorageStatus) -> None:
        super().__init__(index, policy)
        self._status = status

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        status, problem = self._status, self._status.problem
        yield STORAGE_UP.sample((), int(problem is None))
        if problem is not None:
            yield STORAGE_PROBLEM.sample((problem.value,), 1)
        yield STORAGE_SIZE.sample((), status.size)
        yield STORAGE_SET_ASIDE.sample((), status.set_aside)
