"""The API groups that come with Kubernetes, as opposed to those that CRDs add."""

# The groups of the built-in kinds that operators commonly create: workloads, Services, RBAC and the like.
COMMON_CHILD_GROUPS = frozenset(
    {
        "",
        "admissionregistration.k8s.io",
        "apps",
        "autoscaling",
        "batch",
        "coordination.k8s.io",
        "networking.k8s.io",
        "policy",
        "rbac.authorization.k8s.io",
    }
)

# The suffix k8s.io alone proves nothing: the Gateway API and volume snapshots are CRDs.
BUILT_IN_GROUPS = COMMON_CHILD_GROUPS | {
    f"{name}.k8s.io"
    for name in (
        "apiextensions",
        "apiregistration",
        "authentication",
        "authorization",
        "certificates",
        "custom.metrics",
        "discovery",
        "events",
        "external.metrics",
        "flowcontrol.apiserver",
        "internal.apiserver",
        "metrics",
        "node",
        "resource",
        "scheduling",
        "storage",
        "storagemigration",
    )
}


def may_be_custom(group: str) -> bool:
    """Whether a group can come from a CRD. The API server refuses a CRD whose group has no dot."""
    return "." in group and group not in BUILT_IN_GROUPS
