"""When something began that nobody saw begin. A guess may be too late, and must not be too early."""

from exporter.kube.model import Metadata
from exporter.objects.managers import time_of_content, time_of_field, time_of_status
from exporter.objects.times import moment
from exporter.state.verdict import Verdict

# Well below any alert's threshold, so that a wrong guess cannot fire one.
_LONGEST_DOUBTFUL_LAG = 300.0


def start_of_lag(metadata: Metadata, now: float) -> float:
    """Removing a field, or scaling, raises the generation and leaves no time.

    So the latest edit with a time is known to be unanswered only if no status was written after it.
    """
    entries = metadata.managed_fields
    edited, answered = time_of_content(entries, now), time_of_status(entries, now)
    if edited is None:
        return now
    if answered is None or edited > answered:
        return edited
    if edited == answered and all(entry.time for entry in entries):
        return max(edited, now - _LONGEST_DOUBTFUL_LAG)
    return now


def start_of_rollout(verdict: Verdict, metadata: Metadata, now: float) -> float:
    if (transition := moment(verdict.since, now)) is not None:
        return transition
    if not verdict.field:
        return start_of_lag(metadata, now)
    return time_of_field(metadata.managed_fields, verdict.field, now) or now
