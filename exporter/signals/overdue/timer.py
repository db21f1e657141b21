"""Follows one deadline or heartbeat of one object, and works out when its work is due."""

import math
from array import array

from msgspec import Struct

from exporter.config.thresholds import Thresholds
from exporter.objects.records import Record
from exporter.signals.overdue.rhythm import Rhythm
from exporter.state.timing.cadence import Cadence
from exporter.state.timing.duty import is_running, owes_work
from exporter.state.timing.time_fields import Role, Source, TimeField
from exporter.state.timing.words import CHORES, RUNS
from exporter.state.verdict import State

# A schedule names its times, so it needs less patience than a heartbeat: by then it has missed two runs in a row.
SCHEDULE_PERIODS = 3
# A rhythm counts once it has been kept for this share of `overdue_after`. A burst of retries is shorter.
_PROVEN_AFTER = 0.25
# Each object has its own pace for these: a run by whatever asks for it, a renewal by the length of its lease.
_OWN_PACE = RUNS | CHORES | {"renew"}
_DEADLINE, _PAUSED = Role.DEADLINE, State.PAUSED


class Due(Struct, frozen=True, gc=False):
    """When a piece of work is expected, and from when its absence means something. Both are epoch seconds."""

    at: float
    overdue_from: float

    @property
    def late_from(self) -> float:
        """Half way there. Objects that stopped together are all late by the time that the first is overdue."""
        return (self.at + self.overdue_from) / 2


class TimerNote(Struct, omit_defaults=True):
    """What a `Timer` has been seen to do. The field's value is not in it."""

    moved_at: float = 0.0
    has_moved: bool = False
    touched_at: float = 0.0
    gaps: tuple[float, ...] = ()
    kept_for: float = 0.0
    period: float = 0.0
    owed_since: float = 0.0
    resumed_at: float = 0.0
    is_outdated: bool = False


class Timer(Struct, gc=False):
    """One time field of one object: its value, what it has been seen to do, and so when it should next move."""

    field: TimeField
    cadence: Cadence
    value: float
    # When the value was seen to change. 0 while it is the one that a list showed.
    moved_at: float = 0.0
    # Whether it was seen with an earlier value.
    has_moved: bool = False
    # When the object's spec or metadata was last seen to change.
    touched_at: float = 0.0
    # The hash of the rest of the status at that moment.
    content: int = 0
    rhythm: Rhythm | None = None
    # The pace that it has been seen to keep since the last edit, or 0.
    period: float = 0.0
    # The status shows that the work is under way, or done.
    is_taken_up: bool = False
    # A deadline that was set under a slower schedule than the spec now has.
    is_outdated: bool = False
    is_owed: bool = True
    was_owed_since_move: bool = True
    was_paused: bool = False
    # When the object last came to owe the work again, and when that was because a pause ended.
    owed_since: float = 0.0
    resumed_at: float = 0.0
    due: Due | None = None

    def move(self, value: float, now: float, content: int, limits: Thresholds, *, witnessed: bool) -> None:
        gap = value - self.value
        if self.field.role is not _DEADLINE and witnessed and self.moved_at:
            if not self.was_owed_since_move:
                # An operator polls an object that is on its way, and rightly stops once it is there.
                self.forget_rhythm()
            # A time that moves only along with the content may mean "last changed".
            elif gap > 0 and (content == self.content or self.field.records_rounds):
                self._learn(gap, limits)
        self.has_moved, self.is_outdated = bool(self.value), False
        self.value, self.content, self.was_owed_since_move = value, content, self.is_owed
        self.moved_at = now if witnessed else 0.0

    def _learn(self, gap: float, limits: Thresholds) -> None:
        # Runs that its own spec does not ask for may come from a schedule elsewhere, which is free to end.
        if self.cadence.set_by or self.field.source is not Source.NAME or not self.field.work & RUNS:
            rhythm = self.rhythm = self.rhythm or Rhythm()
            rhythm.add(gap)
            self.period = rhythm.period() if rhythm.kept_for >= limits.overdue_after * _PROVEN_AFTER else 0.0

    def change_cadence(self, cadence: Cadence, now: float) -> None:
        if self.field.role is _DEADLINE and cadence != self.cadence:
            # A deadline further off than the old schedule allowed has another reason, such as a start date.
            is_too_late = now + cadence.period < self.value <= now + self.cadence.period
            self.is_outdated = is_too_late and cadence.is_schedule and cadence.is_certain
        self.cadence = cadence

    def forget_rhythm(self) -> None:
        self.rhythm, self.period = None, 0.0

    def follow_state(self, record: Record, now: float) -> None:
        verdict = record.verdict
        # A finished object with an owner is one run, which may carry a copy of its owner's schedule.
        is_owed = owes_work(verdict, self.field, self.cadence) and not (record.had_finished and record.owner_links)
        if is_owed and not self.is_owed:
            self.owed_since = now
            if self.was_paused:
                self.resumed_at, self.was_paused = now, False
        elif not is_owed and verdict.state is _PAUSED:
            self.was_paused = True
            self.forget_rhythm()
        self.is_owed = is_owed
        self.was_owed_since_move |= is_owed

    def reckon(self, record: Record, limits: Thresholds) -> None:
        """Sets `due`, to None where nothing is owed or nothing proves a pace."""
        if not self.is_owed or self.is_taken_up:
            self.due = None
        elif self.field.role is _DEADLINE:
            self.due = self._deadline(record, limits)
        else:
            self.due = self._next_beat(record, limits)

    def due_like_siblings(self, record: Record, period: float, limits: Thresholds) -> Due | None:
        """For a heartbeat that has not moved in sight, where its siblings' heartbeats keep this pace."""
        cadence, period = self.cadence, max(period, self.cadence.period)
        has_unknown_pace = not cadence.period if cadence.set_by else bool(cadence.period or self.field.work & _OWN_PACE)
        if cadence.off_by or has_unknown_pace or not self._moved_by_itself(record, period):
            return None
        if self.value < self.touched_at + period / 2:
            return None
        return self._after(period, limits.overdue_periods)

    def _deadline(self, record: Record, limits: Thresholds) -> Due | None:
        cadence, at = self.cadence, max(self.value, self.owed_since)
        if cadence.off_by:
            return None
        changed_at = max(record.edited_at if _was_edited(record) else 0.0, self.resumed_at)
        if changed_at > self.moved_at:
            # The promise may be older than the edit, which may have taken the schedule away or made it slower.
            if not cadence.set_by and self.field.source is not Source.PROFILE and not self.field.work <= {"renew"}:
                return None
            if self.is_outdated:
                periods = limits.overdue_periods if cadence.waits_for_last_run else SCHEDULE_PERIODS
                since = max(changed_at, self.owed_since)
                return Due(since + cadence.period, since + cadence.period * periods)
            at = max(at, changed_at + cadence.period)
        is_held_up = cadence.waits_for_last_run or is_running(record.verdict)
        return Due(at, at + cadence.period * limits.overdue_periods if is_held_up else at)

    def _next_beat(self, record: Record, limits: Thresholds) -> Due | None:
        cadence, periods = self.cadence, limits.overdue_periods
        if self.period:
            # A schedule for office hours keeps a fast pace all day, and rests at night.
            is_declared = cadence.is_certain or cadence.is_schedule
            return self._after(max(self.period, cadence.period) if is_declared else self.period, periods)
        if not cadence.is_certain or (_was_edited(record) and not self._moved_by_itself(record, cadence.period)):
            return None
        if cadence.is_schedule and not (cadence.waits_for_last_run or is_running(record.verdict)):
            periods = min(periods, SCHEDULE_PERIODS)
        return self._after(cadence.period, periods)

    def _after(self, period: float, periods: int) -> Due:
        # A time that lags behind the clock, and still moves, has not stopped.
        last = max(self.value, self.moved_at if self.has_moved else 0.0, self.owed_since)
        return Due(last + period, last + period * periods)

    def _moved_by_itself(self, record: Record, period: float) -> bool:
        """Whether it moved under the present spec, and not just in answer to the edit, which may have stopped it."""
        if _was_edited(record):
            return self.value > record.edited_at + period / 2
        return not math.isclose(self.value, record.created_at, rel_tol=0, abs_tol=period / 2)

    def note(self) -> TimerNote:
        rhythm = self.rhythm or Rhythm()
        return TimerNote(
            self.moved_at,
            self.has_moved,
            self.touched_at,
            tuple(array("f", rhythm.gaps)),
            rhythm.kept_for,
            self.period,
            self.owed_since,
            self.resumed_at,
            self.is_outdated and not self.is_taken_up,
        )

    def restore(self, note: TimerNote, may_have_moved_at: float) -> None:
        self.moved_at = max(self.moved_at, note.moved_at, may_have_moved_at)
        self.has_moved |= note.has_moved
        self.touched_at, self.owed_since, self.resumed_at = note.touched_at, note.owed_since, note.resumed_at
        if note.gaps and self.is_owed and not self.cadence.off_by:
            self.rhythm, self.period = Rhythm(array("f", note.gaps).tobytes(), note.kept_for), note.period


def _was_edited(record: Record) -> bool:
    # An edit that only removed a field leaves no time in managedFields.
    return record.edited_at > record.created_at + 1 or (
        record.generation > 1 and record.kind.resource.status_subresource
    )
