"""An operator built on kopf answers every change, but only once its handler has returned. That may take a long time."""

from itertools import islice

from exporter.objects.digest import field_hashes
from exporter.objects.records import Kind, Record

_LAST_HANDLED = "/last-handled-configuration"
_MAX_COMPARED = 200


def keeps_last_handled(record: Record) -> bool:
    """Whether it has the annotation to which kopf copies the spec after every change."""
    fields = record.kind.tree.fields
    return any(fields[n].key.endswith(_LAST_HANDLED) for n in field_hashes(record.metadata_digest))


def creates_in_silence(kind: Kind) -> bool:
    """Whether kopf serves the kind with no finalizer. It would set one before it called the first handler."""
    handled = list(filter(keeps_last_handled, islice(kind.records(), _MAX_COMPARED)))
    return bool(handled) and not all(record.roles.finalizer_writers for record in handled)
