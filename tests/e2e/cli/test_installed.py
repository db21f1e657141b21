"""Installed as users install it, outside the checkout."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.e2e.scene import ready
from tests.lab import Exporter, programs, wait_for

ROOT = Path(__file__).parents[3]


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A commit of the work tree as it stands, without what git ignores."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).exists():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name, follow_symlinks=False)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false")
    for arguments in (("init",), ("add", "."), (*identity, "commit", "-m", "Copy")):
        run("git", *arguments, cwd=copy)
    return copy


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_does_the_same_job(plane, repository, tmp_path, source):
    pip = (sys.executable, "-m", "pip")
    requirement = f"git+{repository.as_uri()}"
    if source == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, repository)
        (requirement,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    pins = ("--constraint", ROOT / "requirements-dev.txt")
    run(*pip, "--python", tmp_path / "venv", "install", "--no-compile", *pins, requirement)
    command = tmp_path / "venv/bin/reconcile-exporter"

    group = f"{source}.example.com"
    widgets = plane.client().define("Widget", group)
    widgets.create("a", spec={})
    with Exporter(plane.kubeconfig(), f"--include=*.{group}", command=(command,)) as exporter:
        widgets.by("operator").patch_status("a", conditions=[ready()])
        wait_for(lambda: exporter.scrape().value("reconcile_writes_total", manager="operator") == 1)
        assert exporter.scrape().value("reconcile_objects", state="converged") == 1
        assert b"Widget" in exporter.get("/").data
        assert exporter.get("/runbooks/OperatorDown.md").data.startswith(b"# OperatorDown")

    plugins = os.environ | {"PATH": str(command.parent), "KUBECONFIG": str(plane.kubeconfig())}
    asked = run(programs.find("kubectl"), "why-stuck", f"widget.{group}", "a", "--watch=0", env=plugins)
    assert asked.startswith("Widget default/a is healthy")

    # This verdict takes a shipped profile.
    metadata = "{name: a, annotations: {deployment.arangodb.com/maintenance: 'true'}}"
    sample = f"apiVersion: database.arangodb.com/v1\nkind: ArangoDeployment\nmetadata: {metadata}"
    assert '"paused"' in run(command, "explain", "-o", "json", input=sample, cwd=tmp_path)
