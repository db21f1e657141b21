"""An operator that takes one run at a time leaves the next at a bare `waiting` or `Pending`. That is no rollout."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from exporter.objects.digest import field_hashes
from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.rollouts.hung_runs import HungRuns
from exporter.signals.support.record_times import RecordTimes
from exporter.state import reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.verdict import UNCONVERGED, State

# A run may hang with no sign of that. So it excuses those behind it only this long, unless its kind takes longer.
_LONGEST_TURN = 86_400.0
_SURVEY_EVERY = 10.0
_TARGET_WORDS = frozenset(
    {"name", "ref", "cluster", "instance", "database", "target", "source", "location", "repo", "repository"}
)
_NAMES_A_TARGET: BoundedCache[str, bool] = BoundedCache(lambda key: vocabulary.has_any(key, _TARGET_WORDS))

# A namespace, the number of a spec field, and the hash of its value.
_Target = tuple[str, int, int]


class RunQueues(Observer):
    """Finds the runs that wait their turn behind a sibling, and remembers when each last did."""

    def __init__(self, index: Index, unconverged: RecordTimes, runs: HungRuns) -> None:
        self._index = index
        self._unconverged = unconverged
        self._runs = runs
        self._queued_at: dict[Record, float] = {}
        self._surveyed_at = 0.0

    def tick(self, now: float) -> None:
        if now - self._surveyed_at >= _SURVEY_EVERY:
            self._surveyed_at = now
            unfinished = {record: at for record, at in self._queued_at.items() if record.verdict.state in UNCONVERGED}
            self._queued_at = unfinished | dict.fromkeys(self._queued(now), now)

    def forgotten(self, record: Record) -> None:
        self._queued_at.pop(record, None)

    def shorten(self, starts: dict[Kind, Mapping[Record, float]], now: float) -> None:
        """Takes the runs that are queued out of `starts`, and dates those that were from when their turn came."""
        queued_at = self._queued_at | dict.fromkeys(self._queued(now), now)
        for kind in {record.kind for record in queued_at}.intersection(starts):
            later = {record: max(start, queued_at.get(record, start)) for record, start in starts[kind].items()}
            starts[kind] = {record: start for record, start in later.items() if queued_at.get(record) != now}

    def _queued(self, now: float) -> Iterator[Record]:
        running: defaultdict[Kind, list[Record]] = defaultdict(list)
        for run in self._runs.running():
            running[run.kind].append(run)
        for kind, runs in running.items():
            if waiting := list(filter(self._has_not_begun, self._unconverged.current(kind))):
                taken = self._taken_targets(kind, runs, now)
                for record in waiting:
                    if any(taken.get(target, math.inf) <= record.created_at for target in _targets_of(record)):
                        yield record

    def _taken_targets(self, kind: Kind, runs: list[Record], now: float) -> dict[_Target, float]:
        """What these runs work on, each with the creation time of the oldest that does."""
        taken: dict[_Target, float] = {}
        longest = max(_LONGEST_TURN, self._runs.far_past_usual(kind))
        for run in runs:
            if now - self._queued_at.get(run, run.created_at) < longest:
                # One that has itself waited is ahead of all others, since few operators keep their order.
                place = 0.0 if run in self._queued_at else run.created_at
                for target in _targets_of(run):
                    taken[target] = min(place, taken.get(target, place))
        return taken

    def _has_not_begun(self, record: Record) -> bool:
        """A run whose Pod cannot start has begun, and one that reports a fault does not merely wait."""
        verdict = record.verdict
        is_plain = verdict.state is State.PROGRESSING and not verdict.points_at_object
        return is_plain and verdict.reason != reasons.GENERATION_LAG and not self._index.count_children(record)

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("queued_runs", float, lambda: self._queued_at, self._save, self._restore),)

    def _save(self, record: Record) -> float | None:
        return self._queued_at.get(record)

    def _restore(self, record: Record, queued_at: float, _: Gap) -> None:
        self._queued_at.setdefault(record, queued_at)


def _targets_of(run: Record) -> Iterator[_Target]:
    """The values in its spec that name something, such as a cluster. Runs that share none contend for nothing."""
    fields = run.kind.tree.fields
    for number, value in field_hashes(run.spec_digest).items():
        if not fields[number].repeated and _NAMES_A_TARGET[fields[number].key]:
            yield run.namespace, number, value
