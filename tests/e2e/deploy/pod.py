"""Stands in for the kubelet: runs the real exporter as a Deployment in the cluster says."""

import base64
import tempfile
from pathlib import Path

import urllib3

from tests.lab import kinds
from tests.lab.exporter import INSTALLED_COMMAND, Scrape
from tests.lab.process import Process, free_port


class Pod:
    """With its ServiceAccount's token, arguments and volumes. Only paths and listening addresses are moved."""

    def __init__(self, plane, namespace, deployment="reconcile-exporter"):
        admin = plane.client()
        template = admin.resource(kinds.DEPLOYMENT, namespace).get(deployment)["spec"]["template"]
        # Pod Security enforces its level on Pods alone.
        admin.resource(kinds.POD, namespace).apply("trial", dry_run=True, **template)
        spec = template["spec"]
        (self.container,) = spec["containers"]
        self._directory = tempfile.TemporaryDirectory(prefix="reconcile-lab-")
        self._ports = {port["name"]: free_port() for port in self.container["ports"]}
        self._moves = {
            f"=:{p['containerPort']}": f"=127.0.0.1:{self._ports[p['name']]}" for p in self.container["ports"]
        }
        self._moves |= {folder: self._directory.name + folder for folder in ("/etc/", "/var/lib/")}
        volumes = {volume["name"]: volume for volume in spec["volumes"]}
        for mount in self.container["volumeMounts"]:
            directory = Path(self._moved(mount["mountPath"]))
            directory.mkdir(parents=True)
            for name, text in _files(admin, namespace, volumes[mount["name"]]).items():
                (directory / name).write_text(self._moved(text) if name.endswith(".yaml") else text)
        arguments = [self._moved(argument) for argument in self.container["args"]]
        assert all("=127.0.0.1:" in each for each in arguments if "listen-address" in each)
        account = f"{kinds.SERVICE_ACCOUNT.path(namespace)}/{spec['serviceAccountName']}"
        token = admin.request("POST", f"{account}/token", {"spec": {}})["status"]["token"]
        env = {"KUBECONFIG": str(plane.kubeconfig(token=token))}
        self.process = Process([INSTALLED_COMMAND, *arguments], Path(self._directory.name, "log"), env=env)
        self._pool = urllib3.PoolManager(ca_certs=plane.authority.certificate, retries=False, timeout=30)

    def __enter__(self):
        self.process.start()
        return self

    def __exit__(self, *_):
        self.process.kill()
        self._pool.clear()
        self._directory.cleanup()

    def request(self, method, scheme, port, path, **options):
        return self._pool.request(method, f"{scheme.lower()}://127.0.0.1:{self._ports[port]}{path}", **options)

    def wait_ready(self):
        for probe in ("startupProbe", "livenessProbe", "readinessProbe"):
            self.process.wait_until(lambda probe=probe: self._passes(**self.container[probe]["httpGet"]))

    def scrape(self):
        self.wait_ready()
        return Scrape(self.request("GET", "http", "metrics", "/metrics").data.decode())

    def log(self):
        return Path(self._directory.name, "log").read_text()

    def kinds(self, *, up):
        watches = self.scrape().series("reconcile_exporter_watch_up")
        return {"{kind}.{group}".format(**each.labels).rstrip(".") for each in watches if each.value == up}

    def _passes(self, scheme, port, path):
        try:
            return self.request("GET", scheme, port, path).status == 200
        except urllib3.exceptions.HTTPError:
            return False

    def _moved(self, text):
        for old, new in self._moves.items():
            text = text.replace(old, new)
        return text


def _files(admin, namespace, volume):
    if "emptyDir" in volume or "persistentVolumeClaim" in volume:
        return {}
    if "configMap" in volume:
        return admin.resource(kinds.CONFIG_MAP, namespace).get(volume["configMap"]["name"])["data"]
    data = admin.resource(kinds.SECRET, namespace).get(volume["secret"]["secretName"])["data"]
    return {name: base64.b64decode(content).decode() for name, content in data.items()}
