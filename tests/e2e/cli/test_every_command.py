"""What all commands have in common."""

import json
import os
import subprocess

import pytest

from tests.lab import Exporter, wait_for
from tests.lab.exporter import INSTALLED_COMMAND

GROUP = "commands.example.com"
KINDS = ["--include", f"*.{GROUP}", "--namespaces", "every-command"]


@pytest.fixture(scope="module", autouse=True)
def parcels(plane):
    client = plane.client()
    client.define("Letter", GROUP)
    client.define("Parcel", GROUP).within(client.namespace("every-command")).create("a", spec={})


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["--version"], ["explain"], ["rbac"], ["report", "--duration=0", *KINDS, "-o", "json"]],
    ids=lambda arguments: arguments[0],
)
def test_a_reader_that_leaves_is_no_error(plane, arguments, unbuffered):
    read_end, write_end = os.pipe()
    os.close(read_end)
    environment = os.environ | {"KUBECONFIG": str(plane.kubeconfig()), "PYTHONUNBUFFERED": unbuffered}
    for stderr in (subprocess.PIPE, write_end):
        command = [INSTALLED_COMMAND, *arguments]
        done = subprocess.run(command, input=b"kind: A", stdout=write_end, stderr=stderr, env=environment, timeout=60)
        assert done.returncode == 0
        assert b"Error" not in (done.stderr or b"")
    os.close(write_end)


def test_a_bare_kind_can_be_excluded_or_included(plane):
    for flags in (["--include", f"*.{GROUP}", "--exclude", "letter"], ["--include", "Parcel"]):
        with Exporter(plane.kubeconfig(), *flags) as exporter:
            watched = exporter.scrape().series("reconcile_exporter_watch_up", group=GROUP)
            assert [each.labels["kind"] for each in watched] == ["Parcel"]
            assert "matches no" not in exporter.log


@pytest.mark.parametrize("command", ["serve", "rbac", "report"])
def test_a_name_that_matches_no_kind_gets_a_warning(plane, command, tmp_path):
    config = {
        "silences": [{"kind": "Letter"}, {"kind": "Leter"}],
        "profiles": [{"group": GROUP, "kind": ["Parcel", "Parcels"], "expects_status": False}],
    }
    (tmp_path / "config.yaml").write_text(json.dumps(config))
    flags = [*KINDS, "--exclude", "Letter,parcels", "--config.file", tmp_path / "config.yaml"]
    if command == "serve":
        with Exporter(plane.kubeconfig(), *flags) as exporter:
            said = wait_for(lambda: exporter.log, lambda log: "profiles[0]" in log)
    else:
        more = ["--duration=0"] * (command == "report")
        arguments = [INSTALLED_COMMAND, command, "--kubeconfig", plane.kubeconfig(), *flags, *more]
        said = subprocess.run(arguments, capture_output=True, text=True, timeout=120, check=True).stderr
    places = ("--exclude or watch.exclude: parcels", "silences[1].kind: Leter", f"profiles[0]: Parcels.{GROUP}")
    assert [f"{place} matches no kind" in said for place in places] == [True] * 3
    assert said.count("matches no") == 3
