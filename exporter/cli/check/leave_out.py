"""Objects that a test breaks on purpose: `--ignore`, and the annotation `reconcile-exporter/silence`."""

from collections.abc import Mapping
from fnmatch import fnmatchcase
from typing import Self

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.config.annotations import read_annotations
from exporter.config.suspects import Fault
from exporter.objects.records import Record


class ObjectGlob(Struct, frozen=True):
    """A value of `--ignore`."""

    kind: str
    namespace: str
    name: str

    @classmethod
    def parse(cls, text: str) -> Self:
        match text.lower().split("/"):
            case [kind, name] if kind and name:
                return cls(kind, "*", name)
            case [kind, namespace, name] if kind and namespace and name:
                return cls(kind, namespace, name)
        raise ValueError("expected KIND/NAME or KIND/NAMESPACE/NAME, such as Widget/broken-* or '*/sandbox/*'")

    def __str__(self) -> str:
        return "/".join((self.kind, self.name) if self.namespace == "*" else (self.kind, self.namespace, self.name))

    def matches(self, record: Record) -> bool:
        resource = record.kind.resource
        # People type the plural too, as they do for kubectl.
        is_kind = any(matches_kind(self.kind, resource.group, name) for name in (resource.kind, resource.plural))
        return is_kind and fnmatchcase(record.namespace, self.namespace) and fnmatchcase(record.name, self.name)


def annotated_faults(annotations: Mapping[str, str], now: float) -> frozenset[Fault]:
    """The faults that an object's annotations silence. Raises ValueError, which quotes no value, if they are wrong."""
    silence = read_annotations(annotations)
    if silence is not None and silence.problem:
        raise ValueError(silence.problem)
    return silence.faults if silence is not None and now < silence.until else frozenset()
