"""Children that are rolled, replaced, wiped out or piled up, and the healthy work that looks like it."""

import itertools

from tests.lab import kinds
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import condition, name_of
from tests.lab.incidents.workloads import SERVICE_SPEC, run_kubelet, workload

SITES = ("ams", "fra", "gru", "iad", "nrt", "syd")


def thrashing(form, *subject, **labels):
    return fires("OperatorChildThrashing", *subject, form=form, needs_history=True, **labels)


def _ready_owner(stage, kind, name, **spec):
    """The kind as its user sees it, its operator, and one Ready object."""
    resource = stage.define(kind)
    operator = stage.operator(resource)
    return resource, operator, operator.ready(resource.create(name, spec=spec))


def _roll(operator, owner, stamp):
    spec = workload(name_of(owner))
    spec["template"]["metadata"]["annotations"] = {"checksum": str(stamp)}
    operator.own(owner, kinds.DEPLOYMENT, name_of(owner), spec=spec)


def _report(reports, subject):
    reference = {key: subject[key] for key in ("apiVersion", "kind")}
    reference |= {key: subject["metadata"][key] for key in ("name", "uid")}
    reports.create(None, metadata={"generateName": "scan-", "ownerReferences": [reference]}, spec={"findings": 0})


@row(thrashing("roll", "Broker", "events", target_kind="Deployment", target_name="events"))
def endless_roll(stage):
    """Every resync puts a new checksum in the Pod template, under a Ready owner that nobody edits.
    strimzi/strimzi-kafka-operator#3999"""
    run_kubelet(stage)
    _, operator, broker = _ready_owner(stage, "Broker", "events", size=1)
    stamps = itertools.count()
    stage.wait_for_exporter()
    stage.every(6, lambda: _roll(operator, broker, next(stamps)))


@row()
def deliberate_rolls(stage):
    """Three workloads roll as often: for a renewed certificate, for a restart annotation, and for edits."""
    run_kubelet(stage)
    brokers, operator, renewed = _ready_owner(stage, "Broker", "renewed", trustBundle="root-certificates")
    restarted, edited = (operator.ready(brokers.create(name, spec={"build": 0})) for name in ("restarted", "edited"))
    bundles, stamps = stage.builtin(kinds.CONFIG_MAP, "issuer"), itertools.count(1)

    def ask_and_roll(broker):
        stamp = next(stamps)
        if broker is renewed:
            bundles.apply("root-certificates", data={"serial": str(stamp)})
        elif broker is restarted:
            brokers.by("nightly-job").patch(broker, metadata={"annotations": {"restart": str(stamp)}})
        else:
            operator.ready(brokers.patch(broker, spec={"build": stamp}))
        _roll(operator, broker, stamp)

    stage.wait_for_exporter()
    stage.in_turn(8, [renewed, restarted, edited], ask_and_roll)


@row(thrashing("churn", "NodePool", "steady", child_kind="NodeClaim"))
def node_churn(stage):
    """Two pools swap a node for its like without end. A profile says that one's should last.
    aws/karpenter-provider-aws#8536"""
    pools, operator, steady = _ready_owner(stage, "NodePool", "steady", capacity="reserved")
    spot, claims = operator.ready(pools.create("spot", spec={"capacity": "spot"})), stage.define("NodeClaim")
    reserved = [{"field": "spec.capacity", "equals": "reserved"}]
    stage.profiles.append({"group": stage.group, "kind": "NodePool", "match": reserved, "min_child_lifetime": "30m"})
    nodes = {}

    def swap(pool):
        old, nodes[name_of(pool)] = nodes.get(name_of(pool)), operator.own(pool, claims.kind, None, spec={"cpus": 4})
        if old:
            operator.children(claims.kind).delete(old)

    stage.wait_for_exporter()
    stage.in_turn(3, [steady, spot], swap)
    stage.must_show(f'reconcile_child_lifetime_seconds_bucket{{group="{stage.group}", le="60.0"}} > 0')


@row(thrashing("orphans", "WorkerGroup", "batch", child_kind="Service"))
def orphan_loop(stage):
    """The operator goes on making children for a deleted object, and the garbage collector takes each away."""
    groups, operator, group = _ready_owner(stage, "WorkerGroup", "batch", workers=1)
    stage.wait_for_exporter()
    groups.delete(group)
    stage.every(2.5, lambda: operator.own(group, kinds.SERVICE, None, spec=SERVICE_SPEC))


@row(thrashing("flood", "ScanReport", child_kind="ScanReport"))
def report_flood(stage):
    """A scanner reports on the same two Services again and again, and nothing collects the reports.
    kyverno/kyverno#17114"""
    reports = stage.define("ScanReport", status=False).by("scanner")
    services = [stage.builtin(kinds.SERVICE).create(name, spec=SERVICE_SPEC) for name in ("cart", "search")]
    stage.wait_for_exporter()
    stage.in_turn(2, services, lambda service: _report(reports, service))


@row()
def rightful_growth(stage):
    """Three kinds only grow: tenants are onboarded, backups are within retention, and each new Pod gets a report."""
    tenants, backups = stage.define("Tenant", status=False).by("helm"), stage.define("Backup").by("scheduler")
    reports, pods = stage.define("ScanReport", status=False).by("scanner"), stage.builtin(kinds.POD)
    numbers = itertools.count()

    def grow():
        number = next(numbers)
        tenants.create(f"tenant-{1_000_000 + number}", spec={"plan": "small"})
        backup = backups.create(None, metadata={"generateName": "hourly-"}, spec={"keep": "720h"})
        backups.patch_status(backup, phase="Completed")
        _report(reports, pods.create(f"web-{number}", spec=workload("web")["template"]["spec"]))

    stage.wait_for_exporter()
    stage.every(3, grow)


def _generator(stage, name):
    """An owner with an application for each site. Returns its kind, its operator, and how to make and delete them."""
    sets, operator, owner = _ready_owner(stage, "ApplicationSet", name, enabled=True)
    applications = operator.children(stage.define("Application", status=False).kind)

    def generate():
        for site in SITES:
            operator.own(owner, applications.kind, f"logs-{site}", spec={"site": site})

    def prune():
        for site in SITES:
            applications.delete(f"logs-{site}")

    generate()
    stage.wait_for_exporter()
    return sets, operator, generate, prune


@row(thrashing("mass_deletion", "ApplicationSet", "logs", child_kind="Application"))
def mass_delete(stage):
    """One pass finds no sites and prunes every application, and the next brings them back. argoproj/argo-cd#18480"""
    _, _, generate, prune = _generator(stage, "logs")
    prune()
    stage.sleep(15)
    generate()


@row()
def off_and_on(stage):
    """An edit takes every application away, and another brings them back."""
    sets, operator, generate, prune = _generator(stage, "logs")
    for enabled, act in ((False, prune), (True, generate)):
        stage.sleep(8)
        operator.ready(sets.patch("logs", spec={"enabled": enabled}))
        act()


@row()
def node_drain(stage):
    """A drain evicts all of an owner's Pods at once, and its operator makes them again when there is room."""
    _, operator, store = _ready_owner(stage, "Store", "orders", members=len(SITES))

    def place():
        for site in SITES:
            operator.own(store, kinds.POD, f"orders-{site}", spec=workload("orders")["template"]["spec"])

    place()
    stage.wait_for_exporter()
    for site in SITES:
        stage.builtin(kinds.POD).delete(f"orders-{site}")
    stage.sleep(10)
    place()


@row(fires("OperatorChildMissing", "Cluster", "etl", target_name="etl-scheduler", needs_history=True))
def still_missing(stage):
    """A Service is deleted for good. Later its owner is scaled up, and gets another Service for the new worker."""
    clusters, operator, cluster = _ready_owner(stage, "Cluster", "etl", replicas=1)
    for name in ("etl-scheduler", "etl-worker-0"):
        operator.own(cluster, kinds.SERVICE, name, spec=SERVICE_SPEC)
    stage.wait_for_exporter()
    stage.builtin(kinds.SERVICE).delete("etl-scheduler")
    stage.sleep(25)
    operator.ready(clusters.patch("etl", spec={"replicas": 2}))
    operator.own(cluster, kinds.SERVICE, "etl-worker-1", spec=SERVICE_SPEC)


@row(
    thrashing("growth", "Certificate", "shop", child_kind="CertificateRequest"),
    fires("OperatorRolloutStuck", "Certificate", "shop"),
)
def request_pile(stage):
    """A certificate that is never issued gains request after request, all pending. Only it is alerted on.
    cert-manager/cert-manager#3551"""
    certificates, requests = stage.define("Certificate"), stage.define("CertificateRequest")
    operator = stage.operator(certificates)
    certificate = certificates.create("shop", spec={"host": "shop.example"})
    operator.ready(certificate, conditions=[condition(certificate, "Ready", "False", reason="Issuing")])

    def ask_again():
        request = operator.own(certificate, requests.kind, None, spec={"host": "shop.example"})
        pending = condition(request, "Ready", "False", reason="Pending")
        operator.children(requests.kind).patch_status(request, conditions=[pending])

    stage.wait_for_exporter()
    stage.every(3, ask_again)
