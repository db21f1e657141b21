"""Ties children to the custom resources that own them."""

import sys
from collections import defaultdict
from collections.abc import Mapping

import msgspec
from msgspec import Raw

from exporter.kube.model import OwnerReference
from exporter.objects.facts import ObserverDispatcher
from exporter.objects.records import Kind, KindKey, OwnerLinks, Record
from exporter.objects.state_tracker import StateTracker

_decode_references = msgspec.json.Decoder(list[OwnerReference] | None).decode


class Ownership:
    def __init__(
        self,
        kinds: Mapping[KindKey, Kind],
        families: dict[int, OwnerLinks],
        standings: StateTracker,
        audience: ObserverDispatcher,
    ) -> None:
        self._kinds = kinds
        self._families = families
        self._standings = standings
        self._audience = audience
        # By the owner's kind.
        self.child_kinds: defaultdict[KindKey, set[KindKey]] = defaultdict(set)

    def follow_references(self, child: Record, raw_references: Raw, now: float) -> None:
        references = (_decode_references(raw_references) if raw_references else None) or []
        if not references and not child.has_owner_references:
            return
        child.has_owner_references = bool(references)
        families = []
        for reference in sorted(references, key=lambda reference: not reference.controller):
            group = reference.api_version.rpartition("/")[0]
            # Every CRD's group has a dot.
            if "." in group:
                self.child_kinds[group, reference.kind].add(child.kind.key)
                kind = self._kinds.get((group, reference.kind))
                owner = kind.find(child.namespace, reference.name) if kind and kind.custom else None
                uid = hash(reference.uid)
                family = self._family(uid, owner if owner and owner.uid == uid else None)
                if family.owner is None:
                    family.absent_owner = (sys.intern(f"{reference.kind}.{group}"), reference.name)
                families.append(family)
        self._move(child, tuple(dict.fromkeys(families)), now)

    def assign(self, child: Record, owner: Record | None, now: float) -> None:
        """For a child without ownerReferences."""
        if owner is not None:
            self.child_kinds[owner.kind.key].add(child.kind.key)
        self._move(child, (self._family(owner.uid, owner),) if owner else (), now)

    def claim_children(self, owner: Record) -> bool:
        """For an owner that came after its children. True if it has any."""
        family = self._families.get(owner.uid)
        if family is not None:
            family.owner, family.absent_owner = owner, None
        return family is not None

    def release(self, record: Record, now: float) -> None:
        self._move(record, (), now)
        family = self._families.get(record.uid)
        if family is not None and family.owner is record:
            family.owner = None

    def _family(self, uid: int, owner: Record | None) -> OwnerLinks:
        family = self._families.get(uid)
        if family is None:
            family = self._families[uid] = OwnerLinks(uid, owner)
        return family

    def _move(self, child: Record, families: tuple[OwnerLinks, ...], now: float) -> None:
        before, child.owner_links = child.owner_links, families
        if before == families:
            return
        kept = set(before).intersection(families)
        for family in before:
            if family not in kept:
                family.size -= 1
                self._standings.child_left(family, child, now)
                if not family.size:
                    del self._families[family.uid]
        for family in families:
            if family not in kept:
                family.size += 1
                self._standings.child_changed(family, child, now)
                if family.owner is not None:
                    for listener in self._audience.adopted:
                        listener(family.owner)
