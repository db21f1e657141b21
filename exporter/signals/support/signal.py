"""The interface that all signals share, and the choice of suspects."""

import heapq
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import ClassVar, TypeVar

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals.support.metrics import Metric, Sample
from exporter.signals.support.policy import Fault, Policy

Suspect = TypeVar("Suspect")


class Scrape:
    """One reading of all signals."""

    def __init__(self, now: float, policy: Policy) -> None:
        self.now = now
        self.dropped: Counter[Kind] = Counter()
        self._policy = policy

    def worst(self, ranks: Mapping[Kind, Mapping[Suspect, float]]) -> list[Suspect]:
        """The suspects within the caps; a lower rank is worse. Each kind's worst comes before any kind's second."""
        return [suspect for suspect, _ in self._within_caps(ranks)]

    def oldest(self, fault: Fault, starts: Mapping[Kind, Mapping[Suspect, float]]) -> list[tuple[Suspect, float]]:
        """The worst of those that have waited long enough to be suspects, with their ages."""
        due = {}
        for kind, started in starts.items():
            if started:
                latest = self.now - self._policy.wait_for(fault, kind)
                due[kind] = {suspect: start for suspect, start in started.items() if start <= latest}
        return [(suspect, self.now - start) for suspect, start in self._within_caps(due)]

    def longest(self, starts: Iterable[float]) -> float:
        return max(self.now - min(starts, default=self.now), 0.0)

    def _within_caps(self, ranks: Mapping[Kind, Mapping[Suspect, float]]) -> list[tuple[Suspect, float]]:
        caps = self._policy.caps
        entries = [
            (place, ranked[suspect], kind, suspect)
            for kind, ranked in ranks.items()
            for place, suspect in enumerate(heapq.nsmallest(caps.per_kind, ranked, key=ranked.__getitem__))
        ]
        chosen = sorted(entries, key=lambda entry: entry[:2])[: caps.in_all]
        self.dropped.update({kind: len(ranked) for kind, ranked in ranks.items()})
        self.dropped.subtract(kind for _, _, kind, _ in chosen)
        return [(suspect, rank) for _, rank, _, suspect in chosen]


class Signal(Observer):
    metrics: ClassVar[tuple[Metric, ...]]

    def __init__(self, index: Index, policy: Policy) -> None:
        self.index = index
        self.policy = policy

    def collect(self, scrape: Scrape) -> Iterable[Sample]:
        raise NotImplementedError
