"""Finds the owner of a child that has no ownerReferences: the one custom resource that names it.

An index from names to resources would cost more memory than the records. So this searches, within a budget, and only
for objects that something like an operator wrote.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from exporter.objects.managers import Roles, is_tool, sounds_like_operator
from exporter.objects.mentions import mention_of
from exporter.objects.ownership import Ownership
from exporter.objects.records import LEASE, POD, Kind, Record

RECORDS_SEARCHED_PER_SECOND = 1_000_000
MAX_WAITING = 20_000
# A new child can arrive before the version of its owner that names it, or before the owner's first status.
_SECOND_LOOK_AFTER = 5.0


class OwnerSearch:
    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        # For each manager that could be an operator, how many objects of which custom kinds it has written to.
        self._kinds_of: defaultdict[str, Counter[Kind]] = defaultdict(Counter)
        # A plain dict walks past every entry that was taken from its front.
        self._waiting: OrderedDict[Record, float] = OrderedDict()
        self._budget = float(RECORDS_SEARCHED_PER_SECOND)
        self._refilled_at = 0.0

    def roles_changed(self, record: Record, before: Roles, after: Roles) -> None:
        if not record.kind.custom or before is after:
            return
        for manager in _possible_operators(after):
            self._kinds_of[manager][record.kind] += 1
        for manager in _possible_operators(before):
            kinds = self._kinds_of[manager]
            kinds[record.kind] -= 1
            if not kinds[record.kind]:
                del kinds[record.kind]
            if not kinds:
                del self._kinds_of[manager]

    def look_now(self, child: Record, now: float) -> None:
        """With the budget spent, the child keeps the owner that it has."""
        authors = _operator_like_authors(child)
        if authors and self._budget > 0:
            self._ownership.assign(child, self._only_owner(child, authors), now)

    def look_later(self, child: Record, now: float) -> None:
        if len(self._waiting) < MAX_WAITING and _operator_like_authors(child):
            self._waiting.setdefault(child, now + _SECOND_LOOK_AFTER)

    def forget(self, record: Record) -> None:
        self._waiting.pop(record, None)
        self.roles_changed(record, record.roles, Roles())

    def tick(self, now: float, *, lists_running: bool) -> None:
        earned = (now - self._refilled_at) * RECORDS_SEARCHED_PER_SECOND
        self._budget, self._refilled_at = min(self._budget + earned, RECORDS_SEARCHED_PER_SECOND), now
        # Half is kept back for changes as they happen.
        while self._waiting and not lists_running and self._budget > RECORDS_SEARCHED_PER_SECOND / 2:
            child, due = next(iter(self._waiting.items()))
            if due > now:
                break
            del self._waiting[child]
            self.look_now(child, now)

    def _only_owner(self, child: Record, authors: frozenset[str]) -> Record | None:
        mention = mention_of(child.name)
        found = []
        for kind in {kind for author in authors for kind in self._kinds_of.get(author, ())}:
            self._budget -= kind.size
            for stream in kind.streams.values():
                for names in stream.namespaces.values():
                    found += [record for record in names.values() if mention in record.mentions]
        found = [
            owner for owner in found if owner is not child and not authors.isdisjoint(_possible_operators(owner.roles))
        ]
        return found[0] if len(found) == 1 else None


def _operator_like_authors(child: Record) -> frozenset[str]:
    if child.has_owner_references or child.kind.key in (POD, LEASE):
        return frozenset()
    return _possible_makers(child.roles)


@lru_cache(maxsize=4096)
def _possible_makers(roles: Roles) -> frozenset[str]:
    return _without_tools(roles.authors or roles.everyone - roles.status_writers)


@lru_cache(maxsize=4096)
def _possible_operators(roles: Roles) -> frozenset[str]:
    """Whoever merely applied a resource also applied the things that it refers to, and is not their operator."""
    managers = roles.status_writers | (roles.everyone - roles.authors) | roles.finalizers
    if not roles.status_writers:
        managers |= set(filter(sounds_like_operator, roles.authors))
    return _without_tools(managers)


def _without_tools(managers: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in managers if not is_tool(name))
