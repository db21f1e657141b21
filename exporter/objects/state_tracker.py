"""An owner that says Ready is still rolling out while its Deployment is. This combines the two into one state."""

from collections import OrderedDict
from collections.abc import Mapping
from functools import lru_cache

from exporter.objects.dispatch import ObserverDispatcher
from exporter.objects.records import OwnerLinks, Record
from exporter.state import reasons
from exporter.state.judge import ROLLOUT_KINDS, with_children
from exporter.state.verdict import UNCONVERGED, State, Verdict

# For an owner whose state rests on a child workload that cannot be watched just now.
CHILD_BLIND = Verdict(State.UNKNOWN, "ChildBlind")


@lru_cache(maxsize=4096)
def _shared_verdict(state: State, reason: str) -> Verdict:
    """One verdict that all records with this state and reason share, to save memory."""
    return Verdict(state, reason)


def _is_rolling_out(verdict: Verdict) -> bool:
    """Unconverged, but not a run that is simply running: a training job may rightly take days."""
    return verdict.state in UNCONVERGED and verdict.reason != reasons.RUNNING


class StateTracker:
    """Keeps each record's `verdict` and `unconverged_since` current, from its own status and its children's."""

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
        own = _shared_verdict(own.state, own.reason)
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
        for links in record.owner_links:
            self.child_changed(links, record, now)

    def child_changed(self, links: OwnerLinks, child: Record, now: float) -> None:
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

    def _update_owner(self, links: OwnerLinks, now: float, *, backdate: bool = False) -> None:
        owner = links.owner
        if owner is not None:
            verdict, child_since = self._with_children(owner)
            since = owner.unconverged_since or now
            if backdate:
                since = min(since, child_since or now)
            self._set(owner, verdict, since if _is_rolling_out(verdict) else None, new=False)

    def _with_children(self, record: Record) -> tuple[Verdict, float | None]:
        """The record's verdict given its longest-rolling child, and since when that child has been rolling out."""
        own, links = record.own_verdict, self._links_by_owner.get(record.uid)
        if links is None or links.rolling_children is None or not record.kind.custom:
            return own, None
        child = next(iter(links.rolling_children))
        verdict = with_children(own, child.verdict)
        if child.stream.live:
            return _shared_verdict(verdict.state, verdict.reason), child.unconverged_since
        return (own if verdict.state is own.state else CHILD_BLIND), None

    def _set(self, record: Record, verdict: Verdict, since: float | None, *, new: bool) -> None:
        before = None if new else record.verdict.state
        unchanged = before is verdict.state and since == record.unconverged_since
        record.verdict, record.unconverged_since = verdict, since
        if not unchanged:
            self._observers.judged(record, before)
