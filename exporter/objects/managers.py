"""What managedFields tell: who made a write, who plays which role on an object, and when a field was last set."""

import re
from array import array
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

import msgspec
from msgspec import Raw, Struct

from exporter.kube.model import ManagedFields
from exporter.objects.digest import Difference
from exporter.objects.fields import ANY_KEY, ANY_POSITION, Field
from exporter.objects.times import moment

UNKNOWN_MANAGER = "unknown"
MAX_MANAGER_LENGTH = 128

# Past ten managers, the server merges the oldest into one of this name.
_MERGED = "ancient-changes"
_BYSTANDER = re.compile(
    r"kubectl.*|kube-(controller-manager|scheduler|apiserver)|kubelet|k3s|before-first-apply|ancient-changes"
)
_DEPLOY_TOOL = re.compile(r"(?i)helm|argocd-.*|(kustomize|helm)-controller|terraform.*|hashicorp|pulumi.*|kapp")
_OPERATOR_WORD = re.compile(r"(?i)^manager$|controller|operator")

_NOT_CONTENT = frozenset({"f:metadata", "f:status", "."})
_decode_top_level = msgspec.json.Decoder(dict[str, Raw]).decode

Entries = Sequence[ManagedFields]


class Roles(Struct, frozen=True, gc=False):
    """The managers of one object. Equal roles are one shared value."""

    everyone: frozenset[str] = frozenset()
    # Who owns content outside metadata and status.
    authors: frozenset[str] = frozenset()
    status_writers: frozenset[str] = frozenset()
    finalizers: frozenset[str] = frozenset()
    # Who set the ownerReferences.
    adopters: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def is_bystander(manager: str) -> bool:
    """A person's tool or one of Kubernetes' own controllers: never an operator."""
    return _BYSTANDER.fullmatch(manager) is not None


def is_tool(manager: str) -> bool:
    """A bystander, or something that applies what people wrote."""
    return is_bystander(manager) or _DEPLOY_TOOL.fullmatch(manager) is not None


def sounds_like_operator(manager: str) -> bool:
    return _OPERATOR_WORD.search(manager) is not None


def name_of(entry: ManagedFields | None) -> str:
    return (entry and entry.manager[:MAX_MANAGER_LENGTH]) or UNKNOWN_MANAGER


def stamps_of(entries: Entries) -> bytes:
    """Two numbers an entry: first who wrote when, for each, and then how much each owns."""
    stamps, sizes = [], []
    for entry in entries:
        stamps.append(hash((entry.manager, entry.operation, entry.subresource, entry.time)))
        sizes.append(len(entry.fields))
    return array("q", stamps + sizes).tobytes()


def ownership_moved(old_stamps: bytes, stamps: bytes) -> bool:
    old, new = old_stamps[len(old_stamps) // 2 :], stamps[len(stamps) // 2 :]
    # The server sorts entries by time, so two managers that write in turn keep swapping places.
    return old != new and sorted(array("q", old)) != sorted(array("q", new))


def roles_of(entries: Entries) -> Roles:
    authors, status_writers, finalizers, adopters = set(), set(), set(), set()
    for entry in entries:
        name, owned = name_of(entry), _top_level(entry)
        if _owns_content(owned):
            authors.add(name)
        if "f:status" in owned:
            status_writers.add(name)
        in_metadata = bytes(owned.get("f:metadata", b""))
        if b'"f:finalizers"' in in_metadata:
            finalizers.add(name)
        if b'"f:ownerReferences"' in in_metadata:
            adopters.add(name)
    return _shared(Roles(*map(frozenset, (map(name_of, entries), authors, status_writers, finalizers, adopters))))


def writer(entries: Entries, old_stamps: bytes, stamps: bytes, difference: Difference) -> ManagedFields | None:
    """The entry of the manager that made a write, or None where the object does not tell."""
    old, new = array("q", old_stamps), array("q", stamps)
    count = len(entries)
    earlier = set(old[: len(old) // 2])
    moved = [entries[n] for n in range(count) if new[n] not in earlier and entries[n].manager != _MERGED]
    if len(moved) == 1:
        return moved[0]
    if moved:
        return _only(_owners(moved, [change.field for change in difference.fields]))

    if not difference.fields:
        # Applying a value that a field already has widens an entry and leaves its time alone.
        sizes = dict(zip(old, old[len(old) // 2 :], strict=False))
        return _only([entry for n, entry in enumerate(entries) if new[count + n] != sizes[new[n]]])

    # Times count whole seconds, so whoever set a value without moving one already had the latest, or has none.
    latest = max([entry.time or "" for entry in entries], default="")
    candidates = [entry for entry in entries if entry.time is None or entry.time == latest]
    written = [change.field for change in difference.fields if change.after is not None]
    if difference.shrank and ownership_moved(old_stamps, stamps):
        # Removing an item leaves no trace of the remover; the owner of the remaining items did nothing.
        written = [field for field in written if not field.repeated]
    if len(candidates) == 1 and candidates[0].subresource == "status" and _all_in_status(written):
        return candidates[0]
    return _only(_owners(candidates, written))


def time_of_field(entries: Entries, keys: Sequence[str], now: float) -> float | None:
    """When a manager of the field last wrote: no earlier than the field's last change."""
    return _latest([entry for entry in entries if _claim(_tree(entry), keys)], now)


def time_of_content(entries: Entries, now: float) -> float | None:
    """When a manager last set something outside metadata and status."""
    return _latest([entry for entry in entries if _owns_content(_top_level(entry))], now)


def time_of_status(entries: Entries, now: float) -> float | None:
    return _latest([entry for entry in entries if "f:status" in _top_level(entry)], now)


@lru_cache(maxsize=4096)
def _shared(roles: Roles) -> Roles:
    return roles


def _all_in_status(fields: Sequence[Field]) -> bool:
    return bool(fields) and all(field.top == "status" for field in fields)


def _latest(entries: Entries, now: float) -> float | None:
    return moment(max([entry.time or "" for entry in entries], default=None), now)


def _only(entries: Entries) -> ManagedFields | None:
    return entries[0] if len({entry.manager for entry in entries}) == 1 else None


def _owns_content(top_level: Iterable[str]) -> bool:
    return not _NOT_CONTENT.issuperset(top_level)


def _top_level(entry: ManagedFields) -> dict[str, Raw]:
    try:
        return _decode_top_level(entry.fields)
    except (msgspec.DecodeError, RecursionError):
        return {}


def _tree(entry: ManagedFields) -> Any:
    try:
        return msgspec.json.decode(entry.fields)
    except (msgspec.DecodeError, RecursionError):
        return None


def _owners(entries: Entries, fields: Sequence[Field]) -> list[ManagedFields]:
    """Those with the closest claim to any of the fields."""
    paths = [[outer.key for outer in field.lineage()][::-1] for field in fields]
    trees = [_tree(entry) for entry in entries] if paths else []
    owning = set()
    for path in paths:
        claims = [_claim(tree, path) for tree in trees]
        if closest := max(claims, default=0):
            owning |= {n for n, claim in enumerate(claims) if claim == closest}
    return [entries[n] for n in sorted(owning)]


def _claim(tree: Any, keys: Sequence[str], depth: int = 0) -> int:
    """How many keys of a path a FieldsV1 tree holds, or 0 if it does not own the path.

    A node without members owns all that is below it if it is atomic, but looks the same if it is just an empty map.
    """
    if not isinstance(tree, dict):
        return 0
    if not tree or depth == len(keys):
        return depth
    if keys[depth] in (ANY_KEY, ANY_POSITION):
        return max((_claim(member, keys, depth + 1) for name, member in tree.items() if name != "."), default=0)
    return _claim(tree.get(f"f:{keys[depth]}"), keys, depth + 1)
