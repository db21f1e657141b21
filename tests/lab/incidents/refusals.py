"""Requests that are refused for good but too rarely for a rate, and refusals that a healthy operator lives with."""

import itertools

from tests.lab import kinds
from tests.lab.client import ApiError
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import refused
from tests.lab.incidents.tiers import AUDIT, PLAIN
from tests.lab.incidents.workloads import SERVICE_SPEC, run_kubelet, wait_for_status, workload
from tests.lab.waiting import wait_for
from tests.lab.webhook import DenyingWebhook, UntrustedWebhook

BUDGET = kinds.Kind("policy", "v1", "PodDisruptionBudget", "poddisruptionbudgets")
# Seconds between tries: half of `refusal_rate`.
_SLOWLY = 10


def _settled_operator(stage, kind):
    """A known operator, and its one object, which is Ready."""
    resource = stage.define(kind)
    operator = stage.operator(resource)
    return operator, operator.ready(resource.create("main", spec={"size": 1}))


def _grant(stage, operator, resources, verbs, namespace=None):
    account = f"system:serviceaccount:{operator.deployment.namespace}:{operator.deployment.name}"
    return stage.plane.grant(account, [""], resources, verbs, namespace=namespace or stage.namespace)


def _wait_for_code(code, request):
    """The API server takes a moment to learn of a role or a webhook. 200 stands for any success."""

    def answer():
        try:
            request()
        except ApiError as error:
            return error.code
        return 200

    wait_for(answer, lambda got: got == code, interval=0.3, what=f"the answer {code}")


def _must_have_got(stage, operator, code, verb, resource):
    """Silence proves nothing unless the audit log had the refusals under the operator's name."""
    labels = f'{operator.deployment.selector}, code="{code}", verb="{verb}", resource="{resource}"'
    stage.must_show(f"reconcile_api_requests_total{{{labels}}}", [AUDIT])


@row(
    fires("OperatorRequestsFailing", cluster=AUDIT, verb="patch", group="apps", resource="statefulsets", code="422"),
    operator="collector-operator",
)
def immutable_claims(stage):
    """A StatefulSet cannot gain a volume claim, so one is refused for ever and at ever longer pauses, while its sibling
    is written as usual (open-telemetry/opentelemetry-operator#1491)."""
    run_kubelet(stage)
    operator, collector = _settled_operator(stage, "Collector")
    for name in ("traces", "logs"):
        operator.own(collector, kinds.STATEFUL_SET, name, spec=workload(name, serviceName=name))
        wait_for_status(stage, kinds.STATEFUL_SET, name, readyReplicas=1)
    stage.wait_for_exporter()
    sets = operator.children(kinds.STATEFUL_SET)
    claim = {"metadata": {"name": "buffer"}, "spec": {"accessModes": ["ReadWriteOnce"]}}
    claim["spec"]["resources"] = {"requests": {"storage": "2Gi"}}

    def back_off():
        pause = 0.005
        while True:
            refused(422, lambda: sets.patch("traces", spec={"volumeClaimTemplates": [claim]}))
            sets.patch("logs", spec={"replicas": 1})
            stage.sleep(pause)
            pause *= 2

    stage.spawn(back_off)


@row(
    fires("OperatorRequestsFailing", cluster=AUDIT, form="audit", group="oversize-status.lab.test", code="413"),
    fires("OperatorRequestsFailing", cluster=PLAIN, form="client", code="413"),
    operator="platform-operator",
)
def oversize_status(stage):
    """An error's text makes the status too large to send, so the last good one stays (kubevirt/kubevirt#17572)."""
    operator, platform = _settled_operator(stage, "Platform")
    operator.deployment.serve_metrics()
    stage.wait_for_exporter()
    stage.every(_SLOWLY, lambda: refused(413, lambda: operator.status(platform, lastError="e" * (3 << 20))))


@row(
    fires("OperatorRequestsFailing", cluster=AUDIT, verb="list", resource="secrets", code="403"),
    operator="mirror-operator",
)
def lost_read(stage):
    """An upgrade takes away the right to a list that the operator makes at each round (rook/rook#4141)."""
    operator, _ = _settled_operator(stage, "Mirror")
    revoke, secrets = _grant(stage, operator, ["secrets"], ["list"]), operator.children(kinds.SECRET)
    stage.wait_for_exporter()
    _wait_for_code(200, secrets.list)
    revoke()
    _wait_for_code(403, secrets.list)
    stage.every(_SLOWLY, lambda: refused(403, secrets.list))


@row(fires("OperatorWebhookFailing", webhook="expired-webhook.lab.test"))
def expired_webhook(stage):
    """The API server no longer trusts a webhook's certificate, so every edit gets 500 under a Ready status
    (percona/percona-xtradb-cluster-operator#2548)."""
    databases = stage.define("Database")
    stage.operator(databases).ready(databases.create("main", spec={"size": 1}))
    stage.wait_for_exporter()
    stage.cleanup.enter_context(UntrustedWebhook(stage.plane, databases, stage.group))
    _wait_for_code(500, lambda: databases.patch("main", spec={}))
    stage.every(3, lambda: refused(500, lambda: databases.patch("main", spec={"size": 2})))


@row()
def policy_denies(stage):
    """One webhook denies a user's edit again and again, as it is meant to. Another cannot be called, and fails open."""
    denied, ignored = stage.define("Database"), stage.define("Cache")
    for resource in (denied, ignored):
        stage.operator(resource).ready(resource.create("main", spec={"size": 1}))
    stage.wait_for_exporter()
    stage.cleanup.enter_context(DenyingWebhook(stage.plane, denied, f"denies.{stage.group}"))
    stage.cleanup.enter_context(UntrustedWebhook(stage.plane, ignored, f"open.{stage.group}", failurePolicy="Ignore"))
    _wait_for_code(400, lambda: denied.patch("main", spec={}))
    stage.every(3, lambda: refused(400, lambda: denied.patch("main", spec={"size": 2})))
    stage.every(_SLOWLY, lambda: ignored.patch("main", spec={}))
    for name in ("denies", "open"):
        stage.must_show(f'webhook:admission_answers:rate{{webhook="{name}.{stage.group}"}} > 0')


@row(operator="network-operator")
def deliberate_probes(stage):
    """At its start an operator tries an optional API. At each round it sees whether it may list Pods, sends an invalid
    Service to learn the range of addresses, and checks validation by dry runs (istio/istio#21354)."""
    operator, _ = _settled_operator(stage, "Network")
    _grant(stage, operator, ["services"], ["create"])
    services, deployments = operator.children(kinds.SERVICE), operator.children(kinds.DEPLOYMENT)

    def ask_for_range():
        services.create("probe", spec=SERVICE_SPEC | {"clusterIP": "192.0.2.1"})

    _wait_for_code(422, ask_for_range)
    stage.wait_for_exporter()
    for _ in range(3):
        refused(403, operator.children(kinds.CRON_JOB).list)
    stage.every(_SLOWLY, lambda: refused(403, operator.children(kinds.POD).list))
    stage.every(_SLOWLY, lambda: refused(422, ask_for_range))
    stage.every(2, lambda: refused(422, lambda: deployments.apply("probe", dry_run=True, spec={})))
    for answer in ((403, "list", "pods"), (422, "create", "services"), (422, "patch", "deployments")):
        _must_have_got(stage, operator, *answer)


@row(operator="job-operator")
def passing_refusals(stage):
    """One write is given up after a few tries. Another is refused at each round, and then succeeds."""
    operator, _ = _settled_operator(stage, "Pipeline")
    operator.deployment.serve_metrics()
    settings, rounds = operator.children(kinds.CONFIG_MAP), itertools.count()
    settings.create("settings")
    stage.wait_for_exporter()

    def write():
        refused(422, lambda: settings.patch("settings", data={"not a key": ""}))
        settings.patch("settings", data={"round": str(next(rounds))})

    stage.every(_SLOWLY, write)
    for pause in (0, 1, 2, 4, 8):
        stage.sleep(pause)
        refused(403, lambda: operator.children(kinds.SECRET).create("optional"))
    for answer in ((422, "patch", "configmaps"), (403, "create", "secrets")):
        _must_have_got(stage, operator, *answer)


@row(operator="node-operator")
def held_on_purpose(stage):
    """A disruption budget holds an eviction, a namespace that is slow to go takes no new object
    (kubernetes/kubernetes#38612), and the operator may record no Events (dapr/dapr#4874)."""
    run_kubelet(stage)
    operator, _ = _settled_operator(stage, "Drain")
    _grant(stage, operator, ["pods/eviction"], ["create"])
    template = workload("guarded")["template"]
    pods = stage.builtin(kinds.POD)
    pods.create("guarded", **template)
    wait_for(lambda: pods.get("guarded")["status"]["phase"] == "Running", interval=0.3)
    stage.builtin(BUDGET).create("guarded", spec={"minAvailable": 1, "selector": {"matchLabels": {"app": "guarded"}}})
    client, core = operator.resource.client, f"/api/v1/namespaces/{stage.namespace}"

    def evict():
        eviction = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "guarded"}}
        client.request("POST", f"{core}/pods/guarded/eviction", eviction)

    # A finalizer in its spec keeps the namespace, and no object in it.
    leaving, namespaces = f"{stage.namespace}-leaving", stage.builtin(kinds.NAMESPACE)
    namespaces.create(leaving, spec={"finalizers": ["lab.test/hold"]})
    namespaces.delete(leaving)
    settings = operator.children(kinds.CONFIG_MAP).within(leaving)
    _wait_for_code(429, evict)
    _wait_for_code(403, lambda: settings.create("settings"))
    stage.wait_for_exporter()
    stage.every(3, lambda: refused(429, evict))
    stage.every(2, lambda: refused(403, lambda: settings.create("settings")))
    stage.every(_SLOWLY, lambda: refused(403, lambda: client.request("POST", f"{core}/events", {})))
    for answer in ((429, "create", "pods"), (403, "create", "configmaps"), (403, "create", "events")):
        _must_have_got(stage, operator, *answer)
