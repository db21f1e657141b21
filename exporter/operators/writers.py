"""Counts which field managers write the status of each custom kind, and which accounts the audit log shows for them."""

import re
from collections import Counter

from exporter.objects.managers import is_kubectl_or_kubernetes
from exporter.objects.records import Kind, Record
from exporter.operators.workloads import ServiceAccount

# A manager is a regular writer once it has this share of the objects of the busiest one, and until it falls below the
# second share. The gap keeps one that hovers near a limit from moving the operator's name back and forth.
_REGULAR_FROM, _REGULAR_UNTIL = 0.25, 0.1
MAX_REGULAR_WRITERS = 16
MAX_AUDITED_WRITERS = 32

# What people edit with, besides kubectl. A web console passes on the browser's user agent.
_INTERACTIVE_TOOL = re.compile(r"(?i)oc|k9s|curl|httpie|mozilla|headlamp|dashboard|kubelite")


class KindWriters:
    """Who writes the status of one kind's objects."""

    def __init__(self, usual: frozenset[str]) -> None:
        # The managers that operate the kind. It outlasts the last object, so that short-lived ones move no name.
        self.regular: frozenset[str] = frozenset()
        # The accounts that the audit log has shown writing as each manager.
        self.audited: set[tuple[str, ServiceAccount]] = set()
        self.object_counts: Counter[str] = Counter()
        # Most objects have the status writers of the first one seen. Only those that differ are stored.
        self.usual = usual
        self.unusual: dict[Record, frozenset[str]] = {}

    def settle(self) -> bool:
        """Brings `regular` up to date, and tells whether it changed."""
        self.object_counts = +self.object_counts
        counts = {manager: count for manager, count in self.object_counts.items() if not _is_person(manager)}
        most, before = max(counts.values(), default=0), self.regular
        regular = [
            manager
            for manager, count in counts.items()
            if count >= most * (_REGULAR_UNTIL if manager in before else _REGULAR_FROM)
        ]
        regular.sort(key=lambda manager: (-counts[manager], manager))
        self.regular = frozenset(regular[:MAX_REGULAR_WRITERS]) or before
        return self.regular != before


class StatusWriters:
    """Keeps a KindWriters for each custom kind that has had an object."""

    def __init__(self) -> None:
        self._by_kind: dict[Kind, KindWriters] = {}
        self._recounted: set[Kind] = set()
        self._newly_audited: set[Kind] = set()

    def managers(self, kind: Kind) -> frozenset[str]:
        return self._by_kind[kind].regular if kind in self._by_kind else frozenset()

    def accounts(self, kind: Kind) -> set[ServiceAccount]:
        """The accounts that the audit log has shown writing as one of the kind's `managers`."""
        writers = self._by_kind.get(kind)
        return {account for manager, account in writers.audited if manager in writers.regular} if writers else set()

    def update(self, record: Record, *, first: bool) -> None:
        latest, writers = record.roles.status_writers, self._by_kind.get(record.kind)
        if writers is None:
            writers = self._by_kind[record.kind] = KindWriters(latest)
        if not first:
            before = writers.unusual.get(record, writers.usual)
            # Nearly every write ends here.
            if before is latest or before == latest:
                return
            writers.object_counts.subtract(before)
        writers.object_counts.update(latest)
        if latest == writers.usual:
            writers.unusual.pop(record, None)
        else:
            writers.unusual[record] = latest
        self._recounted.add(record.kind)

    def delete(self, record: Record) -> None:
        if writers := self._by_kind.get(record.kind):
            writers.object_counts.subtract(writers.unusual.pop(record, writers.usual))
            self._recounted.add(record.kind)

    def audit(self, kind: Kind, manager: str, account: ServiceAccount) -> None:
        writers = self._by_kind.get(kind)
        if writers and (manager, account) not in writers.audited and len(writers.audited) < MAX_AUDITED_WRITERS:
            writers.audited.add((manager, account))
            self._newly_audited.add(kind)

    def close(self, kind: Kind) -> None:
        self._by_kind.pop(kind, None)
        self._recounted.discard(kind)
        self._newly_audited.discard(kind)

    def take_changed(self) -> set[Kind]:
        """The kinds whose writers have changed since the last call. One that is half listed waits."""
        due = {kind for kind in self._recounted if kind.up}
        self._recounted -= due
        changed, self._newly_audited = self._newly_audited, set()
        return changed | {kind for kind in due if self._by_kind[kind].settle()}


def _is_person(manager: str) -> bool:
    return is_kubectl_or_kubernetes(manager) or _INTERACTIVE_TOOL.fullmatch(manager) is not None
