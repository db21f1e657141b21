"""A real Kubernetes control plane on loopback."""

import contextlib
import json
import secrets
import subprocess
import tempfile
from pathlib import Path

import urllib3

from tests.lab import kinds, programs
from tests.lab.certificates import Authority
from tests.lab.client import Client
from tests.lab.etcd import Etcd
from tests.lab.process import Process, free_port
from tests.lab.waiting import LabError

ADMIN = "admin"
CONTROLLERS = "deployment,replicaset,statefulset,garbagecollector,namespace"


class ControlPlane:
    """etcd and kube-apiserver with RBAC, and kube-controller-manager if `controllers` is true.

    `users` get a bearer token each and no rights. `flags` go to the API server, after the lab's own.
    """

    def __init__(self, *, version=None, users=(), flags=(), controllers=False):
        self.version = version or programs.kubernetes_version()
        self.port = free_port()
        self.url = f"https://127.0.0.1:{self.port}"
        self.tokens = {user: secrets.token_hex(16) for user in (ADMIN, *users)}
        self._flags = flags
        self._controllers = controllers

    def __enter__(self):
        with contextlib.ExitStack() as stack:
            self.directory = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="reconcile-lab-")))
            self.authority = Authority(self.directory)
            self.serving = self.authority.server()
            self._pool = stack.enter_context(urllib3.PoolManager(ca_certs=self.authority.certificate, maxsize=64))
            self.etcd = Etcd(self.directory)
            self.apiserver = Process(self._apiserver_command(), self.directory / "kube-apiserver.log")
            stack.callback(self.etcd.stop)
            stack.callback(self.stop_apiserver)
            self.etcd.start()
            self.start_apiserver()
            if self._controllers:
                log = self.directory / "kube-controller-manager.log"
                self.controller_manager = Process(self._controller_manager_command(), log)
                stack.callback(self.controller_manager.kill)
                self.restart_controllers()
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start_apiserver(self):
        self.apiserver.start()
        admin = self.client()
        self.apiserver.wait_until(lambda: admin.serves("/readyz") and admin.serves("/api/v1/namespaces/default"))

    def stop_apiserver(self):
        """As in a crash: a graceful stop would wait a minute for open watches."""
        self.apiserver.kill()
        self._pool.clear()

    def restart_apiserver(self):
        self.stop_apiserver()
        self.start_apiserver()

    def restart_controllers(self):
        """The garbage collector then knows of new CRDs at once; left alone, it looks for them every 30 s."""
        process = self.controller_manager
        process.kill()
        process.log_path.write_text("")
        process.start()
        process.wait_until(lambda: "Caches are synced" in process.log)

    def client(self, manager="lab", *, user=ADMIN, token=None):
        return Client(self.url, token or self.tokens[user], manager, self._pool)

    def service_account_token(self, name, namespace="default"):
        """Make sure that a ServiceAccount exists, and get a token for it."""
        admin = self.client()
        admin.resource(kinds.SERVICE_ACCOUNT, namespace).apply(name)
        path = f"{kinds.SERVICE_ACCOUNT.path(namespace)}/{name}/token"
        return admin.request("POST", path, {"spec": {"expirationSeconds": 86_400}})["status"]["token"]

    def grant(self, user, groups, resources=("*",), verbs=("get", "list", "watch"), *, namespace=None):
        """Give a user rights, in one namespace or all. Returns a function that takes them away.

        A ServiceAccount is the user `system:serviceaccount:NAMESPACE:NAME`.
        """
        role_kind = kinds.ROLE if namespace else kinds.CLUSTER_ROLE
        bindings = self.client().resource(kinds.ROLE_BINDING if namespace else kinds.CLUSTER_ROLE_BINDING, namespace)
        name = f"lab-{secrets.token_hex(4)}"
        rule = {"apiGroups": list(groups), "resources": list(resources), "verbs": list(verbs)}
        self.client().resource(role_kind, namespace).create(name, rules=[rule])
        role = {"apiGroup": role_kind.group, "kind": role_kind.name, "name": name}
        bindings.create(name, roleRef=role, subjects=[{"apiGroup": role_kind.group, "kind": "User", "name": user}])
        return lambda: bindings.delete(name)

    def kubeconfig(self, user=ADMIN, *, token=None, credentials=None, server=None):
        """The path of a new kubeconfig, whose one context is `lab`.

        It holds `credentials` (a kubeconfig's `user` section), else `token`, else the user's token. A user who has
        no token gets a client certificate.
        """
        if credentials is None and (token := token or self.tokens.get(user)):
            credentials = {"token": token}
        elif credentials is None:
            pair = self.authority.client(user)
            credentials = {"client-certificate": str(pair.certificate), "client-key": str(pair.key)}
        cluster = {"server": server or self.url, "certificate-authority": str(self.authority.certificate)}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "clusters": [{"name": "lab", "cluster": cluster}],
            "users": [{"name": user, "user": credentials}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
            "current-context": "lab",
        }
        path = self.directory / f"kubeconfig-{secrets.token_hex(4)}"
        path.write_text(json.dumps(config, indent=2))
        return path

    def kubectl_command(self, kubeconfig=None):
        kubectl = programs.find("kubectl", kubernetes=self.version)
        config = kubeconfig or self.kubeconfig()
        return [str(kubectl), f"--kubeconfig={config}", f"--cache-dir={self.directory / 'kubectl'}"]

    def kubectl(self, *arguments, kubeconfig=None, stdin=""):
        """Run kubectl, and return what it printed."""
        command = [*self.kubectl_command(kubeconfig), *arguments]
        result = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=120)
        if result.returncode:
            raise LabError(f"kubectl {' '.join(arguments)} failed: {result.stderr}")
        return result.stdout

    def _apiserver_command(self):
        token_file = self.directory / "tokens.csv"
        groups = {ADMIN: "system:masters"}
        rows = (f"{token},{user},{user},{groups.get(user, 'lab')}\n" for user, token in self.tokens.items())
        token_file.write_text("".join(rows))
        signer = self.authority.client("service-account-signer")
        return [
            programs.find("kube-apiserver", kubernetes=self.version),
            f"--etcd-servers={self.etcd.url}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--secure-port={self.port}",
            f"--tls-cert-file={self.serving.certificate}",
            f"--tls-private-key-file={self.serving.key}",
            f"--client-ca-file={self.authority.certificate}",
            f"--token-auth-file={token_file}",
            "--authorization-mode=RBAC",
            f"--service-account-issuer={self.url}",
            f"--service-account-key-file={signer.certificate}",
            f"--service-account-signing-key-file={signer.key}",
            "--service-cluster-ip-range=10.96.0.0/16",
            # No controller here makes each namespace's default ServiceAccount, without which Pods are refused.
            "--disable-admission-plugins=ServiceAccount",
            *self._flags,
        ]

    def _controller_manager_command(self):
        return [
            programs.find("kube-controller-manager", kubernetes=self.version),
            f"--kubeconfig={self.kubeconfig()}",
            f"--controllers={CONTROLLERS}",
            "--leader-elect=false",
            "--secure-port=0",
            "--kube-api-qps=200",
            "--kube-api-burst=400",
        ]
