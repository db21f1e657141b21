"""Objects that a test breaks on purpose: `--ignore`, and the annotation `reconcile-exporter/silence`."""

from collections.abc import Mapping
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from typing import Self

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.config.suspects import Fault
from exporter.objects.records import Record

ANNOTATION = "reconcile-exporter/silence"
UNTIL = f"{ANNOTATION}-until"
EVERY_FAULT = frozenset(Fault)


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
    words = set(annotations.get(ANNOTATION, "").lower().replace("-", "_").replace(",", " ").split())
    if words <= {"false"} or (UNTIL in annotations and _moment(annotations[UNTIL]) <= now):
        return frozenset()
    if words == {"true"}:
        return EVERY_FAULT
    if not words <= EVERY_FAULT:
        raise ValueError(f"{ANNOTATION} must be true, or some of {', '.join(Fault)}")
    return frozenset(map(Fault, words))


def _moment(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip().upper())
    except ValueError:
        raise ValueError(f"{UNTIL} must be a date or a time, such as 2030-01-31 or 2030-01-31T18:00:00Z") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
