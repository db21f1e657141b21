"""The base class of all signals, and how a signal chooses which objects get series of their own.

Series must grow with problems and not with objects. So only a *suspect*, an object that misbehaves, gets any, and only
the worst suspects within the config's caps.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import ClassVar

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind, Record
from exporter.signals.support.caps import Candidate, Outline, Suspect, choose
from exporter.signals.support.metrics import Metric, Sample
from exporter.signals.support.policy import Fault, Policy, record_in


class Scrape:
    """One round of `collect` over all signals: its time, and the methods that choose suspects within the caps."""

    def __init__(self, now: float, policy: Policy) -> None:
        self.now = now
        # For each kind, how many suspects the caps have kept out so far.
        self.dropped: Counter[Kind] = Counter()
        # For each signal collected so far, whether it works.
        self.signals_up: dict[str, bool] = {}
        # The kinds whose operator has left a change unanswered for too long, and has answered none since. The
        # watch-freshness signal fills it in, for the signals that are collected after it.
        self.deaf_kinds: set[Kind] = set()
        # The objects that have been given series so far.
        self.subjects: set[Record] = set()
        self._policy = policy

    def worst(self, ranks: Mapping[Kind, Mapping[Suspect, float]], fault: Fault | None = None) -> list[Suspect]:
        """The suspects that fit within the caps. The lowest rank is the worst, so negate a count or a size.

        The slots are shared among kinds and namespaces: see caps.py. Objects that are silenced for `fault` get none.
        """
        ranks = {kind: self._unsilenced(fault, kind, ranked) for kind, ranked in ranks.items()}
        return [each.suspect for each in self._choose(ranks, lambda _: math.inf)]

    def oldest(
        self,
        fault: Fault,
        starts: Mapping[Kind, Mapping[Suspect, float]],
        priority: Callable[[Suspect], int] | None = None,
        outlines: Mapping[Kind, Outline] | None = None,
    ) -> list[tuple[Suspect, float]]:
        """The same for suspects ranked by when their trouble began, each with its age in seconds.

        Those younger than 30 s, or than the config's `patience` for this fault, are left out. A lower `priority`
        comes before any age; on a large kind that has no `Outline`, it is asked about every suspect.
        """
        policy = self._policy
        starts = {
            kind: policy.past_their_wait(fault, kind, policy.not_annotated(fault, kind, times), self.now)
            for kind, times in starts.items()
        }
        chosen = self._choose(starts, lambda kind: self.now - self._policy.wait_for(fault, kind), priority, outlines)
        return [(each.suspect, self.now - each.rank) for each in chosen]

    def longest(self, starts: Iterable[float]) -> float:
        """The age of the earliest of these times, or 0 if there are none."""
        return max(self.now - min(starts, default=self.now), 0.0)

    def _unsilenced(self, fault: Fault | None, kind: Kind, ranked: Mapping[Suspect, float]) -> Mapping[Suspect, float]:
        """A signal may have gathered these before the config's silence was added, or the object got its label."""
        ranked = self._policy.not_annotated(fault, kind, ranked)
        if fault is None or not self._policy.configured_silences:
            return ranked
        return {
            suspect: rank
            for suspect, rank in ranked.items()
            if not ((record := record_in(suspect)) and self._policy.silences(fault, record.subject, record))
        }

    def _choose(
        self,
        ranks: Mapping[Kind, Mapping[Suspect, float]],
        highest_rank: Callable[[Kind], float],
        priority: Callable[[Suspect], int] | None = None,
        outlines: Mapping[Kind, Outline] | None = None,
    ) -> list[Candidate[Suspect]]:
        chosen, dropped = choose(ranks, self._policy.caps, highest_rank, priority, outlines)
        self.dropped.update(dropped)
        self.subjects.update(record.subject for each in chosen if (record := record_in(each.suspect)))
        return chosen


class Signal(Observer):
    """An observer of the index that exports metrics. It keeps its state in the hooks, and reports it in `collect`."""

    # Every metric that `collect` can yield.
    metrics: ClassVar[tuple[Metric, ...]]

    def __init__(self, index: Index, policy: Policy) -> None:
        self.index = index
        self.policy = policy

    def collect(self, scrape: Scrape) -> Iterable[Sample]:
        """The current samples. It must change no state: any number of scrapers, and the page, call it at any time."""
        raise NotImplementedError
