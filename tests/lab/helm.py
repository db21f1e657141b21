"""The real Helm on our chart, with none of the machine's settings or clusters."""

import json
import os
import subprocess
import tempfile
from pathlib import Path

import yaml

from tests.lab import programs

ROOT = Path(__file__).parents[2]
CHART = ROOT / "deploy/chart"
VERSIONS = (programs.HELM_3, programs.HELM_4)


def helm(*arguments, values=None, kubeconfig=None, version=programs.HELM_4):
    """The finished process. It runs in the root of the repository, as the docs' commands do."""
    command = [programs.find("helm", helm=version), *arguments, *(["--values=-"] if values else [])]
    with tempfile.TemporaryDirectory(prefix="reconcile-lab-") as home:
        env = {"HOME": home, "PATH": os.defpath, "KUBECONFIG": str(kubeconfig or Path(home, "none"))}
        stdin = json.dumps(values or {})
        return subprocess.run(command, input=stdin, cwd=ROOT, env=env, capture_output=True, text=True, timeout=120)


def template(*arguments, **options):
    return helm("template", "reconcile-exporter", CHART, "--namespace=monitoring", *arguments, **options)


def render(*arguments, **options):
    result = template(*arguments, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return Manifests(result.stdout)


class Manifests(list):
    def __init__(self, text):
        super().__init__(filter(None, yaml.load_all(text, yaml.CSafeLoader)))

    def of(self, *kinds):
        return [each for each in self if each["kind"] in kinds]

    def one(self, kind, name=None):
        (found,) = (each for each in self.of(kind) if name in (None, each["metadata"]["name"]))
        return found

    def rules(self):
        """Each role's rules by its namespace, which is None for a ClusterRole."""
        return {role["metadata"].get("namespace"): role["rules"] for role in self.of("ClusterRole", "Role")}
