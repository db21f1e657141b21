"""Healthy waiting that only an object's owner, siblings or past can tell from a fault, each beside its faulty twin."""

from tests.lab import kinds
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, generation_of, name_of, now
from tests.lab.incidents.workloads import SERVICE_SPEC


@row(fires("OperatorRolloutStuck", "ServerlessService", "busy"))
def scaled_to_zero(stage):
    """An idle revision's helpers are not ready for as long as it sleeps. Those of one with traffic should be."""
    revisions, scalers, services = map(stage.define, ("Revision", "PodAutoscaler", "ServerlessService"))
    operator = stage.operator(revisions)
    for name, activity in (("idle", {"status": "False", "reason": "NoTraffic"}), ("busy", {"status": "True"})):
        revision = revisions.create(name, spec={"concurrency": 0})
        active = condition(revision, "Active", **activity)
        operator.ready(revision, conditions=[active | {"severity": "Info"}, condition(revision, "Ready")])
        scaler = operator.own(revision, scalers.kind, name, spec={"reachable": True})
        stage.operator(scalers).ready(scaler, conditions=[active, condition(scaler, "Ready", **activity)])
        service = operator.own(scaler, services.kind, name, spec={"mode": "Proxy"})
        unready = condition(service, "Ready", "Unknown", reason="NoHealthyBackends")
        stage.operator(services).ready(service, conditions=[unready])
    stage.wait_for_exporter()


@row(fires("OperatorUnresponsive", "Route", "ignored", evidence="silence"))
def no_parent(stage):
    """A route whose Gateway does not exist rightly gets no status. Later, one whose Gateway does exist gets none."""
    gateways, routes = stage.define("Gateway"), stage.define("Route")
    stage.operator(gateways).ready(gateways.create("edge", spec={"port": 80}))
    for name in ("shop", "blog", "docs"):
        stage.operator(routes).ready(routes.create(name, spec={"parentRefs": [{"name": "edge"}]}))
    stage.wait_for_exporter()
    routes.create("orphan", spec={"parentRefs": [{"name": "absent"}]})
    routes.create("ignored", spec={"parentRefs": [{"name": "edge"}]})


@row(
    fires("OperatorRolloutStuck", "GatewayClass", "ours"),
    fires("OperatorUnresponsive", "Gateway", "ignored", evidence="silence"),
)
def foreign_class(stage):
    """A class for a controller that is not installed keeps its CRD's default status. So does its Gateway. A
    controller that is installed leaves another class pending, and never looks at the Gateway of a third."""
    waiting = {
        "type": "Accepted",
        "status": "Unknown",
        "reason": "Pending",
        "lastTransitionTime": "1970-01-01T00:00:00Z",
    }
    free = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    properties = {"spec": free, "status": free | {"default": {"conditions": [waiting]}}}
    schema = {"type": "object", "properties": properties}
    classes, gateways = stage.define("GatewayClass", schema=schema), stage.define("Gateway", schema=schema)
    classes.create("foreign", spec={"controllerName": "elsewhere.example/gateway"})
    ours = classes.create("ours", spec={"controllerName": "lab.test/gateway"})
    stage.operator(classes).status(ours, conditions=[waiting | {"lastTransitionTime": now()}])
    stage.operator(classes).ready(classes.create("served", spec={"controllerName": "lab.test/gateway"}))
    gateways.create("foreign", spec={"gatewayClassName": "foreign"})
    gateways.create("ignored", spec={"gatewayClassName": "served"})
    stage.wait_for_exporter()


@row(fires("OperatorUnresponsive", "Restamped", "main", needs_history=True))
def old_stamps(stage):
    """Conditions that keep the generation of their last change lag after a harmless edit. Restamped ones should not."""
    lazy, eager = stage.define("Lazy"), stage.define("Restamped")

    def answer(resource, obj):
        stamped = [condition(obj, type_, observedGeneration=generation_of(obj)) for type_ in ("Accepted", "Ready")]
        stage.operator(resource).status(obj, conditions=stamped)

    for resource in (lazy, eager):
        answer(resource, resource.create("main", spec={"size": 1}))
    stage.wait_for_exporter()
    answer(eager, eager.patch("main", spec={"size": 2}))
    for resource in (lazy, eager):
        resource.patch("main", spec={"note": "harmless"})


@row(
    fires(
        "OperatorChildMissing",
        "Cache",
        "resized",
        target_kind="Service",
        target_name="resized-metrics",
        needs_history=True,
    )
)
def feature_off(stage):
    """An edit switches metrics off, and their Service goes while its name stays. After a resize it must not go."""
    caches = stage.define("Cache")
    operator = stage.operator(caches)
    edits = {"switched": {"metrics": {"enabled": False}}, "resized": {"size": 2}}
    for name in edits:
        cache = caches.create(name, spec={"size": 1, "metrics": {"enabled": True, "service": f"{name}-metrics"}})
        operator.own(operator.ready(cache), kinds.SERVICE, f"{name}-metrics", spec=SERVICE_SPEC)
    stage.wait_for_exporter()
    for name, edit in edits.items():
        cache = operator.ready(caches.patch(name, spec=edit))
        operator.children(kinds.SERVICE).delete(f"{name_of(cache)}-metrics")
