"""The field paths of one kind, numbered so that a record can name a field in twelve bits."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exporter.objects.times import TIME_NAME

FIELD_BITS = 12
MAX_FIELDS = 1 << FIELD_BITS
_KEPT_FOR_OVERFLOWS = 8
MAX_KEYS_PER_FIELD = 256
MAX_PATH_LENGTH = 200

ANY_KEY = "*"
ANY_POSITION = "[]"
OVERFLOW = "other"
# Stands for all below a field that got no number, as in `spec.values.**`.
ANY_PATH = "**"
TRANSITION_TIME = "lasttransitiontime"

_SCHEMA_KEY = re.compile(r"(?!(?:.*\d){4})[A-Za-z_$][A-Za-z0-9_]{0,62}")
_QUALIFIED_NAME = re.compile(r"(?!.*\d{4})(?!.*\d+[.-]\d+[.-]\d+)[A-Za-z0-9._][A-Za-z0-9._/-]{0,126}")
_END_OF_KEY = re.compile(r"\.|\[]")
# Maps whose keys are names that somebody chose, and which people need to see.
_NAMED_MAPS = frozenset(
    {"labels", "annotations", "matchLabels", "selector", "nodeSelector", "limits", "requests", "hard", "data"}
)


class Field:
    """One field path of a kind, such as `status.conditions[].reason`.

    A list position is `[]`, and a map key that is data, such as a node's address, is `*`.
    """

    __slots__ = (
        "children",
        "id",
        "is_overflow",
        "is_transition_time",
        "key",
        "parent",
        "path",
        "plain",
        "repeated",
        "single",
        "size",
        "timelike",
        "top",
        "tree",
    )

    def __init__(
        self, tree: FieldTree, parent: Field | None, key: str, path: str, *, is_overflow: bool = False
    ) -> None:
        self.tree = tree
        self.parent = parent
        self.key = key
        self.path = path
        # The top-level key that it is under.
        self.top: str = parent.top if parent is not None and parent.top else key
        self.id = len(tree.fields)
        self.children: dict[str, Field] = {}
        # It stands for many paths, which have no field of their own.
        self.is_overflow = is_overflow
        # How many fields are below it.
        self.size = 0
        # One object can hold many values of this field.
        self.repeated: bool = key in (ANY_KEY, ANY_POSITION) or (parent is not None and parent.repeated)
        # Its name suggests a time, as `lastSeen` does.
        self.timelike = TIME_NAME.search(key) is not None
        self.single = not self.repeated
        # Its values can be hashed with no further checks: its key is no data, and does not suggest a time.
        self.plain = key != ANY_KEY and not self.timelike
        self.is_transition_time = key.lower() == TRANSITION_TIME
        tree.fields.append(self)
        while parent is not None:
            parent.size += 1
            parent = parent.parent

    def __repr__(self) -> str:
        return self.path

    @property
    def is_full(self) -> bool:
        return len(self.children) >= MAX_KEYS_PER_FIELD

    def member(self, key: str) -> Field:
        """The field that a key of this map belongs to. The answer for a key never changes."""
        known = self.children.get(key)
        if known is not None:
            return known
        if self.is_overflow:
            return self
        return self._child(key if not self.is_full and self.is_name(key) else ANY_KEY)

    def element(self) -> Field:
        return self._child(ANY_POSITION)

    def lineage(self) -> Iterator[Field]:
        """This field and its ancestors, up to the top-level one."""
        field = self
        while field.parent is not None:
            yield field
            field = field.parent

    def is_name(self, key: str) -> bool:
        """Whether a key of this map is a field's name, as against data."""
        if self.key in _NAMED_MAPS:
            return _QUALIFIED_NAME.fullmatch(key) is not None
        return self.path not in self.tree.map_fields and _SCHEMA_KEY.fullmatch(key) is not None

    def _child(self, key: str) -> Field:
        child = self.children.get(key)
        if child is None:
            tree = self.tree
            path = self.path + key if key == ANY_POSITION or not self.path else f"{self.path}.{key}"
            if self.is_overflow:
                return self
            if len(path) > MAX_PATH_LENGTH:
                return tree.overflow
            if (overflow := tree.overflow_below(self)) is not None:
                return overflow
            child = self.children[key] = Field(tree, self, key, path)
        return child


class FieldTree:
    """Every field seen on a kind's objects. It only grows, and no branch may take the numbers that others will need.

    A *section*, such as `spec.values`, grows until it holds as many numbers as are still free: so at most half of
    them, and the next one half of the rest. The status, the metadata and all else together each leave a quarter.
    """

    def __init__(self, map_fields: frozenset[str] = frozenset()) -> None:
        self.map_fields = map_fields
        self.fields: list[Field] = []
        self.root = root = Field(self, None, "", "")
        self.overflow = Field(self, root, ANY_KEY, OVERFLOW, is_overflow=True)
        self.status = root.children["status"] = Field(self, root, "status", "status")
        self.metadata = root.children["metadata"] = Field(self, root, "metadata", "metadata")
        # For each branch that is full, the field that stands for its further paths.
        self._overflows: dict[Field, Field] = {root: self.overflow}
        self.managed_fields = self.metadata.member("managedFields")

    def overflow_below(self, parent: Field) -> Field | None:
        """What stands for a new field under this one. None if there is room for it. A refusal never changes."""
        top, section = [*reversed([*parent.lineage()]), None, None][:2]
        if section is not None and section in self._overflows:
            return self._overflows[section]
        free = MAX_FIELDS - _KEPT_FOR_OVERFLOWS - len(self.fields)
        is_apart = top is not None and top in (self.status, self.metadata)
        taken = top.size if top and is_apart else self.root.size - self.status.size - self.metadata.size
        if taken >= 3 * free:
            full = top or self.root
        elif section is not None and section.size >= free:
            full = section
        else:
            return None
        if full not in self._overflows and len(self.fields) < MAX_FIELDS:
            self._overflows[full] = Field(self, full, ANY_KEY, f"{full.path}.{ANY_PATH}", is_overflow=True)
        return self._overflows.get(full, self.overflow)

    def field_at(self, path: str) -> Field:
        """The field with this path, which is added if no object has had it yet."""
        field = self.root
        while rest := path[len(field.path) :].removeprefix("."):
            if rest == ANY_PATH:
                return self._overflows.get(field, self.overflow)
            if rest.startswith(ANY_POSITION):
                field = field.element()
            else:
                # The keys of labels and the like hold dots, and their values have no fields.
                key = _END_OF_KEY.split(rest)[0]
                is_label = field.key in _NAMED_MAPS and key not in (*_NAMED_MAPS, ANY_KEY) and ANY_POSITION not in rest
                field = field.member(rest if is_label else key)
            if field.is_overflow:
                return field
            if not path.startswith(field.path):
                return self.overflow
        return field
