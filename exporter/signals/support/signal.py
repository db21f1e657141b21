"""The interface that all signals share, and the choice of suspects."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from operator import itemgetter
from typing import ClassVar, TypeVar

from exporter.objects.facts import Observer
from exporter.objects.index import Index
from exporter.objects.records import Kind
from exporter.signals.support.metrics import Metric, Sample
from exporter.signals.support.policy import Fault, Policy

Suspect = TypeVar("Suspect")

_RANK = itemgetter(1)


class Scrape:
    """One reading of all signals."""

    def __init__(self, now: float, policy: Policy) -> None:
        self.now = now
        self.dropped: Counter[Kind] = Counter()
        self._policy = policy

    def worst(self, ranks: Mapping[Kind, Mapping[Suspect, float]]) -> list[Suspect]:
        """The suspects within the caps; a lower rank is worse. Each kind's worst comes before any kind's second."""
        return [suspect for suspect, _ in self._within_caps(ranks, lambda _: math.inf)]

    def oldest(self, fault: Fault, starts: Mapping[Kind, Mapping[Suspect, float]]) -> list[tuple[Suspect, float]]:
        """The worst of those that have waited long enough to be suspects, with their ages."""
        chosen = self._within_caps(starts, lambda kind: self.now - self._policy.wait_for(fault, kind))
        return [(suspect, self.now - start) for suspect, start in chosen]

    def longest(self, starts: Iterable[float]) -> float:
        return max(self.now - min(starts, default=self.now), 0.0)

    def _within_caps(
        self, ranks: Mapping[Kind, Mapping[Suspect, float]], highest: Callable[[Kind], float]
    ) -> list[tuple[Suspect, float]]:
        caps = self._policy.caps
        entries: list[tuple[int, float, Kind, Suspect]] = []
        for kind, ranked in ranks.items():
            if ranked:
                lowest, suspects = _lowest(ranked, caps.per_kind, highest(kind))
                entries += [(place, rank, kind, suspect) for place, (suspect, rank) in enumerate(lowest)]
                self.dropped[kind] += suspects
        chosen = sorted(entries, key=itemgetter(0, 1))[: caps.in_all]
        self.dropped.subtract(kind for _, _, kind, _ in chosen)
        return [(suspect, rank) for _, rank, _, suspect in chosen]


def _lowest(ranked: Mapping[Suspect, float], count: int, highest: float) -> tuple[list[tuple[Suspect, float]], int]:
    """Of those ranked at most `highest`, the lowest `count`, and how many there are. One pass: it may be a fleet."""
    lowest: list[tuple[Suspect, float]] = []
    bar, too_high = math.nextafter(highest, math.inf), 0
    for suspect, rank in ranked.items():
        if rank < bar:
            lowest.append((suspect, rank))
            if len(lowest) > 2 * count:
                lowest = sorted(lowest, key=_RANK)[:count]
                bar = lowest[-1][1]
        elif rank > highest:
            too_high += 1
    return sorted(lowest, key=_RANK)[:count], len(ranked) - too_high


class Signal(Observer):
    metrics: ClassVar[tuple[Metric, ...]]

    def __init__(self, index: Index, policy: Policy) -> None:
        self.index = index
        self.policy = policy

    def collect(self, scrape: Scrape) -> Iterable[Sample]:
        raise NotImplementedError
