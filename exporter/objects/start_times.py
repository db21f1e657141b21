"""Works out from an object's own timestamps when a lag or a rollout began, where the exporter did not see it begin.

A guess that is too late only delays an alert, and one that is too early fires a false one. So these err late.
"""

from exporter.kube.model import Metadata
from exporter.objects.managers import time_of_field, time_of_spec, time_of_status
from exporter.objects.times import parse_time
from exporter.state.verdict import Verdict

# Well below any alert's threshold, so that a wrong guess cannot fire one.
_LONGEST_DOUBTFUL_LAG = 300.0


def start_of_lag(metadata: Metadata, now: float) -> float:
    """When the edit was made that observedGeneration has not caught up with.

    Removing a field, or scaling, raises the generation and leaves no time in managedFields. So the latest edit that has
    a time is known to be the unanswered one only if no status was written after it.
    """
    entries = metadata.managed_fields
    edited, answered = time_of_spec(entries, now), time_of_status(entries, now)
    if edited is None:
        return now
    if answered is None or edited > answered:
        return edited
    if edited == answered and all(entry.time for entry in entries):
        return max(edited, now - _LONGEST_DOUBTFUL_LAG)
    return now


def start_of_rollout(verdict: Verdict, metadata: Metadata, now: float) -> float:
    """The deciding condition's transition time, else when the deciding field's manager last wrote."""
    if (transition := parse_time(verdict.since, now)) is not None:
        return transition
    if not verdict.field:
        return start_of_lag(metadata, now)
    return time_of_field(metadata.managed_fields, verdict.field, now) or now
