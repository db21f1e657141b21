"""What befalls the exporter's own machine, and objects that nobody would design."""

import signal
import socket
import sys
import time

from pytest import approx

from tests.e2e.scene import ready
from tests.lab import Exporter, Scrape, wait_for

# The exporter on a machine whose clock is off by some seconds.
OFF_CLOCK = """
import sys, time
real, error = time.time, float(sys.argv.pop(1))
time.time = lambda: real() + error
from exporter.cli import main
sys.exit(main())
"""


def test_after_a_pause_nothing_is_lost_and_no_verdict_is_stale(plane):
    widgets = plane.client("user").define("Widget", "paused.example.com")
    widgets.create("a", spec={"size": 0})
    widgets.by("operator").patch_status("a", observedGeneration=1)
    with Exporter(plane.kubeconfig(), "--include=*.paused.example.com") as exporter:
        widgets.patch("a", spec={"size": 1})
        wait_for(lambda: exporter.scrape().value("reconcile_watch_lag_seconds"))
        host, port = exporter.address.split(":")
        with socket.create_connection((host, int(port))) as waiting:
            exporter.process.send_signal(signal.SIGSTOP)
            paused = time.monotonic()
            # The scrape is first in line, ahead of the events that it must not miss.
            waiting.sendall(b"GET /metrics HTTP/1.0\r\n\r\n")
            writes = 0
            while time.monotonic() - paused < 4 or writes < 200:
                widgets.by("operator").patch_status("a", step=(writes := writes + 1))
            widgets.by("operator").patch_status("a", observedGeneration=2)
            exporter.process.send_signal(signal.SIGCONT)
            first = Scrape(waiting.makefile().read().partition("\n\n")[2])

        assert first.value("reconcile_watch_lag_seconds") == 0
        wait_for(lambda: exporter.scrape().total("reconcile_writes_total", part="status") == writes + 1)


def test_ages_are_by_the_servers_clock(plane):
    widgets = plane.client().define("Widget", "clock.example.com")
    widgets.create("a", spec={})
    began = time.time() - 100
    widgets.by("operator").patch_status("a", conditions=[ready("False", at=began)])
    for error in ("-600", "600"):
        command = (sys.executable, "-c", OFF_CLOCK, error)
        with Exporter(plane.kubeconfig(), "--include=*.clock.example.com", command=command) as exporter:
            scrape = exporter.scrape()
            assert scrape.value("reconcile_rollout_age_seconds") == approx(time.time() - began, abs=30)
            assert scrape.value("reconcile_exporter_cluster_time_seconds") == approx(time.time(), abs=30)
            assert scrape.value("reconcile_exporter_watch_delay_seconds", kind="Widget") < 30


def test_odd_objects_stop_nothing(plane):
    widgets = plane.client().define("Widget", "odd.example.com")
    deep = {}
    for _ in range(900):
        deep = {"a": deep}
    statuses = [
        {"conditions": "Ready", "phase": {"name": 1}, "observedGeneration": [1], "replicas": True},
        {
            "conditions": [
                None,
                3,
                {"type": 5, "status": {}},
                {"type": "Ready", "status": "False", "lastTransitionTime": 7},
            ]
        },
        {"conditions": [ready("False", lastTransitionTime="0001-01-01T00:00:00+23:59")]},
        {"conditions": [ready("False", lastTransitionTime="9999-12-31T23:59:59-23:59")]},
        {"big": 2**63 - 1, "tiny": 5e-324, "": {"": ""}, "*": 1, "[]": [[], [[]]], "\u0000\ud7ff": "\U0001f600"},
        {"nodes": {f"key{letter}{n}": n for letter in "abcdefghij" for n in range(999)}},
        {"tree": [deep]},
    ]
    hostile = 'evil"} 1 # <script>\\n{{ . }}'
    with Exporter(plane.kubeconfig(), "--include=*.odd.example.com") as exporter:
        for n, status in enumerate(statuses):
            widgets.create(f"odd-{n}", spec={})
            widgets.by(hostile).patch_status(f"odd-{n}", **status)
        widgets.create("plain", spec={})
        widgets.by("operator").patch_status("plain", conditions=[ready()])

        wait_for(lambda: exporter.scrape().total("reconcile_writes_total", manager="operator") == 1)
        assert exporter.scrape().total("reconcile_writes_total", manager=hostile) == len(statuses)
        exporter.restart()
        scrape = exporter.scrape()
        assert scrape.total("reconcile_objects") == len(statuses) + 1
        assert scrape.value("reconcile_objects", state="converged") == 1
        assert 0 <= scrape.value("reconcile_rollout_age_seconds") < 600
        assert "level=error" not in exporter.log
