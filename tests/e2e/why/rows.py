"""Troubles that set off no alert of their own in the incident suite, or that need a node."""

import ssl
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

from tests.lab import kinds, wait_for
from tests.lab.incidents.row import row
from tests.lab.incidents.scripted import condition, name_of
from tests.lab.incidents.workloads import SERVICE_SPEC, workload

NODE = kinds.Kind("", "v1", "Node", "nodes", False)
EVENT = kinds.Kind("", "v1", "Event", "events")


def _waiting(pod, reason, message="", **container):
    status = {"name": "app", "image": "app", "imageID": "", "ready": False, "restartCount": 0}
    status |= {"state": {"waiting": {"reason": reason, "message": message}}} | container
    return {"conditions": [condition(pod, "Ready", "False")], "containerStatuses": [status]}


@row()
def sick_pods(stage):
    """Under each Cluster, a Pod fails in another way."""
    clusters = stage.define("Cluster")
    operator, pods = stage.operator(clusters), stage.builtin(kinds.POD, "kubelet")

    def cluster(name, kind, spec):
        made = clusters.create(name, spec={"image": "registry.example/db:typo"})
        child = operator.own(made, kind, name, spec=spec)
        operator.status(made, conditions=[condition(made, "Ready", "False", reason="Progressing")])
        return child

    def pod_of(app):
        return wait_for(lambda: pods.list(labelSelector=f"app={app}"), timeout=120)[0]

    cluster("db", kinds.STATEFUL_SET, workload("db", "registry.example/db:typo", serviceName="db"))
    pods.patch_status(pod := pod_of("db"), **_waiting(pod, "ImagePullBackOff", "manifest unknown"))

    cluster("web", kinds.DEPLOYMENT, workload("web"))
    unschedulable = {"reason": "Unschedulable", "message": "0/3 nodes are available: 3 Insufficient cpu."}
    pods.patch_status(pod := pod_of("web"), conditions=[condition(pod, "PodScheduled", "False", **unschedulable)])

    cluster("cache", kinds.DEPLOYMENT, workload("cache"))
    killed = {"terminated": {"reason": "OOMKilled", "exitCode": 137}}
    pods.patch_status(pod := pod_of("cache"), **_waiting(pod, "CrashLoopBackOff", lastState=killed))

    cluster("files", kinds.DEPLOYMENT, workload("files"))
    pods.patch_status(pod := pod_of("files"), **_waiting(pod, "ContainerCreating"))
    about = {"kind": "Pod", "namespace": stage.namespace, "name": name_of(pod), "uid": pod["metadata"]["uid"]}
    warning = {"type": "Warning", "reason": "FailedMount", "message": 'configmap "settings" not found'}
    stage.builtin(EVENT).create("mount", involvedObject=about, **warning)

    # The lab has no Job controller.
    template = {"spec": {"containers": [{"name": "app", "image": "app:1"}], "restartPolicy": "Never"}}
    job = cluster("migrate", kinds.JOB, {"template": template})
    labels = job["spec"]["selector"]["matchLabels"]
    pod = operator.own(job, kinds.POD, "migrate-1", metadata={"labels": labels}, spec=template["spec"])
    pods.patch_status(pod, **_waiting(pod, "CreateContainerConfigError", 'secret "login" not found'))


@row(operator="certificate-operator")
def misspelt_issuer(stage):
    """One Certificate names an Issuer with a typo, and another one that came after the operator's last look."""
    certificates, issuers = stage.define("Certificate"), stage.define("Issuer")
    operator = stage.operator(certificates)
    issuers.create("letsencrypt", spec={})
    for name, issuer in (("fine", "letsencrypt"), ("typo", "letsencrpyt"), ("early", "internal")):
        made = certificates.create(name, spec={"issuerRef": {"name": issuer}, "secretName": f"{name}-tls"})
        missing = [condition(made, "Ready", "False", reason="IssuerNotFound")]
        operator.ready(made, **({} if name == "fine" else {"conditions": missing}))
    issuers.create("internal", spec={})


@row()
def odd_one_out(stage):
    """One Queue never got the Service that those like it have. Another has asked for none."""
    queues = stage.define("Queue")
    operator = stage.operator(queues)
    for name in ("mail", "jobs", "lost", "private"):
        queue = operator.ready(queues.create(name, spec={"exposed": name != "private"}))
        if name in ("mail", "jobs"):
            operator.own(queue, kinds.SERVICE, f"{name}-client", spec=SERVICE_SPEC)


@row(operator="backup-operator")
def logged_refusals(stage):
    """The operator's Pod is on a node, whose kubelet serves a log that is full of one refusal."""
    backups = stage.define("Backup")
    operator = stage.operator(backups)
    operator.ready(backups.create("nightly", spec={"keep": 1}))
    backups.patch("nightly", spec={"keep": 2})
    refusal = (
        r"secrets is forbidden: User \"x\" cannot list resource \"secrets\" in API group \"\" at the cluster scope"
    )
    log = f'password=planted-value\nlevel=error err="{refusal}"\n'.encode() * 5

    class Kubelet(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200)
            self.send_header("Content-Type", "text/plain")
            self.end_headers()
            self.wfile.write(log)

    server = stage.cleanup.enter_context(HTTPServer(("127.0.0.1", 0), Kubelet))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(*stage.plane.serving)
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    stage.cleanup.callback(server.shutdown)
    address = [{"type": "InternalIP", "address": "127.0.0.1"}]
    status = {"addresses": address, "daemonEndpoints": {"kubeletEndpoint": {"Port": server.server_port}}}
    stage.builtin(NODE).create("logging", status=status)
    pod, namespace = operator.deployment.leader(), operator.deployment.namespace
    binding = {"metadata": {"name": pod}, "target": {"kind": "Node", "name": "logging"}}
    stage.user.request("POST", f"{kinds.POD.path(namespace)}/{pod}/binding", binding)


OWN_ROWS = (sick_pods, misspelt_issuer, odd_one_out, logged_refusals)
