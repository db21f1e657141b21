"""Pastes each runbook's queries and commands, with the labels of an alert that really fired."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.lab import programs, wait_for
from tests.unit.alerts.runbooks import RUNBOOKS, blocks

# The lab has no Prometheus Operator and no canary that fails.
NOT_IN_THE_LAB = ("kubectl get servicemonitors", "reconcile_exporter_canary_writes_total")
# `why` must print an answer, whatever its exit status, and waits are cut short.
_PRELUDE = """
set -eo pipefail
kubectl() { command kubectl "${@/=60s/=1s}"; }
reconcile-exporter() {
  if [ "$1" != why ]; then command reconcile-exporter "$@"; return; fi
  command reconcile-exporter "$@" --watch=1 --request-timeout=60 2>&1 | grep -E '^[A-Za-z]+ [a-z0-9/-]+[:, ]' ||
    [ "${PIPESTATUS[1]}" = 0 ]
}
amtool() { "$AMTOOL" --alertmanager.url="$ALERTMANAGER" "$@" --author=lab; }
"""


@pytest.fixture
def paste(night, tmp_path):
    def paste(commands, labels):
        tools = [programs.find("kubectl").parent, Path(sys.executable).parent, os.environ["PATH"]]
        environment = {
            "PATH": os.pathsep.join(map(str, tools)),
            "HOME": str(night.run.plane.directory),
            "KUBECONFIG": str(night.run.plane.kubeconfig()),
            "AMTOOL": str(programs.find("amtool")),
            "ALERTMANAGER": night.alertmanager.url,
        }
        script = "\n".join(line for line in commands.splitlines() if not line.startswith(NOT_IN_THE_LAB))
        result = subprocess.run(
            ["bash", "-c", _PRELUDE + script],
            env=labels | environment,
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=120,
        )
        print(script, result.stdout[:1500], result.stderr, sep="\n")
        assert result.returncode == 0

    return paste


@pytest.mark.parametrize("name", RUNBOOKS)
def test_its_queries_return_data(name, night):
    for query in blocks(RUNBOOKS[name], "promql"):
        found = night.prometheus.api("query", query=query, time=night.moment)["result"]
        assert found or any(absent in query for absent in NOT_IN_THE_LAB), query


@pytest.mark.parametrize("name", RUNBOOKS)
def test_its_commands_run(name, night, paste):
    if name in ("ReconcileExporterDown", "ReconcileExporterConfigRejected"):
        labels = {"namespace": "monitoring"}
    else:
        labels = max((alert for alert in night.alerts if alert["alertname"] == name), key=len)
    commands = "".join(blocks(RUNBOOKS[name].partition("## Reproduce")[0], "sh"))
    # Where the alert names no operator, the reader is told to find one.
    paste(commands, {"operator_namespace": "self-counting-system", "operator": "cache-operator"} | labels)
    if name == "ReconcileExporterBlind":
        # It would try again by itself, but only after up to half a minute.
        night.ungranted.restart()
        wait_for(lambda: night.ungranted.scrape().value("reconcile_exporter_watch_up", kind="Cache"), interval=1)
