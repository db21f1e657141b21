"""`reconcile-exporter check` as a process: its command, its signals, and what it does when it cannot see."""

import contextlib
import json
import os
import pty
import signal
import subprocess
from xml.etree import ElementTree

import pytest

from tests.e2e.scene import ready
from tests.lab import Proxy, kinds
from tests.lab.exporter import INSTALLED_COMMAND

GROUP = "gated.example.com"
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@pytest.fixture(scope="module", autouse=True)
def widgets(plane):
    client = plane.client("gated-operator")
    widgets = client.define("Widget", GROUP).within(client.namespace("gated"))
    widgets.patch_status(widgets.create("fine", spec={}), conditions=[ready()])
    return widgets


def command(kubeconfig, *more, namespace="gated"):
    flags = ["--kubeconfig", kubeconfig, "--include", f"*.{GROUP}", "--namespaces", namespace]
    return [INSTALLED_COMMAND, "check", *flags, "--converge-within=2s", "--quiet-for=1s", *more]


def check(*arguments, **options):
    return subprocess.run(command(*arguments, **options), capture_output=True, text=True, timeout=120)


@pytest.fixture(scope="module", autouse=True)
def check_gone_deaf(plane, widgets):
    """Runs beside the other tests, since it waits a while for its watches to catch up."""
    elsewhere = widgets.within(plane.client().namespace("gated-deaf"))
    elsewhere.patch_status(elsewhere.create("fine", spec={}), conditions=[ready()])
    with Proxy(plane) as proxy:
        arguments = command(plane.kubeconfig(server=proxy.url), "--", "cat", namespace="gated-deaf")
        with subprocess.Popen(arguments, text=True, **PIPES) as run:
            assert "watching" in run.stderr.readline()
            proxy.go_silent()
            proxy.restore()  # For new connections: lists work, and the watches stay silent.
            elsewhere.patch_status("fine", conditions=[ready("False")])
            run.stdin.close()
            yield run
            run.kill()


def test_json_stays_apart_from_the_commands_output(plane, tmp_path):
    junit, kubeconfig = tmp_path / "reports/check.xml", plane.kubeconfig()
    done = check(kubeconfig, "-o", "json", "--junit", junit, "--ignore=Widget/typo", "--", "printenv", "KUBECONFIG")
    result = json.loads(done.stdout)
    assert (done.returncode, result["outcome"], result["command_status"]) == (0, "sound", 0)
    assert result["notes"] == ["--ignore widget/typo matched no object."]
    assert done.stderr.splitlines()[1:] == [str(kubeconfig)]
    cases = ElementTree.parse(junit).iter("testcase")
    assert [case.get("name") for case in cases] == [f"Widget.{GROUP} gated/fine", "The run"]


def test_a_failed_command_fails_the_run(plane):
    done = check(plane.kubeconfig(), "--", "sh", "-c", "echo out; echo err >&2; exit 7")
    assert (done.returncode, done.stdout) == (1, "out\nFailed: The command exited with status 7.\n")
    assert done.stderr.endswith("\nerr\n")


def test_a_command_that_is_not_there_is_no_verdict(plane, tmp_path):
    done = check(plane.kubeconfig(), "--", tmp_path / "absent")
    assert (done.returncode, "No such file" in done.stdout) == (2, True)


@pytest.mark.parametrize("flag", ["--junit", "--audit-log", "--kubeconfig"])
def test_a_bad_path_shows_before_the_command_runs(plane, flag, tmp_path):
    done = check(plane.kubeconfig(), flag, tmp_path, "--", "touch", tmp_path / "ran")
    assert (done.returncode, str(tmp_path) in done.stdout + done.stderr) == (2, True)
    assert not (tmp_path / "ran").exists()


def test_no_object_is_no_pass(plane):
    done = check(plane.kubeconfig(), namespace="gated-empty")
    assert (done.returncode, done.stdout.startswith("Nothing to check")) == (3, True)


def test_blind_is_no_pass_and_unreadable_metrics_are_named(plane):
    plane.grant("gated-user", [GROUP], namespace="gated")
    done = check(plane.kubeconfig("gated-user"), "--", "echo", "ran")
    assert done.returncode == 2
    assert done.stdout.startswith("Could not check: Blind to ")
    assert "(forbidden)" in done.stdout

    plane.grant("gated-user", ["*"], namespace="gated")
    done = check(plane.kubeconfig("gated-user"))
    assert (done.returncode, "/metrics cannot be read (forbidden)" in done.stdout) == (0, True)


def test_a_signal_reaches_what_the_command_has_started_and_it_may_clean_up(plane):
    script = "trap 'echo cleaned; exit 0' TERM; sh -c 'echo started; exec sleep 100'"
    arguments = command(plane.kubeconfig(), "--", "sh", "-c", script)
    with subprocess.Popen(arguments, text=True, start_new_session=True, **PIPES) as run:
        assert run.stdout.readline() == "started\n"
        run.terminate()
        printed, _ = run.communicate(timeout=60)
    assert (run.returncode, printed.startswith("cleaned\nInterrupted: ")) == (128 + signal.SIGTERM, True)


def test_on_a_terminal_the_command_can_read_and_then_progress_shows(plane):
    terminal, its_end = pty.openpty()
    arguments = command(plane.kubeconfig(), "--quiet-for=1h", "--", "sh", "-c", 'read word && echo "got $word"')
    streams = dict.fromkeys(PIPES, its_end)
    with subprocess.Popen(["setsid", "--ctty", *arguments], env=os.environ | {"TERM": "xterm"}, **streams) as run:
        os.close(its_end)
        os.write(terminal, b"hello\n")
        shown = b""
        while b"Quiet      [." not in shown:
            shown += os.read(terminal, 4096)
        os.write(terminal, b"\x03")
        while b"Interrupted: " not in shown:
            shown += os.read(terminal, 4096)
    os.close(terminal)
    assert (run.returncode, b"got hello" in shown) == (130, True)


def test_include_scopes_a_fight_here_and_in_report(plane, widgets):
    client = plane.client()
    namespace = client.namespace("gated-fight")
    ours = widgets.within(namespace)
    ours.patch_status(ours.create("fine", spec={}), conditions=[ready()])
    owner = client.define("Gadget", f"other-{GROUP}").within(namespace).create("theirs", spec={})
    reference = {key: owner[key] for key in ("apiVersion", "kind")} | {
        "name": "theirs",
        "uid": owner["metadata"]["uid"],
    }
    accounts = client.resource(kinds.SERVICE_ACCOUNT, namespace)
    accounts.create("disputed", metadata={"ownerReferences": [reference]})

    report = [
        INSTALLED_COMMAND,
        "report",
        "--kubeconfig",
        plane.kubeconfig(),
        "--duration=2s",
        "--namespaces",
        namespace,
    ]
    commands = [command(plane.kubeconfig(), namespace=namespace), [*report, "--include", f"*.{GROUP}"], report]
    runs = [subprocess.Popen(each, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) for each in commands]
    while running := [run for run in runs if run.poll() is None]:
        for side in ("left", "right"):
            accounts.by(side).patch("disputed", metadata={"labels": {"side": side}})
        with contextlib.suppress(subprocess.TimeoutExpired):
            running[0].wait(0.2)
    assert [run.returncode for run in runs] == [0, 0, 1]


def test_a_watch_that_died_in_silence_is_not_quiet(check_gone_deaf):
    printed = check_gone_deaf.stdout.read()
    assert check_gone_deaf.wait() == 2
    # Its list may have gone out on a connection that was idle when they all fell silent.
    assert f"The watch of Widget.{GROUP} is behind" in printed or "The last list failed (timeout)" in printed
