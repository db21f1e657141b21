"""Links children to the custom resources that own them, in whichever order the two are listed."""

import sys
from collections import defaultdict
from collections.abc import Mapping

import msgspec
from msgspec import Raw

from exporter.kube.model import OwnerReference
from exporter.objects.dispatch import ObserverDispatcher
from exporter.objects.records import Kind, KindKey, OwnerLinks, Record, uid_hash
from exporter.objects.state_tracker import StateTracker

_decode_references = msgspec.json.Decoder(list[OwnerReference] | None).decode


class OwnershipTracker:
    """Keeps each record's `owner_links` in step with its ownerReferences, and with owners coming and going."""

    def __init__(
        self,
        kinds: Mapping[KindKey, Kind],
        links_by_owner: dict[int, OwnerLinks],
        states: StateTracker,
        observers: ObserverDispatcher,
    ) -> None:
        self._kinds = kinds
        self._links_by_owner = links_by_owner
        self._states = states
        self._observers = observers
        # For each kind of owner, the kinds of the children that it has been seen with.
        self.child_kinds: defaultdict[KindKey, set[KindKey]] = defaultdict(set)

    def follow_references(self, child: Record, raw_references: Raw, now: float) -> None:
        """Links a child to the custom resources in its ownerReferences, which come as undecoded JSON."""
        references = (_decode_references(raw_references) if raw_references else None) or []
        if not references and not child.has_owner_references:
            return
        child.has_owner_references = bool(references)
        found = []
        for reference in sorted(references, key=lambda reference: not reference.controller):
            group = reference.api_version.rpartition("/")[0]
            # Every CRD's group has a dot.
            if "." in group:
                self.child_kinds[group, reference.kind].add(child.kind.key)
                kind = self._kinds.get((group, reference.kind))
                owner = kind.find(child.namespace, reference.name) if kind and kind.custom else None
                uid = uid_hash(reference.uid)
                links = self._links_of(uid, owner if owner and owner.uid == uid else None)
                if links.owner is None:
                    links.absent_owner = (sys.intern(f"{reference.kind}.{group}"), reference.name)
                found.append(links)
        self._relink(child, tuple(dict.fromkeys(found)), now)

    def assign(self, child: Record, owner: Record | None, now: float) -> None:
        """Sets the owner of a child without ownerReferences, as `OwnerSearch` found it."""
        if owner is not None:
            self.child_kinds[owner.kind.key].add(child.kind.key)
        self._relink(child, (self._links_of(owner.uid, owner),) if owner else (), now)

    def claim_children(self, owner: Record) -> bool:
        """Links a new record to the children that arrived before it. True if there are any."""
        links = self._links_by_owner.get(owner.uid)
        if links is not None:
            links.owner, links.absent_owner = owner, None
        return links is not None

    def count_children(self, owner: Record) -> int:
        links = self._links_by_owner.get(owner.uid)
        return links.child_count if links else 0

    def release(self, record: Record, now: float) -> None:
        """Unlinks a record that leaves the index from its owners and its children."""
        self._relink(record, (), now)
        links = self._links_by_owner.get(record.uid)
        if links is not None and links.owner is record:
            links.owner = None

    def _links_of(self, uid: int, owner: Record | None) -> OwnerLinks:
        links = self._links_by_owner.get(uid)
        if links is None:
            links = self._links_by_owner[uid] = OwnerLinks(uid, owner)
        return links

    def _relink(self, child: Record, after: tuple[OwnerLinks, ...], now: float) -> None:
        before, child.owner_links = child.owner_links, after
        if before == after:
            return
        self._observers.linked(child)
        kept = set(before).intersection(after)
        for links in before:
            if links not in kept:
                links.child_count -= 1
                self._states.child_left(links, child, now)
                if not links.child_count:
                    del self._links_by_owner[links.uid]
        for links in after:
            if links not in kept:
                links.child_count += 1
                self._states.child_changed(links, child, now)
                if links.owner is not None:
                    self._observers.adopted(links.owner)
