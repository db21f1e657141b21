import base64
import json
import signal
import subprocess
import sys
import time

import pytest
from msgspec.structs import replace

from exporter.kube import credentials
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.credentials import load_credentials
from exporter.kube.failures import Failure
from exporter.kube.selection import Selection
from tests.e2e.kube.tools import Account, is_running, with_cluster, write
from tests.lab import free_port, kinds
from tests.unit.kube.recording import QUICK, Watching, only, until

CRDS = "CustomResourceDefinition"


def connect(kubeconfig):
    return ApiClient(load_credentials(kubeconfig and str(kubeconfig), None, QUICK), ServerClock())


async def who_am_i(client):
    """The binding that allows this, which names the user. SelfSubjectReview is too new for older servers."""
    review = {"spec": {"resourceAttributes": {"verb": "get", "group": "kube.test", "resource": "identities"}}}
    path = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews"
    status = json.loads(await client.request("POST", path, body=json.dumps(review).encode()))["status"]
    return status.get("reason", "")


@pytest.fixture(scope="module")
def account(plane):
    account = Account(plane, "kube-access")
    account.grant(["kube.test"])
    return account


def shell_plugin(script):
    return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "sh", "args": ["-c", script]}}


def printing(path, **status):
    path.write_text(json.dumps({"apiVersion": "client.authentication.k8s.io/v1", "status": status}))
    return shell_plugin(f"cat {path}")


@pytest.mark.parametrize(
    "form",
    ["token", "tokenFile", "certificate", "windows certificate", "inline", "exec token", "exec certificate", "as"],
)
async def test_each_form_of_credentials_is_let_in(plane, account, tmp_path, form):
    certificate, key = plane.authority.client(account.user)
    (tmp_path / "token").write_text(account.token + "\n")
    for name, file in (("crt", certificate), ("key", key)):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    user = {
        "token": {"token": account.token},
        "tokenFile": {"tokenFile": str(tmp_path / "token")},
        "certificate": {"client-certificate": certificate.name, "client-key": key.name},
        "windows certificate": {"client-certificate": str(tmp_path / "crt"), "client-key": str(tmp_path / "key")},
        "inline": {
            "client-certificate-data": base64.b64encode(certificate.read_bytes()).decode(),
            "client-key-data": base64.b64encode(key.read_bytes()).decode(),
        },
        "exec token": printing(tmp_path / "a", token=account.token),
        "exec certificate": printing(
            tmp_path / "b", clientCertificateData=certificate.read_text(), clientKeyData=key.read_text()
        ),
        "as": {"token": plane.tokens["admin"], "as": account.user},
    }[form]
    async with connect(plane.kubeconfig(credentials=user)) as client:
        assert account.user in await who_am_i(client)


async def test_in_a_pod_a_rotated_token_is_taken_up_without_a_failure(plane, account, tmp_path, monkeypatch):
    monkeypatch.delenv("KUBECONFIG", raising=False)
    monkeypatch.setenv("KUBERNETES_SERVICE_HOST", "127.0.0.1")
    monkeypatch.setenv("KUBERNETES_SERVICE_PORT", str(plane.port))
    monkeypatch.setattr(credentials, "SERVICE_ACCOUNT", tmp_path)
    (tmp_path / "ca.crt").write_bytes(plane.authority.certificate.read_bytes())
    (tmp_path / "token").write_text("expired\n")
    in_pod = load_credentials(None, None, replace(QUICK, first_retry=0))
    async with ApiClient(in_pod, ServerClock()) as client:
        with pytest.raises(Failure, match="unauthorized"):
            await who_am_i(client)
        (tmp_path / "token").write_text("expired too\n")
        await in_pod.current()
        (tmp_path / "token").write_text(account.token + "\n")
        assert account.user in await who_am_i(client)


async def test_the_servers_certificate_is_checked_as_the_kubeconfig_says(plane, account):
    async def attempt(**cluster):
        async with connect(with_cluster(account.kubeconfig(), **cluster)) as client:
            try:
                return account.user in await who_am_i(client)
            except Failure as failure:
                return failure.reason

    assert await attempt(server=f"https://localhost:{plane.port}") is True
    assert await attempt(tls_server_name="localhost") is True
    assert await attempt(tls_server_name="other.test") == "tls"
    assert await attempt(certificate_authority=None) == "tls"
    assert await attempt(certificate_authority=None, insecure_skip_tls_verify=True) is True


async def test_the_client_can_patch(plane):
    maps = plane.client().resource(kinds.CONFIG_MAP)
    maps.create("kube-patched", data={"a": "old"})
    path = f"{kinds.CONFIG_MAP.path('default')}/kube-patched"
    async with connect(plane.kubeconfig()) as client:
        await client.request("PATCH", path, body=b'{"data":{"a":"b"}}', content_type="application/merge-patch+json")
    patched = maps.get("kube-patched")
    assert patched["data"] == {"a": "b"}
    assert "reconcile-exporter" in [entry["manager"] for entry in patched["metadata"]["managedFields"]]


def test_a_stream_outlives_its_token(plane, proxy, widgets, group, tmp_path):
    token = tmp_path / "token"
    token.write_text(plane.tokens["admin"])
    kubeconfig = plane.kubeconfig(credentials={"tokenFile": str(token)}, server=proxy.url)
    with Watching(kubeconfig, only(f"*.{group}"), replace(QUICK, credentials_lifetime=0)) as watching:
        sink = watching.sink("Widget").wait_up()
        token.write_text("expired")
        until(lambda: proxy.drop() or sink.reasons, lambda reasons: "unauthorized" in reasons)
        sink.wait_down("unauthorized", times=3)
        token.write_text(plane.tokens["admin"])
        versions = write(widgets, "a", range(3))
        until(lambda: sink.versions, lambda seen: seen == versions)
        assert sink.wait_up().methods.count("list_started") == 1


def hanging_plugin(directory):
    """Hangs in a child of its own, whose id it notes, until the file `answer` exists."""
    return shell_plugin(f"cd {directory}; cat answer && exit; sleep 600 & echo $! >> sleepers; wait")


def sleepers(directory):
    file = directory / "sleepers"
    return file.read_text().split() if file.exists() else []


def test_a_hanging_plugin_is_ended_and_retried_one_at_a_time(plane, tmp_path, caplog):
    kubeconfig = plane.kubeconfig(credentials=hanging_plugin(tmp_path))
    with Watching(kubeconfig, only("none"), replace(QUICK, plugin=0.4)) as watching:
        sink = watching.sink(CRDS).wait_down("credentials")
        until(lambda: watching.watcher.ready)
        earlier = until(lambda: sleepers(tmp_path), lambda started: len(started) >= 3)[:-1]
        assert not any(map(is_running, earlier))
        printing(tmp_path / "answer", token=plane.tokens["admin"])
        sink.wait_up()
    assert caplog.text.count("the exec plugin 'sh' gave no answer in 0.4 s") == 1


def test_a_hanging_plugin_does_not_hold_up_the_exit(plane, tmp_path):
    program = """
import asyncio, signal, sys, uvloop
from exporter.kube.client import ApiClient
from exporter.kube.clock import ServerClock
from exporter.kube.credentials import load_credentials
from exporter.kube.timings import Timings

async def main():
    credentials = load_credentials(sys.argv[1], None, Timings(plugin=600), daemon=True)
    async with ApiClient(credentials, ServerClock()) as client:
        request = asyncio.create_task(client.request("GET", "/apis"))
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, request.cancel)
        await asyncio.wait([request])

uvloop.run(main())
"""
    command = [sys.executable, "-c", program, plane.kubeconfig(credentials=hanging_plugin(tmp_path))]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        try:
            (sleeper,) = until(lambda: sleepers(tmp_path))
            process.send_signal(signal.SIGTERM)
            assert (process.communicate(timeout=30)[1], process.returncode) == (b"", 0)
        finally:
            process.kill()
    until(lambda: not is_running(sleeper))


@pytest.mark.parametrize("reason", ["forbidden", "unreachable"])
def test_retries_slow_down(plane, reason):
    server = f"https://127.0.0.1:{free_port()}" if reason == "unreachable" else plane.url
    timings = replace(QUICK, longest_retry=30)
    started = time.monotonic()
    with Watching(Account(plane, "kube-calm").kubeconfig(server=server), Selection(), timings) as watching:
        watching.sink("Pod").wait_down(reason, times=7)
    # Six waits that double, each at least half its ceiling. A slow machine only adds to them.
    assert time.monotonic() - started > timings.first_retry * (2**6 - 1) / 2
