"""The field paths of one kind, numbered so that a record can name a field in twelve bits."""

from __future__ import annotations

import re
from collections.abc import Iterator

from exporter.objects.times import TIME_NAME

FIELD_BITS = 12
MAX_FIELDS = 1 << FIELD_BITS
MAX_KEYS_PER_FIELD = 256
MAX_PATH_LENGTH = 200

ANY_KEY = "*"
ANY_POSITION = "[]"
OVERFLOW = "other"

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
        "is_transition_time",
        "key",
        "parent",
        "path",
        "plain",
        "repeated",
        "single",
        "timelike",
        "top",
        "tree",
    )

    def __init__(self, tree: FieldTree, parent: Field | None, key: str, path: str) -> None:
        self.tree = tree
        self.parent = parent
        self.key = key
        self.path = path
        # The top-level key that it is under.
        self.top: str = parent.top if parent is not None and parent.top else key
        self.id = len(tree.fields)
        self.children: dict[str, Field] = {}
        # One object can hold many values of this field.
        self.repeated: bool = key in (ANY_KEY, ANY_POSITION) or (parent is not None and parent.repeated)
        # Its name suggests a time, as `lastSeen` does.
        self.timelike = TIME_NAME.search(key) is not None
        # An object holds at most one value of it. Not so for `other`, which stands for every field past the limit.
        self.single = not self.repeated and path != OVERFLOW
        # Its values can be hashed with no further checks: its key is no data, and does not suggest a time.
        self.plain = key != ANY_KEY and not self.timelike
        self.is_transition_time = key.lower() == "lasttransitiontime"
        tree.fields.append(self)

    def __repr__(self) -> str:
        return self.path

    def member(self, key: str) -> Field:
        """The field that a key of this map belongs to. The answer for a key never changes."""
        known = self.children.get(key)
        if known is not None:
            return known
        is_name = len(self.children) < MAX_KEYS_PER_FIELD and self._is_name(key)
        return self._child(key if is_name else ANY_KEY)

    def element(self) -> Field:
        return self._child(ANY_POSITION)

    def lineage(self) -> Iterator[Field]:
        """This field and its ancestors, up to the top-level one."""
        field = self
        while field.parent is not None:
            yield field
            field = field.parent

    def _is_name(self, key: str) -> bool:
        if self.key in _NAMED_MAPS:
            return _QUALIFIED_NAME.fullmatch(key) is not None
        return self.path not in self.tree.map_fields and _SCHEMA_KEY.fullmatch(key) is not None

    def _child(self, key: str) -> Field:
        child = self.children.get(key)
        if child is None:
            tree = self.tree
            path = self.path + key if key == ANY_POSITION or not self.path else f"{self.path}.{key}"
            if self is tree.overflow or len(tree.fields) == MAX_FIELDS or len(path) > MAX_PATH_LENGTH:
                return tree.overflow
            child = self.children[key] = Field(tree, self, key, path)
        return child


class FieldTree:
    """Every field seen on a kind's objects. It only grows, up to a limit past which fields are `other`."""

    def __init__(self, map_fields: frozenset[str] = frozenset()) -> None:
        self.map_fields = map_fields
        self.fields: list[Field] = []
        self.root = Field(self, None, "", "")
        self.overflow = Field(self, self.root, OVERFLOW, OVERFLOW)
        self.status = self.root.member("status")
        self.metadata = self.root.member("metadata")
        self.managed_fields = self.metadata.member("managedFields")

    def field_at(self, path: str) -> Field:
        """The field with this path, which is added if no object has had it yet."""
        field = self.root
        while rest := path[len(field.path) :].removeprefix("."):
            if rest.startswith(ANY_POSITION):
                field = field.element()
            else:
                # The keys of labels and the like hold dots, and their values have no fields.
                key = _END_OF_KEY.split(rest)[0]
                is_label = field.key in _NAMED_MAPS and key not in (*_NAMED_MAPS, ANY_KEY) and ANY_POSITION not in rest
                field = field.member(rest if is_label else key)
            if field is self.overflow or not path.startswith(field.path):
                return self.overflow
        return field
