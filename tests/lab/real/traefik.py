"""Traefik's Gateway API provider, written in Go on client-go. Each row has a replica that serves its namespace."""

import itertools
import json
from functools import partial

from tests.lab import kinds, programs
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import generation_of
from tests.lab.incidents.tiers import AUDIT
from tests.lab.incidents.workloads import SERVICE_SPEC
from tests.lab.process import free_port
from tests.lab.real import gateway_api
from tests.lab.real.gateway_api import GATEWAY, GATEWAY_CLASS, GROUP, GRPC_ROUTE, HTTP_ROUTE
from tests.lab.real.replica import READ, Replica, install_crds, rule

NAMESPACE, NAME = "traefik-system", "traefik"
ENDPOINT_SLICE = kinds.Kind("discovery.k8s.io", "v1", "EndpointSlice", "endpointslices")
RULES = [
    rule("", ["namespaces", "services", "secrets", "configmaps"], READ),
    rule(ENDPOINT_SLICE.group, [ENDPOINT_SLICE.plural], READ),
    rule(GROUP, [kind.plural for kind in gateway_api.KINDS], READ),
    rule(GROUP, [f"{kind.plural}/status" for kind in gateway_api.WITH_STATUS], ["update"]),
]

fires_for_traefik = partial(fires, group=GROUP, operator_namespace=NAMESPACE, operator=NAME)


def fetch():
    return programs.find("traefik")


class Traefik(Replica):
    """It is running, and has accepted the Gateway `edge`. The Service `shop` is there for routes to lead to."""

    def __init__(self, stage):
        install_crds(stage, gateway_api.crds())
        super().__init__(stage, NAMESPACE, NAME, cluster_rules=RULES)
        port = free_port()
        provider = {"namespaces": [stage.namespace], "labelSelector": f"row={stage.namespace}"}
        # A file, since Traefik would prefer any that it finds on this machine to flags.
        config = {
            "global": {"checkNewVersion": False, "sendAnonymousUsage": False},
            "entryPoints": {"web": {"address": f"127.0.0.1:{port}"}},
            "providers": {"kubernetesGateway": provider},
            "log": {"level": "INFO", "noColor": True},
        }
        (self.directory / "traefik.yaml").write_text(json.dumps(config))
        self.start(fetch(), f"--configfile={self.directory / 'traefik.yaml'}")

        own_class = f"traefik-of-{stage.namespace}"
        self.add_class(own_class, "traefik.io/gateway-controller")
        self.add_backend("shop")
        listeners = [{"name": "web", "protocol": "HTTP", "port": port}]
        stage.builtin(GATEWAY).create("edge", spec={"gatewayClassName": own_class, "listeners": listeners})
        self.wait_for_answer(GATEWAY, "edge")

    def add_class(self, name, controller):
        metadata = {"labels": {"row": self._stage.namespace}}
        self._stage.builtin(GATEWAY_CLASS).create(name, metadata=metadata, spec={"controllerName": controller})

    def add_backend(self, name):
        """A Service without endpoints, so that Traefik has no address to connect to."""
        self._stage.builtin(kinds.SERVICE).create(name, spec=SERVICE_SPEC)
        metadata = {"labels": {"kubernetes.io/service-name": name}}
        ports = [{"name": "", "port": 80}]
        self._stage.builtin(ENDPOINT_SLICE).create(name, metadata=metadata, addressType="IPv4", ports=ports)

    def add_route(self, name, kind=HTTP_ROUTE):
        self._stage.builtin(kind).create(name, spec=route(name))
        self.wait_for_answer(kind, name)

    def wait_for_answer(self, kind, name, *, false=()):
        """Wait until every condition is of the current generation, and True unless its type is in `false`."""

        def answered():
            obj = self._stage.builtin(kind).get(name)
            status = obj.get("status", {})
            conditions = [each for part in status.get("parents", [status]) for each in part.get("conditions", [])]
            current = {each.get("observedGeneration") for each in conditions} == {generation_of(obj)}
            return current and {each["type"] for each in conditions if each["status"] != "True"} == set(false)

        self.wait_until(answered, f"an answer to {kind.name} {name}")


def route(host, *, gateway="edge", backends=("shop",)):
    rules = [{"matches": [{}], "backendRefs": [{"name": name, "port": 80} for name in backends]}]
    return {"parentRefs": [{"name": gateway}], "hostnames": [f"{host}.lab.test"], "rules": rules}


@row()
def traefik_healthy(stage):
    """Routes are created, edited, spread over more backends and back, and deleted; then nothing happens."""
    traefik = Traefik(stage)
    routes = stage.builtin(HTTP_ROUTE)
    stage.wait_for_exporter()
    for name in ("orders", "payments"):
        traefik.add_route(name)
    traefik.add_backend("spare")
    for spec in (route("checkout"), route("checkout", backends=("shop", "spare")), route("checkout")):
        routes.patch("orders", spec=spec)
        traefik.wait_for_answer(HTTP_ROUTE, "orders")
    routes.delete("payments")
    for kind in (GATEWAY_CLASS, GATEWAY, HTTP_ROUTE):
        traefik.must_be_understood(kind)


@row()
def traefik_no_parent(stage):
    """Beside three answered routes, one names a Gateway that does not exist, and rightly gets no status."""
    traefik = Traefik(stage)
    for name in ("orders", "payments", "invoices"):
        traefik.add_route(name)
    stage.wait_for_exporter()
    stage.builtin(HTTP_ROUTE).create("refunds", spec=route("refunds", gateway="absent"))


@row()
def traefik_foreign_class(stage):
    """A GatewayClass for a controller that is not installed keeps its CRD's default status."""
    traefik = Traefik(stage)
    stage.wait_for_exporter()
    traefik.add_class(stage.namespace, "lab.test/not-installed")


@row(fires_for_traefik("OperatorUnresponsive", "HTTPRoute", "orders", evidence="generation"))
def traefik_frozen(stage):
    """SIGSTOP, and then a route is edited."""
    traefik = Traefik(stage)
    traefik.add_route("orders")
    stage.wait_for_exporter()
    traefik.freeze()
    stage.builtin(HTTP_ROUTE).patch("orders", spec=route("checkout"))


@row(fires_for_traefik("OperatorRolloutStuck", "HTTPRoute", "orders"))
def traefik_killed(stage):
    """A route moves to a backend that is still to come. SIGKILL, and then the backend comes."""
    traefik = Traefik(stage)
    traefik.add_route("orders")
    stage.wait_for_exporter()
    stage.builtin(HTTP_ROUTE).patch("orders", spec=route("orders", backends=("next",)))
    traefik.wait_for_answer(HTTP_ROUTE, "orders", false=["ResolvedRefs"])
    traefik.kill()
    traefik.add_backend("next")


@row(
    fires_for_traefik("OperatorUnresponsive", "GRPCRoute", "orders", evidence="generation"),
    fires_for_traefik("OperatorRequestsFailing", cluster=AUDIT, verb="update", resource="grpcroutes", code="403"),
)
def traefik_revoked(stage):
    """It may no longer update the status of GRPCRoutes, which no other row has, and then one is edited."""
    traefik = Traefik(stage)
    traefik.add_route("orders", GRPC_ROUTE)
    stage.wait_for_exporter()
    traefik.revoke("update", GROUP, "grpcroutes/status")
    stage.builtin(GRPC_ROUTE).patch("orders", spec=route("checkout"))
    # It never retries, but writes what is outstanding whenever something that it watches changes, as on any cluster.
    changes, services = itertools.count(), stage.builtin(kinds.SERVICE)
    stage.every(10, lambda: services.patch("shop", metadata={"labels": {"release": str(next(changes))}}))
