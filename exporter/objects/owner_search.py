"""Finds the owner of a child that has no ownerReferences: the one custom resource that names it.

An index from names to resources would cost more memory than the records. So this scans the custom resources, within a
budget, and only for children whose field manager also operates some custom resource.
"""

from collections import Counter, OrderedDict, defaultdict
from collections.abc import Iterable
from functools import lru_cache

from exporter.objects.managers import ManagerRoles, is_general_tool, sounds_like_operator
from exporter.objects.mentions import mention_of
from exporter.objects.ownership import OwnershipTracker
from exporter.objects.records import LEASE, POD, Kind, Record

RECORDS_SEARCHED_PER_SECOND = 1_000_000
MAX_WAITING = 20_000
# A new child can arrive before the version of its owner that names it, or before the owner's first status.
_SECOND_LOOK_AFTER = 5.0


class OwnerSearch:
    """Links a child without ownerReferences to the one custom resource whose spec names it, if there is just one."""

    def __init__(self, ownership: OwnershipTracker) -> None:
        self._ownership = ownership
        # For each manager that could be an operator, how many objects of which custom kinds it has written to.
        self._kinds_of: defaultdict[str, Counter[Kind]] = defaultdict(Counter)
        # When each child is due for a second search. Unlike a plain dict, this stays fast when emptied from the front.
        self._waiting: OrderedDict[Record, float] = OrderedDict()
        # How many more records may be scanned.
        self._budget = float(RECORDS_SEARCHED_PER_SECOND)
        self._refilled_at = 0.0

    def roles_changed(self, record: Record, before: ManagerRoles, after: ManagerRoles) -> None:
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
        """Searches for the child's owner. If the budget is spent, the child keeps the owner that it has."""
        authors = _operator_like_authors(child)
        if authors and self._budget > 0:
            self._ownership.assign(child, self._only_owner(child, authors), now)

    def look_later(self, child: Record, now: float) -> None:
        if len(self._waiting) < MAX_WAITING and _operator_like_authors(child):
            self._waiting.setdefault(child, now + _SECOND_LOOK_AFTER)

    def forget(self, record: Record) -> None:
        self._waiting.pop(record, None)
        self.roles_changed(record, record.roles, ManagerRoles())

    def tick(self, now: float, *, lists_running: bool) -> None:
        earned = (now - self._refilled_at) * RECORDS_SEARCHED_PER_SECOND
        self._budget, self._refilled_at = min(self._budget + earned, RECORDS_SEARCHED_PER_SECOND), now
        # Half of the budget is kept for `look_now`.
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
    return _possible_creators(child.roles)


@lru_cache(maxsize=4096)
def _possible_creators(roles: ManagerRoles) -> frozenset[str]:
    return _without_tools(roles.spec_writers or roles.everyone - roles.status_writers)


@lru_cache(maxsize=4096)
def _possible_operators(roles: ManagerRoles) -> frozenset[str]:
    """The managers of a custom resource that could be its operator.

    One that wrote only the spec is left out: it probably applied the things that the spec names too, as a user does.
    """
    managers = roles.status_writers | (roles.everyone - roles.spec_writers) | roles.finalizer_writers
    if not roles.status_writers:
        managers |= set(filter(sounds_like_operator, roles.spec_writers))
    return _without_tools(managers)


def _without_tools(managers: Iterable[str]) -> frozenset[str]:
    return frozenset(name for name in managers if not is_general_tool(name))
