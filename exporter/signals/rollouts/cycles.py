"""Objects that go back and forth between unconverged and converged, with no edit.

A *stretch* is one unbroken time of being unconverged. If the convergence between two stretches was too brief to
believe, they are one rollout with one age. If it held, the second is a relapse. So a cycle gives a growing age or a
count of relapses, and not both.
"""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Record, Regression
from exporter.signals.rollouts.trouble import Trouble, TroubleFinder
from exporter.state import reasons, vocabulary
from exporter.state.cache import BoundedCache
from exporter.state.judge import ROLLOUT_KINDS
from exporter.state.verdict import State, Verdict
from exporter.state.vocabulary import Meaning

# A convergence that lasts this long is always believed.
HOLDS_AFTER = 60.0
RELAPSE_WINDOW = 3600.0
# A cycle of shorter stretches is a blink, or else a hot loop, which has its own alert.
_SHORTEST_STRETCH = 3.0
# Work that reports no setback must outlast the convergence after it this many times over to count as unbroken.
_NEARLY_ALWAYS = 10
_MAX_RELAPSES = 120
_SWEEP_EVERY = 10.0
# How an operator says that it is doing its periodic round, or waits for another object's, as Flux does.
_ROUTINE = frozenset({"progressing", "reconciling", "reconciliation", "dependency", "dependencies"})
# Looking a member up on an enum is slow enough to show on every write.
_FAILING, _WITNESSED = State.FAILING, Regression.WITNESSED
_BETWEEN_STRETCHES = (State.CONVERGED, State.UNKNOWN)


def _denies_readiness(reason_and_cause: tuple[str, str]) -> bool:
    """True for a condition such as Ready, or a flag, that does not hold and gives no work as its reason."""
    reason, cause = reason_and_cause
    terms = vocabulary.terms_of_condition_type(reason)
    is_summary = reason == reasons.FLAG or (len(terms) == 1 and terms[0] in vocabulary.SUMMARIES)
    return is_summary and vocabulary.meaning_of(cause) is not Meaning.WORKING and not _IS_ROUTINE[cause]


_DENIES_READINESS = BoundedCache(_denies_readiness)
_IS_ROUTINE: BoundedCache[str, bool] = BoundedCache(lambda cause: vocabulary.has_any(cause, _ROUTINE))


def _is_setback(verdict: Verdict) -> bool:
    """Bad news, as against work: a healthy object may reconcile, scale or back up many times an hour."""
    return verdict.state is _FAILING or _DENIES_READINESS[verdict.reason, verdict.cause]


class _Cycle(Struct, gc=False):
    """An object's current or latest stretch, and its relapses before that."""

    began: float
    # The start of the first stretch that this one continues, or else its own.
    rollout_began: float
    verdict: Verdict
    # Whether it followed a convergence that held.
    is_return: bool
    had_setback: bool = False
    # None while it lasts.
    ended: float | None = None
    # The last edit of a workload that the object owns, as by an autoscaler.
    workload_edited_at: float = 0.0
    # When each relapse that is over began.
    relapses: tuple[float, ...] = ()

    @property
    def has_returned(self) -> bool:
        return bool(self.relapses) or self.is_return or self.rollout_began < self.began

    def is_continued_at(self, record: Record, now: float) -> bool:
        """Whether a stretch that began now would be more of the same rollout."""
        if self.ended is None or record.edited_at > self.began or self.ended - self.began < _SHORTEST_STRETCH:
            return False
        doubted_for = self.ended - self.began
        if not self.had_setback:
            is_expected = _IS_ROUTINE[self.verdict.cause] or self.workload_edited_at > self.began
            doubted_for = 0 if is_expected else doubted_for / _NEARLY_ALWAYS
        return now - self.ended < min(doubted_for, HOLDS_AFTER)

    def is_over(self, now: float) -> bool:
        if self.ended is None or now - self.ended < HOLDS_AFTER:
            return False
        return not self.relapses or now - self.relapses[-1] > RELAPSE_WINDOW


class _CycleNote(Struct):
    """A `_Cycle`, with only those parts of its verdict that are reported."""

    began: float
    rollout_began: float
    state: State
    reason: str
    cause: str
    is_return: bool
    had_setback: bool
    ended: float | None
    workload_edited_at: float
    relapses: tuple[float, ...]


class Cycles(TroubleFinder):
    """Follows custom resources while they are unconverged, and after that for as long as it can matter."""

    def __init__(self, clock: Callable[[], float], relapse_after: float) -> None:
        self._clock = clock
        self.relapse_after = relapse_after
        self._cycles: dict[Record, _Cycle] = {}
        # Those of them that came back at some time. In a release of everything, a scrape need not look at the rest.
        self._returned: dict[Record, None] = {}
        self._swept_at = 0.0

    def judged(self, record: Record, before: State | None) -> None:
        if not record.kind.custom:
            # An edit of a workload shows here at once, as its generation is then unanswered.
            if record.owner_links and record.kind.key in ROLLOUT_KINDS and (owners := self._cycles.get(record.subject)):
                owners.workload_edited_at = max(owners.workload_edited_at, record.edited_at)
            return
        since, cycle = record.unconverged_since, self._cycles.get(record)
        if since is not None:
            if cycle is None or cycle.ended is not None:
                cycle = self._cycles[record] = self._next_stretch(record, since, cycle)
                if cycle.has_returned:
                    self._returned[record] = None
            elif since != cycle.began:
                # A relist, or a child's age, has dated it anew.
                cycle.began = cycle.rollout_began = since
            cycle.verdict = record.verdict
            cycle.had_setback = cycle.had_setback or _is_setback(record.verdict)
        elif cycle is not None:
            if record.verdict.state not in _BETWEEN_STRETCHES:
                del self._cycles[record]
            elif cycle.ended is None:
                self._end_stretch(record, cycle, self._clock())

    def forgotten(self, record: Record) -> None:
        self._cycles.pop(record, None)
        self._returned.pop(record, None)

    def tick(self, now: float) -> None:
        if now - self._swept_at >= _SWEEP_EVERY:
            self._swept_at = now
            for record in [record for record, cycle in self._cycles.items() if cycle.is_over(now)]:
                del self._cycles[record]
            self._returned = {record: None for record, _ in self._returned_cycles()}

    def troubles(self, now: float) -> Iterator[Trouble]:
        """Once an object has come back, its age also runs through its next brief convergence, so that an alert can."""
        for record, cycle in self._returned_cycles():
            if cycle.rollout_began < cycle.began and (cycle.ended is None or cycle.is_continued_at(record, now)):
                yield Trouble(record, cycle.rollout_began, cycle.verdict)

    def relapses(self, now: float) -> Iterator[tuple[Record, list[float]]]:
        """The objects that have relapsed within the window and since any edit, each with the times of that."""
        for record, cycle in self._returned_cycles():
            if cycle.relapses or cycle.is_return:
                ongoing = (cycle.began,) if cycle.ended is None and self._is_relapse(cycle, now) else ()
                after = max(now - RELAPSE_WINDOW, record.edited_at, cycle.workload_edited_at)
                if times := [at for at in cycle.relapses + ongoing if at >= after]:
                    yield record, times

    def _returned_cycles(self) -> Iterator[tuple[Record, _Cycle]]:
        return ((record, self._cycles[record]) for record in self._returned if record in self._cycles)

    @staticmethod
    def _next_stretch(record: Record, since: float, last: _Cycle | None) -> _Cycle:
        cycle = _Cycle(since, since, record.verdict, record.regression is _WITNESSED)
        if last is not None:
            cycle.relapses, cycle.workload_edited_at = last.relapses, last.workload_edited_at
            if last.is_continued_at(record, since):
                cycle.rollout_began, cycle.is_return = last.rollout_began, False
        return cycle

    def _end_stretch(self, record: Record, cycle: _Cycle, now: float) -> None:
        cycle.ended = now
        if self._is_relapse(cycle, now):
            cycle.relapses = (*cycle.relapses[1 - _MAX_RELAPSES :], cycle.began)
        elif not cycle.relapses and not cycle.is_continued_at(record, now):
            del self._cycles[record]

    def _is_relapse(self, cycle: _Cycle, now: float) -> bool:
        return cycle.is_return and cycle.had_setback and now - cycle.began >= self.relapse_after

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("cycles", _CycleNote, lambda: reversed(self._cycles), self._save, self._restore),)

    def _save(self, record: Record) -> _CycleNote | None:
        cycle = self._cycles.get(record)
        if cycle is None or not cycle.has_returned:
            return None
        verdict = cycle.verdict
        return _CycleNote(
            cycle.began,
            cycle.rollout_began,
            verdict.state,
            verdict.reason,
            verdict.cause,
            cycle.is_return,
            cycle.had_setback,
            cycle.ended,
            cycle.workload_edited_at,
            cycle.relapses,
        )

    def _restore(self, record: Record, note: _CycleNote, gap: Gap) -> None:
        since = record.unconverged_since
        if since is None and record.verdict.state not in _BETWEEN_STRETCHES:
            return
        cycle = self._cycles[record] = _Cycle(
            note.began,
            note.rollout_began,
            Verdict(note.state, note.reason, cause=note.cause),
            note.is_return,
            note.had_setback,
            note.ended,
            note.workload_edited_at,
            note.relapses,
        )
        self._returned[record] = None
        if since == cycle.began and cycle.ended is None:
            return
        # When a stretch ended in the gap is not known. One that is still taken to be brief keeps the rollout's age.
        ended = (since or gap.ended) if gap.is_brief else gap.began
        if cycle.ended is None:
            self._end_stretch(record, cycle, ended)
        elif gap.is_brief and cycle.is_continued_at(record, gap.began) and record in gap.written:
            cycle.ended = ended
        if since is not None:
            self.judged(record, None)
