"""What the names of workloads and field managers say: which are an operator's, and which belong together."""

import re
from functools import lru_cache

from exporter.kube.model import Resource

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+")

_OPERATOR_WORDS = frozenset({"operator", "controller", "controllers", "manager", "reconciler"})
# A helper is installed beside an operator, often with the same permissions, and reconciles nothing.
_HELPER_WORDS = frozenset(
    {"webhook", "webhooks", "admission", "cainjector", "ui", "dashboard", "console", "backup", "exporter", "metrics"}
)
# Words that any program's name may have, and those of the client libraries' default user agents.
_COMMON_WORDS = _OPERATOR_WORDS | frozenset(
    _WORD.findall(
        "main app server service agent cmd bin run kube kubernetes k8s api open generator swagger codegen client "
        "go http okhttp java fabric8 python kopf fluent undici unknown"
    )
)
# Domains that many projects share. The label before one of them names the product.
_SHARED_DOMAINS = frozenset({"k8s", "x-k8s", "kubernetes", "github"})

OPERATOR, WATCHER, NEUTRAL, HELPER = 2, 1, 0, -1


@lru_cache(maxsize=4096)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=4096)
def telling_words(name: str) -> frozenset[str]:
    """Those of a name's words that tell one program from another. `manager` and `Go-http-client` have none."""
    return frozenset(words(name.removeprefix("node-fetch"))) - _COMMON_WORDS


def group_words(kind: Resource) -> frozenset[str]:
    """`source.acme.io` gives source and acme."""
    return frozenset(words(kind.group.rpartition(".")[0]))


def kind_words(kind: Resource) -> frozenset[str]:
    """HelmRelease gives helm, release and helmrelease."""
    return frozenset((*words(kind.kind), kind.kind.lower()))


def is_named_after_product(name: str, kind: Resource) -> bool:
    """Whether a name has the product of the kind's API group in it, as `acme-operator` has for `db.acme.io`."""
    labels = [label for label in kind.group.split(".")[:-1] if label not in _SHARED_DOMAINS]
    return bool(labels) and set(words(labels[-1])) <= set(words(name))


def operator_likeness(name: str, own_words: frozenset[str] = frozenset()) -> int:
    """OPERATOR, WATCHER, NEUTRAL or HELPER.

    The last known word decides: `backup-operator` is an operator and `operator-webhook` a helper. One of the kind's
    `own_words` marks no helper: `acme-backup` may well operate the kind Backup.
    """
    for word in reversed(words(name)):
        if word in _OPERATOR_WORDS:
            return OPERATOR
        if word == "watcher":
            return WATCHER
        if word in _HELPER_WORDS and word not in own_words:
            return HELPER
    return NEUTRAL


def resembles(manager: str, name: str) -> bool:
    """Whether a field manager looks like a workload's name.

    Either the name has all of its telling words (`rollouts-controller` and `argo-rollouts`), or the manager adds a
    part to the name, less a release's prefix (`cert-manager-orders` and `prod-cert-manager`).
    """
    telling, of_manager, of_name = telling_words(manager), words(manager), words(name)
    if telling and telling.issubset(of_name):
        return True
    starts = (of_manager[:length] for length in range(1, len(of_manager)))
    return any(of_name[-len(start) :] == start and not telling.isdisjoint(start) for start in starts)
