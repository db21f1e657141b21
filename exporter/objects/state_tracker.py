"""Keeps each record's state, and since when it has not converged, in step with the object and its children."""

from collections import OrderedDict
from collections.abc import Mapping
from functools import lru_cache

from exporter.objects.facts import ObserverDispatcher
from exporter.objects.records import OwnerLinks, Record
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS, with_children
from exporter.state.verdict import UNCONVERGED, State, Verdict

CHILD_BLIND = Verdict(State.UNKNOWN, "ChildBlind")


@lru_cache(maxsize=4096)
def _bare(state: State, reason: str) -> Verdict:
    return Verdict(state, reason)


def _is_rolling_out(verdict: Verdict) -> bool:
    """A run that is simply running, such as a training job, may rightly take days."""
    return verdict.state in UNCONVERGED and verdict.reason != reasons.RUNNING


class StateTracker:
    def __init__(self, families: Mapping[int, OwnerLinks], audience: ObserverDispatcher) -> None:
        self._families = families
        self._audience = audience
        self._rolling: set[OwnerLinks] = set()

    def update(self, record: Record, own: Verdict, now: float, *, new: bool, began: float | None) -> None:
        """`began` is None for a change seen as it happened; else the best guess at when an unconverged state began."""
        own = _bare(own.state, own.reason)
        if own is record.own_verdict and began is None and not new:
            return
        record.own_verdict = own
        if own.state is not State.TERMINATING:
            record.had_finished = own.state is State.FINISHED
        verdict, child_since = self._with_children(record)
        if not _is_rolling_out(verdict):
            since = None
        elif began is None:
            since = record.unconverged_since or now
        else:
            since = min(began, child_since or now)
        self._set(record, verdict, since, new=new)
        for family in record.owner_links:
            self.child_changed(family, record, now)

    def child_changed(self, family: OwnerLinks, child: Record, now: float) -> None:
        since = child.unconverged_since
        if since is None or child.kind.key not in ROLLOUT_KINDS:
            self.child_left(family, child, now)
            return
        if family.rolling is None:
            family.rolling = OrderedDict()
            self._rolling.add(family)
        joined = child not in family.rolling
        family.rolling[child] = None
        if since < (next(iter(family.rolling)).unconverged_since or now):
            family.rolling.move_to_end(child, last=False)
        self._reconsider(family, now, backdate=joined)

    def child_left(self, family: OwnerLinks, child: Record, now: float) -> None:
        if family.rolling is None or child not in family.rolling:
            return
        del family.rolling[child]
        if not family.rolling:
            family.rolling = None
            self._rolling.discard(family)
        self._reconsider(family, now)

    def coverage_changed(self, now: float) -> None:
        """A stream of workloads went blind, or came back."""
        for family in self._rolling:
            self._reconsider(family, now, backdate=True)

    def _reconsider(self, family: OwnerLinks, now: float, *, backdate: bool = False) -> None:
        owner = family.owner
        if owner is not None:
            verdict, child_since = self._with_children(owner)
            since = owner.unconverged_since or now
            if backdate:
                since = min(since, child_since or now)
            self._set(owner, verdict, since if _is_rolling_out(verdict) else None, new=False)

    def _with_children(self, record: Record) -> tuple[Verdict, float | None]:
        own, family = record.own_verdict, self._families.get(record.uid)
        if family is None or family.rolling is None or not record.kind.custom:
            return own, None
        child = next(iter(family.rolling))
        verdict = with_children(own, child.verdict)
        if child.stream.live:
            return _bare(verdict.state, verdict.reason), child.unconverged_since
        return (own if verdict.state is own.state else CHILD_BLIND), None

    def _set(self, record: Record, verdict: Verdict, since: float | None, *, new: bool) -> None:
        before = None if new else record.verdict.state
        unchanged = before is verdict.state and since == record.unconverged_since
        record.verdict, record.unconverged_since = verdict, since
        if not unchanged:
            for listener in self._audience.judged:
                listener(record, before)
