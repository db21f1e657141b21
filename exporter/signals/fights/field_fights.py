"""Field fights: managers that keep undoing one another's writes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from exporter.common.budget import Holding
from exporter.common.expiring_cache import ExpiringCache
from exporter.objects.facts import Observer, Write
from exporter.objects.fields import Field
from exporter.objects.index import Index
from exporter.objects.managers import UNKNOWN_MANAGER
from exporter.objects.memory import Gap, Memory, ObjectMemory
from exporter.objects.records import Kind, Record
from exporter.signals.fights.namesakes import AuditedWrite, Namesakes
from exporter.signals.fights.reverts import Revert, RevertDetector
from exporter.signals.support.metrics import OBJECT, TARGET, Metric, Sample, object_labels, target_labels
from exporter.signals.support.policy import Fault, Policy
from exporter.signals.support.signal import Scrape, Signal

_LABELS = (*OBJECT, *TARGET, "field", "manager", "undone_manager")
RECENT_REVERTS = Metric(
    "reconcile_field_recent_reverts",
    "gauge",
    _LABELS,
    "Writes in the last hour by which a manager restored what a field held before another manager's write.",
)
FIGHT_REVERTS = Metric(
    "reconcile_fight_recent_reverts",
    "gauge",
    _LABELS,
    "One series for each object fought over: the last hour's reverts of its main field, in either direction. "
    "What a person does with kubectl is left out, and so are removals that name no manager.",
)
ACCOUNTS = Metric(
    "reconcile_fight_account_info",
    "gauge",
    (*OBJECT, *TARGET, "account"),
    "Always 1: the two users that the audit log last showed in a fight whose managers do not tell them apart.",
)

HOUR = 3600.0
SERIES_PER_TARGET = 6
MAX_SIDES_PER_TARGET = 32
MAX_TARGETS_PER_KIND = 1000

# The field, the manager that reverted it and the manager whose write was undone.
_Side = tuple[str, str, str]
# For each side, its reverts by the minute in which they happened.
_Fight = dict[_Side, Counter[int]]


class _FightNote(Struct):
    """The last hour of the fight over one object."""

    last_revert_at: float
    # Each side, with its reverts by the minute.
    sides: list[tuple[_Side, dict[int, int]]]
    accounts: tuple[str, str] | None


class FieldFights(Signal):
    """Counts the last hour's reverts on each object, by field and by pair of managers."""

    metrics = (RECENT_REVERTS, FIGHT_REVERTS, ACCOUNTS)

    def __init__(self, index: Index, policy: Policy) -> None:
        super().__init__(index, policy)
        self._reverts = RevertDetector()
        self._fights: defaultdict[Kind, ExpiringCache[Record, _Fight]] = defaultdict(
            lambda: ExpiringCache(HOUR, MAX_TARGETS_PER_KIND, _weigh)
        )
        self._minute = 0
        self._namesakes = Namesakes()
        self._accounts: ExpiringCache[Record, tuple[str, str]] = ExpiringCache(HOUR, MAX_TARGETS_PER_KIND)

    def helpers(self) -> Sequence[Observer]:
        return (self._reverts,)

    def holdings(self) -> Iterable[Holding]:
        return self._accounts, self._namesakes.requests, *self._fights.values()

    def written(self, write: Write) -> None:
        if not write.edits:
            return
        target = write.record
        for revert in self._reverts.undone_by(write):
            field, undone = revert.field, revert.undone_manager
            if undone == UNKNOWN_MANAGER and _is_paused_by(target, field):
                continue
            if self._is_silenced(target, field, write.manager, undone):
                continue
            if revert.is_certain:
                self._count(target, revert, write.at)
            else:
                self._namesakes.doubt(target, revert)

    def audited(self, write: AuditedWrite | None) -> None:
        """Takes in a request from the audit log. None is one that updated nothing."""
        if write is not None:
            self._namesakes.audited(write)

    def tick(self, now: float) -> None:
        for proven in self._namesakes.take_proven(now):
            self._count(proven.target, proven.revert, now)
            self._accounts.put(proven.target, proven.accounts, now)
        self._accounts.expire(now)
        minute, self._minute = self._minute, int(now // 60)
        for fights in self._fights.values():
            fights.expire(now)
            if minute != self._minute:
                for _, fight in fights.items():
                    _forget_before(self._minute - 60, fight)

    def reconfigured(self) -> None:
        for fights in self._fights.values():
            for target, fight in fights.items():
                for side in list(fight):
                    if self._is_silenced(target, target.kind.tree.field_at(side[0]), *side[1:]):
                        del fight[side]

    def forgotten(self, record: Record) -> None:
        self._fights[record.kind].pop(record)
        self._accounts.pop(record)

    def kind_closed(self, kind: Kind) -> None:
        self._fights.pop(kind, None)

    def collect(self, scrape: Scrape) -> Iterator[Sample]:
        totals = {
            target: Counter({side: minutes.total() for side, minutes in fight.items()})
            for fights in self._fights.values()
            for target, fight in fights.items()
            if fight and target.stream.live and target.subject.stream.live
        }
        ranks: defaultdict[Kind, dict[Record, float]] = defaultdict(dict)
        for target, sides in totals.items():
            # By the power of two of its reverts, then by age, so that similar fights do not swap places.
            ranks[target.subject.kind][target] = target.created_at - 1e10 * sides.total().bit_length()
        for target in scrape.worst(ranks, Fault.FIGHT):
            labels, sides = object_labels(target.subject) + target_labels(target), totals[target]
            for side in sorted(sides, key=lambda side: (-sides[side].bit_length(), side))[:SERIES_PER_TARGET]:
                yield RECENT_REVERTS.sample(labels + side, sides[side])
            if (main := _main_side(sides)) is not None:
                yield FIGHT_REVERTS.sample(labels + main[0], main[1])
            for account in sorted(self._accounts.get(target) or ()):
                yield ACCOUNTS.sample((*labels, account), 1)

    def _is_silenced(self, target: Record, field: Field, *managers: str) -> bool:
        return any(self.policy.silences(Fault.FIGHT, target.subject, target, name, field) for name in managers)

    def _count(self, target: Record, revert: Revert, now: float) -> None:
        fights, side = self._fights[target.kind], (revert.field.path, revert.manager, revert.undone_manager)
        fight = fights.get(target) or {}
        if side in fight or len(fight) < MAX_SIDES_PER_TARGET:
            fight.setdefault(side, Counter())[int(revert.at // 60)] += 1
            fights.put(target, fight, now)

    def memories(self) -> Sequence[Memory]:
        return (ObjectMemory("fights", _FightNote, self._fought_over, self._save, self._restore),)

    def _fought_over(self) -> Iterator[Record]:
        return (target for fights in self._fights.values() for target in fights.newest_keys())

    def _save(self, target: Record) -> _FightNote | None:
        fights = self._fights.get(target.kind)
        if fights is None or not (fight := fights.get(target)):
            return None
        sides = [(side, dict(minutes)) for side, minutes in fight.items()]
        return _FightNote(fights.time_of(target), sides, self._accounts.get(target))

    def _restore(self, target: Record, note: _FightNote, gap: Gap) -> None:
        fight = self._fights[target.kind].get(target) or {}
        for side, minutes in note.sides:
            if not self._is_silenced(target, target.kind.tree.field_at(side[0]), *side[1:]):
                # Two processes that ran side by side have counted the same reverts.
                fight[side] = fight.get(side, Counter()) | Counter(minutes)
        _forget_before(int(gap.ended // 60) - 60, fight)
        self._fights[target.kind].put_as_oldest(target, fight, note.last_revert_at)
        if note.accounts is not None:
            self._accounts.put_as_oldest(target, note.accounts, note.last_revert_at)


def _weigh(fight: _Fight) -> int:
    return 230 + 350 * len(fight) + 70 * sum(map(len, fight.values()))


def _forget_before(minute: int, fight: _Fight) -> None:
    for side, minutes in list(fight.items()):
        for old in [old for old in minutes if old < minute]:
            del minutes[old]
        if not minutes:
            del fight[side]


def _is_paused_by(record: Record, field: Field) -> bool:
    """Whether this field pauses the object. To pause, resume by a removal and pause again is no fight."""
    return record.intent is not None and ".".join(record.intent.paused_by) == field.path


def _counts_as_fighting(side: _Side) -> bool:
    """Whether a side's reverts count towards the alert.

    Not kubectl's: a person who tries an edit again is not a controller. And not removals, which name no manager: one
    writer who switches a field on and off looks just the same.
    """
    _, manager, _ = side
    return manager != UNKNOWN_MANAGER and not manager.startswith("kubectl")


def _main_side(sides: Counter[_Side]) -> tuple[_Side, int] | None:
    """The side by which an alert names the fight, and the reverts of that field in both directions.

    Among near equals it goes by name, so that it stays the same over time and on every replica of the exporter.
    """
    counted = {side: count for side, count in sides.items() if _counts_as_fighting(side)}
    by_field: Counter[str] = Counter()
    for (field, _, _), count in counted.items():
        by_field[field] += count
    most = max(by_field.values(), default=0)
    rivals = [side for side in counted if by_field[side[0]] * 2 > most]
    if not rivals:
        return None
    main = min(rivals, key=lambda side: (side[0], counted[side] * 4 < most, side))
    return main, by_field[main[0]]
