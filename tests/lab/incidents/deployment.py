"""What makes a scripted operator known: a ServiceAccount, its rights, a Deployment, a Ready Pod and a Lease."""

import threading
import uuid
from dataclasses import replace

from prometheus_client import CollectorRegistry, Counter, start_http_server

from tests.lab import kinds
from tests.lab.fast import FAST
from tests.lab.incidents.scripted import condition, name_of, now, refused
from tests.lab.incidents.workloads import NETWORK_POLICY, run_kubelet, workload
from tests.lab.waiting import wait_for

LEASE_NAME = "leader"
_RENEW_EVERY = 3
# No Pods: an operator that lists them is refused.
_MANAGED = (
    kinds.CONFIG_MAP,
    kinds.DEPLOYMENT,
    kinds.LEASE,
    kinds.LIMIT_RANGE,
    kinds.SERVICE_ACCOUNT,
    kinds.STATEFUL_SET,
    NETWORK_POLICY,
)
_VERBS = ["get", "list", "watch", "create", "update", "patch", "delete"]


class _CountingPool:
    """Counts the answers that the API server gives, as client-go does."""

    def __init__(self, pool, registry):
        self._pool = pool
        self._requests = Counter("rest_client_requests", "Requests sent.", ["code", "method"], registry=registry)

    def request(self, method, url, **options):
        response = self._pool.request(method, url, **options)
        self._requests.labels(response.status, method).inc()
        return response


class Deployment:
    """The operator of `kind`, running and leading. Its `client` has the ServiceAccount's token."""

    def __init__(self, stage, namespace, name, kind):
        self.namespace = stage.user.namespace(namespace)
        self.name = name
        self.selector = f'operator_namespace="{namespace}", operator="{name}"'
        self._stage = stage
        self._registry = CollectorRegistry()
        self._pods = stage.builtin(kinds.POD, "kubelet").within(namespace)
        self._holder = ""
        self._renewing = True
        self._turn = threading.Lock()

        account = stage.plane.client("operator", token=stage.plane.service_account_token(name, namespace))
        self.client = replace(account, pool=_CountingPool(account.pool, self._registry))
        self._leases = self.client.resource(kinds.LEASE, namespace)
        self._grant(kind)
        wait_for(lambda: account.serves(kind.path()), what=f"the rights of {name}")

        spec = workload(name)
        spec["template"]["spec"]["serviceAccountName"] = name
        run_kubelet(stage, namespace)
        stage.builtin(kinds.DEPLOYMENT).within(namespace).create(name, spec=spec)
        self._first_lease = self._leases.create(LEASE_NAME, spec={"leaseDurationSeconds": 15})
        stage.every(_RENEW_EVERY, self._lead)
        self.leader()

    def leader(self, *, other_than=None):
        """The name of the Pod that holds the Lease, once one does."""
        return wait_for(self._leading_pod, lambda pod: pod and pod != other_than, timeout=120, what="a leader")

    def serve_metrics(self):
        """Call it before the exporter starts, and Prometheus scrapes the operator's own request counts."""
        server, _ = start_http_server(0, "127.0.0.1", self._registry)
        self._stage.cleanup.callback(server.server_close)
        self._stage.cleanup.callback(server.shutdown)
        labels = {"namespace": self.namespace, "pod": self.leader()}
        self._stage.scrape_targets.append((f"127.0.0.1:{server.server_port}", labels))

    def lose_the_lease(self):
        """A renewal fails, and none follows."""
        with self._turn:
            self._renewing = False
            refused(409, lambda: self._leases.put(self._first_lease))

    def exit(self):
        """The leader's container ends with an error."""
        self._renewing = False
        self._report(ready=False, restarts=0)

    def start_again(self):
        self._report(ready=True, restarts=1)
        with self._turn:
            self._holder, self._renewing = f"{self._leading_pod()}_{uuid.uuid4()}", True
        self._lead()

    def must_look_alive(self):
        """The row is wrong if an exporter ever saw no Ready Pod or a stale Lease."""
        renewed = f"reconcile_operator_lease_renewed_timestamp_seconds{{{self.selector}}}"
        self._stage.must_show(f'min_over_time(reconcile_operator_pods{{{self.selector}, ready="true"}}[1h]) == 1')
        self._stage.must_show(f"max_over_time((time() - {renewed})[1h:2s]) < {FAST.lease_stale_after}")

    def _grant(self, kind):
        own = [kind.plural, f"{kind.plural}/status", f"{kind.plural}/finalizers"]
        rules = [{"apiGroups": [kind.group], "resources": own, "verbs": _VERBS}]
        rules += [{"apiGroups": [each.group], "resources": [each.plural], "verbs": _VERBS} for each in _MANAGED]
        role = self._stage.builtin(kinds.CLUSTER_ROLE).create(self.namespace, rules=rules)
        self._stage.builtin(kinds.CLUSTER_ROLE_BINDING).create(
            self.namespace,
            roleRef={"apiGroup": kinds.CLUSTER_ROLE.group, "kind": role["kind"], "name": name_of(role)},
            subjects=[{"kind": "ServiceAccount", "namespace": self.namespace, "name": self.name}],
        )

    def _leading_pod(self):
        return self._holder.partition("_")[0]

    def _lead(self):
        """Renew the Lease. If its holder is gone, a running Pod takes it over."""
        with self._turn:
            running = [name_of(pod) for pod in self._pods.list() if pod["status"]["phase"] == "Running"]
            if self._renewing and running:
                holder = self._holder if self._leading_pod() in running else f"{running[0]}_{uuid.uuid4()}"
                spec = {"holderIdentity": holder, "renewTime": now().replace("Z", ".000000Z")}
                self._leases.patch(LEASE_NAME, spec=spec)
                self._holder = holder

    def _report(self, *, ready, restarts):
        """As the kubelet does, with this many more restarts."""
        pod = self._pods.get(self._leading_pod())
        before = sum(each["restartCount"] for each in pod["status"].get("containerStatuses", []))
        container = {
            "name": "app",
            "image": pod["spec"]["containers"][0]["image"],
            "ready": ready,
            "restartCount": before + restarts,
            "state": {"running": {"startedAt": now()}} if ready else {"waiting": {"reason": "CrashLoopBackOff"}},
            "lastState": {"terminated": {"reason": "Error", "exitCode": 1}},
        }
        self._pods.patch_status(pod, conditions=[condition(pod, "Ready", str(ready))], containerStatuses=[container])
