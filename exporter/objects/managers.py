"""What managedFields tell: who made a write, who plays which role on an object, and when a field was last set."""

import logging
import re
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, TypeVar

import msgspec
from msgspec import Raw, Struct

from exporter.common.bugs import log_once
from exporter.kube.model import ManagedFields
from exporter.objects.digest import Difference
from exporter.objects.fields import ANY_KEY, ANY_POSITION, Field
from exporter.objects.times import parse_time

log = logging.getLogger(__name__)

UNKNOWN_MANAGER = "unknown"
MAX_MANAGER_LENGTH = 128

# Past ten managers, the server merges the oldest into one of this name.
_MERGED = "ancient-changes"
# A client that names no manager writes under its program's file name, which differs between distributions.
_KUBECTL_OR_KUBERNETES = re.compile(
    r"""
    kubectl.* | oc(\.exe)?
    | kube-(controller-manager|scheduler|apiserver) | kubelet(\.exe)? | cloud-controller-manager
    | before-first-apply | ancient-changes
    # One program that holds the components (kubelite is MicroK8s's), or that runs them.
    | kubelite | hyperkube | microshift | k3s | (k0s|rke2)(\.exe)? | (k3s|rke2)-supervisor(@.+)?
    # OpenShift's additions to the control plane, which write to other people's objects.
    | openshift-(apiserver|controller-manager) | route-controller-manager | cluster-policy-controller
    | openshift\.io/image-registry-pull-secrets_.+
    """,
    re.VERBOSE,
)
# k3s and RKE2 apply the manifests in a server's folder as deploy@NODE.
_DEPLOY_TOOL = re.compile(
    r"(?i)helm|argocd-.*|(kustomize|helm)-controller|terraform.*|hashicorp|pulumi.*|kapp|deploy@.+"
)
_OPERATOR_WORD = re.compile(r"(?i)^manager$|controller|operator")

_NOT_SPEC = frozenset({"f:metadata", "f:status", "."})
_decode_top_level = msgspec.json.Decoder(dict[str, Raw]).decode

Entries = Sequence[ManagedFields]
_Decoded = TypeVar("_Decoded")


class ManagerRoles(Struct, frozen=True, gc=False):
    """The field managers of one object, by what they own of it. Objects with equal roles share one instance."""

    everyone: frozenset[str] = frozenset()
    # Those who own anything outside metadata and status.
    spec_writers: frozenset[str] = frozenset()
    status_writers: frozenset[str] = frozenset()
    finalizer_writers: frozenset[str] = frozenset()
    owner_reference_writers: frozenset[str] = frozenset()


@lru_cache(maxsize=1024)
def is_kubectl_or_kubernetes(manager: str) -> bool:
    """Whether a manager is kubectl or a part of Kubernetes itself, and so never an operator."""
    return _KUBECTL_OR_KUBERNETES.fullmatch(manager) is not None


def is_general_tool(manager: str) -> bool:
    """The same, or a deploy tool such as Helm or Argo CD, which writes objects of any kind on people's behalf."""
    return is_kubectl_or_kubernetes(manager) or _DEPLOY_TOOL.fullmatch(manager) is not None


def sounds_like_operator(manager: str) -> bool:
    return _OPERATOR_WORD.search(manager) is not None


def name_of(entry: ManagedFields | None) -> str:
    return (entry and entry.manager[:MAX_MANAGER_LENGTH]) or UNKNOWN_MANAGER


def stamps_of(entries: Entries) -> bytes:
    """A fingerprint of managedFields: for each entry a hash of who wrote when, then for each the size of its fields."""
    stamps, sizes = [], []
    for entry in entries:
        stamps.append(hash((entry.manager, entry.operation, entry.subresource, entry.time)))
        sizes.append(len(entry.fields))
    return array("q", stamps + sizes).tobytes()


def ownership_moved(old_stamps: bytes, stamps: bytes) -> bool:
    """Whether some manager owns more or fewer fields than before."""
    old, new = old_stamps[len(old_stamps) // 2 :], stamps[len(stamps) // 2 :]
    # The server sorts entries by time, so two managers that write in turn keep swapping places.
    return old != new and sorted(array("q", old)) != sorted(array("q", new))


def roles_of(entries: Entries) -> ManagerRoles:
    spec_writers, status_writers, finalizer_writers, reference_writers = set(), set(), set(), set()
    for entry in entries:
        name, owned = name_of(entry), _top_level(entry)
        if _owns_spec(owned):
            spec_writers.add(name)
        if "f:status" in owned:
            status_writers.add(name)
        in_metadata = bytes(owned.get("f:metadata", b""))
        if b'"f:finalizers"' in in_metadata:
            finalizer_writers.add(name)
        if b'"f:ownerReferences"' in in_metadata:
            reference_writers.add(name)
    roles = (map(name_of, entries), spec_writers, status_writers, finalizer_writers, reference_writers)
    return _shared(ManagerRoles(*map(frozenset, roles)))


def find_writer(entries: Entries, old_stamps: bytes, stamps: bytes, difference: Difference) -> ManagedFields | None:
    """The entry of the manager that made a write, or None where the object does not tell."""
    old, new = array("q", old_stamps), array("q", stamps)
    count = len(entries)
    earlier = set(old[: len(old) // 2])
    moved = [entries[n] for n in range(count) if new[n] not in earlier]
    if len(moved) > 1:
        # A new manager's write can make the server merge an old entry, which moves the merged one's time too.
        moved = [entry for entry in moved if entry.manager != _MERGED] or moved
    if len(moved) == 1:
        return moved[0]
    if moved:
        return _only(_closest_owners(moved, [change.field for change in difference.fields]))

    if not difference.fields:
        # Applying a value that a field already has widens an entry and leaves its time alone.
        sizes = dict(zip(old, old[len(old) // 2 :], strict=False))
        return _only([entry for n, entry in enumerate(entries) if new[count + n] != sizes[new[n]]])

    # No entry's time moved. Times are whole seconds, so the writer already had the latest one, or has none at all.
    latest = max([entry.time or "" for entry in entries], default="")
    candidates = [entry for entry in entries if entry.time is None or entry.time == latest]
    written = [change.field for change in difference.fields if change.after is not None]
    if difference.shrank and ownership_moved(old_stamps, stamps):
        # Removing an item leaves no trace of the remover; the owner of the remaining items did nothing.
        written = [field for field in written if not field.repeated]
    if len(candidates) == 1 and candidates[0].subresource == "status" and _all_in_status(written):
        return candidates[0]
    return _only(_closest_owners(candidates, written))


def time_of_field(entries: Entries, keys: Sequence[str], now: float) -> float | None:
    """When a manager of the field last wrote: no earlier than the field's last change."""
    return _latest([entry for entry in entries if _owned_depth(_tree(entry), keys)], now)


def time_of_spec(entries: Entries, now: float) -> float | None:
    """When a manager last set something outside metadata and status."""
    return _latest([entry for entry in entries if _owns_spec(_top_level(entry))], now)


def time_of_status(entries: Entries, now: float) -> float | None:
    return _latest([entry for entry in entries if "f:status" in _top_level(entry)], now)


@lru_cache(maxsize=4096)
def _shared(roles: ManagerRoles) -> ManagerRoles:
    return roles


def _all_in_status(fields: Sequence[Field]) -> bool:
    return bool(fields) and all(field.top == "status" for field in fields)


def _latest(entries: Entries, now: float) -> float | None:
    return parse_time(max([entry.time or "" for entry in entries], default=None), now)


def _only(entries: Entries) -> ManagedFields | None:
    """The first entry, if all are one manager's."""
    return entries[0] if len({entry.manager for entry in entries}) == 1 else None


def _owns_spec(top_level: Iterable[str]) -> bool:
    return not _NOT_SPEC.issuperset(top_level)


def _top_level(entry: ManagedFields) -> dict[str, Raw]:
    """The top-level fields that an entry owns something in, such as "f:spec"."""
    return _decode_fields(entry, _decode_top_level) or {}


def _tree(entry: ManagedFields) -> Any:
    return _decode_fields(entry, msgspec.json.decode)


def _decode_fields(entry: ManagedFields, decode: Callable[[Raw], _Decoded]) -> _Decoded | None:
    try:
        return decode(entry.fields) if entry.fields else None
    except (msgspec.DecodeError, RecursionError) as error:
        log_once(
            log, "An entry in managedFields cannot be read, so it counts as owning nothing", error, logging.WARNING
        )
        return None


def _closest_owners(entries: Entries, fields: Sequence[Field]) -> list[ManagedFields]:
    """The entries that own any of the fields most exactly: owning `spec.a.b` beats owning all of `spec.a`."""
    paths = [[outer.key for outer in field.lineage()][::-1] for field in fields]
    trees = [_tree(entry) for entry in entries] if paths else []
    owning = set()
    for path in paths:
        depths = [_owned_depth(tree, path) for tree in trees]
        if closest := max(depths, default=0):
            owning |= {n for n, depth in enumerate(depths) if depth == closest}
    return [entries[n] for n in sorted(owning)]


def _owned_depth(tree: Any, keys: Sequence[str], depth: int = 0) -> int:
    """How many keys of a path a FieldsV1 tree holds, or 0 if it does not own the path.

    A node without members owns all that is below it if it is atomic, but looks the same if it is just an empty map.
    """
    if not isinstance(tree, dict):
        return 0
    if not tree or depth == len(keys):
        return depth
    if keys[depth] in (ANY_KEY, ANY_POSITION):
        return max((_owned_depth(member, keys, depth + 1) for name, member in tree.items() if name != "."), default=0)
    return _owned_depth(tree.get(f"f:{keys[depth]}"), keys, depth + 1)
