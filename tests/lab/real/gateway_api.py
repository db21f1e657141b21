"""The Gateway API's kinds, as CRDs that check nothing and have only the defaults that a controller relies on."""

from tests.lab.client import ANYTHING
from tests.lab.kinds import Kind

GROUP = "gateway.networking.k8s.io"

GATEWAY_CLASS = Kind(GROUP, "v1", "GatewayClass", "gatewayclasses", False)
GATEWAY = Kind(GROUP, "v1", "Gateway", "gateways")
HTTP_ROUTE = Kind(GROUP, "v1", "HTTPRoute", "httproutes")
GRPC_ROUTE = Kind(GROUP, "v1", "GRPCRoute", "grpcroutes")
TLS_ROUTE = Kind(GROUP, "v1", "TLSRoute", "tlsroutes")
BACKEND_TLS_POLICY = Kind(GROUP, "v1", "BackendTLSPolicy", "backendtlspolicies")
REFERENCE_GRANT = Kind(GROUP, "v1beta1", "ReferenceGrant", "referencegrants")

WITH_STATUS = (GATEWAY_CLASS, GATEWAY, HTTP_ROUTE, GRPC_ROUTE, TLS_ROUTE, BACKEND_TLS_POLICY)
KINDS = (*WITH_STATUS, REFERENCE_GRANT)


def crds():
    route = _object(
        spec=_object(
            parentRefs=_list(group=_default(GROUP), kind=_default("Gateway")),
            rules=_list(backendRefs=_list(group=_default(""), kind=_default("Service"), weight=_default(1))),
        )
    )
    listeners = _list(allowedRoutes=_default({"namespaces": {"from": "Same"}}))
    schemas = {
        GATEWAY_CLASS: _object(status=_pending("Accepted")),
        GATEWAY: _object(spec=_object(listeners=listeners), status=_pending("Accepted", "Programmed")),
        HTTP_ROUTE: route,
        GRPC_ROUTE: route,
    }
    return [_crd(kind, schemas.get(kind, ANYTHING)) for kind in KINDS]


def _crd(kind, schema):
    subresources = {"status": {}} if kind in WITH_STATUS else {}
    version = {"served": True, "storage": True, "schema": {"openAPIV3Schema": schema}, "subresources": subresources}
    # The API server refuses a CRD under k8s.io without this annotation.
    annotations = {"api-approved.kubernetes.io": "unapproved, a stand-in for tests"}
    return {
        "metadata": {"name": f"{kind.plural}.{GROUP}", "annotations": annotations},
        "spec": {
            "group": GROUP,
            "scope": "Namespaced" if kind.namespaced else "Cluster",
            "names": {"kind": kind.name, "plural": kind.plural},
            "versions": [{"name": kind.version, **version}],
        },
    }


def _pending(*types):
    """The status that the API server shows until a controller writes one."""
    waiting = {"status": "Unknown", "reason": "Pending", "message": "Waiting for controller"}
    conditions = [{"type": type_, "lastTransitionTime": "1970-01-01T00:00:00Z", **waiting} for type_ in types]
    return _default({"conditions": conditions})


def _default(value):
    return {"x-kubernetes-preserve-unknown-fields": True, "default": value}


def _object(**properties):
    return ANYTHING | {"properties": properties}


def _list(**properties):
    return {"type": "array", "items": _object(**properties)}
