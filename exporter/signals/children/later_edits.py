"""An owner may be edited while its child is missing. Most edits, such as a scale-up, have nothing to do with that."""

import re
from functools import lru_cache

from exporter.objects.digest import FieldChange, is_hash_of
from exporter.objects.facts import Write
from exporter.objects.records import Kind
from exporter.signals.children.feature_switches import is_off
from exporter.signals.children.retirement import is_numbered
from exporter.state.judge import ROLLOUT_KINDS

LARGEST_COUNT = 256

# The paths of fields that may decide which children there are: a choice of how to run, a name, a list or a selector.
_DECIDES = re.compile(
    r"(?i)(mode|type|kind|strategy|provider|backend|architecture|topology|profile|class"
    r"|name|override|prefix|suffix|\[\])$|selector"
)
_WORD = re.compile(r"[A-Z]?[a-z]{3,}")
# Numbered children of these kinds are shards, which keep their numbers. Others may be replaced under a new one.
_SHARDS = ROLLOUT_KINDS | {("", "Service")}


def may_retire(edit: Write, child_kind: Kind, child_name: str) -> bool:
    """Whether an owner might want this child no longer after this edit of its spec."""
    changes = [change for change in edit.edits if change.field.top != "metadata"]
    # No changes are named where the spec cannot be read.
    if edit.removed_something or not changes:
        return True
    own_name = child_name.removeprefix(edit.record.name)
    return any(is_off(change) or _may_concern(change, child_kind, own_name) for change in changes)


def scales_up(edit: Write) -> bool:
    return any(map(_is_rise, edit.edits))


def _may_concern(change: FieldChange, child_kind: Kind, own_name: str) -> bool:
    if _is_rise(change):
        return is_numbered(own_name) and child_kind.key not in _SHARDS
    if (count := _count_of(change.after)) is not None:
        # A single replica needs no disruption budget, and no Service for its peers.
        return is_numbered(own_name) or count <= 1
    if is_hash_of(change.after, True) or is_hash_of(change.after, False) or _DECIDES.search(change.field.path):
        return True
    if change.before is None:
        # As a new `externalRedis` does for the child `redis`.
        return bool(_words(change.field.path) & _words(f"{own_name} {child_kind.resource.kind}"))
    # As `region: east` did for the child `cache-east`.
    return any(is_hash_of(change.before, part) for part in own_name.split("-") if part)


def _is_rise(change: FieldChange) -> bool:
    before, after = _count_of(change.before), _count_of(change.after)
    return before is not None and after is not None and after > before


@lru_cache(maxsize=256)
def _count_of(value_hash: int | None) -> int | None:
    """Records hold only hashes, but a small number can be found by trying each."""
    return next((number for number in range(LARGEST_COUNT + 1) if is_hash_of(value_hash, number)), None)


def _words(text: str) -> set[str]:
    return {word.lower() for word in _WORD.findall(text)}
