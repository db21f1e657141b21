"""Keeps a kind's operator in place when it loses its rights or is deleted, until another really takes over.

The ranking alone would then name whoever is left, such as a sibling controller with the same broad role.
"""

from collections.abc import Sequence
from itertools import islice
from typing import Self

from msgspec import Struct

from exporter.kube.model import ManagedFields
from exporter.objects.managers import time_of_status
from exporter.objects.records import Kind
from exporter.operators.candidates import NO_RIGHTS, RbacEvidence
from exporter.operators.choice import OperatorChoice
from exporter.operators.clues import Clues
from exporter.operators.workloads import Workload, WorkloadKey, WorkloadStore

# An upgrade may delete and recreate a binding. For this long, even a kind without objects keeps its operator.
GRACE_SECONDS = 20.0
# How long a deleted operator's Pods may go on writing.
LAST_WRITES_SECONDS = 120.0
# Workloads that come or go within this time of each other belong to one install or upgrade.
UPGRADE_SECONDS = 900.0
MAX_BYSTANDERS = 200


class Incumbent(Struct, gc=False):
    """The workload that operates a kind, and how things stood when it was last chosen on its merits."""

    key: WorkloadKey
    # None if it was deleted before the exporter started.
    workload: Workload | None
    evidence: RbacEvidence
    # All the writers of the kind's status, and those of them that are taken to be its own.
    managers: frozenset[str]
    own_managers: frozenset[str]
    # The workloads that had rights as well, and ranked below it.
    bystanders: frozenset[WorkloadKey] = frozenset()
    # When it was deleted or lost rights. None while it is the choice.
    lost_at: float | None = None
    # Somebody has written status under its manager's name since then.
    work_goes_on: bool = False

    def saw_write(self, entries: Sequence[ManagedFields], now: float) -> bool:
        """Takes in an object's managedFields, and tells whether they are the first sign that the work goes on."""
        if self.lost_at is None or self.work_goes_on:
            return False
        written = time_of_status([entry for entry in entries if entry.manager in self.own_managers], now)
        self.work_goes_on = written is not None and written > self.lost_at + LAST_WRITES_SECONDS
        return self.work_goes_on


class IncumbentNote(Struct):
    """An `Incumbent`, so that a restart does not forget an operator that is deleted or has lost rights."""

    key: WorkloadKey
    evidence: RbacEvidence
    managers: list[str]
    own_managers: list[str]
    bystanders: list[WorkloadKey]
    lost_at: float | None

    @classmethod
    def of(cls, known: Incumbent) -> Self:
        managers, own_managers = sorted(known.managers), sorted(known.own_managers)
        return cls(known.key, known.evidence, managers, own_managers, sorted(known.bystanders), known.lost_at)

    def incumbent(self) -> Incumbent:
        managers, own_managers = frozenset(self.managers), frozenset(self.own_managers)
        return Incumbent(
            self.key, None, self.evidence, managers, own_managers, frozenset(self.bystanders), self.lost_at
        )


def next_incumbent(
    kind: Kind, incumbent: Incumbent | None, clues: Clues, choice: OperatorChoice, workloads: WorkloadStore, now: float
) -> Incumbent | None:
    chosen = choice.ranking.primary
    if incumbent and not (chosen and chosen.key == incumbent.key):
        # One that is made again under its name is the same operator, whatever its account.
        present = workloads.named(incumbent.key.namespace, incumbent.key.name)
        if present:
            incumbent.key, incumbent.workload = present.key, present
        if present is None or _evidence_for(present, clues).is_weaker_than(incumbent.evidence):
            incumbent.lost_at = incumbent.lost_at or now
            in_grace = present is not None and now < incumbent.lost_at + GRACE_SECONDS
            if in_grace or _stays(kind, incumbent, choice, exists=present is not None):
                return incumbent
    if chosen is None:
        return None
    groups = (*clues.candidates, clues.admins)
    others = (each.key for group in groups for each in group.workloads if each not in choice.ranking.finalists)
    bystanders = frozenset(islice(others, MAX_BYSTANDERS))
    evidence = _evidence_for(chosen, clues)
    return Incumbent(chosen.key, chosen, evidence, clues.managers, choice.managers or clues.managers, bystanders)


def _stays(kind: Kind, incumbent: Incumbent, choice: OperatorChoice, *, exists: bool) -> bool:
    chosen = choice.ranking.primary
    if exists and chosen is None:
        return True
    if not kind.size or incumbent.work_goes_on or choice.managers - incumbent.managers:
        return False
    # Where several successors tie, none is named, but the kind is not abandoned either.
    return not any(_succeeds(each, incumbent) for each in ([chosen] if chosen else choice.ranking.finalists))


def _succeeds(workload: Workload, incumbent: Incumbent) -> bool:
    """An upgrade that renames a Deployment often makes the new one first, which is then a bystander for a while."""
    if workload.key not in incumbent.bystanders:
        return True
    old, made = incumbent.workload, workload.record.created_at
    if old is None or made <= old.record.created_at:
        return False
    came_to_replace_it = made > max(old.record.created_at + UPGRADE_SECONDS, (incumbent.lost_at or 0) - UPGRADE_SECONDS)
    return came_to_replace_it or workload.template.program == old.template.program


def _evidence_for(workload: Workload, clues: Clues) -> RbacEvidence:
    return next((group.evidence for group in clues.groups_of([workload])), NO_RIGHTS)
