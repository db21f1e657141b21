"""The one definition of "the operator worked on a child", for every signal that asks."""

from enum import IntEnum

from exporter.objects.facts import Event, Part, Write
from exporter.objects.managers import UNKNOWN_MANAGER, is_kubectl_or_kubernetes
from exporter.objects.records import LEASE, Record


class ByOperator(IntEnum):
    """How sure it is that an event on a child is the work of its owner's operator.

    To count the operator's work, ask for `SURELY`. To say that it did nothing, `POSSIBLY` must be ruled out too.
    """

    NO = 0
    POSSIBLY = 1
    SURELY = 2


def child_written(write: Write, owner: Record) -> ByOperator:
    child, manager = write.record, write.manager
    # A child's status is its own controller's work, and a Lease is renewed whether or not anything is reconciled.
    if write.part is Part.STATUS or child.kind.key == LEASE or is_kubectl_or_kubernetes(manager):
        return ByOperator.NO
    # A child without ownerReferences is a child only because it shares a manager with its owner.
    known = child.roles.owner_reference_writers if child.has_owner_references else owner.roles.everyone
    is_known = manager != UNKNOWN_MANAGER and (manager in known or manager in owner.roles.status_writers)
    return ByOperator.SURELY if is_known else ByOperator.POSSIBLY


def child_created(event: Event) -> ByOperator:
    managers = event.record.roles.everyone
    return ByOperator.NO if managers and all(map(is_kubectl_or_kubernetes, managers)) else ByOperator.SURELY


# A watch does not say who deleted an object.
CHILD_DELETED = ByOperator.POSSIBLY
