"""Decides whether an object, in its present state, still owes the work that one of its status times stands for."""

from collections.abc import Mapping
from typing import Any

from exporter.state import reasons
from exporter.state.timing.cadence import Cadence
from exporter.state.timing.time_fields import Role, TimeField
from exporter.state.timing.words import CHORES
from exporter.state.verdict import State, Verdict

# The keys under which a status lists the runs that are going on, as a CronJob's does.
ACTIVE_RUNS = ("active", "activeJobs", "activeRuns")

_CONVERGED, _UNKNOWN = State.CONVERGED, State.UNKNOWN


def owes_work(verdict: Verdict, field: TimeField, cadence: Cadence) -> bool:
    """False for an object that rests, and for one that is unconverged: that is a stuck rollout, and maybe a typo."""
    state = verdict.state
    if state is _CONVERGED or state is _UNKNOWN:
        return not verdict.idle
    if verdict.waiting:
        return verdict.reason == reasons.AWAITING_SCHEDULE
    # A schedule whose status describes its latest run reads as finished, or as running.
    is_like_a_run = state is State.FINISHED or is_running(verdict)
    return is_like_a_run and cadence.is_schedule and (field.role is Role.DEADLINE or "schedule" in field.work)


def is_running(verdict: Verdict) -> bool:
    return verdict.reason == reasons.RUNNING and verdict.state is State.PROGRESSING


def is_taken_up(field: TimeField, times: Mapping[TimeField, float], status: Mapping[str, Any]) -> bool:
    """Whether the rest of the status shows that the work which is due has been started, or done."""
    for key in ACTIVE_RUNS:
        if key in status and status[key] and type(status[key]) in (list, int):
            return True
    value = times[field]
    for other, at in times.items():
        if field.role is Role.HEARTBEAT:
            if other.role is Role.START and at > value and other.work == field.work:
                return True
        elif other.role is not Role.DEADLINE and at >= value and (other.work == field.work or other.work <= CHORES):
            return True
    return False
