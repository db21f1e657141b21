"""Starting and stopping the command, and what it says when it cannot start."""

import json
import os
import socket
import subprocess

import pytest

from exporter import __version__
from tests.lab import Exporter, free_port, wait_for
from tests.lab.exporter import INSTALLED_COMMAND


@pytest.fixture
def run(tmp_path):
    def run(*arguments):
        environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
        command = [INSTALLED_COMMAND, *map(str, arguments)]
        return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)

    return run


def assert_refused(result, *words):
    assert result.returncode != 0
    (line,) = result.stderr.splitlines()
    assert all(word in line for word in words), line


def test_version_and_help(run):
    assert run("--version").stdout == f"reconcile-exporter {__version__}\n"
    assert all(word in run("--help").stdout for word in ("--namespaces", "--web.listen-address", "explain"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], ["kubeconfig"]),
        (["--kubeconfig", "nowhere.yaml"], ["nowhere.yaml"]),
        (["--config.file", "nowhere.yaml"], ["nowhere.yaml", "No such file"]),
        (["--frobnicate"], ["--frobnicate"]),
        (["--log.level", "loud"], ["--log.level", "warn"]),
        (["--web.listen-address", "9741"], ["--web.listen-address", "HOST:PORT"]),
        (["--web.listen-address", "127.0.0.1:70000"], ["HOST:PORT"]),
        (["--namespaces", "a,b/c"], ["b/c"]),
        (["explian"], ["explian", "explain"]),
    ],
)
def test_a_mistake_gets_one_line(run, arguments, words):
    assert_refused(run(*arguments), *words)


def test_an_unknown_context(run, plane):
    assert_refused(run("--kubeconfig", plane.kubeconfig(), "--context", "prod"), "prod", "lab")


def test_a_port_in_use(run, plane):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert_refused(run("--kubeconfig", plane.kubeconfig(), "--web.listen-address", address), address, "in use")


def test_an_unreachable_server_is_retried_and_shows_in_the_log_and_the_metrics(plane):
    kubeconfig = plane.kubeconfig(server=f"https://127.0.0.1:{free_port()}")
    with Exporter(kubeconfig, "--log.format=json") as exporter:
        errors = "reconcile_exporter_watch_errors_total"
        wait_for(lambda: exporter.scrape().total(errors, kind="CustomResourceDefinition", reason="unreachable") >= 2)
        assert exporter.scrape().total("reconcile_exporter_watch_up") == 0
        assert exporter.get("/healthz").status == 200
        assert exporter.stop() == 0

        lines = [json.loads(line) for line in exporter.log.splitlines()]
        assert [line["level"] for line in lines if "cannot connect" in line["msg"]] == ["warn"]


def test_it_is_not_ready_while_a_list_hangs_and_still_stops(plane):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        kubeconfig = plane.kubeconfig(server=f"https://127.0.0.1:{mute.getsockname()[1]}")
        with Exporter(kubeconfig, ready=False) as exporter:
            assert exporter.get("/readyz").status == 503
            assert exporter.stop() == 0
            assert "Traceback" not in exporter.log
