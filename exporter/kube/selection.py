"""Which kinds are watched, and where."""

from collections.abc import Iterable

from msgspec import Struct

from exporter.common.globs import matches_kind
from exporter.kube.model import Resource


def _built_in(group: str, plural: str, kind: str, *, namespaced: bool = True, status: bool = True) -> Resource:
    return Resource(group, "v1", plural, kind, namespaced, custom=False, status_subresource=status)


_RBAC = "rbac.authorization.k8s.io"
_ADMISSION = "admissionregistration.k8s.io"

CRDS = _built_in("apiextensions.k8s.io", "customresourcedefinitions", "CustomResourceDefinition", namespaced=False)
CONFIG_MAPS = _built_in("", "configmaps", "ConfigMap", status=False)
SECRETS = Resource("", "v1", "secrets", "Secret", True, custom=False, status_subresource=False, metadata_only=True)
NAMESPACES = _built_in("", "namespaces", "Namespace", namespaced=False)
# The built-in kinds that are watched: those that operators make, and those that tell who the operators are.
BUILT_INS = (
    _built_in("apps", "deployments", "Deployment"),
    _built_in("apps", "statefulsets", "StatefulSet"),
    _built_in("apps", "daemonsets", "DaemonSet"),
    _built_in("batch", "jobs", "Job"),
    _built_in("batch", "cronjobs", "CronJob"),
    _built_in("", "pods", "Pod"),
    _built_in("", "services", "Service"),
    _built_in("", "serviceaccounts", "ServiceAccount", status=False),
    _built_in("", "persistentvolumeclaims", "PersistentVolumeClaim"),
    _built_in("", "limitranges", "LimitRange", status=False),
    _built_in("", "resourcequotas", "ResourceQuota"),
    _built_in("networking.k8s.io", "ingresses", "Ingress"),
    _built_in("networking.k8s.io", "networkpolicies", "NetworkPolicy", status=False),
    _built_in("policy", "poddisruptionbudgets", "PodDisruptionBudget"),
    _built_in(_RBAC, "roles", "Role", status=False),
    _built_in(_RBAC, "rolebindings", "RoleBinding", status=False),
    _built_in(_RBAC, "clusterroles", "ClusterRole", namespaced=False, status=False),
    _built_in(_RBAC, "clusterrolebindings", "ClusterRoleBinding", namespaced=False, status=False),
    _built_in(
        _ADMISSION, "mutatingwebhookconfigurations", "MutatingWebhookConfiguration", namespaced=False, status=False
    ),
    _built_in(
        _ADMISSION, "validatingwebhookconfigurations", "ValidatingWebhookConfiguration", namespaced=False, status=False
    ),
    _built_in("coordination.k8s.io", "leases", "Lease", status=False),
)
_CORE_KINDS = {
    resource.kind.lower() for resource in (*BUILT_INS, CONFIG_MAPS, SECRETS, NAMESPACES) if not resource.group
}

# Kinds that are watched only if an include names them: there is one object for each Pod or each scanned resource, and
# no operator's health to read from them.
BULKY = (
    "*.wgpolicyk8s.io",
    "*.openreports.io",
    "*.reports.kyverno.io",
    "*Report.kyverno.io",
    "*Report.aquasecurity.github.io",
    "*Reports.aquasecurity.github.io",
    "*.spdx.softwarecomposition.kubescape.io",
    "CiliumEndpoint.cilium.io",
    "CiliumEndpointSlice.cilium.io",
    "CiliumIdentity.cilium.io",
)


class Selection(Struct, frozen=True):
    """The flags and settings that say which kinds to watch, and in which namespaces."""

    namespaces: tuple[str, ...] = ()
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    config_maps: bool = False
    secrets: bool = False
    # Whether to watch the kind Namespace, whose labels name teams.
    namespace_objects: bool = False

    def built_ins(self) -> list[Resource]:
        opted_in = [CONFIG_MAPS] * self.config_maps + [SECRETS] * self.secrets + [NAMESPACES] * self.namespace_objects
        return [resource for resource in (*BUILT_INS, *opted_in) if self.wants(resource)]

    def wants(self, resource: Resource) -> bool:
        if (self.namespaces and not resource.namespaced) or _is_excluded(resource, self.exclude):
            return False
        if not resource.custom:
            return True
        if _matches(resource, BULKY):
            # A glob of nothing but wildcards does not count as naming it.
            return _matches(resource, (glob for glob in self.include if glob.strip("*.?")))
        return not self.include or _matches(resource, self.include)

    @property
    def scopes(self) -> tuple[str, ...]:
        """The namespace of each stream that a kind gets; "" is the whole cluster."""
        return tuple(dict.fromkeys(self.namespaces)) or ("",)


def _matches(resource: Resource, globs: Iterable[str]) -> bool:
    return any(matches_kind(glob, resource.group, resource.kind) for glob in globs)


def _is_excluded(resource: Resource, globs: Iterable[str]) -> bool:
    """`Service` is the full name of the core kind, so it does not also take Knative's Service out of the watch."""
    return _matches(resource, (glob for glob in globs if not resource.group or glob.lower() not in _CORE_KINDS))
