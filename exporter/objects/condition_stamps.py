"""Learns whether a generation that a kind reports only in its conditions can be trusted to keep up.

Most operators stamp every condition with each new generation. Some do so only when the condition changes, and then an
edit that changes nothing leaves the stamps behind for good. So a lag in them counts only once the kind's operator has
been seen to restamp a condition that did not change, and never again once it has been seen to leave them behind.
"""

from msgspec.structs import replace

from exporter.kube.model import Metadata
from exporter.objects.digest import NO_DIFFERENCE, Difference
from exporter.objects.managers import time_of_spec, time_of_status
from exporter.objects.records import Record
from exporter.objects.times import parse_time
from exporter.state import reasons
from exporter.state.verdict import GenerationSource, State, Verdict

OLD_STAMPS = Verdict(State.UNKNOWN, "OldStamps")

_STAMP = "observedGeneration"


def weigh_stamps(record: Record, metadata: Metadata, verdict: Verdict, write: Difference | None, now: float) -> Verdict:
    """Learns from a version, and returns its verdict without the generation if the kind's stamps are not trusted.

    `write` is how the status differs from the last version's, or None if a list brought this one.
    """
    kind = record.kind
    if kind.restamps_conditions is not False and write is not NO_DIFFERENCE and record.lag_counts:
        is_current = verdict.observed_generation == metadata.generation > 1
        if verdict.reason == reasons.GENERATION_LAG and (write or _has_status_newer_than_spec(metadata, now)):
            kind.restamps_conditions = False
        elif is_current and (_only_restamped(write) if write else _outlasted_the_edit(record, verdict, now)):
            kind.restamps_conditions = True
    if kind.restamps_conditions:
        return verdict
    return OLD_STAMPS if verdict.reason == reasons.GENERATION_LAG else replace(verdict, observed_generation=None)


def _has_status_newer_than_spec(metadata: Metadata, now: float) -> bool:
    edited, written = time_of_spec(metadata.managed_fields, now), time_of_status(metadata.managed_fields, now)
    return edited is not None and written is not None and written > edited


def _only_restamped(write: Difference) -> bool:
    """Whether a write changed nothing in the conditions but their generation, and perhaps their times."""
    fields = [change.field for change in write.fields if "conditions" in change.field.path]
    return any(each.key == _STAMP for each in fields) and all(each.key == _STAMP or each.timelike for each in fields)


def _outlasted_the_edit(record: Record, verdict: Verdict, now: float) -> bool:
    """Whether every condition has the current generation, though the deciding one last changed before that began."""
    since = parse_time(verdict.since, now)
    all_current = verdict.generation_source is GenerationSource.CONDITIONS
    return all_current and since is not None and since < record.edited_at - 1
