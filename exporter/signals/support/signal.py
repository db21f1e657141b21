"""The base class of all signals, and how a signal chooses which objects get series of their own.

Series must grow with problems and not with objects. So only a *suspect*, an object that misbehaves, gets any, and only
the worst suspects within the config's caps.
"""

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
    """One round of `collect` over all signals: its time, and the methods that choose suspects within the caps."""

    def __init__(self, now: float, policy: Policy) -> None:
        self.now = now
        # For each kind, how many suspects the caps have kept out so far.
        self.dropped: Counter[Kind] = Counter()
        # For each signal collected so far, whether it works.
        self.signals_up: dict[str, bool] = {}
        self._policy = policy

    def worst(self, ranks: Mapping[Kind, Mapping[Suspect, float]]) -> list[Suspect]:
        """The suspects that fit within the caps. The lowest rank is the worst, so negate a count or a size.

        Each kind's worst is taken before any kind's second worst.
        """
        return [suspect for suspect, _ in self._within_caps(ranks, lambda _: math.inf)]

    def oldest(self, fault: Fault, starts: Mapping[Kind, Mapping[Suspect, float]]) -> list[tuple[Suspect, float]]:
        """The same for suspects ranked by when their trouble began, each with its age in seconds.

        Those younger than 30 s, or than the config's `patience` for this fault, are left out.
        """
        chosen = self._within_caps(starts, lambda kind: self.now - self._policy.wait_for(fault, kind))
        return [(suspect, self.now - start) for suspect, start in chosen]

    def longest(self, starts: Iterable[float]) -> float:
        """The age of the earliest of these times, or 0 if there are none."""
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
    """Of those ranked at most `highest`: the lowest `count`, and how many there are. It sorts only a few of them."""
    lowest: list[tuple[Suspect, float]] = []
    # Only a rank below `bar` can still be among the lowest.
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
    """An observer of the index that exports metrics. It keeps its state in the hooks, and reports it in `collect`."""

    # Every metric that `collect` can yield.
    metrics: ClassVar[tuple[Metric, ...]]

    def __init__(self, index: Index, policy: Policy) -> None:
        self.index = index
        self.policy = policy

    def collect(self, scrape: Scrape) -> Iterable[Sample]:
        """The current samples. It must change no state: any number of scrapers, and the page, call it at any time."""
        raise NotImplementedError
