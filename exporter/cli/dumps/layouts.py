"""The little that must be known of the tools that write dumps. Everything else is read from the objects themselves."""

import re

# A troubleshoot.sh bundle names the kind in the path: cluster-resources/pods/NAMESPACE.json. Its list of CRDs, and
# every list of its early versions, says it nowhere else.
_BUNDLE_PATH = re.compile(r"(?:^|/)cluster-resources/([a-z-]+)(?:/[^/]+)?\.json$")
_RBAC = "rbac.authorization.k8s.io/v1"
_BUNDLE_KINDS = {
    "clusterrolebindings": (_RBAC, "ClusterRoleBinding"),
    "clusterroles": (_RBAC, "ClusterRole"),
    "configmaps": ("v1", "ConfigMap"),
    "cronjobs": ("batch/v1", "CronJob"),
    "custom-resource-definitions": ("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
    "daemonsets": ("apps/v1", "DaemonSet"),
    "deployments": ("apps/v1", "Deployment"),
    "events": ("v1", "Event"),
    "jobs": ("batch/v1", "Job"),
    "leases": ("coordination.k8s.io/v1", "Lease"),
    "namespaces": ("v1", "Namespace"),
    "nodes": ("v1", "Node"),
    "pods": ("v1", "Pod"),
    "pvcs": ("v1", "PersistentVolumeClaim"),
    "rolebindings": (_RBAC, "RoleBinding"),
    "roles": (_RBAC, "Role"),
    "serviceaccounts": ("v1", "ServiceAccount"),
    "services": ("v1", "Service"),
    "statefulsets": ("apps/v1", "StatefulSet"),
}

# The groups that OpenShift serves from its own API servers. A must-gather is full of them, and no operator owns them.
AGGREGATED_GROUPS = frozenset(
    {
        "packages.operators.coreos.com",
        *(
            f"{name}.openshift.io"
            for name in "apps authorization build image oauth project quota route security template user".split()  # noqa: SIM905
        ),
    }
)


def type_by_path(path: str) -> dict[str, str]:
    """The apiVersion and kind of the objects in a file, where its path tells."""
    match = _BUNDLE_PATH.search(path)
    found = _BUNDLE_KINDS.get(match[1]) if match else None
    return dict(zip(("apiVersion", "kind"), found, strict=True)) if found else {}


def is_timestamp_file(path: str) -> bool:
    """`oc adm must-gather` notes in this file when it began and when it ended."""
    return path.rpartition("/")[2] == "timestamp"
