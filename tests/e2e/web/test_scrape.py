"""A real scrape: its shape, and that nothing from inside an object gets out."""

import base64
import json
import subprocess
from pathlib import Path

import pytest

from tests.e2e.scene import owned_by, ready
from tests.lab import Exporter, kinds, programs, wait_for
from tests.lab.exporter import INSTALLED_COMMAND

GROUP = "scrape.example.com"
MARKER = "zqmarker"
GOLDEN = Path(__file__).with_name("scrape.golden")


@pytest.fixture(scope="module")
def troubled(plane):
    """An exporter that has seen one of most faults, on objects that are full of markers."""
    client = plane.client("user")
    namespace = client.namespace("scrape")
    widgets = client.define("Widget", GROUP).within(namespace)
    operator = widgets.by("operator")
    maps, secrets = (client.by("operator").resource(kind, namespace) for kind in (kinds.CONFIG_MAP, kinds.SECRET))
    config = "watch: {config_maps: true, secrets: true}\npatience: [{kind: '*', wait: 0s}]"
    flags = ("--namespaces", namespace, "--include", f"*.{GROUP}", "--log.level", "debug")
    with Exporter(plane.kubeconfig(), *flags, config=config) as exporter:
        marked = {"annotations": {"note": MARKER}, "labels": {"tier": MARKER}}
        for name in ("failing", "ignored", "deleting", "looping"):
            finalizers = ["example.com/hold"] if name == "deleting" else []
            owner = widgets.create(name, metadata=marked | {"finalizers": finalizers}, spec={"password": MARKER})
            operator.patch_status(name, observedGeneration=1, conditions=[ready(message=MARKER)], note=MARKER)
        broken = ready("False", reason=f"Failed: {MARKER}", message=f"error: {MARKER}")
        operator.patch_status("failing", phase=f"Failed {MARKER}", conditions=[broken], log=MARKER * 110_000)
        widgets.patch("ignored", spec={"password": f"{MARKER}2"})
        widgets.delete("deleting")
        # Each kind has its own watch, and a child that overtakes its owner is not counted.
        wait_for(lambda: exporter.scrape().series("reconcile_object_terminating_seconds"))
        for name in ("settings", "lost"):
            maps.create(name, metadata=marked | owned_by(owner), data={"mode": MARKER})
        secrets.create("key", metadata=marked | owned_by(owner), stringData={"key": MARKER})
        secrets.patch("key", stringData={"key": f"{MARKER}2"})
        for manager, mode in [("policy", f"{MARKER}-strict"), ("operator", MARKER)] * 2:
            maps.by(manager).patch("settings", data={"mode": mode})
        wait_for(lambda: exporter.scrape().series("reconcile_fight_recent_reverts"))
        beats = iter(range(1_700_000_001, 1_800_000_000))

        def loop_once():
            operator.patch_status("looping", conditions=[ready(at=next(beats), message=MARKER)])
            return exporter.scrape().series("reconcile_object_hot_field_info")

        wait_for(loop_once, interval=0.5)
        maps.delete("lost")
        wait_for(lambda: exporter.scrape().series("reconcile_child_missing_seconds"))
        yield exporter


def test_promtool_accepts_it(troubled):
    command = [programs.find("promtool"), "check", "metrics"]
    result = subprocess.run(command, input=troubled.scrape().text, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def test_its_series_are_those_of_the_golden_file(troubled):
    """Names and labels are a contract. Errors are left out: a server may refuse a first watch while it warms up."""
    found = sorted(
        line.rpartition(" ")[0]
        for line in troubled.scrape().text.splitlines()
        if f'group="{GROUP}"' in line and "watch_errors" not in line
    )
    assert found == GOLDEN.read_text().splitlines()


def test_no_value_reaches_a_scrape_a_log_or_an_output(plane, troubled):
    objects = plane.kubectl("get", f"widgets.{GROUP},configmaps,secrets", "-n", "scrape", "-o", "yaml")
    assert objects.count(MARKER) > 10
    outputs = {"scrape": troubled.scrape().text, "page": troubled.get("/").data.decode(), "log": troubled.log}
    inputs = {"sound": objects, "broken": f"{objects}\n  {MARKER}: [{MARKER}", "torn": json.dumps({"a": MARKER})[:-2]}
    for name, text in inputs.items():
        for output in ("text", "json"):
            command = [INSTALLED_COMMAND, "explain", "-o", output]
            result = subprocess.run(command, input=text, capture_output=True, text=True)
            assert (result.returncode == 0) == (name == "sound")
            outputs[f"explain {name} {output}"] = result.stdout + result.stderr

    spellings = (MARKER, base64.b64encode(MARKER.encode()).decode()[:10].lower())
    assert all(outputs.values())
    assert [name for name, text in outputs.items() if any(each in text.lower() for each in spellings)] == []
