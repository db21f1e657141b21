"""Dask's operator, written on kopf, with its chart's CRDs and rules. Each row has a replica for its namespace."""

import functools
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import yaml

from tests.lab import kinds, programs
from tests.lab.helm import helm
from tests.lab.incidents.row import fires, row
from tests.lab.incidents.scripted import name_of
from tests.lab.incidents.tiers import AUDIT
from tests.lab.incidents.workloads import run_kubelet
from tests.lab.real.replica import Replica, install_crds
from tests.lab.waiting import LabError

NAMESPACE, NAME = "dask-system", "dask-kubernetes-operator"
CLUSTER = kinds.Kind("kubernetes.dask.org", "v1", "DaskCluster", "daskclusters")
_HERE = Path(__file__).parent
_LAST_HANDLED = "kopf.zalando.org/last-handled-configuration"

fires_for_dask = functools.partial(fires, group=CLUSTER.group, operator_namespace=NAMESPACE, operator=NAME)


@functools.cache
def fetch():
    """Its Python, and the manifests of the chart in its package."""
    python = programs.find_python(_HERE / "requirements-dask.txt")
    (chart,) = python.parents[1].glob(f"lib/*/site-packages/dask_kubernetes/operator/deployment/helm/{NAME}")
    rendered = helm("template", NAME, chart, "--include-crds")
    if rendered.returncode:
        raise LabError(f"Helm could not render Dask's chart: {rendered.stderr}")
    return python, list(filter(None, yaml.load_all(rendered.stdout, yaml.CSafeLoader)))


class Dask(Replica):
    """It is running. The chart's rules hold in the row's namespace, so that one row can lose a verb alone."""

    def __init__(self, stage):
        python, manifests = fetch()
        install_crds(stage, [each for each in manifests if each["kind"] == kinds.CRD.name])
        (rules,) = (each["rules"] for each in manifests if each["kind"] == kinds.CLUSTER_ROLE.name)
        cluster_rules = [each for each in rules if {"namespaces", kinds.CRD.plural} & set(each["resources"])]
        super().__init__(stage, NAMESPACE, NAME, cluster_rules=cluster_rules, rules=rules)
        self.clusters = stage.builtin(CLUSTER)
        self._scheduler_port = self._serve_scheduler_api()
        run_kubelet(stage)
        self.start(
            *(python, "-m", "kopf", "run", "--standalone", f"--namespace={stage.namespace}"),
            *("--module=loopback_names", "--module=dask_kubernetes.operator.controller"),
            PYTHONPATH=_HERE / "plugins",
        )

    def create(self, name):
        """The operator writes Pending once it has made the children, and Running once the Service has an address.

        A ClusterIP Service has one at once, so the two writes race, and Pending may stay for good. A LoadBalancer has
        none until `give_address`.
        """
        pod = {"containers": [{"name": "dask", "image": "dask:1"}]}
        ports = [{"name": "http-dashboard", "port": self._scheduler_port}]
        service = {"type": "LoadBalancer", "selector": {"dask.org/cluster-name": name}, "ports": ports}
        spec = {"scheduler": {"spec": pod, "service": service}, "worker": {"replicas": 1, "spec": pod}}
        self.clusters.create(name, spec=spec)

    def give_address(self, name):
        balancer = self._stage.builtin(kinds.SERVICE, "load-balancer")
        balancer.patch_status(f"{name}-scheduler", loadBalancer={"ingress": [{"hostname": "localhost"}]})

    def bring_up(self, name):
        self.create(name)
        self.wait_for(name, "Pending")
        self.give_address(name)
        self.wait_for(name, "Running")

    def scale(self, name, workers):
        self.clusters.patch(name, spec={"worker": {"replicas": workers}})
        self.wait_for(name, "Running")

    def wait_for(self, name, phase):
        """Wait until kopf has run every handler for this phase and the current spec, and the workers are there."""

        def handled():
            cluster = self.clusters.get(name)
            last = json.loads(cluster["metadata"].get("annotations", {}).get(_LAST_HANDLED, "{}"))
            current = last.get("spec") == cluster["spec"] and last.get("status") == {"phase": phase}
            return current and len(self.workers(name)) == cluster["spec"]["worker"]["replicas"]

        self.wait_until(handled, f"{name} to be {phase}")

    def workers(self, cluster):
        selector = f"dask.org/workergroup-name={cluster}-default"
        return [name_of(each) for each in self._stage.builtin(kinds.DEPLOYMENT).list(labelSelector=selector)]

    def _serve_scheduler_api(self):
        """To scale down, the operator asks the cluster's scheduler which workers to retire."""
        workers = self.workers

        class RetireWorkers(BaseHTTPRequestHandler):
            def do_POST(self):
                count = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["n"]
                cluster = self.headers["Host"].partition("-scheduler.")[0]
                self.send_response_only(200)
                self.send_header("Content-Type", "application/json")
                self.end_headers()
                self.wfile.write(json.dumps({name: {"name": name} for name in workers(cluster)[:count]}).encode())

        server = self._stage.cleanup.enter_context(HTTPServer(("127.0.0.1", 0), RetireWorkers))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self._stage.cleanup.callback(server.shutdown)
        return server.server_port


@row()
def dask_healthy(stage):
    """Clusters are created, given another image, scaled up and down, and deleted; then nothing happens."""
    dask = Dask(stage)
    dask.bring_up("old")
    stage.wait_for_exporter()
    dask.bring_up("etl")
    dask.clusters.patch("etl", spec={"worker": {"spec": {"containers": [{"name": "dask", "image": "dask:2"}]}}})
    dask.wait_for("etl", "Running")
    for workers in (3, 2):
        dask.scale("etl", workers)
    dask.clusters.delete("old")
    dask.wait_until(lambda: not dask.clusters.find("old") and not dask.workers("old"), "old to go")
    dask.must_be_understood(CLUSTER)


@row(fires_for_dask("OperatorUnresponsive", "DaskCluster", "etl", evidence="silence", needs_history=True))
def dask_frozen(stage):
    """It reports no generation, and answers five edits. SIGSTOP, and then a sixth."""
    dask = Dask(stage)
    dask.bring_up("etl")
    stage.wait_for_exporter()
    # Two answers are enough to learn from. But one is lost whenever the exporter sees kopf's annotation on the cluster
    # before the write to the worker group, which came just before it.
    for workers in (2, 3, 2, 1, 2):
        dask.scale("etl", workers)
        stage.sleep(2)
    dask.freeze()
    dask.clusters.patch("etl", spec={"worker": {"replicas": 4}})


@row(fires_for_dask("OperatorRolloutStuck", "DaskCluster", "etl"))
def dask_killed(stage):
    """SIGKILL while a new cluster waits for its address, which then comes."""
    dask = Dask(stage)
    dask.bring_up("old")
    stage.wait_for_exporter()
    dask.create("etl")
    dask.wait_for("etl", "Pending")
    dask.kill()
    dask.give_address("etl")


@row(
    fires_for_dask("OperatorUnresponsive", "DaskCluster", "etl", evidence="silence"),
    fires_for_dask("OperatorRequestsFailing", cluster=AUDIT, verb="patch", resource=CLUSTER.plural, code="403"),
)
def dask_revoked(stage):
    """It has brought up three clusters. It may no longer patch clusters, and then a fourth is created."""
    dask = Dask(stage)
    for name in ("ads", "fraud", "search"):
        dask.bring_up(name)
    stage.wait_for_exporter()
    dask.revoke("patch", CLUSTER.group, CLUSTER.plural)
    dask.create("etl")
