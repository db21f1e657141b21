"""Installs a real operator in the lab's cluster, runs it as a process, and breaks it."""

import signal
import threading
from pathlib import Path

from tests.lab import kinds
from tests.lab.incidents.scripted import condition, name_of
from tests.lab.incidents.workloads import run_kubelet, workload
from tests.lab.process import Process
from tests.lab.real.sockets import socket_addresses
from tests.lab.waiting import LabError, wait_for

READ = ["get", "list", "watch"]
WRITE = [*READ, "create", "update", "patch", "delete"]

# Rows that share an operator set it up one at a time.
_installing = threading.Lock()


def rule(group, resources, verbs):
    return {"apiGroups": [group], "resources": list(resources), "verbs": list(verbs)}


def install_crds(stage, crds):
    """Create those that no other row has, and wait until all are served."""
    stored = stage.builtin(kinds.CRD)
    with _installing:
        for crd in crds:
            if not stored.find(crd):
                stored.create(name_of(crd), metadata=crd["metadata"], spec=crd["spec"])
    for spec in (crd["spec"] for crd in crds):
        path = f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"
        wait_for(lambda path=path: stage.user.serves(path), interval=0.3, what=f"{path} to be served")


class Replica:
    """One Pod of an operator's Deployment, and the process that stands for its container.

    Rows that give the same namespace and name share the Deployment, its ServiceAccount and its ClusterRole, and get
    a replica each. `rules` hold in the row's own namespace.
    """

    def __init__(self, stage, namespace, name, *, cluster_rules=(), rules=()):
        self.namespace, self.name = namespace, name
        self.directory = stage.plane.directory / stage.namespace
        self.directory.mkdir()
        self._stage = stage
        self._pods = stage.builtin(kinds.POD, "kubelet").within(namespace)
        with _installing:
            self._token = stage.plane.service_account_token(name, stage.user.namespace(namespace))
            self._grant(kinds.CLUSTER_ROLE, kinds.CLUSTER_ROLE_BINDING, cluster_rules)
            self._grant(kinds.ROLE, kinds.ROLE_BINDING, rules)
            self.pod = self._add_pod()

    def start(self, *command, **env):
        """Run it with the ServiceAccount's token, and none of this machine's settings, clusters or proxies."""
        env |= {"HOME": self.directory, "TMPDIR": self.directory, "USER": self.name}
        env |= {"KUBECONFIG": self._stage.plane.kubeconfig(self.name, token=self._token)}
        settings = [f"{name}={value}" for name, value in env.items()]
        self._process = Process(["env", "-i", *settings, *command], self.directory / "operator.log")
        self._process.name = self.name
        self._stage.cleanup.enter_context(self._process)
        self._killed = False
        self._stage.at_the_end(lambda _: None if self._killed else self._check_process())

    def wait_until(self, done, what):
        """Wait for a result of the operator's work. An error ends with its log."""
        try:
            self._process.wait_until(lambda: done() or self._stage.sleep(0.3))
        except LabError as error:
            raise LabError(f"while waiting for {what}: {error}") from None

    def freeze(self):
        """SIGSTOP. Its Pod stays Ready."""
        self._process.send_signal(signal.SIGSTOP)

    def kill(self):
        """SIGKILL. Its Pod is no longer Ready, and it does not come back."""
        self._check_process()
        self._killed = True
        self._process.kill()
        pod = self._pods.get(self.pod)
        self._pods.patch_status(pod, conditions=[condition(pod, "Ready", "False")])

    def revoke(self, verb, group, resource):
        """Take one verb out of its roles, and wait until the API server refuses it."""
        if not self._may(verb, group, resource):
            raise LabError(f"{self.name} has no right to {verb} {resource}")
        for roles in (self._stage.builtin(kinds.CLUSTER_ROLE), self._stage.builtin(kinds.ROLE)):
            if role := roles.find(self.namespace):
                roles.patch(role, rules=list(_without(role["rules"], verb, group, resource)))
        wait_for(lambda: not self._may(verb, group, resource), what=f"{verb} {resource} to be refused")

    def must_be_understood(self, kind):
        """Silence proves nothing unless, at the end, the exporters name this operator and find objects converged."""
        of_kind = f'group="{kind.group}", kind="{kind.name}"'
        operator = f'operator_namespace="{self.namespace}", operator="{self.name}"'
        self._stage.must_show(f"reconcile_operator_info{{{of_kind}, {operator}}}")
        self._stage.must_show(f'reconcile_objects{{{of_kind}, state="converged"}} > 0')

    def _check_process(self):
        self._process.check()
        addresses = socket_addresses(Path(f"/proc/{self._process.pid}"))
        if beyond := [str(address) for address in addresses if not address.is_loopback]:
            raise LabError(f"{self.name} has sockets beyond loopback: {beyond}")

    def _grant(self, role_kind, binding_kind, rules):
        roles = self._stage.builtin(role_kind)
        if rules and not roles.find(self.namespace):
            roles.create(self.namespace, rules=rules)
            self._stage.builtin(binding_kind).create(
                self.namespace,
                roleRef={"apiGroup": role_kind.group, "kind": role_kind.name, "name": self.namespace},
                subjects=[{"kind": "ServiceAccount", "namespace": self.namespace, "name": self.name}],
            )

    def _may(self, verb, group, resource):
        resource, _, subresource = resource.partition("/")
        request = {"verb": verb, "group": group, "resource": resource, "subresource": subresource}
        user = f"system:serviceaccount:{self.namespace}:{self.name}"
        review = {"spec": {"user": user, "resourceAttributes": request | {"namespace": self._stage.namespace}}}
        answer = self._stage.user.request("POST", "/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
        return answer["status"]["allowed"]

    def _add_pod(self):
        deployments = self._stage.builtin(kinds.DEPLOYMENT).within(self.namespace)
        taken = self._running_pods()
        if taken:
            deployments.scale(self.name, len(taken) + 1)
        else:
            spec = workload(self.name)
            spec["template"]["spec"]["serviceAccountName"] = self.name
            run_kubelet(self._stage, self.namespace)
            deployments.create(self.name, spec=spec)
        (pod,) = wait_for(lambda: self._running_pods() - taken, timeout=120, what=f"a Pod of {self.name}")
        return pod

    def _running_pods(self):
        return {name_of(pod) for pod in self._pods.list() if pod["status"]["phase"] == "Running"}


def _without(rules, verb, group, resource):
    for each in rules:
        if group not in each["apiGroups"] or resource not in each["resources"]:
            yield each
            continue
        if others := [name for name in each["resources"] if name != resource]:
            yield each | {"resources": others}
        if verbs := [kept for kept in (WRITE if "*" in each["verbs"] else each["verbs"]) if kept != verb]:
            yield each | {"resources": [resource], "verbs": verbs}
