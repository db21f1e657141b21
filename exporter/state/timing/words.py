"""The words by which status times, and the settings that govern them, are recognised."""

from exporter.state import vocabulary


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _by_form(*families: str) -> dict[str, str]:
    """Maps each word of a family to the family's first, so that `refreshedAt` and `refreshInterval` share one."""
    return {form: family.split()[0] for family in families for form in family.split()}


# What an operator does by itself, again and again, whether or not anything has changed.
_ROUNDS = _by_form(
    "reconcile reconciled reconciliation reconciling",
    "refresh refreshed",
    "resync resynced",
    "poll polled polling",
    "check checked checks",
    "probe probed",
    "scan scanned scanning",
    "validate validated validation",
    "verify verified verification",
    "evaluate evaluated evaluation",
    "audit audited",
    "discover discovery",
    "collect collected collection",
    "scrape scraped",
    "heartbeat",
    "renew renewed renewal",
)
# Work that is done only because something asks for it, which may be a person or another object's schedule.
_RUNS = _by_form(
    "schedule scheduled schedules scheduling cron",
    "run ran runs execution executed execute job fire fired",
    "backup backups",
    "snapshot snapshots",
    "rotate rotated rotation",
    "replicate replicated replication",
    "maintenance",
    "prune pruned",
    "cleanup",
    "repair",
)
# Some operators stamp these at every round, and others only when they find something new.
_VAGUE = _by_form(
    "sync synced synchronized synchronization",
    "fetch fetched",
    "update updated",
    "observe observed",
)
# These may be done once or again and again, at each object's own pace. They are also names of features, as in
# `export.enabled`, so they are a field's work only where it names no other.
_CHORES = _by_form(
    "issue issued issuance reissue reissued",
    "generate generated regenerate regenerated",
    "export exported",
    "import imported",
    "upload uploaded",
    "mirror mirrored",
    "compact compacted compaction",
    "defrag defragmented defragmentation",
)
_WORK = _ROUNDS | _RUNS | _VAGUE
_STEMS = _WORK | _CHORES
ROUNDS, RUNS, CHORES = (frozenset(each.values()) for each in (_ROUNDS, _RUNS, _CHORES))
WORK = frozenset(_WORK.values())


def stems(name: str) -> list[str]:
    """The words of a key, with each word for work in its family's form."""
    return [_STEMS.get(word, word) for word in vocabulary.words(name)]
