"""The lab does what the other tests rely on."""

import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import urllib3

from tests.lab import ApiError, ControlPlane, LabError, Process, Prometheus, Proxy, Scrape, kinds, programs, wait_for
from tests.lab.client import Client


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_each_write_is_made_by_its_own_manager(plane):
    widgets = plane.client("creator").define("Widget", "verbs.lab.test", scale=True)
    widgets.create("a", spec={"replicas": 1, "colour": "red"})
    with widgets.watch() as events:
        widgets.by("patcher").patch("a", spec={"size": 2})
        widgets.by("reporter").patch_status("a", phase="Ready")
        widgets.by("applier").apply("a", spec={"shape": "round"})
        widgets.by("scaler").scale("a", 3)
        widgets.by("putter").put(widgets.get("a") | {"extra": True})
        widgets.delete("a")
        seen = [next(events) for _ in range(6)]

    assert [event for event, _ in seen] == ["MODIFIED"] * 5 + ["DELETED"]
    last = seen[-1][1]
    assert last["spec"] == {"replicas": 3, "colour": "red", "size": 2, "shape": "round"}
    managers = {entry["manager"] for entry in last["metadata"]["managedFields"]}
    # Kubernetes 1.25 records no manager for this write through /scale.
    assert managers - {"scaler"} == {"creator", "patcher", "reporter", "applier", "putter"}
    assert widgets.find("a") is None


def test_a_read_waits_out_429_and_a_write_is_sent_once():
    # A real API server is this busy only for a moment, which no test can aim at.
    methods = []

    class BusyAtFirst(BaseHTTPRequestHandler):
        def do_GET(self):
            methods.append(self.command)
            self.send_response(200 if len(methods) == 2 else 429)
            self.send_header("Retry-After", "0")
            self.end_headers()

        do_DELETE = do_GET

    with HTTPServer(("127.0.0.1", 0), BusyAtFirst) as server, ThreadPoolExecutor() as pool:
        pool.submit(server.serve_forever)
        try:
            client = Client(f"http://127.0.0.1:{server.server_port}", "token", "lab", urllib3.PoolManager())
            assert client.send("GET", "/").status == 200
            with pytest.raises(ApiError, match="429"):
                client.send("DELETE", "/")
        finally:
            server.shutdown()
    assert methods == ["GET", "GET", "DELETE"]


def test_a_write_outlasts_a_rebuild_of_its_kinds_storage(plane):
    client, group = plane.client(), "rebuilt.lab.test"
    widgets = client.define("Widget", group)
    with ThreadPoolExecutor() as pool:
        # The server holds a creation in a new kind for two seconds, so the change of the CRD comes amid it.
        creating = pool.submit(widgets.create, None, metadata={"generateName": "a-"})
        client.define("Widget", group, scale=True)
        name = creating.result(60)["metadata"]["name"]
    assert [each["metadata"]["name"] for each in widgets.list()] == [name]


def test_another_thread_can_stop_a_watch(plane):
    with plane.client().define("Widget", "idle.lab.test").watch() as events, ThreadPoolExecutor() as pool:
        reading = pool.submit(list, events)
        events.stop()
        assert reading.result(60) == []


def test_users_have_only_the_rights_that_they_are_granted(plane):
    token = plane.service_account_token("lab-reader")
    leases = plane.client(token=token).resource(kinds.LEASE)
    with pytest.raises(ApiError, match="403"):
        leases.list()
    revoke = plane.grant("system:serviceaccount:default:lab-reader", [kinds.LEASE.group], namespace="default")
    wait_for(lambda: leases.client.serves(kinds.LEASE.path("default")))
    revoke()
    wait_for(lambda: not leases.client.serves(kinds.LEASE.path("default")))


def test_a_user_without_a_token_is_known_by_a_certificate(plane):
    with pytest.raises(LabError, match='User "visitor" cannot list'):
        plane.kubectl("get", "pods", kubeconfig=plane.kubeconfig("visitor"))


def test_objects_put_into_etcd_are_served(plane):
    widgets = plane.client().define("Widget", "bulk.lab.test")
    plane.etcd.load(widgets.kind, (widgets.manifest(f"w{n}", spec={"text": "x" * 20_000}) for n in range(300)))
    wait_for(lambda: len(widgets.list()), lambda count: count == 300)
    unchanged = widgets.get("w7")
    assert widgets.put(unchanged) == unchanged
    assert widgets.patch("w7", spec={"text": "y"})["metadata"]["generation"] == 2


def test_the_controller_manager_makes_real_pods():
    with ControlPlane(controllers=True) as plane:
        plane.kubectl("create", "deployment", "web", "--image=web:1", "--replicas=2")
        pods = wait_for(plane.client().resource(kinds.POD).list, lambda pods: len(pods) == 2)
        assert [pod["metadata"]["ownerReferences"][0]["kind"] for pod in pods] == ["ReplicaSet"] * 2


def test_objects_outlast_restarts_and_history_does_not_outlast_compaction():
    with ControlPlane() as plane:
        widgets = plane.client().define("Widget", "restart.lab.test")
        first = widgets.create("a", spec={"size": 1})
        for size in (2, 3):
            widgets.patch("a", spec={"size": size})
        plane.etcd.compact()
        plane.stop_apiserver()
        assert not listening(plane.port)
        plane.etcd.restart()
        plane.start_apiserver()

        wait_for(lambda: widgets.client.serves(widgets.kind.path()))
        assert widgets.get("a")["spec"] == {"size": 3}
        with widgets.watch(first["metadata"]["resourceVersion"]) as events:
            event, status = next(events)
        assert (event, status["code"]) == ("ERROR", 410)
    assert not (plane.apiserver.running or plane.etcd.process.running or plane.directory.exists())


def test_a_program_that_fails_to_start_shows_its_log():
    with pytest.raises(LabError, match=r"(?s)kube-apiserver ended.*unknown flag: --no-such-flag"):
        ControlPlane(flags=["--no-such-flag"]).__enter__()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_server_outlives_its_parent(ending, tmp_path):
    script = (
        "import pathlib, select, signal, sys; from tests.lab.etcd import Etcd\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "etcd = Etcd(pathlib.Path(sys.argv[1])); etcd.start(); print(etcd.url, flush=True)\n"
        # Python would sleep through a signal that came just before one long read.
        "while not select.select([sys.stdin], [], [], 0.1)[0]: pass"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[3], **pipes) as parent:
        port = int(parent.stdout.readline().rpartition(b":")[2])
        assert listening(port)
        parent.send_signal(ending)
        wait_for(lambda: not listening(port))


def test_stopping_a_process_gives_its_own_exit_status(tmp_path):
    script = "import signal, sys; signal.signal(15, lambda *_: sys.exit(7)); print('up', flush=True); signal.pause()"
    with Process([sys.executable, "-c", script], tmp_path / "log") as process:
        process.wait_until(lambda: "up" in process.log)
        assert process.stop() == 7


class TestProxy:
    @pytest.fixture
    def proxy(self, plane):
        with Proxy(plane) as proxy:
            yield proxy

    @pytest.fixture
    def direct(self, plane):
        return plane.client().define("Widget", "proxy.lab.test")

    @pytest.fixture
    def proxied(self, proxy, direct):
        return Client(proxy.url, direct.client.token, "lab", direct.client.pool).resource(direct.kind)

    def test_drops_open_connections_and_takes_new_ones(self, proxy, proxied):
        with proxied.watch() as events:
            proxy.drop()
            with pytest.raises(urllib3.exceptions.HTTPError):
                next(events)
        assert proxied.client.serves("/version")
        assert proxy.requests[-1] == "GET /version"

    def test_refuses_until_restored(self, proxy, proxied):
        proxy.refuse()
        with pytest.raises(urllib3.exceptions.NewConnectionError):
            proxied.list()
        proxy.restore()
        assert proxied.client.serves("/version")

    def test_a_silent_connection_stays_open_and_delivers_nothing(self, proxy, proxied, direct):
        with proxied.watch() as silenced, ThreadPoolExecutor() as pool:
            reading = pool.submit(list, silenced)
            proxy.go_silent()
            proxy.restore()
            with proxied.watch() as fresh:
                direct.create("unheard")
                assert next(fresh)[0] == "ADDED"
            assert not reading.done()
            silenced.stop()
            assert reading.result(60) == []

    def test_cuts_an_event_in_the_middle(self, proxy, proxied, direct):
        since = direct.snapshot()[1]
        response = proxied.client.send("GET", direct.kind.path(), stream=True, watch="true", resourceVersion=since)
        proxy.cut_next_event("halved")
        direct.create("halved")
        received = b""
        with pytest.raises(urllib3.exceptions.HTTPError):
            while data := response.read1(1 << 16):
                received += data
        assert received.startswith(b'{"type":"ADDED"')
        assert b"\n" not in received
        assert proxy.cuts == 1


def test_prometheus_evaluates_rules_on_what_it_scrapes(plane):
    rules = "groups: [{name: lab, rules: [{alert: Scraped, expr: up == 1}]}]"
    with Prometheus([plane.etcd.url.removeprefix("http://")], rules=[rules]) as prometheus:
        (alert,) = wait_for(prometheus.alerts)
        assert (alert["alertname"], alert["job"]) == ("Scraped", "reconcile-exporter")
        assert [series.value for series in prometheus.query("etcd_server_has_leader")] == [1]


def test_a_scrape_is_searched_by_some_of_its_labels():
    scrape = Scrape('# TYPE writes_total counter\nwrites_total{a="x",b="1"} 2\nwrites_total{a="x",b="2"} 3\n')
    assert scrape.total("writes_total", a="x") == 5
    assert scrape.value("writes_total", b="2") == 3
    assert scrape.value("writes_total", b="3") is None
    with pytest.raises(LabError, match="several"):
        scrape.value("writes_total", a="x")


def test_a_timeout_shows_the_last_value():
    with pytest.raises(LabError, match="the last value was 41"):
        wait_for(lambda: 41, lambda answer: answer == 42, timeout=0)


class TestPrograms:
    def test_an_interrupted_fetch_starts_again_and_a_complete_one_is_kept(self, tmp_path, monkeypatch):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
        fills = []

        def interrupted(prefix):
            (prefix / "half").touch()
            raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            programs.fetch_once("tool", interrupted)
        with ThreadPoolExecutor(8) as pool:
            (prefix,) = set(pool.map(lambda _: programs.fetch_once("tool", fills.append), range(8)))
        assert fills == [prefix]
        assert not (prefix / "half").exists()

    def test_promtool_runs(self):
        result = subprocess.run([programs.find("promtool"), "--version"], capture_output=True, text=True, check=True)
        assert "promtool, version" in result.stdout + result.stderr

    def test_without_apt_the_message_says_what_to_install(self, tmp_path, monkeypatch):
        monkeypatch.setattr(os, "environ", {"XDG_CACHE_HOME": str(tmp_path), "PATH": str(tmp_path)})
        with pytest.raises(LabError, match=r"install promtool from .* no apt-get"):
            programs.find("promtool")
