"""What the config file says about operators."""

from fnmatch import fnmatchcase
from typing import Annotated

from msgspec import Meta, Struct

from exporter.objects.records import Kind


class StatedOperator(Struct, frozen=True, forbid_unknown_fields=True):
    """The workload that operates the kinds which match, whatever RBAC suggests."""

    kind: Annotated[str, Meta(min_length=1, max_length=256)]
    namespace: Annotated[str, Meta(pattern=r"^[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\Z")]
    name: Annotated[str, Meta(pattern=r"^[a-z0-9](?:[a-z0-9.-]{0,251}[a-z0-9])?\Z")]

    def covers(self, kind: Kind) -> bool:
        return any(fnmatchcase(name.lower(), self.kind.lower()) for name in (kind.name, kind.resource.kind))
