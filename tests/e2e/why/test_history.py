"""With `--url`, against a running exporter that has TLS and a password."""

import json

import bcrypt

from tests.e2e.scene import ready
from tests.e2e.why.asking import why
from tests.lab import Process, free_port, wait_for
from tests.lab.exporter import INSTALLED_COMMAND

GROUP = "remembered.example.com"


def test_an_open_finding_is_a_cause_and_the_history_outlasts_the_object(plane, tmp_path):
    buckets = plane.client("gitops").define("Bucket", GROUP)
    buckets.create("assets", spec={"path": "static/"})
    buckets.by("operator").patch_status("assets", conditions=[ready()])
    tls = {"cert_file": str(plane.serving.certificate), "key_file": str(plane.serving.key)}
    users = {"oncall": bcrypt.hashpw(b"sesame", bcrypt.gensalt(4)).decode()}
    (tmp_path / "web.yaml").write_text(json.dumps({"tls_server_config": tls, "basic_auth_users": users}))
    (tmp_path / "config.yaml").write_text("thresholds: {confirm_for: 0, loop_window: 16}")
    (tmp_path / "password").write_bytes(b"\xef\xbb\xbfsesame\r\n")
    address, kubeconfig = f"127.0.0.1:{free_port()}", plane.kubeconfig()
    command = [INSTALLED_COMMAND, "--kubeconfig", kubeconfig, f"--include=*.{GROUP}", "--web.listen-address", address]
    command += ["--web.config.file", tmp_path / "web.yaml", "--config.file", tmp_path / "config.yaml"]
    trust, password = ("--url.ca-file", plane.authority.certificate), ("--url.password-file", tmp_path / "password")

    def ask(*flags):
        """With no watch of its own, only the exporter can know of the fight."""
        asked = (f"bucket.{GROUP}/assets", "--kubeconfig", kubeconfig, "--watch=0")
        return why(*asked, "--url", f"https://oncall@{address}", *flags)

    with Process(command, tmp_path / "log") as exporter:
        exporter.wait_until(lambda: "Ready" in exporter.log)
        assert ask(*trust, *password).text == "Bucket default/assets is healthy: Ready is True.\n"
        assert "TLS with https://" in ask("--evidence", *password).section("History")
        assert "wants a user and a password" in ask("--evidence", *trust).section("History")

        for _ in range(5):
            buckets.by("operator").patch("assets", spec={"path": "static"})
            buckets.patch("assets", spec={"path": "static/"})
        said = wait_for(lambda: ask(*trust, *password), lambda said: said.status == 1, interval=1)
        assert "undoes" in said.line("Cause: ")
        assert 'spec.path was written by "operator"' in said.section("History")
        page = f"https://oncall@{address}/objects/{GROUP}/Bucket/default/assets"
        assert "undoes" in ask(*trust, *password, "--url", page).line("Cause: ")

        buckets.delete("assets")
        gone = wait_for(lambda: ask(*trust, *password), lambda said: "It was deleted" in said.text, interval=1)
        assert gone.status == 3
        assert "OperatorFieldFight" in gone.section("History")
