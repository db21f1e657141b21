"""A run that says that it is running has no age, since a job may rightly take days. This finds those that are not.

Length alone proves nothing. The evidence is that the run's workers are all gone, or that its counters have stopped.
"""

import re
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence

from msgspec import Struct

from exporter.objects.digest import Change
from exporter.objects.facts import Event, ObjectVersion
from exporter.objects.index import Index
from exporter.objects.managers import time_of_status
from exporter.objects.memory import Gap, KindMemory, Memory, ObjectMemory
from exporter.objects.records import JOB, POD, Kind, Record
from exporter.signals.rollouts.run_progress import Progress, read_progress
from exporter.signals.rollouts.trouble import Trouble, TroubleFinder
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.verdict import State, Verdict

WORKERS_ENDED = Verdict(State.PROGRESSING, "WorkersEnded")
COUNTERS_STILL = Verdict(State.PROGRESSING, "CountersStill")

_BUILT_IN_WORKERS = ROLLOUT_KINDS | {POD, JOB}
# Counters must have been still this many times as long as any finished sibling took, or as they ever were before.
_FAR_PAST = 5
_ENOUGH_SIBLINGS = 3
_REMEMBERED_SIBLINGS = 50
# A percentage that has moved less often than this may only count steps.
_ENOUGH_MOVES = 3
_SURVEY_EVERY = 10.0
# How many listed objects are followed just in case a finished sibling comes later in the list.
_MAX_ON_TRIAL = 2000
_FINISHED, _CONVERGED = State.FINISHED, State.CONVERGED
_SAYS_RUNNING = re.compile(rb'(?:tate|hase|tatus)": ?"(?:Running|RUNNING|running)"')


class _Run(Struct, gc=False):
    """One object that says that it is running."""

    progress: Progress
    # The last change to its spec or status, times aside.
    changed_at: float
    # How often its counters have been seen to move, when they last did, and the longest that they took to.
    counted_at: float
    moves: int = 0
    longest_pause: float = 0.0
    had_workers: bool = False
    has_live_worker: bool = False
    # A custom resource among those, which is judged by itself.
    has_live_delegate: bool = False
    workers_ended_at: float | None = None


class _RunNote(Struct):
    """What a `_Run` has been seen to do."""

    changed_at: float
    counted_at: float
    moves: int
    longest_pause: float
    had_workers: bool
    workers_ended_at: float | None


class HungRuns(TroubleFinder):
    """Follows the custom resources that run once while they run, and remembers how long the finished ones took."""

    def __init__(self, index: Index) -> None:
        self._index = index
        self._runs: dict[Record, _Run] = {}
        self._durations: defaultdict[Kind, deque[float]] = defaultdict(lambda: deque(maxlen=_REMEMBERED_SIBLINGS))
        self._surveyed_at = 0.0

    def sighted(self, seen: ObjectVersion) -> None:
        record = seen.record
        if record.verdict.reason == reasons.RUNNING:
            if record.kind.custom:
                self._note_running(seen)
        elif (record.kind in self._durations or not seen.witnessed) and _is_converged_by_phase(record):
            # Running is good news for a kind that is not named like a run, until its siblings show that it ends.
            has_room = record.kind in self._durations or len(self._runs) < _MAX_ON_TRIAL
            if has_room and _SAYS_RUNNING.search(seen.item.parts["status"]):
                self._note_running(seen)
            else:
                self._runs.pop(record, None)
        elif seen.first and not seen.witnessed and _has_succeeded(record):
            ended = time_of_status(seen.item.metadata.managed_fields, seen.at)
            if ended is not None:
                self._durations[record.kind].append(ended - record.created_at)

    def judged(self, record: Record, before: State | None) -> None:
        if self._runs and record.verdict.reason != reasons.RUNNING:
            self._runs.pop(record, None)
        if record.had_finished and before is not None and _has_succeeded(record):
            self._durations[record.kind].append(self._index.clock() - record.created_at)

    def deleted(self, event: Event) -> None:
        # A worker may come and go between two surveys.
        if self._runs and event.record.owner_links and _is_worker(event.record):
            for run in filter(None, map(self._runs.get, event.record.owners)):
                run.had_workers, run.workers_ended_at = True, None

    def forgotten(self, record: Record) -> None:
        self._runs.pop(record, None)

    def kind_closed(self, kind: Kind) -> None:
        self._durations.pop(kind, None)

    def tick(self, now: float) -> None:
        if self._runs and now - self._surveyed_at >= _SURVEY_EVERY:
            self._surveyed_at = now
            for record in [each for each in self._runs if self._is_lasting(each)]:
                del self._runs[record]
            self._survey_workers(now)

    def troubles(self, now: float) -> Iterator[Trouble]:
        longest = {kind: max(durations) for kind, durations in self._durations.items()}
        visible = {kind for kind in {record.kind for record in self._runs} if self._index.sees_children_of(kind)}
        for record, run in self._runs.items():
            if run.progress.may_be_waiting or record.kind not in visible:
                continue
            usual = longest.get(record.kind, 0.0)
            # Where siblings take this long, a worker may only have handed the work in, as to a cloud service.
            if run.workers_ended_at is not None and now - record.created_at > usual:
                yield Trouble(record, max(run.workers_ended_at, run.changed_at), WORKERS_ENDED)
            elif (
                len(self._durations.get(record.kind, ())) >= _ENOUGH_SIBLINGS
                and record.verdict.reason == reasons.RUNNING
                and _counters_should_move(run)
                and now - run.changed_at > _FAR_PAST * max(usual, run.longest_pause)
            ):
                yield Trouble(record, run.changed_at, COUNTERS_STILL)

    def running(self) -> Iterator[Record]:
        return (record for record in self._runs if record.stream.live and record.verdict.reason == reasons.RUNNING)

    def far_past_usual(self, kind: Kind) -> float:
        """A length that no healthy run of the kind comes near, going by those that succeeded. 0 if none has."""
        return _FAR_PAST * max(self._durations.get(kind, ()), default=0.0)

    def _is_lasting(self, record: Record) -> bool:
        """Whether its phase was all that made it look like a run, and that is not borne out."""
        may_end = record.kind in self._durations or not record.kind.up
        return record.verdict.reason != reasons.RUNNING and not (may_end and _is_converged_by_phase(record))

    def _note_running(self, seen: ObjectVersion) -> None:
        progress, run = read_progress(seen.item.parts["status"]), self._runs.get(seen.record)
        if run is None:
            written = None if seen.witnessed else time_of_status(seen.item.metadata.managed_fields, seen.at)
            self._runs[seen.record] = _Run(progress, written or seen.at, written or seen.at)
            return
        has_news = seen.status_change.change is Change.CONTENT
        run.changed_at = seen.at if has_news else max(run.changed_at, seen.record.edited_at)
        if progress.counters != run.progress.counters:
            run.moves += 1
            run.longest_pause, run.counted_at = max(run.longest_pause, seen.at - run.counted_at), seen.at
        run.progress = progress

    def _survey_workers(self, now: float) -> None:
        """No record lists its children, so this goes through the kinds that runs are known to own."""
        for run in self._runs.values():
            run.has_live_worker = run.has_live_delegate = False
        kinds = {child for kind in {record.kind for record in self._runs} for child in self._index.child_kinds_of(kind)}
        for kind in kinds:
            if kind.custom or kind.key in _BUILT_IN_WORKERS:
                for child in kind.records():
                    if child.owner_links:
                        self._note_child(child)
        for run in self._runs.values():
            have_ended = run.had_workers and not run.has_live_worker
            run.workers_ended_at = (run.workers_ended_at or now) if have_ended else None

    def _note_child(self, child: Record) -> None:
        for links in child.owner_links:
            if links.owner is not None and (run := self._runs.get(links.owner)) and _is_worker(child):
                run.had_workers = True
                if not child.had_finished:
                    run.has_live_worker = True
                    run.has_live_delegate |= child.kind.custom

    def memories(self) -> Sequence[Memory]:
        return (
            ObjectMemory("runs", _RunNote, lambda: self._runs, self._save_run, self._restore_run),
            KindMemory("run_durations", list[float], self._save_durations, self._restore_durations),
        )

    def _save_run(self, record: Record) -> _RunNote | None:
        if (run := self._runs.get(record)) is None:
            return None
        return _RunNote(
            run.changed_at, run.counted_at, run.moves, run.longest_pause, run.had_workers, run.workers_ended_at
        )

    def _restore_run(self, record: Record, note: _RunNote, gap: Gap) -> None:
        if (run := self._runs.get(record)) is not None:
            run.moves, run.longest_pause = note.moves, note.longest_pause
            run.had_workers |= note.had_workers
            if gap.hides_little_of(record) and record not in gap.edited:
                run.changed_at, run.counted_at = note.changed_at, note.counted_at
                run.workers_ended_at = note.workers_ended_at
            # The next tick clears `workers_ended_at` if a worker is back.
            self._surveyed_at = 0.0

    def _save_durations(self, kind: Kind) -> list[float] | None:
        return list(self._durations.get(kind, ())) or None

    def _restore_durations(self, kind: Kind, durations: list[float], _: Gap) -> None:
        """The list has shown some of these runs again, and finished runs may have been deleted since."""
        listed = self._durations[kind]
        if len(durations) > len(listed):
            longer = [each for each in listed if each > max(durations)]
            self._durations[kind] = deque(durations + longer, _REMEMBERED_SIBLINGS)


def _is_converged_by_phase(record: Record) -> bool:
    return record.verdict.reason == reasons.PHASE and record.verdict.state is _CONVERGED and record.kind.custom


def _has_succeeded(record: Record) -> bool:
    return record.verdict.state is _FINISHED and record.kind.custom and record.verdict.reason != reasons.FAILED


def _is_worker(child: Record) -> bool:
    """A custom resource whose status nobody writes is only data, as the result of a Workflow's step is."""
    return bool(child.roles.status_writers) if child.kind.custom else child.kind.key in _BUILT_IN_WORKERS


def _counters_should_move(run: _Run) -> bool:
    """Beside a live worker, only counters that have been seen to move: others may be written once, at the start."""
    if run.progress.counters is None or run.has_live_delegate:
        return False
    if run.progress.is_fine_grained:
        return run.moves > 0 or not run.has_live_worker
    return run.moves >= _ENOUGH_MOVES
