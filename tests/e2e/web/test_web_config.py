"""TLS and basic authentication, as a real Prometheus and a probe meet them."""

import json
import shutil
import ssl

import bcrypt
import urllib3

from tests.lab import Process, Prometheus, free_port, wait_for
from tests.lab.exporter import INSTALLED_COMMAND

WITHOUT_AND_WITH_PASSWORD = {
    "/healthz": (200, 200),
    "/readyz": (200, 200),
    "/metrics": (401, 200),
    "/runbooks/OperatorDown.md": (401, 200),
    "/": (401, 200),
    "/?colour=red": (401, 400),
    "/objects?kind=Service&namespace=default&name=kubernetes": (401, 302),
    "/objects/_/Service/default/kubernetes": (401, 200),
    "/objects/_/Service/default/healthz": (401, 404),
    "/api/v1/findings": (401, 200),
    "/api/v1/objects/_/Service/default/kubernetes": (401, 200),
}


def test_prometheus_scrapes_with_tls_and_a_password(plane, tmp_path):
    pair, authority = plane.authority.server(), str(plane.authority.certificate)
    shutil.copy(pair.certificate, tmp_path / "tls.crt")
    shutil.copy(pair.key, tmp_path / "tls.key")
    hashed = bcrypt.hashpw(b"sesame", bcrypt.gensalt(4)).decode()
    tls = {"cert_file": "tls.crt", "key_file": "tls.key"}
    (tmp_path / "web.yaml").write_text(json.dumps({"tls_server_config": tls, "basic_auth_users": {"prom": hashed}}))
    address = f"127.0.0.1:{free_port()}"
    command = [INSTALLED_COMMAND, "--kubeconfig", plane.kubeconfig(), "--include=*.none.example.com"]
    command += ["--web.listen-address", address, "--web.config.file", tmp_path / "web.yaml"]
    job = {"scheme": "https", "tls_config": {"ca_file": authority}, "static_configs": [{"targets": [address]}]}
    jobs = [
        job | {"job_name": password, "basic_auth": {"username": "prom", "password": password}}
        for password in ("sesame", "wrong")
    ]

    with Process(command, tmp_path / "log") as exporter, Prometheus([address], jobs=jobs, interval=1) as prometheus:
        exporter.wait_until(lambda: "Ready" in exporter.log)
        up = {"sesame": 1, "wrong": 0, "reconcile-exporter": 0}
        wait_for(lambda: {each.labels["job"]: each.value for each in prometheus.query("up")}, up.__eq__)
        assert [each.labels["job"] for each in prometheus.query("reconcile_exporter_build_info")] == ["sesame"]

        probe = urllib3.PoolManager(ssl_context=ssl.create_default_context(cafile=authority))
        password = urllib3.make_headers(basic_auth="prom:sesame")
        for path, statuses in WITHOUT_AND_WITH_PASSWORD.items():
            url = f"https://{address}{path}"
            answers = [probe.request("GET", url, headers=headers, redirect=False) for headers in ({}, password)]
            assert tuple(answer.status for answer in answers) == statuses, path
        assert exporter.stop() == 0
        assert f"https://{address}/metrics" in exporter.log
        assert not any(text in exporter.log for text in ("Traceback", "sesame", hashed))
