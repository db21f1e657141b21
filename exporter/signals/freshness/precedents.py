"""An operator may rightly ignore some objects of its kind, such as those of another class or in another namespace.

An older object that was never answered shows which: it is a precedent for new objects that are like it.
"""

from collections.abc import Collection, Sequence

from exporter.objects.digest import field_hashes
from exporter.objects.records import Record


class Precedents:
    """What sets a kind's never-answered objects apart from its answered ones.

    That is a namespace, a value in the spec, a label or an annotation that no answered object has, or the lack of spec
    fields or labels that all of them have.
    """

    def __init__(self, answered: Sequence[Record], answered_namespaces: Collection[str]) -> None:
        hashes = [_hashes_of(record) for record in answered]
        self._answered_namespaces = answered_namespaces
        self._answered_values = {value for each in hashes for value in each.values()}
        common = set(hashes[0]).intersection(*hashes) if hashes else set()
        # Operators annotate what they have answered, so the lack of an annotation tells nothing.
        self._common_fields = {number for number in common if not _is_under(answered[0], number, "annotations")}
        self._odd_namespaces: set[str] = set()
        self._odd_values: set[int] = set()
        self._odd_gaps: set[frozenset[int]] = set()

    def add(self, ignored: Record) -> None:
        hashes = _hashes_of(ignored)
        if ignored.namespace not in self._answered_namespaces:
            self._odd_namespaces.add(ignored.namespace)
        self._odd_values |= set(hashes.values()) - self._answered_values
        if gap := self._common_fields - hashes.keys():
            self._odd_gaps.add(frozenset(gap))

    def explain(self, record: Record) -> bool:
        """Whether an object shares something that sets one of the precedents apart."""
        hashes = _hashes_of(record)
        return (
            record.namespace in self._odd_namespaces
            or not self._odd_values.isdisjoint(hashes.values())
            or any(gap.isdisjoint(hashes) for gap in self._odd_gaps)
        )


def _hashes_of(record: Record) -> dict[int, int]:
    """A hash of each field's values in the spec, the labels and the annotations, by the field's number."""
    metadata = field_hashes(record.metadata_digest).items()
    chosen = {number: value for number, value in metadata if _is_under(record, number, "labels", "annotations")}
    return field_hashes(record.spec_digest) | chosen


def _is_under(record: Record, field_number: int, *metadata_keys: str) -> bool:
    return record.kind.tree.fields[field_number].path.startswith(tuple(f"metadata.{key}." for key in metadata_keys))
