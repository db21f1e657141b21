"""`reconcile-exporter report` on a real cluster."""

import contextlib
import itertools
import json
import os
import pty
import re
import signal
import subprocess
import threading
from pathlib import Path

import pytest

from exporter.kube.selection import BUILT_INS
from tests.e2e.scene import ready
from tests.lab import Exporter, Proxy, free_port, kinds
from tests.lab.exporter import INSTALLED_COMMAND

HOSTILE = "\N{LATIN SMALL LETTER E WITH ACUTE}vil; $(rm) <b>"


def command(kubeconfig, include, *flags):
    # Other tests leave faults on the built-in kinds of this server.
    built_ins = ",".join(resource.name for resource in BUILT_INS)
    return [
        INSTALLED_COMMAND,
        "report",
        "--kubeconfig",
        kubeconfig,
        "--include",
        include,
        "--exclude",
        built_ins,
        *flags,
    ]


def report(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=120)


@contextlib.contextmanager
def every(seconds, write):
    stop = threading.Event()

    def repeat():
        for turn in itertools.count():
            write(turn)
            if stop.wait(seconds):
                return

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()


@pytest.fixture(scope="module", autouse=True)
def long_report(plane):
    """Runs beside the other tests, since a loop takes half a minute to show."""
    group = "restless.example.com"
    widgets = plane.client("looper").define("Widget", group)
    for name in ("loop", "fight", "heartbeat"):
        widgets.create(name, spec={"size": 0})

    def write(turn):
        widgets.patch_status("loop", conditions=[ready(at=1_700_000_000 + turn)])
        widgets.by((HOSTILE, "rival")[turn % 2]).patch("fight", spec={"size": turn % 2})
        if turn % 8 == 0:
            widgets.patch_status(
                "heartbeat", conditions=[ready(lastHeartbeatTime=f"2024-01-01T00:{turn // 8 % 60:02}:00Z")]
            )

    arguments = command(plane.kubeconfig(), f"*.{group}", "--duration=34s", "-o", "JSON")
    with every(0.4, write), subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as run:
        yield run
        run.kill()


def test_a_moment_finds_an_old_stuck_object(plane, shop):
    result = report(plane.kubeconfig(), f"*.{shop.group}", "--duration=0s")
    assert (result.returncode, result.stderr) == (1, "")
    assert re.fullmatch(r"FAULT +OperatorRolloutStuck +- +2h\w* +1h +Order default/stuck", result.stdout.split("\n")[1])
    assert "'for' cannot be applied" in result.stdout
    assert "planted-value" not in result.stdout


def test_a_healthy_kind_exits_0_and_the_canary_is_not_written(plane, shop, tmp_path):
    canary = {"kind": f"Cart.{shop.group}", "namespace": "default", "name": "fine", "annotation": "ping"}
    (tmp_path / "config.yaml").write_text(json.dumps({"canaries": [canary]}))
    with Proxy(plane) as proxy:
        kubeconfig = plane.kubeconfig(server=proxy.url)
        result = report(kubeconfig, f"Cart.{shop.group}", "--duration=2", "--config.file", tmp_path / "config.yaml")
        assert {request.split()[0] for request in proxy.requests} == {"GET"}
    assert result.returncode == 0
    assert result.stdout.startswith("No faults.\nWatched for 2s: 1 custom resource of 1 kind")


def test_blind_is_not_healthy(plane, shop):
    plane.grant("half-blind", [kinds.CRD.group])
    result = report(plane.kubeconfig("half-blind"), f"*.{shop.group}", "--duration=0s")
    assert result.returncode == 3
    assert "no sign of health" in result.stderr
    assert f"Order.{shop.group}" in result.stdout
    assert "Pass --namespaces" in result.stdout

    plane.grant("half-blind", [shop.group], ["carts"])
    result = report(plane.kubeconfig("half-blind"), f"*.{shop.group}", "--duration=0s")
    assert result.returncode == 0
    assert "No fault in sight, but blind to" in result.stdout
    assert f"Order.{shop.group}" in result.stdout


def test_it_gives_up_on_a_server_that_is_not_there(plane):
    result = report(plane.kubeconfig(server=f"https://127.0.0.1:{free_port()}"), "*", "--duration=1h")
    assert result.returncode == 3
    assert "(unreachable)" in result.stderr.splitlines()[-1]


def test_an_include_that_matches_nothing_is_not_healthy(plane):
    result = report(plane.kubeconfig(), "*.mistyped.example.com", "--duration=0s")
    assert (result.returncode, "--include" in result.stderr) == (3, True)


@pytest.mark.parametrize("flag", ["--duration=soon", "--duration=-1s", "--kubeconfig=nowhere"])
def test_a_mistake_is_not_taken_for_a_fault(flag):
    result = subprocess.run([INSTALLED_COMMAND, "report", flag], capture_output=True, text=True, timeout=60)
    (line,) = result.stderr.splitlines()
    assert (result.returncode, flag.partition("=")[2] in line) == (2, True)


def listening_ports(pid):
    sockets = {str(link.readlink()) for link in Path(f"/proc/{pid}/fd").iterdir()}
    tables = [table for table in (Path("/proc/net/tcp"), Path("/proc/net/tcp6")) if table.exists()]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


def test_a_terminal_gets_a_bar_and_ctrl_c_gets_the_report(plane, shop):
    terminal, its_end = pty.openpty()
    arguments = command(plane.kubeconfig(), f"Cart.{shop.group}")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=its_end, env=os.environ | {"TERM": "xterm"}) as run:
        os.close(its_end)
        shown = b""
        while b"s left" not in shown:
            shown += os.read(terminal, 4096)
        ports = listening_ports(run.pid)
        run.send_signal(signal.SIGINT)
        printed = run.stdout.read()
    os.close(terminal)
    assert b"Watching [." in shown
    assert (run.returncode, ports) == (130, [])
    assert printed.startswith(b"No faults.")
    assert b"\x1b" not in printed


def test_it_finds_a_loop_and_a_fight_and_spares_a_heartbeat(long_report):
    printed, _ = long_report.communicate(timeout=120)
    found = json.loads(printed)
    faults = {each["labels"]["object_name"]: each for each in found["suspects"] if each["standing"] == "fault"}
    assert (long_report.returncode, found["faults"], found["watched_seconds"]) == (1, 2, 34)
    assert faults["loop"]["alert"] == "OperatorHotLoop"
    assert faults["loop"]["labels"]["field"] == "status.conditions[].lastTransitionTime"
    assert 0.6 < faults["loop"]["value"] < 2.7
    assert faults["fight"]["alert"] == "OperatorFieldFight"
    assert {faults["fight"]["labels"][side] for side in ("manager", "undone_manager")} == {HOSTILE, "rival"}
    assert printed.isascii()


def test_it_and_the_page_judge_by_the_configs_thresholds(plane, shop, tmp_path):
    config = tmp_path / "config.yaml"
    config.write_text("thresholds: {rollout_after: 3h}")
    result = report(plane.kubeconfig(), f"*.{shop.group}", "--duration=0s", "--config.file", config)
    assert result.returncode == 0
    assert re.match(r"below +OperatorRolloutStuck +- +2h\w* +3h", result.stdout.split("\n")[1])
    with Exporter(None, *command(plane.kubeconfig(), f"*.{shop.group}")[2:], "--config.file", config) as exporter:
        page = exporter.get("/").data.decode()
    assert "<h1>No faults</h1>" in page
    assert "threshold 3h" in page
