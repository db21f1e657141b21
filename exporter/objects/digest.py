"""Digests, which let the exporter say which fields a write changed without keeping any object's values.

There is one for each part of an object (spec, status, metadata): a few hashes, and four bytes a field.

A digest is bytes: the hash of the part's JSON text, then 32-bit words. The first words are a header. Each later word
is a field's number followed by a hash of all its values.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from enum import StrEnum
from itertools import chain, compress
from operator import ne
from struct import Struct as Layout
from typing import Any

from msgspec import Struct

from exporter.objects.fields import ANY_KEY, FIELD_BITS, TRANSITION_TIME, Field, FieldTree
from exporter.objects.times import DATE_AND_TIME, TIME_NAME, could_be_time

_TEXT_HASH = Layout("q")
# Hashes of the content with times and list order left out, of the transition times, and of the other times. Then the
# number of values.
_HEADER = Layout("4I")
_HEADER_START = _TEXT_HASH.size
_FIELDS_START = _HEADER_START + _HEADER.size
_WORD = 0xFFFF_FFFF
_VALUE_BITS = 32 - FIELD_BITS
_VALUE_MASK = (1 << _VALUE_BITS) - 1
_MASKED_TIME = 1

_is_date_and_time = DATE_AND_TIME.fullmatch

# A value made ready to hash. Anything but text becomes its repr in a tuple, since Python hashes 1, 1.0 and True alike.
Leaf = str | tuple[str | None, ...]


class Change(StrEnum):
    """What sort of thing a write changed. Where it changed several, the first of these counts."""

    # Any value that is not a time.
    CONTENT = "content"
    # Something that is not digested field by field, such as a built-in object's status.
    UNKNOWN = "unknown"
    # A condition's lastTransitionTime, although the condition is as it was.
    TRANSITION = "transition"
    # Other times, as a heartbeat does.
    TIMESTAMPS = "timestamps"
    # The order of a list.
    ORDER = "order"
    # Nothing but managedFields.
    NONE = "none"


# Looking a member up on an enum is slow enough to show on every write.
_CONTENT = Change.CONTENT
# Writes that tell nobody anything new.
WASTE = frozenset({Change.TRANSITION, Change.ORDER, Change.NONE})


class FieldChange(Struct, frozen=True, gc=False):
    """One field that a write changed. `before` and `after` are hashes of its values, or None where it is absent."""

    field: Field
    before: int | None
    after: int | None


class Difference(Struct, frozen=True, gc=False):
    """How one part of an object differs between two versions."""

    change: Change
    fields: tuple[FieldChange, ...] = ()
    # Fewer values than before: something was removed.
    shrank: bool = False


class Subdigest(Struct, frozen=True, gc=False):
    """What one member of a map adds to a digest. `FieldHasher` takes it in place of that member's value."""

    content: int
    transitions: int
    times: int
    size: int
    words: bytes


NO_DIFFERENCE = Difference(Change.NONE)
_UNKNOWN_DIFFERENCE = Difference(Change.UNKNOWN)


def text_hash(text: bytes) -> bytes:
    """How every digest of this text starts. Alone, it is a digest that tells only whether the part changed."""
    return _TEXT_HASH.pack(hash(text))


class FieldHasher:
    """Walks a decoded part once and hashes its values field by field. It is the hottest code in the exporter."""

    __slots__ = ("content", "repeated_values", "single_values", "subdigests", "times", "transitions")

    def __init__(self, value: Any, field: Field) -> None:
        # The value of each field that occurs once, and the values of each that is inside a list or a free map.
        self.single_values: dict[Field, Leaf] = {}
        self.repeated_values: defaultdict[Field, list[Leaf]] = defaultdict(list)
        self.subdigests: tuple[Subdigest, ...] = ()
        self.transitions = self.times = 0
        self.content = self._visit(value, field)

    def digest(self, start: bytes) -> bytes:
        size, words = self._words()
        return start + _HEADER.pack(self.content & _WORD, self.transitions & _WORD, self.times & _WORD, size) + words

    def subdigest(self, field: Field) -> Subdigest | None:
        """None if some values fell to a field outside this one, whose hash they share with other members'."""
        if any(each.is_overflow and field not in each.lineage() for each in self.repeated_values):
            return None
        return Subdigest(self.content, self.transitions, self.times, *self._words())

    def _words(self) -> tuple[int, bytes]:
        """The number of values, and a word for each field."""
        size = len(self.single_values)
        words = [field.id << _VALUE_BITS | hash(leaf) & _VALUE_MASK for field, leaf in self.single_values.items()]
        for field, leaves in self.repeated_values.items():
            size += len(leaves)
            words.append(field.id << _VALUE_BITS | hash(tuple(leaves)) & _VALUE_MASK)
        packed = array("I", words).tobytes()
        for each in self.subdigests:
            size, packed = size + each.size, packed + each.words
        return size, packed

    def texts(self) -> list[str]:
        """Every string in the part."""
        return [
            leaf for leaf in chain(self.single_values.values(), *self.repeated_values.values()) if type(leaf) is str
        ]

    def _visit(self, value: Any, field: Field) -> int:
        """Returns a hash of the value that ignores times and the order of lists."""
        kind = type(value)
        if kind is dict and value:
            return self._visit_map(value, field)
        if kind is list and value:
            element, visit, visit_map = field.element(), self._visit, self._visit_map
            hashes = [(visit_map if type(item) is dict and item else visit)(item, element) for item in value]
            hashes.sort()
            return hash(tuple(hashes))
        if kind is Subdigest:
            return self._add_subdigest(value)
        leaf = value if kind is str else (repr(value),)
        if field.single:
            self.single_values[field] = leaf
        else:
            self.repeated_values[field].append(leaf)
        if not ((kind is str and _is_date_and_time(value)) or (field.timelike and could_be_time(value))):
            return hash(leaf)
        if field.is_transition_time:
            self.transitions += hash(leaf)
        else:
            self.times += hash((field.id, leaf))
        return _MASKED_TIME

    def _visit_map(self, value: dict[str, Any], field: Field) -> int:
        single_values, repeated_values, known = self.single_values, self.repeated_values, field.children
        content: list[Any] = [*value]
        for key, item in value.items():
            member = known.get(key) or field.member(key)
            kind = type(item)
            # Most values are words or numbers that cannot be times: spare them the call.
            if kind is str and member.plain and (":" not in item or item[4:5] != "-"):
                leaf = item
            elif kind is int and member.plain:
                leaf = (repr(item),)
            else:
                if member.key is ANY_KEY:
                    content.append(self._visit_unnamed(key, item, field, member))
                else:
                    content.append(self._visit(item, member))
                continue
            if member.single:
                single_values[member] = leaf
            else:
                repeated_values[member].append(leaf)
            content.append(leaf)
        return hash(tuple(content))

    def _visit_unnamed(self, key: str, value: Any, parent: Field, field: Field) -> int:
        """A member with no field of its own. If that is only for want of room, its key still says what is a time."""
        leaves = self.repeated_values[field]
        leaves.append((key, None))
        kind = type(value)
        if kind is dict or kind is list or not (parent.is_full or field.is_overflow) or not parent.is_name(key):
            return self._visit(value, field)
        leaves.append(leaf := value if kind is str else (repr(value),))
        if not ((kind is str and _is_date_and_time(value)) or (could_be_time(value) and TIME_NAME.search(key))):
            return hash(leaf)
        if key.lower() == TRANSITION_TIME:
            self.transitions += hash(leaf)
        else:
            self.times += hash((field.id, key, leaf))
        return _MASKED_TIME

    def _add_subdigest(self, subdigest: Subdigest) -> int:
        self.subdigests += (subdigest,)
        self.transitions += subdigest.transitions
        self.times += subdigest.times
        return subdigest.content


def compare(old: bytes, new: bytes, tree: FieldTree) -> Difference:
    """How two digests of different texts differ."""
    if len(old) < _FIELDS_START or len(new) < _FIELDS_START:
        return _UNKNOWN_DIFFERENCE
    old_content, old_transitions, old_times, old_size = _HEADER.unpack_from(old, _HEADER_START)
    content, transitions, times, size = _HEADER.unpack_from(new, _HEADER_START)
    if content != old_content:
        change = _CONTENT
    elif transitions != old_transitions:
        change = Change.TRANSITION
    elif times != old_times:
        change = Change.TIMESTAMPS
    else:
        change = Change.ORDER
    old_words, new_words = array("I", old[_FIELDS_START:]), array("I", new[_FIELDS_START:])
    changes = _changed_in_place(old_words, new_words, tree.fields)
    if changes is None:
        changes = _changed_fields(set(old_words), set(new_words), tree.fields)
    return Difference(change, changes, size < old_size)


def content_hash(digest: bytes) -> int:
    """A hash of a part with its times and the order of its lists left out. 0 for a part that could not be read."""
    return _HEADER.unpack_from(digest, _HEADER_START)[0] if len(digest) >= _FIELDS_START else 0


def field_hashes(digest: bytes) -> dict[int, int]:
    """For each field's number, a hash of its values. Two objects of a kind have the same hash where they agree."""
    return {word >> _VALUE_BITS: word for word in array("I", digest[_FIELDS_START:])}


def field_number(value_hash: int) -> int:
    """The number of the field that a hash, as in `FieldChange`, is of."""
    return value_hash >> _VALUE_BITS


def is_hash_of(value_hash: int | None, value: str | bool | int) -> bool:
    """Whether a field's hash, as in `FieldChange` or `field_hashes`, is that of this one value."""
    leaf = value if type(value) is str else (repr(value),)
    # A field inside a list or a free map is hashed as the tuple of its values.
    return value_hash is not None and value_hash & _VALUE_MASK in (
        hash(leaf) & _VALUE_MASK,
        hash((leaf,)) & _VALUE_MASK,
    )


def combine(first: Difference, second: Difference) -> Difference:
    """The difference that one write made to two parts."""
    if first is NO_DIFFERENCE:
        return second
    change = next(change for change in Change if change in (first.change, second.change))
    return Difference(change, first.fields + second.fields, first.shrank or second.shrank)


def _changed_in_place(old: Sequence[int], new: Sequence[int], fields: list[Field]) -> tuple[FieldChange, ...] | None:
    """The changed fields of a write that left the same fields in the same order, as most do. None for any other."""
    if len(old) != len(new):
        return None
    changes = []
    for before, after in sorted(compress(zip(old, new), map(ne, old, new))):  # noqa: B905 (a keyword slows zip)
        if before ^ after > _VALUE_MASK:
            return None
        changes.append(FieldChange(fields[before >> _VALUE_BITS], before, after))
    return tuple(changes)


def _changed_fields(old_words: set[int], new_words: set[int], fields: list[Field]) -> tuple[FieldChange, ...]:
    before = {word >> _VALUE_BITS: word for word in old_words - new_words}
    after = {word >> _VALUE_BITS: word for word in new_words - old_words}
    changes = [FieldChange(fields[n], before.get(n), after.get(n)) for n in sorted(before.keys() | after.keys())]
    if before.keys() != after.keys():
        # An empty map that gained members has not changed in its own right.
        above = {outer for change in changes for outer in change.field.lineage() if outer is not change.field}
        changes = [change for change in changes if change.field not in above]
    return tuple(changes)
