"""A cluster with some operators' CRDs, and what its admin types."""

import os
import subprocess

from tests.lab import kinds, programs, wait_for
from tests.lab.exporter import INSTALLED_COMMAND
from tests.lab.helm import ROOT, Manifests, helm

RESTRICTED = {f"pod-security.kubernetes.io/{mode}": "restricted" for mode in ("enforce", "warn")}


class Site:
    def __init__(self, plane):
        self.plane = plane
        self.admin = plane.client()
        self.topics = self.admin.define("Topic", "data.example")
        self.backups = self.admin.define("Backup", "jobs.data.example")
        self.issuers = self.admin.define("Issuer", "certs.example", namespaced=False)
        self.admin.define("Secret", "certs.example")
        self.admin.define("Policy", "kyverno.io")
        self.admin.define("AdmissionReport", "kyverno.io")
        self.define_under_k8s_io("Gateway", "gateway.networking.k8s.io")
        wait_for(lambda: self.admin.serves("/apis/gateway.networking.k8s.io/v1/gateways"))

    def namespace(self, name):
        self.admin.resource(kinds.NAMESPACE).apply(name, metadata={"labels": RESTRICTED})
        return name

    def helm(self, *arguments, user="admin", **options):
        """What it printed. A warning, which is how Pod Security objects to a Deployment, is a failure."""
        result = helm(*arguments, kubeconfig=self._kubeconfig(user), **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def install(self, namespace, *arguments, release="reconcile-exporter", **options):
        self.namespace(namespace)
        return self.helm("install", release, "deploy/chart", "--namespace", namespace, *arguments, **options)

    def installed(self, namespace, release="reconcile-exporter"):
        return Manifests(self.helm("get", "manifest", release, "--namespace", namespace))

    def shell(self, line, *, user="admin", stdin=""):
        """The finished process."""
        programs_in = [INSTALLED_COMMAND.parent, programs.find("kubectl").parent, os.defpath]
        env = {"PATH": os.pathsep.join(map(str, programs_in)), "HOME": str(self.plane.directory)}
        env["KUBECONFIG"] = str(self._kubeconfig(user))
        # This checkout's code, wherever the command was installed from.
        env["PYTHONPATH"] = str(ROOT)
        command = ["bash", "-o", "pipefail", "-c", line]
        return subprocess.run(command, input=stdin, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)

    def run(self, line, **options):
        result = self.shell(line, **options)
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    def _kubeconfig(self, user):
        path = self.plane.kubeconfig(user)
        path.chmod(0o600)
        return path

    def define_under_k8s_io(self, kind, group):
        """Returns the CRD once it is established."""
        served = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": {"type": "object"}}}
        plural = f"{kind.lower()}s"
        spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}, "versions": [served]}
        approval = {"annotations": {"api-approved.kubernetes.io": "unapproved, for a test"}}
        crds = self.admin.resource(kinds.CRD)
        crd = crds.create(f"{plural}.{group}", metadata=approval, spec=spec)
        established = {"type": "Established", "status": "True"}.items()
        wait_for(lambda: any(established <= each.items() for each in crds.get(crd)["status"]["conditions"] or ()))
        return crd
