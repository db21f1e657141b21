"""Has the real API server post its audit events to the exporter, by the shipped policy and kubeconfig.

with (
    Audit() as audit,
    ControlPlane(flags=audit.apiserver_flags) as plane,
    Exporter(plane.kubeconfig(), *audit.exporter_flags) as exporter,
): ...

But for deletions, the policy logs ServiceAccounts only: act through
`plane.client(token=plane.service_account_token(name))`.
"""

import secrets
import tempfile
from pathlib import Path

import urllib3
import yaml

from tests.lab.certificates import Authority
from tests.lab.process import free_port

SHIPPED = Path(__file__).parents[2] / "deploy" / "audit"


class Audit:
    """The API server holds a batch for up to `batch_wait` seconds; on a cluster, 30."""

    def __init__(self, *, batch_wait=0.5):
        self.address = f"127.0.0.1:{free_port()}"
        self.url = f"https://{self.address}/audit"
        self.token = secrets.token_hex(16)
        self._batch_wait = batch_wait

    def __enter__(self):
        self._directory = tempfile.TemporaryDirectory(prefix="reconcile-lab-")
        self.directory = Path(self._directory.name)
        self.authority = Authority(self.directory)
        self.serving = self.authority.server()
        self.token_file = self.directory / "token"
        self.token_file.write_text(f"{self.token}\n")
        self.apiserver_flags = [
            f"--audit-policy-file={SHIPPED / 'policy.yaml'}",
            f"--audit-webhook-config-file={self._write_kubeconfig()}",
            f"--audit-webhook-batch-max-wait={self._batch_wait}s",
            # The exporter starts after the API server, which would wait 10 s to try again.
            "--audit-webhook-initial-backoff=1s",
        ]
        self.exporter_flags = [
            f"--audit.listen-address={self.address}",
            f"--audit.token-file={self.token_file}",
            f"--audit.tls-cert-file={self.serving.certificate}",
            f"--audit.tls-key-file={self.serving.key}",
        ]
        return self

    def __exit__(self, *_):
        self._directory.cleanup()

    def post(self, body, *, token=None, headers=None):
        """Post as a log shipper would, on a new connection. Returns a response, with `.status` and `.data`."""
        headers = {"Authorization": f"Bearer {token or self.token}", **(headers or {})}
        with urllib3.PoolManager(ca_certs=self.authority.certificate) as pool:
            return pool.request("POST", self.url, body=body, headers=headers, retries=False, timeout=60)

    def _write_kubeconfig(self):
        config = yaml.safe_load((SHIPPED / "webhook.kubeconfig.yaml").read_text())
        cluster = {"server": self.url, "certificate-authority": str(self.authority.certificate)}
        config["clusters"][0]["cluster"] |= cluster
        config["users"][0]["user"]["tokenFile"] = str(self.token_file)
        path = self.directory / "webhook.kubeconfig.yaml"
        path.write_text(yaml.safe_dump(config))
        return path
