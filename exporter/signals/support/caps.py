"""Chooses the suspects that get series when there are more than the caps allow.

Twenty old failures in a sandbox must not hide one in production. So the slots go round: each kind gets one before any
gets a second, and within a kind each namespace does.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Mapping, Sequence
from heapq import nsmallest
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from exporter.config.suspects import Caps
from exporter.objects.records import Kind, Record
from exporter.signals.support.policy import namespace_of
from exporter.signals.support.sorted_times import SortedTimes

Suspect = TypeVar("Suspect")

_RANK = itemgetter(1)


class Candidate(NamedTuple, Generic[Suspect]):
    """A suspect and how bad it is. Lower is worse, first by priority and then by rank."""

    priority: int
    rank: float
    suspect: Suspect


class Outline(NamedTuple):
    """A promise about a priority, which spares a look at each of a kind's suspects.

    But for the `exceptions`, it depends on the rank alone: it is one value, or a lower one for a range of ranks that
    starts just after one of the `steps`.
    """

    exceptions: Collection[Record] = ()
    steps: Sequence[float] = ()


class _KindQueue(Generic[Suspect]):
    """One kind's suspects that could still get a slot, by namespace and worst first."""

    def __init__(self, by_namespace: Mapping[str, list[Candidate[Suspect]]], caps: Caps) -> None:
        worst = nsmallest(caps.in_all, by_namespace, key=lambda namespace: by_namespace[namespace][0][:2])
        self._waiting = {namespace: deque(by_namespace[namespace]) for namespace in worst}
        self._taken: Counter[str] = Counter()

    def __bool__(self) -> bool:
        return bool(self._waiting)

    def take(self, taken_in_all: Counter[str]) -> Candidate[Suspect]:
        """The next suspect. Among equals it prefers a namespace that has fewer slots in the other kinds."""

        def order(namespace: str) -> tuple[int, int, int, float]:
            first = self._waiting[namespace][0]
            return self._taken[namespace], first.priority, taken_in_all[namespace], first.rank

        namespace = min(self._waiting, key=order)
        self._taken[namespace] += 1
        taken_in_all[namespace] += 1
        candidate = self._waiting[namespace].popleft()
        if not self._waiting[namespace]:
            del self._waiting[namespace]
        return candidate


def choose(
    ranks: Mapping[Kind, Mapping[Suspect, float]],
    caps: Caps,
    highest_rank: Callable[[Kind], float],
    priority: Callable[[Suspect], int] | None,
    outlines: Mapping[Kind, Outline] | None = None,
) -> tuple[list[Candidate[Suspect]], Counter[Kind]]:
    """Of those ranked at most `highest_rank`: the ones that get a slot, and for each kind how many get none."""
    queues: dict[Kind, _KindQueue[Suspect]] = {}
    dropped: Counter[Kind] = Counter()
    for kind, ranked in ranks.items():
        if not ranked:
            continue
        highest, outline = highest_rank(kind), (outlines or {}).get(kind) if priority else Outline()
        if isinstance(ranked, SortedTimes) and outline is not None:
            shortlist: Mapping[Any, float] = ranked.shortlist(caps.per_kind, highest, *outline)
            by_namespace, _ = _worst_by_namespace(shortlist, caps.per_kind, highest, priority)
            dropped[kind] = ranked.count_until(highest)
        else:
            by_namespace, dropped[kind] = _worst_by_namespace(ranked, caps.per_kind, highest, priority)
        queues[kind] = _KindQueue(by_namespace, caps)
    chosen: list[Candidate[Suspect]] = []
    taken: Counter[str] = Counter()
    for _ in range(caps.per_kind):
        turn = [(kind, queue.take(taken)) for kind, queue in queues.items() if queue]
        for kind, candidate in sorted(turn, key=lambda each: each[1][:2])[: caps.in_all - len(chosen)]:
            chosen.append(candidate)
            dropped[kind] -= 1
        if not turn or len(chosen) == caps.in_all:
            break
    return chosen, dropped


def _worst_by_namespace(
    ranked: Mapping[Suspect, float], count: int, highest: float, priority: Callable[[Suspect], int] | None
) -> tuple[dict[str, list[Candidate[Suspect]]], int]:
    """Each namespace's worst `count`, and the number of suspects in all."""
    groups: defaultdict[tuple[str, int], list[tuple[Suspect, float]]] = defaultdict(list)
    for entry in ranked.items():
        suspect, rank = entry
        if rank <= highest:
            namespace = suspect.namespace if isinstance(suspect, Record) else namespace_of(suspect)
            groups[namespace, priority(suspect) if priority else 0].append(entry)
    by_namespace: defaultdict[str, list[Candidate[Suspect]]] = defaultdict(list)
    for (namespace, level), entries in sorted(groups.items(), key=lambda group: group[0]):
        worst = sorted(entries, key=_RANK)[: count - len(by_namespace[namespace])]
        by_namespace[namespace] += [Candidate(level, rank, suspect) for suspect, rank in worst]
    return by_namespace, sum(map(len, groups.values()))
