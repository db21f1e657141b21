"""An object's state also depends on its relatives. This combines them into one state.

An owner that says Ready is still rolling out while its Deployment is. And a helper that says it is not ready is only
waiting while its owner is idle, as Knative's helpers are while their Revision has no traffic.
"""

from collections import OrderedDict
from collections.abc import Mapping
from functools import lru_cache

from exporter.objects import regression
from exporter.objects.dispatch import ObserverDispatcher
from exporter.objects.records import OwnerLinks, Record
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS, with_children
from exporter.state.verdict import UNCONVERGED, State, Verdict

# For an owner whose state rests on a child workload that cannot be watched just now.
CHILD_BLIND = Verdict(State.UNKNOWN, "ChildBlind")
_OWNER_IDLE = Verdict(State.PAUSED, "OwnerIdle", waiting=True, idle=True)


def _shared(verdict: Verdict) -> Verdict:
    """The verdict without its time, field and generation, as one instance that all like records share."""
    return _interned(
        verdict.state, verdict.reason, verdict.cause, verdict.points_at_object, verdict.waiting, verdict.idle
    )


@lru_cache(maxsize=4096)
def _interned(state: State, reason: str, cause: str, points_at_object: bool, waiting: bool, idle: bool) -> Verdict:
    return Verdict(state, reason, cause=cause, points_at_object=points_at_object, waiting=waiting, idle=idle)


def _may_be_waiting_for_owner(own: Verdict) -> bool:
    """Not one that reports a fault, or that has not answered an edit."""
    return own.state is State.PROGRESSING and not own.points_at_object and own.reason != reasons.GENERATION_LAG


def _is_rolling_out(verdict: Verdict) -> bool:
    """Unconverged, but not a run that is simply running: a training job may rightly take days."""
    return verdict.state in UNCONVERGED and verdict.reason != reasons.RUNNING


class StateTracker:
    """Keeps each record's `verdict` and `unconverged_since` current, from its own status and its relatives'."""

    def __init__(self, links_by_owner: Mapping[int, OwnerLinks], observers: ObserverDispatcher) -> None:
        self._links_by_owner = links_by_owner
        self._observers = observers
        # The owners that have a child in mid-rollout.
        self._rolling: set[OwnerLinks] = set()

    def update(self, record: Record, own: Verdict, now: float, *, new: bool, began: float | None) -> None:
        """Stores the verdict of a new version's own status.

        `began` is None for a version that a watch delivered. For a listed one, it is the best guess at when it became
        unconverged.
        """
        own = _shared(own)
        if own is record.own_verdict and began is None and not new:
            return
        record.own_verdict = own
        if own.state is not State.TERMINATING:
            record.had_finished = own.state is State.FINISHED
        verdict, child_since = self._with_relatives(record)
        if not _is_rolling_out(verdict):
            since = None
        elif began is None:
            since = record.unconverged_since or now
        else:
            since = min(began, child_since or now)
        self._set(record, verdict, since, now, new=new)
        for links in record.owner_links:
            self.child_changed(links, record, now)

    def redate(self, record: Record, since: float, now: float) -> None:
        self._set(record, record.verdict, since, now, new=False)

    def child_changed(self, links: OwnerLinks, child: Record, now: float) -> None:
        if child.kind.custom:
            self._helper_changed(links, child, is_progressing=_may_be_waiting_for_owner(child.own_verdict))
            return
        since = child.unconverged_since
        if since is None or child.kind.key not in ROLLOUT_KINDS:
            self.child_left(links, child, now)
            return
        if links.rolling_children is None:
            links.rolling_children = OrderedDict()
            self._rolling.add(links)
        joined = child not in links.rolling_children
        links.rolling_children[child] = None
        if since < (next(iter(links.rolling_children)).unconverged_since or now):
            links.rolling_children.move_to_end(child, last=False)
        self._update_owner(links, now, backdate=joined)

    def child_left(self, links: OwnerLinks, child: Record, now: float) -> None:
        if child.kind.custom:
            self._helper_changed(links, child, is_progressing=False)
        if links.rolling_children is None or child not in links.rolling_children:
            return
        del links.rolling_children[child]
        if not links.rolling_children:
            links.rolling_children = None
            self._rolling.discard(links)
        self._update_owner(links, now)

    def workload_watch_changed(self, now: float) -> None:
        """The watch of a kind of workload went down, or came back."""
        for links in self._rolling:
            self._update_owner(links, now, backdate=True)

    def _helper_changed(self, links: OwnerLinks, helper: Record, *, is_progressing: bool) -> None:
        if is_progressing:
            links.progressing_helpers = links.progressing_helpers or set()
            links.progressing_helpers.add(helper)
        elif links.progressing_helpers:
            links.progressing_helpers.discard(helper)

    def _update_owner(self, links: OwnerLinks, now: float, *, backdate: bool = False) -> None:
        if links.owner is not None:
            self._reconsider(links.owner, now, backdate=backdate)

    def _reconsider(self, record: Record, now: float, *, backdate: bool = False) -> None:
        """Works out the verdict again, because a relative's has changed."""
        verdict, child_since = self._with_relatives(record)
        since = record.unconverged_since or now
        if backdate:
            since = min(since, child_since or now)
        self._set(record, verdict, since if _is_rolling_out(verdict) else None, now, new=False)

    def _with_relatives(self, record: Record) -> tuple[Verdict, float | None]:
        """The record's verdict given its owners and its longest-rolling child, and since when that child has rolled."""
        own = record.own_verdict
        if not record.kind.custom:
            return own, None
        if record.owner_links and _may_be_waiting_for_owner(own) and any(each.verdict.idle for each in record.owners):
            return _OWNER_IDLE, None
        links = self._links_by_owner.get(record.uid)
        if links is None or links.rolling_children is None:
            return own, None
        child = next(iter(links.rolling_children))
        verdict = with_children(own, child.verdict)
        if child.stream.live:
            return _shared(verdict), child.unconverged_since
        return (own if verdict.state is own.state else CHILD_BLIND), None

    def _set(self, record: Record, verdict: Verdict, since: float | None, now: float, *, new: bool) -> None:
        before = record.verdict
        unchanged = not new and before.state is verdict.state and since == record.unconverged_since
        if not unchanged and not new and record.kind.custom:
            regression.note_new_state(record, verdict, now)
        record.verdict, record.unconverged_since = verdict, since
        if not unchanged:
            self._observers.judged(record, None if new else before.state)
        if verdict.idle != before.idle and (links := self._links_by_owner.get(record.uid)):
            for helper in list(links.progressing_helpers or ()):
                self._reconsider(helper, now)
