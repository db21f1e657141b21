"""Whether a change to a child is its operator's doing."""

from exporter.objects.facts import Part, Write
from exporter.objects.managers import UNKNOWN_MANAGER, is_bystander
from exporter.objects.records import LEASE, Record


def operator_wrote(write: Write, owner: Record) -> bool:
    """A child's status is its own controller's work, and a Lease is renewed whether or not anything is reconciled."""
    child, manager = write.record, write.manager
    if write.part is Part.STATUS or child.kind.key == LEASE or manager == UNKNOWN_MANAGER or is_bystander(manager):
        return False
    # A child without ownerReferences is a child only because it shares a manager with its owner.
    known = child.roles.adopters if child.has_owner_references else owner.roles.everyone
    return manager in known or manager in owner.roles.status_writers


def operator_created(child: Record) -> bool:
    managers = child.roles.everyone
    return not managers or not all(map(is_bystander, managers))
