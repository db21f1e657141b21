"""Tells an object that broke with no edit from one that has never converged since its last edit."""

from exporter.objects.records import Record, Regression
from exporter.objects.times import parse_time
from exporter.state import reasons
from exporter.state.verdict import UNCONVERGED, State, Verdict

# Just after an edit, "converged" may still describe the spec from before it. This is how long until it can be
# believed: for an object that reports its generation, and for one that does not.
_SETTLED_WITH_GENERATION = 10.0
_SETTLED_WITHOUT = 600.0
# A first rollout's condition can turn false some time after the edit, at a deadline. Those come sooner than this.
_PAST_ANY_DEADLINE = 3600.0


def note_new_state(record: Record, verdict: Verdict, now: float) -> None:
    """Updates `record.regression` for a state that is about to replace the record's current one."""
    if verdict.state not in UNCONVERGED and verdict.state is not State.UNKNOWN:
        record.regression = None
    elif record.verdict.state is State.CONVERGED and _has_settled(record, verdict, now):
        record.regression = Regression.WITNESSED


def note_version(record: Record, own: Verdict, now: float, *, new: bool) -> None:
    """Updates `record.regression` from what a version's own times say."""
    since = parse_time(own.since, now)
    if new:
        # A typo does not become a regression because a restarted operator wrote the condition anew.
        if since and since - record.edited_at > _PAST_ANY_DEADLINE and not own.points_at_object:
            record.regression = Regression.BY_ITS_TIMES
    elif since and since > (record.unconverged_since or now):
        # This operator moves the time at each retry, as Flux does, so the time proved nothing.
        record.regression = None


def _has_settled(record: Record, verdict: Verdict, now: float) -> bool:
    # An operator may say Ready at once and only then make the Deployment, whose first rollout is no regression.
    # Or it may say Ready before it has checked the spec.
    is_unedited = record.edited_at == record.created_at
    if is_unedited and verdict.reason != reasons.CHILD_ROLLOUT and not verdict.points_at_object:
        return True
    is_current = record.observed_generation is not None or is_unedited
    return now - record.edited_at > (_SETTLED_WITH_GENERATION if is_current else _SETTLED_WITHOUT)
